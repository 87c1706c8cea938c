//! Which artifacts a navigator holds, and the mesh that those of each profile make together.

use std::mem::take;
use std::sync::Arc;

use super::BakedProfile;
use super::switches::Switches;
use crate::mesh::ProfileMesh;
use crate::{Artifact, Result, SceneError};

/// An edit of more tiles than this is a large change, and so is a bounds that comes or goes.
const SMALL_EDIT: usize = 16;

#[derive(Default)]
pub(super) struct Registry {
    slots: Vec<Slot>,
    switches: Switches,
}

/// One profile. It keeps its place and its mesh while it has no bounds, so that a handle into an
/// earlier state never passes for a current one, until another profile needs a place.
struct Slot {
    mesh: ProfileMesh,
    published: Arc<BakedProfile>,
    /// Whether the mesh has had a large change since it was published.
    has_large_change: bool,
    /// Each corridor on the profile has a clone, which keeps the place from going to another.
    lease: Arc<()>,
}

impl Registry {
    pub(super) fn artifact(&self, bounds: &str) -> Option<&Artifact> {
        self.slots.iter().find_map(|slot| slot.mesh.artifact(bounds))
    }

    /// A snapshot of each profile, with all changes since the last.
    pub(super) fn publish(&mut self) -> Result<Vec<Arc<BakedProfile>>> {
        self.slots.iter_mut().map(Slot::publish).collect()
    }

    /// Sets or clears a bounds, wholly or not at all. Returns how many tiles changed.
    pub(super) fn put(&mut self, name: &str, new: Option<&Artifact>) -> Result<usize> {
        let old = self.artifact(name).cloned();
        let old_slot = self.slots.iter().position(|slot| slot.mesh.artifact(name).is_some());
        let new_slot = new.map(|new| self.slot_for(new)).transpose()?;
        let left_slot = old_slot.filter(|_| old_slot != new_slot);
        let changes =
            || new_slot.map(|slot| (slot, new)).into_iter().chain(left_slot.zip(Some(None)));

        // A change that fails has made some links anew too, so the switches are set in either case.
        let links = old.iter().chain(new).flat_map(Artifact::baked_links);
        let switched: Vec<_> =
            links.map(|link| &link.id).filter(|id| self.switches.has(id)).collect();
        let replace = |(slot, artifact): (usize, _)| self.slots[slot].mesh.replace(name, artifact);
        let changed: Result<usize> = changes().map(replace).sum();
        if let (Ok(_), Some(new)) = (&changed, new) {
            self.switches.follow(new);
        }
        switched.into_iter().try_for_each(|id| self.apply_switch(id))?;
        let changed = changed?;
        changes().for_each(|(slot, _)| self.slots[slot].note_change(name, changed));
        Ok(changed)
    }

    pub(super) fn set_link_enabled(&mut self, id: &str, enabled: bool) -> Result<()> {
        let links = self.slots.iter().flat_map(|slot| slot.mesh.links_with_id(id));
        let links: Vec<_> = links.cloned().collect();
        if links.is_empty() {
            return Err(SceneError::UnknownLink(id.into()));
        }
        self.switches.set(id, enabled, links);
        self.apply_switch(id)
    }

    fn apply_switch(&mut self, id: &str) -> Result<()> {
        let is_open = |link: &_| self.switches.is_open(link);
        self.slots.iter_mut().try_for_each(|slot| slot.mesh.open_links(id, is_open))
    }

    fn slot_for(&mut self, artifact: &Artifact) -> Result<usize> {
        let agent = artifact.bounds().agent;
        if let Some(known) = self.slots.iter().position(|slot| slot.published.agent == agent) {
            return Ok(known);
        }
        let (mesh, lease) = (ProfileMesh::new(artifact.zone().grid())?, Arc::new(()));
        let published = Arc::new(BakedProfile::new(agent, mesh.nav_mesh().clone(), &lease));
        let slot = Slot { mesh, published, has_large_change: false, lease };
        match self.slots.iter_mut().position(Slot::give_up) {
            Some(free) => {
                self.slots[free] = slot;
                Ok(free)
            }
            None => {
                self.slots.push(slot);
                Ok(self.slots.len() - 1)
            }
        }
    }
}

impl Slot {
    fn note_change(&mut self, bounds: &str, changed_tiles: usize) {
        let is_there = self.mesh.artifact(bounds).is_some();
        let has_come_or_gone = is_there != self.published.has_bounds(bounds);
        self.has_large_change |= has_come_or_gone || changed_tiles > SMALL_EDIT;
        if has_come_or_gone && is_there {
            Arc::make_mut(&mut self.published).bounds.insert_mut(bounds.into());
        } else if has_come_or_gone {
            Arc::make_mut(&mut self.published).bounds.remove_mut(bounds);
        }
    }

    fn publish(&mut self) -> Result<Arc<BakedProfile>> {
        let (mesh, is_large_change) = (self.mesh.nav_mesh(), take(&mut self.has_large_change));
        if !self.published.mesh.is_same_snapshot(mesh) {
            Arc::make_mut(&mut self.published).set_mesh(mesh, is_large_change)?;
        }
        Ok(self.published.clone())
    }

    /// Ends the lease if there are no bounds and no corridors, and returns whether it did.
    fn give_up(&mut self) -> bool {
        if self.published.is_baked() {
            return false;
        }
        // In one step, since another thread may be about to start a corridor on an earlier snapshot.
        let held = Arc::try_unwrap(take(&mut self.lease));
        held.map_err(|lease| self.lease = lease).is_ok()
    }
}
