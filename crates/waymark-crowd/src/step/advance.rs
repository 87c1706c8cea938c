//! An agent's part in the last pass: it makes the move that was settled for it.

use landmark_common::Vec2;

use super::Step;
use super::contacts::Motion;
use crate::flat::{flat, raised};
use crate::workers::Worker;
use crate::{AgentState, CrowdAgent, Result};

impl CrowdAgent {
    #[inline]
    pub(super) fn advance(
        &mut self,
        step: &Step<'_>,
        worker: &mut Worker,
        motion: &Motion,
    ) -> Result<()> {
        if self.is_present && self.state == AgentState::OffMesh {
            return self.cross_link(step, motion.waits_to_land, worker.query(self.params.mesh));
        }
        if !self.is_walking() || self.params.pinned {
            return Ok(());
        }
        let to = flat(self.rounded_move(raised(motion.shift, 0.0)));
        self.slide(to, worker.query(self.params.mesh), &self.step_filter(step))?;
        let refused = to - flat(self.position);
        if refused != Vec2::ZERO {
            self.corners.note_wall();
            let wall = refused.normalize_or_zero();
            self.velocity -=
                wall * self.velocity.dot(wall).max(0.0).min(refused.length() / step.dt);
        }
        let per_second = 1.0 / step.dt;
        self.observed_velocity = (motion.shift - refused) * per_second;
        let made = self.observed_velocity + self.carried_velocity;
        self.note_progress(made, motion.unhindered * per_second, step);
        Ok(())
    }
}
