//! A corner of the border in, the jumps from it out.
//!
//! Lanes leave a ledge at a right angle, so they miss ground that lies diagonally off a corner. The
//! shortest way between two polygons always starts at a corner of one, so these jumps close that gap.

use alloc::vec::Vec;

use super::border::{Stretch, stretches_of};
use super::frame::{Frame, Lane};
use super::ledge::Run;
use super::section::{Wanted, judge};
use super::sweep::free_spans;
use super::{Surroundings, bits};
use crate::bounds::Bounds;
use crate::{LinkKind, OffMeshConnection, Vec3, plan};

/// The jumps from the corner at which `before` ends and `after` starts.
pub(super) fn jumps_from_corner(
    [before, after]: [Stretch<'_>; 2],
    around: &Surroundings<'_>,
) -> Vec<OffMeshConnection> {
    let (limits, corner) = (around.limits, before.end);
    let [coming, going] = [before, after].map(|stretch| stretch.end - stretch.start);
    if limits.agent.jump_distance == 0.0 || !before.makes_a_corner_with(&after) {
        return Vec::new();
    }
    let reach = limits.longest_lane(0.0);
    let extents =
        Vec3::splat(reach).with_y(limits.deepest_lane().max(limits.steepest_level_lane()));
    let mut targets = Vec::new();
    around.visit_polys(Bounds::around(corner, extents), |poly| {
        for edge in 0..poly.outline().len() {
            let (start, end) = poly.outline().edge(edge);
            let is_facing = plan::dot(corner - start, plan::inward_normal(start, end)) < 0.0;
            if !is_facing || plan::to_segment(corner, start, end).0 > reach * reach {
                continue;
            }
            stretches_of(around.world, poly, edge, limits, |Stretch { start, end, .. }| {
                let target = plan::lerp(start, end, plan::to_segment(corner, start, end).1);
                let way = target - corner;
                // Anywhere else, a point of one of the two edges is nearer to it than the corner is.
                if plan::dot(way, coming) >= 0.0 && plan::dot(way, going) <= 0.0 {
                    targets.push(poly.on_surface(target));
                }
            });
        }
    });
    targets.sort_by_key(|&target| bits(target));
    targets.dedup();
    targets.into_iter().filter_map(|target| jump_between(corner, target, around)).collect()
}

fn jump_between(a: Vec3, b: Vec3, around: &Surroundings<'_>) -> Option<OffMeshConnection> {
    let limits = around.limits;
    let (high, low) = if (a.y, bits(a)) > (b.y, bits(b)) { (a, b) } else { (b, a) };
    let (frame, length) = (Frame::towards(high, low)?, plan::distance(high, low));
    if !(limits.shortest_jump()..=limits.longest_lane(0.0)).contains(&length)
        || around.can_walk([high, low], limits.longest_short_walk(length))
    {
        return None;
    }
    let lane = Lane { start: Vec3::Y * high.y, end: Vec3::new(0.0, low.y, length) };
    let faces = around.faces_near(&frame, [lane].into_iter());
    let attempt = |wanted| {
        let crossing = judge(lane, &faces, wanted, limits)?;
        let is_free = || !free_spans([lane; 2], [crossing; 2], &faces, limits).is_empty();
        (crossing.movement.kind == LinkKind::Jump && is_free()).then_some(crossing.movement)
    };
    let movement = [Wanted::Level]
        .into_iter()
        .chain(limits.brinks().map(|brink| Wanted::Down { brink }))
        .find_map(attempt)?;
    let connection = Run { lanes: [lane; 2], movement }.connection(&frame);
    Some(OffMeshConnection { start: high, end: low, ..connection })
}
