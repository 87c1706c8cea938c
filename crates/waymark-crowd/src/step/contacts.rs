//! Turns the moves that agents propose into moves that keep their bodies apart.
//!
//! Agents near others are settled one by one, in the order of their `right_of_way`. Each takes the
//! move nearest to its own that is clear of its walls and of those who are settled already, which is a
//! small linear programme. It may step onto one who is not settled yet. That one is settled next, and
//! so pushes those behind it in turn, and a whole throng gives way within one step. No arch can form,
//! because nobody ever pushes back against one who came first.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use landmark_common::Vec2;

use super::refuge::Meeting;
use super::right_of_way::Rank;
use super::{Body, Step};
use crate::avoidance::half_planes::{self, HalfPlane};
use crate::flat::direction;
use crate::slot_set::SlotSet;
use crate::workers::Worker;
use crate::{CrowdAgent, Result};

/// How far an agent steps onto one whom it pushes, in radii of the smaller. It bounds their overlap if
/// that one cannot give way.
pub(super) const PUSH_DEPTH: f32 = 0.2;

/// The part of its speed at which one who is deadlocked goes on all the same, if the other stands or comes
/// against it.
const SQUEEZING_PACE: f32 = 0.15;

/// How many times their joint radius two who overlap part in a second. Those who were put down on top
/// of each other step apart; they do not jump.
const PARTING_RATE: f32 = 4.0;

/// An overlap of less than this many radii is rounding.
const TOUCHING: f32 = 2e-3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Proposed,
    /// Somebody has stepped onto it.
    Pushed,
    Settled,
}

/// The move that an agent is about to make.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Motion {
    /// Horizontal, and from where it is: far from the origin, a position is too coarse for a step.
    pub shift: Vec2,
    /// The shift that it would make if it were alone.
    pub unhindered: Vec2,
    /// Whether the move may bring it into touch with somebody.
    pub is_near_others: bool,
    pub meeting: Option<Meeting>,
    pub waits_to_land: bool,
    pub phase: Phase,
}

impl Motion {
    pub(super) fn new(shift: Vec2) -> Self {
        Self { shift, ..Self::default() }
    }
}

/// Whether two who are `gap` apart need to be settled.
#[inline]
pub(super) fn may_touch(gap: f32, radius: f32, speeds: f32, dt: f32) -> bool {
    gap < 1.5 * speeds * dt - TOUCHING * radius
}

/// The memory of the pass.
#[derive(Debug, Clone, Default)]
pub(super) struct ContactScratch {
    order: Vec<Rank>,
    pushed: VecDeque<u32>,
    /// Of the one that is being settled.
    pub contacts: Vec<Contact>,
    planes: Vec<HalfPlane>,
    solver: Vec<HalfPlane>,
}

/// Another body that is within a step of the one that is being settled.
#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    pub slot: u32,
    /// The unit vector towards it.
    normal: Vec2,
    /// The space between the two rims; below 0 if they overlap.
    pub gap: f32,
}

impl Contact {
    /// The moves that go no further towards the other than `advance`.
    fn up_to(&self, advance: f32) -> HalfPlane {
        HalfPlane { normal: -self.normal, least: -advance }
    }

    /// How far `own` can go towards `other`, and be clear of it after that one's move.
    fn clear_advance(&self, own: &Body, other: &Body, motion: &Motion, dt: f32) -> f32 {
        let parting = PARTING_RATE * (own.radius + other.radius) * dt;
        (self.gap + TOUCHING * own.radius).max(-parting) + motion.shift.dot(self.normal)
    }
}

pub(super) struct ContactSolver<'a> {
    pub step: &'a Step<'a>,
    pub bodies: &'a [Body],
    pub agents: &'a mut [CrowdAgent],
    pub motions: &'a mut [Motion],
    pub worker: &'a mut Worker,
    pub scratch: &'a mut ContactScratch,
}

