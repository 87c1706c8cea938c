//! Which of a tile's polygons belong to which gates. Most tiles have none, and pay one pointer.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::TileData;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct TileGates(Option<Arc<Members>>);

/// Pairs of a polygon and one of its gates, sorted. As two lists, a polygon's gates are a slice.
#[derive(Debug, PartialEq, Eq)]
struct Members {
    polygons: Vec<usize>,
    gates: Vec<u64>,
}

impl TileGates {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Sorted.
    #[inline]
    pub(crate) fn of(&self, polygon: usize) -> &[u64] {
        let Some(members) = &self.0 else { return &[] };
        let first = members.polygons.partition_point(|&other| other < polygon);
        let count = members.polygons[first..].partition_point(|&other| other == polygon);
        &members.gates[first..first + count]
    }

    /// Each polygon with each of its gates, sorted.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().flat_map(|all| all.polygons.iter().copied().zip(all.gates.iter().copied()))
    }
}

impl TileData {
    /// The same tile, in which just these polygons have these gates. They are locked until a mesh
    /// says otherwise. Each polygon must exist.
    pub(crate) fn with_gates(mut self, pairs: impl IntoIterator<Item = (usize, u64)>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        pairs.iter().for_each(|&(polygon, _)| self.tags[polygon].is_locked = true);
        let (polygons, gates): (Vec<_>, _) = pairs.into_iter().unzip();
        self.gates =
            TileGates((!polygons.is_empty()).then(|| Arc::new(Members { polygons, gates })));
        self
    }
}
