//! Spans in, those out that lie on islands too small to keep: sills, beams and the tops of crates. Nearly
//! all of their cells are on the border, so it pays to find them before any is probed.

use alloc::vec::Vec;

use super::marks::EDGES;
use crate::exact::ground::{Cells, Foothold, Ground};

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Unknown,
    Kept,
    Dropped,
}

pub(super) struct Islands<'a> {
    ground: Ground<'a>,
    marks: &'a [u8],
    /// An island that leaves these cells may go on in another tile.
    enclosure: Cells,
    min_area: f64,
    /// The most of a cell that the mesh can cover, if its span lacks a link.
    edge_share: f64,
    verdicts: Vec<Verdict>,
    island: Vec<Foothold>,
}

impl<'a> Islands<'a> {
    pub(super) fn new(
        ground: Ground<'a>,
        marks: &'a [u8],
        enclosure: Cells,
        min_area: f64,
    ) -> Self {
        Self {
            ground,
            marks,
            enclosure,
            min_area: if ground.rules.keeps_off_border_cells() { min_area } else { 0.0 },
            edge_share: if ground.rules.radius >= 1.9 { 0.2 } else { 1.0 },
            verdicts: alloc::vec![Verdict::Unknown; marks.len()],
            island: Vec::new(),
        }
    }

    /// Whether a span is on such an island. If it is the first there, all of them are added to `dropped`.
    #[inline]
    pub(super) fn is_too_small(&mut self, at: Foothold, dropped: &mut Vec<u32>) -> bool {
        let span = at.span as usize;
        let is_kept =
            |any: bool, &next: &u32| any | (self.verdicts[next as usize] == Verdict::Kept);
        if self.ground.field.spans.links[span].iter().fold(false, is_kept) {
            self.verdicts[span] = Verdict::Kept;
        } else if self.verdicts[span] == Verdict::Unknown {
            if self.flood(at) == Verdict::Kept {
                self.island.iter().for_each(|at| self.verdicts[at.span as usize] = Verdict::Kept);
            } else {
                dropped.extend(self.island.iter().map(|at| at.span));
            }
        }
        self.verdicts[span] == Verdict::Dropped
    }

    /// Marks spans as dropped, until the island ends or proves large enough.
    fn flood(&mut self, first: Foothold) -> Verdict {
        self.island.clear();
        self.island.push(first);
        self.verdicts[first.span as usize] = Verdict::Dropped;
        let (mut area, mut done) = (0.0, 0);
        while let Some(&at) = self.island.get(done) {
            area += if self.marks[at.span as usize] & EDGES == 0 { 1.0 } else { self.edge_share };
            if area >= self.min_area || !self.enclosure.contains(at.cell()) {
                return Verdict::Kept;
            }
            for next in (0..4).filter_map(|side| self.ground.neighbour(at, side)) {
                match core::mem::replace(&mut self.verdicts[next.span as usize], Verdict::Dropped) {
                    Verdict::Unknown => self.island.push(next),
                    Verdict::Dropped => (),
                    Verdict::Kept => {
                        self.island.push(next);
                        return Verdict::Kept;
                    }
                }
            }
            done += 1;
        }
        Verdict::Dropped
    }
}
