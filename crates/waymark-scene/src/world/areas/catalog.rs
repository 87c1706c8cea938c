//! What a navigator's meshes show in, the areas that can be entered out, to be found by place.
//!
//! It follows the changes, so each costs what its own areas cost.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark_dynamic::BoxIndex;

use super::outline::Outline;
use crate::artifact::{BakedArea, content_hash};
use crate::item::Extent;
use crate::navigator::registry::Registry;
use crate::{Artifact, ItemId, ItemKind, Obstacle};

/// What an area is known by, also in a save.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AreaKey {
    /// A hash of its name and its shape, so that all the bounds which have it agree.
    Level(u64),
    Item(ItemId),
}

pub(super) struct WatchedArea {
    pub(super) key: AreaKey,
    pub(super) name: String,
    pub(super) outline: Outline,
}

struct Entry {
    area: Arc<WatchedArea>,
    /// How many bounds have it; 1 for an item.
    holders: usize,
}

#[derive(Default)]
pub(super) struct Catalog {
    entries: BTreeMap<AreaKey, Entry>,
    /// It is made for the first area.
    index: Option<BoxIndex<AreaKey>>,
    /// The artifacts whose areas are in, by the names of their bounds.
    artifacts: BTreeMap<String, Artifact>,
    /// Those of the meshes when `artifacts` was last brought up to date.
    level_stamps: Vec<Arc<()>>,
    /// A world that was loaded has items of which no event has told.
    has_listed_items: bool,
    /// The box around each area that has come or gone.
    changed_places: Vec<Extent>,
}

impl Catalog {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Those whose boxes touch this one in plan view, in the order of their keys.
    pub(super) fn near(&self, place: Extent) -> Vec<Arc<WatchedArea>> {
        let mut keys = self.index.as_ref().map_or(Vec::new(), |index| index.near(place));
        keys.sort_unstable();
        keys.iter().filter_map(|key| Some(self.entries.get(key)?.area.clone())).collect()
    }

    pub(super) fn take_changed_places(&mut self) -> Vec<Extent> {
        take(&mut self.changed_places)
    }

    pub(super) fn follow_item(&mut self, id: ItemId, registry: &Registry) {
        self.release(AreaKey::Item(id));
        if let Some(ItemKind::Area(area)) = registry.items.get(&id).map(|item| &item.kind)
            && !area.blocked
        {
            self.hold(AreaKey::Item(id), &area.name, &area.volume(), registry);
        }
    }

    pub(super) fn follow_level(&mut self, registry: &Registry) {
        if !replace(&mut self.has_listed_items, true) {
            registry.items.keys().for_each(|&id| self.follow_item(id, registry));
        }
        let stamps = || registry.meshes().map(|(_, mesh)| mesh.level_stamp());
        if stamps().map(Arc::as_ptr).eq(self.level_stamps.iter().map(Arc::as_ptr)) {
            return;
        }
        self.level_stamps = stamps().cloned().collect();
        let mut outdated = take(&mut self.artifacts);
        for (name, held) in
            registry.bounds.iter().filter(|(_, held)| !held.base.markup().areas.is_empty())
        {
            if outdated.get(name).is_some_and(|known| known.is_same(&held.base)) {
                outdated.remove(name);
            } else {
                areas_of(&held.base)
                    .for_each(|(key, area)| self.hold(key, &area.name, &area.volume, registry));
            }
            self.artifacts.insert(name.clone(), held.base.clone());
        }
        outdated.values().flat_map(areas_of).for_each(|(key, _)| self.release(key));
    }

    fn hold(&mut self, key: AreaKey, name: &str, volume: &Obstacle, registry: &Registry) {
        let entry = self.entries.entry(key).or_insert_with(|| {
            let outline = Outline::of(volume);
            self.index
                .get_or_insert_with(|| BoxIndex::new(tile_width(registry)))
                .insert(key, outline.extent);
            self.changed_places.push(outline.extent);
            Entry { area: Arc::new(WatchedArea { key, name: name.into(), outline }), holders: 0 }
        });
        entry.holders += 1;
    }

    fn release(&mut self, key: AreaKey) {
        let Some(entry) = self.entries.get_mut(&key) else { return };
        entry.holders -= 1;
        if entry.holders == 0 {
            let extent = entry.area.outline.extent;
            self.entries.remove(&key);
            self.index.iter_mut().for_each(|index| index.remove(key, extent));
            self.changed_places.push(extent);
        }
    }
}

fn areas_of(artifact: &Artifact) -> impl Iterator<Item = (AreaKey, &BakedArea)> {
    let open = artifact.markup().areas.iter().filter(|area| !area.is_blocked());
    open.map(|area| (AreaKey::Level(content_hash(&(&area.name, &area.volume))), area))
}

/// A length that suits the level, whatever its units.
fn tile_width(registry: &Registry) -> f32 {
    let first = registry.meshes().next().map(|(_, mesh)| *mesh.nav_mesh().params());
    first.unwrap_or_default().tile_width
}
