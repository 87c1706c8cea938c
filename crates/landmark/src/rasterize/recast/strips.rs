//! Cuts a triangle into strips, one for each row that it crosses.
//!
//! Two chains of edges run from the triangle's lowest z to its highest, and a row's side cuts each
//! once. So a strip has at most five corners: two cuts on either side, and the middle vertex.

use core::ops::RangeInclusive;

use glam::Vec3A;

use super::batch::{Batch, Strip};
use super::clip::{self, Piece};
use super::corners::REVERSED;
use super::window::Placed;

#[inline(always)]
pub(super) fn cut(triangle: &Placed, area: u8, batch: &mut Batch) {
    let window = batch.window;
    let Placed { corners, first_row: mut row, last_row, near } = *triangle;
    if !near {
        return clip::cut_rows(triangle, area, batch);
    }
    let mut sweep = Sweep::new(corners);
    while row <= last_row {
        let side = window.far_side(window.origin.z, row);
        if sweep.has_corner_at(side) {
            (sweep, row) = sweep.cut_through_corner(row..=last_row, area, batch);
            if sweep.high.z <= window.far_side(window.origin.z, row) {
                break;
            }
        } else if side >= sweep.low.z {
            let strip = sweep.advance(side);
            if row >= window.rows.start {
                batch.push(&strip, row, area);
            }
            if side >= sweep.high.z {
                break;
            }
        }
        row += 1;
    }
}

/// What is left of a triangle beyond the last cut.
#[derive(Clone, Copy)]
struct Sweep {
    low: Vec3A,
    middle: Vec3A,
    high: Vec3A,
    /// The last cut on the chain through `middle`, and on the edge from `low` to `high`.
    bent: Vec3A,
    straight: Vec3A,
    /// Whether the winding runs up the bent chain and down the straight one.
    bent_rises: bool,
    begun: bool,
    past_middle: bool,
}

impl Sweep {
    #[inline(always)]
    fn new(corners: [Vec3A; 3]) -> Self {
        // Looking the order up spares three branches that no predictor can learn.
        const ORDER: [[usize; 3]; 8] = [
            [0, 1, 2],
            [1, 0, 2],
            [0, 2, 1],
            [0, 1, 2],
            [0, 1, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 1, 0],
        ];
        let above = |a: usize, b: usize| usize::from(corners[a].z > corners[b].z);
        let case = above(0, 1) | above(1, 2) << 1 | above(0, 2) << 2;
        let [low, middle, high] = ORDER[case];
        let (low, middle, high) = (corners[low], corners[middle], corners[high]);
        let bent_rises = case.count_ones() % 2 == 0;
        Self {
            low,
            middle,
            high,
            bent: low,
            straight: low,
            bent_rises,
            begun: false,
            past_middle: false,
        }
    }

    /// A cut through the highest corner is an ordinary last cut.
    #[inline(always)]
    fn has_corner_at(&self, z: f32) -> bool {
        (z == self.low.z) | (z == self.middle.z) & (z < self.high.z)
    }

    /// A corner on a cut leaves copies of itself in the strips on both sides, which only the
    /// general clipper gets right. Returns the last of `rows` that it had to cut.
    #[inline(never)]
    fn cut_through_corner(
        mut self,
        rows: RangeInclusive<i32>,
        area: u8,
        batch: &mut Batch,
    ) -> (Self, i32) {
        let corners = [
            (self.bent, true),
            (self.middle, !self.past_middle),
            (self.high, true),
            (self.straight, self.begun),
        ];
        let corners = corners.into_iter().filter_map(|(corner, is_left)| is_left.then_some(corner));
        let mut rest: Piece =
            if self.bent_rises { corners.collect() } else { corners.rev().collect() };
        for row in rows.clone() {
            let side = batch.window.far_side(batch.window.origin.z, row);
            rest.cut_row(side, row, true, area, batch);
            self.advance(side);
            if !self.has_corner_at(side) {
                return (self, row);
            }
        }
        (self, *rows.end())
    }

    /// Cuts off everything up to `z`.
    #[inline(always)]
    fn advance(&mut self, z: f32) -> Strip {
        let (bent_before, straight_before) = (self.bent, self.straight);
        let reaches_middle = self.middle.z <= z;
        let takes_middle = reaches_middle & !self.past_middle;
        let knee = if takes_middle { self.middle } else { bent_before };
        let ends = self.high.z <= z;
        if ends {
            (self.bent, self.straight) = (self.high, self.high);
        } else {
            let goal = if reaches_middle { self.high } else { self.middle };
            let (bent, straight) = match self.bent_rises {
                true => ([knee, goal], [self.high, straight_before]),
                false => ([goal, knee], [straight_before, self.high]),
            };
            (self.bent, self.straight) = (cut_at(bent, z), cut_at(straight, z));
        }
        let repeats = i32::from(!self.begun) | i32::from(!takes_middle) << 1 | i32::from(ends) << 3;
        (self.begun, self.past_middle) = (true, reaches_middle);
        let corners = [bent_before, knee, self.bent, self.straight, straight_before];
        Strip { corners, flags: repeats | if self.bent_rises { 0 } else { REVERSED } }
    }
}

#[inline(always)]
fn cut_at([from, to]: [Vec3A; 2], z: f32) -> Vec3A {
    clip::crossing(from, to, z - from.z, z - to.z)
}
