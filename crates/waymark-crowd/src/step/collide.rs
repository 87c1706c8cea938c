//! Parts the bodies that touch, by a few rounds of Gauss-Seidel over the contacts.
//!
//! Each contact also cancels the speed at which its pair closes. A throng then presses with one
//! step's acceleration rather than with its full speed, and overlaps stay small.

use alloc::vec::Vec;

use landmark_common::Vec2;

use super::neighbors::MAX_NEIGHBORS;
use super::{Body, Neighbors, Stance};
use crate::CrowdAgent;
use crate::flat::direction;

const ROUNDS: usize = 4;

/// Of two who push at each other, the one who heads more this way wins. Few doors lie across it.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.92, 0.39);

/// How many times its own width a pair may part in a second.
const PARTING_RATE: f32 = 4.0;

/// Two who have blocked each other for this many seconds begin to squeeze past: nothing else ends a
/// meeting in a passage for one. In a throng, where waiting is normal, it takes longer.
const SQUEEZE_AFTER: f32 = 4.0;
const SQUEEZE_AFTER_IN_THRONG: f32 = 30.0;

/// The seconds from then until they no longer touch at all.
const SQUEEZE_TIME: f32 = 4.0;

/// The move that an agent is about to make.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Motion {
    pub position: Vec2,
    pub velocity: Vec2,
    len: usize,
    touching: [u32; MAX_NEIGHBORS],
}

impl Motion {
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(super) fn note_contacts(&mut self, agent: &CrowdAgent, neighbors: &Neighbors<'_>, dt: f32) {
        let margin = 0.1 * agent.params.radius + 2.0 * self.velocity.length() * dt;
        for (slot, ..) in neighbors.iter().take_while(|near| near.1 < margin) {
            self.touching[self.len] = slot;
            self.len += 1;
        }
    }

    fn touching(&self) -> &[u32] {
        &self.touching[..self.len]
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    slots: [u32; 2],
    /// The distance to keep.
    reach: f32,
    /// The part of the way that the first gives: in the first two rounds, and in the rest, when
    /// equals share alike so that one who is caught between two others is not crushed.
    shares: [f32; 2],
}

pub(super) fn resolve(
    bodies: &[Body],
    motions: &mut [Motion],
    contacts: &mut Vec<Contact>,
    dt: f32,
) {
    contacts.clear();
    contacts.reserve(motions.len() * MAX_NEIGHBORS);
    for (first, motion) in (0..).zip(&*motions) {
        for &second in motion.touching() {
            if first < second || !motions[second as usize].touching().contains(&first) {
                let is_in_throng = motion.len.max(motions[second as usize].len) > 2;
                contacts.push(Contact::new(bodies, [first, second], is_in_throng, dt));
            }
        }
    }
    for round in 0..ROUNDS {
        contacts
            .iter()
            .for_each(|contact| contact.part(motions, contact.shares[usize::from(round >= 2)]));
    }
}

impl Contact {
    fn new(bodies: &[Body], slots: [u32; 2], is_in_throng: bool, dt: f32) -> Self {
        let [a, b] = slots.map(|slot| &bodies[slot as usize]);
        let mut reach = a.radius + b.radius;
        if b.stance != Stance::Pinned && a.desired.dot(b.desired) <= 0.0 {
            let wait = if is_in_throng { SQUEEZE_AFTER_IN_THRONG } else { SQUEEZE_AFTER };
            reach *= 1.0 - ((a.stalled.max(b.stalled) - wait) / SQUEEZE_TIME).clamp(0.0, 1.0);
        }
        // Those who were put down on top of each other step apart; they do not jump.
        reach = reach.min(a.position.distance(b.position) + reach * PARTING_RATE * dt);
        let either = |gives_way: bool, share: f32| if gives_way { share } else { 1.0 - share };
        let share = match () {
            () if b.stance == Stance::Pinned => 1.0,
            () if a.priority != b.priority => either(a.priority < b.priority, 0.98),
            () if a.stance != b.stance => either(a.stance < b.stance, 0.8),
            // Where two streams meet, the same one has to win in every pair, or neither gets on.
            () if a.desired.dot(b.desired) < 0.0 => {
                either((a.desired - b.desired).dot(RIGHT_OF_WAY) < 0.0, 0.97)
            }
            // Equals who push at each other would balance for ever.
            () => either(slots[0] > slots[1], 0.6),
        };
        let are_equals = b.stance != Stance::Pinned && a.priority == b.priority;
        Self { slots, reach, shares: [share, if are_equals { 0.5 } else { share }] }
    }

    #[inline]
    fn part(&self, motions: &mut [Motion], share: f32) {
        let Ok([a, b]) = motions.get_disjoint_mut(self.slots.map(|slot| slot as usize)) else {
            return;
        };
        let offset = a.position - b.position;
        if offset.length_squared() >= self.reach * self.reach {
            return;
        }
        let distance = offset.length();
        let normal = if distance > 1e-4 * self.reach {
            offset / distance
        } else {
            direction((self.slots[0] ^ self.slots[1].wrapping_mul(7)) as f32)
        };
        let (depth, closing) =
            (self.reach - distance, normal.dot(b.velocity - a.velocity).max(0.0));
        for (motion, share) in [(a, share), (b, share - 1.0)] {
            motion.position += normal * (depth * share);
            motion.velocity += normal * (closing * share);
        }
    }
}
