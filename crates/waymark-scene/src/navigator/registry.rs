//! Which artifacts a navigator holds, and the mesh that those of each profile make together.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::BakedProfile;
use crate::mesh::ProfileMesh;
use crate::{Artifact, Link, Result, SceneError};

/// An edit of more tiles than this is a large change, and so is a bounds that comes or goes.
const SMALL_EDIT: usize = 16;

#[derive(Default)]
pub(super) struct Registry {
    slots: Vec<Slot>,
    /// By bounds: which slot holds it.
    slot_of: BTreeMap<String, usize>,
    /// By the id of a link.
    switches: BTreeMap<String, Switch>,
}

/// One profile. It keeps its place and its mesh while it has no bounds, so that a handle into an
/// earlier state never passes for a current one, until another profile needs a place.
struct Slot {
    mesh: ProfileMesh,
    published: Arc<BakedProfile>,
    /// Each corridor on the profile has a clone, which keeps the place from going to another.
    lease: Arc<()>,
}

/// That a link was opened or closed. It holds for as long as bakes leave the link as it was.
struct Switch {
    enabled: bool,
    /// The links that had the id then.
    links: Vec<Link>,
}

impl Registry {
    pub(super) fn artifact(&self, bounds: &str) -> Option<&Artifact> {
        self.slots[*self.slot_of.get(bounds)?].mesh.artifact(bounds)
    }

    pub(super) fn profiles(&self) -> Vec<Arc<BakedProfile>> {
        self.slots.iter().map(|slot| slot.published.clone()).collect()
    }

    /// Sets or clears a bounds, wholly or not at all. Returns how many tiles changed.
    pub(super) fn put(&mut self, name: &str, new: Option<&Artifact>) -> Result<usize> {
        let (old, old_slot) = (self.artifact(name).cloned(), self.slot_of.get(name).copied());
        let new_slot = new.map(|new| self.slot_for(new)).transpose()?;
        let mut changed = 0;
        if let Some(slot) = new_slot {
            changed += self.slots[slot].mesh.replace(name, new)?;
        }
        if let Some(slot) = old_slot.filter(|_| old_slot != new_slot) {
            changed += self.slots[slot].mesh.replace(name, None)?;
        }
        self.slot_of.remove(name);
        if let Some((new, slot)) = new.zip(new_slot) {
            if self.slots[slot].mesh.artifact(name).is_some() {
                self.slot_of.insert(name.into(), slot);
            }
            self.carry_switches_over(old.as_ref(), new, slot)?;
        }
        for slot in old_slot.filter(|_| old_slot != new_slot).into_iter().chain(new_slot) {
            self.slots[slot].publish(Some(name), changed)?;
        }
        Ok(changed)
    }

    pub(super) fn set_link_enabled(&mut self, id: &str, enabled: bool) -> Result<()> {
        let links: Vec<_> =
            self.slots.iter().flat_map(|slot| slot.mesh.links_with_id(id)).collect();
        if links.is_empty() {
            return Err(SceneError::UnknownLink(id.into()));
        }
        for slot in self.slots.iter_mut().filter(|slot| slot.mesh.has_link(id)) {
            slot.mesh.set_link_enabled(id, enabled)?;
            slot.publish(None, 0)?;
        }
        if links.iter().all(|link| link.enabled == enabled) {
            self.switches.remove(id);
        } else {
            self.switches.insert(id.into(), Switch { enabled, links });
        }
        Ok(())
    }

    /// Opens and closes the links of an artifact that has come into a slot, and forgets the switches of
    /// those that it has changed or lost.
    fn carry_switches_over(
        &mut self,
        old: Option<&Artifact>,
        new: &Artifact,
        slot: usize,
    ) -> Result<()> {
        if self.switches.is_empty() {
            return Ok(());
        }
        for link in new.baked_links() {
            match self.switches.get(&link.id) {
                Some(Switch { enabled, links }) if links.contains(&link.link()) => {
                    self.slots[slot].mesh.set_link_enabled(&link.id, *enabled)?;
                }
                _ => drop(self.switches.remove(&link.id)),
            }
        }
        for link in old.into_iter().flat_map(Artifact::baked_links) {
            let is_lost = new.baked_links().binary_search_by(|new| new.id.cmp(&link.id)).is_err();
            if is_lost && !self.slots.iter().any(|slot| slot.mesh.has_link(&link.id)) {
                self.switches.remove(&link.id);
            }
        }
        Ok(())
    }

    fn slot_for(&mut self, artifact: &Artifact) -> Result<usize> {
        let agent = artifact.bounds().agent;
        if let Some(known) = self.slots.iter().position(|slot| slot.published.agent == agent) {
            return Ok(known);
        }
        let (mesh, lease) = (ProfileMesh::new(artifact.zone().grid())?, Arc::new(()));
        let published = Arc::new(BakedProfile::new(agent, mesh.nav_mesh().clone(), &lease));
        let slot = Slot { mesh, published, lease };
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
    /// Makes a new snapshot, if the mesh or the bounds with this name has changed.
    fn publish(&mut self, bounds: Option<&str>, changed_tiles: usize) -> Result<()> {
        let has_bounds = |name| self.mesh.artifact(name).is_some();
        let toggled = bounds.filter(|&name| has_bounds(name) != self.published.has_bounds(name));
        if toggled.is_none() && self.published.mesh.is_same_snapshot(self.mesh.nav_mesh()) {
            return Ok(());
        }
        let profile = Arc::make_mut(&mut self.published);
        match toggled {
            Some(name) if has_bounds(name) => profile.bounds.insert_mut(name.into()),
            Some(name) => drop(profile.bounds.remove_mut(name)),
            None => {}
        }
        let has_new_costs = profile.mesh.area_costs() != self.mesh.nav_mesh().area_costs();
        let is_large_change = toggled.is_some() || has_new_costs || changed_tiles > SMALL_EDIT;
        profile.set_mesh(self.mesh.nav_mesh(), is_large_change)
    }

    /// Ends the lease if there are no bounds and no corridors, and returns whether it did.
    fn give_up(&mut self) -> bool {
        if self.published.is_baked() {
            return false;
        }
        // In one step, since another thread may be about to start a corridor on an earlier snapshot.
        let held = Arc::try_unwrap(std::mem::take(&mut self.lease));
        held.map_err(|lease| self.lease = lease).is_ok()
    }
}
