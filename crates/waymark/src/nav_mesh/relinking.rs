//! The tiles that an edit has disturbed in, their new links and raycast caches out.
//!
//! All links are found first, since that can fail. Storing them cannot, so it needs no way back and
//! writes in place wherever no clone of the mesh shares the tile.

use alloc::vec::Vec;

use super::cell_map::Cell;
use super::connect::{Linker, NewTarget, TileLinks};
use super::{RaycastCache, World};
use crate::Result;

/// Links that are yet to be stored.
pub(super) struct Relinking {
    /// By tile slot, for the tiles that get a new list of links.
    replaced: Vec<(u32, TileLinks)>,
    /// Sorted by tile slot, for the tiles whose links only lead elsewhere.
    retargeted: Vec<NewTarget>,
}

impl Relinking {
    /// Tiles have come or gone in the `changed` cells, and connections on the tiles that are
    /// `under_connections`. All three lists are sorted.
    pub(super) fn of(
        world: &World,
        slots: &[u32],
        changed: &[Cell],
        under_connections: &[u32],
    ) -> Result<Self> {
        let mut linker = Linker::new(world, changed);
        let (mut replaced, mut retargeted) = (Vec::new(), Vec::with_capacity(20));
        for &slot in slots {
            let Some(tile) = world.tiles.get(slot) else { continue };
            let has_new_connections = under_connections.binary_search(&slot).is_ok();
            if has_new_connections || !linker.retarget(tile, &mut retargeted)? {
                replaced.push((slot, linker.links_of(tile)?));
            }
        }
        Ok(Self { replaced, retargeted })
    }

    pub(super) fn store(self, world: &mut World) {
        for (slot, TileLinks { links, heads }) in self.replaced {
            let Some(tile) = world.tiles.get_mut(slot) else { continue };
            (tile.links, tile.heads) = (links, heads);
            *world.raycast_caches.get_mut(slot as usize) = Some(RaycastCache::new(tile));
        }
        for changes in self.retargeted.chunk_by(|a, b| a.slot == b.slot) {
            let slot = changes[0].slot;
            let Some(tile) = world.tiles.get_mut(slot) else { continue };
            changes.iter().for_each(|change| tile.links[change.index as usize] = change.link);
            let cache = world.raycast_caches.get_mut(slot as usize);
            if cache.as_mut().and_then(|cache| cache.retarget(tile, changes)).is_none() {
                *cache = Some(RaycastCache::new(tile));
            }
        }
    }
}
