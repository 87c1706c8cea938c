//! Lays a path on the detail surface.
//!
//! Each leg of the input stays in one polygon. It is cut wherever it crosses an edge of that
//! polygon's detail triangles, so every new leg lies in one triangle.

use crate::nav_mesh::World;
use crate::{Poly, PolyRef, StraightPath, StraightPathFlags, Vec3, plan};

/// The new path is written behind the old one, which is then dropped, so nothing is allocated.
pub(super) fn drape(world: &World, path: &mut StraightPath, corridor: &[PolyRef]) {
    let count = path.len();
    for index in 0..count {
        let (point, entered) = (path.waypoints[index], path.polygons[index]);
        let ground = world.poly(entered).or_else(|| world.poly(*corridor.last()?));
        let ground = ground.filter(|poly| poly.tile().is_some());
        path.waypoints.push(ground.map_or(point, |poly| poly.on_surface(point)));
        path.flags.push(path.flags[index]);
        path.polygons.push(entered);
        if let Some(poly) = ground.filter(|_| index + 1 < count) {
            cut_leg(path, poly, point, path.waypoints[index + 1]);
        }
    }
    path.waypoints.drain(..count);
    path.flags.drain(..count);
    path.polygons.drain(..count);
}

fn cut_leg(path: &mut StraightPath, poly: Poly<'_>, from: Vec3, to: Vec3) {
    let first = path.len();
    let gap = (4.0 * plan::slack(from)).max(1e-3);
    let apart = |a: Vec3, b: Vec3| plan::distance_squared(a, b) > gap * gap;
    for (a, b) in poly.detail_triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        let Some(t) = plan::crossing(from, to, a, b).filter(|t| (0.0..=1.0).contains(t)) else {
            continue;
        };
        let point = plan::lerp(a, b, t);
        let on_leg =
            plan::dot(point - from, point - to) < 0.0 && apart(point, from) && apart(point, to);
        if on_leg && path.waypoints[first..].iter().all(|&known| apart(known, point)) {
            path.waypoints.push(point);
        }
    }
    let along = |point: &Vec3| plan::distance_squared(from, *point);
    path.waypoints[first..].sort_unstable_by(|a, b| along(a).total_cmp(&along(b)));
    path.flags.resize(path.waypoints.len(), StraightPathFlags::empty());
    path.polygons.resize(path.waypoints.len(), poly.reference());
}
