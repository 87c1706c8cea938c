//! The bounds of the level and those that the game has added, each with the ground that the level's
//! geometry and the game's make together.

use std::collections::BTreeMap;
use std::sync::Arc;

use landmark_common::geometry::boxes_touch;
use waymark_dynamic::{Zone, ZoneBounds, ZoneSources};

use super::{Edit, Registry};
use crate::item::Extent;
use crate::mesh::ProfileMesh;
use crate::scene::extent_with_volumes;
use crate::{Artifact, Bounds, Geometry, Item, ItemId, Result, Scene, SceneError};

#[derive(Clone)]
pub(crate) struct HeldBounds {
    /// What the level alone puts into it. That of an item may never get baked.
    pub(crate) base: Artifact,
    /// The ground of `base`, with the game's geometry.
    pub(crate) ground: Zone,
    /// `None` for one of the level.
    pub(crate) item: Option<ItemId>,
    pub(crate) cells: ZoneBounds,
}

/// What a change makes of the bounds that it bears on, by their names. `None` removes one.
pub(crate) type Plan = BTreeMap<String, Option<HeldBounds>>;

impl HeldBounds {
    /// With only the level's ground.
    pub(crate) fn new(base: Artifact, item: Option<ItemId>) -> Result<Self> {
        let name = base.bounds().name.as_str();
        let (_, block) = base.bounds().check().map_err(|why| SceneError::in_bounds(name, why))?;
        let cells = ZoneBounds { name: name.into(), block };
        Ok(Self { ground: base.zone().clone(), base, item, cells })
    }

    /// The level's bounds know of each other already. They have to be told of the game's.
    fn must_join(&self, other: &Self) -> bool {
        let grid = self.ground.grid();
        (self.item.is_some() || other.item.is_some())
            && self.cells.name != other.cells.name
            && grid.agent() == other.ground.grid().agent()
            && grid.share_a_tile(self.cells.block, other.cells.block)
    }

    fn is_reached_by(&self, extent: Extent) -> bool {
        boxes_touch(self.ground.grid().reach(self.cells.block.at_all_heights()), extent)
    }

    /// Makes its ground anew, for a world with these bounds and this geometry of the game's.
    pub(crate) fn among<'a>(
        &self,
        bounds: impl Iterator<Item = &'a Self>,
        added: &[Geometry],
    ) -> Result<Self> {
        let invalid = |why| SceneError::in_bounds(&self.cells.name, why);
        let peers = bounds.filter(|other| self.must_join(other));
        let (base, peers): (_, Vec<_>) =
            (self.base.zone(), peers.map(|peer| peer.cells.clone()).collect());
        if peers.is_empty() && added.is_empty() {
            base.take_polygons_from(&self.ground);
            return Ok(Self { ground: base.clone(), ..self.clone() });
        }
        let ground = match base.sources() {
            None => base.edited(&[], added),
            Some(ZoneSources { bounds, mut neighbours, mut geometry, .. }) => {
                neighbours.retain(|known| peers.iter().all(|peer| peer.name != known.name));
                neighbours.extend(peers);
                geometry.extend_from_slice(added);
                Zone::new(base.grid(), bounds, neighbours, geometry, Some(&self.ground))
            }
        };
        let ground = ground.map_err(invalid)?;
        ground.take_polygons_from(base);
        Ok(Self { ground, ..self.clone() })
    }
}

impl Registry {
    /// What the level has under this name.
    pub(crate) fn artifact(&self, bounds: &str) -> Option<&Artifact> {
        self.bounds.get(bounds).filter(|held| held.item.is_none()).map(|held| &held.base)
    }

    /// Sets or clears a bounds of the level, wholly or not at all. One that gives the mesh no ground
    /// is cleared. Returns how many tiles changed.
    pub(crate) fn put(&mut self, name: &str, new: Option<&Artifact>) -> Result<usize> {
        let old = self.bounds.get(name).cloned();
        if let Some(item) = old.as_ref().and_then(|old| old.item) {
            return Err(SceneError::in_bounds(name, format!("it is {item}; `remove` that first")));
        }
        let held = new.map(|new| self.with_items(new, old.as_ref())).transpose()?;
        let mut changed = match self.show_bounds(name, held.as_ref()) {
            Ok(changed) => changed,
            Err(error) => return self.show_bounds(name, old.as_ref()).and(Err(error)),
        };
        if let Some(new) = new {
            self.follow_links_of(new)?;
            if self.is_empty(new)? {
                changed += self.show_bounds(name, None)?;
            }
        }
        if self.bounds.values().all(|held| held.item.is_some()) {
            self.level = None;
        }
        Ok(changed)
    }

