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
        self.facing.turn(self.params.turn_rate * step.dt);
        if self.state != AgentState::Walking {
            return self.advance_off_ground(step, worker, motion);
        }
        if self.footing.is_stale {
            self.renew_footing(&step.meshes[self.params.mesh.0]);
        }
        if self.is_moved_by_game() {
            return self.leave_motion_to_game(step, worker, motion);
        }
        let to = flat(self.rounded_move(raised(motion.shift, 0.0)));
        let mut refused = Vec2::ZERO;
        if !self.move_within_triangle(to)? {
            self.slide_over_mesh(to, worker.query(self.params.mesh), &self.step_filter(step))?;
            refused = to - flat(self.position);
            self.stop_at_wall(refused, step.dt);
        }
        let per_second = 1.0 / step.dt;
        self.observed_velocity = (motion.shift - refused) * per_second;
        let made = self.observed_velocity + self.carried_velocity;
        self.note_progress(made, motion.unhindered * per_second, step);
        Ok(())
    }

    #[inline(never)]
    fn advance_off_ground(
        &mut self,
        step: &Step<'_>,
        worker: &mut Worker,
        motion: &Motion,
    ) -> Result<()> {
        match self.state {
            AgentState::OffMesh => {
                let time = if motion.waits_to_land { 0.0 } else { step.dt };
                self.cross_link(time, step, worker.query(self.params.mesh)).map(drop)
            }
            AgentState::Airborne if !self.is_moved_by_game() => {
                self.fly(&step.seen_by(self), worker)
            }
            _ => Ok(()),
        }
    }

    /// The move that it would have made becomes its steering velocity.
    #[inline(never)]
    fn leave_motion_to_game(
        &mut self,
        step: &Step<'_>,
        worker: &mut Worker,
        motion: &Motion,
    ) -> Result<()> {
        if self.params.pinned {
            self.steering = Default::default();
            return Ok(());
        }
        // Where a blow takes it is for the game's physics to say.
        let refused = if self.is_reeling() {
            Vec2::ZERO
        } else {
            self.refused_part(motion.shift, step, worker)?
        };
        self.stop_at_wall(refused, step.dt);
        let (earlier, settled) = (flat(self.steering), (motion.shift - refused) / step.dt);
        let steering = (settled + self.pull_onto_mesh())
            .clamp_length_max(settled.length().max(self.top_speed()));
        self.steering = raised(steering, 0.0);
        // The body's last move answered the earlier steering.
        self.note_progress(
            self.carried_velocity + steering - earlier,
            motion.unhindered / step.dt,
            step,
        );
        Ok(())
    }

    /// `refused` is the part of its move that a wall has taken.
    #[inline]
    fn stop_at_wall(&mut self, refused: Vec2, dt: f32) {
        if refused != Vec2::ZERO {
            self.corners.note_wall();
            let wall = refused.normalize_or_zero();
            self.velocity -= wall * self.velocity.dot(wall).max(0.0).min(refused.length() / dt);
        }
    }
}
