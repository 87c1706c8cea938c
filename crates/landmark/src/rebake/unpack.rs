//! A layer in, a compact heightfield out. A layer from outside is checked here, once.

use alloc::vec::Vec;

use super::GroundLayer;
use super::strip::{Body, Strip};
use crate::buffer::{refill, resize};
use crate::compact::{NONE, Spans};
use crate::frame::Frame;
use crate::lattice::{NEG_X, POS_X, POS_Z};
use crate::region::{BORDER, Stretch, is_region};
use crate::{BuildError, CompactHeightfield, WALKABLE_AREA};

#[derive(Default)]
pub(super) struct Unpacker {
    body: Vec<u8>,
    /// The strips of the last layer.
    pub(super) stretches: Vec<Stretch>,
}

pub(super) fn damaged(problem: &'static str) -> BuildError {
    BuildError::DamagedLayer { problem }
}

impl Unpacker {
    pub(super) fn unpack(
        &mut self,
        layer: &GroundLayer,
        mut spans: Spans,
    ) -> Result<CompactHeightfield, BuildError> {
        let (frame, body) = (layer.frame, layer.body(&mut self.body)?);
        place_columns(&body, frame.cell_count(), &mut spans);
        self.stretches.clear();
        let link = |(z, strip)| link_strip(&mut spans, frame.width, z, strip);
        self.stretches.extend(body.strips().map(link));
        let max_distance = None;
        Ok(CompactHeightfield {
            frame,
            spans,
            two_way: true,
            border_size: 1,
            max_distance,
            max_region: 0,
        })
    }
}

/// Sizes the arrays and fills in all but areas and links.
fn place_columns(body: &Body, cells: usize, spans: &mut Spans) {
    resize(&mut spans.starts, cells + 1);
    let (mut rest, mut next) = (&mut spans.starts[..], 1);
    for [cells, count] in body.column_runs() {
        for start in crate::parallel::take(&mut rest, cells.into()) {
            *start = next;
            next += u32::from(count);
        }
    }
    rest[0] = next;
    spans.gaps.clear();
    spans.gaps.push([0, 0]);
    body.add_gaps(&mut spans.gaps);
    refill(&mut spans.areas, spans.gaps.len(), 0);
    resize(&mut spans.links, spans.gaps.len());
    spans.links[0] = [NONE; 4];
    spans.packets.clear();
    spans.distances.clear();
}

/// Writes a strip's areas and links, and the links that lead to it from earlier strips.
#[inline]
fn link_strip(spans: &mut Spans, width: usize, z: usize, strip: Strip) -> Stretch {
    let Spans { starts, links, areas, .. } = spans;
    let (cell, len) = (usize::from(strip.x) + z * width, usize::from(strip.len));
    // The span of a cell at a level from 1, and the size of its column.
    let at = |cell: usize, level: u16| match level {
        0 => (NONE, 0),
        _ => (starts[cell] + u32::from(level) - 1, starts[cell + 1] - starts[cell]),
    };
    let (first, stride) = at(cell, strip.level + 1);
    let (west, _) = at(cell.wrapping_sub(1), strip.west);
    let (south, south_stride) = at(cell.wrapping_sub(width), strip.south);

    let last = (first + (len as u32 - 1) * stride) as usize;
    let own = &mut links[first as usize..=last];
    let sides = [first.wrapping_sub(stride), NONE, first + stride, south];
    // Naming the usual stride gives it loops of its own, in vector code.
    match stride {
        1 => fill_links(own.iter_mut(), sides, [1, 0, 1, south_stride]),
        _ => fill_links(
            own.iter_mut().step_by(stride as usize),
            sides,
            [stride, 0, stride, south_stride],
        ),
    }
    match (&mut links[south as usize..], south_stride) {
        (_, 0) => (),
        (below, 1) => link_north(below[..len].iter_mut(), first, stride),
        (below, _) => {
            link_north(below.iter_mut().step_by(south_stride as usize).take(len), first, stride);
        }
    }
    links[last][POS_X] = NONE;
    links[first as usize][NEG_X] = west;
    links[west as usize][POS_X] = first;
    links[0] = [NONE; 4];

    let [first, stride, south_stride] = [first, stride, south_stride].map(|count| count as usize);
    let stretch = Stretch { first, len, stride, south_stride, region: strip.region };
    stretch.fill(areas, strip.area as u8);
    stretch
}

