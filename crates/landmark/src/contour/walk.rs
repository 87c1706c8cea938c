//! Marked edges in, outlines out: follows each edge from cell corner to cell corner.

use alloc::vec::Vec;

use super::corner::neighbor_detours;
use super::outlines::{Outlines, Side};
use super::simplify::Tolerance;
use crate::CompactHeightfield;
use crate::compact::{NONE, Spans};
use crate::lattice::STEPS;
use crate::outline::after;
use crate::plan::Point;
use crate::region::{SpanSide, is_region};

/// The corner of a cell where its side in each direction ends.
const SIDE_ENDS: [Point; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];
const ALL_SIDES: u8 = 0b1111;

#[derive(Default)]
pub(super) struct Walker {
    /// For each span, a bit for each side that is on an edge and not yet traced.
    pub(super) untraced: Vec<u8>,
    pub(super) outlines: Outlines,
}

impl Walker {
    /// Traces and simplifies every outline, in the order of their first spans.
    pub(super) fn walk_all(&mut self, field: &CompactHeightfield, tolerance: Tolerance) {
        let quirks = field.frame.quirks;
        self.outlines.clear();
        let mut span = 0;
        while let Some(skipped) = first_nonzero(&self.untraced[span..]) {
            span += skipped;
            if self.untraced[span] != ALL_SIDES || !quirks.skips_one_cell_regions() {
                let first_side = self.outlines.sides.len();
                self.walk(field, span);
                if !quirks.cuts_off_touching_corners() {
                    pin_touching_corners(&field.spans, &mut self.outlines.sides[first_side..]);
                }
                self.outlines.add(&field.spans, span, first_side, tolerance);
            }
            span += 1;
        }
    }

    /// Adds the sides of the outline that starts at span `first`.
    fn walk(&mut self, field: &CompactHeightfield, first: usize) {
        let Spans { starts, regions, areas, .. } = &field.spans;
        let cell = starts.partition_point(|&start| start as usize <= first) - 1;
        let [mut x, mut z] = [cell % field.width(), cell / field.width()].map(|at| at as i32);
        let dir = self.untraced[first].trailing_zeros() as usize;
        field.walk_edge(SpanSide { span: first as u32, dir }, |SpanSide { span, dir }, across| {
            let untraced = &mut self.untraced[span as usize];
            let on_edge = *untraced >> dir & 1 == 1;
            if on_edge {
                *untraced &= !(1 << dir);
                self.outlines.sides.push(Side {
                    point: [x + SIDE_ENDS[dir][0], z + SIDE_ENDS[dir][1]],
                    neighbor: regions[across as usize],
                    area_border: (across != NONE) & (areas[across as usize] != areas[first]),
                    pinned: false,
                    dir: dir as u8,
                    span,
                });
            } else {
                (x, z) = (x + STEPS[dir][0], z + STEPS[dir][1]);
            }
            on_edge
        });
    }
}

/// Keeps the corners at which an obstacle touches the edge between two regions.
fn pin_touching_corners(spans: &Spans, sides: &mut [Side]) {
    for at in 0..sides.len() {
        let (side, next) = (&sides[at], &sides[after(at, sides.len())]);
        sides[at].pinned = is_region(side.neighbor) && neighbor_detours(spans, side, next);
    }
}

/// Skips zeros sixteen at a time.
fn first_nonzero(bytes: &[u8]) -> Option<usize> {
    let skipped =
        16 * bytes.as_chunks::<16>().0.iter().take_while(|&&chunk| chunk == [0; 16]).count();
    bytes[skipped..].iter().position(|&byte| byte != 0).map(|at| skipped + at)
}
