//! Works off the pending tiles, all at once or within a budget.

use alloc::vec::Vec;

use waymark::{NavMesh, TileChanges};

use super::rebuild::{Rebuilt, rebuild};
use super::tiles::Place;
use crate::{Result, TileCache, TileCacheError};

impl TileCache {
    /// Brings the mesh up to date, on all cores.
    ///
    /// # Errors
    /// A tile [could not be meshed](TileCacheError::Rebuild). The others are done all the same, and
    /// the next update that succeeds reports them.
    pub fn update(&mut self) -> Result<TileChanges> {
        self.update_tiles(usize::MAX)
    }

    /// Like [`update`](Self::update), for at most `max_tiles` of the tiles that have waited longest.
    pub fn update_tiles(&mut self, max_tiles: usize) -> Result<TileChanges> {
        self.work_off(max_tiles)?;
        Ok(self.report())
    }

    /// Like [`update`](Self::update), one tile at a time on this thread, until `budget` is spent.
    /// It always does one, and finishes the tile in hand.
    #[cfg(feature = "std")]
    pub fn update_for(&mut self, budget: core::time::Duration) -> Result<TileChanges> {
        let start = web_time::Instant::now();
        self.work_off(1)?;
        while self.pending_tiles() > 0 && start.elapsed() < budget {
            self.work_off(1)?;
        }
        Ok(self.report())
    }

    /// How many tiles wait for an update.
    pub fn pending_tiles(&self) -> usize {
        self.tiles.pending.len()
    }

    fn report(&mut self) -> TileChanges {
        TileChanges::new(core::mem::take(&mut self.unreported), self.pending_tiles())
    }

    fn work_off(&mut self, max_tiles: usize) -> Result<()> {
        let count = max_tiles.min(self.pending_tiles());
        if count == 0 {
            return Ok(());
        }
        self.fit_mesh_to_grid()?;
        let places: Vec<Place> = self.tiles.pending.drain(..count).collect();
        let (settings, tiles) = (&self.settings, &self.tiles.by_place);
        let results = self.rebaker.map(&places, |rebaker, place| {
            tiles.get(place).map_or(Ok(Vec::new()), |tile| rebuild(rebaker, settings, tile))
        });
        let (mut done, mut failure) = (Vec::with_capacity(count), None);
        for (place @ [x, z], result) in places.into_iter().zip(results) {
            match result {
                Ok(layers) => done.push((place, layers)),
                Err(error) => {
                    self.tiles.pending.push_back(place);
                    failure.get_or_insert(TileCacheError::Rebuild { x, z, error });
                }
            }
        }
        if let Err(error) = self.put_into_mesh(&done) {
            self.tiles.pending.extend(done.iter().map(|(place, _)| place));
            return Err(error);
        }
        done.into_iter().for_each(|(place, layers)| self.settle(place, layers));
        failure.map_or(Ok(()), Err)
    }

    /// Only the first edit can fail, so the mesh gets all of the layers or none.
    fn put_into_mesh(&mut self, done: &[(Place, Vec<Rebuilt>)]) -> Result<()> {
        let mesh = &mut self.mesh;
        let is_new =
            |place: &Place| self.tiles.by_place.get(place).is_some_and(|tile| !tile.is_in_mesh);
        let cleared = done.iter().map(|&(place, _)| place).filter(is_new);
        let layers =
            done.iter().flat_map(|(place, layers)| layers.iter().map(move |layer| (place, layer)));
        if cleared.clone().next().is_some() || layers.clone().next().is_some() {
            mesh.replace_ground(
                cleared,
                layers.clone().filter_map(|(_, layer)| layer.polygons.clone()),
            )?;
        }
        for (&[x, z], emptied) in layers.filter(|(_, layer)| layer.polygons.is_none()) {
            if let Some(old) = mesh.tile_at(x, z, emptied.number as i32) {
                mesh.remove_tile(old.reference())?;
            }
        }
        Ok(())
    }

    /// Notes that the mesh has the tile's new layers.
    fn settle(&mut self, place: Place, rebuilt: Vec<Rebuilt>) {
        let Some(tile) = self.tiles.by_place.get_mut(&place) else { return };
        if !(tile.is_in_mesh && rebuilt.is_empty()) {
            self.unreported.push(place);
        }
        (tile.is_in_mesh, tile.is_pending) = (true, false);
        tile.layers.iter_mut().for_each(|layer| layer.is_disturbed = false);
        for Rebuilt { number, carved_by, polygons } in rebuilt {
            if carved_by.is_empty() {
                tile.layers[number].untouched = polygons;
            }
            tile.layers[number].carved_by = carved_by;
        }
        if tile.layers.is_empty() {
            self.tiles.by_place.remove(&place);
        }
    }

    /// An attached mesh that has no tiles yet takes the cache's grid.
    fn fit_mesh_to_grid(&mut self) -> Result<()> {
        let wanted = self.params.nav_mesh_params();
        let [ours, theirs] = [wanted, *self.mesh.params()]
            .map(|grid| [grid.origin[0], grid.origin[2], grid.tile_width, grid.tile_height]);
        // Others may round 48 cells of 0.3 differently.
        if ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= a.abs() * 1e-6) {
            return Ok(());
        }
        if self.mesh.tile_count() > 0 {
            let problem = format_args!(
                "has the grid origin x, z and tile size {theirs:?}, but the cache has {ours:?}; \
                 attach a mesh that was made from `params().nav_mesh_params()`"
            );
            return Err(TileCacheError::invalid("mesh", problem));
        }
        let mut mesh = NavMesh::new(wanted)?;
        mesh.add_off_mesh_connections(self.mesh.off_mesh_connections().map(|(_, link)| *link))?;
        mesh.set_area_costs(*self.mesh.area_costs())?;
        self.mesh = mesh;
        Ok(())
    }
}
