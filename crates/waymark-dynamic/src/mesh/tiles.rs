//! What each tile holds now, and what its base in the cache was baked from.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::Heightfield;
use once_cell::race::OnceBox;

use super::zones::ZonePart;
use super::{ColliderId, Colliders, Place, Placed, StaticGround};

/// All that a tile is baked from. An edit leaves the contents that a snapshot holds as they are.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub(super) ground: Option<StaticGround>,
    /// The one that has changed last is last, and wins where they share ground.
    pub(super) zones: Vec<ZonePart>,
    pub(super) colliders: Colliders,
    /// The sum of the colliders' checksums, by which most contents differ at a glance.
    checksum: usize,
    /// All of them together, once a ray has asked for them.
    pub(super) voxels: OnceBox<Heightfield>,
}

impl Contents {
    pub(super) fn set_collider(&mut self, id: ColliderId, new: Option<&Arc<Placed>>) {
        let old = match new {
            Some(new) => self.colliders.insert(id, new.clone()),
            None => self.colliders.remove(&id),
        };
        let [old, new] =
            [old.as_ref(), new].map(|placed| placed.map_or(0, |placed| placed.checksum()));
        self.checksum = self.checksum.wrapping_sub(old).wrapping_add(new);
    }
}

impl Clone for Contents {
    fn clone(&self) -> Self {
        Self {
            ground: self.ground.clone(),
            zones: self.zones.clone(),
            colliders: self.colliders.clone(),
            checksum: self.checksum,
            voxels: OnceBox::new(),
        }
    }
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
            && self.colliders == other.colliders
            && self.zones == other.zones
            && self.ground == other.ground
    }
}

/// Contents, and the edit that made them.
#[derive(Debug, Clone, Default)]
pub(super) struct Version {
    pub(super) revision: u64,
    pub(super) contents: Arc<Contents>,
}

struct Tile {
    latest: Version,
    baked: Version,
}

#[derive(Default)]
pub(super) struct Tiles {
    by_place: BTreeMap<Place, Tile>,
    revision: u64,
}

impl Tiles {
    /// Returns whether the tile now needs a bake.
    pub(super) fn edit(&mut self, place: Place, change: impl FnOnce(&mut Contents)) -> bool {
        let tile = self.by_place.entry(place).or_insert_with(|| {
            let empty = Version { revision: self.revision, ..Version::default() };
            Tile { latest: empty.clone(), baked: empty }
        });
        self.revision += 1;
        tile.latest.revision = self.revision;
        let contents = Arc::make_mut(&mut tile.latest.contents);
        contents.voxels = OnceBox::new();
        change(contents);
        self.catch_up(place)
    }

    /// Whether the tile's base is of an earlier revision.
    pub(super) fn is_behind(&self, place: Place, revision: u64) -> bool {
        self.by_place.get(&place).is_some_and(|tile| tile.baked.revision < revision)
    }

    /// Notes that the tile's base was baked from `version`. Returns whether it needs another bake.
    pub(super) fn settle(&mut self, place: Place, version: Version) -> bool {
        self.by_place.entry(place).and_modify(|tile| tile.baked = version);
        self.catch_up(place)
    }

    fn catch_up(&mut self, place: Place) -> bool {
        let Some(tile) = self.by_place.get_mut(&place) else { return false };
        if tile.latest.contents != tile.baked.contents {
            return true;
        }
        // The base shows the latest edit already, so any result that is still on its way is stale.
        tile.baked = tile.latest.clone();
        if *tile.latest.contents == Contents::default() {
            self.by_place.remove(&place);
        }
        false
    }

    /// The tile's latest version, if it needs a bake.
    pub(super) fn unbaked(&self, place: Place) -> Option<&Version> {
        let tile = self.by_place.get(&place)?;
        (tile.baked.revision < tile.latest.revision).then_some(&tile.latest)
    }

    pub(super) fn contents(&self, place: Place) -> Option<&Contents> {
        self.by_place.get(&place).map(|tile| &*tile.latest.contents)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Place, &Version)> {
        self.by_place.iter().map(|(&place, tile)| (place, &tile.latest))
    }
}
