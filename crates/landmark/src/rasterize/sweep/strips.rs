//! Eight triangles in, their *strips* out: the columns and the heights that each has in one row.
//!
//! Two chains of edges run from a triangle's lowest z to its highest, and a row's side cuts each once.
//! So a strip is bounded by two cuts on either side, and perhaps the middle corner.

use core::ops::Range;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::grid::Grid;
use super::profile::NO_RUN;
use crate::heightfield::Heights;
use crate::lanes::{Floats, LANES, Mask, Points, sorted};
use crate::simd::Extremum;

/// The rows that are swept before their strips are added. A `u64` has a bit for each strip.
const STEPS: usize = 8;

pub(super) struct Strip {
    /// Counted from the band's first.
    pub(super) row: usize,
    pub(super) columns: Range<u16>,
    /// Its least and its greatest height, and those rounded to a span.
    pub(super) heights: [f32; 2],
    span: [u16; 2],
}

impl Strip {
    /// The bottoms and the tops of its spans, if all its cells have the same.
    #[inline(always)]
    pub(super) fn uniform_heights<S: Simd>(&self, simd: S) -> [Heights<S>; 2] {
        [Heights::splat(simd, self.span[0]), Heights::splat(simd, self.span[1])]
    }
}

/// The fields of [`Strip`], by step and lane.
#[derive(Default)]
pub(super) struct Strips {
    rows: [[i32; LANES]; STEPS],
    columns: [[[i32; LANES]; STEPS]; 2],
    heights: [[[f32; LANES]; STEPS]; 2],
    spans: [[[i32; LANES]; STEPS]; 2],
}

impl Strips {
    #[inline(always)]
    pub(super) fn get(&self, number: usize) -> Strip {
        let at = number % (STEPS * LANES);
        let [first, end] = [self.columns[0].as_flattened(), self.columns[1].as_flattened()];
        let [bottoms, tops] = [self.spans[0].as_flattened(), self.spans[1].as_flattened()];
        Strip {
            row: self.rows.as_flattened()[at] as usize,
            columns: first[at] as u16..end[at] as u16,
            heights: [self.heights[0].as_flattened()[at], self.heights[1].as_flattened()[at]],
            span: [bottoms[at] as u16, tops[at] as u16],
        }
    }
}

/// Which of the [`Strips`] are there, a bit for each.
#[derive(Default)]
pub(super) struct Found {
    /// Those that give all their cells the same span.
    pub(super) uniform: u64,
    pub(super) sloped: u64,
}

/// The box round some points, as seen along z.
#[derive(Clone, Copy)]
struct Bounds<S: Simd> {
    west: Floats<S>,
    east: Floats<S>,
    low: Floats<S>,
    high: Floats<S>,
}

impl<S: Simd> Bounds<S> {
    #[inline(always)]
    fn of(a: Points<S>, b: Points<S>) -> Self {
        Self {
            west: a.x.lesser(b.x),
            east: a.x.greater(b.x),
            low: a.y.lesser(b.y),
            high: a.y.greater(b.y),
        }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            west: self.west.lesser(other.west),
            east: self.east.greater(other.east),
            low: self.low.lesser(other.low),
            high: self.high.greater(other.high),
        }
    }

    /// Rounding must not carry a cut beyond its triangle, into the next cell.
    #[inline(always)]
    fn within(self, other: Self) -> Self {
        Self {
            west: self.west.greater(other.west).lesser(other.east),
            east: self.east.lesser(other.east),
            low: self.low.greater(other.low),
            high: self.high.lesser(other.high),
        }
    }
}

/// How x and y change along an edge, for each row that it crosses.
#[inline(always)]
fn per_row<S: Simd>(simd: S, from: Points<S>, to: Points<S>) -> Points<S> {
    let (Points { x, y, z }, zero) = (to.minus(from), Floats::splat(simd, 0.0));
    let has_run = z.simd_gt(NO_RUN);
    Points { x: has_run.select(x / z, zero), y: has_run.select(y / z, zero), z }
}

#[inline(always)]
fn along<S: Simd>(from: Points<S>, per_row: Points<S>, z: Floats<S>) -> Points<S> {
    Points { x: from.x + (z - from.z) * per_row.x, y: from.y + (z - from.z) * per_row.y, z }
}

pub(super) struct Sweep<S: Simd> {
    /// The corners in the order of their z.
    first: Points<S>,
    middle: Points<S>,
    last: Points<S>,
    /// The edge from the first to the last, and the two by way of the middle one.
    straight: Points<S>,
    to_middle: Points<S>,
    from_middle: Points<S>,
    whole: Bounds<S>,
    /// The row that each lane comes to next, and the cuts on that row's near side.
    row: Floats<S>,
    near_side: Bounds<S>,
    last_row: Floats<S>,
    in_use: Mask<S>,
}

