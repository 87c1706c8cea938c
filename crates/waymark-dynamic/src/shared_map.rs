//! An ordered map whose versions share storage, and can be compared at the cost of their differences.
//!
//! It is a persistent radix trie (Bagwell, "Ideal Hash Trees", 2001) with sixteen children to a branch.
//! A leaf hangs as high as its key's prefix is unique. An edit copies only the branches above it, so
//! a comparison skips every subtree that two versions still share.

use alloc::sync::Arc;
use alloc::vec;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

const DIGIT_BITS: u32 = 4;
const CHILDREN: usize = 1 << DIGIT_BITS;

/// A key as a number that sorts as it does. The highest bits should tell most keys apart.
pub(crate) trait Key: Copy {
    fn to_bits(self) -> u128;
    fn from_bits(bits: u128) -> Self;
}

/// A tile's x and z. Flipping the sign bit puts negative numbers first.
impl Key for [i32; 2] {
    fn to_bits(self) -> u128 {
        let [x, z] = self.map(|at| u128::from((at ^ i32::MIN) as u32));
        x << 96 | z << 64
    }

    fn from_bits(bits: u128) -> Self {
        [bits >> 96, bits >> 64].map(|at| at as i32 ^ i32::MIN)
    }
}

#[derive(Clone, Debug)]
enum Node<V> {
    Leaf(Arc<(u128, V)>),
    Branch(Arc<[Option<Self>; CHILDREN]>),
}

#[derive(Clone, Debug)]
pub(crate) struct SharedMap<K, V> {
    root: Option<Node<V>>,
    key: PhantomData<K>,
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self { root: None, key: PhantomData }
    }
}

impl<K: Key, V: Clone> SharedMap<K, V> {
    pub(crate) fn get(&self, key: K) -> Option<&V> {
        let (bits, mut node, mut depth) = (key.to_bits(), self.root.as_ref()?, 0);
        while let Node::Branch(children) = node {
            node = children[digit(bits, depth)].as_ref()?;
            depth += 1;
        }
        node.leaf().filter(|leaf| leaf.0 == bits).map(|leaf| &leaf.1)
    }

    /// Inserts, replaces or, with `None`, removes.
    pub(crate) fn set(&mut self, key: K, value: Option<V>) {
        if value.is_some() || self.get(key).is_some() {
            set(&mut self.root, 0, key.to_bits(), value);
        }
    }

    /// In the order of the keys.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.range(K::from_bits(0)..=K::from_bits(u128::MAX))
    }

    pub(crate) fn range(&self, keys: RangeInclusive<K>) -> impl Iterator<Item = (K, &V)> {
        let found = walk([self.root.as_ref(), None], keys.start().to_bits()..=keys.end().to_bits());
        found.filter_map(|(bits, [value, _])| Some((K::from_bits(bits), value?)))
    }

    /// In order, each key whose entry the two do not share, with its value here and in `other`.
    pub(crate) fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (K, [Option<&'a V>; 2])> {
        let found = walk([self.root.as_ref(), other.root.as_ref()], 0..=u128::MAX);
        found.map(|(bits, values)| (K::from_bits(bits), values))
    }
}

impl<V> Node<V> {
    fn leaf(&self) -> Option<&(u128, V)> {
        if let Self::Leaf(leaf) = self { Some(leaf) } else { None }
    }

    /// A leaf counts as a branch that has only that leaf, so that any two nodes can be compared.
    fn child(&self, depth: u32, at: usize) -> Option<&Self> {
        match self {
            Self::Leaf(leaf) => (digit(leaf.0, depth) == at).then_some(self),
            Self::Branch(children) => children[at].as_ref(),
        }
    }
}

fn digit(bits: u128, depth: u32) -> usize {
    (bits >> shift(depth)) as usize % CHILDREN
}

/// The bits of a key that are below the digit at this depth.
fn shift(depth: u32) -> u32 {
    u128::BITS - DIGIT_BITS * (depth + 1)
}

