//! The meshes that a crowd walks on, and what a change of one does to its agents.

use alloc::vec::Vec;

use waymark::{NavMesh, TileRef};

use crate::agent::Ground;
use crate::event::Signals;
use crate::step::CHUNK;
use crate::{Crowd, CrowdError, MeshId, Result};

impl Crowd {
    /// The snapshot of the mesh that the crowd was made with.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.meshes[MeshId::DEFAULT.0]
    }

    /// The snapshot of any of its meshes.
    pub fn nav_mesh_of(&self, id: MeshId) -> Result<&NavMesh> {
        let unknown =
            || CrowdError::invalid("mesh", "is of another crowd; call `add_nav_mesh` on this one");
        self.meshes.get(id.0).ok_or_else(unknown)
    }

    /// Adds a mesh of the same level for another size of agent, for
    /// [`AgentParams::mesh`](crate::AgentParams::mesh) to name. Agents avoid each other whatever
    /// mesh they walk on.
    pub fn add_nav_mesh(&mut self, mesh: &NavMesh) -> MeshId {
        let id = MeshId(self.meshes.len());
        self.meshes.push(mesh.clone());
        self.workers.set_mesh(id, mesh);
        id
    }

    /// Switches to a snapshot of `mesh`. It costs nothing if that is the same, so call it every frame.
    ///
    /// An agent whose ground is gone steps to the nearest that is left. Broken routes are mended or
    /// planned again, and agents that could not reach their targets try again. If the costs of
    /// areas have changed, everybody plans again.
    pub fn set_nav_mesh(&mut self, mesh: &NavMesh) {
        self.switch_mesh(MeshId::DEFAULT, mesh);
    }

    /// Like [`set_nav_mesh`](Self::set_nav_mesh), for any of its meshes.
    pub fn set_nav_mesh_of(&mut self, id: MeshId, mesh: &NavMesh) -> Result<()> {
        self.nav_mesh_of(id)?;
        self.switch_mesh(id, mesh);
        Ok(())
    }

    fn switch_mesh(&mut self, id: MeshId, mesh: &NavMesh) {
        let old = &self.meshes[id.0];
        if old.is_same_snapshot(mesh) {
            return;
        }
        let gone = mesh.tiles_gone_since(old).map(|tile| tile.reference());
        let mut reissued: Vec<_> = gone.filter(|&tile| mesh.tile(tile).is_ok()).collect();
        reissued.sort_unstable();
        if mesh.area_costs() != old.area_costs() {
            let on_it = self.agents.iter_mut().filter(|agent| agent.params.mesh == id);
            on_it.for_each(|agent| agent.signals |= Signals::NEEDS_ROUTE);
        }
        self.meshes[id.0] = mesh.clone();
        self.workers.set_mesh(id, mesh);
        self.planner.mesh_changed(&mut self.workers);
        self.squads.forget_polygons();
        self.refit_agents(id, &reissued);
    }

    pub(super) fn refit_agents(&mut self, mesh: MeshId, reissued: &[TileRef]) {
        let (filters, search) = (&self.filters, self.search);
        self.is_edited = true;
        self.workers.fit(&self.meshes, self.agents.len());
        // Positions and filters were checked when they came in, and nothing else here can fail.
        let outcome = self.workers.run(self.agents.chunks_mut(CHUNK), |worker, agents| {
            let mut on_it =
                agents.iter_mut().filter(|agent| agent.is_present && agent.params.mesh == mesh);
            on_it.try_for_each(|agent| {
                let ground = Ground { filter: &filters[agent.params.filter.0], search };
                agent.follow_mesh(worker.query(mesh), ground, reissued)
            })
        });
        debug_assert!(outcome.is_ok(), "{outcome:?}");
    }
}
