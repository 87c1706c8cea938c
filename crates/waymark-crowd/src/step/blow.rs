//! A blow, and the slide over the ground that follows it.
//!
//! The blow's velocity is kept apart from that of the agent's legs, which go on with its orders. It wears
//! off at the agent's acceleration, so one who stood slides `v² / 2a`. A blow that lifts the agent, or
//! carries it past the real edge of a drop, starts a `flight`.

use landmark_common::Vec2;
use landmark_common::math::sqrt;
use waymark::Border;

use super::{NeighborCache, Step};
use crate::flat::{flat, raised};
use crate::workers::{Scratch, Worker};
use crate::{AgentState, CrowdAgent, Result, Vec3, check};

impl CrowdAgent {
    /// Whether a blow still has to be dealt with.
    #[inline]
    pub(crate) fn is_reeling(&self) -> bool {
        self.blow != Vec3::ZERO
    }

    pub(crate) fn take_blow(&mut self, velocity: Vec3) {
        let add =
            |sum: &mut Vec3, more: Vec3| *sum = (*sum + more).clamp_length_max(check::LARGEST);
        match (self.state, &mut self.flight) {
            _ if self.params.pinned => {}
            (AgentState::Airborne, Some(flight)) => add(&mut flight.velocity, velocity),
            (AgentState::Walking, _) => add(&mut self.blow, velocity),
            _ => {}
        }
        self.corners.expire();
    }

    /// Returns how far the blow moves it in this step. It may be in the air afterwards.
    pub(super) fn reel(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<Vec2> {
        if !self.is_walking() || self.params.pinned {
            self.blow = Vec3::ZERO;
            return Ok(Vec2::ZERO);
        }
        if self.blow.y > 0.0 && !self.params.manual_movement {
            return self.take_off(step).map(|()| Vec2::ZERO);
        }
        // It may be thrown into a swamp, and at anybody.
        self.set_cost_limit(f32::INFINITY);
        self.neighbor_cache = NeighborCache::default();
        let (heading, speed) = flat(self.blow).normalize_and_length();
        let time = step.dt.min(speed / self.params.max_acceleration);
        let left = if time < step.dt { 0.0 } else { speed - self.params.max_acceleration * time };
        let shift = self.triangle.horizontal(heading * (0.5 * (speed + left) * time));
        if !self.params.manual_movement && self.meet_edge(shift, step, worker)? {
            return self.take_off(step).map(|()| Vec2::ZERO);
        }
        // A wall has taken its part of the blow by now.
        let (heading, speed_along_wall) = flat(self.blow).normalize_and_length();
        self.blow = raised(heading * (speed_along_wall - (speed - left)).max(0.0), 0.0);
        Ok(shift)
    }

    /// Returns whether a move takes it over a drop. Any other edge of the mesh is a wall to it.
    fn meet_edge(&mut self, shift: Vec2, step: &Step<'_>, worker: &mut Worker) -> Result<bool> {
        let (query, Scratch { trial_move, .. }) = worker.split(self.params.mesh);
        let (from, to) = (self.corridor.first_poly(), self.position + raised(shift, 0.0));
        let filter = &step.ground(self).filter;
        query.move_along_surface_into(from, self.position, to, filter, trial_move)?;
        let (poly, edge) = (trial_move.poly(), trial_move.position());
        let Some(outward) = flat(to - edge).try_normalize() else { return Ok(false) };
        let (mesh, against) = (query.nav_mesh(), flat(self.blow).dot(outward).max(0.0));
        let to_real_edge = super::flight::margin_of(mesh, poly);
        if against > sqrt(2.0 * self.params.max_acceleration * to_real_edge)
            && mesh.border_at(poly, edge, raised(outward, 0.0), step.solids)? != Border::Wall
        {
            return Ok(true);
        }
        self.blow -= raised(outward * against, 0.0);
        Ok(false)
    }
}
