//! Where a walker goes when a change takes its ground.
//!
//! Dijkstra's search spreads over the earlier snapshot from where the walker stood, and looks on
//! each polygon for ground that the mesh still has. So it never passes a wall, a gap or a floor.

use alloc::collections::{BTreeSet, BinaryHeap};
use alloc::vec;
use core::cmp::Reverse;

use super::overlap::{for_each_poly_near, shared_ground};
use crate::{IntoVec3, NavMesh, Poly, PolyFilter, PolyRef, Result, Vec3, check, plan};

/// A polygon of the earlier snapshot, and the walk to its nearest point.
#[derive(Clone, Copy)]
struct Visit<'a> {
    poly: Poly<'a>,
    entry: Vec3,
    walked: f32,
    /// The visit before it and the portal from there; `None` for the first.
    came_by: Option<(usize, (Vec3, Vec3))>,
}

impl NavMesh {
    /// The nearest ground of this mesh that a walker could have reached on `earlier`, from `position`
    /// on `poly`, by a walk of at most `range` and without off-mesh connections.
    ///
    /// It walks by `earlier_filter`, and ends on a polygon that passes `filter`. If there is still
    /// ground under it, that is the answer.
    pub fn way_out(
        &self,
        filter: &impl PolyFilter,
        (earlier, earlier_filter): (&Self, &impl PolyFilter),
        (poly, position): (PolyRef, impl IntoVec3),
        range: f32,
    ) -> Result<Option<(PolyRef, Vec3)>> {
        let start = check::position("position", position.into_vec3())?;
        let (mut limit, mut nearest) = (check::non_negative("range", range)?, None);
        let poly = earlier.poly(poly)?;
        let mut visits = vec![Visit { poly, entry: start, walked: 0.0, came_by: None }];
        let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, 0))]), BTreeSet::new());
        while let Some(Reverse((_, index))) = open.pop() {
            let Visit { poly, walked, .. } = visits[index];
            if walked > limit || poly.tile().is_none() || !closed.insert(poly.reference()) {
                continue;
            }
            for_each_poly_near(&self.0, poly, filter, |new| {
                let Some(shared) = shared_ground(poly, new) else { return };
                let is_inside = poly.outline().contains(start) && new.outline().contains(start);
                let rim = plan::nearest_on(start, plan::edges(&shared)).filter(|_| !is_inside);
                let point = new.closest_point(rim.unwrap_or(start)).0;
                let walked = walk(&visits, index, point);
                if walked < limit || (nearest.is_none() && walked == limit) {
                    (limit, nearest) = (walked, Some((new.reference(), point)));
                }
            });
            for link in poly.links().iter().filter(|link| earlier_filter.admits(link.info())) {
                let portal @ (left, right) = link.portal(poly.outline());
                let entry = plan::lerp(left, right, plan::to_segment(start, left, right).1);
                let (poly, walked) = (earlier.poly(link.target)?, walk(&visits, index, entry));
                open.push(Reverse((walked.to_bits(), visits.len())));
                visits.push(Visit { poly, entry, walked, came_by: Some((index, portal)) });
            }
        }
        Ok(nearest)
    }
}

/// The length in plan view of a walk to `point` on the polygon of a visit: a straight line if that
/// passes through all portals on the way, and else one that bends where the polygon is entered.
fn walk(visits: &[Visit<'_>], index: usize, point: Vec3) -> f32 {
    let (start, last) = (visits[0].entry, visits[index]);
    let margin = plan::slack(start) * start.distance(point);
    let is_in_view = core::iter::successors(last.came_by, |&(before, _)| visits[before].came_by)
        .map(|(_, (left, right))| [left, right].map(|end| plan::turn(start, point, end)))
        .all(|[left, right]| left <= margin && right >= -margin);
    let length = |from: Vec3| (point - from).with_y(0.0).length();
    if is_in_view { length(start) } else { last.walked + length(last.entry) }
}
