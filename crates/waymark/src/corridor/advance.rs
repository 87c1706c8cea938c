//! A long straight move along a corridor. It follows the portals in their order, so it needs no search,
//! and cannot end on another storey as a long slide can.

use super::{PathCorridor, REACHED};
use crate::{IntoVec3, NavMeshQuery, PolyFilter, Result, Vec3, check, plan};

impl PathCorridor {
    /// Moves the position straight to `to`, which is on the way to the next
    /// [exact corner](Self::find_exact_corners_into) or is that corner. It stops early where it enters
    /// a polygon of another area, and before one that is gone or that the filter refuses.
    pub fn advance(
        &mut self,
        query: &NavMeshQuery<'_>,
        to: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        let (to, world) = (check::position("to", to.into_vec3())?, query.world());
        let mut poly = world.argument("corridor", self.first_poly())?;
        let (mut from, mut end, mut passed) = (self.position, to, 0);
        for &next in self.path.iter().skip(1).take_while(|next| !next.is_off_mesh()) {
            // Ready-made polygons can share several edges.
            let links = poly
                .links()
                .iter()
                .filter(|link| link.target == next && filter.admits(link.info()));
            let mut portals = links.filter_map(|link| world.exact_portal(poly, link));
            let crossing = portals.find_map(|portal| first_contact(from, to, portal));
            let Some((crossing, next)) = crossing.zip(world.poly(next)) else { break };
            let is_other_area = next.area() != poly.area();
            (poly, from, passed) = (next, crossing, passed + 1);
            if is_other_area {
                end = crossing;
                break;
            }
        }
        self.path.drain(..passed);
        let (nearest, is_over) = poly.closest_point(end);
        // The face of a step can put two heights on one point of an edge. Later queries must find the same.
        self.position = if is_over { nearest } else { poly.on_surface(nearest) };
        Ok(())
    }
}

/// Where a move first touches a portal. A route runs along edges and right over their ends, so it
/// often touches one without crossing it.
fn first_contact(from: Vec3, to: Vec3, (left, right): (Vec3, Vec3)) -> Option<Vec3> {
    let tolerance = REACHED.max(plan::slack(to));
    let is_near = |(distance_squared, _): &(f32, f32)| *distance_squared <= tolerance * tolerance;
    let [before, after] = [from, to].map(|end| plan::turn(left, right, end));
    let crosses =
        before * after < 0.0 && plan::turn(from, to, left) * plan::turn(from, to, right) <= 0.0;
    if crosses {
        return Some(plan::lerp(from, to, before / (before - after)));
    }
    if is_near(&plan::to_segment(from, left, right)) {
        return Some(from);
    }
    let grazed =
        [left, right].map(|end| plan::to_segment(end, from, to)).into_iter().filter(is_near);
    let first = grazed.map(|(_, along)| along).reduce(f32::min);
    let at_end = || is_near(&plan::to_segment(to, left, right)).then_some(to);
    first.map(|along| plan::lerp(from, to, along)).or_else(at_end)
}
