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

    #[inline]
    fn bounds(&self) -> Bounds {
        let ([x, y, z], [far_x, far_y, far_z]) = (self.min, self.max);
        Bounds {
            min: Vec3::new(x.min_element(), y.min_element(), z.min_element()),
            max: Vec3::new(far_x.max_element(), far_y.max_element(), far_z.max_element()),
        }
    }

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
        let mut tree = Self { nodes: Vec::with_capacity(node_count(order.len())) };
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
        let mut child = |quarter: &[u32]| match *quarter {
            [] => (0, Bounds::EMPTY),
            [polygon] => (polygon | LEAF, bounds[polygon as usize]),
            _ => (self.nodes.len() as u32, self.push_node(quarter, bounds)),
        };
        let [a, b, c, d] = [child(low.0), child(low.1), child(high.0), child(high.1)];
        let node = Node {
            min: by_axis([a.1.min, b.1.min, c.1.min, d.1.min]),
            max: by_axis([a.1.max, b.1.max, c.1.max, d.1.max]),
            children: [a.0, b.0, c.0, d.0],
        };
        let all = node.bounds();
        self.nodes[at] = node;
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

#[inline]
fn by_axis([a, b, c, d]: [Vec3; 4]) -> [Vec4; 3] {
    let lanes = |axis: usize| Vec4::new(a[axis], b[axis], c[axis], d[axis]);
    [lanes(0), lanes(1), lanes(2)]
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

/// The nodes in a tree over this many polygons.
fn node_count(polygons: usize) -> usize {
    let quarters = (0..4).map(|quarter| (polygons + quarter) / 4);
    1 + quarters.filter(|&quarter| quarter > 1).map(node_count).sum::<usize>()
}
