//! The nearest few bodies on an agent's own storey.
//!
//! Who they are changes slowly, so the grid is asked only every few steps. In a throng the last of
//! them is close, and the next search need not go much further.

use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::{Body, Stepper};
use crate::platform::Platforms;
use crate::slot_set::SlotSet;
use crate::{CrowdAgent, MoveState, ProximityGrid};

const MAX_NEIGHBORS: usize = 8;

/// The most seconds between two searches. One who has room all round takes twice as long.
const SEARCH_PERIOD: f32 = 0.075;

/// The side of a cell of the grid, in radii of the average agent.
const CELL_SIZE: f32 = 9.6;

/// Whom an agent found at its last search.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct NeighborCache {
    slots: [u32; MAX_NEIGHBORS],
    len: u8,
    until_search: f32,
    /// The gap within which the next search should find enough.
    range: f32,
}

impl Default for NeighborCache {
    fn default() -> Self {
        Self { slots: [0; MAX_NEIGHBORS], len: 0, until_search: 0.0, range: f32::INFINITY }
    }
}

impl NeighborCache {
    #[inline]
    pub(super) fn until_search(&self) -> f32 {
        self.until_search
    }

    #[inline]
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        self.slots.iter().copied().take(self.len.into())
    }

    pub(crate) fn forget(&mut self, slot: u32) {
        let place = self.slots().position(|other| other == slot);
        if let Some(place) = place {
            self.slots.copy_within(place + 1.., place);
            self.len -= 1;
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Neighbor<'a> {
    pub slot: u32,
    /// The space between the two rims.
    pub gap: f32,
    pub body: &'a Body,
}

/// An agent's neighbours, nearest first.
#[derive(Debug)]
pub(crate) struct Neighbors<'a> {
    pub bodies: &'a [Body],
    gaps: [f32; MAX_NEIGHBORS],
    slots: [u32; MAX_NEIGHBORS],
    len: usize,
}

impl<'a> Neighbors<'a> {
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Neighbor<'a>> + Clone {
        let found = self.slots[..self.len].iter().zip(&self.gaps);
        found.map(|(&slot, &gap)| Neighbor { slot, gap, body: &self.bodies[slot as usize] })
    }

    #[inline]
    pub(crate) fn within(&self, gap: f32) -> impl Iterator<Item = Neighbor<'a>> + Clone {
        self.iter().take_while(move |near| near.gap < gap)
    }

    /// Takes a body in, if it is on the agent's storey, within `range` and among the nearest.
    #[inline]
    fn offer(&mut self, own: &Body, slot: u32, range: f32) {
        let other = &self.bodies[slot as usize];
        let gap = own.gap_to(other);
        if !((gap <= range) & own.shares_storey_with(other) & other.is_solid()) {
            return;
        }
        let mut place = self.len;
        while place > 0 && gap < self.gaps[place - 1] {
            if place < MAX_NEIGHBORS {
                (self.gaps[place], self.slots[place]) =
                    (self.gaps[place - 1], self.slots[place - 1]);
            }
            place -= 1;
        }
        if place < MAX_NEIGHBORS {
            (self.gaps[place], self.slots[place]) = (gap, slot);
            self.len = MAX_NEIGHBORS.min(self.len + 1);
        }
    }

    fn all_overlap(&self) -> bool {
        self.len == MAX_NEIGHBORS && self.gaps[MAX_NEIGHBORS - 1] < 0.0
    }
}

impl Stepper {
    pub(super) fn sort_bodies(&mut self, near: &SlotSet, platforms: &Platforms) {
        let Self { bodies, grid, deck_grids, .. } = self;
        deck_grids.retain(|&number, _| platforms.get(number).is_some());
        if platforms.is_empty() {
            self.widest = sort_into(grid, bodies, near.iter());
            return;
        }
        let ashore = near.iter().filter(|&slot| platforms.of_slot(slot).is_none());
        self.widest = sort_into(grid, bodies, ashore);
        for (number, platform) in platforms.iter().filter(|(_, one)| !one.riders.is_empty()) {
            let (grid, riders) = (deck_grids.entry(number).or_default(), &platform.riders);
            self.widest = self.widest.max(sort_into(grid, bodies, riders.iter().copied()));
        }
    }

