//! A binary heap of nodes whose totals can be lowered.
//!
//! Equal totals come out in the order in which Detour's heap yields them. That order is a product
//! of how the heap moves its entries, so the moves are the same: a pop lifts the cheaper child all
//! the way down to a leaf, and the last entry then rises from there.

use alloc::vec::Vec;
use core::cell::Cell;

/// The place of a node that is not in the heap.
const ABSENT: u32 = 0;

/// Aligned so that it moves as one word.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(8))]
struct Entry {
    /// The bits of a float that is not negative, which sort as it does.
    total: u32,
    node: u32,
}

impl Entry {
    /// Sits above the root, where it stops whatever rises.
    const CEILING: Self = Self { total: 0, node: u32::MAX };
    /// Fills the last level, so that every step down has two children to compare.
    const PADDING: Self = Self { total: u32::MAX, node: u32::MAX };
}

#[derive(Debug, Clone, Default)]
pub(crate) struct OpenList {
    /// The root is at 1 and the last entry at `len`. Its length is 0 or a power of two.
    heap: Vec<Entry>,
    len: usize,
    /// By node: its place, or one below it. Lifting an entry leaves this true, so a pop, which is
    /// most of the work, need not write here.
    places: Vec<u32>,
}

impl OpenList {
    pub(crate) fn clear(&mut self) {
        self.heap.iter_mut().skip(1).take(self.len).for_each(|entry| *entry = Entry::PADDING);
        self.len = 0;
        self.places.clear();
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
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
        let hole = self.append();
        self.rise(hole, entry);
    }

    /// Counts a node that is never to be expanded.
    #[inline(always)]
    pub(crate) fn skip_new(&mut self) {
        self.places.push(ABSENT);
    }

    /// Lowers a node's total, and puts it back if it was popped.
    #[inline(always)]
    pub(crate) fn lower(&mut self, node: u32, total: f32) {
        let mut hole = self.places[node as usize] as usize;
        while hole != 0 && self.heap[hole].node != node {
            hole /= 2;
        }
        if hole == 0 {
            hole = self.append();
        }
        self.rise(hole, Entry { total: total.to_bits(), node });
    }

    /// The node that [`pop`](Self::pop) would return.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<u32> {
        (self.len > 0).then(|| self.heap[1].node)
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u32> {
        let top = self.peek()?;
        self.places[top as usize] = ABSENT;
        let last = core::mem::replace(&mut self.heap[self.len], Entry::PADDING);
        self.len -= 1;
        let Some(depth) = self.len.checked_ilog2() else { return Some(top) };
        let cells = Cell::from_mut(&mut self.heap[..]).as_slice_of_cells();
        let (children, _) = cells.as_chunks::<2>();
        // Counting levels lets the processor foresee the end of the loop.
        let (mut hole, mut vacant) = (1, &cells[1]);
        for _ in 0..depth {
            let pair = &children[hole];
            let side = usize::from(pair[0].get().total > pair[1].get().total);
            vacant.set(pair[side].get());
            (hole, vacant) = (2 * hole + side, &pair[side]);
        }
        // A step into the padding moved nothing but padding.
        hole >>= usize::from(hole > self.len);
        // The last entry rises by one place or none, mostly. That much is done without a branch.
        let parent = cells[hole / 2].get();
        cells[hole].set(parent);
        if let Some(place) = self.places.get_mut(parent.node as usize) {
            *place = hole as u32;
        }
        self.rise(hole >> usize::from(parent.total > last.total), last);
        Some(top)
    }

    /// A new last place.
    #[inline(always)]
    fn append(&mut self) -> usize {
        self.len += 1;
        if self.len >= self.heap.len() {
            self.grow();
        }
        self.len
    }

    #[cold]
    fn grow(&mut self) {
        self.heap.resize((2 * self.heap.len()).max(64), Entry::PADDING);
        self.heap[0] = Entry::CEILING;
    }

    #[inline(always)]
    fn rise(&mut self, mut hole: usize, entry: Entry) {
        let (cells, places) =
            (Cell::from_mut(&mut self.heap[..]).as_slice_of_cells(), &mut self.places[..]);
        let mut vacant = &cells[hole];
        loop {
            let parent = &cells[hole / 2];
            if parent.get().total <= entry.total {
                break;
            }
            places[parent.get().node as usize] = hole as u32;
            vacant.set(parent.get());
            (hole, vacant) = (hole / 2, parent);
        }
        vacant.set(entry);
        places[entry.node as usize] = hole as u32;
    }
}
