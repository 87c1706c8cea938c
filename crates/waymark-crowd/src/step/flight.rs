//! An agent that was thrown: a velocity in, a parabola and a place to land out.
//!
//! While the mesh is below it, the mesh's edges keep it off the walls. It passes an edge that is a drop,
//! or one that the [`Solids`](waymark::Solids) show it to be clear of. Beyond the mesh only those can stop
//! it, so without them it goes no further than to the ground that made the edge a drop.
//!
//! ```text
//!          .-'''-.
//!   o-----o   rim  '.        The real floor reaches a margin beyond the mesh,
//!   ===========|     \       and an agent that comes down there skids on.
//!              |      o------
//!              |=============
//! ```

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{Border, MAX_COORDINATE, NavMesh, NavMeshQuery, PolyFilter, PolyInfo, PolyRef, Snap};

use super::Step;
use crate::agent::{AgentFilter, GroundFinder};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::workers::{Scratch, Worker};
use crate::{AgentState, CrowdAgent, Result, Vec3};

/// Rays that look for walls pass at these parts of the agent's height.
const RAY_HEIGHTS: [f32; 3] = [0.1, 0.5, 0.9];

/// How far below all of the mesh a floor still ends a fall, in the agent's heights.
const DEEPEST_FALL: f32 = 1000.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub velocity: Vec3,
    /// Where it last passed an edge of the mesh, or else where it took off.
    rim: Vec3,
    is_over_mesh: bool,
    /// How far the real floor reaches beyond the mesh.
    margin: f32,
    /// The highest step.
    climb: f32,
    /// Below this there is no mesh to land on.
    bottom: f32,
}

/// How far the real floor reaches beyond the edges of a polygon's mesh.
pub(super) fn margin_of(mesh: &NavMesh, poly: PolyRef) -> f32 {
    let tile = mesh.poly(poly).ok().and_then(|poly| poly.tile());
    tile.map_or(0.0, |tile| tile.header().walkable_radius)
}

/// Admits the gates that are shut to an agent. What can be broken is a solid, and so not among them.
struct ShutGates<'a>(AgentFilter<'a>);

impl PolyFilter for ShutGates<'_> {
    fn passes(&self, poly: PolyInfo) -> bool {
        let mesh = self.0.mesh;
        poly.is_locked
            && !self.0.admits(poly)
            && mesh.poly(poly.reference).is_ok_and(|poly| !mesh.is_under_breakable(poly))
    }

    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }
}

impl CrowdAgent {
    /// It leaves the ground with the velocity of its legs and of the blow.
    pub(super) fn take_off(&mut self, step: &Step<'_>) -> Result<()> {
        let velocity = core::mem::take(&mut self.blow) + raised(self.velocity, 0.0);
        self.flight = Some(self.flight_from_here(velocity, step));
        self.halt();
        self.leave_ground(self.position)
    }

    fn flight_from_here(&self, velocity: Vec3, step: &Step<'_>) -> Flight {
        let (mesh, poly) = (&step.meshes[self.params.mesh.0], self.corridor.first_poly());
        let lowest = mesh.bounds().map_or(self.position.y, |(min, _)| min.y);
        Flight {
            velocity,
            rim: self.position,
            is_over_mesh: true,
            margin: margin_of(mesh, poly),
            climb: self.step_height(mesh, poly),
            bottom: lowest - self.params.height,
        }
    }

