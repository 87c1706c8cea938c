//! Puts rebuilt tiles into the mesh, and reports them.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use waymark::{IslandFilter, TileData};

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
        let fresh = tiles.iter_mut().map(|tile| (tile.source.place, tile.data.take()));
        self.replace_tiles(fresh.collect())?;
        for RebuiltTile { source, .. } in tiles {
            self.tiles.settle(source.place, source.version);
        }
        outcome
    }

    /// Puts tiles into the mesh without their small islands. An island that two tiles share can have
    /// become large or small, so the tiles around them may change too.
    fn replace_tiles(&mut self, fresh: BTreeMap<Place, Option<TileData>>) -> Result<()> {
        let filter = IslandFilter::new(self.world.recast.min_island_area(), []);
        let baked_at =
            |place: Place| fresh.get(&place).map_or(self.baked.get(&place), Option::as_ref);
        let mut changes = Vec::new();
        for place @ [x, z] in IslandFilter::cells_around(fresh.keys().copied()) {
            let left =
                baked_at(place).map(|tile| filter.apply(tile, baked_at)).transpose()?.flatten();
            let present = self.mesh.tile_at(x, z, 0).map(|tile| tile.data().vertices());
            let differs =
                baked_at(place).is_some() && left.as_ref().map(TileData::vertices) != present;
            if fresh.contains_key(&place) || differs {
                changes.push((place, left));
            }
        }
        let (places, tiles): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
        if !places.is_empty() {
            self.mesh.replace_ground(places.iter().copied(), tiles.into_iter().flatten())?;
        }
        self.unreported.extend(places);
        for (place, tile) in fresh {
            match tile {
                Some(tile) => self.baked.insert(place, tile),
                None => self.baked.remove(&place),
            };
        }
        Ok(())
    }

    pub(crate) fn report(&mut self) -> TileChanges {
        TileChanges::new(core::mem::take(&mut self.unreported), self.pending_tiles())
    }
}
