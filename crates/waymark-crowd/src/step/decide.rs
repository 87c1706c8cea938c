//! An agent's part in the first pass: from its route and its neighbours to the move that it proposes.
//!
//! One who has room all round and nothing to brake for does not decide anew at every step. It coasts
//! on its last choice until it next searches for neighbours, which is within 150 ms.

use landmark_common::Vec2;

use super::contacts::{Motion, may_touch};
use super::speed_profile::braking_distance;
use super::{Neighbors, Step, Stepper, Ticket};
use crate::flat::flat;
use crate::workers::Worker;
use crate::{AgentState, CrowdAgent, MoveState, Result};

impl CrowdAgent {
    #[inline]
    pub(super) fn is_walking(&self) -> bool {
        self.is_present && self.state == AgentState::Walking
    }

    /// Whether it is free to do what it was told. Otherwise its orders wait.
    #[inline]
    pub(crate) fn follows_orders(&self) -> bool {
        self.is_walking() && !self.params.pinned && !self.is_paused
    }

    #[inline]
    pub(super) fn propose_motion(
        &mut self,
        step: &Step<'_>,
        stepper: &Stepper,
        worker: &mut Worker,
    ) -> Result<Motion> {
        if self.corners.coasting > step.dt {
            self.corners.coasting -= step.dt;
            self.corners.coasted += step.dt;
            return Ok(self.accelerate(step.dt));
        }
        self.decide(step, stepper, worker)
    }

    #[inline(never)]
    fn decide(
        &mut self,
        step: &Step<'_>,
        stepper: &Stepper,
        worker: &mut Worker,
    ) -> Result<Motion> {
        self.corners.coasting = 0.0;
        let elapsed = step.dt + core::mem::take(&mut self.corners.coasted);
        let blown =
            if self.is_reeling() { self.reel(&step.seen_by(self), worker)? } else { Vec2::ZERO };
        if self.task.is_some() && self.follows_orders() {
            self.follow_task(elapsed, step, &stepper.bodies, worker)?;
        }
        if self.has_goal() && self.follows_orders() {
            self.goal.motion.age(step.dt, elapsed);
            self.look_ahead(step, elapsed, &stepper.bodies, worker)?;
            if !self.meets_ride(step) {
                self.enter_link_if_near(step, &stepper.bodies, worker.query(self.params.mesh))?;
            }
        }
        if !self.is_walking() || self.params.pinned {
            self.is_passing_through = false;
            self.choose_facing(self.velocity, step, &stepper.bodies);
            let is_on_link = self.state == AgentState::OffMesh;
            return Ok(if is_on_link {
                self.motion_on_link(step, stepper)
            } else {
                Motion::default()
            });
        }
        let neighbors = stepper.neighbors_of(self, step.dt, elapsed);
        self.priority_waived = (self.priority_waived - elapsed).max(0.0);
        self.choose_velocity(step, stepper, &neighbors, worker)?;
        self.choose_facing(self.chosen, step, &stepper.bodies);
        let mut motion = self.accelerate(step.dt);
        (motion.shift, motion.unhindered) = (motion.shift + blown, motion.unhindered + blown);
        let radius = self.params.radius;
        let speed = self.velocity.abs().element_sum() + blown.abs().element_sum() / step.dt;
        motion.is_near_others = self.progress.is_blocked()
            || neighbors.within(radius + 4.0 * speed * step.dt).any(|near| {
                may_touch(near.gap, radius, speed + near.body.velocity.abs().element_sum(), step.dt)
            });
        motion.meeting = self.meeting(step, &neighbors);
        if !motion.is_near_others && self.can_coast(&neighbors) {
            self.corners.coasting = self.neighbor_cache.until_search();
        }
        // This comes last, so it keeps its pace in the step in which it has no route to the next waypoint.
        if self.corners.is_waypoint && !self.is_paused {
            let (query, ground) = (worker.query(self.params.mesh), step.ground(self));
            self.pass_waypoints_in_reach(step.dt, &neighbors, query, ground)?;
        }
        Ok(motion)
    }

    #[inline(always)]
    fn choose_velocity(
        &mut self,
        step: &Step<'_>,
        stepper: &Stepper,
        neighbors: &Neighbors<'_>,
        worker: &mut Worker,
    ) -> Result<()> {
        if self.is_paused {
            (self.desired, self.chosen, self.progress) = Default::default();
            return Ok(());
        }
        self.check_arrival(neighbors);
        self.renew_ticket(step, neighbors);
        self.go_round_pinned(step, stepper, neighbors)?;
        self.desired = self.steer(step, neighbors, worker)?;
        self.chosen = self.avoid(step, neighbors, worker)?;
        Ok(())
    }

    #[inline(always)]
    fn accelerate(&mut self, dt: f32) -> Motion {
        let most = self.params.max_acceleration * dt;
        let towards = |aim: Vec2| self.velocity + (aim - self.velocity).clamp_length_max(most);
        let unhindered = towards(self.desired);
        let velocity = if self.chosen == self.desired { unhindered } else { towards(self.chosen) };
        self.velocity = velocity;
        let mut motion = Motion::new(self.triangle.horizontal(velocity) * dt);
        motion.unhindered = if velocity == unhindered {
            motion.shift
        } else {
            self.triangle.horizontal(unhindered) * dt
        };
        motion
    }

    fn can_coast(&self, neighbors: &Neighbors<'_>) -> bool {
        let (params, time) = (&self.params, self.neighbor_cache.until_search());
        if !self.behaviors.is_empty()
            || self.is_reeling()
            || self.link_turn.is_some()
            || self.progress.ticket != Ticket::NONE
            || !self.detour.waypoints().is_empty()
        {
            return false;
        }
        if self.move_state == MoveState::Idle || self.is_at_rest() {
            return self.velocity == Vec2::ZERO;
        }
        let stride = self.top_speed() * time;
        let straight_ahead = braking_distance(self.top_speed(), params.max_acceleration)
            + params.arrival_radius
            + self.standoff
            + 2.0 * stride;
        self.has_goal()
            && self.membership.is_none()
            && neighbors.within(2.0 * stride).next().is_none()
            && self.corners.next.distance_squared(flat(self.position))
                > straight_ahead * straight_ahead
    }
}
