//! Decides whom an agent has to dodge, and asks the solver only if anything is in its way.
//!
//! A route is clear of walls, so while nobody blocks it the walls are not even looked up.

use landmark_common::Vec2;

use super::{Body, Neighbors, Stance, Step};
use crate::avoidance::{Disc, Walker};
use crate::flat::flat;
use crate::workers::{Scratch, Worker};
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
        let (desired, max_speed) = (self.desired, self.params.max_speed);
        if desired == Vec2::ZERO
            || !self.params.update_flags.contains(UpdateFlags::OBSTACLE_AVOIDANCE)
        {
            return Ok(desired);
        }
        let params = &step.config.avoidance_params[self.params.avoidance_quality as usize];
        let follows_route = self.has_goal() && self.behaviors.is_empty();
        // What lies beyond the goal is no obstacle.
        let to_goal = if follows_route { self.remaining() / desired.length() } else { f32::MAX };
        let horizon = params.horizon.min(to_goal.max(SHORTEST_HORIZON));
        let (query, Scratch { solver, boundary, .. }) = worker.split(self.params.mesh);
        solver.clear();
        solver.discs.extend(neighbors.iter().filter_map(|(.., other)| self.disc(other)));
        if follows_route && !solver.discs.iter().any(|disc| disc.is_hit(desired, horizon)) {
            return Ok(desired);
        }
        let (reach, slack) = (max_speed * params.wall_horizon, 2.0 * self.params.radius);
        if self
            .boundary
            .center()
            .is_none_or(|center| center.distance_squared(self.position) > slack * slack)
        {
            let (place, filter) =
                ((self.corridor.first_poly(), self.position), step.ground(self).filter);
            self.boundary.update_with(query, place, reach + slack, filter, boundary)?;
        }
        solver.add_walls(self.boundary.segments(), self.position, reach);
        let (radius, velocity, chosen) = (self.params.radius, self.velocity, self.chosen);
        // One who means to be slow, as near its goal, should not dodge at a run.
        let max_speed = max_speed.min(desired.length() + 0.25 * max_speed);
        let walker = Walker { radius, max_speed, velocity, desired, chosen, horizon };
        Ok(solver.solve(&walker, step.config.avoidance, params))
    }

    /// `None` for one whom it need not dodge, or has lost patience with.
    #[inline]
    fn disc(&self, other: &Body) -> Option<Disc> {
        let share = match other.stance {
            Stance::Pinned => 1.0,
            _ if other.priority > self.params.priority => 1.0,
            _ if self.headway.temper > 0.0 => return None,
            Stance::Walking if other.priority < self.params.priority => return None,
            Stance::Walking => 0.5,
            _ => 1.0,
        };
        Some(Disc {
            offset: other.position - flat(self.position),
            reach: 1.05 * (other.radius + self.params.radius),
            velocity: other.velocity,
            desired: other.desired,
            share,
            is_traffic: other.stance == Stance::Walking
                && self.membership.is_none_or(|member| member.squad != other.squad),
        })
    }
}
