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

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use glam::{DVec2, DVec3};
    use recast_test_levels::Random;

    use super::*;
    use crate::exact::convex::{Arena, extremes};

    /// Two convex shapes are the same if they reach equally far in every direction.
    #[test]
    fn a_section_is_what_clipping_one_side_at_a_time_leaves() {
        let (mut random, mut sections) = (Random::new(1), 0);
        for round in 0..4000 {
            let size = [0.3, 2.0, 50.0][round % 3];
            let mut corners =
                [0; 3].map(|_| Vec3::from([size, size, 3.0].map(|most| random.range(-most, most))));
            if round % 4 == 0 {
                corners[2] = corners[0].lerp(corners[1], 0.4).with_z(corners[2].z);
            }
            let heights = Vec3::from(corners.map(|corner| corner.z));
            let mut found = Vec::new();
            dispatch!(crate::simd::simd_level(), simd => {
                add_section(simd, corners.map(Vec3::truncate), 0.52, [-heights - 1.0, heights - 1.0], &mut found);
            });
            let mut arena = Arena::default();
            let part = arena.add(&corners.map(Vec3::as_dvec3));
            let part = arena.clip_to_square(part, [DVec2::splat(-0.52), DVec2::splat(0.52)]);
            let part = arena.clip(part, |at| at.z - 1.0);
            let part = arena.clip(part, |at| -at.z - 1.0);
            assert_eq!(found.is_empty(), arena[part].is_empty(), "{corners:?}");
            sections += usize::from(!found.is_empty());
            for way in (0..16).map(|step| DVec2::from_angle(0.2 * f64::from(step))) {
                let ours = extremes(found.iter().map(|point| point.offset().dot(way)));
                let clipped = extremes(arena[part].iter().map(|&at| DVec3::truncate(at).dot(way)));
                assert!(DVec2::from(ours).abs_diff_eq(clipped.into(), 1e-3), "{corners:?}");
            }
        }
        assert!(sections > 1000);
    }
}
