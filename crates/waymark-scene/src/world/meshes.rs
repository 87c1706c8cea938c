//! Which of a crowd's meshes follows which of a navigator's profiles.

use std::sync::Arc;

use crate::deck::Decks;
use crate::navigator::registry::Poses;
use crate::{AgentProfile, BakedProfile, Crowd, ItemId, MeshId, NavMesh, Result};

#[derive(Clone, Debug)]
pub(super) struct CrowdMeshes {
    /// In the crowd's order.
    pub(super) followers: Vec<Follower>,
    /// They keep each profile's place from going to another, since agents may be on its mesh.
    leases: Vec<Arc<()>>,
    /// By the profiles' places, those that the crowd has.
    pub(super) decks: Vec<Arc<Decks>>,
}

#[derive(Clone, Debug)]
pub(super) struct Follower {
    pub(super) mesh: MeshId,
    /// The profile's place in the navigator. Without one, the mesh is empty.
    pub(super) slot: Option<usize>,
    /// What a save had it follow, for as long as the navigator has nothing like that.
    pub(super) awaited: Option<SavedProfile>,
    /// The platform whose deck it is for that profile. Without one, it is the profile's ground.
    pub(super) deck: Option<ItemId>,
}

/// What a profile is known by in another version of the level.
#[derive(Clone, Debug)]
pub(super) struct SavedProfile {
    pub(super) agent: AgentProfile,
    pub(super) bounds: Vec<String>,
}

impl SavedProfile {
    /// A patch may have renamed its bounds or changed its agent, but hardly both.
    pub(super) fn slot_in(&self, profiles: &[Arc<BakedProfile>]) -> Option<usize> {
        let is_same = |one: &Arc<BakedProfile>| one.agent() == self.agent && one.is_baked();
        let by_name = |name: &String| profiles.iter().position(|one| one.has_bounds(name));
        profiles.iter().position(is_same).or_else(|| self.bounds.iter().find_map(by_name))
    }
}

impl Follower {
    /// One that follows nothing.
    pub(super) fn spare(mesh: MeshId) -> Self {
        Self { mesh, slot: None, awaited: None, deck: None }
    }

    /// The place of the profile that it has been waiting for, if that has come.
    fn awaited_slot(&self, profiles: &[Arc<BakedProfile>]) -> Option<usize> {
        self.awaited.as_ref()?.slot_in(profiles)
    }
}

impl CrowdMeshes {
    pub(super) fn new(followers: Vec<Follower>) -> Self {
        Self { followers, leases: Vec::new(), decks: Vec::new() }
    }

    /// That of a profile's ground.
    pub(super) fn mesh_of(&self, slot: usize) -> Option<MeshId> {
        let is_it = |one: &&Follower| one.slot == Some(slot) && one.deck.is_none();
        self.followers.iter().find(is_it).map(|one| one.mesh)
    }

    pub(super) fn is_following(&self, crowd: &Crowd, profiles: &[Arc<BakedProfile>]) -> bool {
        self.followers.iter().all(|one| one.awaited_slot(profiles).is_none())
            && self.has_decks_of(profiles)
            && profiles.iter().enumerate().all(|(slot, profile)| {
                let mesh = self.mesh_of(slot).and_then(|mesh| crowd.nav_mesh_of(mesh).ok());
                mesh.is_some_and(|mesh| mesh.is_same_snapshot(profile.nav_mesh()))
            })
    }

    /// Puts the crowd on these profiles. It costs nothing if it is on them already.
    pub(super) fn follow(
        &mut self,
        crowd: &mut Crowd,
        profiles: &[Arc<BakedProfile>],
        poses: &Poses,
    ) -> Result<()> {
        let mut has_new_profile = false;
        for follower in &mut self.followers {
            if let Some(slot) = follower.awaited_slot(profiles) {
                (follower.slot, follower.awaited, has_new_profile) = (Some(slot), None, true);
            }
        }
        for (slot, profile) in profiles.iter().enumerate() {
            if self.mesh_of(slot).is_none() {
                self.add(crowd, slot, profile.nav_mesh());
                has_new_profile = true;
            }
        }
        if has_new_profile {
            let radii = profiles.iter().map(|profile| profile.agent().radius);
            crowd.set_max_agent_radius(radii.fold(0.0, f32::max))?;
        }
        if self.leases.len() < profiles.len() {
            self.leases = profiles.iter().filter_map(|profile| profile.lease.upgrade()).collect();
        }
        for &Follower { mesh, slot, .. } in self.followers.iter().filter(|one| one.deck.is_none()) {
            if let Some(profile) = slot.and_then(|slot| profiles.get(slot)) {
                crowd.set_nav_mesh_of(mesh, profile.nav_mesh())?;
            }
        }
        if self.has_decks_of(profiles) {
            Ok(())
        } else {
            self.follow_platforms(crowd, profiles, poses)
        }
    }

    fn add(&mut self, crowd: &mut Crowd, slot: usize, mesh: &NavMesh) {
        let is_spare = |one: &&mut Follower| {
            one.slot.is_none()
                && one.deck.is_none()
                && crowd.agents().all(|agent| agent.params().mesh != one.mesh)
        };
        match self.followers.iter_mut().find(is_spare) {
            Some(spare) => (spare.slot, spare.awaited) = (Some(slot), None),
            None => {
                let mesh = crowd.add_nav_mesh(mesh);
                self.followers.push(Follower { slot: Some(slot), ..Follower::spare(mesh) });
            }
        }
    }
}
