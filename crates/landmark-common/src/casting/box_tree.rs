//! Boxes in, a bounding volume hierarchy over them out.
//!
//! A node is split at the middle of its boxes' centres, along the axis on which those spread most.

use alloc::vec::Vec;

use glam::Vec3;

use super::{Extent, Segment};

const LEAF_SIZE: usize = 4;

/// Finds the boxes that a segment passes.
#[derive(Debug, Default)]
pub struct BoxTree {
    /// Depth first, so a branch's first child follows it.
    nodes: Vec<Node>,
    /// The numbers of the boxes, leaf by leaf.
    numbers: Vec<u32>,
}

#[derive(Debug)]
struct Node {
    extent: Extent,
    /// A leaf's place in `numbers`, or a branch's second child.
    first: u32,
    /// 0 for a branch.
    len: u32,
}

struct Entry {
    extent: Extent,
    number: u32,
}

impl BoxTree {
    /// The boxes are numbered from 0 in this order.
    pub fn new(boxes: impl IntoIterator<Item = Extent>) -> Self {
        let numbered = boxes.into_iter().zip(0..=u32::MAX);
        let mut entries: Vec<_> =
            numbered.map(|(extent, number)| Entry { extent, number }).collect();
        let mut tree = Self::default();
        if !entries.is_empty() {
            tree.numbers.reserve_exact(entries.len());
            tree.add_node(&mut entries);
            tree.nodes.shrink_to_fit();
        }
        tree
    }

    /// The box around them all, if there are any.
    pub fn extent(&self) -> Option<Extent> {
        self.nodes.first().map(|root| root.extent)
    }

    /// Visits the numbers of the boxes that the segment passes up to `limit`, and some more, the nearer
    /// mostly first. `visit` may lower the limit.
    #[inline]
    pub fn cast(
        &self,
        segment: &Segment,
        limit: &mut f64,
        visit: &mut impl FnMut(usize, &mut f64),
    ) {
        if self.extent().is_some_and(|extent| segment.enters(extent, *limit).is_some()) {
            self.descend(0, segment, limit, visit);
        }
    }

    fn descend(
        &self,
        mut index: usize,
        segment: &Segment,
        limit: &mut f64,
        visit: &mut impl FnMut(usize, &mut f64),
    ) {
        while self.nodes[index].len == 0 {
            let children = [index + 1, self.nodes[index].first as usize];
            let enters = |child: usize| segment.enters(self.nodes[children[child]].extent, *limit);
            index = match [enters(0), enters(1)] {
                [None, None] => return,
                [Some(_), None] => children[0],
                [None, Some(_)] => children[1],
                [Some(first), Some(second)] => {
                    let nearer = usize::from(second < first);
                    self.descend(children[nearer], segment, limit, visit);
                    if first.max(second) > *limit as f32 {
                        return;
                    }
                    children[1 - nearer]
                }
            };
        }
        let Node { first, len, .. } = self.nodes[index];
        for &number in &self.numbers[first as usize..][..len as usize] {
            visit(number as usize, limit);
        }
    }

    /// Returns its extent.
    fn add_node(&mut self, entries: &mut [Entry]) -> Extent {
        let index = self.nodes.len();
        if entries.len() <= LEAF_SIZE {
            let extent = around(entries.iter().map(|entry| entry.extent));
            let (first, len) = (self.numbers.len() as u32, entries.len() as u32);
            self.nodes.push(Node { extent, first, len });
            self.numbers.extend(entries.iter().map(|entry| entry.number));
            return extent;
        }
        self.nodes.push(Node { extent: Extent::default(), first: 0, len: 0 });
        let (lower, upper) = split(entries);
        let lower = self.add_node(lower);
        self.nodes[index].first = self.nodes.len() as u32;
        self.nodes[index].extent = around([lower, self.add_node(upper)]);
        self.nodes[index].extent
    }
}

impl Entry {
    fn center(&self) -> Vec3 {
        self.extent.0.midpoint(self.extent.1)
    }
}

/// Neither part has less than a sixteenth, which keeps the tree shallow whatever the boxes are.
fn split(entries: &mut [Entry]) -> (&mut [Entry], &mut [Entry]) {
    let (min, max) = around(entries.iter().map(|entry| (entry.center(), entry.center())));
    let axis = (max - min).max_position();
    let (middle, mut lower) = (min.midpoint(max)[axis], 0);
    for at in 0..entries.len() {
        let is_lower = entries[at].center()[axis] < middle;
        entries.swap(at, lower);
        lower += usize::from(is_lower);
    }
    if lower.min(entries.len() - lower) <= entries.len() / 16 {
        lower = entries.len() / 2;
        entries.select_nth_unstable_by(lower, |a, b| a.center()[axis].total_cmp(&b.center()[axis]));
    }
    entries.split_at_mut(lower)
}

fn around(extents: impl IntoIterator<Item = Extent>) -> Extent {
    let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    extents.into_iter().fold(nothing, |all, (min, max)| (all.0.min(min), all.1.max(max)))
}
