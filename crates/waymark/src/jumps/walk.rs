//! Whether two points are a short walk apart.
//!
//! It is a best-first search over the few polygons in reach. Each portal is crossed where that is shortest
//! for the rest of the way, so every length that it finds is that of a real walk.

use alloc::vec;
use alloc::vec::Vec;

use super::border::surface_near;
use super::{Surroundings, bits};
use crate::bounds::Bounds;
use crate::{Poly, Vec3, plan};

struct Visit<'a> {
    poly: Poly<'a>,
    entry: Vec3,
    walked: f32,
    /// With the straight line to the goal.
    estimate: f32,
}

impl Surroundings<'_> {
    /// Whether there is a walk of at most `limit` in plan view. It takes no link and enters no gate,
    /// since those can be closed.
    pub(super) fn can_walk(&self, [start, goal]: [Vec3; 2], limit: f32) -> bool {
        let estimate = plan::distance(start, goal);
        let ends = (estimate <= limit).then(|| self.ground_at(start).zip(self.ground_at(goal)));
        let Some((first, last)) = ends.flatten() else { return false };
        self.note(reach_of_walks([start, goal], limit));
        let mut open = vec![Visit { poly: first, entry: start, walked: 0.0, estimate }];
        let mut closed = Vec::with_capacity(16);
        let sooner = |a: &Visit<'_>, b: &Visit<'_>| {
            let tie = |visit: &Visit<'_>| (bits(visit.entry), identity(visit.poly));
            a.estimate.total_cmp(&b.estimate).then_with(|| tie(a).cmp(&tie(b)))
        };
        while let Some(best) = (0..open.len()).min_by(|&a, &b| sooner(&open[a], &open[b])) {
            let Visit { poly, entry, walked, .. } = open.swap_remove(best);
            if poly.reference() == last.reference() {
                return true;
            }
            closed.push(poly.reference());
            open.retain(|visit| visit.poly.reference() != poly.reference());
            for link in poly.links().iter().filter(|link| link.edge().is_some()) {
                if closed.contains(&link.target) {
                    continue;
                }
                let (left, right) = link.portal(poly.outline());
                let crossing = shortest_crossing(entry, [left, right], goal);
                let walked = walked + plan::distance(entry, crossing);
                let estimate = walked + plan::distance(crossing, goal);
                if estimate > limit {
                    continue;
                }
                let is_open =
                    |next: &Poly<'_>| next.gates().iter().all(|gate| first.gates().contains(gate));
                let next = self.world.poly(link.target).filter(is_open);
                open.extend(next.map(|poly| Visit { poly, entry: crossing, walked, estimate }));
            }
        }
        false
    }

    /// The polygon that a point is on, or just beside.
    pub(super) fn ground_at(&self, point: Vec3) -> Option<Poly<'_>> {
        let (sideways, vertical) =
            (4.0 * self.limits.overhang(point), 2.0 * self.limits.unevenness());
        let mut nearest = None;
        let area = Bounds::around(point, Vec3::splat(sideways).with_y(vertical));
        self.visit_polys(area, |poly| {
            let ([bottom, top], outline) = (poly.outline().heights, poly.outline());
            if outline.excludes(point, sideways) {
                return;
            }
            let distance = plan::distance(outline.clamp(point), point);
            let is_level = || {
                top - bottom <= vertical
                    || (surface_near(poly, point).y - point.y).abs() <= vertical
            };
            let rank = (distance.to_bits(), identity(poly));
            if distance <= sideways && nearest.is_none_or(|(best, _)| rank < best) && is_level() {
                nearest = Some((rank, poly));
            }
        });
        nearest.map(|(_, poly)| poly)
    }
}

/// A box around the ellipse that every walk of at most `limit` between two points stays in.
pub(super) fn reach_of_walks([start, goal]: [Vec3; 2], limit: f32) -> Bounds {
    let squared = (limit * limit - plan::distance_squared(start, goal)).max(0.0);
    Bounds::of([start, goal]).grown(landmark_common::math::sqrt(squared) / 2.0)
}

/// It breaks ties. A polygon's handle and the order of its links follow the order of edits, so they must not.
fn identity(poly: Poly<'_>) -> [[u32; 3]; 2] {
    [0, 1].map(|corner| bits(poly.outline().corner(corner)))
}

/// The point of a portal that makes the way from `from` to `to` through it shortest.
fn shortest_crossing(from: Vec3, [left, right]: [Vec3; 2], to: Vec3) -> Vec3 {
    let along = right - left;
    let [(from_along, from_off), (to_along, to_off)] = [from, to]
        .map(|point| (plan::dot(point - left, along), plan::cross(along, point - left).abs()));
    let weight = if from_off + to_off > 0.0 { from_off / (from_off + to_off) } else { 0.0 };
    let share = (from_along + (to_along - from_along) * weight) / plan::dot(along, along);
    plan::lerp(left, right, if share > 0.0 { share.min(1.0) } else { 0.0 })
}
