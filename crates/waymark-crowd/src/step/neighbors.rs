//! The nearest few bodies on an agent's own floor.
//!
//! In a throng the last of them is close, so the next step's search need not go much further.

use landmark_common::math::sqrt;

use super::{Body, Stage};
use crate::flat::flat;
use crate::{CrowdAgent, MoveState};

pub(super) const MAX_NEIGHBORS: usize = 8;

/// Slots, each with the gap between the two rims, nearest first.
#[derive(Debug)]
pub(crate) struct Neighbors<'a> {
    pub bodies: &'a [Body],
    nearest: [(f32, u32); MAX_NEIGHBORS],
    len: usize,
}

impl<'a> Neighbors<'a> {
    /// The slot, the gap and the body of each.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, f32, &'a Body)> + Clone {
        self.nearest[..self.len].iter().map(|&(gap, slot)| (slot, gap, &self.bodies[slot as usize]))
    }

    #[inline]
    fn offer(&mut self, gap: f32, slot: u32) {
        let mut place = self.len;
        while place > 0 && gap < self.nearest[place - 1].0 {
            if place < MAX_NEIGHBORS {
                self.nearest[place] = self.nearest[place - 1];
            }
            place -= 1;
        }
        if place < MAX_NEIGHBORS {
            self.nearest[place] = (gap, slot);
            self.len = MAX_NEIGHBORS.min(self.len + 1);
        }
    }
}

impl Stage {
    pub(super) fn sort_bodies(&mut self) {
        let solid = (0..).zip(&self.bodies).filter(|(_, body)| body.is_solid());
        let (mut count, mut sight) = (0_u32, 0.0);
        self.widest = 0.0;
        for (_, body) in solid.clone() {
            (count, sight) = (count + 1, sight + body.sight);
            self.widest = self.widest.max(body.radius);
        }
        let cells_per_unit = if count == 0 { 1.0 } else { 1.25 * count as f32 / sight };
        self.grid.sort(cells_per_unit, solid.map(|(slot, body)| (slot, body.position)));
    }

    #[inline]
    pub(super) fn neighbors_of(&self, agent: &mut CrowdAgent, dt: f32) -> Neighbors<'_> {
        let (params, position) = (&agent.params, agent.position);
        let closing = 2.0 * params.max_speed * dt + 0.25 * params.radius;
        let is_still = agent.move_state == MoveState::Idle || agent.is_at_rest();
        // One who stands still needs to know only who touches it.
        let range = if is_still && agent.behaviors.is_empty() { 0.0 } else { agent.neighbor_gap };
        let range = (range + closing).min(params.sight() - 2.0 * params.radius);
        let mut found = Neighbors { bodies: &self.bodies, nearest: Default::default(), len: 0 };
        self.grid.visit(
            flat(position),
            range + params.radius + self.widest,
            |slot, distance_squared| {
                if slot != agent.id.index {
                    let other = &self.bodies[slot as usize];
                    let gap = sqrt(distance_squared) - params.radius - other.radius;
                    let rise = other.y - position.y;
                    if gap <= range && rise < params.height && -rise < other.height {
                        found.offer(gap, slot);
                    }
                }
            },
        );
        let is_full = found.len == MAX_NEIGHBORS;
        agent.neighbor_gap =
            if is_full { found.nearest[MAX_NEIGHBORS - 1].0.max(0.0) } else { 2.0 * range };
        found
    }
}
