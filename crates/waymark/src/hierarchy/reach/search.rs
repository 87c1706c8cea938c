//! What somebody can reach from one cluster, with keys or without.
//!
//! Where the closure does not say, the graph of components is searched from both ends, a crossing
//! at a time. So the question about a locked room costs as much as the room has doors, however many
//! the world outside has.

use alloc::boxed::Box;
use alloc::collections::{BTreeSet, VecDeque};

use super::Reach;
use super::crossings::Direction;
use super::labels::Label;
use crate::hierarchy::clusters::Clusters;
use crate::hierarchy::{Cluster, Islands};
use crate::{Keys, NavMesh};

/// The clusters of a hierarchy, as somebody with certain keys finds them.
#[derive(Clone, Copy)]
pub(in crate::hierarchy) struct Access<'a> {
    reach: &'a Reach,
    clusters: &'a Clusters,
    mesh: &'a NavMesh,
    keys: &'a Keys,
}

impl<'a> Access<'a> {
    #[inline]
    pub(in crate::hierarchy) fn new<F>(islands: &'a Islands<F>, keys: &'a Keys) -> Self {
        Self { reach: &islands.reach, clusters: &islands.clusters, mesh: &islands.mesh, keys }
    }

    #[inline]
    pub(in crate::hierarchy) fn may_enter(&self, cluster: u32) -> bool {
        !self.reach.labels.of(cluster).is_locked() || self.opens(self.clusters.get(cluster))
    }

    fn opens(&self, cluster: &Cluster) -> bool {
        !self.keys.is_empty()
            && cluster.polys.first().is_some_and(|&poly| self.mesh.keys_open(self.keys, poly))
    }

    /// `None` if the cluster itself may not be entered.
    #[inline]
    pub(in crate::hierarchy) fn reachable_from(self, cluster: u32) -> Option<Reachable<'a>> {
        let start = self.reach.labels.of(cluster);
        self.may_enter(cluster).then_some(Reachable { access: self, start, forward: None })
    }
}

pub(in crate::hierarchy) struct Reachable<'a> {
    access: Access<'a>,
    start: Label,
    /// The search from the start, which each question takes up where the last one left it.
    forward: Option<Box<Search<'a>>>,
}

impl Reachable<'_> {
    #[inline]
    pub(in crate::hierarchy) fn contains(&mut self, cluster: u32) -> bool {
        let (Access { reach, keys, .. }, start) = (self.access, self.start);
        let goal = reach.labels.of(cluster);
        if start == goal {
            return true;
        }
        let is_open = !start.is_locked() && !goal.is_locked();
        match if is_open { reach.closure().leads(start, goal) } else { Some(false) } {
            Some(leads) if leads || keys.is_empty() => leads,
            _ => self.access.may_enter(cluster) && self.search(goal),
        }
    }

    fn search(&mut self, goal: Label) -> bool {
        let (access, start) = (self.access, self.start);
        let begin = || Box::new(Search::new(access, start, Direction::Outward));
        let forward = &mut **self.forward.get_or_insert_with(begin);
        if forward.found.contains(&goal) {
            return true;
        }
        let (mut ours, mut theirs) = (&mut Search::new(access, goal, Direction::Inward), forward);
        loop {
            match ours.step() {
                Outcome::Ended => return false,
                Outcome::Found(label) if theirs.found.contains(&label) => return true,
                _ => core::mem::swap(&mut ours, &mut theirs),
            }
        }
    }
}

/// A breadth-first search over components.
struct Search<'a> {
    access: Access<'a>,
    direction: Direction,
    found: BTreeSet<Label>,
    waiting: VecDeque<Label>,
    /// The clusters beyond the remaining crossings of the component at hand.
    beyond: Box<dyn Iterator<Item = u32> + 'a>,
}

enum Outcome {
    Found(Label),
    NothingNew,
    Ended,
}

impl<'a> Search<'a> {
    fn new(access: Access<'a>, first: Label, direction: Direction) -> Self {
        let beyond = Box::new(core::iter::empty());
        Self { access, direction, found: [first].into(), waiting: [first].into(), beyond }
    }

    /// Looks at one crossing.
    fn step(&mut self) -> Outcome {
        let Reach { labels, crossings, .. } = self.access.reach;
        let Some(cluster) = self.beyond.next() else {
            let Some(next) = self.waiting.pop_front() else { return Outcome::Ended };
            self.beyond = Box::new(crossings.beyond(next, self.direction, [0, u32::MAX]));
            return Outcome::NothingNew;
        };
        let label = labels.of(cluster);
        if self.found.contains(&label) || !self.access.may_enter(cluster) {
            return Outcome::NothingNew;
        }
        self.found.insert(label);
        self.waiting.push_back(label);
        Outcome::Found(label)
    }
}
