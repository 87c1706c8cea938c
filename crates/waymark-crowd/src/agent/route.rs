//! An agent's orders: taking a target, asking for a route, receiving one, and moving along it.

use landmark_common::Vec2;
use waymark::{NavMeshQuery, PolyRef, QueryFilter};

use super::{Footing, MoveState};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::step::Headway;
use crate::{CrowdAgent, Result, Vec3};

/// A target that moves by fewer radii than this is followed without a search.
const NEAR: f32 = 6.0;

/// Where an agent is to go.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Goal {
    /// The caller's point. It outlives the polygon that it was on.
    pub requested: Vec3,
    /// That polygon; null if it has to be looked up.
    pub poly: PolyRef,
    /// How far the target has moved since the route was planned.
    pub drift: f32,
    /// How far from the end of its route the agent came to rest.
    pub rest: f32,
    pub is_out_of_reach: bool,
    pub has_arrived: bool,
}

impl CrowdAgent {
    #[inline]
    pub(crate) fn has_goal(&self) -> bool {
        !matches!(self.move_state, MoveState::Idle | MoveState::Velocity)
    }

    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        matches!(self.move_state, MoveState::Arrived | MoveState::Unreachable)
    }

    pub(crate) fn set_goal(
        &mut self,
        (poly, point): (PolyRef, Vec3),
        query: &mut NavMeshQuery<'_>,
        filter: &QueryFilter,
    ) -> Result<()> {
        let shift = if self.has_goal() { point.distance(self.goal.requested) } else { f32::MAX };
        if shift <= 1e-3 * self.params.radius {
            return Ok(());
        }
        if shift > NEAR * self.params.radius {
            (self.goal, self.headway) = (Goal::default(), Headway::default());
        }
        (self.goal.poly, self.goal.requested) = (poly, point);
        if shift > NEAR * self.params.radius || !self.drag_route(query, filter)? {
            (self.move_state, self.goal.has_arrived) = (MoveState::WaitingForPath, false);
            self.wait_for_route();
            return Ok(());
        }
        self.corners.expire();
        if point.distance(self.position) > self.params.arrival_radius {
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
    fn drag_route(&mut self, query: &mut NavMeshQuery<'_>, filter: &QueryFilter) -> Result<bool> {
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
            self.signals |= Signals::NEEDS_ROUTE;
        }
    }

    /// `state` is `Idle` or `Velocity`.
    pub(crate) fn drop_goal(&mut self, state: MoveState) -> Result<()> {
        (self.move_state, self.goal) = (state, Goal::default());
        Ok(self.corridor.reset(self.corridor.first_poly(), self.corridor.position())?)
    }

    pub(crate) fn take_route(&mut self, path: &[PolyRef], end: Vec3, is_full: bool) -> Result<()> {
        let is_same_end = self.corridor.target().distance(end) < 0.1 * self.params.radius;
        self.corridor.set_corridor(end, path)?;
        if !is_full && !self.goal.is_out_of_reach {
            self.signals |= Signals::UNREACHABLE;
        }
        let keeps_resting =
            self.is_at_rest() && is_same_end && is_full != self.goal.is_out_of_reach;
        if !keeps_resting {
            self.move_state = MoveState::Moving;
        }
        (self.goal.is_out_of_reach, self.goal.drift, self.is_unaudited) = (!is_full, 0.0, false);
        self.corners.restart();
        Ok(())
    }

    /// Puts it down at rest. It keeps its orders, unless it had arrived.
    pub(crate) fn teleport(&mut self, place: (PolyRef, Vec3)) -> Result<()> {
        if self.state == super::AgentState::OffMesh {
            self.signals |= Signals::LEFT_LINK;
        }
        (self.velocity, self.chosen, self.carried) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        (self.headway, self.acquaintances) = Default::default();
        if self.move_state == MoveState::Arrived {
            self.drop_goal(MoveState::Idle)?;
        }
        self.place(place)
    }

    /// Puts it down somewhere else, and has it plan afresh from there.
    pub(crate) fn place(&mut self, (poly, point): (PolyRef, Vec3)) -> Result<()> {
        self.corridor.reset(poly, point)?;
        (self.position, self.state) = (point, super::AgentState::Walking);
        self.forget_surroundings();
        self.wait_for_route();
        Ok(())
    }

    pub(crate) fn forget_surroundings(&mut self) {
        self.footing = Footing::NONE;
        self.corners.expire();
        self.boundary.reset();
    }

    /// Moves as near to `to` as the walls allow.
    #[inline]
    pub(crate) fn slide(
        &mut self,
        to: Vec2,
        query: &mut NavMeshQuery<'_>,
        filter: &QueryFilter,
    ) -> Result<()> {
        if let Some(height) = self.footing.height(to) {
            self.position = raised(to, height);
            return Ok(self.corridor.set_position(self.position)?);
        }
        if to == flat(self.position) {
            return Ok(());
        }
        let (poly, len) = (self.corridor.first_poly(), self.corridor.path().len());
        self.corridor.move_position(query, raised(to, self.position.y), filter)?;
        self.position = self.corridor.position();
        let now = self.corridor.first_poly();
        self.footing = Footing::under(query.nav_mesh().poly(now)?, self.position);
        if now != poly {
            let has_strayed = self.corridor.path().len() >= len;
            self.corners.has_strayed |= has_strayed;
            if has_strayed || self.is_near_corner() {
                self.corners.expire();
            }
            if !self.has_goal() {
                self.corridor.reset(now, self.position)?;
            }
        }
        Ok(())
    }
}
