//! Whether an agent is getting anywhere: arriving, losing patience, and being stuck.

use landmark_common::Vec2;

use super::{Neighbors, Stance, Step};
use crate::event::Signals;
use crate::flat::flat;
use crate::{CrowdAgent, MoveState};

/// The seconds over which the pace is averaged.
const MEMORY: f32 = 0.4;

/// Below this part of the speed that it wants, an agent is stalled.
const SLOW: f32 = 0.25;

/// After this many stalled seconds it stops dodging and pushes on.
const PATIENCE: f32 = 0.4;

/// It goes on pushing for this many seconds once it moves again, or a queue would stop and start.
const TEMPER: f32 = 2.5;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Headway {
    /// The part of the desired velocity that it has lately failed to make.
    shortfall: f32,
    /// Seconds without headway. They wear off as it moves.
    pub stalled: f32,
    /// The seconds for which it will go on shoving.
    pub temper: f32,
    is_stuck: bool,
}

impl CrowdAgent {
    #[inline]
    pub(super) fn note_headway(&mut self, step: &Step<'_>) {
        let (headway, wanted) = (&mut self.headway, self.desired.length_squared());
        let pace = if wanted > 1e-12 {
            (self.velocity.dot(self.desired) / wanted).clamp(-1.0, 1.0)
        } else {
            1.0
        };
        headway.shortfall += (1.0 - pace - headway.shortfall) * (step.dt / MEMORY).min(1.0);
        if headway.shortfall < 1e-3 {
            headway.shortfall = 0.0;
        }
        let is_stalled = headway.shortfall > 1.0 - SLOW;
        let change = if is_stalled { 1.0 } else { -3.0 - 0.5 * headway.stalled };
        headway.stalled = (headway.stalled + change * step.dt).max(0.0);
        headway.is_stuck &= headway.stalled > 0.0;
        let is_impatient = is_stalled && headway.stalled > PATIENCE;
        headway.temper = if is_impatient { TEMPER } else { (headway.temper - step.dt).max(0.0) };
        if headway.stalled >= step.config.stuck_time && !headway.is_stuck {
            headway.is_stuck = true;
            self.signals |= Signals::STUCK | Signals::NEEDS_ROUTE;
        }
    }

    /// Comes to rest at the end of the route, or sets out again after being pushed away from it.
    #[inline]
    pub(super) fn settle(&mut self, neighbors: &Neighbors<'_>) {
        if self.move_state != MoveState::Moving && !self.is_at_rest() {
            return;
        }
        let (radius, to_end) = (self.params.radius, flat(self.corridor.target() - self.position));
        let is_marching = self.membership.is_some_and(|member| member.is_marching);
        if self.is_at_rest() {
            // One who stands beside the end takes less of a push than one in a throng round it.
            let rest = self.goal.rest;
            let leeway =
                if rest < 2.0 * radius { radius.max(rest + 0.25 * radius) } else { rest + radius };
            if to_end.length_squared() > leeway * leeway || is_marching {
                self.move_state = MoveState::Moving;
            }
            return;
        }
        let is_there = self.remaining() <= self.params.arrival_radius.max(0.05 * radius)
            || (self.headway.stalled > 0.0 && self.is_crowded_out(to_end, neighbors));
        if is_there && !is_marching {
            (self.goal.rest, self.headway) = (to_end.length(), Headway::default());
            if self.goal.is_out_of_reach {
                self.move_state = MoveState::Unreachable;
            } else {
                self.move_state = MoveState::Arrived;
                let is_news = !core::mem::replace(&mut self.goal.has_arrived, true);
                self.signals
                    .set(Signals::ARRIVED, is_news || self.signals.contains(Signals::ARRIVED));
            }
        }
    }

    /// Whether others have taken the end of its route, so that it can get no nearer.
    fn is_crowded_out(&self, to_end: Vec2, neighbors: &Neighbors<'_>) -> bool {
        let (radius, end) = (self.params.radius, flat(self.corridor.target()));
        let mut supports = 0;
        neighbors.iter().take_while(|near| near.1 < radius).any(|(_, gap, other)| {
            let from_end = other.position.distance(end);
            let covers_end = from_end < radius + other.radius && self.remaining().is_finite();
            let is_in_line = other.end.distance(end) < 0.1 * radius && from_end < to_end.length();
            match other.stance {
                Stance::Pinned => covers_end,
                _ if other.is_at_rest && is_in_line => {
                    // Resting against one alone would grow a tail instead of a round throng.
                    supports += usize::from(gap < 0.2 * radius);
                    supports + usize::from(covers_end) >= 2 || self.headway.stalled > 2.0
                }
                Stance::Standing if self.remaining() < 1.5 * radius => covers_end,
                _ => covers_end && self.headway.stalled > 2.0,
            }
        })
    }
}