#[inline(always)]
fn fill_links<'a>(
    links: impl Iterator<Item = &'a mut [u32; 4]>,
    mut sides: [u32; 4],
    steps: [u32; 4],
) {
    for links in links {
        *links = sides;
        sides = [0, 1, 2, 3].map(|dir| sides[dir].wrapping_add(steps[dir]));
    }
}

#[inline(always)]
fn link_north<'a>(links: impl Iterator<Item = &'a mut [u32; 4]>, mut span: u32, stride: u32) {
    for links in links {
        links[POS_Z] = span;
        span += stride;
    }
}

/// Checks all that unpacking and the later stages rely on.
pub(super) fn check(frame: &Frame, body: &Body) -> Result<(), BuildError> {
    let total =
        |of: fn([u64; 2]) -> u64| body.column_runs().map(|run| of(run.map(u64::from))).sum::<u64>();
    let totals = [total(|[cells, _]| cells), total(|[cells, count]| cells * count)];
    if totals != [frame.cell_count() as u64, body.span_count() as u64] || body.span_count() == 0 {
        return Err(damaged("its columns do not add up to its cells and floors"));
    }
    let mut spans = Spans::default();
    place_columns(body, frame.cell_count(), &mut spans);
    let (mut regions, mut left) = (alloc::vec![0; spans.areas.len()], body.span_count());
    for (z, strip) in body.strips() {
        left = (left.checked_sub(strip.len.into()))
            .filter(|_| fits(frame, &spans.starts, z, strip))
            .ok_or(damaged("a strip does not fit its columns"))?;
        link_strip(&mut spans, frame.width, z, strip).fill(&mut regions, strip.region);
    }
    let two_way = spans.links.iter().zip(0..).all(|(sides, span)| {
        (0..4).all(|dir| sides[dir] == NONE || spans.links[sides[dir] as usize][dir ^ 2] == span)
    });
    let flat = spans.starts.windows(2).all(|cell| {
        let column = &mut regions[cell[0] as usize..cell[1] as usize];
        column.sort_unstable();
        column.windows(2).all(|pair| pair[0] != pair[1] || !is_region(pair[0]))
    });
    if two_way && flat && !regions[1..].contains(&0) {
        Ok(())
    } else {
        Err(damaged("its strips overlap or leave gaps"))
    }
}

fn fits(frame: &Frame, starts: &[u32], z: usize, strip: Strip) -> bool {
    let (x, len, width) = (usize::from(strip.x), usize::from(strip.len), frame.width);
    if len == 0 || x + len > width || z >= frame.height {
        return false;
    }
    let even = |x: usize, z: usize, len: usize, level: u32| {
        let cells = &starts[x + z * width..][..=len];
        let count = cells[1] - cells[0];
        level <= count.min(u32::from(u16::MAX))
            && cells.windows(2).all(|cell| cell[1] - cell[0] == count)
    };
    let on_rim = |x: usize| x == 0 || x == width - 1 || z == 0 || z == frame.height - 1;
    let placed = match strip.region {
        BORDER.. => (x..x + len).all(on_rim),
        region => region != 0 && !on_rim(x) && !on_rim(x + len - 1),
    };
    placed
        && (1..=WALKABLE_AREA.into()).contains(&strip.area)
        && even(x, z, len, u32::from(strip.level) + 1)
        && (strip.west == 0 || (x > 0 && even(x - 1, z, 1, strip.west.into())))
        && (strip.south == 0 || (z > 0 && even(x, z - 1, len, strip.south.into())))
}
