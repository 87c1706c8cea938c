//! A hash map from grid cells to sorted lists of values, whose clones share storage.
//!
//! Nothing that it returns depends on the hash: ranges are visited row by row.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::table::{Revocable, SharedTable};
use crate::prefetch::prefetch;

pub(crate) type Cell = [i32; 2];

/// The lowest and the highest cell of a rectangle.
pub(crate) type CellRange = [Cell; 2];

/// In a longer bucket a cell is looked up, so that it does not pay for a crowded one beside it.
const LONG_BUCKET: usize = 16;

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
    pub(crate) fn new() -> Self {
        Self {
            buckets: SharedTable::default(),
            bits: 6,
            len: 0,
            extent: [[i32::MAX; 2], [i32::MIN; 2]],
            saved: (0, 0),
        }
    }

    #[inline]
    fn bucket(&self, cell: Cell) -> &[(Cell, T)] {
        self.buckets.get(bucket_of(cell, self.bits)).and_then(Option::as_deref).unwrap_or(&[])
    }

    /// Starts loading the way to a cell's bucket.
    #[inline]
    pub(super) fn prefetch_entry(&self, cell: Cell) {
        self.buckets.prefetch(bucket_of(cell, self.bits));
    }

    #[inline]
    pub(super) fn prefetch_bucket(&self, cell: Cell) {
        prefetch(self.bucket(cell).first());
    }

    fn entries(&self) -> impl Iterator<Item = (Cell, T)> {
        self.buckets.iter().flatten().flat_map(|bucket| bucket.iter().copied())
    }

    /// The values of one cell, in ascending order.
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> impl DoubleEndedIterator<Item = T> + Clone {
        let bucket = self.bucket(cell);
        let entries = if bucket.len() > LONG_BUCKET { Self::run_of(cell, bucket) } else { bucket };
        entries.iter().filter(move |entry| entry.0 == cell).map(|entry| entry.1)
    }

    #[cold]
    fn run_of(cell: Cell, bucket: &[(Cell, T)]) -> &[(Cell, T)] {
        let rest = &bucket[bucket.partition_point(|entry| entry.0 < cell)..];
        &rest[..rest.partition_point(|entry| entry.0 == cell)]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds all of the entries. Clones share buckets, so each that changes is copied, once.
    pub(crate) fn insert(&mut self, mut entries: Vec<(Cell, T)>) {
        let len = self.len + entries.len();
        let is_crowded = |bits: u32| len > 1 << (bits - 1) && bits < 28;
        if is_crowded(self.bits) {
            let known: Vec<_> = self.entries().collect();
            self.remove(known.clone());
            entries.extend(known);
            while is_crowded(self.bits) {
                self.bits += 2;
            }
        }
        for &(cell, _) in &entries {
            let [low, high] = self.extent;
            self.extent =
                [[0, 1].map(|i| low[i].min(cell[i])), [0, 1].map(|i| high[i].max(cell[i]))];
        }
        self.rewrite(entries, |bucket, added| {
            bucket.extend_from_slice(added);
            bucket.sort();
        });
    }

    pub(crate) fn remove(&mut self, entries: Vec<(Cell, T)>) {
        self.rewrite(entries, |bucket, gone| {
            bucket.retain(|entry| gone.binary_search(entry).is_err());
        });
    }

    /// Gives `change` each bucket that some of `entries` belong in, and those entries in order.
    fn rewrite(
        &mut self,
        mut entries: Vec<(Cell, T)>,
        change: impl Fn(&mut Vec<(Cell, T)>, &[(Cell, T)]),
    ) {
        let (bits, mut bucket) = (self.bits, Vec::new());
        entries.sort_unstable_by_key(|&entry| (bucket_of(entry.0, bits), entry));
        for group in entries.chunk_by(|a, b| bucket_of(a.0, bits) == bucket_of(b.0, bits)) {
            let stored = self.buckets.get_mut(bucket_of(group[0].0, bits));
            bucket.clear();
            bucket.extend_from_slice(stored.as_deref().unwrap_or_default());
            self.len -= bucket.len();
            change(&mut bucket, group);
            self.len += bucket.len();
            *stored = (!bucket.is_empty()).then(|| bucket[..].into());
        }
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

#[inline]
fn bucket_of([x, z]: Cell, bits: u32) -> usize {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (z as u32).wrapping_mul(0xC13F_A9A9);
    (mixed >> (u32::BITS - bits)) as usize
}