fn is_shared<V>(nodes: [Option<&Node<V>>; 2]) -> bool {
    match nodes {
        [None, None] => true,
        [Some(Node::Leaf(a)), Some(Node::Leaf(b))] => Arc::ptr_eq(a, b),
        [Some(Node::Branch(a)), Some(Node::Branch(b))] => Arc::ptr_eq(a, b),
        _ => false,
    }
}

fn set<V: Clone>(slot: &mut Option<Node<V>>, depth: u32, bits: u128, value: Option<V>) {
    if let Some(other) = slot.as_ref().and_then(Node::leaf).map(|leaf| leaf.0)
        && other != bits
    {
        let mut children = [const { None }; CHILDREN];
        children[digit(other, depth)] = slot.take();
        *slot = Some(Node::Branch(Arc::new(children)));
    }
    let Some(Node::Branch(children)) = slot else {
        *slot = value.map(|value| Node::Leaf(Arc::new((bits, value))));
        return;
    };
    let children = Arc::make_mut(children);
    set(&mut children[digit(bits, depth)], depth + 1, bits, value);
    let mut present = children.iter().flatten();
    if let (Some(only @ Node::Leaf(_)), None) = (present.next(), present.next()) {
        *slot = Some(only.clone());
    }
}

/// The leaves within `keys` that two tries do not share, in order.
fn walk<V>(
    roots: [Option<&Node<V>>; 2],
    keys: RangeInclusive<u128>,
) -> impl Iterator<Item = (u128, [Option<&V>; 2])> {
    let mut stack = if is_shared(roots) { vec![] } else { vec![(roots, 0, 0_u128)] };
    core::iter::from_fn(move || {
        loop {
            let (nodes, depth, prefix) = stack.pop()?;
            let bits = match nodes.map(|node| node.map(Node::leaf)) {
                [Some(Some(a)), Some(Some(b))] if a.0 == b.0 => Some(a.0),
                [Some(Some(only)), None] | [None, Some(Some(only))] => Some(only.0),
                _ => None,
            };
            match bits {
                Some(bits) if keys.contains(&bits) => {
                    return Some((bits, nodes.map(|node| Some(&node?.leaf()?.1))));
                }
                Some(_) => continue,
                None => (),
            }
            for at in (0..CHILDREN).rev() {
                let children = nodes.map(|node| node?.child(depth, at));
                let first = prefix | (at as u128) << shift(depth);
                let last = first | ((1 << shift(depth)) - 1);
                if !is_shared(children) && first <= *keys.end() && *keys.start() <= last {
                    stack.push((children, depth + 1, first));
                }
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use alloc::collections::{BTreeMap, BTreeSet};
    use alloc::vec::Vec;

    use recast_test_levels::Random;

    use super::*;

    #[test]
    fn it_follows_a_btree_and_tells_exactly_the_keys_that_were_set_since_any_version() {
        let (mut random, edges) = (Random::new(1), [i32::MIN, -17, -1, 0, 1, 15, 16, i32::MAX]);
        let (mut map, mut model) = (SharedMap::default(), BTreeMap::new());
        let mut versions = Vec::new();
        for step in 0..600 {
            let [key, low, high] = [(); 3].map(|()| [(); 2].map(|()| edges[random.below(8)]));
            let value = random.chance(0.5).then_some(step);
            map.set(key, value);
            model.remove(&key);
            model.extend(value.map(|value| (key, value)));
            versions.push((map.clone(), model.clone()));

            assert_eq!(map.get(low), model.get(&low));
            let within = model.iter().filter(|(key, _)| (low..=high).contains(*key));
            assert!(map.range(low..=high).eq(within.map(|(&key, value)| (key, value))));
            let (old_map, old) = &versions[random.below(versions.len())];
            let keys: BTreeSet<_> = model.keys().chain(old.keys()).collect();
            let pairs = keys.into_iter().map(|key| (*key, [model.get(key), old.get(key)]));
            assert!(map.differences(old_map).eq(pairs.filter(|(_, [now, then])| now != then)));
        }
        model.keys().for_each(|&key| map.set(key, None));
        assert!(map.root.is_none());
    }
}
