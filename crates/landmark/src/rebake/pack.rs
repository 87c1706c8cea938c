//! Writes some spans of a compact heightfield as a layer: runs of columns, strips and floors.

use alloc::vec;
use alloc::vec::Vec;

use super::GroundLayer;
use super::strip::Strip;
use crate::CompactHeightfield;
use crate::buffer::refill;
use crate::frame::Frame;
use crate::lattice::{NEG_X, NEG_Z};

pub(super) struct Packer<'a> {
    field: &'a CompactHeightfield,
    /// The tile with a border of one cell.
    frame: Frame,
    /// Each span's cell in that frame, if it lies there.
    cells: Vec<u32>,
    /// For each span of the layer in hand, its level counted from 1, and its strip.
    levels: Vec<u16>,
    strip_of: Vec<u32>,
    /// How many spans the layer has in each cell.
    counts: Vec<u16>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(field: &'a CompactHeightfield) -> Self {
        let cut = field.border_size - 1;
        let (frame, len) = (field.frame.without_border(cut), field.len());
        let mut cells = vec![0; len];
        for z in 0..frame.height {
            for x in 0..frame.width {
                cells[field.cell(x + cut, z + cut)].fill((x + z * frame.width) as u32);
            }
        }
        Self {
            field,
            frame,
            cells,
            levels: vec![0; len],
            strip_of: vec![0; len],
            counts: Vec::new(),
        }
    }

    /// `spans` are in order.
    pub(super) fn pack(&mut self, spans: &[u32]) -> GroundLayer {
        let spans = spans.iter().map(|&span| span as usize);
        refill(&mut self.counts, self.frame.cell_count(), 0);
        for span in spans.clone() {
            let count = &mut self.counts[self.cells[span] as usize];
            *count += 1;
            self.levels[span] = *count;
        }
        let strips = self.strips(spans.clone());
        spans.clone().for_each(|span| self.levels[span] = 0);

        let runs = self.counts.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(u16::MAX.into()));
        let runs: Vec<[u16; 2]> = runs.map(|run| [run.len() as u16, run[0]]).collect();
        let mut body =
            [runs.len(), strips.len()].map(|count| (count as u32).to_le_bytes()).concat();
        let floors = spans.map(|span| self.field.floor(span));
        let lowest = floors.clone().min().unwrap_or(0);
        let heights = floors.map(|floor| floor - lowest);
        let bytes = 1 + u16::from(heights.clone().any(|height| height > 255));
        let words = runs.into_iter().flatten().chain(strips.into_iter().flat_map(Strip::words));
        body.extend([lowest, bytes].into_iter().chain(words).flat_map(u16::to_le_bytes));
        for byte in 0..usize::from(bytes) {
            body.extend(heights.clone().map(|height| height.to_le_bytes()[byte]));
        }
        GroundLayer::of_body(self.frame, &body)
    }

    fn strips(&mut self, spans: impl Iterator<Item = usize>) -> Vec<Strip> {
        let (mut strips, mut row, width) = (Vec::<Strip>::new(), 0, self.frame.width);
        for span in spans {
            let (cell, west) = (self.cells[span] as usize, self.neighbor(span, NEG_X));
            let own = Strip {
                rows_on: (cell / width - row) as u16,
                x: (cell % width) as u16,
                len: 1,
                level: self.levels[span] - 1,
                west: self.levels[west],
                south: self.levels[self.neighbor(span, NEG_Z)],
                region: self.field.spans.regions[span],
                area: self.field.spans.areas[span].into(),
            };
            let as_many = |cell: usize| self.counts[cell] == self.counts[cell - 1];
            let in_step =
                own.west > 0 && as_many(cell) && (own.south == 0 || as_many(cell - width));
            let kind = |strip: &Strip| [strip.level, strip.south, strip.region, strip.area];
            self.strip_of[span] = match strips.get_mut(self.strip_of[west] as usize) {
                Some(strip) if in_step && kind(strip) == kind(&own) => {
                    strip.len += 1;
                    self.strip_of[west]
                }
                _ => {
                    strips.push(own);
                    row = cell / width;
                    strips.len() as u32 - 1
                }
            };
        }
        strips
    }

    /// A link counts only if it has one back, which under `compat` it may not.
    fn neighbor(&self, span: usize, dir: usize) -> usize {
        let links = &self.field.spans.links;
        let side = links[span][dir] as usize;
        if links[side][dir ^ 2] as usize == span { side } else { 0 }
    }
}
