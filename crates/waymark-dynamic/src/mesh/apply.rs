//! Hands baked tiles to the cache, which cuts them and puts them into the mesh.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Place;
use crate::{DynamicError, DynamicNavMesh, RebuiltTile, Result, TileChanges};

impl DynamicNavMesh {
    /// How many tiles wait for an update.
    pub fn pending_tiles(&self) -> usize {
        self.cache.pending_tiles()
    }

    /// Puts rebuilt tiles into the mesh, in any order and at any time. One is passed over if the
    /// mesh has a later state of its tile. Tiles in which only obstacles have changed are updated too.
    pub fn apply(&mut self, tiles: impl IntoIterator<Item = RebuiltTile>) -> Result<TileChanges> {
        self.commit(tiles.into_iter().map(Ok), self.tiles_to_cut())?;
        Ok(self.cache.take_changes())
    }

    /// The pending tiles that need no bake.
    pub(crate) fn tiles_to_cut(&self) -> Vec<Place> {
        self.cache.pending().filter(|&place| self.tiles.unbaked(place).is_none()).collect()
    }

    /// Applies the results that are good, and updates the tiles at `places` along with them. Returns the
    /// first error.
    pub(crate) fn commit(
        &mut self,
        results: impl IntoIterator<Item = Result<RebuiltTile>>,
        mut places: Vec<Place>,
    ) -> Result<()> {
        let (mut tiles, mut outcome) = (Vec::new(), Ok(()));
        for result in results {
            match result {
                Ok(tile) if !Arc::ptr_eq(&tile.source.space, &self.space) => {
                    return Err(DynamicError::invalid(
                        "tiles",
                        "has one from the snapshot of another mesh",
                    ));
                }
                Ok(tile) => tiles.push(tile),
                Err(error) => {
                    // Its turn ends all the same, so that it holds up no other tile.
                    if let DynamicError::Rebuild { x, z, .. } = error {
                        places.push([x, z]);
                    }
                    outcome = outcome.and(Err(error));
                }
            }
        }
        tiles.retain(|tile| self.tiles.is_behind(tile.source.place, tile.source.version.revision));
        tiles.sort_by_key(|tile| (tile.source.place, Reverse(tile.source.version.revision)));
        tiles.dedup_by_key(|tile| tile.source.place);
        for RebuiltTile { source, base } in tiles {
            match self.cache.replace_base(source.place, base) {
                Ok(()) => self
                    .cache
                    .expect_base(source.place, self.tiles.settle(source.place, source.version)),
                Err(error) => {
                    outcome = outcome.and(Err(DynamicError::rebuild(source.place, error.into())));
                }
            }
            places.push(source.place);
        }
        outcome.and(self.cache.rebuild_tiles(&places).map_err(DynamicError::from))
    }
}
