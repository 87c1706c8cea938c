//! The label of each cluster's component, and the size of each component.

use alloc::vec::Vec;

use crate::nav_mesh::SharedTable;

/// Open components have even labels, and locked ones odd.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label(u32);

impl Label {
    /// Of a cluster that is in no component yet.
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(super) fn is_locked(self) -> bool {
        self.0 % 2 == 1
    }

    /// Its place among the open labels, or among the locked ones.
    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0 / 2
    }
}

impl Default for Label {
    fn default() -> Self {
        Self::NONE
    }
}

/// The numbers of one kind of label.
#[derive(Clone, Default)]
struct Numbers {
    /// Every number is below this.
    limit: u32,
    /// Those below it that are not in use, in order.
    unused: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Labels {
    by_cluster: SharedTable<Label>,
    /// By label: how many clusters bear it.
    sizes: SharedTable<u32>,
    open: Numbers,
    locked: Numbers,
}

impl Labels {
    #[inline]
    pub(super) fn of(&self, cluster: u32) -> Label {
        self.by_cluster.get(cluster as usize).copied().unwrap_or_default()
    }

    pub(super) fn size(&self, label: Label) -> u32 {
        self.sizes.get(label.0 as usize).copied().unwrap_or(0)
    }

    /// A label that no cluster bears. It must be given to one.
    pub(super) fn fresh(&mut self, is_locked: bool) -> Label {
        let Numbers { limit, unused } = if is_locked { &mut self.locked } else { &mut self.open };
        let number = unused.pop().unwrap_or(*limit);
        *limit = (*limit).max(number + 1);
        Label(2 * number + u32::from(is_locked))
    }

    /// The cluster's old label is free again if no other bears it.
    pub(super) fn set(&mut self, cluster: u32, label: Label) {
        let old = core::mem::replace(self.by_cluster.get_mut(cluster as usize), label);
        if label != Label::NONE {
            *self.sizes.get_mut(label.0 as usize) += 1;
        }
        if old != Label::NONE {
            *self.sizes.get_mut(old.0 as usize) -= 1;
            if self.size(old) == 0 {
                let Numbers { unused, .. } =
                    if old.is_locked() { &mut self.locked } else { &mut self.open };
                unused.insert(unused.partition_point(|&at| at < old.number()), old.number());
            }
        }
    }

    pub(super) fn open_count(&self) -> usize {
        self.open.limit as usize - self.open.unused.len()
    }

    /// How many of the open labels that are in use come before this one.
    pub(super) fn open_below(&self, label: Label) -> usize {
        label.number() as usize - self.open.unused.partition_point(|&at| at < label.number())
    }
}