    /// That of the bodies in an agent's frame.
    #[inline]
    pub(super) fn grid_of(&self, agent: &CrowdAgent) -> &ProximityGrid {
        agent.platform().and_then(|number| self.deck_grids.get(&number)).unwrap_or(&self.grid)
    }

    #[inline]
    pub(super) fn neighbors_of(
        &self,
        agent: &mut CrowdAgent,
        dt: f32,
        elapsed: f32,
    ) -> Neighbors<'_> {
        let (gaps, slots) = Default::default();
        let mut found = Neighbors { bodies: &self.bodies, gaps, slots, len: 0 };
        // In a long step it must see as far as it goes.
        let sight =
            (agent.params.sight() - 2.0 * agent.params.radius).max(2.0 * agent.top_speed() * dt);
        agent.neighbor_cache.until_search -= elapsed;
        if agent.neighbor_cache.until_search > 0.0 {
            let own = &self.bodies[agent.id.index()];
            agent.neighbor_cache.slots().for_each(|slot| found.offer(own, slot, sight));
        } else {
            agent.neighbor_cache = self.search(agent, sight, dt, &mut found);
        }
        found
    }

    fn search(
        &self,
        agent: &CrowdAgent,
        sight: f32,
        dt: f32,
        found: &mut Neighbors<'_>,
    ) -> NeighborCache {
        let (params, own) = (&agent.params, &self.bodies[agent.id.index()]);
        // Periods that differ keep the agents from all searching in the same step.
        let period = SEARCH_PERIOD * (1.0 - (agent.id.index % 4) as f32 / 8.0);
        // Those round it may be on faster ground than it is.
        let speed = params.max_speed.max(agent.top_speed());
        let period = period.min(0.5 * params.radius / speed.max(1e-6));
        let closing = 2.0 * speed * (period + dt) + 0.25 * params.radius;
        let is_still = agent.move_state == MoveState::Idle || agent.is_at_rest();
        // One who stands still needs to know only who touches it, or keeps it from its goal.
        let range = match is_still && agent.behaviors.is_empty() {
            true if agent.is_crowded_out() => params.radius,
            true => 0.0,
            false => agent.neighbor_cache.range,
        };
        let range = (range + closing).min(sight);
        let (grid, others) = (self.grid_of(agent), |slot: &u32| *slot != agent.id.index);
        // In a heap of agents any that overlap will do, and finding the nearest would take quadratic time.
        let is_in_heap =
            grid.heap_at(own.position, agent.id.index).filter(others).try_for_each(|slot| {
                found.offer(own, slot, range);
                if found.all_overlap() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        if is_in_heap.is_continue() {
            found.len = 0;
            grid.visit(own.position, range + params.radius + self.widest, |slot, _| {
                if others(&slot) {
                    found.offer(own, slot, range);
                }
            });
        }
        let nearest = if found.len == 0 { range } else { found.gaps[0] };
        let has_room = nearest > 2.0 * closing;
        let furthest = found.gaps[MAX_NEIGHBORS - 1].max(0.0);
        NeighborCache {
            slots: found.slots,
            len: found.len as u8,
            until_search: if has_room { 2.0 * period } else { period },
            range: if found.len == MAX_NEIGHBORS { furthest } else { 3.0 * range },
        }
    }
}

/// Fills a grid with the solid bodies in some slots. Returns the largest radius among them.
#[inline]
fn sort_into(grid: &mut ProximityGrid, bodies: &[Body], slots: impl Iterator<Item = usize>) -> f32 {
    let (mut count, mut radii, mut widest) = (0_u32, 0.0, 0.0);
    slots.for_each(|slot| {
        let body = &bodies[slot];
        if body.is_solid() {
            (count, radii) = (count + 1, radii + body.radius);
            widest = if body.radius > widest { body.radius } else { widest };
            grid.stage(slot as u32, body.position);
        }
    });
    grid.sort(if count == 0 { 1.0 } else { count as f32 / (CELL_SIZE * radii) });
    widest
}
