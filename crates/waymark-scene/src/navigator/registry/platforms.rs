//! The platforms of the level and of the game in, each profile's decks and rides out.
//!
//! Where a platform is now is kept apart from what it is. Moving it is no edit, and reaches no mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Edit, Registry, Slot};
use crate::deck::BakedDeck;
use crate::{ItemId, NavMesh, Platform, QueryFilter, Result, SceneError, Transform, Vec3};

/// The poses that the game has given platforms. One of the level keeps its own while it is cleared.
pub(crate) type Poses = BTreeMap<ItemId, Transform>;

impl Registry {
    /// Gives every profile a platform's deck and rides, or takes them away.
    pub(crate) fn stage_platform(&mut self, id: ItemId, new: Option<&Platform>) -> Result<()> {
        if self.platforms.get(&id).map(|shown| &**shown) == new {
            return Ok(());
        }
        let new = new.cloned().map(Arc::new);
        match &new {
            Some(new) => self.platforms.insert(id, new.clone()),
            None => self.platforms.remove(&id),
        };
        self.slots.iter_mut().try_for_each(|slot| slot.set_platform(id, new.as_ref()))
    }

    /// The level has those of its artifacts, less those that the game has removed. Of several with one
    /// name, that of the first bounds counts.
    pub(super) fn follow_platforms_of_level(&mut self) -> Result<()> {
        let artifacts = self.bounds.values().rev().filter(|held| held.item.is_none());
        let artifacts = artifacts.map(|held| &held.base).filter(|one| !one.platforms().is_empty());
        let artifacts = Vec::from_iter(artifacts.cloned());
        let mut wanted = BTreeMap::from_iter(self.platforms_of_level().map(|id| (id, None)));
        for platform in artifacts.iter().flat_map(|artifact| artifact.platforms()) {
            let id = ItemId::of_level_platform(&platform.name);
            wanted.insert(id, Some(platform).filter(|_| !self.access.broken.contains(&id)));
        }
        wanted.into_iter().try_for_each(|(id, platform)| self.stage_platform(id, platform))
    }

    pub(crate) fn platforms_of_level(&self) -> impl Iterator<Item = ItemId> {
        self.platforms.range(ItemId::from_bits(ItemId::FIRST_OF_LEVEL)..).map(|(&id, _)| id)
    }

    pub(crate) fn platform_of_level(&self, id: ItemId) -> Option<&Platform> {
        self.platforms.get(&id).filter(|_| id.to_bits() >= ItemId::FIRST_OF_LEVEL).map(|it| &**it)
    }

    /// For an edit that has been staged.
    pub(super) fn check_docks_of(&self, edit: &Edit) -> Result<()> {
        let is_platform = edit.item.as_ref().is_some_and(|item| item.platform().is_some());
        if is_platform { self.check_docks(edit.id) } else { Ok(()) }
    }

    /// Refuses a platform with a dock that can never work. An obstacle on a dock may go, and a bounds that
    /// is not there may come, so neither counts.
    pub(crate) fn check_docks(&self, id: ItemId) -> Result<()> {
        let Some(platform) = self.platforms.get(&id) else { return Ok(()) };
        for (index, dock) in platform.docks.iter().enumerate() {
            let mut all = self.bounds.values();
            if all.any(|held| held.base.bounds().contains(dock.on_ground)) {
                let has_ground = |slot: &Slot| {
                    slot.has_ground_at(dock.on_ground)
                        || self.has_uncut_ground_at(slot, dock.on_ground)
                };
                let problem = self.problem_of_dock(id, index, has_ground);
                problem.map_or(Ok(()), |problem| {
                    Err(SceneError::in_platform(&platform.name, problem))
                })?;
            }
        }
        Ok(())
    }

    /// Why no profile can use a dock now, if that is so.
    pub(crate) fn loose_dock(&self, id: ItemId, index: usize) -> Option<String> {
        let foot = self.platforms.get(&id)?.docks.get(index)?.on_ground;
        self.problem_of_dock(id, index, |slot| slot.has_ground_at(foot))
    }

    fn problem_of_dock(
        &self,
        id: ItemId,
        index: usize,
        has_ground: impl Fn(&Slot) -> bool,
    ) -> Option<String> {
        let dock = self.platforms.get(&id)?.docks.get(index)?;
        let has_head = |slot: &&Slot| {
            slot.published.decks.get(&id).is_some_and(|it| it.head_of(index).is_some())
        };
        let mut with_head = self.slots.iter().filter(has_head).peekable();
        if with_head.peek().is_none() {
            return Some(format!(
                "dock {index} reaches no deck at {}; give `on_deck` in the platform's own \
                 coordinates, on a floor that an agent fits on",
                dock.on_deck
            ));
        }
        (!with_head.any(has_ground)).then(|| {
            format!(
                "dock {index} reaches no ground at {}; move `on_ground` onto the mesh",
                dock.on_ground
            )
        })
    }

    /// Whether there would be ground at a link's end without any obstacle. It looks at every tile.
    fn has_uncut_ground_at(&self, slot: &Slot, point: Vec3) -> bool {
        let zones = self.bounds.values().map(|held| &held.ground);
        zones.filter(|zone| zone.grid().agent() == slot.published.agent).any(|zone| {
            let Ok(mut mesh) = NavMesh::new(zone.grid().nav_mesh_params()) else { return false };
            let Ok((x, z)) = mesh.tile_coordinates(point) else { return false };
            let is_near = |[column, row]: [i32; 2]| column.abs_diff(x) <= 1 && row.abs_diff(z) <= 1;
            let near = zone.baked_pieces().into_iter().filter(|piece| is_near(piece.tile));
            mesh.add_tiles(near.flat_map(|piece| piece.polygons)).is_ok()
                && mesh.ground_at_link_end(point, &QueryFilter::default()).is_some()
        })
    }
}

impl Slot {
    pub(super) fn set_platform(&mut self, id: ItemId, new: Option<&Arc<Platform>>) -> Result<()> {
        let new = new.map(|platform| BakedDeck::new(platform, self.published.agent)).transpose()?;
        let come = new.as_ref().map_or(Vec::new(), |deck| deck.rides.clone());
        let decks = Arc::make_mut(&mut Arc::make_mut(&mut self.published).decks);
        let old = match new {
            Some(new) => decks.insert(id, Arc::new(new)),
            None => decks.remove(&id),
        };
        self.mesh.exchange_rides(id, old.map_or(Vec::new(), |deck| deck.rides.clone()), come)
    }

    /// A locked gate counts as ground.
    fn has_ground_at(&self, point: Vec3) -> bool {
        let mut mesh = self.mesh.nav_mesh().clone();
        let probe = waymark::OffMeshConnection::new(point, point).with_radius(0.0);
        let probe = mesh.add_off_mesh_connection(probe);
        probe.and_then(|probe| mesh.poly(probe)).is_ok_and(|probe| !probe.links().is_empty())
    }
}