impl<S: Simd> Sweep<S> {
    /// The first `len` lanes hold triangles.
    #[inline(always)]
    pub(super) fn new(simd: S, grid: &Grid, corners: &[Points<S>; 3], len: usize) -> Self {
        let [first, middle, last] = sorted::<S, true>(corners);
        let [first_row, last_row] = cells_between(first.z, last.z);
        let mut sweep = Self {
            first,
            middle,
            last,
            straight: per_row(simd, first, last),
            to_middle: per_row(simd, first, middle),
            from_middle: per_row(simd, middle, last),
            whole: Bounds::of(first, middle).union(Bounds::of(last, last)),
            row: first_row.greater(grid.rows[0]),
            near_side: Bounds::of(first, first),
            last_row: last_row.lesser(grid.rows[1]),
            in_use: Mask::from_bitmask(simd, (1 << len) - 1),
        };
        sweep.near_side = sweep.cuts(sweep.row, first.z.simd_ge(sweep.row), first);
        sweep
    }

    /// Moves on by some rows, unless all triangles are done.
    #[inline(always)]
    pub(super) fn next_strips(
        &mut self,
        simd: S,
        grid: &Grid,
        strips: &mut Strips,
    ) -> Option<Found> {
        let mut found = Found::default();
        for step in 0..STEPS {
            let is_left = self.in_use & self.row.simd_le(self.last_row);
            if !is_left.any_true() {
                return (step > 0).then_some(found);
            }
            strips.rows[step] = whole(self.row - grid.rows[0]);
            let Bounds { west, east, low, high } = self.advance();
            let [first, last] = cells_between(west, east);
            let [bottom, top] = grid.span(simd, low, high);
            let is_uniform =
                first.simd_eq(last) | low.simd_eq(high) | (east - west).simd_lt(4.0 * NO_RUN);
            let (first, last) = (first.greater(grid.columns[0]), last.lesser(grid.columns[1]));
            strips.columns[0][step] = whole(first - grid.columns[0]);
            strips.columns[1][step] = whole(last - grid.columns[0] + 1.0);
            (strips.heights[0][step], strips.heights[1][step]) = (low.to_array(), high.to_array());
            (strips.spans[0][step], strips.spans[1][step]) = (whole(bottom), whole(top));

            let is_there = is_left & first.simd_le(last) & top.simd_gt(0.0);
            found.uniform |= (is_there & is_uniform).to_bitmask() << (step * LANES);
            found.sloped |= (is_there & !is_uniform).to_bitmask() << (step * LANES);
        }
        Some(found)
    }

    /// Moves on by one row, and returns the bounds of the strip there.
    #[inline(always)]
    fn advance(&mut self) -> Bounds<S> {
        let (near, far) = (self.row, self.row + 1.0);
        let far_side = self.cuts(far, self.last.z.simd_le(far), self.last);
        let has_middle = self.middle.z.simd_ge(near) & self.middle.z.simd_le(far);
        let on_cut = Points { x: far_side.west, y: far_side.low, z: far };
        let knee = on_cut.replaced(has_middle, self.middle);
        let strip = self.near_side.union(far_side).union(Bounds::of(knee, knee));
        (self.row, self.near_side) = (far, far_side);
        strip.within(self.whole)
    }

    /// The cuts at `z`, or the triangle's `end` in the lanes where `z` is beyond that.
    #[inline(always)]
    fn cuts(&self, z: Floats<S>, is_beyond: Mask<S>, end: Points<S>) -> Bounds<S> {
        let bent = self.to_middle.replaced(self.middle.z.simd_le(z), self.from_middle);
        Bounds::of(
            along(self.first, self.straight, z).replaced(is_beyond, end),
            along(self.middle, bent, z).replaced(is_beyond, end),
        )
    }
}

/// The first and the last cell on one axis. What ends on a cell's side stays out of the next cell. What
/// lies on the side belongs to that next cell, so that a wall there is never lost.
#[inline(always)]
fn cells_between<S: Simd>(from: Floats<S>, to: Floats<S>) -> [Floats<S>; 2] {
    let first = from.floor();
    [first, (to.ceil() - 1.0).greater(first)]
}

#[inline(always)]
fn whole<S: Simd>(values: Floats<S>) -> [i32; LANES] {
    values.to_int::<i32x8<S>>().to_array()
}
