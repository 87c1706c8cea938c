//! Which way to walk from a point: towards the next corner of the field's way.

use super::FlowField;
use crate::query::Funnel;
use crate::wavefront::{Arrival, Crossing};
use crate::{IntoVec3, Link, Poly, PolyFilter, PolyRef, Result, Vec3, plan};

/// The polygons that a direction looks ahead.
const LOOK_AHEAD: usize = 24;

impl<F: PolyFilter + Clone> FlowField<F> {
    /// The horizontal unit vector to walk along from `position` on `poly`, towards the next corner.
    /// It is zero at a goal, and at the entrance of an off-mesh connection that is to be taken.
    pub fn direction(&self, poly: PolyRef, position: impl IntoVec3) -> Result<Vec3> {
        let (position, world) = (position.into_vec3(), &*self.mesh.0);
        let (first, arrival) = self.arrival(poly, position)?;
        let is_underfoot = |point: Vec3| {
            plan::distance_squared(position, point) <= plan::slack(position) * plan::slack(position)
        };
        let rate = |poly: PolyRef| Some(world.cost_range(&self.filter, world.poly(poly)?.area()));
        let (mut ahead, mut len, mut end) = ([first; LOOK_AHEAD], 1, position);
        // The way is straight but for corners, up to where the cost changes.
        self.wavefront.trace(&self.prices(), arrival, |crossing| {
            let next = crossing.towards_source;
            end = crossing.position;
            let goes_on = !next.is_null()
                && !next.is_off_mesh()
                && len < LOOK_AHEAD
                && (rate(next) == rate(ahead[len - 1]) || is_underfoot(end));
            if goes_on {
                (ahead[len], len) = (next, len + 1);
            }
            goes_on
        })?;
        let corner = Funnel::first_corner(world, &ahead[..len], position, end).unwrap_or(position);
        let is_near = plan::distance_squared(position, corner) < self.stride * self.stride;
        let corner = if is_near {
            self.look_past_bends(first, position, arrival)?.unwrap_or(corner)
        } else {
            corner
        };
        let way = (corner - position).with_y(0.0).normalize_or_zero();
        Ok(if is_underfoot(corner) { Vec3::ZERO } else { way })
    }

    /// A point up to a stride along the way that can be walked to in a straight line, if there is any.
    ///
    /// A walker oversteps a bend. Beyond it the ground may be dear, and the cheapest way lead back to the bend.
    fn look_past_bends(
        &self,
        first: PolyRef,
        position: Vec3,
        arrival: Arrival,
    ) -> Result<Option<Vec3>> {
        let world = &*self.mesh.0;
        // A point just inside a polygon cannot be mistaken for one behind a thin wall.
        let inside =
            |poly: Poly<'_>, point: Vec3| point.move_towards(poly.center(), 0.02 * self.stride);
        let eye = inside(self.mesh.poly(first)?, position);
        let (mut poly, mut from, mut left, mut aim) = (first, position, self.stride, None);
        self.wavefront.trace(
            &self.prices(),
            arrival,
            |Crossing { position: to, towards_source }| {
                let Some(ground) = world.poly(poly).filter(|poly| poly.tile().is_some()) else {
                    return false;
                };
                let point = inside(ground, from.move_towards(to, left));
                if from != position
                    && from.distance(to) > 0.1 * self.stride
                    && self.is_in_sight((first, eye), (poly, point))
                {
                    aim = Some(point);
                }
                (poly, from, left) = (towards_source, to, left - from.distance(to));
                left > 0.1 * self.stride
            },
        )?;
        Ok(aim)
    }

    /// Whether a straight walk from one point leads into the polygon of another, through a few portals.
    fn is_in_sight(
        &self,
        (mut poly, start): (PolyRef, Vec3),
        (last, end): (PolyRef, Vec3),
    ) -> bool {
        let world = &*self.mesh.0;
        for _ in 0..LOOK_AHEAD {
            let Some(here) = world.poly(poly).filter(|_| poly != last) else { break };
            let is_crossed = |link: &&Link| {
                world.exact_portal(here, link).is_some_and(|(left, right)| {
                    plan::turn(start, end, left) <= 0.0 && plan::turn(start, end, right) > 0.0
                })
            };
            let exit =
                here.links().iter().find(is_crossed).filter(|link| self.filter.admits(link.info()));
            poly = exit.map_or(PolyRef::NULL, |link| link.target);
        }
        poly == last
    }
}
