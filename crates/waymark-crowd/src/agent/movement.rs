//! Changes an agent's position: along the mesh, through the air, or at once.

use landmark_common::Vec2;
use waymark::{NavMeshQuery, PolyFilter, PolyRef};

use super::{AgentState, GroundTriangle, MoveState};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::{CrowdAgent, Result, Vec3};

impl CrowdAgent {
    pub(crate) fn halt(&mut self) {
        (self.velocity, self.observed_velocity, self.desired, self.chosen) = Default::default();
        self.steering = Vec3::ZERO;
    }

    /// Where a move ends. Far from the origin a slow step is lost in rounding, so what is lost is
    /// added to the next.
    #[inline]
    pub(crate) fn rounded_move(&mut self, shift: Vec3) -> Vec3 {
        if shift == Vec3::ZERO {
            return self.position;
        }
        let (shift, to) = (shift + self.remainder, self.position + (shift + self.remainder));
        self.remainder = shift - (to - self.position);
        to
    }

    /// Puts it down at rest. It keeps its orders, unless it had arrived.
    pub(crate) fn teleport(&mut self, place: (PolyRef, Vec3)) -> Result<()> {
        match self.state {
            AgentState::OffMesh => self.signals |= Signals::LEFT_LINK,
            AgentState::Airborne => {
                self.signals.raise_or_cancel(Signals::LANDED, Signals::LEFT_GROUND);
            }
            AgentState::Walking | AgentState::Invalid => {}
        }
        self.halt();
        (self.carried, self.progress, self.neighbor_cache, self.is_passing_through) =
            Default::default();
        self.blow = Vec3::ZERO;
        let has_moving_target = self.task.as_ref().is_some_and(|task| task.target().is_some());
        if self.move_state == MoveState::Arrived && self.is_goal_final() && !has_moving_target {
            self.drop_goal(MoveState::Idle)?;
        }
        self.place(place)
    }

    /// Puts it down somewhere else, and has it plan afresh from there.
    pub(crate) fn place(&mut self, (poly, point): (PolyRef, Vec3)) -> Result<()> {
        self.corridor.reset(poly, point)?;
        (self.position, self.state) = (point, AgentState::Walking);
        (self.reported, self.flight, self.link_turn, self.gangway) = Default::default();
        self.forget_surroundings();
        self.detour.clear();
        self.wait_for_route();
        Ok(())
    }

    pub(crate) fn forget_surroundings(&mut self) {
        self.triangle = GroundTriangle::NONE;
        self.corners.expire();
        self.boundary.reset();
        self.cost_limit = f32::INFINITY;
        self.footing.is_stale = true;
    }

    /// Moves as near to `to` as the walls allow.
    #[inline]
    pub(crate) fn slide(
        &mut self,
        to: Vec2,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        if self.move_within_triangle(to)? {
            Ok(())
        } else {
            self.slide_over_mesh(to, query, filter)
        }
    }

    /// Most moves end in the triangle in which they start. Returns whether this one does, and is made.
    #[inline(always)]
    pub(crate) fn move_within_triangle(&mut self, to: Vec2) -> Result<bool> {
        let Some(height) = self.triangle.height(to) else { return Ok(false) };
        self.position = raised(to, height);
        self.corridor.set_position(self.position)?;
        Ok(true)
    }

    #[inline(never)]
    pub(crate) fn slide_over_mesh(
        &mut self,
        to: Vec2,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        if to == flat(self.position) {
            return Ok(());
        }
        let (poly, len) = (self.corridor.first_poly(), self.corridor.path().len());
        self.corridor.move_position(query, raised(to, self.position.y), filter)?;
        self.position = self.corridor.position();
        let now = self.corridor.first_poly();
        let ground = query.nav_mesh().poly(now)?;
        self.triangle = GroundTriangle::under(ground, self.position);
        self.stand_in(ground.area(), query.nav_mesh());
        if now != poly {
            if let [_, between @ .., _] = query.polys_of_last_move() {
                self.note_areas_stepped_over(between, query.nav_mesh());
            }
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
