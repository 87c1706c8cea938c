//! Which of a crowd's meshes follows which of a navigator's profiles.

use std::sync::Arc;

use crate::{BakedProfile, Crowd, MeshId, NavMesh, Result};

#[derive(Clone, Debug)]
pub(super) struct CrowdMeshes {
    /// In the crowd's order.
    pub(super) followers: Vec<Follower>,
    /// They keep each profile's place from going to another, since agents may be on its mesh.
    leases: Vec<Arc<()>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Follower {
    pub(super) mesh: MeshId,
    /// The profile's place in the navigator. Without one, the mesh is empty.
    pub(super) slot: Option<usize>,
}

impl CrowdMeshes {
    /// `slots` has an entry for each of the crowd's meshes.
    pub(super) fn new(crowd: &Crowd, slots: impl IntoIterator<Item = Option<usize>>) -> Self {
        let followers =
            crowd.nav_meshes().zip(slots).map(|((mesh, _), slot)| Follower { mesh, slot });
        Self { followers: followers.collect(), leases: Vec::new() }
    }

    pub(super) fn mesh_of(&self, slot: usize) -> Option<MeshId> {
        self.followers.iter().find(|one| one.slot == Some(slot)).map(|one| one.mesh)
    }

    pub(super) fn is_following(&self, crowd: &Crowd, profiles: &[Arc<BakedProfile>]) -> bool {
        profiles.iter().enumerate().all(|(slot, profile)| {
            let mesh = self.mesh_of(slot).and_then(|mesh| crowd.nav_mesh_of(mesh).ok());
            mesh.is_some_and(|mesh| mesh.is_same_snapshot(profile.nav_mesh()))
        })
    }

    /// Puts the crowd on these profiles. It costs nothing if it is on them already.
    pub(super) fn follow(
        &mut self,
        crowd: &mut Crowd,
        profiles: &[Arc<BakedProfile>],
    ) -> Result<()> {
        for (slot, profile) in profiles.iter().enumerate() {
            if self.mesh_of(slot).is_none() {
                self.add(crowd, slot, profile.nav_mesh());
                let radii = profiles.iter().map(|profile| profile.agent().radius);
                crowd.set_max_agent_radius(radii.fold(0.0, f32::max))?;
            }
        }
        if self.leases.len() < profiles.len() {
            self.leases = profiles.iter().filter_map(|profile| profile.lease.upgrade()).collect();
        }
        for &Follower { mesh, slot } in &self.followers {
            if let Some(profile) = slot.and_then(|slot| profiles.get(slot)) {
                crowd.set_nav_mesh_of(mesh, profile.nav_mesh())?;
            }
        }
        Ok(())
    }

    fn add(&mut self, crowd: &mut Crowd, slot: usize, mesh: &NavMesh) {
        let is_spare = |one: &&mut Follower| {
            one.slot.is_none() && crowd.agents().all(|agent| agent.params().mesh != one.mesh)
        };
        match self.followers.iter_mut().find(is_spare) {
            Some(spare) => spare.slot = Some(slot),
            None => {
                self.followers.push(Follower { mesh: crowd.add_nav_mesh(mesh), slot: Some(slot) });
            }
        }
    }
}