impl ContactSolver<'_> {
    pub(super) fn run(&mut self, involved: &SlotSet) -> Result<()> {
        let mut order = core::mem::take(&mut self.scratch.order);
        self.scratch.reserve(self.agents.len());
        order.clear();
        order.reserve(self.agents.len());
        let near_others = involved.iter().filter(|&slot| self.motions[slot].is_near_others);
        near_others.for_each(|slot| order.push(Rank::of(&self.bodies[slot], slot as u32)));
        order.sort_unstable();
        let outcome = order.iter().try_for_each(|rank| self.settle_with_those_pushed(rank.slot));
        self.scratch.order = order;
        outcome
    }

    fn settle_with_those_pushed(&mut self, first: u32) -> Result<()> {
        if self.motions[first as usize].phase == Phase::Proposed {
            self.scratch.pushed.push_back(first);
        }
        while let Some(slot) = self.scratch.pushed.pop_front() {
            self.settle(slot)?;
        }
        Ok(())
    }

    /// Fixes one agent's move, and lines up those whom that pushes.
    fn settle(&mut self, slot: u32) -> Result<()> {
        let (index, dt) = (slot as usize, self.step.dt);
        // One who has just set out over a link is out of reach, whatever its body still says.
        if !self.agents[index].is_walking() {
            self.motions[index].phase = Phase::Settled;
            return Ok(());
        }
        let (agent, proposed) = (&self.agents[index], self.motions[index].shift);
        let speed = agent.params.max_speed.max(agent.top_speed());
        let longest = ((2.0 * speed).max(2.0 * PARTING_RATE * agent.params.radius) * dt)
            .max(proposed.length());
        self.find_contacts(slot, longest);
        let wish = self.held_behind_queue(slot, proposed);
        self.scratch.planes.clear();
        self.add_firm_planes(slot);
        let mut firm = self.scratch.planes.len();
        self.add_yielding_planes(slot);
        let mut shift = wish;
        if wish != proposed || self.scratch.planes.iter().any(|plane| plane.shortfall(wish) > 0.0) {
            let (agent, ContactScratch { planes, solver, .. }) =
                (&mut self.agents[index], &mut *self.scratch);
            agent.look_up_walls(self.step, self.worker)?;
            for wall in agent.boundary.half_planes(agent.position, longest) {
                planes.insert(0, wall);
                firm += 1;
            }
            shift = half_planes::solve(planes, firm, wish, longest.max(wish.length()), solver);
            // Those behind are about to step into the place that it leaves, so it must truly leave it.
            shift -= agent.refused_part(shift, self.step, self.worker)?;
            // Sliding along a wall can turn a move into somebody.
            for plane in planes[..firm].iter().filter(|plane| plane.least <= 0.0) {
                if plane.shortfall(shift) > 0.1 * PUSH_DEPTH * agent.params.radius {
                    shift *= plane.least / plane.normal.dot(shift);
                }
            }
            // A contact takes speed away and gives none, so nobody coasts on after a push.
            for contact in self.scratch.contacts.iter().filter(|contact| contact.gap < longest) {
                let allowed = shift.dot(contact.normal).max(contact.gap).max(0.0) / dt;
                let excess = agent.velocity.dot(contact.normal) - allowed;
                agent.velocity -= contact.normal * excess.max(0.0);
            }
        }
        self.backtrack_if_wedged(slot);
        self.waive_priorities(slot);
        self.motions[index] = Motion { shift, phase: Phase::Settled, ..self.motions[index] };
        self.line_up_pushed(slot, shift);
        Ok(())
    }

    fn find_contacts(&mut self, slot: u32, longest: f32) {
        let own = &self.bodies[slot as usize];
        self.scratch.contacts.clear();
        let agent = &self.agents[slot as usize];
        for other in agent.neighbor_cache.slots() {
            let body = &self.bodies[other as usize];
            let (offset, reach) = (body.position - own.position, own.radius + body.radius);
            let within = reach + longest + self.motions[other as usize].shift.abs().element_sum();
            if offset.length_squared() < within * within
                && own.shares_storey_with(body)
                && body.is_solid()
            {
                if (agent.is_passing_through && own.is_blocked_by(body))
                    || (self.agents[other as usize].is_passing_through && body.is_blocked_by(own))
                {
                    continue;
                }
                let distance = offset.length();
                let normal = if distance > 1e-4 * reach {
                    offset / distance
                } else {
                    any_normal(slot, other)
                };
                self.scratch.contacts.push(Contact { slot: other, normal, gap: distance - reach });
            }
        }
    }

    /// An agent does not step onto one whom it waits for, unless it is pushed itself.
    fn held_behind_queue(&self, slot: u32, mut shift: Vec2) -> Vec2 {
        let (agent, own) = (&self.agents[slot as usize], &self.bodies[slot as usize]);
        for contact in &self.scratch.contacts {
            let excess = shift.dot(contact.normal) - contact.gap.max(0.0);
            if excess > 0.0
                && self.motions[contact.slot as usize].phase != Phase::Settled
                && agent.waits_for(own, &self.bodies[contact.slot as usize])
            {
                shift -= contact.normal * excess;
            }
        }
        shift
    }

    /// Adds the firm limits of the contacts: it goes no way into one who is immovable, and only a
    /// little into anybody else, however hard it is pushed itself.
    fn add_firm_planes(&mut self, slot: u32) {
        let (own, agent) = (&self.bodies[slot as usize], &self.agents[slot as usize]);
        let may_squeeze =
            agent.progress.is_deadlocked() && self.motions[slot as usize].phase != Phase::Pushed;
        for contact in &self.scratch.contacts {
            let (other, motion) =
                (&self.bodies[contact.slot as usize], &self.motions[contact.slot as usize]);
            let depth = PUSH_DEPTH * own.radius.min(other.radius);
            let advance = if other.is_immovable() {
                contact.clear_advance(own, other, motion, self.step.dt)
            } else if may_squeeze && own.is_blocked_by(other) {
                (contact.gap + depth).max(SQUEEZING_PACE * agent.top_speed() * self.step.dt)
            } else if contact.gap < -3.0 * depth {
                // In a heap, every move leads further into somebody.
                continue;
            } else {
                let settled =
                    if motion.phase == Phase::Settled { motion.shift } else { Vec2::ZERO };
                (contact.gap + depth + settled.dot(contact.normal)).max(0.0)
            };
            self.scratch.planes.push(contact.up_to(advance));
        }
    }

    /// Adds the moves that leave room for those who go first. If no move does, it is wedged, and
    /// overlaps them all alike.
    fn add_yielding_planes(&mut self, slot: u32) {
        let own = &self.bodies[slot as usize];
        for contact in &self.scratch.contacts {
            let (other, motion) =
                (&self.bodies[contact.slot as usize], &self.motions[contact.slot as usize]);
            // One who coasts is not settled at all, whatever its priority.
            let goes_first = motion.phase == Phase::Settled
                || (other.priority > own.priority && !motion.is_near_others);
            if goes_first && !other.is_immovable() {
                let advance = contact.clear_advance(own, other, motion, self.step.dt);
                self.scratch.planes.push(contact.up_to(advance));
            }
        }
    }

    fn line_up_pushed(&mut self, slot: u32, shift: Vec2) {
        let rounding = TOUCHING * self.bodies[slot as usize].radius;
        for contact in &self.scratch.contacts {
            let motion = &mut self.motions[contact.slot as usize];
            if shift.dot(contact.normal) > contact.gap + 2.0 * rounding
                && motion.phase == Phase::Proposed
                && !self.bodies[contact.slot as usize].is_immovable()
            {
                motion.phase = Phase::Pushed;
                self.scratch.pushed.push_back(contact.slot);
            }
        }
    }
}

impl ContactScratch {
    /// Makes room for the worst throng, so that steps do not allocate.
    fn reserve(&mut self, agents: usize) {
        const PLANES: usize = 24;
        self.pushed.reserve(agents);
        self.contacts.reserve(PLANES.saturating_sub(self.contacts.len()));
        for planes in [&mut self.planes, &mut self.solver] {
            planes.reserve(PLANES.saturating_sub(planes.len()));
        }
    }
}

/// A direction in which two on one spot can part. Each of them gets the opposite of the other's.
fn any_normal(own: u32, other: u32) -> Vec2 {
    let normal = direction(((own.min(other) ^ own.max(other).wrapping_mul(7)) % 4096) as f32);
    if own < other { normal } else { -normal }
}
