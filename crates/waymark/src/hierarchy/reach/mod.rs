//! Which clusters can be reached from which.
//!
//! A *component* is a set of clusters that free portals join: those that go both ways and pass no
//! lock. Its clusters bear one of the `labels`, which `repair` keeps right after an edit. All other
//! portals are `crossings`, and make a small graph of components.
//!
//! Without keys, the answers are in that graph's `closure`. With keys, a `search` of it finds them.
//! So nothing is kept for any set of keys.

mod closure;
mod crossings;
mod labels;
mod repair;
mod search;

use alloc::boxed::Box;
use alloc::sync::Arc;

use closure::Closure;
use crossings::Crossings;
use labels::Labels;
use once_cell::race::OnceBox;
pub(super) use search::{Access, Reachable};

#[derive(Clone, Default)]
pub(super) struct Reach {
    labels: Labels,
    crossings: Crossings,
    /// Made at the first question after the one-way crossings between components have changed.
    closure: Arc<OnceBox<Closure>>,
}

impl Reach {
    #[inline]
    fn closure(&self) -> &Closure {
        self.closure.get_or_init(|| Box::new(Closure::new(self.crossings.one_way(&self.labels))))
    }

    /// The number of islands of open ground.
    pub(super) fn count(&self) -> usize {
        self.labels.open_count() - self.closure().merged_count()
    }

    /// The number of an open cluster's island, below `count`.
    pub(super) fn island(&self, cluster: u32) -> usize {
        let first = self.closure().first_of_island(self.labels.of(cluster));
        self.labels.open_below(first) - self.closure().merged_below(first)
    }
}
