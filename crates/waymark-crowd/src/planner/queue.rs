//! The order in which requests for routes are served: the most urgent first, but every fourth turn
//! goes to the one that has waited longest. So a request waits for at most four turns for each that
//! is older, however many urgent ones follow it.
//!
//! The requests by slot are the state. The two orders are indexes into it, whose outdated entries
//! are skipped when they come up.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// One turn in so many goes by age.
const TURNS: u8 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Request {
    /// The lowest is the most urgent.
    rank: u32,
    /// The lowest is the oldest.
    ticket: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Queue {
    /// By slot.
    requests: Vec<Option<Request>>,
    next_ticket: u64,
    turn: u8,
    #[serde(skip)]
    len: usize,
    #[serde(skip)]
    by_rank: BinaryHeap<Reverse<(Request, u32)>>,
    /// Tickets and slots.
    #[serde(skip)]
    by_age: VecDeque<(u64, u32)>,
}

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The slots that wait, in order.
    pub(super) fn slots(&self) -> impl Iterator<Item = usize> {
        self.requests.iter().enumerate().filter_map(|(slot, request)| request.map(|_| slot))
    }

    pub(super) fn contains(&self, slot: u32) -> bool {
        self.request(slot).is_some()
    }

    fn request(&self, slot: u32) -> Option<Request> {
        *self.requests.get(slot as usize)?
    }

    /// Makes room for every slot to wait at once, beside as many outdated entries.
    pub(super) fn reserve(&mut self, slots: usize) {
        self.requests.resize(slots.max(self.requests.len()), None);
        let room = 2 * self.requests.len();
        self.by_rank.reserve(room.saturating_sub(self.by_rank.len()));
        self.by_age.reserve(room.saturating_sub(self.by_age.len()));
    }

    /// A lower `distance` is more urgent. One who waits already keeps its age.
    pub(super) fn push(&mut self, slot: u32, distance: f32) {
        self.reserve(slot as usize + 1);
        if self.by_rank.len().max(self.by_age.len()) >= 2 * self.requests.len() {
            self.rebuild_indexes();
        }
        let earlier = self.request(slot);
        let ticket = earlier.map_or(self.next_ticket, |earlier| earlier.ticket);
        // The bits of floats that are not negative sort as the floats do.
        let request = Request { rank: distance.to_bits(), ticket };
        if earlier.is_none() {
            self.by_age.push_back((ticket, slot));
            (self.next_ticket, self.len) = (ticket.wrapping_add(1), self.len + 1);
        }
        if earlier != Some(request) {
            self.by_rank.push(Reverse((request, slot)));
            self.requests[slot as usize] = Some(request);
        }
    }

    pub(super) fn pop(&mut self) -> Option<u32> {
        let slot = if self.turn == TURNS - 1 { self.pop_oldest() } else { self.pop_most_urgent() }?;
        self.turn = self.turn.wrapping_add(1) % TURNS;
        self.remove(slot);
        Some(slot)
    }

    fn pop_oldest(&mut self) -> Option<u32> {
        loop {
            let (ticket, slot) = self.by_age.pop_front()?;
            if self.request(slot).is_some_and(|request| request.ticket == ticket) {
                return Some(slot);
            }
        }
    }

    fn pop_most_urgent(&mut self) -> Option<u32> {
        loop {
            let Reverse((request, slot)) = self.by_rank.pop()?;
            if self.request(slot) == Some(request) {
                return Some(slot);
            }
        }
    }

    pub(super) fn remove(&mut self, slot: u32) {
        if self.requests.get_mut(slot as usize).and_then(Option::take).is_some() {
            self.len -= 1;
        }
        if self.len == 0 {
            self.by_rank.clear();
            self.by_age.clear();
        }
    }

    /// Leaves one entry in each index for each request.
    pub(super) fn rebuild_indexes(&mut self) {
        let waiting = self.requests.iter().zip(0..);
        let waiting = waiting.filter_map(|(&request, slot)| Some((request?, slot)));
        self.by_rank.clear();
        self.by_rank.extend(waiting.clone().map(Reverse));
        self.by_age.clear();
        self.by_age.extend(waiting.map(|(request, slot)| (request.ticket, slot)));
        self.by_age.make_contiguous().sort_unstable();
        self.len = self.by_age.len();
    }
}
