//! Traced outlines and the corners that each keeps, before they become contours.

use alloc::vec::Vec;
use core::ops::Range;

use super::simplify::{Simplifier, Tolerance};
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
    pub(super) region: u16,
    pub(super) area: u8,
    pub(super) sides: Range<usize>,
    kept: Range<usize>,
}

#[derive(Default)]
pub(super) struct Outlines {
    pub(super) list: Vec<Outline>,
    pub(super) sides: Vec<Side>,
    kept: Vec<usize>,
    simplifier: Simplifier,
}

impl Outlines {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.sides.clear();
        self.kept.clear();
    }

    /// Makes an outline of the sides from `first_side` on.
    pub(super) fn add(&mut self, region: u16, area: u8, first_side: usize, tolerance: Tolerance) {
        self.list.push(Outline { region, area, sides: first_side..self.sides.len(), kept: 0..0 });
        self.simplify(self.list.len() - 1, tolerance);
    }

    pub(super) fn simplify(&mut self, index: usize, tolerance: Tolerance) {
        let (outline, start) = (&mut self.list[index], self.kept.len());
        self.kept.extend_from_slice(
            self.simplifier.simplify(&self.sides[outline.sides.clone()], tolerance),
        );
        outline.kept = start..self.kept.len();
    }

    /// An outline's sides, and the indices of those whose ends it keeps.
    pub(super) fn get(&self, index: usize) -> (&[Side], &[usize]) {
        let Outline { sides, kept, .. } = self.list[index].clone();
        (&self.sides[sides], &self.kept[kept])
    }
}
