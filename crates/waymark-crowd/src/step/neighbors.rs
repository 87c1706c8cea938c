//! The nearest few bodies on an agent's own floor.
//!
//! Who they are changes slowly, so the grid is asked only every few steps. In a throng the last of
//! them is close, and the next search need not go much further.

use super::{Body, Stage};
use crate::flat::flat;
use crate::{CrowdAgent, MoveState};

pub(super) const MAX_NEIGHBORS: usize = 8;

/// The most seconds between two searches.
const SEARCH_PERIOD: f32 = 0.075;

/// Whom an agent found at its last search.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Acquaintances {
    slots: [u32; MAX_NEIGHBORS],
    len: u8,
    until_search: f32,
    /// The gap within which the next search should find enough.
    range: f32,
}

impl Default for Acquaintances {
    fn default() -> Self {
        Self { slots: [0; MAX_NEIGHBORS], len: 0, until_search: 0.0, range: f32::INFINITY }
    }
}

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

    /// Takes a body in, if it is on the agent's floor, within `range` and among the nearest.
    #[inline]
    fn offer(&mut self, agent: &CrowdAgent, slot: u32, range: f32) {
        let (params, other) = (&agent.params, &self.bodies[slot as usize]);
        let gap = other.position.distance(flat(agent.position)) - params.radius - other.radius;
        let rise = other.y - agent.position.y;
        if !((gap <= range) & (rise < params.height) & (-rise < other.height) & other.is_solid()) {
            return;
        }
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
        let mut found = Neighbors { bodies: &self.bodies, nearest: Default::default(), len: 0 };
        let sight = agent.params.sight() - 2.0 * agent.params.radius;
        agent.acquaintances.until_search -= dt;
        let known = &agent.acquaintances;
        if known.until_search > 0.0 {
            known.slots[..known.len.into()]
                .iter()
                .for_each(|&slot| found.offer(agent, slot, sight));
        } else {
            agent.acquaintances = self.search(agent, sight, dt, &mut found);
        }
        found
    }

    fn search(
        &self,
        agent: &CrowdAgent,
        sight: f32,
        dt: f32,
        found: &mut Neighbors<'_>,
    ) -> Acquaintances {
        let params = &agent.params;
        // Periods that differ keep the agents from all searching in the same step.
        let period = SEARCH_PERIOD * (1.0 - (agent.id.index % 4) as f32 / 8.0);
        let period = period.min(0.5 * params.radius / params.max_speed.max(1e-6));
        let closing = 2.0 * params.max_speed * (period + dt) + 0.25 * params.radius;
        let is_still = agent.move_state == MoveState::Idle || agent.is_at_rest();
        // One who stands still needs to know only who touches it.
        let range =
            if is_still && agent.behaviors.is_empty() { 0.0 } else { agent.acquaintances.range };
        let range = (range + closing).min(sight);
        self.grid.visit(flat(agent.position), range + params.radius + self.widest, |slot, _| {
            if slot != agent.id.index {
                found.offer(agent, slot, range);
            }
        });
        let furthest = found.nearest[MAX_NEIGHBORS - 1].0.max(0.0);
        Acquaintances {
            slots: found.nearest.map(|(_, slot)| slot),
            len: found.len as u8,
            until_search: period,
            range: if found.len == MAX_NEIGHBORS { furthest } else { 3.0 * range },
        }
    }
}
