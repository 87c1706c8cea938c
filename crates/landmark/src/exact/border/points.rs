//! The corners of what is in the way in one cell, and the convex hull round them.
//!
//! They are whole numbers, so there are no ties to break and their order never matters.

use alloc::vec::Vec;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2, Vec2};

use crate::exact::space::nearest_whole;
use crate::lanes::{Floats, LANES, Mask, lanes_in};
use crate::simd::Extremum;
use crate::simd::compresses_quickly;

/// Points count this many units to a cell, from the cell's middle. That reaches two cells each way.
const UNITS: f32 = 16_384.0;
const FARTHEST: f32 = 1.99;

/// A corner that stands out of the hull by no more units than this is passed over.
const FLAT: i64 = 16;

/// Its x times 65,536 plus its z, so that points sort by x and then by z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point(i32);

impl Point {
    #[inline(always)]
    const fn new(x: i32, z: i32) -> Self {
        Self((x << 16) + z)
    }

    #[inline(always)]
    fn xz(self) -> (i32, i32) {
        let z = i32::from(self.0 as i16);
        ((self.0 - z) >> 16, z)
    }

    /// From an offset to the cell's middle, in cells.
    #[inline(always)]
    pub(super) fn at(offset: Vec2) -> Self {
        let whole = |cells: f32| nearest_whole((cells.clamp(-FARTHEST, FARTHEST) * UNITS).into());
        Self::new(whole(offset.x), whole(offset.y))
    }

    #[inline(always)]
    pub(super) fn offset(self) -> DVec2 {
        IVec2::from(self.xz()).as_dvec2() / f64::from(UNITS)
    }
}

/// Adds the points at the `offsets` on x and on z that are `wanted`.
#[inline(always)]
pub(super) fn add_points<S: Simd>(
    points: &mut Vec<Point>,
    offsets: [Floats<S>; 2],
    wanted: Mask<S>,
) {
    let packed = (whole_units(offsets[0]) << 16) + whole_units(offsets[1]);
    if !compresses_quickly::<S>() {
        let packed = packed.to_array();
        return points.extend(lanes_in(wanted.to_bitmask()).map(|lane| Point(packed[lane])));
    }
    let packed = packed.compress(wanted).to_array();
    points.extend(packed.iter().map(|&point| Point(point)));
    points.truncate(points.len() - LANES + wanted.to_bitmask().count_ones() as usize);
}

#[inline(always)]
fn whole_units<S: Simd>(cells: Floats<S>) -> i32x8<S> {
    (cells.greater(-FARTHEST).lesser(FARTHEST) * UNITS).round_ties_even().to_int()
}

/// The points that lie farthest out. For each [direction](crate::Direction), it has the two ends of the hull's
/// side there, which may be one, in the order in which a ring passes them.
#[derive(Clone, Copy)]
pub(super) struct Extremes([[Point; 2]; 4]);

impl Extremes {
    /// There must be points.
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, points: &[Point]) -> Self {
        // Each lane ranks the points by a direction, and then by one across it.
        const FIRST: i32 = 1 << 16;
        let by_x = i32x8::load_array(simd, [-FIRST, -FIRST, -1, 1, FIRST, FIRST, 1, -1]);
        let by_z = i32x8::load_array(simd, [-1, 1, FIRST, FIRST, 1, -1, -FIRST, -FIRST]);
        let (mut best_rank, mut best) = (i32x8::splat(simd, i32::MIN), i32x8::splat(simd, 0));
        for &point in points {
            let (x, z) = point.xz();
            let rank = by_x * x + by_z * z;
            best = rank.simd_gt(best_rank).select(i32x8::splat(simd, point.0), best);
            best_rank = best_rank.max(rank);
        }
        let mut extremes = [[Point(0); 2]; 4];
        for (extreme, point) in extremes.as_flattened_mut().iter_mut().zip(best.to_array()) {
            *extreme = Point(point);
        }
        Self(extremes)
    }

    /// How far the points reach in each direction from the cell's middle, in cells.
    #[inline]
    pub(super) fn extents(self) -> [f64; 4] {
        let [[west, _], [north, _], [east, _], [south, _]] = self.0;
        [-west.offset().x, north.offset().y, east.offset().x, -south.offset().y]
    }

    /// Adds the quarter of the hull round `points` from its side in one direction to that in the next.
    #[inline(always)]
    pub(super) fn add_quarter(&self, points: &[Point], direction: usize, corners: &mut Vec<Point>) {
        let [from, to] = [self.0[direction % 4][1], self.0[(direction + 1) % 4][0]];
        if corners.last() != Some(&from) {
            corners.push(from);
        }
        match points.len() {
            _ if from == to => (),
            ..=2 => corners.push(to),
            _ => add_between(points, from, to, corners),
        }
    }
}

/// Quickhull. It adds `to`, but not `from`.
fn add_between(points: &[Point], from: Point, to: Point, corners: &mut Vec<Point>) {
    let ((from_x, from_z), (to_x, to_z)) = (from.xz(), to.xz());
    let (out_x, out_z) = (i64::from(from_z - to_z), i64::from(to_x - from_x));
    let mut best = (FLAT * out_x.abs().max(out_z.abs()), Point(i32::MAX));
    for &point in points {
        let (x, z) = point.xz();
        let distance = i64::from(x - from_x) * out_x + i64::from(z - from_z) * out_z;
        if distance >= best.0 {
            best = best.max((distance, point));
        }
    }
    if best.1 == Point(i32::MAX) {
        return corners.push(to);
    }
    add_between(points, from, best.1, corners);
    add_between(points, best.1, to, corners);
}
