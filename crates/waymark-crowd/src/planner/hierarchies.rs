//! One hierarchical pathfinder for each mesh and filter in use, repaired when it is next needed or
//! has fallen far behind.
//!
//! Its routes depend only on the mesh, the filter and the size of its clusters. So that size is the
//! state, and the pathfinder a cache.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{HierarchicalConfig, HierarchicalPathfinder, NavMesh, QueryFilter};

use super::Graph;
use crate::agent::GroundFinder;
use crate::{FilterId, MeshId, Result};

/// A repair waits for no more changed places than this, so that no step pays for a long wait.
const MOST_BACKLOG: usize = 24;

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Hierarchy {
    graph: Graph,
    /// Chosen for the mesh as it was at the first use.
    cluster_size: f32,
    #[serde(skip)]
    pathfinder: Option<HierarchicalPathfinder>,
    /// The places that have changed since its last repair.
    #[serde(skip)]
    backlog: usize,
}

impl Hierarchy {
    fn build(&mut self, mesh: &NavMesh, filter: &QueryFilter) -> Result<()> {
        let config = HierarchicalConfig::default().with_cluster_size(self.cluster_size);
        self.pathfinder = Some(HierarchicalPathfinder::new(mesh, filter, config)?);
        Ok(())
    }

    fn repair(&mut self, mesh: &NavMesh) -> Result<()> {
        self.backlog = 0;
        Ok(self.pathfinder.as_mut().map_or(Ok(()), |pathfinder| pathfinder.update(mesh))?)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Hierarchies(Vec<Hierarchy>);

impl Hierarchies {
    pub(super) fn get(&self, graph: Graph) -> Option<&HierarchicalPathfinder> {
        self.0.iter().find(|hierarchy| hierarchy.graph == graph)?.pathfinder.as_ref()
    }

    /// Makes the hierarchy for a graph if there is none, which takes long on a large mesh.
    pub(super) fn prepare(
        &mut self,
        graph: Graph,
        mesh: &NavMesh,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        if self.get(graph).is_none() {
            // A mesh that starts as a few large polygons may fill up as its tiles stream in.
            let cluster_size = cluster_size(mesh).min(32.0 * ground.search.range().max(2.0));
            let mut hierarchy = Hierarchy { graph, cluster_size, pathfinder: None, backlog: 0 };
            hierarchy.build(mesh, ground.filter.shared)?;
            self.0.push(hierarchy);
        }
        Ok(())
    }

    /// Like `prepare`, and repairs what has changed in the mesh since the last call.
    pub(super) fn update(
        &mut self,
        graph: Graph,
        mesh: &NavMesh,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        self.prepare(graph, mesh, ground)?;
        let mut wanted = self.0.iter_mut().filter(|hierarchy| hierarchy.graph == graph);
        wanted.try_for_each(|hierarchy| hierarchy.repair(mesh))
    }

    /// `mesh` is the new snapshot, in which so many places have changed.
    pub(super) fn note_changes(&mut self, (id, mesh): (MeshId, &NavMesh), places: usize) {
        for hierarchy in self.0.iter_mut().filter(|hierarchy| hierarchy.graph.mesh == id) {
            hierarchy.backlog += places;
            if hierarchy.backlog > MOST_BACKLOG {
                // One that fails does so again, and says so, when a route is next asked of it.
                let _ = hierarchy.repair(mesh);
            }
        }
    }

    pub(super) fn forget(&mut self, filter: FilterId) {
        self.0.retain(|hierarchy| hierarchy.graph.filter != filter);
    }

    pub(super) fn restore(&mut self, meshes: &[NavMesh], filters: &[QueryFilter]) -> Result<()> {
        self.0.iter_mut().try_for_each(|hierarchy| {
            let (mesh, filter) = hierarchy.graph.look_up(meshes, filters)?;
            hierarchy.build(mesh, filter)
        })
    }
}

/// The side of a square that holds about a hundred polygons, whatever the unit of length.
fn cluster_size(mesh: &NavMesh) -> f32 {
    let area = |tile: &waymark::MeshTile| {
        let size = tile.header().bmax - tile.header().bmin;
        size.x * size.z
    };
    let total: f32 = mesh.tiles().map(area).sum();
    landmark_common::math::sqrt(100.0 * total / mesh.poly_count().max(1) as f32).clamp(1e-3, 1e9)
}
