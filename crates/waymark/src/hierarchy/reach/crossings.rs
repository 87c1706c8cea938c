//! The portals that are not free, filed under the components and the clusters at both ends.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use rpds::RedBlackTreeSetSync;

use super::labels::{Label, Labels};

/// A portal, by the ids of its clusters.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    Outward,
    Inward,
}

/// A crossing as seen from one of its clusters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct End {
    label: Label,
    direction: Direction,
    cluster: u32,
    other: u32,
}

/// A crossing must be taken out while the label of either of its clusters changes.
#[derive(Clone, Default)]
pub(super) struct Crossings {
    /// Those between open clusters.
    one_way: RedBlackTreeSetSync<End>,
    /// Those into or out of a locked cluster.
    gated: RedBlackTreeSetSync<End>,
    /// For pairs of open components: the crossings that have come, less those that have gone.
    balance: BTreeMap<[Label; 2], isize>,
}

impl Crossings {
    pub(super) fn insert(&mut self, crossing: Crossing, labels: &Labels) {
        let (set, ends) = self.file(crossing, labels, 1);
        ends.into_iter().for_each(|end| set.insert_mut(end));
    }

    /// Takes out all that start or end in a cluster, and returns them.
    pub(super) fn take(&mut self, cluster: u32, labels: &Labels) -> Vec<Crossing> {
        if self.one_way.is_empty() && self.gated.is_empty() {
            return Vec::new();
        }
        let beyond = |direction| self.beyond(labels.of(cluster), direction, [cluster; 2]);
        let outward = beyond(Direction::Outward).map(|to| Crossing { from: cluster, to });
        let inward = beyond(Direction::Inward).map(|from| Crossing { from, to: cluster });
        let taken: Vec<_> = outward.chain(inward).collect();
        for &crossing in &taken {
            let (set, ends) = self.file(crossing, labels, -1);
            ends.iter().for_each(|end| _ = set.remove_mut(end));
        }
        taken
    }

    /// Adds `change` to the balance, and returns where a crossing belongs and what stands for it there.
    fn file(
        &mut self,
        Crossing { from, to }: Crossing,
        labels: &Labels,
        change: isize,
    ) -> (&mut RedBlackTreeSetSync<End>, [End; 2]) {
        let [source, target] = [from, to].map(|cluster| labels.of(cluster));
        let ends = [
            End { label: source, direction: Direction::Outward, cluster: from, other: to },
            End { label: target, direction: Direction::Inward, cluster: to, other: from },
        ];
        if source.is_locked() || target.is_locked() {
            return (&mut self.gated, ends);
        }
        if source != target {
            *self.balance.entry([source, target]).or_default() += change;
        }
        (&mut self.one_way, ends)
    }

    /// Whether the edges between open components differ from those at the last call.
    pub(super) fn settle_balance(&mut self) -> bool {
        core::mem::take(&mut self.balance).values().any(|&change| change != 0)
    }

    /// The clusters at the other ends, for a component's clusters with ids from `first` to `last`.
    pub(super) fn beyond(
        &self,
        label: Label,
        direction: Direction,
        [first, last]: [u32; 2],
    ) -> impl Iterator<Item = u32> + use<'_> {
        let end = move |cluster, other| End { label, direction, cluster, other };
        let sets = [&self.one_way, &self.gated].into_iter();
        sets.flat_map(move |set| set.range(end(first, 0)..=end(last, u32::MAX)))
            .map(|end| end.other)
    }

    /// The edges between open components, each as its source and its target.
    pub(super) fn one_way(&self, labels: &Labels) -> Vec<[Label; 2]> {
        let outward = self.one_way.iter().filter(|end| end.direction == Direction::Outward);
        let edges = outward.map(|end| [end.label, labels.of(end.other)]);
        edges.filter(|[from, to]| from != to).collect()
    }
}
