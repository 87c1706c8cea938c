//! A short move that slides along walls.
//!
//! A breadth-first search within the circle that has the move as its diameter looks for the goal.
//! Failing that, the answer is the nearest point to the goal on any wall that it saw.

use alloc::vec::Vec;

use super::walls::for_each_segment;
use crate::{IntoVec3, NavMeshQuery, PolyFilter, PolyRef, Result, Vec3, check, plan};

/// Where a move ended, and how it got there.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MoveAlongSurfaceResult {
    position: Vec3,
    visited: Vec<PolyRef>,
}

impl MoveAlongSurfaceResult {
    /// The point reached, at the height of the surface.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The polygon that holds the position.
    pub fn poly(&self) -> PolyRef {
        self.visited.last().copied().unwrap_or_default()
    }

    /// The polygons from the start's to the position's.
    pub fn visited(&self) -> &[PolyRef] {
        &self.visited
    }
}

impl NavMeshQuery<'_> {
    /// Moves from `start` on `start_ref` as near to `end` as the walls allow.
    ///
    /// It is made for a frame's step. Longer moves work, but may go round small obstacles.
    #[doc(alias = "moveAlongSurface")]
    pub fn move_along_surface(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<MoveAlongSurfaceResult> {
        let mut result = MoveAlongSurfaceResult::default();
        self.move_along_surface_into(start_ref, start, end, filter, &mut result).map(|()| result)
    }

    /// Like [`move_along_surface`](Self::move_along_surface), reusing `result`.
    pub fn move_along_surface_into(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        result: &mut MoveAlongSurfaceResult,
    ) -> Result<()> {
        result.position =
            self.slide(start_ref, start.into_vec3(), end.into_vec3(), filter, &mut result.visited)?;
        Ok(())
    }

    pub(crate) fn slide(
        &mut self,
        start_ref: PolyRef,
        start: Vec3,
        end: Vec3,
        filter: &impl PolyFilter,
        visited: &mut Vec<PolyRef>,
    ) -> Result<Vec3> {
        let (world, nodes) = (&*self.mesh.0, &mut self.nodes);
        let from = world.argument("start_ref", start_ref)?;
        let (start, end) = (check::position("start", start)?, check::position("end", end)?);
        let (center, slack) = (plan::lerp(start, end, 0.5), plan::slack(end));
        let radius = start.distance(end) / 2.0 + slack.max(0.001);
        let (mut best, mut best_distance) = ((0, from, start), f32::MAX);
        nodes.restart(world, from, start);
        let mut index = 0;
        while let Some(poly) = nodes.list.get(index as usize).and_then(|node| world.poly(node.poly))
        {
            if poly.outline().contains(end) {
                best = (index, poly, end);
                break;
            }
            for_each_segment(poly, filter, |edge, segment| {
                let (distance, t) = plan::to_segment(end, segment.start, segment.end);
                // A goal on an opening can fall between two tiles, and be in neither polygon.
                if distance < best_distance
                    && (segment.neighbor.is_none() || distance <= slack * slack)
                {
                    (best, best_distance) =
                        ((index, poly, plan::lerp(segment.start, segment.end, t)), distance);
                }
                let Some(link) = segment.neighbor.and_then(|target| poly.link_to(target)) else {
                    return;
                };
                let (a, b) = poly.outline().edge(edge);
                if nodes.find(link.node()).is_none()
                    && plan::to_segment(center, a, b).0 <= radius * radius
                {
                    nodes.visit(link, index);
                }
            });
            index += 1;
        }
        let (last, poly, position) = best;
        nodes.trace(last, visited);
        let (closest, _) = poly.closest_point(position);
        Ok(if best_distance == f32::MAX { closest } else { position.with_y(closest.y) })
    }
}
