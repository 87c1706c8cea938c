//! What a whole save holds besides the game's progress: the level, what the meshes show, and the edits
//! that are on their way. The names of these fields are the format.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark_dynamic::ZoneGrid;

use super::ground::{BoundsRecord, StoredPieces, current_polygons};
use super::records::{ProfileRecord, Reader, Writer};
use super::{checked_id, malformed};
use crate::mesh::Numbering;
use crate::navigator::edits::{Change, Inventory, Queue, Rebuild, State};
use crate::navigator::registry::{Edit, Plan};
use crate::scene::Layout;
use crate::{Item, ItemId, ItemKind, Result, Scene, WorldConfig};

/// No world has run for this many steps or changes, and counting on from here cannot overflow.
const LONGEST_RUN: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
pub(super) struct Situation {
    /// The items of the level's scene.
    level: Option<Vec<usize>>,
    slots: Vec<(ProfileRecord, Numbering)>,
    bounds: Vec<BoundsRecord>,
    shown: Vec<(ItemId, usize)>,
    stand_ins: Vec<(ItemId, usize)>,
    edited: Vec<ItemId>,
    queue: Queue,
    rebuild: Option<RebuildRecord>,
    debt: usize,
}

#[derive(Serialize, Deserialize)]
struct RebuildRecord {
    change: Change,
    edits: Vec<(ItemId, Option<usize>)>,
    progress: usize,
    /// The artifacts with what it has baked so far.
    polygons: Vec<usize>,
}

impl Situation {
    pub(super) fn of(state: &State, writer: &mut Writer) -> Result<Self> {
        let registry = &state.registry;
        let mut versions = |items: &BTreeMap<ItemId, Arc<Item>>| {
            items.iter().map(|(&id, item)| (id, writer.version(item))).collect()
        };
        let (shown, stand_ins) = (versions(&registry.items), versions(&registry.stand_ins));
        let bounds = registry.bounds.values().map(|held| BoundsRecord::of(held, writer));
        Ok(Self {
            bounds: bounds.collect::<Result<_>>()?,
            level: registry.level.as_ref().map(|level| write_level(level, writer)),
            slots: registry
                .meshes()
                .map(|(agent, mesh)| (agent.into(), mesh.numbering()))
                .collect(),
            shown,
            stand_ins,
            edited: state.inventory.edited.iter().copied().collect(),
            queue: state.queue.clone(),
            rebuild: state
                .rebuild
                .as_ref()
                .map(|one| RebuildRecord::of(one, state, writer))
                .transpose()?,
            debt: state.debt,
        })
    }

    /// `state` has its inventory and its access, and nothing else yet.
    pub(super) fn restore(self, state: &mut State, reader: &Reader<'_>) -> Result<()> {
        if self.queue.step.max(self.queue.last_number) > LONGEST_RUN
            || self.debt > WorldConfig::BAKE_WORK
        {
            return Err(malformed("its counters are out of range"));
        }
        let State { registry, inventory, .. } = state;
        let versions = |items: &[(ItemId, usize)]| -> Result<BTreeMap<_, _>> {
            let version = |&(id, index)| Ok((checked_id(id, inventory)?, reader.item(index)?));
            items.iter().map(version).collect()
        };
        (registry.items, registry.stand_ins) = (versions(&self.shown)?, versions(&self.stand_ins)?);
        registry.level = self.level.map(|items| read_level(&items, reader)).transpose()?;
        state.rebuild = self.rebuild.map(|one| one.rebuild(inventory, reader)).transpose()?;
        inventory.edited.extend(self.edited);
        (state.queue, state.debt) = (self.queue, self.debt);
        state.queue.index_moves();

        for (id, item) in registry.items.clone() {
            registry.stage_platform(id, item.platform())?;
        }
        let mut leases = Vec::new();
        for (agent, numbering) in &self.slots {
            leases.push(registry.restore_slot(&ZoneGrid::new((*agent).into())?, numbering)?);
        }
        let (added, mut plan) = (registry.geometry_after(&[]), Plan::new());
        for record in &self.bounds {
            let held = record.held(&added, reader)?;
            plan.insert(held.base.bounds().name.clone(), Some(held));
        }
        plan.iter().try_for_each(|(name, held)| registry.stage_bounds(name, held.as_ref()))?;
        for (mesh, (_, numbering)) in registry.meshes_mut().zip(&self.slots) {
            mesh.restore_order_of_bounds(numbering);
        }
        registry.show(&[], &Plan::new())?;
        for (mesh, (_, numbering)) in registry.meshes_mut().zip(&self.slots) {
            mesh.restore_handles(numbering);
        }
        Ok(())
    }
}

impl RebuildRecord {
    fn of(rebuild: &Rebuild, state: &State, writer: &mut Writer) -> Result<Self> {
        let mut stored = StoredPieces::of(state.registry.bounds.values().map(|held| &held.ground));
        let grounds = rebuild.grounds();
        let polygons = grounds.iter().map(|zone| stored.write_polygons(zone, writer));
        Ok(Self {
            polygons: polygons.collect::<Result<_>>()?,
            change: rebuild.change.clone(),
            edits: (rebuild.edits.iter())
                .map(|Edit { id, item }| (*id, item.as_ref().map(|item| writer.version(item))))
                .collect(),
            progress: rebuild.progress,
        })
    }

    fn rebuild(self, inventory: &Inventory, reader: &Reader<'_>) -> Result<Rebuild> {
        let edit = |(id, version): (ItemId, Option<usize>)| {
            let item = version.map(|index| reader.item(index)).transpose()?;
            Ok(Edit { id: checked_id(id, inventory)?, item })
        };
        let edits = self.edits.into_iter().map(edit).collect::<Result<_>>()?;
        let mut rebuild = Rebuild::new(self.change, edits, self.progress);
        for index in self.polygons {
            rebuild.leftovers.extend(current_polygons(&reader.artifact(index)?).cloned());
        }
        Ok(rebuild)
    }
}

/// Its platforms are in its artifacts.
fn write_level(level: &Layout, writer: &mut Writer) -> Vec<usize> {
    let Scene { geometry, obstacles, areas, links, .. } = level.flat.clone();
    let items = (level.bounds.iter().map(|placed| Item::from(placed.bounds.clone())))
        .chain(geometry.into_iter().map(Item::from))
        .chain(obstacles.into_iter().map(Item::from))
        .chain(areas.into_iter().map(Item::from))
        .chain(links.into_iter().map(Item::from));
    items.map(|item| writer.item(item)).collect()
}

fn read_level(items: &[usize], reader: &Reader<'_>) -> Result<Arc<Layout>> {
    let mut scene = Scene::new();
    for &index in items {
        scene = match reader.item(index)?.kind.clone() {
            ItemKind::Bounds(bounds) => scene.with_bounds(bounds),
            ItemKind::Geometry(geometry) => scene.with_geometry(geometry),
            ItemKind::Obstacle(obstacle) => scene.with_obstacle(obstacle),
            ItemKind::Area(area) => scene.with_area(area),
            ItemKind::Link(link) => scene.with_link(link),
            ItemKind::Platform(platform) => scene.with_platform(platform),
        };
    }
    scene.layout()
}
