//! Triangles in, convex polygons out, by merging across the longest edge that allows it (after
//! Hertel and Mehlhorn, 1983).
//!
//! The possible merges are kept in a list. After one is made, only those of the two polygons that
//! changed are worked out again.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Poly, PolyMesh};
use crate::outline::{after, before};
use crate::plan::distance_squared;

#[derive(Clone, Copy)]
struct Merge {
    length: i64,
    /// The two polygons, the lower index first, and the shared edge in each.
    polys: [usize; 2],
    edges: [usize; 2],
}

#[derive(Default)]
pub(super) struct PolyMerger {
    merges: Vec<Merge>,
    /// For each polygon, one hashed bit an edge. Most pairs share none, and need no closer look.
    edge_bits: Vec<u64>,
}

impl PolyMerger {
    pub(super) fn merge(&mut self, polys: &mut Vec<Poly>, mesh: &PolyMesh) {
        if mesh.max_corners == 3 {
            return;
        }
        self.merges.clear();
        self.edge_bits.clear();
        self.edge_bits.extend(polys.iter().map(edge_bits));
        for index in 1..polys.len() {
            self.find_merges(polys, mesh, index, 0..index);
        }
        while let Some(&Merge { polys: [kept, gone], edges, .. }) =
            self.merges.iter().min_by_key(|merge| (Reverse(merge.length), merge.polys))
        {
            polys[kept] = join([&polys[kept], &polys[gone]], edges);
            self.edge_bits[kept] = edge_bits(&polys[kept]);
            polys.swap_remove(gone);
            self.edge_bits.swap_remove(gone);
            let stale = |index: &usize| *index == kept || *index == gone || *index == polys.len();
            self.merges.retain(|merge| !merge.polys.iter().any(stale));
            self.find_merges(polys, mesh, kept, 0..polys.len());
            if gone < polys.len() {
                self.find_merges(polys, mesh, gone, 0..polys.len());
            }
        }
    }

    #[inline]
    fn find_merges(
        &mut self,
        polys: &[Poly],
        mesh: &PolyMesh,
        index: usize,
        others: core::ops::Range<usize>,
    ) {
        let bits = self.edge_bits[index];
        for (other, &other_bits) in others.clone().zip(&self.edge_bits[others]) {
            if bits & other_bits != 0 && other != index {
                self.merges.extend(find_merge(polys, mesh, [index.min(other), index.max(other)]));
            }
        }
    }
}

#[inline]
fn undirected((a, b): (u16, u16)) -> u32 {
    u32::from(a.min(b)) << 16 | u32::from(a.max(b))
}

fn edge_bits(poly: &Poly) -> u64 {
    poly.edges()
        .fold(0, |bits, edge| bits | 1 << (undirected(edge).wrapping_mul(0x9e37_79b1) >> 26))
}

fn find_merge(polys: &[Poly], mesh: &PolyMesh, pair: [usize; 2]) -> Option<Merge> {
    let [first, second] = pair.map(|index| &polys[index]);
    let (a, b) = (first.corners(), second.corners());
    if a.len() + b.len() - 2 > mesh.max_corners {
        return None;
    }
    let edge =
        |corners: &[u16], at: usize| undirected((corners[at], corners[after(at, corners.len())]));
    let [in_a, in_b] = (0..a.len()).rev().find_map(|in_a| {
        let wanted = edge(a, in_a);
        Some([in_a, (0..b.len()).find(|&in_b| edge(b, in_b) == wanted)?])
    })?;
    // Polygons that run along an edge the same way lie on each other, and Recast merges those too.
    if a[in_a] == b[in_b] && !mesh.frame.quirks.keeps_unsound_polygons() {
        return None;
    }
    let stays_convex = |own: &[u16], at: usize, other: &[u16], other_at: usize| {
        let beyond = other[after(after(other_at, other.len()), other.len())];
        mesh.is_convex([own[before(at, own.len())], own[at], beyond])
    };
    let length = distance_squared(mesh.point(a[in_a]), mesh.point(a[after(in_a, a.len())]));
    (length > 0 && stays_convex(a, in_a, b, in_b) && stays_convex(b, in_b, a, in_a))
        .then_some(Merge { length, polys: pair, edges: [in_a, in_b] })
}

/// The first polygon's area wins; a mix of regions is region 0.
fn join([a, b]: [&Poly; 2], [in_a, in_b]: [usize; 2]) -> Poly {
    fn after_edge(poly: &Poly, edge: usize) -> impl Iterator<Item = u16> {
        poly.corners()[edge + 1..].iter().chain(&poly.corners()[..edge]).copied()
    }
    let region = if a.region == b.region { a.region } else { 0 };
    Poly::new(after_edge(a, in_a).chain(after_edge(b, in_b)), region, a.area)
}
