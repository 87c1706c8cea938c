//! Puts rebuilt tiles into the mesh, and reports them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Place;
use crate::{DynamicError, DynamicNavMesh, RebuiltTile, Result, TileChanges};

impl DynamicNavMesh {
    /// How many tiles wait for an update.
    pub fn pending_tiles(&self) -> usize {
        self.tiles.pending().len()
    }

    /// Puts rebuilt tiles into the mesh, in any order and at any time. One is passed over if the
    /// mesh has a later state of its tile.
    pub fn apply(&mut self, tiles: impl IntoIterator<Item = RebuiltTile>) -> Result<TileChanges> {
        self.commit(tiles.into_iter().map(Ok))?;
        Ok(self.report())
    }

    /// Applies the results that are good, and returns the first error of the others.
    pub(crate) fn commit(
        &mut self,
        results: impl IntoIterator<Item = Result<RebuiltTile>>,
    ) -> Result<()> {
        let (mut tiles, mut outcome) = (Vec::new(), Ok(()));
        for result in results {
            match result {
                Ok(tile) if !Arc::ptr_eq(&tile.source.world, &self.world) => {
                    return Err(DynamicError::invalid(
                        "tiles",
                        "has one from the snapshot of another mesh",
                    ));
                }
                Ok(tile) => tiles.push(tile),
                Err(error) => {
                    if let DynamicError::Rebuild { x, z, .. } = error {
                        self.tiles.defer([x, z]);
                    }
                    outcome = outcome.and(Err(error));
                }
            }
        }
        tiles.retain(|tile| self.tiles.is_behind(tile.source.place, tile.source.version.revision));
        tiles.sort_by_key(|tile| (tile.source.place, Reverse(tile.source.version.revision)));
        tiles.dedup_by_key(|tile| tile.source.place);
        if !tiles.is_empty() {
            let places: Vec<Place> = tiles.iter().map(|tile| tile.source.place).collect();
            self.mesh
                .replace_ground(places, tiles.iter_mut().filter_map(|tile| tile.data.take()))?;
        }
        for RebuiltTile { source, .. } in tiles {
            self.unreported.push(source.place);
            self.tiles.settle(source.place, source.version);
        }
        outcome
    }

    pub(crate) fn report(&mut self) -> TileChanges {
        TileChanges::new(core::mem::take(&mut self.unreported), self.pending_tiles())
    }
}
