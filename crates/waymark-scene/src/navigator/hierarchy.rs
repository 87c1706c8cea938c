//! The hierarchical search of a large mesh, and who repairs it after an edit.
//!
//! A repair costs several times as much as cutting an obstacle, and most paths are too short to need
//! it. So a small edit leaves it to the first query that does, which catches up with all edits since and
//! shares the result. Answers never depend on when that happens.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use waymark::{
    HierarchicalConfig, HierarchicalPathfinder, Keys, NavMesh, NavMeshQuery, QueryFilter,
    SlicedPathfindingQuery, Status,
};

use super::Ground;
use crate::{AgentProfile, Result};

/// Below this many polygons, the shortest path across a whole mesh takes well under a millisecond.
const LARGE_MESH: usize = 8192;
const CLUSTER_CELLS: f32 = 160.0;
/// The polygons that a search may expand to show that a near goal can be reached.
const PROBE_BUDGET: usize = 512;
/// This many such searches on one snapshot have cost about as much as a repair.
const MAX_PROBES: u32 = 32;

/// A profile's hierarchy, as of some snapshot of its mesh.
#[derive(Clone)]
pub(super) struct SharedHierarchy {
    latest: Arc<Mutex<HierarchicalPathfinder>>,
    /// Whether it was made for the snapshot that holds this.
    is_current: bool,
}

impl SharedHierarchy {
    /// That of a large mesh, repaired from an `earlier` one if there is any. Queries go on with that
    /// meanwhile.
    pub(super) fn of(
        mesh: &NavMesh,
        agent: AgentProfile,
        earlier: Option<&Self>,
    ) -> Result<Option<Self>> {
        if mesh.poly_count() < LARGE_MESH {
            return Ok(None);
        }
        let earlier = earlier.map(|earlier| earlier.lock().clone());
        let config =
            HierarchicalConfig::default().with_cluster_size(CLUSTER_CELLS * agent.cell_size);
        let new = || HierarchicalPathfinder::new(mesh, &QueryFilter::default(), config);
        let mut pathfinder = earlier.map_or_else(new, Ok)?;
        pathfinder.update(mesh)?;
        Ok(Some(Self { latest: Arc::new(Mutex::new(pathfinder)), is_current: true }))
    }

    /// The same for a mesh that has changed a little; `None` if that is no longer large.
    pub(super) fn outdated_by(&self, mesh: &NavMesh) -> Option<Self> {
        (mesh.poly_count() >= LARGE_MESH).then(|| Self { is_current: false, ..self.clone() })
    }

    fn lock(&self) -> MutexGuard<'_, HierarchicalPathfinder> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's copy of a hierarchy, with its search memory.
#[derive(Default)]
pub(super) struct LocalHierarchy {
    pathfinder: Option<HierarchicalPathfinder>,
    /// Whether that fits the thread's snapshot.
    is_current: bool,
    probe: SlicedPathfindingQuery,
    /// How often the probe has run on this snapshot.
    probes: u32,
}

impl LocalHierarchy {
    /// Goes on to a new snapshot.
    pub(super) fn follow(&mut self, shared: Option<&SharedHierarchy>) {
        (self.is_current, self.probes) = (false, 0);
        // An outdated copy would keep the mesh of its day in memory.
        if shared.is_none_or(|shared| shared.is_current) {
            self.pathfinder = None;
        }
    }

    /// The pathfinder, if it should find the way between these two: they are so many clusters apart that
    /// it pays, or there is no way, which it knows without a flood of the mesh.
    pub(super) fn for_route(
        &mut self,
        shared: &SharedHierarchy,
        query: &NavMeshQuery<'_>,
        cell_size: f32,
        [from, to]: [Ground; 2],
        keys: &Keys,
    ) -> Result<Option<&mut HierarchicalPathfinder>> {
        let is_far = from.1.distance(to.1) > 4.0 * CLUSTER_CELLS * cell_size;
        let is_outdated = !self.is_current && !shared.is_current;
        if !is_far && is_outdated && self.probes < MAX_PROBES && self.probe(query, from, to)? {
            return Ok(None);
        }
        if !self.is_current {
            let mut latest = shared.lock();
            latest.update(query.nav_mesh())?;
            self.pathfinder.get_or_insert_with(|| latest.clone()).clone_from(&latest);
            self.is_current = true;
        }
        let Some(pathfinder) = &mut self.pathfinder else { return Ok(None) };
        let is_wanted = is_far || !pathfinder.islands().can_reach_with_keys(from.0, to.0, keys)?;
        Ok(is_wanted.then_some(pathfinder))
    }

    /// Whether a short search finds a way without keys, which is then one for everybody.
    fn probe(
        &mut self,
        query: &NavMeshQuery<'_>,
        (from, start): Ground,
        (to, end): Ground,
    ) -> Result<bool> {
        self.probes += 1;
        self.probe.init_sliced_find_path(query, from, to, start, end, &QueryFilter::default())?;
        let status = self.probe.update_sliced_find_path(query, PROBE_BUDGET)?;
        // That ends the search, so that it lets go of the mesh.
        self.probe.finalize_sliced_find_path(query)?;
        Ok(status == Status::Found)
    }
}
