//! A hash map from grid cells to sorted lists of values, whose clones share storage.
//!
//! Nothing that it returns depends on the hash: ranges are visited row by row.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::table::{Revocable, SharedTable};

pub(crate) type Cell = [i32; 2];

/// The lowest and the highest cell of a rectangle.
pub(crate) type CellRange = [Cell; 2];

/// Sorted by cell and value.
type Bucket<T> = Arc<[(Cell, T)]>;

#[derive(Clone)]
pub(crate) struct CellMap<T> {
    buckets: SharedTable<Option<Bucket<T>>>,
    /// There are 2 to the power of this many buckets.
    bits: u32,
    len: usize,
    /// Holds every cell that ever had a value.
    extent: CellRange,
    /// `bits` and `len` before the current edit.
    saved: (u32, usize),
}

impl<T: Copy> Revocable for CellMap<T> {
    fn begin(&mut self) {
        self.saved = (self.bits, self.len);
        self.buckets.begin();
    }

    fn end(&mut self, keep: bool) {
        if !keep {
            (self.bits, self.len) = self.saved;
        }
        self.buckets.end(keep);
    }
}

impl<T: Copy + Ord> CellMap<T> {
    pub(super) fn new() -> Self {
        Self {
            buckets: SharedTable::default(),
            bits: 6,
            len: 0,
            extent: [[i32::MAX; 2], [i32::MIN; 2]],
            saved: (0, 0),
        }
    }

    #[inline]
    fn bucket_of(&self, [x, z]: Cell) -> usize {
        let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (z as u32).wrapping_mul(0xC13F_A9A9);
        (mixed >> (u32::BITS - self.bits)) as usize
    }

    #[inline]
    fn bucket(&self, cell: Cell) -> &[(Cell, T)] {
        self.buckets.get(self.bucket_of(cell)).and_then(Option::as_deref).unwrap_or(&[])
    }

    fn entries(&self) -> impl Iterator<Item = (Cell, T)> {
        self.buckets.iter().flatten().flat_map(|bucket| bucket.iter().copied())
    }

    /// The values of one cell, in ascending order.
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> impl DoubleEndedIterator<Item = T> + Clone {
        self.bucket(cell).iter().filter(move |entry| entry.0 == cell).map(|entry| entry.1)
    }

    pub(super) fn insert(&mut self, cell: Cell, value: T) {
        if self.len >= 1 << (self.bits - 1) && self.bits < 28 {
            self.grow();
        }
        let bucket = self.bucket(cell);
        let (before, after) =
            bucket.split_at(bucket.partition_point(|entry| *entry < (cell, value)));
        let bucket = before.iter().chain(&[(cell, value)]).chain(after).copied().collect();
        *self.buckets.get_mut(self.bucket_of(cell)) = Some(bucket);
        let [low, high] = self.extent;
        self.extent = [[0, 1].map(|i| low[i].min(cell[i])), [0, 1].map(|i| high[i].max(cell[i]))];
        self.len += 1;
    }

    fn grow(&mut self) {
        let entries: Vec<_> = self.entries().collect();
        for &(cell, _) in &entries {
            *self.buckets.get_mut(self.bucket_of(cell)) = None;
        }
        (self.bits, self.len) = (self.bits + 2, 0);
        entries.into_iter().for_each(|(cell, value)| self.insert(cell, value));
    }

    pub(super) fn remove(&mut self, cell: Cell, value: T) {
        let bucket = self.bucket(cell);
        let Ok(at) = bucket.binary_search(&(cell, value)) else { return };
        let rest = (bucket.len() > 1)
            .then(|| bucket[..at].iter().chain(&bucket[at + 1..]).copied().collect());
        *self.buckets.get_mut(self.bucket_of(cell)) = rest;
        self.len -= 1;
    }

    /// Visits the values in a rectangle, in time bounded by its area and by the map's size.
    #[inline]
    pub(crate) fn within<B>(
        &self,
        [low, high]: CellRange,
        mut visit: impl FnMut(T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let low = [0, 1].map(|i| low[i].max(self.extent[0][i]));
        let high = [0, 1].map(|i| high[i].min(self.extent[1][i]));
        if low[0] > high[0] || low[1] > high[1] {
            return ControlFlow::Continue(());
        }
        let [width, depth] = [0, 1].map(|i| u64::from(high[i].abs_diff(low[i])) + 1);
        if width.saturating_mul(depth) > 8 * self.len as u64 + 64 {
            return self
                .sparse_within([low, high])
                .into_iter()
                .try_for_each(|(_, value)| visit(value));
        }
        for row in 0..depth {
            for column in 0..width {
                let cell = [low[0].wrapping_add(column as i32), low[1].wrapping_add(row as i32)];
                self.at(cell).try_for_each(&mut visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[cold]
    fn sparse_within(&self, [low, high]: CellRange) -> Vec<(Cell, T)> {
        let inside = |(cell, _): &(Cell, T)| (0..2).all(|i| (low[i]..=high[i]).contains(&cell[i]));
        let mut found: Vec<_> = self.entries().filter(inside).collect();
        found.sort_unstable_by_key(|&([x, z], value)| (z, x, value));
        found
    }
}
