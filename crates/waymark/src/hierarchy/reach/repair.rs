//! Keeps the components right when clusters are dissolved and grown.
//!
//! Dissolved clusters leave a *gap* in their component. Searches spread from all sides of it, each
//! taking a step in turn, after Even and Shiloach, "An On-Line Edge-Deletion Problem", 1981. Usually
//! they meet at once in the new clusters. One that ends without meeting the others has gone through
//! a part that was cut off. Where new clusters join components, the smaller takes the larger's label.
//! So parting and joining cost as much as the smaller part is large.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec;
use alloc::vec::Vec;

use super::Reach;
use super::crossings::Crossing;
use super::labels::Label;
use crate::hierarchy::clusters::{Clusters, Regrouping};
use crate::union_find::UnionFind;

/// The clusters that stay, and were joined through some that are dissolved.
type Gap = Vec<u32>;

impl Reach {
    /// Forgets the dissolved clusters. Returns those that had a crossing into one.
    pub(in crate::hierarchy) fn remove(&mut self, change: &Regrouping) -> Vec<u32> {
        let mut sources = Vec::new();
        for cluster in &change.dissolved {
            let taken = self.crossings.take(cluster.id, &self.labels);
            sources.extend(taken.iter().map(|crossing| crossing.from));
            self.labels.set(cluster.id, Label::NONE);
        }
        sources
    }

    /// Takes in the grown clusters. `beside` are all others that have a portal into one.
    pub(in crate::hierarchy) fn insert(
        &mut self,
        clusters: &Clusters,
        change: &Regrouping,
        beside: &[u32],
    ) {
        self.part(clusters, gaps_of(change));
        change.grown.iter().for_each(|&id| self.join(clusters, id));
        for &from in change.grown.iter().chain(beside) {
            for portal in clusters.get(from).portals.iter().filter(|portal| !portal.is_free) {
                if change.has_grown(from) || change.has_grown(portal.cluster) {
                    self.crossings.insert(Crossing { from, to: portal.cluster }, &self.labels);
                }
            }
        }
        if self.crossings.settle_balance() {
            self.closure = Default::default();
        }
    }

    /// Gives each part that the gaps have cut off a label of its own.
    fn part(&mut self, clusters: &Clusters, mut gaps: Vec<Gap>) {
        while let Some(mut gap) = gaps.pop() {
            let Some(part) = find_part(clusters, &gap) else { continue };
            let label = self.labels.fresh(clusters.get(gap[0]).is_locked);
            part.iter().for_each(|&id| self.relabel(id, label));
            // The part may have been all that joined the far sides of the gaps around it.
            let is_parted = |id: &u32| self.labels.of(*id) == label;
            let around = gaps.extract_if(.., |other| other.iter().any(is_parted));
            gap.extend(around.flatten());
            gap.retain(|id| !is_parted(id));
            // A part can take in clusters of several components, which new ones have joined.
            gap.sort_unstable_by_key(|&id| (self.labels.of(id), id));
            gap.dedup();
            let rests = gap.chunk_by(|&a, &b| self.labels.of(a) == self.labels.of(b));
            gaps.extend(rests.map(<[u32]>::to_vec));
        }
    }

    /// If a new cluster has no label, gives it and all that it joins that of the largest component.
    fn join(&mut self, clusters: &Clusters, first: u32) {
        if self.labels.of(first) != Label::NONE {
            return;
        }
        let (mut stack, mut seen, mut largest) = (vec![first], BTreeSet::from([first]), None);
        while let Some(id) = stack.pop() {
            for next in clusters.get(id).free_neighbors() {
                match self.labels.of(next) {
                    Label::NONE => stack.extend(seen.insert(next).then_some(next)),
                    label => largest = largest.max(Some((self.labels.size(label), label))),
                }
            }
        }
        let label = match largest {
            Some((_, label)) => label,
            None => self.labels.fresh(clusters.get(first).is_locked),
        };
        stack.push(first);
        while let Some(id) = stack.pop() {
            if self.labels.of(id) != label {
                self.relabel(id, label);
                stack.extend(clusters.get(id).free_neighbors());
            }
        }
    }

    fn relabel(&mut self, cluster: u32, label: Label) {
        let crossings = self.crossings.take(cluster, &self.labels);
        self.labels.set(cluster, label);
        crossings.into_iter().for_each(|crossing| self.crossings.insert(crossing, &self.labels));
    }
}

/// One gap for each set of dissolved clusters that were joined to each other.
fn gaps_of(change: &Regrouping) -> Vec<Gap> {
    let (mut sets, mut sides) = (UnionFind::new(change.dissolved.len()), Vec::new());
    for (cluster, at) in change.dissolved.iter().zip(0..) {
        for next in cluster.free_neighbors() {
            match change.find_dissolved(next) {
                Some(other) => sets.join(at, other as u32),
                None => sides.push((at, next)),
            }
        }
    }
    sides.iter_mut().for_each(|(at, _)| *at = sets.root(*at));
    sides.sort_unstable();
    sides.dedup();
    let gaps = sides.chunk_by(|a, b| a.0 == b.0);
    gaps.map(|gap| gap.iter().map(|&(_, id)| id).collect()).collect()
}

/// All clusters of a component that holds some sides of the gap and not the others, if there is one.
fn find_part(clusters: &Clusters, gap: &[u32]) -> Option<Vec<u32>> {
    let mut finders: BTreeMap<u32, u32> = gap.iter().copied().zip(0..).collect();
    let mut fronts: Vec<VecDeque<u32>> = gap.iter().map(|&id| VecDeque::from([id])).collect();
    // Searches that have met go on as one, under the lowest of their numbers.
    let (mut searches, mut count) = (UnionFind::new(gap.len()), gap.len());
    let mut turns: VecDeque<u32> = (0..gap.len() as u32).collect();
    while count > 1 {
        let search = turns.pop_front()?;
        if searches.root(search) != search {
            continue;
        }
        let Some(id) = fronts[search as usize].pop_front() else {
            finders.retain(|_, finder| searches.root(*finder) == search);
            return Some(finders.into_keys().collect());
        };
        for next in clusters.get(id).free_neighbors() {
            let ours = searches.root(search);
            let theirs = searches.root(*finders.entry(next).or_insert_with(|| {
                fronts[ours as usize].push_back(next);
                ours
            }));
            if theirs != ours {
                let mut front = core::mem::take(&mut fronts[ours.max(theirs) as usize]);
                fronts[ours.min(theirs) as usize].append(&mut front);
                searches.join(ours, theirs);
                count -= 1;
            }
        }
        turns.push_back(search);
    }
    None
}
