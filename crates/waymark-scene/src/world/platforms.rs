//! The decks of a navigator's profiles in, the platforms of the crowd out. The crowd knows each by the
//! bits of its item's id.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use waymark_crowd::{Deck, PlatformParams};

use super::meshes::{CrowdMeshes, Follower};
use crate::navigator::registry::Poses;
use crate::{
    AgentId, BakedProfile, Crowd, DockStatus, ItemId, MeshId, NavMesh, Platform, PlatformStatus,
    Result, SceneError, Transform, World,
};

impl World {
    /// The id of the platform with this name, to move it by.
    ///
    /// # Errors
    /// Those of [`Navigator::platform`](crate::Navigator::platform).
    pub fn platform(&self, name: &str) -> Result<ItemId> {
        self.navigator.platform(name)
    }

    /// The platform that carries an agent, if any.
    pub fn platform_of(&self, agent: AgentId) -> Option<ItemId> {
        self.crowd.get_agent(agent)?.platform().map(ItemId::from_bits)
    }

    /// Who rides a platform, and who wants what at each of its docks: what to call a lift by, and what
    /// tells a ferry that it can leave.
    ///
    /// # Errors
    /// The item is no platform.
    pub fn platform_status(&self, platform: ItemId) -> Result<PlatformStatus> {
        if self.meshes.has_platform(platform) {
            return Ok(self.crowd.platform_status(platform.to_bits())?);
        }
        // Until the meshes show it, nobody has business with it.
        let state = self.navigator.state();
        let docks = &state.platform(platform).ok_or(SceneError::UnknownItem(platform))?.docks;
        let mut status = PlatformStatus::default();
        status.docks.resize(docks.len(), DockStatus::default());
        Ok(status)
    }
}

impl CrowdMeshes {
    fn has_platform(&self, id: ItemId) -> bool {
        self.decks.iter().any(|decks| decks.contains_key(&id))
    }

    pub(super) fn has_decks_of(&self, profiles: &[Arc<BakedProfile>]) -> bool {
        self.decks.iter().map(Arc::as_ptr).eq(profiles.iter().map(|one| Arc::as_ptr(&one.decks)))
    }

    /// It does nothing for a platform that the crowd does not have yet.
    pub(super) fn move_platform(
        &self,
        crowd: &mut Crowd,
        id: ItemId,
        pose: Transform,
    ) -> Result<()> {
        if self.has_platform(id) {
            crowd.move_platform(id.to_bits(), pose)?;
        }
        Ok(())
    }

    /// Gives the crowd the platforms of these profiles, and no others.
    pub(super) fn follow_platforms(
        &mut self,
        crowd: &mut Crowd,
        profiles: &[Arc<BakedProfile>],
        poses: &Poses,
    ) -> Result<()> {
        let (mut wanted, mut in_use) = (BTreeMap::new(), BTreeSet::new());
        for (slot, profile) in profiles.iter().enumerate() {
            for (&id, deck) in profile.decks.iter() {
                let params =
                    wanted.entry(id).or_insert_with(|| params_of(&deck.platform, poses.get(&id)));
                if let Some(ground) = self.mesh_of(slot).filter(|_| deck.mesh.poly_count() > 0) {
                    let mesh = self.mesh_for_deck(crowd, slot, id);
                    crowd.set_nav_mesh_of(mesh, &deck.mesh)?;
                    params.decks.push(Deck { ground, mesh });
                    in_use.insert(mesh);
                }
            }
        }
        let present = crowd.platforms().map(|(number, _)| ItemId::from_bits(number));
        for id in Vec::from_iter(present.filter(|id| !wanted.contains_key(id))) {
            crowd.remove_platform(id.to_bits())?;
        }
        wanted.into_iter().try_for_each(|(id, params)| crowd.set_platform(id.to_bits(), params))?;
        for follower in &mut self.followers {
            if follower.deck.is_some() && !in_use.contains(&follower.mesh) {
                *follower = Follower::spare(follower.mesh);
                crowd.set_nav_mesh_of(follower.mesh, &NavMesh::default())?;
            }
        }
        self.decks = profiles.iter().map(|profile| profile.decks.clone()).collect();
        Ok(())
    }

    /// A crowd never loses a mesh, so that of a platform which is gone serves the next.
    fn mesh_for_deck(&mut self, crowd: &mut Crowd, slot: usize, platform: ItemId) -> MeshId {
        let (slot, deck) = (Some(slot), Some(platform));
        let is_spare = |one: &Follower| {
            one.slot.is_none()
                && one.awaited.is_none()
                && one.deck.is_none()
                && one.mesh != MeshId::DEFAULT
        };
        let own = self.followers.iter().position(|one| (one.slot, one.deck) == (slot, deck));
        let index = own.or_else(|| self.followers.iter().position(is_spare)).unwrap_or_else(|| {
            self.followers.push(Follower::spare(crowd.add_nav_mesh(&NavMesh::default())));
            self.followers.len() - 1
        });
        let follower = &mut self.followers[index];
        (follower.slot, follower.deck) = (slot, deck);
        follower.mesh
    }
}

/// With no decks yet.
fn params_of(platform: &Platform, pose: Option<&Transform>) -> PlatformParams {
    PlatformParams {
        pose: *pose.unwrap_or(&platform.transform),
        docks: platform.docks.clone(),
        capacity: platform.capacity,
        ..PlatformParams::default()
    }
}
