//! Things that come, go and move in; those along a segment out.
//!
//! It is a persistent binary radix trie on Morton codes, which is also a bounding volume hierarchy (Karras,
//! "Maximizing Parallelism in the Construction of BVHs, Octrees, and k-d Trees", 2012). An edit replaces
//! the branches above one leaf. A node's box is worked out by the first ray that comes to it.

use std::sync::{Arc, OnceLock};

use landmark_common::casting::Segment;

use crate::Vec3;
use crate::item::Extent;

/// Places are told apart down to this fraction of a unit. Nearer ones only make the boxes less tight.
const STEPS_A_UNIT: f32 = 64.0;

pub(super) trait Spatial {
    /// `None` if no ray can meet it.
    fn extent(&self) -> Option<Extent>;
}

/// The Morton code of a place in plan view, and then a number that tells apart all that is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(u128);

impl Key {
    pub(super) fn new(place: Vec3, number: u64) -> Self {
        let [x, z] =
            [place.x, place.z].map(|at| spread(((at * STEPS_A_UNIT) as i32 ^ i32::MIN) as u32));
        Self(u128::from(x << 1 | z) << 64 | u128::from(number))
    }

    /// How many of their highest bits are the same.
    fn shared_bits(self, other: Self) -> u32 {
        (self.0 ^ other.0).leading_zeros()
    }

    /// The bit after so many of the highest.
    fn bit(self, depth: u32) -> usize {
        (self.0 >> (u128::BITS - 1 - depth)) as usize & 1
    }
}

/// Puts a zero before each bit.
fn spread(bits: u32) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (16, 0x0000_ffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    STEPS.iter().fold(bits.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

pub(super) struct Trie<T>(Option<Arc<Node<T>>>);

struct Node<T> {
    /// A leaf's own, or any that starts as all below the branch do.
    key: Key,
    contents: Contents<T>,
    extent: OnceLock<Option<Extent>>,
}

enum Contents<T> {
    Leaf(T),
    /// The keys below it share `depth` bits, and the next says which child has them.
    Branch {
        depth: u32,
        children: [Arc<Node<T>>; 2],
    },
}

impl<T: Spatial> Trie<T> {
    /// Replaces what has the same key.
    pub(super) fn insert(&mut self, key: Key, value: T) {
        let leaf = Node::new(key, Contents::Leaf(value));
        self.0 = Some(match &self.0 {
            Some(root) => root.with(leaf),
            None => leaf,
        });
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.0 = self.0.as_ref().and_then(|root| root.without(key));
    }

    /// Visits what has a box that the segment passes up to `limit`. `visit` may lower the limit.
    #[inline]
    pub(super) fn cast<'a>(
        &'a self,
        segment: &Segment,
        limit: &mut f64,
        visit: &mut impl FnMut(&'a T, &mut f64),
    ) {
        if let Some(root) = &self.0 {
            root.cast(segment, limit, visit);
        }
    }
}

impl<T: Spatial> Node<T> {
    fn new(key: Key, contents: Contents<T>) -> Arc<Self> {
        Arc::new(Self { key, contents, extent: OnceLock::new() })
    }

    /// The branch at which the keys of two nodes part.
    fn joining(a: Arc<Self>, b: Arc<Self>) -> Arc<Self> {
        let (key, depth) = (a.key, a.key.shared_bits(b.key));
        let children = if key.bit(depth) == 0 { [a, b] } else { [b, a] };
        Self::new(key, Contents::Branch { depth, children })
    }

    /// The child under which a key belongs and then the other, if it belongs under this node.
    fn children_for(&self, key: Key) -> Option<[&Arc<Self>; 2]> {
        let Contents::Branch { depth, children } = &self.contents else { return None };
        let side = key.bit(*depth);
        (self.key.shared_bits(key) >= *depth).then(|| [&children[side], &children[1 - side]])
    }

    fn with(self: &Arc<Self>, leaf: Arc<Self>) -> Arc<Self> {
        match self.children_for(leaf.key) {
            Some([child, other]) => Self::joining(child.with(leaf), other.clone()),
            None if self.key == leaf.key => leaf,
            None => Self::joining(self.clone(), leaf),
        }
    }

    fn without(self: &Arc<Self>, key: Key) -> Option<Arc<Self>> {
        let Some([child, other]) = self.children_for(key) else {
            return (self.key != key).then(|| self.clone());
        };
        Some(match child.without(key) {
            Some(rest) => Self::joining(rest, other.clone()),
            None => other.clone(),
        })
    }

    fn extent(&self) -> Option<Extent> {
        *self.extent.get_or_init(|| match &self.contents {
            Contents::Leaf(value) => value.extent(),
            Contents::Branch { children, .. } => {
                let extents = children.iter().filter_map(|child| child.extent());
                extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
        })
    }

    fn cast<'a>(
        &'a self,
        segment: &Segment,
        limit: &mut f64,
        visit: &mut impl FnMut(&'a T, &mut f64),
    ) {
        if self.extent().and_then(|extent| segment.enters(extent, *limit)).is_none() {
            return;
        }
        match &self.contents {
            Contents::Leaf(value) => visit(value, limit),
            Contents::Branch { children, .. } => {
                children.iter().for_each(|child| child.cast(segment, limit, visit));
            }
        }
    }
}

impl<T> Default for Trie<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Trie<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
