//! Traced outlines and the corners that each keeps, before they become contours.

use alloc::vec::Vec;
use core::ops::Range;

use super::simplify::{Simplifier, Tolerance};
use crate::compact::Spans;
use crate::plan::Point;

/// One side of a cell on the edge of a region.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// Where it ends.
    pub(super) point: Point,
    pub(super) neighbor: u16,
    pub(super) area_border: bool,
    /// Whether its end must stay a corner.
    pub(super) pinned: bool,
    pub(super) dir: u8,
    pub(super) span: u32,
}

#[derive(Clone)]
pub(super) struct Outline {
    first_span: usize,
    pub(super) region: u16,
    pub(super) area: u8,
    pub(super) sides: Range<usize>,
    kept: Range<usize>,
}

#[derive(Default)]
pub(super) struct Outlines {
    pub(super) list: Vec<Outline>,
    pub(super) sides: Vec<Side>,
    pub(super) kept: Vec<usize>,
    simplifier: Simplifier,
}

impl Outlines {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.sides.clear();
        self.kept.clear();
    }

    /// The outlines of all `shares`, in the order that one walker would have found them.
    pub(super) fn interleaved(shares: Vec<Self>) -> Self {
        let mut shares = shares.into_iter();
        let mut all = shares.next().unwrap_or_default();
        for share in shares {
            let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
            let (sides, kept) = (all.sides.len(), all.kept.len());
            all.list.extend(share.list.into_iter().map(|outline| Outline {
                sides: shift(outline.sides, sides),
                kept: shift(outline.kept, kept),
                ..outline
            }));
            all.sides.extend(share.sides);
            all.kept.extend(share.kept);
        }
        all.list.sort_by_key(|outline| outline.first_span);
        all
    }

    /// Makes an outline of the sides from `first_side` on, which were traced from `first_span`.
    pub(super) fn add(
        &mut self,
        spans: &Spans,
        first_span: usize,
        first_side: usize,
        tolerance: Tolerance,
    ) {
        let (region, area) = (spans.regions[first_span], spans.areas[first_span]);
        self.list.push(Outline {
            first_span,
            region,
            area,
            sides: first_side..self.sides.len(),
            kept: 0..0,
        });
        self.simplify(self.list.len() - 1, tolerance);
    }

    pub(super) fn simplify(&mut self, index: usize, tolerance: Tolerance) {
        let (outline, start) = (&mut self.list[index], self.kept.len());
        self.kept.extend_from_slice(
            self.simplifier.simplify(&self.sides[outline.sides.clone()], tolerance),
        );
        outline.kept = start..self.kept.len();
    }

    pub(super) fn sides_of(&self, outline: usize) -> &[Side] {
        &self.sides[self.list[outline].sides.clone()]
    }

    /// The indices, among an outline's sides, of those whose ends it keeps.
    pub(super) fn kept_of(&self, outline: usize) -> &[usize] {
        &self.kept[self.list[outline].kept.clone()]
    }
}
