//! The ground that polygons of two snapshots have in common, by clipping one to the other in plan
//! view and comparing their heights.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::bounds::Bounds;
use crate::cut::Clipper;
use crate::nav_mesh::World;
use crate::{Poly, PolyFilter, Vec3, plan};

/// Outlines that are this near each other differ only by rounding, the cutter's included.
pub(super) fn rounding(near: Vec3) -> f32 {
    4.0 * plan::slack(near) + 1e-3
}

/// The most by which two versions of the same ground may differ in height: one step.
fn step_height(poly: Poly<'_>) -> f32 {
    let header = poly.tile().map(|tile| tile.header());
    let step = header.map_or(0.0, |header| header.walkable_climb.max(header.cell_size()));
    step + rounding(poly.outline().corner(0))
}

/// Whether `point`, which is over or under `poly`, is within a step of its surface.
pub(super) fn is_level_with(poly: Poly<'_>, point: Vec3) -> bool {
    (poly.on_surface(point).y - point.y).abs() <= step_height(poly)
}

/// Whether `point` is on `poly`, or beside it by no more than rounding.
pub(super) fn covers(poly: Poly<'_>, point: Vec3) -> bool {
    let gap = plan::distance_squared(poly.outline().clamp(point), point);
    gap <= rounding(point) * rounding(point) && is_level_with(poly, point)
}

pub(super) fn bounds_of_surface(poly: Poly<'_>) -> Bounds {
    let (corners, [low, high]) = (poly.outline().bounds_of_corners(), poly.outline().heights);
    Bounds { min: corners.min.with_y(low), max: corners.max.with_y(high) }
}

/// Visits the polygons of `other` that pass the filter, and whose bounds come within a step of `poly`'s.
pub(super) fn for_each_poly_near<'a>(
    other: &'a World,
    poly: Poly<'_>,
    filter: &impl PolyFilter,
    mut visit: impl FnMut(Poly<'a>),
) {
    let margin = Vec3::splat(2.0 * rounding(poly.center())).with_y(step_height(poly));
    let Bounds { min, max } = bounds_of_surface(poly);
    let area = Bounds { min: min - margin, max: max + margin };
    let _ = other.polys_within::<()>(&area, |tile, index| {
        let near = Poly::ground(tile, index);
        if filter.admits(near.info()) {
            visit(near);
        }
        ControlFlow::Continue(())
    });
}

/// The part of a convex outline that is over or under `poly`.
fn clip(outline: &[Vec3], poly: Poly<'_>) -> Vec<Vec3> {
    let mut clipper = Clipper::default();
    clipper.start(outline.iter().map(|corner| corner.as_dvec3()));
    for (from, to) in plan::edges(&poly.corners()) {
        let (from, inward) = (from.as_dvec3(), plan::inward_normal(from, to).as_dvec3());
        clipper.clip(0.0, |corner| (from - corner).dot(inward));
    }
    clipper.corners.iter().map(|corner| corner.as_vec3()).collect()
}

/// The outline of the ground that both have; `None` if they only touch, or are on two storeys.
pub(super) fn shared_ground(a: Poly<'_>, b: Poly<'_>) -> Option<Vec<Vec3>> {
    let shared = clip(&a.corners(), b);
    let middle = shared.iter().sum::<Vec3>() / shared.len().max(1) as f32;
    let perimeter: f32 = plan::edges(&shared).map(|(from, to)| from.distance(to)).sum();
    let is_wide = plan::area(&shared) > 0.5 * perimeter * rounding(middle);
    (is_wide && is_level_with(b, a.on_surface(middle))).then_some(shared)
}
