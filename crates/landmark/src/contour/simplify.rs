//! A traced outline in, the corners of it that stay out (Douglas and Peucker, 1973).
//!
//! Corners where the neighbour changes always stay, so that two regions agree on their shared
//! edge. Walls and area borders between them get more corners until they are close to the trace.

use alloc::vec::Vec;

use super::outlines::Side;
use crate::outline::{after, before};
use crate::plan::{Point, distance_squared};

#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    pub(crate) max_error: f32,
    pub(crate) max_edge_len: i32,
}

#[derive(Default)]
pub(super) struct Simplifier {
    kept: Vec<usize>,
    /// The corners that the walk along `kept` has yet to reach, the next one last.
    ahead: Vec<usize>,
}

impl Simplifier {
    /// The indices of the sides whose ends stay, in order.
    pub(super) fn simplify(
        &mut self,
        sides: &[Side],
        Tolerance { max_error, max_edge_len }: Tolerance,
    ) -> &[usize] {
        self.keep_fixed_corners(sides);
        self.refine(|from, to| too_far(sides, from, to, max_error * max_error));
        if max_edge_len > 0 {
            self.refine(|from, to| middle_of_long_wall(sides, from, to, max_edge_len));
        }
        self.drop_repeats(sides);
        &self.kept
    }

    fn keep_fixed_corners(&mut self, sides: &[Side]) {
        let across = |index: usize| (sides[index].neighbor, sides[index].area_border);
        self.kept.clear();
        if sides.iter().any(|side| side.neighbor != 0) {
            self.kept.extend(
                (0..sides.len())
                    .filter(|&index| across(index) != across(after(index, sides.len()))),
            );
        }
        if self.kept.is_empty() {
            let point = |&index: &usize| sides[index].point;
            self.kept.extend((0..sides.len()).min_by_key(point));
            self.kept.extend((0..sides.len()).rev().max_by_key(point));
        }
        if sides.iter().any(|side| side.pinned) {
            self.kept.extend((0..sides.len()).filter(|&index| sides[index].pinned));
            self.kept.sort_unstable();
            self.kept.dedup();
        }
    }

    /// Splits each edge at the corner that `split` names, until it names none.
    fn refine(&mut self, split: impl Fn(usize, usize) -> Option<usize>) {
        let Some(&first) = self.kept.first() else { return };
        self.ahead.push(first);
        self.ahead.extend(self.kept.drain(1..).rev());
        let mut from = first;
        while let Some(&to) = self.ahead.last() {
            if let Some(corner) = split(from, to) {
                self.ahead.push(corner);
            } else {
                from = to;
                self.kept.extend(self.ahead.pop());
            }
        }
        self.kept.pop();
    }

    /// Two corners at one place would stall the triangulation.
    fn drop_repeats(&mut self, sides: &[Side]) {
        let mut at = 0;
        while at < self.kept.len() {
            if sides[self.kept[at]].point == sides[self.kept[after(at, self.kept.len())]].point {
                self.kept.remove(at);
            }
            at += 1;
        }
    }
}

/// The corner that a wall or an area border between `from` and `to` strays too far from.
fn too_far(sides: &[Side], from: usize, to: usize, max_squared: f32) -> Option<usize> {
    let forwards = goes_forwards(sides, from, to);
    let side = &sides[if forwards { after(from, sides.len()) } else { before(to, sides.len()) }];
    if side.neighbor != 0 && !side.area_border {
        return None;
    }
    let farthest = farthest(sides, from, to)?;
    (farthest.squared_distance > max_squared).then_some(farthest.corner)
}

/// Both regions along an edge must pick the same corners, so both go the same way.
fn goes_forwards(sides: &[Side], from: usize, to: usize) -> bool {
    sides[to].point > sides[from].point
}

/// A corner of the trace, and how far it lies from a simplified edge.
#[derive(Clone, Copy)]
pub(super) struct Deviation {
    pub(super) corner: usize,
    pub(super) squared_distance: f32,
}

/// The corner between `from` and `to` that is farthest from their edge, if any is off it.
pub(super) fn farthest(sides: &[Side], from: usize, to: usize) -> Option<Deviation> {
    let forwards = goes_forwards(sides, from, to);
    let (start, end) = if forwards { (from, to) } else { (to, from) };
    let step = |index: usize| {
        if forwards { after(index, sides.len()) } else { before(index, sides.len()) }
    };
    let edge = [sides[start].point, sides[end].point];
    let (mut corner, mut worst) = (step(start), Deviation { corner: start, squared_distance: 0.0 });
    while corner != end {
        let squared_distance = squared_distance_to_edge(sides[corner].point, edge);
        if squared_distance > worst.squared_distance {
            worst = Deviation { corner, squared_distance };
        }
        corner = step(corner);
    }
    (worst.squared_distance > 0.0).then_some(worst)
}

fn middle_of_long_wall(sides: &[Side], from: usize, to: usize, max_len: i32) -> Option<usize> {
    let (a, b) = (sides[from].point, sides[to].point);
    let is_wall = sides[after(from, sides.len())].neighbor == 0;
    let steps = if to < from { to + sides.len() - from } else { to - from };
    (is_wall && steps > 1 && distance_squared(a, b) > i64::from(max_len).pow(2))
        .then(|| (from + (steps + usize::from(b <= a)) / 2) % sides.len())
}

#[inline]
fn squared_distance_to_edge(point: Point, [from, to]: [Point; 2]) -> f32 {
    let plan = |[x, z]: Point| landmark_common::Vec2::new(x as f32, z as f32);
    crate::outline::squared_distance_to_segment(plan(point), plan(from), plan(to))
}
