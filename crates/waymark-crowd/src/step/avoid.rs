//! Decides whom an agent has to dodge, and asks the solver only if anything is in its way.
//!
//! A route is clear of walls, so while nobody blocks it the walls are not even looked up.

use landmark_common::Vec2;

use super::right_of_way::Rank;
use super::{Body, Neighbor, Neighbors, Stance, Step};
use crate::avoidance::{Disc, Walker};
use crate::flat::flat;
use crate::workers::Worker;
use crate::{CrowdAgent, Result, UpdateFlags};

/// The least that an agent looks ahead, in seconds, however near its goal is.
const SHORTEST_HORIZON: f32 = 0.3;

impl CrowdAgent {
    #[inline]
    pub(super) fn avoid(
        &mut self,
        step: &Step<'_>,
        neighbors: &Neighbors<'_>,
        worker: &mut Worker,
    ) -> Result<Vec2> {
        let (desired, max_speed) = (self.desired, self.top_speed());
        if desired == Vec2::ZERO
            || self.detour.is_yielding()
            || self.is_passing_through
            || !self.params.update_flags.contains(UpdateFlags::OBSTACLE_AVOIDANCE)
        {
            return Ok(desired);
        }
        let params = step.avoidance_params(self);
        let follows_route = self.has_goal() && self.behaviors.is_empty();
        // What lies beyond the goal is no obstacle.
        let to_goal = if follows_route { self.remaining() / desired.length() } else { f32::MAX };
        let horizon = params.horizon.min(to_goal.max(SHORTEST_HORIZON));
        let own = &neighbors.bodies[self.id.index()];
        let discs = neighbors.iter().filter_map(|near| self.disc(own, near));
        let blocks = |disc: &Disc| disc.is_hit(desired, horizon);
        if follows_route && !discs.clone().any(|disc| blocks(&disc)) {
            return Ok(desired);
        }
        self.look_up_walls(step, worker)?;
        let solver = &mut worker.split(self.params.mesh).1.solver;
        solver.clear();
        let discs = neighbors.iter().filter_map(|near| self.disc(own, near));
        let radius = self.params.radius;
        solver
            .discs
            .extend(discs.filter(|disc| !self.is_walled_off(disc.offset, disc.reach - radius)));
        if follows_route && !solver.discs.iter().any(blocks) {
            return Ok(desired);
        }
        solver.add_walls(self.boundary.segments(), self.position, self.wall_range(step));
        let (velocity, chosen) = (self.velocity, self.chosen);
        // One who means to be slow, as near its goal, should not dodge at a run.
        let max_speed = max_speed.min(desired.length() + 0.25 * max_speed);
        let walker = Walker { radius, max_speed, velocity, desired, chosen, horizon };
        Ok(solver.solve(&walker, step.config.avoidance, params))
    }

    /// `None` for one whom it need not dodge. In a queue those are all but the ones who have the right
    /// of way and come against it.
    #[inline]
    fn disc(&self, own: &Body, Neighbor { slot, body: other, .. }: Neighbor<'_>) -> Option<Disc> {
        let share = match other.stance {
            _ if self.is_chasing(slot) => return None,
            _ if self.progress.is_queueing() => {
                let has_right_of_way = Rank::of(other, slot) < Rank::of(own, self.id.index);
                (has_right_of_way && !other.is_immovable() && own.opposes(other)).then_some(1.0)?
            }
            Stance::Walking if other.priority < own.priority => return None,
            Stance::Walking if other.priority == own.priority => 0.5,
            _ => 1.0,
        };
        Some(Disc {
            offset: other.position - flat(self.position),
            reach: 1.05 * (other.radius + self.params.radius),
            velocity: other.velocity,
            desired: other.desired,
            share,
            is_traffic: other.stance == Stance::Walking && !own.marches_with(other),
        })
    }
}
