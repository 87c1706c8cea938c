//! The links that the game has opened or closed, the gates that it has unlocked, and the obstacles of
//! the level that it has broken. All take effect at once.

use std::collections::{BTreeMap, BTreeSet};

use super::Registry;
use super::switches::Switches;
use crate::mesh::{Owner, ProfileMesh, Wanted, gates_of};
use crate::{Artifact, GateName, Item, ItemId, Obstacle, Result, SceneError};

#[derive(Default)]
pub(crate) struct Access {
    pub(crate) level_links: Switches,
    /// Whether each is open.
    pub(crate) item_links: BTreeMap<ItemId, bool>,
    /// One of the level stays so while its bounds is cleared.
    pub(crate) unlocked: BTreeSet<GateName>,
    /// Obstacles and platforms of the level. They stay away while their bounds is cleared, loaded or baked again.
    pub(crate) broken: BTreeSet<ItemId>,
}

impl Access {
    pub(super) fn forget(&mut self, item: ItemId) {
        self.item_links.remove(&item);
        self.unlocked.remove(&GateName::Item(item));
    }

    pub(super) fn apply_to_item(
        &self,
        mesh: &mut ProfileMesh,
        id: ItemId,
        item: &Item,
    ) -> Result<()> {
        if let Some(link) = item.link() {
            self.apply_to_links(mesh, &link.id)?;
        }
        self.apply_to_gate(mesh, id)
    }

    pub(super) fn apply_to_gate(&self, mesh: &mut ProfileMesh, id: ItemId) -> Result<()> {
        let gate = GateName::Item(id);
        if self.unlocked.contains(&gate) { mesh.set_locked(&gate, false) } else { Ok(()) }
    }

    fn apply_to_links(&self, mesh: &mut ProfileMesh, id: &str) -> Result<()> {
        mesh.open_links(id, |Wanted { item, link }| match item {
            Some(item) => self.item_links.get(item).copied().unwrap_or(link.enabled),
            None => self.level_links.is_open(link),
        })
    }
}

impl Registry {
    /// `item` is the game's link with this id. Returns whether there is any link with it.
    pub(crate) fn set_link_enabled(
        &mut self,
        id: &str,
        item: Option<ItemId>,
        enabled: bool,
    ) -> Result<bool> {
        let copies = self.slots.iter().flat_map(|slot| slot.mesh.links_with_id(id));
        let of_level = copies.filter_map(|(owner, link)| match owner {
            Owner::Bounds(name) => Some((name.clone(), link.clone())),
            Owner::Item(_) => None,
        });
        let of_level: Vec<_> = of_level.collect();
        let is_known = item.is_some() || !of_level.is_empty();
        if !of_level.is_empty() {
            self.access.level_links.set(id, enabled, of_level);
        }
        self.access.item_links.extend(item.map(|item| (item, enabled)));
        self.apply_to_links(id).map(|()| is_known)
    }

    /// Takes over what was set in another version of the level, whose links may have moved since.
    pub(crate) fn take_access(
        &mut self,
        saved: Access,
        is_kept: impl Fn(ItemId) -> bool,
    ) -> Result<()> {
        self.access
            .item_links
            .extend(saved.item_links.into_iter().filter(|&(item, _)| is_kept(item)));
        for (id, switch) in saved.level_links.0 {
            let enabled = switch.enabled;
            self.access.level_links.0.insert(id.clone(), switch);
            self.set_link_enabled(&id, None, enabled)?;
        }
        self.break_obstacles(saved.broken)?;
        let is_stale = |gate: &&GateName| matches!(gate, GateName::Item(item) if !is_kept(*item));
        saved
            .unlocked
            .iter()
            .filter(|gate| !is_stale(gate))
            .try_for_each(|gate| self.set_locked(gate, false))
    }

    /// An obstacle of the level that can be broken, and has not been.
    pub(crate) fn breakable(&self, id: ItemId) -> Option<&Obstacle> {
        if id.to_bits() < ItemId::FIRST_OF_LEVEL || self.access.broken.contains(&id) {
            return None;
        }
        self.bounds.values().find_map(|held| held.base.breakable(id))
    }

    /// Takes obstacles and platforms of the level out of every mesh.
    pub(crate) fn break_obstacles(&mut self, ids: impl IntoIterator<Item = ItemId>) -> Result<()> {
        self.access.broken.extend(ids);
        self.leave_out_broken()?;
        self.follow_platforms_of_level()?;
        self.update_meshes().map(drop).map_err(|why| SceneError::invalid("a tile", why))
    }

    fn leave_out_broken(&mut self) -> Result<()> {
        self.slots.iter_mut().try_for_each(|slot| slot.mesh.leave_out(&self.access.broken))
    }

    /// One that stays unlocked while its bounds is cleared counts, so that it can be locked again.
    pub(crate) fn has_gate(&self, name: &GateName) -> bool {
        self.access.unlocked.contains(name)
            || self.slots.iter().any(|slot| slot.mesh.has_gate(name))
    }

    pub(crate) fn set_locked(&mut self, name: &GateName, is_locked: bool) -> Result<()> {
        let has_changed = match is_locked {
            true => self.access.unlocked.remove(name),
            false => self.access.unlocked.insert(name.clone()),
        };
        let mut meshes = self.meshes_mut().filter(|_| has_changed);
        meshes.try_for_each(|mesh| mesh.set_locked(name, is_locked))
    }

    /// A bounds of the level has been baked or loaded, which ends the switches of links that it changed.
    pub(super) fn follow_links_of(&mut self, artifact: &Artifact) -> Result<()> {
        let ids = artifact.baked_links().iter().map(|link| &link.id);
        let switched: Vec<_> = ids.filter(|id| self.access.level_links.has(id)).collect();
        self.access.level_links.follow(artifact);
        switched.into_iter().try_for_each(|id| self.apply_to_links(id))
    }

    /// Its links, gates, obstacles and platforms may have come into a mesh anew, or made way for another copy.
    pub(super) fn apply_access_to(&mut self, artifact: &Artifact) -> Result<()> {
        self.leave_out_broken()?;
        if !artifact.platforms().is_empty() {
            self.follow_platforms_of_level()?;
        }
        for link in artifact.baked_links() {
            if self.access.level_links.has(&link.id) {
                self.apply_to_links(&link.id)?;
            }
        }
        for gate in gates_of(artifact).filter(|gate| self.access.unlocked.contains(gate)) {
            self.slots.iter_mut().try_for_each(|slot| slot.mesh.set_locked(&gate, false))?;
        }
        Ok(())
    }

    fn apply_to_links(&mut self, id: &str) -> Result<()> {
        self.slots.iter_mut().try_for_each(|slot| self.access.apply_to_links(&mut slot.mesh, id))
    }
}
