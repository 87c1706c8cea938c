//! Brings the islands up to date from the clusters near an edit alone, where that is sure to be right.
//!
//! Some clusters were dissolved, and others have grown in their place. If those beside them reach each
//! other through the new ones just as they did through the old, nothing has changed further out. Each
//! new cluster then belongs to the island of one beside it, or to a new island that touches none.

use alloc::vec;
use alloc::vec::Vec;

use super::Reach;
use crate::hierarchy::clusters::{Changes, Clusters};

/// With more clusters than this, going through all of them is about as fast.
const MAX_NEAR: usize = 128;

/// A bit for each of the clusters near the edit. Those beside it come first.
type Set = u128;

/// Which of some clusters lead to which, without passing through any others.
struct LocalReach {
    ids: Vec<u32>,
    beside: usize,
    /// For each, those that it leads to, itself included.
    targets: Vec<Set>,
}

/// Where a cluster within the edit belongs.
enum Home {
    /// On the island of this cluster beside the edit.
    With(u32),
    /// On an island that is all within the edit, and has this for its first cluster.
    Apart(u32),
}

impl LocalReach {
    fn new(clusters: &Clusters, beside: &[u32], within: &[u32]) -> Option<Self> {
        let ids = Some([beside, within].concat()).filter(|ids| ids.len() <= MAX_NEAR)?;
        let mut targets: Vec<Set> = vec![0; ids.len()];
        for (at, (&id, targets)) in ids.iter().zip(&mut targets).enumerate() {
            let next = clusters.get(id).portals.iter();
            let next = next.filter_map(|portal| ids.iter().position(|&id| id == portal.cluster));
            *targets = next.fold(1 << at, |all, next| all | 1 << next);
        }
        // Warshall's closure.
        for via in 0..ids.len() {
            let onwards = targets[via];
            targets
                .iter_mut()
                .filter(|targets| **targets >> via & 1 == 1)
                .for_each(|all| *all |= onwards);
        }
        Some(Self { ids, beside: beside.len(), targets })
    }

    /// For each cluster beside the edit, the others beside it that it leads to.
    fn among_those_beside(&self) -> impl Iterator<Item = Set> {
        let beside = Set::MAX.checked_shr(Set::BITS - self.beside as u32).unwrap_or(0);
        self.targets[..self.beside].iter().map(move |targets| targets & beside)
    }

    /// Each cluster within the edit, and its home; `None` if one is joined to others only one way.
    fn homes(&self) -> Option<Vec<(u32, Home)>> {
        let home = |at: usize| {
            let sources =
                self.targets.iter().enumerate().filter(|(_, targets)| *targets >> at & 1 == 1);
            let sources = sources.fold(0, |all: Set, (source, _)| all | 1 << source);
            let first = (sources & self.targets[at]).trailing_zeros() as usize;
            match first < self.beside {
                true => Some(Home::With(self.ids[first])),
                false => (sources == self.targets[at]).then_some(Home::Apart(self.ids[first])),
            }
        };
        (self.beside..self.ids.len()).map(|at| Some((self.ids[at], home(at)?))).collect()
    }
}

impl Reach {
    /// `None`, with nothing changed, if islands may have been joined or parted.
    pub(in crate::hierarchy) fn patch(
        &mut self,
        [old, new]: [&Clusters; 2],
        changes: &Changes,
    ) -> Option<()> {
        let before = LocalReach::new(old, &changes.beside, &changes.dissolved)?;
        let after = LocalReach::new(new, &changes.beside, &changes.grown)?;
        before.among_those_beside().eq(after.among_those_beside()).then_some(())?;
        let (old_homes, new_homes) = (before.homes()?, after.homes()?);

        for (id, home) in old_homes {
            if matches!(home, Home::Apart(first) if first == id) {
                self.free_labels.push(self.label_of(id));
            }
        }
        self.free_labels.sort_unstable();
        for (id, home) in new_homes {
            *self.labels.get_mut(id as usize) = match home {
                Home::Apart(first) if first == id => self.free_labels.pop().unwrap_or_else(|| {
                    self.label_limit += 1;
                    self.label_limit - 1
                }),
                Home::With(other) | Home::Apart(other) => self.label_of(other),
            };
        }
        Some(())
    }
}
