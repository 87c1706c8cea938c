//! Detour's bounding-volume tree: polygon boxes in whole cells, halved along the longest axis.
//!
//! Files carry it for C++ to search. Queries here take only the order of its leaves, which decides
//! ties, and search exact boxes instead (see `box_tree`).

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::TileHeader;
use crate::Vec3;
use crate::bounds::Bounds;

/// A node of the tree that Detour's files carry, in pre-order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[doc(alias = "dtBVNode")]
pub struct BVNode {
    pub(crate) min: [u16; 3],
    pub(crate) max: [u16; 3],
    /// A leaf's polygon, or minus the number of nodes in the subtree.
    pub(crate) index: i32,
}

impl BVNode {
    /// The box's corners, measured from [`TileHeader::bmin`] in steps of one over
    /// [`TileHeader::bv_quant_factor`].
    pub fn bounds(&self) -> ([u16; 3], [u16; 3]) {
        (self.min, self.max)
    }

    /// The index of a leaf's polygon.
    pub fn polygon(&self) -> Option<usize> {
        usize::try_from(self.index).ok()
    }

    /// The number of nodes in this subtree, itself included.
    pub fn subtree_len(&self) -> usize {
        if self.index < 0 { self.index.unsigned_abs() as usize } else { 1 }
    }
}

/// The tree over polygons with these bounds.
pub(super) fn build(header: &TileHeader, bounds: &[Bounds]) -> Vec<BVNode> {
    let quantise =
        |p: Vec3| ((p - header.bmin) * header.bv_quant_factor).to_array().map(|v| v as u16);
    let leaf =
        |(b, index): (&Bounds, i32)| BVNode { min: quantise(b.min), max: quantise(b.max), index };
    let mut leaves: Vec<_> = bounds.iter().zip(0..).map(leaf).collect();
    let mut nodes = Vec::with_capacity(2 * leaves.len());
    subdivide(&mut leaves, None, &mut nodes);
    nodes
}

fn subdivide(leaves: &mut [BVNode], sorted_by: Option<usize>, nodes: &mut Vec<BVNode>) {
    if leaves.len() <= 1 {
        return nodes.extend_from_slice(leaves);
    }
    let mut node = BVNode { min: [u16::MAX; 3], max: [0; 3], index: 1 - 2 * leaves.len() as i32 };
    for leaf in &*leaves {
        node.min = [0, 1, 2].map(|axis| node.min[axis].min(leaf.min[axis]));
        node.max = [0, 1, 2].map(|axis| node.max[axis].max(leaf.max[axis]));
    }
    nodes.push(node);
    let extent = |axis: usize| node.max[axis].saturating_sub(node.min[axis]);
    let axis = (1..3).fold(0, |best, axis| if extent(axis) > extent(best) { axis } else { best });
    if sorted_by != Some(axis) {
        leaves.sort_by_key(|leaf| leaf.min[axis]);
    }
    let (low, high) = leaves.split_at_mut(leaves.len() / 2);
    subdivide(low, Some(axis), nodes);
    subdivide(high, Some(axis), nodes);
}

/// Makes sure that the tree is safe to hand on to C++, which follows it blindly.
pub(super) fn check(nodes: &[BVNode], poly_count: usize) -> Result<(), String> {
    let strays = |&(at, node): &(usize, &BVNode)| {
        node.polygon().is_some_and(|p| p >= poly_count) || node.subtree_len() > nodes.len() - at
    };
    match nodes.iter().enumerate().find(strays) {
        Some((at, node)) => Err(format!("BV node {at} has the index {}, out of range", node.index)),
        None => Ok(()),
    }
}

/// Every polygon once, in the order in which Detour would meet them.
pub(super) fn leaf_order(nodes: &[BVNode], poly_count: usize) -> Vec<u32> {
    if nodes.is_empty() {
        return (0..poly_count as u32).collect();
    }
    let mut seen = vec![false; poly_count];
    let mut order = Vec::with_capacity(poly_count);
    let candidates = nodes.iter().filter_map(BVNode::polygon).chain(0..poly_count);
    order.extend(candidates.filter(|&p| !core::mem::replace(&mut seen[p], true)).map(|p| p as u32));
    order
}