    pub(super) fn fly(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<()> {
        // One that the game has let go of in the air falls from there.
        let let_go = || self.flight_from_here(raised(self.observed_velocity, 0.0), step);
        let (mut flight, from, dt) = (self.flight.unwrap_or_else(let_go), self.position, step.dt);
        let gained = Vec3::NEG_Y * (step.config.gravity * dt);
        let limit = Vec3::splat(0.5 * MAX_COORDINATE);
        let mut to = (from + (flight.velocity + 0.5 * gained) * dt).clamp(-limit, limit);
        flight.velocity += gained;
        to = raised(self.fly_sideways(&mut flight, flat(to), step, worker)?, to.y);
        let (query, ground) = (&*worker.query(self.params.mesh), step.ground(self));
        if to.y > from.y && self.hits_ceiling(&flight, to, step, query) {
            (to.y, flight.velocity.y) = (from.y, 0.0);
        }
        self.observed_velocity = flat(to - from) / dt;
        let below = ground_between(to, [to.y, from.y.max(to.y) + flight.climb], query, ground)?;
        if let Some(place) = below {
            return self.touch_down(place, flight);
        }
        if let Some(floor) = self.floor_beside_mesh(&flight, to, step, query) {
            if !flight.skids_at(floor, self.params.max_acceleration * dt) {
                let near = |point| {
                    ground.snap(query, point).or_else(|| ground.nearest_far_off(query, point))
                };
                let is_in_reach = |place: &(PolyRef, Vec3)| self.can_step(floor, place.1, step);
                let found = near(floor).filter(is_in_reach).or_else(|| near(flight.rim));
                return match found.filter(|_| floor.y >= flight.bottom) {
                    Some(place) => self.touch_down(place, flight),
                    None => self.fall_out_of_world(floor),
                };
            }
            to = floor;
        }
        if to.y < flight.bottom && !self.has_floor_below(to, step) {
            return self.fall_out_of_world(to);
        }
        (self.position, self.flight) = (to, Some(flight));
        Ok(())
    }

    /// Returns how near to `to` it gets, and takes what a wall stops out of the flight's velocity.
    fn fly_sideways(
        &self,
        flight: &mut Flight,
        to: Vec2,
        step: &Step<'_>,
        worker: &mut Worker,
    ) -> Result<Vec2> {
        let (query, Scratch { trial_move, .. }) = worker.split(self.params.mesh);
        let (here, ground) = (self.position, step.ground(self));
        let heights = [flight.bottom, here.y + flight.climb];
        let below = ground_between(here, heights, query, ground)?;
        flight.is_over_mesh = below.is_some();
        let Some((poly, shadow)) = below else {
            let is_stopped = match step.solids_at(here) {
                Some(_) => {
                    !self.is_clear(here, to - flat(here), self.params.radius, step)
                        || self.meets_gate(flight.rim.y, to, flight, query, ground)
                }
                None => to.distance(flat(flight.rim)) > 2.0 * reach_of(query.nav_mesh()),
            };
            if is_stopped {
                flight.velocity *= Vec3::Y;
            }
            return Ok(if is_stopped { flat(here) } else { to });
        };
        query.move_along_surface_into(
            poly,
            shadow,
            raised(to, shadow.y),
            &ground.filter,
            trial_move,
        )?;
        let (poly, edge, mesh) = (trial_move.poly(), trial_move.position(), query.nav_mesh());
        (flight.margin, flight.climb) = (margin_of(mesh, poly), self.step_height(mesh, poly));
        let Some(outward) = (to - flat(edge)).try_normalize() else { return Ok(to) };
        let is_drop =
            mesh.border_at(poly, edge, raised(outward, 0.0), step.solids)? != Border::Wall;
        let clears = || {
            step.solids_at(edge).is_some()
                && !self.meets_gate(edge.y, to, flight, query, ground)
                && self.is_clear(edge.with_y(here.y), to - flat(edge), reach_of(mesh), step)
        };
        if is_drop || clears() {
            (flight.rim, flight.is_over_mesh) = (edge, false);
            return Ok(to);
        }
        flight.velocity -= raised(outward * flat(flight.velocity).dot(outward).max(0.0), 0.0);
        Ok(flat(edge))
    }

    /// Whether a move leads towards a locked gate on the `floor` or above it, and comes within the margin of
    /// it. A gate has no geometry, and must hold all the same.
    fn meets_gate(
        &self,
        floor: f32,
        to: Vec2,
        flight: &Flight,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> bool {
        let (here, way) = (self.position, to - flat(self.position));
        let [low, high] = [floor.min(here.y) - flight.climb, here.y + self.params.height];
        let middle = raised(flat(here) + 0.5 * way, 0.5 * (low + high));
        let reach = 0.5 * way.length() + flight.margin + 0.1 * self.params.radius;
        let gates = query.query_polygons(
            middle,
            [reach, 0.5 * (high - low), reach],
            &ShutGates(ground.filter),
        );
        gates
            .into_iter()
            .flatten()
            .filter_map(|gate| query.closest_point_on_poly(gate, here).ok())
            .any(|(nearest, _)| {
                let offset = flat(nearest - here);
                offset.length() <= reach + 0.5 * way.length() && offset.dot(way) >= 0.0
            })
    }

    /// Whether a body at `from` could make a move, and go on for `further`, without meeting a solid.
    fn is_clear(&self, from: Vec3, shift: Vec2, further: f32, step: &Step<'_>) -> bool {
        let way = raised(shift + shift.normalize_or_zero() * further, 0.0);
        RAY_HEIGHTS.iter().all(|part| {
            let start = from + Vec3::Y * (part * self.params.height);
            step.solids.is_none_or(|solids| solids.first_hit(start, start + way).is_none())
        })
    }

    /// Whether no solid parts two places, for a body that goes from one to the other at the higher's level.
    fn can_step(&self, from: Vec3, to: Vec3, step: &Step<'_>) -> bool {
        let level = from.y.max(to.y);
        let way = [from, from.with_y(level), to.with_y(level), to];
        let waist = way.map(|point| point + Vec3::Y * (0.5 * self.params.height));
        step.solids.is_none_or(|solids| {
            waist
                .windows(2)
                .all(|leg| leg[0] == leg[1] || solids.first_hit(leg[0], leg[1]).is_none())
        })
    }

    fn has_floor_below(&self, point: Vec3, step: &Step<'_>) -> bool {
        let lowest = point - Vec3::Y * (DEEPEST_FALL * self.params.height);
        step.solids_at(point).is_some_and(|solids| solids.first_hit(point, lowest).is_some())
    }

    /// Without solids, the next storey's floor is the only ceiling that it knows.
    fn hits_ceiling(
        &self,
        flight: &Flight,
        to: Vec3,
        step: &Step<'_>,
        query: &NavMeshQuery<'_>,
    ) -> bool {
        let height = self.params.height;
        let [waist, head] = [self.position.y + flight.climb.max(0.5 * height), to.y + height];
        match step.solids_at(to) {
            Some(solids) => solids.first_hit(to.with_y(waist), to.with_y(head)).is_some(),
            None => ground_between(to, [waist, head], query, step.ground(self))
                .is_ok_and(|above| above.is_some()),
        }
    }

    /// Where its feet meet a floor that has no mesh, on their way to `to`.
    fn floor_beside_mesh(
        &self,
        flight: &Flight,
        to: Vec3,
        step: &Step<'_>,
        query: &NavMeshQuery<'_>,
    ) -> Option<Vec3> {
        let top = self.position.y.max(to.y) + RAY_HEIGHTS[0] * self.params.height;
        if let Some(solids) = step.solids_at(to) {
            return solids.first_hit(to.with_y(top), to).filter(|_| flight.velocity.y <= 0.0);
        }
        let reach = reach_of(query.nav_mesh());
        let half_extents = Vec3::new(reach, 0.5 * (top - to.y), reach);
        let (middle, filter) = (to.with_y(0.5 * (top + to.y)), &step.ground(self).filter);
        let (_, beside) = query.find_nearest_poly(middle, half_extents, filter).ok()?;
        let (floor, gap) = (to.with_y(beside.y), flat(beside - to).length());
        // One who has no other ground to fall on must not slip through a mesh's ragged edge.
        let furthest = if flight.is_over_mesh || flight.is_leaving_rim_at(floor) {
            flight.margin
        } else {
            reach
        };
        (gap <= furthest && (to.y..=top).contains(&floor.y)).then_some(floor)
    }

    /// It slides on with what is left of its speed.
    fn touch_down(&mut self, place: (PolyRef, Vec3), flight: Flight) -> Result<()> {
        self.land(place)?;
        self.blow = flight.velocity.with_y(0.0);
        Ok(())
    }

    fn fall_out_of_world(&mut self, point: Vec3) -> Result<()> {
        (self.state, self.position, self.flight) = (AgentState::Invalid, point, None);
        self.signals |= Signals::LOST_GROUND;
        self.halt();
        Ok(self.corridor.reset(PolyRef::NULL, point)?)
    }
}

impl Flight {
    /// Whether a floor is the one of its rim, which it is moving away from.
    fn is_leaving_rim_at(&self, floor: Vec3) -> bool {
        (floor.y - self.rim.y).abs() <= self.climb
            && flat(self.velocity).dot(flat(floor - self.rim)) > 0.0
    }

    /// Takes `friction` off its speed if it is on its way over the real edge. Returns whether it goes on.
    fn skids_at(&mut self, floor: Vec3, friction: f32) -> bool {
        let (heading, speed) = flat(self.velocity).normalize_and_length();
        let skids = self.is_leaving_rim_at(floor) && speed > friction;
        if skids {
            self.velocity = raised(heading * (speed - friction), 0.0);
        }
        skids
    }
}

/// How far from a mesh a real floor or wall can be that has shaped it.
fn reach_of(mesh: &NavMesh) -> f32 {
    Snap::ForAgent.extents(mesh).x
}

/// The highest ground that is straight above or below a point, between two heights.
fn ground_between(
    point: Vec3,
    [low, high]: [f32; 2],
    query: &NavMeshQuery<'_>,
    ground: GroundFinder<'_>,
) -> Result<Option<(PolyRef, Vec3)>> {
    // One who slides along a wall is right on the edge of the mesh, give or take the rounding.
    let slack = 1e-4 + 4.0 * f32::EPSILON * flat(point).abs().max_element();
    let half_extents = Vec3::new(slack, 0.5 * (high - low).max(0.0), slack);
    let polys =
        query.query_polygons(point.with_y(0.5 * (low + high)), half_extents, &ground.filter)?;
    let places = polys.into_iter().filter_map(|poly| {
        let (place, _) = query.closest_point_on_poly(poly, point).ok()?;
        let is_between = (low..=high).contains(&place.y) && flat(place - point).length() <= slack;
        is_between.then_some((poly, place))
    });
    Ok(places.max_by(|a, b| a.1.y.total_cmp(&b.1.y).then(a.0.cmp(&b.0))))
}
