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
        if self.state == AgentState::OffMesh {
            self.signals |= Signals::LEFT_LINK;
        }
        self.halt();
        (self.carried, self.progress, self.neighbor_cache, self.is_passing_through) =
            Default::default();
        if self.move_state == MoveState::Arrived {
            self.drop_goal(MoveState::Idle)?;
        }
        self.place(place)
    }

    /// Puts it down somewhere else, and has it plan afresh from there.
    pub(crate) fn place(&mut self, (poly, point): (PolyRef, Vec3)) -> Result<()> {
        self.corridor.reset(poly, point)?;
        (self.position, self.state) = (point, AgentState::Walking);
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
    }

    /// Moves as near to `to` as the walls allow.
    #[inline]
    pub(crate) fn slide(
        &mut self,
        to: Vec2,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        if let Some(height) = self.triangle.height(to) {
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
        self.triangle = GroundTriangle::under(query.nav_mesh().poly(now)?, self.position);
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
