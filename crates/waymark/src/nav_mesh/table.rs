//! A sparse array whose clones share storage.
//!
//! Entries live in leaves of 16 under branches of 64. A write copies only the leaf and the branch
//! above it, and only if a clone still uses them. Writes can be taken back without such a clone.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::prefetch::prefetch;

/// Copying a leaf counts a reference to each entry, and each of those is a cache miss.
const LEAF: usize = 16;
const BRANCH: usize = 64;

/// Branches from here on, past four million entries, are kept in a map. A file can name any slot,
/// and must not get memory for all those below it.
const NEAR_BRANCHES: usize = 4096;

/// The memory to take back so many writes is kept for the next edit.
const SMALL_EDIT: usize = 16;

type Leaf<T> = [T; LEAF];
type Branch<T> = [Option<Arc<Leaf<T>>>; BRANCH];

#[derive(Clone, Default)]
pub(crate) struct SharedTable<T> {
    near: Vec<Option<Arc<Branch<T>>>>,
    far: BTreeMap<usize, Option<Arc<Branch<T>>>>,
    is_editing: bool,
    /// During an edit, what each write has replaced.
    undo: Vec<(usize, T)>,
}

/// Storage whose changes can be taken back.
pub(super) trait Revocable {
    /// Starts to remember what is changed.
    fn begin(&mut self);
    /// Stops, and either keeps the changes or returns to how things were at `begin`.
    fn end(&mut self, keep: bool);
}

impl<T: Clone + Default> Revocable for SharedTable<T> {
    fn begin(&mut self) {
        self.is_editing = true;
    }

    fn end(&mut self, keep: bool) {
        self.is_editing = false;
        while let Some((index, old)) = self.undo.pop() {
            if !keep {
                *self.get_mut(index) = old;
            }
        }
        self.undo.shrink_to(SMALL_EDIT);
    }
}

impl<T: Clone + Default> SharedTable<T> {
    /// `None` stands for a default entry that has no storage yet.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        Some(&self.leaf(index / LEAF)?[index % LEAF])
    }

    /// Starts loading an entry, and the start of its leaf, beside which a write finds who shares it.
    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        if let Some(leaf) = self.leaf(index / LEAF) {
            prefetch(leaf.first());
            prefetch(leaf.get(index % LEAF));
        }
    }

    #[inline]
    fn leaf(&self, leaf: usize) -> Option<&Arc<Leaf<T>>> {
        self.branch(leaf / BRANCH)?[leaf % BRANCH].as_ref()
    }

    #[inline]
    fn branch(&self, at: usize) -> Option<&Arc<Branch<T>>> {
        self.near.get(at).map_or_else(|| self.far_branch(at), Option::as_ref)
    }

    #[cold]
    #[inline(never)]
    fn far_branch(&self, at: usize) -> Option<&Arc<Branch<T>>> {
        self.far.get(&at)?.as_ref()
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        let (branch, leaf) = (index / LEAF / BRANCH, index / LEAF % BRANCH);
        let branch = if branch < NEAR_BRANCHES {
            if branch >= self.near.len() {
                self.near.resize(branch + 1, None);
            }
            &mut self.near[branch]
        } else {
            self.far.entry(branch).or_default()
        };
        let branch = branch.get_or_insert_with(|| Arc::new([const { None }; BRANCH]));
        let leaf = Arc::make_mut(branch)[leaf]
            .get_or_insert_with(|| Arc::new(core::array::from_fn(|_| T::default())));
        let entry = &mut Arc::make_mut(leaf)[index % LEAF];
        if self.is_editing {
            self.undo.push((index, entry.clone()));
        }
        entry
    }

    /// The entries that have storage, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        let branches = self.near.iter().chain(self.far.values()).flatten();
        let leaves = branches.flat_map(|branch| branch.iter().flatten());
        leaves.flat_map(|leaf| leaf.iter())
    }

    /// Both tables' entries, wherever their storage is not shared. Equal entries may be among them.
    pub(crate) fn unshared<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = [Option<&'a T>; 2]> {
        fn same<U>(a: Option<&Arc<U>>, b: Option<&Arc<U>>) -> bool {
            a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
        }
        let only_theirs = other.far.keys().filter(|at| !self.far.contains_key(at));
        (0..self.near.len().max(other.near.len()))
            .chain(self.far.keys().chain(only_theirs).copied())
            .filter(|&at| !same(self.branch(at), other.branch(at)))
            .flat_map(|at| at * BRANCH..(at + 1) * BRANCH)
            .filter(|&leaf| !same(self.leaf(leaf), other.leaf(leaf)))
            .flat_map(|leaf| leaf * LEAF..(leaf + 1) * LEAF)
            .map(|index| [self.get(index), other.get(index)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_entries_are_found_listed_and_compared() {
        let (indices, mut table) = ([3, 5_000, 1 << 23, (1 << 28) - 2], SharedTable::default());
        indices.iter().rev().for_each(|&index| *table.get_mut(index) = index);
        assert!(indices.iter().all(|index| table.get(*index) == Some(index)));
        assert!(table.iter().filter(|&&entry| entry != 0).eq(&indices));

        let mut edited = table.clone();
        *edited.get_mut(1 << 27) = 1;
        for (a, b) in [(&table, &edited), (&edited, &table)] {
            assert_eq!(a.unshared(b).count(), LEAF);
        }
    }
}