    /// Ground that only the game's items cover comes back when they go, so its bounds has to stay.
    fn is_empty(&mut self, shown: &Artifact) -> Result<bool> {
        let Bounds { name, agent, .. } = shown.bounds();
        if self.slot_of(*agent).is_none_or(|slot| slot.mesh.has_ground(name)) {
            return Ok(false);
        }
        let has_items = !self.items.is_empty() || !self.stand_ins.is_empty();
        Ok(!has_items || !ProfileMesh::has_ground_alone(shown)?)
    }

    fn with_items(&self, artifact: &Artifact, old: Option<&HeldBounds>) -> Result<HeldBounds> {
        let held = HeldBounds::new(artifact.clone(), None)?;
        if self.items.values().all(|item| !item.needs_bake()) {
            return Ok(held);
        }
        let added = self.items.values().filter_map(|item| self.bounds.get(&item.bounds()?.name));
        let held = held.among(added, &self.geometry_after(&[]))?;
        old.inspect(|old| held.ground.take_polygons_from(&old.ground));
        Ok(held)
    }

    fn show_bounds(&mut self, name: &str, new: Option<&HeldBounds>) -> Result<usize> {
        self.stage_bounds(name, new)?;
        self.update_meshes().map_err(|why| SceneError::in_bounds(name, why))
    }

    pub(crate) fn stage_bounds(&mut self, name: &str, new: Option<&HeldBounds>) -> Result<()> {
        new.map(|new| self.provide_slot(new.ground.grid())).transpose()?;
        let old = match new {
            Some(new) => self.bounds.insert(name.into(), new.clone()),
            None => self.bounds.remove(name),
        };
        self.solid_changes.bounds.push(name.into());
        let [old_agent, new_agent] =
            [old.as_ref(), new].map(|held| Some(held?.base.bounds().agent));
        if let Some(slot) =
            old_agent.filter(|_| old_agent != new_agent).and_then(|agent| self.slot_of(agent))
        {
            slot.list_bounds(name, false);
            slot.mesh.set_bounds(name, None)?;
        }
        let Some((new, slot)) = new.zip(new_agent.and_then(|agent| self.slot_of(agent))) else {
            return old.map_or(Ok(()), |old| self.apply_access_to(&old.base));
        };
        if old.as_ref().is_some_and(|old| old.base.is_same(&new.base)) {
            return slot.mesh.set_ground(name, &new.ground);
        }
        slot.list_bounds(name, true);
        slot.mesh.set_bounds(name, Some((&new.base, &new.ground)))?;
        old.iter().chain([new]).try_for_each(|held| self.apply_access_to(&held.base))
    }

    /// The game's geometry, once these edits are in.
    pub(crate) fn geometry_after(&self, edits: &[Edit]) -> Vec<Geometry> {
        let mut items: BTreeMap<_, _> =
            self.items.iter().map(|(id, one)| (id, Some(one))).collect();
        items.extend(edits.iter().map(|edit| (&edit.id, edit.item.as_ref())));
        items.into_values().filter_map(|item| item?.geometry().cloned()).collect()
    }

    /// The bounds after these edits. Nothing is baked yet, and nothing changes.
    pub(crate) fn plan(&self, edits: &[Edit]) -> Result<Plan> {
        let (edited, mut plan) = (self.plan_bounds(edits)?, Plan::new());
        let olds = edits.iter().filter_map(|edit| self.items.get(&edit.id));
        let news = edits.iter().filter_map(|edit| edit.item.as_ref());
        let (removed, added) = (geometry_with_extents(olds), geometry_with_extents(news));
        if removed.is_empty() && added.is_empty() {
            return Ok(edited);
        }
        for (name, held) in self.bounds.iter().filter(|(name, _)| !edited.contains_key(*name)) {
            self.check_budget(held, added.iter().map(|&(geometry, _)| geometry), edits)?;
            let [removed, added] = [&removed, &added].map(|all| {
                let near = all.iter().filter(|(_, extent)| held.is_reached_by(*extent));
                near.map(|&(geometry, _)| geometry.clone()).collect::<Vec<_>>()
            });
            if removed.is_empty() && added.is_empty() {
                continue;
            }
            let ground = held.ground.edited(&removed, &added);
            let ground = ground.map_err(|why| SceneError::in_bounds(name, why))?;
            plan.insert(name.clone(), Some(HeldBounds { ground, ..held.clone() }));
        }
        plan.extend(edited);
        Ok(plan)
    }

