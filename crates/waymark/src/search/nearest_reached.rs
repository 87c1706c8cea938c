//! Where to go when the goal cannot be reached.

use super::{Nodes, PolyPath};
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::{Poly, Vec3, plan};

impl Nodes {
    /// After a search that has met all that can be reached: makes its `path` lead to the ground that is
    /// nearest to `goal`, and returns that polygon and point.
    ///
    /// Detour goes by the middles of edges instead, which on a large polygon can be far from its
    /// nearest point.
    pub(crate) fn settle_for_nearest<'a>(
        &self,
        world: &'a World,
        goal: Vec3,
        path: &mut PolyPath,
    ) -> Option<(Poly<'a>, Vec3)> {
        // The search's own choice is near enough to rule out most polygons at a glance.
        let chosen = world.poly(*path.last()?).filter(|poly| poly.tile().is_some());
        let mut nearest = chosen.map(|poly| (poly, poly.closest_point(goal).0));
        let mut gap = nearest.map_or(f32::INFINITY, |(_, point)| point.distance(goal));
        let mut better_node = None;
        for (node, index) in self.list.iter().zip(0..) {
            let Some(tile) = world.tiles.get(node.poly.slot()) else { continue };
            let poly = Poly::ground(tile, node.poly.index());
            if may_be_within(poly, goal, gap)
                && let (point, _) = poly.closest_point(goal)
                && point.distance(goal) < gap
            {
                (nearest, gap, better_node) =
                    (Some((poly, point)), point.distance(goal), Some(index));
            }
        }
        let Some(index) = better_node else { return nearest };
        self.trace(index, &mut path.polys);
        path.cost = self.list[index as usize].cost;
        nearest
    }
}

/// False only if all of a polygon's surface is at least `gap` from `point`.
#[inline]
pub(crate) fn may_be_within(poly: Poly<'_>, point: Vec3, gap: f32) -> bool {
    let is_far =
        |Bounds { min, max }: Bounds| point.clamp(min, max).distance_squared(point) >= gap * gap;
    if poly.tile().is_some_and(|tile| is_far(tile.geometry().bounds)) {
        return false;
    }
    let outline = poly.outline();
    let [low, high] = outline.heights;
    let rise = (low - point.y).max(point.y - high).max(0.0);
    rise < gap
        && !outline.excludes(point, gap)
        && plan::distance_squared(outline.clamp(point), point) + rise * rise < gap * gap
}
