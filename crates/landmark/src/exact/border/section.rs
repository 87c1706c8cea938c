//! A triangle in, the corners out of its part in a square and between two heights, all found at once.
//!
//! Each of those limits is a line in the triangle's own plane, as its edges are. Eight lines lie one in
//! each SIMD lane, and every limit shortens them all. What is left of each is a side of the part.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

use super::intervals::Intervals;
use super::points::{Point, add_points};
use crate::lanes::{Floats, Mask};

/// A quantity that is linear on the triangle, by its values at the corners. It must not be positive.
pub(super) type Limit = Vec3;

/// `corners` are measured from the square's middle. A point of their plane is `a + u * (b - a) + v * (c - a)`.
#[inline(always)]
pub(super) fn add_section<S: Simd>(
    simd: S,
    [a, b, c]: [Vec2; 3],
    half_side: f32,
    [bottom, top]: [Limit; 2],
    found: &mut Vec<Point>,
) {
    let (xs, zs) = (Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y));
    // The last limit has no lane. The ends of the sides next to it are its own too.
    let limits = [
        -Vec3::X,
        -Vec3::Y,
        -Vec3::Z,
        xs - half_side,
        zs - half_side,
        -xs - half_side,
        -zs - half_side,
        bottom,
        top,
    ];
    let at_a = Floats::from_fn(simd, |lane| limits[lane].x);
    let per_u = Floats::from_fn(simd, |lane| limits[lane].y) - at_a;
    let per_v = Floats::from_fn(simd, |lane| limits[lane].z) - at_a;
    // Each line passes through (u, v), and runs along (-per_v, per_u).
    let steepness = per_u * per_u + per_v * per_v;
    let (is_line, zero) = (steepness.simd_gt(1e-20), Floats::splat(simd, 0.0));
    let scale = is_line.select(-at_a / steepness, zero);
    let (u, v) = (per_u * scale, per_v * scale);
    let mut sides = Intervals::splat(simd, [f32::MIN, f32::MAX]);
    for (lane, limit) in limits.into_iter().enumerate() {
        let (along_u, along_v) = (limit.y - limit.x, limit.z - limit.x);
        let excess =
            Mask::from_bitmask(simd, 1 << lane).select(zero, u * along_u + v * along_v + limit.x);
        sides = sides.where_not_positive(simd, excess, per_u * along_v - per_v * along_u);
    }
    for along in [sides.start, sides.end] {
        let (u, v) = (u - per_v * along, v + per_u * along);
        let offsets =
            [u * (b.x - a.x) + v * (c.x - a.x) + a.x, u * (b.y - a.y) + v * (c.y - a.y) + a.y];
        add_points(found, offsets, is_line & sides.are_some());
    }
}