    /// The bounds among the edits, and those that share a tile with one of them.
    fn plan_bounds(&self, edits: &[Edit]) -> Result<Plan> {
        let olds = edits.iter().filter_map(|edit| self.items.get(&edit.id)?.bounds());
        let mut edited: Plan = olds.map(|old| (old.name.clone(), None)).collect();
        for Edit { id, item } in edits {
            let Some(bounds) = item.as_ref().and_then(|item| item.bounds()) else { continue };
            let old = self.bounds.get(&bounds.name);
            if old.is_some() && !edited.contains_key(&bounds.name) {
                return Err(SceneError::in_bounds(
                    &bounds.name,
                    "another has this name; rename one",
                ));
            }
            edited.insert(
                bounds.name.clone(),
                Some(HeldBounds::new(self.base_of(bounds)?, Some(*id))?),
            );
        }
        if edited.is_empty() {
            return Ok(edited);
        }
        let kept = self.bounds.iter().filter(|(name, _)| !edited.contains_key(*name));
        let after = kept.map(|(_, held)| held).chain(edited.values().flatten());
        let olds = edited.keys().filter_map(|name| self.bounds.get(name));
        let changed: Vec<_> = olds.chain(edited.values().flatten()).collect();
        let is_affected = |held: &&HeldBounds| {
            edited.contains_key(&*held.cells.name) || changed.iter().any(|one| one.must_join(held))
        };
        let (geometry, mut plan) = (self.geometry_after(edits), edited.clone());
        for held in after.clone().filter(is_affected) {
            self.check_budget(held, geometry.iter(), edits)?;
            let (name, held) = (&*held.cells.name, held.among(after.clone(), &geometry)?);
            self.bounds.get(name).inspect(|old| held.ground.take_polygons_from(&old.ground));
            plan.insert(name.into(), Some(held));
        }
        Ok(plan)
    }

    /// What the level puts into a bounds of the game's.
    fn base_of(&self, bounds: &Bounds) -> Result<Artifact> {
        let level = self.level.as_ref().map_or_else(Scene::new, |level| level.flat.clone());
        let level = Scene { platforms: Vec::new(), ..level };
        level.with_bounds(bounds.clone()).layout()?.unbaked(&bounds.name)
    }

    /// A bounds without an extent grows with its geometry, but not beyond its `max_cells`.
    fn check_budget<'a>(
        &self,
        held: &HeldBounds,
        geometry: impl Iterator<Item = &'a Geometry>,
        edits: &[Edit],
    ) -> Result<()> {
        let (name, grid) = (&*held.cells.name, held.ground.grid());
        if held.base.bounds().extent.is_some() {
            return Ok(());
        }
        let of_item = |id: ItemId| {
            let edited =
                edits.iter().find(|edit| edit.id == id).and_then(|edit| edit.item.as_ref());
            edited.or(self.items.get(&id))?.bounds()
        };
        let of_level = || Some(&self.level.as_ref()?.bounds_named(name).ok()?.bounds);
        let usual = Bounds::everywhere(name);
        let bounds = held.item.map_or_else(of_level, of_item).unwrap_or(&usual);
        geometry.filter_map(Geometry::bounds).try_for_each(|(min, max)| {
            let tiles = grid.tiles_under(min, max).map_err(|why| why.to_string());
            let checked = tiles.and_then(|tiles| bounds.check_budget(grid, tiles));
            checked.map_err(|why| SceneError::in_bounds(name, why))
        })
    }
}

fn geometry_with_extents<'a>(
    items: impl Iterator<Item = &'a Arc<Item>>,
) -> Vec<(&'a Geometry, Extent)> {
    let geometry = items.filter_map(|item| item.geometry());
    geometry.filter_map(|one| Some((one, extent_with_volumes(one)?))).collect()
}
