//! What each tile holds now, what the mesh has of it, and the order in which tiles wait.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::Heightfield;
use once_cell::race::OnceBox;

use super::{Place, Placed};
use crate::VoxelTile;

/// All that a tile is built from. An edit makes new contents, and leaves these to the snapshots.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) ground: Option<VoxelTile>,
    /// By their ids.
    pub(super) colliders: Vec<Arc<Placed>>,
    /// Both together, once a ray has asked for them.
    pub(super) voxels: OnceBox<Heightfield>,
}

impl Contents {
    fn is_same(&self, other: &Self) -> bool {
        self.ground == other.ground && self.colliders.iter().eq(&other.colliders)
    }
}

/// Contents, and the edit that made them.
#[derive(Debug, Clone, Default)]
pub(super) struct Version {
    pub(super) revision: u64,
    pub(super) contents: Arc<Contents>,
}

#[derive(Default)]
struct Tile {
    latest: Version,
    in_mesh: Version,
    /// Its key in the queue, while the two differ.
    waits_since: Option<u64>,
}

#[derive(Default)]
pub(super) struct Tiles {
    by_place: BTreeMap<Place, Tile>,
    /// Oldest first, so that a collider that moves in every frame starves no other.
    pending: BTreeSet<(u64, Place)>,
    revision: u64,
}

impl Tiles {
    pub(super) fn edit(&mut self, place: Place, change: impl FnOnce(&mut Contents)) {
        let tile = self.by_place.entry(place).or_default();
        let Contents { ground, colliders, .. } = &*tile.latest.contents;
        let mut contents = Contents {
            ground: ground.clone(),
            colliders: colliders.clone(),
            voxels: OnceBox::new(),
        };
        change(&mut contents);
        self.revision += 1;
        tile.latest = Version { revision: self.revision, contents: Arc::new(contents) };
        self.requeue(place);
    }

    /// Whether the mesh has an earlier revision of the tile.
    pub(super) fn is_behind(&self, place: Place, revision: u64) -> bool {
        self.by_place.get(&place).is_some_and(|tile| tile.in_mesh.revision < revision)
    }

    /// Notes that the mesh has `version`. If the tile was edited since, it goes to the back.
    pub(super) fn settle(&mut self, place: Place, version: Version) {
        self.by_place.entry(place).or_default().in_mesh = version;
        self.defer(place);
    }

    /// Sends a tile to the back of the queue.
    pub(super) fn defer(&mut self, place: Place) {
        if let Some(since) = self.by_place.get_mut(&place).and_then(|tile| tile.waits_since.take())
        {
            self.pending.remove(&(since, place));
        }
        self.revision += 1;
        self.requeue(place);
    }

    fn requeue(&mut self, place: Place) {
        let tile = self.by_place.entry(place).or_default();
        if !tile.latest.contents.is_same(&tile.in_mesh.contents) {
            self.pending.insert((*tile.waits_since.get_or_insert(self.revision), place));
            return;
        }
        // The mesh shows the latest edit already, so any result that is still on its way is stale.
        tile.in_mesh = tile.latest.clone();
        if let Some(since) = tile.waits_since.take() {
            self.pending.remove(&(since, place));
        }
    }

    pub(super) fn pending(&self) -> impl ExactSizeIterator<Item = (Place, Version)> {
        self.pending.iter().map(|&(_, place)| {
            (place, self.by_place.get(&place).map(|tile| tile.latest.clone()).unwrap_or_default())
        })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Place, Version)> {
        self.by_place.iter().map(|(&place, tile)| (place, tile.latest.clone()))
    }
}
