//! Carries an agent over an off-mesh link, or waits while the game does.
//!
//! It takes a wide link on whichever lane it comes to, so a crowd crosses side by side.

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{LinkKind, NavMeshQuery, OffMeshConnection, PolyRef};

use super::contacts::Motion;
use super::link_arc::{self, Stride};
use super::{Body, Neighbor, Neighbors, Progress, Stance, Step, Stepper};
use crate::agent::{GroundFinder, LOOK_AHEAD, speed_in};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::{AgentState, CrowdAgent, OffMeshCrossing, Result};

/// An agent takes a link from this many radii away. Until then it can still turn back.
const AT_START: f32 = 0.25;

/// One who has to queue takes it from this many radii away, or that far from an immovable body on its start.
const BESIDE_START: f32 = 2.25;

/// Within this many radii of the end, those who stand there make way for it.
const LANDING: f32 = 3.0;

/// The most seconds that it waits for others to land. One of them may never do so.
const LONGEST_WAIT: f32 = 3.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Crossing {
    pub link: OffMeshCrossing,
    /// The whole of it, whose pieces may change meanwhile.
    connection: PolyRef,
    /// The part of the walking time that the link takes; a teleporter's is 0.
    time_factor: f32,
    /// The seconds for which it has waited for others to land, while none of them moved.
    waited: f32,
    /// How far along the link's arc it has been carried, from 0 to 1.
    share: f32,
    is_wide: bool,
}

impl Crossing {
    /// Nobody stops in the middle of a flight.
    fn may_wait(&self) -> bool {
        let is_flight = self.link.arc().shape.is_some() && self.link.kind != LinkKind::Climb;
        !is_flight && self.waited < LONGEST_WAIT
    }
}

impl CrowdAgent {
    #[inline]
    pub(super) fn enter_link_if_near(
        &mut self,
        step: &Step<'_>,
        bodies: &[Body],
        query: &mut NavMeshQuery<'_>,
    ) -> Result<()> {
        let (connection, radius) = (self.corners.link, self.params.radius);
        // The end of the last link has to be told first.
        if connection.is_null()
            || self.signals.contains(Signals::LEFT_LINK)
            || !self.is_admitted_to_link()
        {
            return Ok(());
        }
        let reach = if self.progress.is_queueing() {
            let neighbors = self.neighbor_cache.slots().map(|slot| &bodies[slot as usize]);
            let immovable = neighbors.filter(|body| body.is_immovable());
            let covered = immovable.filter_map(|body| {
                let from_start = body.position.distance(self.corners.next);
                (from_start < body.radius + radius).then_some(from_start + body.radius)
            });
            covered.fold(0.0, f32::max) + BESIDE_START * radius
        } else {
            (AT_START * radius).max(self.velocity.length() * step.dt)
        };
        let link =
            query.nav_mesh().poly(connection).ok().and_then(|poly| poly.off_mesh_connection());
        if link.is_some_and(|link| link.is_wide()) {
            let filter = &step.ground(self).filter;
            // A link that has just been removed is dealt with at the next look at the corners.
            let link = self.corridor.move_over_nearest_lane(query, connection, reach, filter);
            return link.ok().flatten().map_or(Ok(()), |link| self.set_out(link, query));
        }
        if self.corners.next.distance_squared(flat(self.position)) > reach * reach {
            return Ok(());
        }
        self.enter_link(query)
    }

    /// Sets out over the link that is its next corner.
    pub(super) fn enter_link(&mut self, query: &NavMeshQuery<'_>) -> Result<()> {
        self.corners.expire();
        // A link that has just been removed is dealt with at the next look at the corners.
        let link = self.corridor.move_over_off_mesh_connection(query, self.corners.link);
        link.map_or(Ok(()), |link| self.set_out(link, query))
    }

    /// Its corridor is at the far end already.
    fn set_out(&mut self, link: OffMeshCrossing, query: &NavMeshQuery<'_>) -> Result<()> {
        let connection = self.corners.link.whole();
        self.corners.expire();
        let poly = query.nav_mesh().poly(connection)?;
        let cost = poly.off_mesh_connection().map_or(1.0, |link| link.cost);
        let is_wide = poly.off_mesh_connection().is_some_and(|link| link.is_wide());
        let time_factor = cost.min(1.0) / speed_in(query.nav_mesh(), poly.area());
        self.crossing =
            Some(Crossing { link, connection, time_factor, waited: 0.0, share: 0.0, is_wide });
        (self.state, self.progress) = (AgentState::OffMesh, Progress::default());
        (self.is_passing_through, self.desired) =
            (false, flat(link.end - link.start).clamp_length_max(self.params.max_speed));
        self.signals |= Signals::ENTERED_LINK;
        if self.is_carried_by_game() {
            self.halt();
        }
        Ok(())
    }

    pub(super) fn is_landing(&self) -> bool {
        let near = LANDING * self.params.radius;
        !self.is_carried_by_game()
            && self.far_clock.is_none()
            && !self.is_paused
            && self.corridor.position().distance_squared(self.position) < near * near
    }

