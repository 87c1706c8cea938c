//! A polygon and a test in, the edges that pass it out, as bits.
//!
//! All six lanes are tested, whatever the number of corners. A loop over the bits then mispredicts
//! about one branch a polygon, where a test inside a loop over the edges mispredicts one an edge.

use super::{Across, MAX_CORNERS, Polygon};

/// Some of a polygon's edges. It yields their indices in ascending order.
#[derive(Clone, Copy)]
pub(crate) struct EdgeSet(u32);

impl Polygon {
    /// The edges for which `test` holds of what lies across them.
    #[inline(always)]
    pub(crate) fn edges_where(&self, test: impl Fn(Across) -> bool) -> EdgeSet {
        self.edges_by_index(|edge| test(self.across[edge]))
    }

    /// The edges that say that they lead to polygon `other`.
    #[inline(always)]
    pub(crate) fn edges_towards(&self, other: usize) -> EdgeSet {
        self.edges_where(|across| match across {
            Across::Polygon(beyond) => beyond == other as u32,
            _ => false,
        })
    }

    /// `test` is also asked about the unused lanes.
    #[inline(always)]
    pub(super) fn edges_by_index(&self, test: impl Fn(usize) -> bool) -> EdgeSet {
        let mut bits = 0;
        for edge in 0..MAX_CORNERS {
            bits |= u32::from(test(edge)) << edge;
        }
        EdgeSet(bits & ((1 << usize::from(self.len).min(MAX_CORNERS)) - 1))
    }
}

impl EdgeSet {
    #[inline(always)]
    pub(crate) fn without(self, is_unwanted: impl Fn(usize) -> bool) -> Self {
        Self(self.fold(self.0, |bits, edge| bits & !(u32::from(is_unwanted(edge)) << edge)))
    }

    /// The first edge that `is_better`, or else the first.
    #[inline(always)]
    pub(crate) fn preferring(mut self, is_better: impl Fn(usize) -> bool) -> Option<usize> {
        let first = self.next()?;
        if self.0 == 0 || is_better(first) {
            return Some(first);
        }
        Some(self.find(|&edge| is_better(edge)).unwrap_or(first))
    }
}

impl Iterator for EdgeSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let edge = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        edge
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for EdgeSet {}
