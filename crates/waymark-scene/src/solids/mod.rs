//! All that is solid in a navigator at one moment, for rays.
//!
//! It is a persistent value. An edit files one entry in a `trie`, and measures nothing. The boxes of that
//! trie, the trees of the `level` and those of each mesh are made by the first ray that needs them, and
//! are shared by all later versions. Each `shape` is met exactly.

mod level;
mod shape;
mod trie;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use landmark_common::casting::Segment;
use waymark::MAX_COORDINATE;

use crate::item::Extent;
use crate::scene::Layout;
use crate::{Artifact, Item, ItemId, Vec3};
use level::{BoundsSolids, LevelSolids};
use shape::Solid;
use trie::{Key, Spatial, Trie};

/// One version. A clone costs a few reference counts.
#[derive(Clone, Default)]
pub(crate) struct SolidScene {
    level: Option<Arc<LevelSolids>>,
    bounds: Trie<BoundsSolids>,
    /// The obstacles of those two that are gone.
    broken: Arc<BTreeSet<ItemId>>,
    items: Trie<SolidItem>,
    without_triangles: Trie<UnknownRegion>,
}

/// The first thing that a segment has met so far.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// Of the segment's length.
    pub(crate) share: f64,
    /// `None` for what cannot be broken of the level.
    pub(crate) item: Option<ItemId>,
}

struct SolidItem {
    id: ItemId,
    item: Arc<Item>,
    solid: OnceLock<Option<Box<Solid>>>,
}

/// Where a bounds was loaded without its triangles.
struct UnknownRegion {
    bounds: String,
    extent: Extent,
}

impl SolidScene {
    /// Of several things at the same place, the level comes first and then the earliest item.
    pub(crate) fn cast(&self, segment: &Segment) -> Option<Hit> {
        let (mut limit, mut first) = (1.0, None::<Hit>);
        let mut offer = |hit: Option<Hit>, limit: &mut f64| {
            let Some(hit) = hit else { return };
            if first.is_none_or(|first| (hit.share, hit.item) < (first.share, first.item)) {
                (*limit, first) = (hit.share, Some(hit));
            }
        };
        if let Some(level) = &self.level {
            offer(level.group().cast(segment, limit, &self.broken), &mut limit);
        }
        self.bounds.cast(segment, &mut limit, &mut |bounds, limit| {
            offer(bounds.group().cast(segment, *limit, &self.broken), limit);
        });
        self.items.cast(segment, &mut limit, &mut |item, limit| {
            let share = item.solid().and_then(|solid| solid.cast(segment, *limit));
            offer(share.map(|share| Hit { share, item: Some(item.id) }), limit);
        });
        first
    }

    /// The first by name of the bounds without triangles that the segment passes up to `limit`.
    pub(crate) fn unknown_along(&self, segment: &Segment, mut limit: f64) -> Option<&str> {
        let mut first = None;
        self.without_triangles.cast(segment, &mut limit, &mut |region, _| {
            let name = region.bounds.as_str();
            first = Some(first.map_or(name, |first: &str| first.min(name)));
        });
        first
    }
}

/// Makes each version from the last.
#[derive(Default)]
pub(crate) struct SolidSceneEditor {
    scene: SolidScene,
    /// Where each entry is filed.
    item_keys: BTreeMap<(ItemId, Version), Key>,
    bounds_keys: BTreeMap<String, (Key, Artifact)>,
    /// It makes each key unique.
    entries_filed: u64,
    has_changed: bool,
}

/// An item that waits for its turn blocks both where it was and where it will be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    Shown,
    StandIn,
}

impl SolidSceneEditor {
    /// The scene, if it has changed since the last call.
    pub(crate) fn take_new_version(&mut self) -> Option<SolidScene> {
        std::mem::take(&mut self.has_changed).then(|| self.scene.clone())
    }

    pub(crate) fn set_item(&mut self, id: ItemId, version: Version, item: Option<&Arc<Item>>) {
        if let Some(key) = self.item_keys.remove(&(id, version)) {
            self.scene.items.remove(key);
            self.has_changed = true;
        }
        let Some((item, place)) = item.and_then(|item| Some((item, Solid::place_of(item)?))) else {
            return;
        };
        let key = self.new_key(place);
        self.scene.items.insert(key, SolidItem { id, item: item.clone(), solid: OnceLock::new() });
        self.item_keys.insert((id, version), key);
    }

    /// `base` is what the level alone puts into the bounds.
    pub(crate) fn set_bounds(&mut self, name: &str, base: Option<&Artifact>) {
        let filed = self.bounds_keys.get(name).zip(base);
        if filed.is_some_and(|((_, filed), base)| filed.is_same(base)) {
            return;
        }
        if let Some((key, _)) = self.bounds_keys.remove(name) {
            self.scene.bounds.remove(key);
            self.scene.without_triangles.remove(key);
            self.has_changed = true;
        }
        let Some(base) = base else { return };
        // What stands in a bounds may reach above it and below.
        let far = Vec3::splat(2.0 * MAX_COORDINATE);
        let (min, max) = base.bounds().extent.unwrap_or((-far, far));
        let (key, extent) =
            (self.new_key(min.midpoint(max)), (min.with_y(-far.y), max.with_y(far.y)));
        self.scene.bounds.insert(key, BoundsSolids::new(base.clone(), self.scene.level.clone()));
        if !base.zone().has_triangles() {
            self.scene.without_triangles.insert(key, UnknownRegion { bounds: name.into(), extent });
        }
        self.bounds_keys.insert(name.into(), (key, base.clone()));
    }

    pub(crate) fn set_level(&mut self, layout: Option<&Arc<Layout>>) {
        let filed = self.scene.level.as_ref().map(|level| Arc::as_ptr(&level.layout));
        if filed == layout.map(Arc::as_ptr) {
            return;
        }
        self.scene.level = layout.map(|layout| Arc::new(LevelSolids::new(layout.clone())));
        // Each bounds leaves out what the level has, which is now something else.
        for (key, base) in self.bounds_keys.values() {
            self.scene
                .bounds
                .insert(*key, BoundsSolids::new(base.clone(), self.scene.level.clone()));
        }
        self.has_changed = true;
    }

    /// The set only ever grows.
    pub(crate) fn set_broken(&mut self, broken: &BTreeSet<ItemId>) {
        if broken.len() != self.scene.broken.len() {
            (self.scene.broken, self.has_changed) = (Arc::new(broken.clone()), true);
        }
    }

    fn new_key(&mut self, place: Vec3) -> Key {
        (self.entries_filed, self.has_changed) = (self.entries_filed + 1, true);
        Key::new(place, self.entries_filed)
    }
}

impl SolidItem {
    fn solid(&self) -> Option<&Solid> {
        self.solid.get_or_init(|| Solid::of_item(&self.item).map(Box::new)).as_deref()
    }
}

impl Spatial for SolidItem {
    fn extent(&self) -> Option<Extent> {
        self.solid().map(|solid| solid.extent)
    }
}

impl Spatial for UnknownRegion {
    fn extent(&self) -> Option<Extent> {
        Some(self.extent)
    }
}
