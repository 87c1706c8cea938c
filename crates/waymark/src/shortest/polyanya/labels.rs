//! Root-level pruning: of the paths that come to a vertex, only the shortest goes on.

use alloc::vec::Vec;

use super::trail::{Arrival, Trail};
use crate::shortest::graph::{LazyGraph, NONE, PortalEnd};
use crate::sparse_set::SparseSet;

/// A path loses to one that turns the other way only by more than this. Rounded corners along one line
/// differ by far less.
const MARGIN: f64 = 1e-5;

/// What paths compete for.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Vertex(u32),
    /// A vertex, for the paths that run along this portal.
    Along(PortalEnd),
}

/// Names an arrival, so that its task can be dropped if a better one has come by the time of its turn.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    label: u32,
    side: u8,
}

impl Ticket {
    /// That of the start, which has no rival.
    pub(super) const FIRST: Self = Self { label: NONE, side: 0 };
}

#[derive(Clone, Default)]
pub(super) struct Labels {
    places: SparseSet,
    /// For each of `places`, the best arrivals that turn left and right there.
    arrivals: Vec<[Arrival; 2]>,
}

impl Place {
    #[inline]
    fn key(self) -> u32 {
        match self {
            Self::Vertex(vertex) => 2 * vertex,
            Self::Along(end) => 2 * end.number() + 1,
        }
    }
}

impl Labels {
    pub(super) fn clear(&mut self) {
        self.places.clear();
        self.arrivals.clear();
    }

    /// Whether a clearly shorter path has come to a place.
    #[inline]
    pub(super) fn is_beaten(&self, place: Place, length: f64) -> bool {
        let arrivals = self.places.position(place.key()).map(|label| &self.arrivals[label]);
        arrivals.is_some_and(|arrivals| is_beaten(arrivals, length))
    }

    /// Records an arrival that turns to `side`, if it is the best so far.
    ///
    /// One of several equally long paths is enough. If only another of them could turn tautly towards
    /// some point, then this one has a shorter way to that point.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        (graph, trail): (&LazyGraph<'_>, &Trail),
        place: Place,
        side: usize,
        arrival: Arrival,
    ) -> Option<Ticket> {
        let label = self.places.position(place.key()).unwrap_or_else(|| {
            self.arrivals.push([Arrival::NEVER; 2]);
            self.places.push(place.key())
        });
        let known = &mut self.arrivals[label];
        if is_beaten(known, arrival.length) || !trail.prefers(graph, arrival, known[side]) {
            return None;
        }
        known[side] = arrival;
        Some(Ticket { label: label as u32, side: side as u8 })
    }

    /// Whether the arrival is still the best.
    #[inline]
    pub(super) fn holds(&self, ticket: Ticket, arrival: Arrival) -> bool {
        self.arrivals.get(ticket.label as usize).is_none_or(|known| {
            let best = known[usize::from(ticket.side) % 2];
            (best.step, best.length) == (arrival.step, arrival.length)
                && !is_beaten(known, arrival.length)
        })
    }
}

#[inline(always)]
fn is_beaten([left, right]: &[Arrival; 2], length: f64) -> bool {
    (left.length + MARGIN < length) | (right.length + MARGIN < length)
}
