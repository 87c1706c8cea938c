//! Lays a path on the detail surface.
//!
//! Each leg of the input stays in one polygon. It is cut wherever it crosses an edge of that
//! polygon's detail triangles, so every new leg lies in one triangle. At a step the surface jumps, so
//! the path gets a waypoint on either side of that, a hair apart.

use crate::nav_mesh::World;
use crate::{Crossings, Poly, PolyRef, StraightPath, StraightPathFlags, Vec3, plan};

/// A bump lower than this many cells is no change of slope: a millimetre at the default cell size.
const FLATNESS: f32 = 1.0 / 300.0;

/// A difference of more than this many cells between the two sides of a waypoint is a step: 3 cm.
const LEAST_STEP: f32 = 0.1;

/// The new path is written behind the old one, which is then dropped, so nothing is allocated.
pub(super) fn drape(
    world: &World,
    path: &mut StraightPath,
    corridor: &[PolyRef],
    crossings: Crossings,
) {
    let count = path.len();
    let mut ground_before = None;
    for index in 0..count {
        let (point, entered) = (path.waypoints[index], path.polygons[index]);
        let ground = world.poly(entered).or_else(|| world.poly(*corridor.last()?));
        let ground = ground.filter(|poly| poly.tile().is_some());
        path.waypoints.push(ground.map_or(point, |poly| poly.on_surface(point)));
        if let Some((poly, first)) = ground_before {
            add_steps(path, poly, first);
        }
        ground_before = ground.map(|poly| (poly, path.waypoints.len() - 1));
        path.flags.push(path.flags[index]);
        path.polygons.push(entered);
        let is_cut = |poly: &Poly<'_>| {
            let [low, high] = poly.outline().heights;
            index + 1 < count && (crossings == Crossings::Ground || low < high)
        };
        if let Some(poly) = ground.filter(is_cut) {
            cut_leg(path, poly, point, path.waypoints[index + 1]);
        }
    }
    path.waypoints.drain(..count);
    path.flags.drain(..count);
    path.polygons.drain(..count);
    if crossings == Crossings::Slopes {
        let tile = corridor.iter().find_map(|&poly| world.poly(poly)?.tile());
        keep_bends(path, tile.map_or(0.0, |tile| tile.header().cell_size()) * FLATNESS);
    }
}

/// Leaves out the waypoints at which nothing bends, which on level ground is most of them.
fn keep_bends(path: &mut StraightPath, flatness: f32) {
    let (mut kept, mut wedge) = (path.len().min(1), Wedge::default());
    for index in 1..path.len() {
        let is_link_end =
            path.polygons[kept - 1].is_off_mesh() || path.polygons[index].is_off_mesh();
        let (from, point) = (path[kept - 1], path[index]);
        // A little less than a ray forgives, so that one can follow every leg.
        wedge.narrow_to(point - from, 0.6 * plan::slack(from));
        let is_bend =
            |&next: &Vec3| !(wedge.holds(next - from) && is_on_leg(point, [from, next], flatness));
        if is_link_end || path.get(index + 1).is_none_or(is_bend) {
            wedge = Wedge::default();
            path.waypoints[kept] = path.waypoints[index];
            (path.flags[kept], path.polygons[kept]) = (path.flags[index], path.polygons[index]);
            kept += 1;
        }
    }
    path.keep(0..kept);
}

/// The directions from the last waypoint that pass close by all those left out since. Without it, a slight
/// bend round a corner could be straightened a little at each of them.
#[derive(Default)]
struct Wedge(Option<[Vec3; 2]>);

impl Wedge {
    #[inline]
    fn narrow_to(&mut self, way: Vec3, slack: f32) {
        let Some(ahead) = way.with_y(0.0).try_normalize() else { return };
        let across = Vec3::new(ahead.z, 0.0, -ahead.x);
        let across = across * slack.copysign(plan::cross(ahead, across));
        let [first, last] = [way - across, way + across];
        let [old_first, old_last] = self.0.unwrap_or([first, last]);
        self.0 = Some([
            if plan::cross(old_first, first) > 0.0 { first } else { old_first },
            if plan::cross(last, old_last) > 0.0 { last } else { old_last },
        ]);
    }

    #[inline]
    fn holds(&self, way: Vec3) -> bool {
        self.0.is_none_or(|[first, last]| {
            plan::cross(first, way) >= 0.0 && plan::cross(way, last) >= 0.0
        })
    }
}

/// Sideways only rounding is forgiven, or a leg would cut the corner of a wall.
#[inline]
fn is_on_leg(point: Vec3, [from, to]: [Vec3; 2], flatness: f32) -> bool {
    let slack = plan::slack(from).max(plan::slack(to));
    let (aside_squared, along) = plan::to_segment(point, from, to);
    aside_squared <= slack * slack
        && (plan::lerp(from, to, along).y - point.y).abs() <= flatness.max(slack)
}

/// Waypoints that are nearer than this in plan view count as one.
fn least_gap(near: Vec3) -> f32 {
    (4.0 * plan::slack(near)).max(1e-3)
}

/// The waypoints from `first` on cross `poly`, and the last of them has no flags or polygon yet. Where
/// one of them is at a step, this adds another just beside it, at the height of the other side.
fn add_steps(path: &mut StraightPath, poly: Poly<'_>, first: usize) {
    let inset = 2.0 * least_gap(path.waypoints[first]);
    let cell_size = poly.tile().map_or(0.0, |tile| tile.header().cell_size());
    let least_step = (LEAST_STEP * cell_size).max(3.0 * inset);
    for leg in (first..path.waypoints.len() - 1).rev() {
        let [from, to] = [path.waypoints[leg], path.waypoints[leg + 1]];
        let length = (to - from).with_y(0.0).length();
        if length <= 3.0 * inset {
            continue;
        }
        for (end, other) in [(to, from), (from, to)] {
            let beside = plan::lerp(end, other, inset / length);
            let height = poly.on_surface(beside).y;
            if (height - end.y).abs() > least_step {
                path.waypoints.insert(leg + 1, beside.with_y(height));
            }
        }
    }
    path.flags.resize(path.waypoints.len() - 1, StraightPathFlags::empty());
    path.polygons.resize(path.waypoints.len() - 1, poly.reference());
}

fn cut_leg(path: &mut StraightPath, poly: Poly<'_>, from: Vec3, to: Vec3) {
    let first = path.len();
    let gap = least_gap(from);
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
