//! One row of a heightfield, and how a new span joins a column.
//!
//! Most columns hold one span, so each column's lowest span sits in place, in an array as wide as
//! the row. Higher spans follow in the same array, chained by index. Rows own their memory, which
//! lets threads fill them apart.

use alloc::vec::Vec;

use crate::NULL_AREA;

/// The ceiling above a column's highest span.
pub(crate) const SKY: u16 = u16::MAX;

/// The end of a chain. Index 0 is a lowest span, which follows nothing.
const END: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub(crate) min: u16,
    pub(crate) max: u16,
    /// The top and area of the highest walkable fragment in the span, buried or not.
    ground: u16,
    ground_area: u8,
    pub(crate) area: u8,
    next: u32,
}

impl Node {
    /// Joining anything with this gives that thing back.
    pub(crate) const EMPTY: Self =
        Self { min: SKY, max: 0, ground: 0, ground_area: NULL_AREA, area: NULL_AREA, next: END };

    #[inline]
    pub(crate) fn new(min: u16, max: u16, area: u8) -> Self {
        let ground = if area == NULL_AREA { 0 } else { max };
        Self { min, max, ground, ground_area: area, area, next: END }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.max == 0
    }

    #[inline]
    pub(crate) fn is_highest(&self) -> bool {
        self.next == END
    }

    /// A filter's verdict replaces what the fragments said.
    #[inline]
    pub(crate) fn set_area(&mut self, area: u8) {
        *self = Self { next: self.next, ..Self::new(self.min, self.max, area) };
    }

    /// Joins `old` into this newer span, and takes its place in the chain.
    #[inline(always)]
    fn absorb<const COMPAT: bool>(&mut self, old: Self, threshold: i32) {
        (self.min, self.max, self.next) = (self.min.min(old.min), self.max.max(old.max), old.next);
        let near_top = |top: u16| i32::from(self.max - top) <= threshold;
        if COMPAT {
            // Recast keeps the newer area however deeply it is buried.
            self.area = self.area.max(if near_top(old.max) { old.area } else { NULL_AREA });
        } else {
            // A maximum is the same in any order of fragments.
            let rank = |node: &Self| u32::from(node.ground) << 8 | u32::from(node.ground_area);
            let highest = rank(self).max(rank(&old));
            let (ground, ground_area) = ((highest >> 8) as u16, highest as u8);
            self.area = if near_top(ground) { ground_area } else { NULL_AREA };
            (self.ground, self.ground_area) = (ground, ground_area);
        }
    }
}

/// Holds no memory until something is added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    nodes: Vec<Node>,
    /// The chain of nodes that joining has set free.
    free: u32,
}

impl Row {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.free = END;
    }

    /// Makes the row ready for [`add`](Self::add).
    #[inline]
    pub(crate) fn open(&mut self, width: usize) {
        if self.nodes.is_empty() {
            self.nodes.resize(width, Node::EMPTY);
        }
    }

    /// The lowest span of each column, or nothing if the row was never opened.
    #[inline]
    pub(crate) fn lowest(&self, width: usize) -> &[Node] {
        self.nodes.get(..width).unwrap_or_default()
    }

    /// Every span in no order, among empty and unwalkable fillers.
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(super) fn node_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index]
    }

    /// The span above `node`, with its index.
    #[inline]
    pub(crate) fn above(&self, node: &Node) -> Option<(usize, &Node)> {
        (!node.is_highest()).then(|| (node.next as usize, &self.nodes[node.next as usize]))
    }

    #[inline]
    pub(crate) fn column(&self, x: usize) -> impl Iterator<Item = &Node> {
        let lowest = self.nodes.get(x).filter(|node| !node.is_empty());
        core::iter::successors(lowest, |node| self.above(node).map(|(_, above)| above))
    }

    /// Calls `visit` with each span that has one above it, and that one, from the bottom up.
    #[inline]
    pub(super) fn for_each_stacked(
        &mut self,
        width: usize,
        mut visit: impl FnMut(bool, &mut Node, &mut Node),
    ) {
        if self.nodes.len() <= width {
            return;
        }
        for x in 0..width {
            let mut at = x;
            while let next @ 1.. = self.nodes[at].next as usize {
                if let Ok([lower, upper]) = self.nodes.get_disjoint_mut([at, next]) {
                    visit(at == x, lower, upper);
                }
                at = next;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn add<const COMPAT: bool>(&mut self, x: usize, mut new: Node, threshold: i32) {
        let lowest = &mut self.nodes[x];
        let touches = (lowest.min <= new.max) & (new.min <= lowest.max);
        // One test without branches covers both usual cases: an empty column, and one span to join.
        if lowest.is_highest() & (touches | lowest.is_empty()) {
            new.absorb::<COMPAT>(*lowest, threshold);
            *lowest = new;
        } else {
            self.add_to_stack::<COMPAT>(x, new, threshold);
        }
    }

    #[inline]
    fn add_to_stack<const COMPAT: bool>(&mut self, mut at: usize, mut new: Node, threshold: i32) {
        let mut old = self.nodes[at];
        while old.max < new.min {
            if old.is_highest() {
                self.nodes[at].next = self.store(new);
                return;
            }
            at = old.next as usize;
            old = self.nodes[at];
        }
        if old.min > new.max {
            new.next = self.store(old);
        } else {
            new.absorb::<COMPAT>(old, threshold);
            while let Some((index, &above)) =
                self.above(&new).filter(|(_, above)| above.min <= new.max)
            {
                new.absorb::<COMPAT>(above, threshold);
                self.nodes[index] = Node { next: self.free, ..Node::EMPTY };
                self.free = index as u32;
            }
        }
        self.nodes[at] = new;
    }

    #[inline]
    fn store(&mut self, node: Node) -> u32 {
        if self.free == END {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        }
        let index = self.free;
        self.free = core::mem::replace(&mut self.nodes[index as usize], node).next;
        index
    }
}
