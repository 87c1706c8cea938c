//! A list of points to pass. The agent's goal is always the next of them. Those after it count as further
//! corners of its route, so it brakes only for the turns and for the last.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::NavMeshQuery;

use super::Task;
use crate::agent::GroundFinder;
use crate::event::Signals;
use crate::flat::flat;
use crate::step::{Neighbors, braking_distance};
use crate::{CrowdAgent, CrowdError, MoveState, Result, Vec3, check};

/// The seconds for which an agent stands as near as it can get to a waypoint, or at each one of a round
/// that takes no walking. Such a guard would otherwise plan, or tell of a waypoint, at every step.
const PAUSE: f32 = 1.0;

/// One who is hindered within this many radii of a waypoint has come near enough.
const CROWDED: f32 = 4.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Waypoints {
    pub points: Vec<Vec3>,
    /// Whether the first comes again after the last.
    pub is_loop: bool,
    /// The index of the one that it is bound for.
    pub next: usize,
    /// How many it has passed that the game has not heard of.
    untold: usize,
    /// The seconds for which it has stood short of the next.
    rested: f32,
}

impl Waypoints {
    pub(crate) fn new(points: Vec<Vec3>, is_loop: bool, next: usize) -> Result<Self> {
        let waypoints = Self { points, is_loop, next, untold: 0, rested: 0.0 };
        waypoints.validate().map(|()| waypoints)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (count, least) = (self.points.len(), if self.is_loop { 2 } else { 1 });
        if count < least.max(self.next.saturating_add(1)).max(self.untold) {
            let problem = format_args!("holds {count} points; give {least} or more");
            return Err(CrowdError::invalid("waypoints", problem));
        }
        self.points.iter().try_for_each(|&point| check::position("waypoints", point).map(drop))
    }

    /// Those after the next, for one round at most.
    fn ahead(&self) -> impl Iterator<Item = Vec3> + Clone {
        let again = if self.is_loop { self.next + 1 } else { 0 };
        self.points[self.next + 1..].iter().chain(&self.points[..again]).copied()
    }

    /// The indices of those that it has passed since the last call.
    pub(crate) fn take_untold(&mut self) -> impl Iterator<Item = usize> + use<> {
        let (count, next) = (self.points.len(), self.next);
        (1..=core::mem::take(&mut self.untold)).rev().map(move |back| (next + count - back) % count)
    }
}

impl CrowdAgent {
    fn waypoints(&self) -> Option<&Waypoints> {
        self.task.as_deref().and_then(Task::waypoints)
    }

    /// Those that come after its goal.
    pub(crate) fn waypoints_ahead(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.waypoints().into_iter().flat_map(Waypoints::ahead)
    }

    pub(crate) fn is_on_patrol(&self) -> bool {
        self.waypoints().is_some_and(|waypoints| waypoints.is_loop)
    }

    /// Whether it can be within reach of all the points of its round at once.
    fn patrols_on_the_spot(&self) -> bool {
        let span = 2.0 * self.arrival_distance().max(self.params.radius);
        self.waypoints()
            .filter(|all| all.is_loop)
            .is_some_and(|all| all.points.iter().all(|point| point.distance(all.points[0]) <= span))
    }

    /// Makes the next waypoint its goal.
    pub(crate) fn head_for_waypoint(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let Some(point) = self.waypoints().map(|all| all.points[all.next]) else { return Ok(()) };
        self.set_goal(ground.goal_at(query, point), query, &ground.filter)?;
        // The goal has jumped; it is not a target on the move.
        self.goal.motion = Default::default();
        if !self.is_goal_final() {
            self.goal.has_arrived = false;
            if self.is_at_rest() {
                self.move_state = MoveState::Moving;
            }
        }
        // A route that was dragged on can pass the wrong side of a vertex, which would show as a kink.
        if self.corridor.path().len() > 2 {
            self.signals |= Signals::NEEDS_ROUTE;
        }
        self.corners.is_waypoint = false;
        self.corners.expire();
        Ok(())
    }

    pub(crate) fn pass_waypoint(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let (is_reached, is_on_the_spot) = (!self.falls_short(), self.patrols_on_the_spot());
        let waypoints = self.task.as_deref_mut().and_then(Task::waypoints_mut);
        let Some(waypoints) = waypoints.filter(|all| all.ahead().next().is_some()) else {
            return Ok(());
        };
        if is_on_the_spot && waypoints.rested < PAUSE {
            return Ok(());
        }
        (waypoints.next, waypoints.rested) = ((waypoints.next + 1) % waypoints.points.len(), 0.0);
        if is_reached {
            waypoints.untold = waypoints.points.len().min(waypoints.untold + 1);
            self.signals |= Signals::PASSED_WAYPOINT;
        }
        self.head_for_waypoint(query, ground)
    }

    /// Passes the waypoint that is its next corner if it is near enough, and any more that lie as near.
    pub(crate) fn pass_waypoints_in_reach(
        &mut self,
        dt: f32,
        neighbors: &Neighbors<'_>,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let (radius, speed) = (self.params.radius, self.velocity.length());
        // It starts its turn as far before the waypoint as it would swing out beyond it.
        let swing = braking_distance(speed, self.params.max_acceleration).min(radius);
        let reach = self.arrival_distance().max(swing).max(speed * dt);
        let to_goal = |agent: &Self| flat(agent.corridor.target() - agent.position);
        let distance = to_goal(self).length();
        let is_behind = distance < radius && to_goal(self).dot(self.velocity) < 0.0;
        let is_taken = (distance < CROWDED * radius && self.progress.is_hindered())
            || neighbors.within(radius).any(|near| self.has_end_under(near.body));
        if distance > reach && !is_behind && !is_taken {
            return Ok(());
        }
        for _ in 0..self.waypoints().map_or(0, |all| all.points.len()) {
            self.pass_waypoint(query, ground)?;
            if self.move_state != MoveState::Moving
                || self.is_goal_final()
                || to_goal(self).length() > reach
            {
                break;
            }
        }
        Ok(())
    }

    /// Goes on from a waypoint at which it has had to stop.
    pub(super) fn leave_waypoint_after_rest(
        &mut self,
        elapsed: f32,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let is_waiting_to_pass = self.patrols_on_the_spot()
            && self.position.distance(self.goal.requested)
                <= self.arrival_distance().max(self.params.radius);
        let has_stopped = self.is_at_rest() && self.move_state != MoveState::Blocked;
        if !(has_stopped || is_waiting_to_pass) || self.is_goal_final() {
            return Ok(());
        }
        let pause = if self.falls_short() { PAUSE } else { 0.0 };
        let Some(waypoints) = self.task.as_deref_mut().and_then(Task::waypoints_mut) else {
            return Ok(());
        };
        waypoints.rested += elapsed;
        if waypoints.rested < pause { Ok(()) } else { self.pass_waypoint(query, ground) }
    }
}