    /// What others should expect of it.
    pub(super) fn motion_on_link(&mut self, step: &Step<'_>, stepper: &Stepper) -> Motion {
        let mut waits_to_land = false;
        if self.is_landing() && self.crossing.is_some_and(|crossing| crossing.may_wait()) {
            let neighbors = stepper.neighbors_of(self, step.dt, step.dt);
            waits_to_land = self.waits_to_land(&neighbors);
            let is_moving_on = neighbors.iter().any(|near| {
                near.body.stance == Stance::Landing && near.body.velocity != Vec2::ZERO
            });
            if let Some(crossing) = &mut self.crossing {
                crossing.waited =
                    if waits_to_land && !is_moving_on { crossing.waited + step.dt } else { 0.0 };
            }
        }
        let mut motion =
            Motion::new(if waits_to_land { Vec2::ZERO } else { self.velocity * step.dt });
        motion.waits_to_land = waits_to_land;
        motion
    }

    /// Those who reach the end of a link together leave it one by one.
    fn waits_to_land(&self, neighbors: &Neighbors<'_>) -> bool {
        let end = self.corridor.position();
        let own = (self.position.distance(end), self.id.index);
        let is_wide = self.crossing.is_some_and(|crossing| crossing.is_wide);
        // Of two on different lanes, each can be the nearer to the end of the other's.
        let is_ahead = |near: &Neighbor<'_>| {
            let lead =
                (near.body.position - flat(self.position)).dot(near.body.desired + self.desired);
            lead > 0.0 || (lead == 0.0 && near.slot < self.id.index)
        };
        neighbors.iter().filter(|near| near.body.stance == Stance::Landing).any(|near| {
            let there = raised(near.body.position, near.body.y);
            (there.distance(end), near.slot) < own
                && (!is_wide || is_ahead(&near))
                && near.body.desired.dot(self.desired) >= 0.0
                && there.distance(self.position) < self.params.radius + near.body.radius
        })
    }

    fn is_carried_by_game(&self) -> bool {
        self.params.manual_links || self.is_moved_by_game()
    }

    /// Goes on for up to `time` seconds. Returns how many it has spent on the link.
    pub(super) fn cross_link(
        &mut self,
        time: f32,
        step: &Step<'_>,
        query: &mut NavMeshQuery<'_>,
    ) -> Result<f32> {
        let Some(crossing) = self.crossing else { return Ok(time) };
        // A generated link is replaced whenever any part of its ledge changes, which stops nobody in mid-air.
        if crossing.link.id != OffMeshConnection::GENERATED
            && !query.is_valid_poly_ref(crossing.connection, &step.ground(self).filter)
        {
            return self.lose_link(crossing, query, step.ground(self)).map(|()| 0.0);
        }
        if self.params.manual_links || self.params.pinned {
            return Ok(time);
        }
        if time == 0.0 || self.is_paused {
            (self.velocity, self.observed_velocity, self.steering) = Default::default();
            return Ok(time);
        }
        let (way, speed) = (crossing.link.end - self.feet(), self.params.max_speed);
        if self.params.manual_movement {
            self.steering = (way / time).clamp_length_max(speed);
            self.velocity = flat(self.steering);
            return Ok(time);
        }
        if crossing.link.arc().shape.is_some() && crossing.time_factor > 0.0 {
            return self.follow_arc(crossing, time, step, query);
        }
        let (left, stride) = (way.length() * crossing.time_factor, speed * time);
        if left <= stride {
            return self.leave_link(query, step.ground(self)).map(|()| left / speed.max(1e-6));
        }
        self.velocity = flat(way.normalize_or_zero()) * speed;
        (self.observed_velocity, self.desired) = (self.velocity, self.velocity);
        self.position = self.rounded_move(way * (stride / left));
        Ok(time)
    }

    fn follow_arc(
        &mut self,
        crossing: Crossing,
        time: f32,
        step: &Step<'_>,
        query: &mut NavMeshQuery<'_>,
    ) -> Result<f32> {
        let speed = self.params.max_speed / crossing.time_factor;
        match link_arc::stride(&crossing.link.arc(), (self.position, crossing.share), speed * time)
        {
            Stride::Landed(length) => {
                // It goes on as it set out, even if it has come straight down.
                self.velocity = self.desired;
                self.leave_link(query, step.ground(self)).map(|()| length / speed.max(1e-6))
            }
            Stride::To(position, share) => {
                self.velocity = flat(position - self.position) / time;
                (self.position, self.observed_velocity) = (position, self.velocity);
                self.crossing = Some(Crossing { share, ..crossing });
                Ok(time)
            }
        }
    }

    /// Ends the crossing of a link that is gone. The agent is back at the start, unless it was on its
    /// way down, and so falls to the end.
    fn lose_link(
        &mut self,
        Crossing { link, .. }: Crossing,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        self.signals |= Signals::LOST_LINK;
        if link.start.y - link.end.y < self.params.height {
            self.corridor.reset(link.from, link.start)?;
            self.wait_for_route();
        }
        self.halt();
        self.leave_link(query, ground)
    }

    pub(crate) fn leave_link(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        (self.state, self.position) = (AgentState::Walking, self.corridor.position());
        (self.carried, self.reported, self.link_turn) = Default::default();
        self.velocity = self.velocity.clamp_length_max(self.params.max_speed);
        self.signals |= Signals::LEFT_LINK;
        self.forget_surroundings();
        self.keep_route(query, ground, LOOK_AHEAD)
    }
}
