//! The index that point and box queries search: exact polygon bounds, four to a node.
//!
//! A node's four boxes are tested at once. Polygons are met in the order given at construction.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use glam::Vec4;

use super::{TileHeader, bv_tree};
use crate::Vec3;
use crate::bounds::Bounds;

const LEAF: u32 = 1 << 31;

#[derive(Debug, Clone, PartialEq)]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    /// A node's index, or a polygon's with `LEAF` set.
    children: [u32; 4],
}

impl Node {
    /// Unused lanes touch no finite box.
    const EMPTY: Self =
        Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [0; 4] };

    /// A bit for each child that touches the box.
    #[inline]
    fn touching(&self, area: &Bounds) -> u32 {
        let on = |axis: usize| {
            self.min[axis].cmple(Vec4::splat(area.max[axis]))
                & self.max[axis].cmpge(Vec4::splat(area.min[axis]))
        };
        (on(0) & on(1) & on(2)).bitmask()
    }

    /// Each child's squared distance from `p` in plan view, less `slack` on each axis.
    #[inline]
    fn distances(&self, p: Vec3, slack: f32) -> [f32; 4] {
        let gap = |axis: usize| {
            ((self.min[axis] - p[axis]).max(p[axis] - self.max[axis]) - slack).max(Vec4::ZERO)
        };
        (gap(0) * gap(0) + gap(2) * gap(2)).to_array()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct BoxTree {
    nodes: Vec<Node>,
}

impl BoxTree {
    /// Indexes the polygons in `order`, in which neighbours should be near each other.
    pub(super) fn new(order: &[u32], bounds: &[Bounds]) -> (Self, Bounds) {
        let mut tree = Self { nodes: Vec::with_capacity(order.len() / 2 + 1) };
        let all = tree.push_node(order, bounds);
        (tree, all)
    }

    /// Indexes boxes that come in no useful order.
    pub(crate) fn over(bounds: &[Bounds]) -> Self {
        let all = bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let bv_quant_factor = f32::from(u16::MAX) / (all.max - all.min).max_element();
        let frame = TileHeader { bmin: all.min, bv_quant_factor, ..TileHeader::default() };
        Self::new(&bv_tree::leaf_order(&bv_tree::build(&frame, bounds), bounds.len()), bounds).0
    }

    fn push_node(&mut self, order: &[u32], bounds: &[Bounds]) -> Bounds {
        let at = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let (low, high) = halves(order);
        let (low, high) = (halves(low), halves(high));
        let mut all = Bounds::EMPTY;
        for (lane, quarter) in [low.0, low.1, high.0, high.1].into_iter().enumerate() {
            let (child, extent) = match *quarter {
                [] => continue,
                [polygon] => (polygon | LEAF, bounds[polygon as usize]),
                _ => (self.nodes.len() as u32, self.push_node(quarter, bounds)),
            };
            let node = &mut self.nodes[at];
            node.children[lane] = child;
            for axis in 0..3 {
                node.min[axis][lane] = extent.min[axis];
                node.max[axis][lane] = extent.max[axis];
            }
            all = all.union(extent);
        }
        all
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        crate::prefetch::prefetch_small(&self.nodes);
    }

    /// Calls `visit` with each polygon whose bounds touch `area`.
    #[inline]
    pub(crate) fn touching<B>(
        &self,
        area: &Bounds,
        visit: &mut impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.walk(0, area, visit)
    }

    fn walk<B>(
        &self,
        at: u32,
        area: &Bounds,
        visit: &mut impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let node = &self.nodes[at as usize];
        for lane in lanes(node.touching(area)) {
            match node.children[lane] {
                child if child & LEAF != 0 => visit((child ^ LEAF) as usize)?,
                child => self.walk(child, area, visit)?,
            }
        }
        ControlFlow::Continue(())
    }

    /// Like `touching`, but passes over whatever is farther from `center` in plan view than the
    /// squared distance `limit`, which `visit` lowers as it finds nearer polygons.
    #[inline]
    pub(crate) fn nearer(
        &self,
        area: &Bounds,
        center: Vec3,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        self.walk_nearer(0, area, center, limit, visit);
    }

    fn walk_nearer(
        &self,
        at: u32,
        area: &Bounds,
        center: Vec3,
        limit: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        let node = &self.nodes[at as usize];
        let distances = node.distances(center, crate::plan::slack(center));
        for lane in lanes(node.touching(area)) {
            match node.children[lane] {
                _ if distances[lane] > *limit => {}
                child if child & LEAF != 0 => visit((child ^ LEAF) as usize, limit),
                child => self.walk_nearer(child, area, center, limit, visit),
            }
        }
    }
}

fn halves(order: &[u32]) -> (&[u32], &[u32]) {
    order.split_at(order.len() / 2)
}

#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 4);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
