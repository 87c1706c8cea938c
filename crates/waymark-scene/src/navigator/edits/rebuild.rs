//! The one change whose tiles are being baked. Its items are as they were when it began, so it ends
//! however often they are edited meanwhile.

use std::sync::{Arc, OnceLock};

use landmark::Rebaker;
use waymark_dynamic::Zone;

use super::queue::Change;
use crate::navigator::registry::{Edit, Plan, Registry};
use crate::{Item, ItemId, Result, SceneError};

pub(crate) struct Rebuild {
    pub(crate) change: Change,
    /// In the order of their ids.
    pub(crate) edits: Vec<Edit>,
    /// How many of its tiles have been paid for.
    pub(crate) progress: usize,
    /// `None` until its first turn, and again when the level has changed under it.
    pub(crate) bake: Option<Arc<Bake>>,
    /// The ground of an earlier plan or of a save, whose polygons need no second bake.
    pub(crate) leftovers: Vec<Zone>,
    /// Whether a thread has been started for `bake`.
    pub(super) is_in_background: bool,
}

/// A pure function of the plan, which any thread can work on without the navigator's lock.
pub(crate) struct Bake {
    pub(crate) plan: Plan,
    /// Those whose content changes. Whether any happens to be baked already makes no difference, so
    /// a loaded world takes as many steps as the one that was saved.
    tiles: Vec<(Zone, [i32; 2])>,
    outcome: OnceLock<Result<(), String>>,
}

impl Rebuild {
    pub(crate) fn new(change: Change, edits: Vec<Edit>, progress: usize) -> Self {
        Self { change, edits, progress, bake: None, leftovers: Vec::new(), is_in_background: false }
    }

    /// The version of an item that it will put into the meshes, if any.
    pub(super) fn version_of(&self, id: ItemId) -> Option<&Arc<Item>> {
        self.edits[self.edits.binary_search_by_key(&id, |edit| edit.id).ok()?].item.as_ref()
    }

    pub(super) fn planned(&mut self, registry: &Registry) -> Result<Arc<Bake>> {
        if let Some(bake) = &self.bake {
            return Ok(bake.clone());
        }
        let (plan, mut tiles) = (registry.plan(&self.edits)?, Vec::new());
        for (name, held) in plan.iter().filter_map(|(name, held)| Some((name, held.as_ref()?))) {
            self.leftovers.iter().for_each(|zone| held.ground.take_polygons_from(zone));
            let earlier = registry.bounds.get(name).map(|earlier| &earlier.ground);
            let changed = held.ground.tiles_changed_since(earlier);
            tiles.extend(changed.into_iter().map(|tile| (held.ground.clone(), tile)));
        }
        self.leftovers.clear();
        Ok(self.bake.insert(Arc::new(Bake { plan, tiles, outcome: OnceLock::new() })).clone())
    }

    /// Has it planned again, and keeps what is baked.
    pub(super) fn outdate(&mut self) {
        self.leftovers = self.grounds();
        (self.bake, self.is_in_background) = (None, false);
    }

    /// All the zones that may hold polygons which it has baked.
    pub(crate) fn grounds(&self) -> Vec<Zone> {
        let planned = self.bake.iter().flat_map(|bake| bake.plan.values().flatten());
        planned.map(|held| &held.ground).chain(&self.leftovers).cloned().collect()
    }
}

impl Bake {
    pub(super) fn len(&self) -> usize {
        self.tiles.len()
    }

    pub(super) fn run_tile(&self, index: usize, rebaker: &mut Rebaker) -> Result<()> {
        let (zone, tile) = &self.tiles[index];
        zone.bake_tile(*tile, rebaker).map_err(|why| SceneError::invalid("a tile", why))
    }

    /// Bakes every tile, on all cores.
    pub(crate) fn run(&self) {
        let results = Rebaker::new().map(&self.tiles, |rebaker, (zone, tile)| {
            zone.bake_tile(*tile, rebaker).map_err(|why| why.to_string())
        });
        // Another thread may have done the same meanwhile.
        _ = self.outcome.set(results.into_iter().collect());
    }

    /// How [`run`](Self::run) has ended, if it has.
    pub(super) fn outcome(&self) -> Option<Result<()>> {
        Some(self.outcome.get()?.clone().map_err(|why| SceneError::invalid("a tile", why)))
    }
}
