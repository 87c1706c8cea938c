//! Waypoints that take the place of an agent's route for a while: round `pinned` agents, or to a
//! `refuge`. Its corridor is dragged along meanwhile, and takes over again afterwards.

use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{NavMeshQuery, PolyRef, RaycastHit};

use super::{Body, Progress, Stance, Step};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::{AgentId, CrowdAgent, Vec3};

/// The most seconds that an agent gives to one other's passing.
const LONGEST_WAIT: f64 = 15.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// The last is on the route, or is the refuge.
    waypoints: Vec<Vec3>,
    yielding: Option<Yielding>,
    /// The pinned agent that it goes round, unless it is yielding.
    blocker: Blocker,
    /// The crowd's time before which it does not search for another.
    next_search: f64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Yielding {
    to: AgentId,
    until: f64,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Blocker {
    slot: u32,
    position: Vec2,
}

impl Blocker {
    fn has_left(self, bodies: &[Body]) -> bool {
        let is_there = |body: &Body| {
            body.stance == Stance::Pinned
                && body.position.distance(self.position) < 2.0 * body.radius
        };
        !bodies.get(self.slot as usize).is_some_and(is_there)
    }
}

impl Detour {
    pub(super) fn note_blocker(&mut self, slot: u32, position: Vec2) {
        self.blocker = Blocker { slot, position };
    }

    pub(crate) fn clear(&mut self) {
        self.waypoints.clear();
        self.yielding = None;
    }

    /// From the last leg, a new route leads straight on.
    pub(crate) fn end_if_on_last_leg(&mut self) {
        if self.waypoints.len() == 1 && self.yielding.is_none() {
            self.clear();
        }
    }

    #[inline]
    pub(super) fn waypoints(&self) -> &[Vec3] {
        &self.waypoints
    }

    #[inline]
    pub(super) fn is_yielding(&self) -> bool {
        self.yielding.is_some()
    }

    #[inline]
    pub(super) fn may_search(&self, step: &Step<'_>) -> bool {
        self.yielding.is_none() && step.time >= self.next_search
    }

    pub(super) fn postpone_search(&mut self, until: f64) {
        self.next_search = until;
    }
}

impl CrowdAgent {
    pub(super) fn take_detour(&mut self, waypoints: Vec<Vec3>) {
        self.detour.waypoints = waypoints;
        self.corners.expire();
    }

    /// On its way there it has the right of way, or it could be pushed past the entrance.
    pub(super) fn take_refuge(&mut self, waypoints: Vec<Vec3>, other: &Self, step: &Step<'_>) {
        self.detour.yielding = Some(Yielding { to: other.id, until: step.time + LONGEST_WAIT });
        self.progress.ticket = self.progress.ticket.min(other.progress.ticket).just_before();
        self.take_detour(waypoints);
    }

    /// Takes the waypoints that it has yet to pass as its corners. Returns whether the detour goes on.
    pub(super) fn follow_detour(
        &mut self,
        step: &Step<'_>,
        bodies: &[Body],
        query: &mut NavMeshQuery<'_>,
        hit: &mut RaycastHit,
    ) -> bool {
        let (here, radius) = (flat(self.position), self.params.radius);
        let is_passed = |leg: &&[Vec3]| {
            let (from_corner, onward) = (here - flat(leg[0]), flat(leg[1] - leg[0]));
            let reach = if from_corner.dot(onward) > 0.0 { 2.0 * radius } else { 0.25 * radius };
            from_corner.length() < 0.002 * radius
                || (from_corner.length() < reach && self.can_set_out_for(leg[1], step, query, hit))
        };
        let passed = self.detour.waypoints.windows(2).take_while(is_passed).count();
        self.detour.waypoints.drain(..passed);
        let to_last = match self.detour.waypoints[..] {
            [last] => Some(flat(last).distance(here)),
            _ => None,
        };
        let is_over = match self.detour.yielding {
            Some(yielding) => self.has_let_pass(yielding, step, bodies),
            None => {
                to_last.is_some_and(|left| left < radius) || self.detour.blocker.has_left(bodies)
            }
        };
        if is_over {
            // One who has stepped aside queues anew.
            self.progress = Progress::default();
            self.signals |= Signals::NEEDS_ROUTE;
            self.detour.clear();
            return false;
        }
        if to_last.is_some() && self.detour.yielding.is_none() {
            self.signals |= Signals::NEEDS_ROUTE;
        }
        let waypoints = core::mem::take(&mut self.detour.waypoints);
        let is_in_refuge = to_last.is_some_and(|left| left < 0.2 * radius);
        self.head_for(
            if is_in_refuge { &[] } else { &waypoints },
            self.detour.yielding.is_some(),
            PolyRef::NULL,
        );
        self.detour.waypoints = waypoints;
        // It brakes for a refuge as for its goal, but does not arrive there.
        self.corners.beyond += self.params.arrival_radius + self.standoff + 0.1 * radius;
        self.set_cost_limit(f32::INFINITY);
        // Nothing else tells when a waypoint is passed.
        self.corners.expire();
        true
    }

    /// Whether the first steps towards a point are free of walls, or only brush one.
    fn can_set_out_for(
        &self,
        point: Vec3,
        step: &Step<'_>,
        query: &mut NavMeshQuery<'_>,
        hit: &mut RaycastHit,
    ) -> bool {
        let way = flat(point - self.position).clamp_length_max(3.0 * self.params.radius);
        let (from, end) = (self.corridor.first_poly(), self.position + raised(way, 0.0));
        let is_brushed = |normal: Vec3| flat(normal).dot(way).abs() < 0.1 * way.length();
        query.raycast_into(from, self.position, end, &step.ground(self).filter, hit).is_ok()
            && (hit.t() > 0.95 || hit.normal().is_none_or(is_brushed))
    }

    fn has_let_pass(
        &self,
        Yielding { to, until }: Yielding,
        step: &Step<'_>,
        bodies: &[Body],
    ) -> bool {
        let refuge = self.detour.waypoints.last().map_or(flat(self.position), |&last| flat(last));
        let left = refuge.distance(flat(self.position));
        let is_in_refuge =
            |other: &Body| other.position.distance(refuge) < left.min(2.0 * other.radius);
        let is_coming = |other: &Body| {
            let is_behind = self.desired == Default::default()
                && other.desired.normalize_or_zero().dot(flat(self.position) - other.position)
                    < -0.5 * other.radius;
            other.generation == to.generation
                && other.stance == Stance::Walking
                && !is_behind
                && !is_in_refuge(other)
        };
        step.time > until || !bodies.get(to.index()).is_some_and(is_coming)
    }
}
