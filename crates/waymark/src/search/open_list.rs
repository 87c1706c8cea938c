//! A binary heap of nodes that knows where each one is.
//!
//! Equal totals come out in the order in which Detour's heap yields them. That order is a product
//! of how the heap moves its entries, so the moves are the same: a pop lifts the cheaper child all
//! the way down to a leaf, and the last entry then rises from there.

use alloc::vec::Vec;

/// The place of a node that is not in the heap.
const ABSENT: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
struct Entry {
    /// The bits of a float that is not negative, which sort as it does.
    total: u32,
    node: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct OpenList {
    heap: Vec<Entry>,
    places: Vec<u32>,
}

impl OpenList {
    pub(crate) fn clear(&mut self) {
        self.heap.clear();
        self.places.clear();
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    #[inline(always)]
    pub(crate) fn contains(&self, node: u32) -> bool {
        self.places[node as usize] != ABSENT
    }

    /// Adds the next node. Nodes are numbered from 0 in the order of these calls.
    #[inline(always)]
    pub(crate) fn push_new(&mut self, total: f32) {
        let entry = Entry { total: total.to_bits(), node: self.places.len() as u32 };
        self.places.push(ABSENT);
        self.heap.push(entry);
        self.rise(self.heap.len() - 1, entry);
    }

    /// Lowers a node's total, and puts it back if it was popped.
    #[inline(always)]
    pub(crate) fn lower(&mut self, node: u32, total: f32) {
        let entry = Entry { total: total.to_bits(), node };
        let mut place = self.places[node as usize] as usize;
        if place == ABSENT as usize {
            place = self.heap.len();
            self.heap.push(entry);
        }
        self.rise(place, entry);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u32> {
        let top = self.heap.first()?.node;
        let last = self.heap.pop()?;
        let (heap, places) = (&mut self.heap[..], &mut self.places[..]);
        if let Some(depth) = heap.len().checked_ilog2() {
            let mut lift = |heap: &mut [Entry], hole: usize, child: usize| {
                heap[hole] = heap[child];
                places[heap[hole].node as usize] = hole as u32;
                child
            };
            // Counting the full levels lets the processor foresee the end of the loop.
            let mut hole = 0;
            for _ in 1..depth {
                let child = 2 * hole + 1;
                hole = lift(
                    heap,
                    hole,
                    child + usize::from(heap[child].total > heap[child + 1].total),
                );
            }
            // The last level may lack one child or both. Then the hole stands in, which changes nothing.
            heap[hole] = last;
            let [child, sibling] = [1, 2].map(|step| {
                core::hint::select_unpredictable(
                    2 * hole + step < heap.len(),
                    2 * hole + step,
                    hole,
                )
            });
            let prefers_sibling = (sibling != hole) & (heap[child].total > heap[sibling].total);
            hole = lift(heap, hole, child + usize::from(prefers_sibling));
            self.rise(hole, last);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    #[inline(always)]
    fn rise(&mut self, mut hole: usize, entry: Entry) {
        let (heap, places) = (&mut self.heap[..], &mut self.places[..]);
        while hole > 0 {
            let parent = heap[(hole - 1) / 2];
            if parent.total <= entry.total {
                break;
            }
            heap[hole] = parent;
            places[parent.node as usize] = hole as u32;
            hole = (hole - 1) / 2;
        }
        heap[hole] = entry;
        places[entry.node as usize] = hole as u32;
    }
}
