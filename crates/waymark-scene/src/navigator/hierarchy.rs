//! The hierarchical search, for the requests that ask for it, and its islands.
//!
//! The first of them prepares it, and after edits the next one repairs it. Answers never depend on when that
//! happens.

use std::sync::{Arc, Mutex, PoisonError};

use waymark::{HierarchicalConfig, HierarchicalPathfinder, Islands};

use super::Worker;
use crate::{BakedProfile, Result};

const CLUSTER_CELLS: f32 = 160.0;

/// One for all the snapshots of a profile.
#[derive(Clone, Default)]
pub(super) struct SharedHierarchy(Arc<Mutex<Option<HierarchicalPathfinder>>>);

impl BakedProfile {
    /// It is up to date with this snapshot. While it is held, the next repair has to copy what it changes.
    pub(super) fn pathfinder(&self) -> Result<HierarchicalPathfinder> {
        let mut shared = self.hierarchy.0.lock().unwrap_or_else(PoisonError::into_inner);
        let config =
            HierarchicalConfig::default().with_cluster_size(CLUSTER_CELLS * self.agent.cell_size);
        let new = || HierarchicalPathfinder::new(&self.mesh, &self.filter, config);
        let mut pathfinder = shared.take().map_or_else(new, Ok)?;
        pathfinder.update(&self.mesh)?;
        Ok(shared.insert(pathfinder).clone())
    }
}

impl Worker {
    /// The worker keeps them until its profile changes, so that threads do not queue at the lock.
    #[inline]
    pub(super) fn islands(&mut self) -> Result<&Islands> {
        Ok(match &mut self.pathfinder {
            Some(known) => known.islands(),
            unknown => unknown.insert(self.profile.pathfinder()?).islands(),
        })
    }
}
