//! A sparse array whose clones share storage.
//!
//! Entries live in leaves of 16 under branches of 128. A write copies only the leaf and the branch
//! above it, and only if a clone still uses them.

use alloc::sync::Arc;
use alloc::vec::Vec;

/// Copying a leaf counts a reference to each entry, and each of those is a cache miss.
const LEAF: usize = 16;
const BRANCH: usize = 128;

type Leaf<T> = [T; LEAF];
type Branch<T> = [Option<Arc<Leaf<T>>>; BRANCH];

#[derive(Clone, Default)]
pub(crate) struct SharedTable<T> {
    branches: Vec<Option<Arc<Branch<T>>>>,
}

impl<T: Clone + Default> SharedTable<T> {
    /// `None` stands for a default entry that has no storage yet.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        Some(&self.leaf(index / LEAF)?[index % LEAF])
    }

    #[inline]
    fn leaf(&self, leaf: usize) -> Option<&Arc<Leaf<T>>> {
        self.branches.get(leaf / BRANCH)?.as_ref()?[leaf % BRANCH].as_ref()
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        let (branch, leaf) = (index / LEAF / BRANCH, index / LEAF % BRANCH);
        if self.branches.len() <= branch {
            self.branches.resize(branch + 1, None);
        }
        let branch =
            self.branches[branch].get_or_insert_with(|| Arc::new([const { None }; BRANCH]));
        let leaf = Arc::make_mut(branch)[leaf]
            .get_or_insert_with(|| Arc::new(core::array::from_fn(|_| T::default())));
        &mut Arc::make_mut(leaf)[index % LEAF]
    }

    /// The entries that have storage, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        let leaves = self.branches.iter().flatten().flat_map(|branch| branch.iter().flatten());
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
        let branch = |table: &'a Self, at: usize| table.branches.get(at).and_then(Option::as_ref);
        (0..self.branches.len().max(other.branches.len()))
            .filter(move |&at| !same(branch(self, at), branch(other, at)))
            .flat_map(|at| at * BRANCH..(at + 1) * BRANCH)
            .filter(|&leaf| !same(self.leaf(leaf), other.leaf(leaf)))
            .flat_map(|leaf| leaf * LEAF..(leaf + 1) * LEAF)
            .map(|index| [self.get(index), other.get(index)])
    }
}
