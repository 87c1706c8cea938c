//! An agent's orders: taking a target, asking for a route, and receiving one.

use waymark::{NavMesh, NavMeshQuery, PolyRef};

use super::{AgentFilter, AgentState, Goal, MoveState, PlannedBreach};
use crate::event::Signals;
use crate::flat::flat;
use crate::step::Progress;
use crate::task::Task;
use crate::{CrowdAgent, Result, Vec3};

/// A target that moves by fewer radii than this is followed without a search.
const NEAR: f32 = 6.0;

impl CrowdAgent {
    #[inline]
    pub(crate) fn has_goal(&self) -> bool {
        !matches!(self.move_state, MoveState::Idle | MoveState::Velocity)
    }

    /// Where it is to go next, in its own frame.
    pub(crate) fn goal_point(&self) -> Option<Vec3> {
        self.has_goal().then_some(self.goal.requested)
    }

    /// Whether its route stops short of that.
    #[inline]
    pub(crate) fn falls_short(&self) -> bool {
        self.has_goal() && self.goal.is_out_of_reach
    }

    /// Where its route starts.
    pub(crate) fn place_on_mesh(&self) -> (PolyRef, Vec3) {
        (self.corridor.first_poly(), self.corridor.position())
    }

    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        matches!(self.move_state, MoveState::Arrived | MoveState::Unreachable | MoveState::Blocked)
    }

    /// Whether its routes may lead through obstacles. One who flees has no time to break any.
    pub(crate) fn may_break(&self, mesh: &NavMesh) -> bool {
        self.params.may_break
            && mesh.has_breakables()
            && !matches!(self.task.as_deref(), Some(Task::Flee(_)))
    }

    pub(crate) fn set_goal(
        &mut self,
        (poly, point): (PolyRef, Vec3),
        query: &mut NavMeshQuery<'_>,
        filter: &AgentFilter<'_>,
    ) -> Result<()> {
        let shift = if self.has_goal() { point.distance(self.goal.requested) } else { f32::MAX };
        if shift <= 1e-3 * self.params.radius {
            return Ok(());
        }
        if shift > NEAR * self.params.radius {
            (self.goal, self.progress) = (Goal::default(), Progress::default());
            self.detour.clear();
        } else {
            self.goal.motion.note_move(flat(point - self.goal.requested));
        }
        (self.goal.poly, self.goal.requested) = (poly, point);
        if shift > NEAR * self.params.radius || !self.drag_route(query, filter)? {
            (self.move_state, self.goal.has_arrived) = (MoveState::WaitingForPath, false);
            self.wait_for_route();
            return Ok(());
        }
        self.corners.expire();
        // One whom others keep from the target waits until that has gone further than a push would take it.
        let has_moved_on =
            shift > self.params.radius || (self.is_at_rest() && !self.is_crowded_out());
        if has_moved_on
            && point.distance(self.position) > self.params.arrival_radius + self.standoff
        {
            self.goal.skirted = 0.0;
            (self.move_state, self.goal.has_arrived) = (MoveState::Moving, false);
        }
        // A route that is dragged far enough winds where a fresh one would not.
        self.goal.drift += shift;
        if self.goal.drift > NEAR * self.params.radius + 0.25 * point.distance(self.position) {
            self.signals |= Signals::NEEDS_ROUTE;
        }
        Ok(())
    }

    /// Moves the end of a full route to the goal, if it can slide there.
    fn drag_route(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        filter: &AgentFilter<'_>,
    ) -> Result<bool> {
        let is_full = matches!(self.move_state, MoveState::Moving | MoveState::Arrived)
            && !self.goal.poly.is_null()
            && !self.goal.is_out_of_reach
            && query.is_valid_poly_ref(self.corridor.last_poly(), filter);
        if is_full {
            self.corridor.move_target(query, self.goal.requested, filter)?;
        }
        Ok(is_full
            && self.corridor.target().distance(self.goal.requested) < 0.05 * self.params.radius)
    }

    pub(crate) fn wait_for_route(&mut self) {
        if self.has_goal() || !self.goal.poly.is_null() {
            self.move_state = MoveState::WaitingForPath;
            self.corners.coasting = 0.0;
            self.signals |= Signals::NEEDS_ROUTE;
        }
    }

    /// `state` is `Idle` or `Velocity`.
    pub(crate) fn drop_goal(&mut self, state: MoveState) -> Result<()> {
        (self.move_state, self.goal) = (state, Goal::default());
        self.set_task(None);
        if self.state != AgentState::OffMesh {
            self.link_turn = None;
        }
        self.corners.expire();
        self.detour.clear();
        self.set_cost_limit(f32::INFINITY);
        Ok(self.corridor.reset(self.corridor.first_poly(), self.corridor.position())?)
    }

    pub(crate) fn take_route(
        &mut self,
        path: &[PolyRef],
        end: Vec3,
        is_full: bool,
        breach: Option<PlannedBreach>,
    ) -> Result<()> {
        let is_same_end = self.corridor.target().distance(end) < 0.1 * self.params.radius;
        self.corridor.set_corridor(end, path)?;
        let earlier = core::mem::replace(&mut self.goal.breach, breach);
        let is_same_breach = earlier.map(|one| one.gate) == breach.map(|one| one.gate);
        if let Some((breach, earlier)) = self.goal.breach.as_mut().zip(earlier) {
            breach.is_told = is_same_breach && earlier.is_told;
        }
        if !is_full && breach.is_none() && (!self.goal.is_out_of_reach || earlier.is_some()) {
            self.signals |= Signals::UNREACHABLE;
        }
        let keeps_resting = self.is_at_rest()
            && is_same_end
            && is_same_breach
            && is_full != self.goal.is_out_of_reach;
        if !keeps_resting {
            self.move_state = MoveState::Moving;
        }
        (self.goal.is_out_of_reach, self.goal.drift) = (!is_full, 0.0);
        self.corners.restart();
        self.detour.end_if_on_last_leg();
        Ok(())
    }
}
