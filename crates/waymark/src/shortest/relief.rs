//! Shows cheaply that a path is hardly longer over the ground than in plan view.
//!
//! Laying a path on the ground costs more than finding it. So all ground is assumed to add a gentle 2%, and
//! each polygon knows the most that it can add beyond that, its *climb*. Only if those sum to too much are some
//! of the polygons measured.

use crate::nav_mesh::World;
use crate::{Poly, PolyRef, StraightPath, Vec3, plan};

/// The fraction by which a walk on gentle ground may be longer than its plan.
pub(super) const GENTLE: f32 = 0.02;

/// Whether the climbs along a path sum to no more than `allowance`. `climbs` has those of the corridor's
/// polygons, and `straight` the path's corners.
pub(super) fn is_within(
    world: &World,
    (corridor, climbs): (&[PolyRef], &[f32]),
    straight: &StraightPath,
    allowance: f32,
) -> bool {
    let (mut total, mut leg) = (climbs.iter().sum::<f32>(), 0);
    // Measuring pays most where the bound is high. The small ones together leave half of the allowance.
    let small = 0.5 * allowance / climbs.iter().filter(|&&climb| climb > 0.0).count() as f32;
    for (&poly, &climb) in corridor.iter().zip(climbs) {
        if total <= allowance {
            break;
        }
        leg += usize::from(straight.polygons().get(leg + 1) == Some(&poly));
        if climb > small
            && let (Some(poly), Some(&[from, to])) = (world.poly(poly), straight.get(leg..leg + 2))
        {
            total += climb_along(poly, [from, to]) - climb;
        }
    }
    total <= allowance
}

/// The most that any straight walk across a polygon adds, beyond what is gentle.
pub(super) fn climb_across(poly: Poly<'_>) -> f32 {
    let [low, high] = poly.outline().heights;
    if low == high {
        return 0.0;
    }
    let (mut steepest, mut rises, mut by_triangles) = (0.0_f32, 0.0, 0.0);
    for triangle in poly.detail_triangles() {
        let Some(slope) = gradient(triangle).map(Vec3::length) else { continue };
        let rise = rise_of(triangle);
        (steepest, rises) = (steepest.max(slope), rises + rise);
        if excess(slope) > 0.0 {
            // The walk that gains most goes straight up the slope, for all of the triangle's height.
            by_triangles += rise / slope * excess(slope);
        }
    }
    by_triangles.min(width(poly) * excess(steepest)).max(0.0) + steps(poly, steepest, rises)
}

/// What the part of a leg that crosses a polygon adds, beyond what is gentle. It may be negative.
fn climb_along(poly: Poly<'_>, [from, to]: [Vec3; 2]) -> f32 {
    let (heading, length) = (to - from).with_y(0.0).normalize_and_length();
    let (mut steepest_squared, mut rises, mut climb) = (0.0_f32, 0.0, 0.0);
    for triangle in poly.detail_triangles() {
        let Some(gradient) = gradient(triangle) else { continue };
        steepest_squared = steepest_squared.max(gradient.length_squared());
        rises += rise_of(triangle);
        let chord = chord(triangle, from, heading, length);
        if chord > 0.0 {
            climb += chord * excess(gradient.dot(heading));
        }
    }
    climb + steps(poly, libm::sqrtf(steepest_squared), rises)
}

/// How much of a leg lies in a triangle, in plan view.
#[inline]
fn chord([a, b, c]: [Vec3; 3], from: Vec3, heading: Vec3, length: f32) -> f32 {
    let (mut first, mut last) = (f32::INFINITY, f32::NEG_INFINITY);
    for (start, end) in [(a, b), (b, c), (c, a)] {
        let [near, far] = [start, end].map(|corner| plan::cross(heading, corner - from));
        if (near < 0.0) != (far < 0.0) {
            let along = plan::dot(heading, plan::lerp(start, end, near / (near - far)) - from);
            (first, last) = (first.min(along), last.max(along));
        }
    }
    last.min(length) - first.max(0.0)
}

/// What a polygon's slopes do not explain of its range of heights is steps between triangles. A walk may go
/// up and down again.
fn steps(poly: Poly<'_>, steepest: f32, sum_of_rises: f32) -> f32 {
    let [low, high] = poly.outline().heights;
    2.0 * (high - low - sum_of_rises.min(width(poly) * steepest)).max(0.0)
}

#[inline]
fn rise_of([a, b, c]: [Vec3; 3]) -> f32 {
    a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y)
}

fn width(poly: Poly<'_>) -> f32 {
    let bounds = poly.outline().bounds_of_corners();
    (bounds.max - bounds.min).with_y(0.0).length()
}

/// The level vector that points uphill and is as long as rise over run; `None` if the triangle is upright.
#[inline]
fn gradient([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let normal = (b - a).cross(c - a);
    Some(normal.with_y(0.0) / -normal.y).filter(|gradient| gradient.is_finite())
}

/// The fraction by which a walk up a slope is longer than its plan, beyond what is gentle.
#[inline]
fn excess(slope: f32) -> f32 {
    glam::Vec2::new(1.0, slope).length() - 1.0 - GENTLE
}
