//! The open list: a ring of buckets (Dial, 1969), each as wide as the cheapest move.
//!
//! No cell can improve another in its own bucket, so a bucket needs no sorting. What lies beyond
//! the ring waits in a heap, and with a width of zero the heap is all that there is.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::grid::Arrival;

const RING: usize = 32;

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub index: u32,
    pub arrival: Arrival,
    pub distance: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Queue {
    ring: [Vec<Entry>; RING],
    beyond: BinaryHeap<Entry>,
    /// The distance in the middle of bucket 0.
    base: f64,
    buckets_per_unit: f64,
    current: i64,
}

impl Queue {
    /// Adds a cell before the search, at any distance.
    pub(super) fn seed(&mut self, index: usize, distance: f64) {
        self.beyond.push(Entry { index: index as u32, arrival: Arrival::UNKNOWN, distance });
    }

    pub(super) fn set_width(&mut self, width: f64) {
        self.buckets_per_unit = if width > 0.0 { (1.0 / width).min(f64::MAX) } else { f64::MAX };
    }

    /// Adds a cell that is no nearer than those taken last.
    #[inline]
    pub(super) fn push(&mut self, entry: Entry) {
        let bucket = self.bucket(entry.distance);
        if bucket < self.current + RING as i64 {
            self.ring[bucket as usize % RING].push(entry);
        } else {
            self.beyond.push(entry);
        }
    }

    /// Moves the nearest bucket that is not empty into `batch`; false if there is none.
    pub(super) fn take_nearest(&mut self, batch: &mut Vec<Entry>) -> bool {
        let filled = |&bucket: &i64| !self.ring[bucket as usize % RING].is_empty();
        let in_ring = (self.current..self.current + RING as i64).find(filled);
        self.current = match (in_ring, self.beyond.peek()) {
            (None, None) => return false,
            (Some(bucket), None) => bucket,
            (Some(bucket), Some(far)) => bucket.min(self.bucket(far.distance)),
            (None, Some(far)) => {
                self.base = far.distance;
                0
            }
        };
        batch.append(&mut self.ring[self.current as usize % RING]);
        while self.beyond.peek().is_some_and(|far| self.bucket(far.distance) <= self.current) {
            batch.extend(self.beyond.pop());
        }
        true
    }

    #[inline]
    fn bucket(&self, distance: f64) -> i64 {
        // From here on a float's bits count whole numbers, which is quicker than a saturating cast.
        const WHOLE: f64 = (1u64 << 52) as f64;
        ((distance - self.base) * self.buckets_per_unit + WHOLE).to_bits() as i64
            - WHOLE.to_bits() as i64
    }
}

/// The nearest is the greatest, since the heap gives that first.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.distance.total_cmp(&self.distance)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}
