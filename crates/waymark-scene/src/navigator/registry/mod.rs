//! What is in a navigator's meshes now: the `bounds`, the game's `items`, the `platforms`, and who has `access` to
//! links and gates.
//!
//! A change is staged in the mesh of each profile, and those are then updated. If that fails, the
//! earlier state is staged again. Queries see neither until it is published.

mod access;
mod bounds;
mod items;
mod platforms;
mod solids;
mod switches;

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use waymark_dynamic::{DynamicError, ZoneGrid};

use super::BakedProfile;
use crate::mesh::{Numbering, ProfileMesh};
use crate::scene::Layout;
use crate::{AgentProfile, Item, ItemId, Platform, Result};
pub(crate) use access::Access;
pub(crate) use bounds::{HeldBounds, Plan};
pub(crate) use items::Edit;
pub(crate) use platforms::Poses;
use solids::SolidChanges;
pub(crate) use switches::Switch;

#[derive(Default)]
pub(crate) struct Registry {
    slots: Vec<Slot>,
    /// By their names.
    pub(crate) bounds: BTreeMap<String, HeldBounds>,
    /// The scene that was baked last, for as long as any bounds of the level is left. A bounds that
    /// the game adds is baked from it.
    pub(crate) level: Option<Arc<Layout>>,
    pub(crate) items: BTreeMap<ItemId, Arc<Item>>,
    /// The items that wait for their turn, and block already.
    pub(crate) stand_ins: BTreeMap<ItemId, Arc<Item>>,
    pub(crate) access: Access,
    /// Those of the level and of the game that have been staged.
    platforms: BTreeMap<ItemId, Arc<Platform>>,
    pub(crate) poses: Poses,
    /// The work done so far. It wraps round.
    pub(crate) tiles_rebuilt: usize,
    solid_changes: SolidChanges,
}

/// One profile. It keeps its place and its mesh while it has no bounds, so that a handle into an
/// earlier state never passes for a current one, until another profile needs a place.
struct Slot {
    mesh: ProfileMesh,
    published: Arc<BakedProfile>,
    /// Those since it was published.
    changed_tiles: Vec<[i32; 2]>,
    /// Each corridor on the profile has a clone, which keeps the place from going to another.
    lease: Arc<()>,
}

impl Registry {
    /// A snapshot of each profile, with all changes since the last. `tell` learns of their tiles.
    pub(super) fn publish(
        &mut self,
        mut tell: impl FnMut(AgentProfile, Vec<[i32; 2]>),
    ) -> Vec<Arc<BakedProfile>> {
        self.slots.iter_mut().map(|slot| slot.publish(&mut tell)).collect()
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = (AgentProfile, &ProfileMesh)> {
        self.slots.iter().map(|slot| (slot.published.agent, &slot.mesh))
    }

    pub(crate) fn meshes_mut(&mut self) -> impl Iterator<Item = &mut ProfileMesh> {
        self.slots.iter_mut().map(|slot| &mut slot.mesh)
    }

    /// How many tiles the next [`update_meshes`](Self::update_meshes) will rebuild.
    pub(crate) fn pending_tiles(&self) -> usize {
        self.slots.iter().map(|slot| slot.mesh.pending_tiles()).sum()
    }

    /// Shows what has been staged. Returns how many tiles have changed.
    fn update_meshes(&mut self) -> Result<usize, DynamicError> {
        self.tiles_rebuilt = self.tiles_rebuilt.wrapping_add(self.pending_tiles());
        let update = |slot: &mut Slot| {
            let tiles = slot.mesh.update()?;
            slot.changed_tiles.extend_from_slice(&tiles);
            Ok(tiles.len())
        };
        self.slots.iter_mut().map(update).sum()
    }

    fn slot_of(&mut self, agent: AgentProfile) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|slot| slot.published.agent == agent)
    }

    /// Makes a slot for a profile that has none. Its mesh gets all the items that the others have.
    fn provide_slot(&mut self, grid: &ZoneGrid) -> Result<()> {
        if self.slot_of(grid.agent()).is_some() {
            return Ok(());
        }
        let mut slot = Slot::new(grid, &Numbering::default())?;
        self.stage_all_items(&mut slot)?;
        match self.slots.iter_mut().position(Slot::give_up) {
            Some(free) => self.slots[free] = slot,
            None => self.slots.push(slot),
        }
        Ok(())
    }

    /// Adds a slot as a save had it. Returns its lease, which must be held until it has its bounds.
    pub(crate) fn restore_slot(
        &mut self,
        grid: &ZoneGrid,
        numbering: &Numbering,
    ) -> Result<Arc<()>> {
        let mut slot = Slot::new(grid, numbering)?;
        self.stage_all_items(&mut slot)?;
        let lease = slot.lease.clone();
        self.slots.push(slot);
        Ok(lease)
    }
}

impl Slot {
    fn new(grid: &ZoneGrid, numbering: &Numbering) -> Result<Self> {
        let (mesh, lease) = (ProfileMesh::new(grid, numbering)?, Arc::new(()));
        let published = Arc::new(BakedProfile::new(grid.agent(), mesh.nav_mesh().clone(), &lease));
        Ok(Self { mesh, published, changed_tiles: Vec::new(), lease })
    }

    fn list_bounds(&mut self, name: &str, is_there: bool) {
        if is_there == self.published.has_bounds(name) {
            return;
        }
        let names = &mut Arc::make_mut(&mut self.published).bounds;
        match is_there {
            true => names.insert_mut(name.into()),
            false => drop(names.remove_mut(name)),
        }
    }

    fn publish(&mut self, tell: &mut impl FnMut(AgentProfile, Vec<[i32; 2]>)) -> Arc<BakedProfile> {
        let mut tiles = take(&mut self.changed_tiles);
        tiles.sort_unstable();
        tiles.dedup();
        if !self.published.mesh.is_same_snapshot(self.mesh.nav_mesh()) {
            Arc::make_mut(&mut self.published).mesh = self.mesh.nav_mesh().clone();
        }
        if !tiles.is_empty() {
            tell(self.published.agent, tiles);
        }
        self.published.clone()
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
