//! Works off the pending tiles, all at once or within a budget.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::mem::take;

use waymark::{IslandFilter, MeshTile, TileChanges, TileData};

use super::Place;
use super::rebuild::{Job, Rebuilt, Sources};
use super::tiles::Outdated;
use crate::layer::Origin;
use crate::{Result, TileCache, TileCacheError};

impl TileCache {
    /// Brings the mesh up to date, on all cores.
    ///
    /// # Errors
    /// A tile [could not be rebuilt](TileCacheError::Rebuild). The others are done all the same, and
    /// the next update that succeeds reports them.
    pub fn update(&mut self) -> Result<TileChanges> {
        self.update_tiles(usize::MAX)
    }

    /// Like [`update`](Self::update), for at most `max_tiles` of the tiles that have waited longest.
    pub fn update_tiles(&mut self, max_tiles: usize) -> Result<TileChanges> {
        self.note_edits_of_mesh();
        self.rebuild_tiles(&self.pending().take(max_tiles).collect::<Vec<_>>())?;
        Ok(self.take_changes())
    }

    /// Like [`update`](Self::update), one tile at a time, until `budget` is spent. It always does
    /// one, and finishes the tile in hand.
    #[cfg(feature = "std")]
    pub fn update_for(&mut self, budget: core::time::Duration) -> Result<TileChanges> {
        let start = web_time::Instant::now();
        self.note_edits_of_mesh();
        for _ in 0..self.pending_tiles().max(1) {
            let next = self.pending().next();
            self.rebuild_tiles(next.as_slice())?;
            if start.elapsed() >= budget {
                break;
            }
        }
        Ok(self.take_changes())
    }

    /// How many tiles wait for an update.
    pub fn pending_tiles(&self) -> usize {
        self.pending().len()
    }

    /// The x and z of the tiles that wait for an update, those that have waited longest first.
    pub fn pending(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.tiles.queue.iter()
    }

    /// What has changed since the last update or the last call of this.
    pub fn take_changes(&mut self) -> TileChanges {
        TileChanges::new(take(&mut self.unreported), self.pending_tiles())
    }

    /// Updates these tiles together, in an order of your own; see [`take_changes`](Self::take_changes).
    /// A tile beside them changes too if it gains or loses a small island.
    ///
    /// # Errors
    /// Those of [`update`](Self::update).
    pub fn rebuild_tiles(&mut self, places: &[[i32; 2]]) -> Result<()> {
        self.note_edits_of_mesh();
        let jobs = self.jobs_for(places);
        let new_layers =
            places.iter().filter_map(|&place| self.tiles.get(place)).flat_map(|tile| &tile.layers);
        if { new_layers }
            .any(|layer| layer.made_from.is_none() && layer.stored.rules.origin == Origin::Baked)
        {
            self.fit_mesh_to_grid()?;
        }
        let Self { settings, tiles, obstacles, markings, mesh, rebaker, .. } = self;
        let sources = Sources { settings, tiles, obstacles, markings, mesh };
        let results = rebaker.map(&jobs, |_, &job| sources.rebuild(job));

        let (mut done, mut outcome) = (Vec::with_capacity(jobs.len()), Ok(()));
        for (job, result) in jobs.into_iter().zip(results) {
            match result {
                Ok(layers) => done.push((job, layers)),
                Err(error) => outcome = outcome.and(Err(self.defer(job.place, error))),
            }
        }
        if self.put_into_mesh(&done).is_err() {
            // One at a time, the tile that the mesh refuses holds up no other.
            done.retain(|one| {
                let result = self.put_into_mesh(core::slice::from_ref(one));
                let result = result.map_err(|error| self.defer(one.0.place, error));
                let is_done = result.is_ok();
                outcome = core::mem::replace(&mut outcome, Ok(())).and(result);
                is_done
            });
        }
        self.near_changed_links.clear();
        done.into_iter().for_each(|(job, layers)| self.settle(job, layers));
        outcome
    }

    fn jobs_for(&self, places: &[Place]) -> Vec<Job> {
        let has_new_base =
            |&place: &Place| self.tiles.get(place).map(|tile| tile.outdated == Outdated::Base);
        let new_bases = places.iter().copied().filter(|place| has_new_base(place) == Some(true));
        let mut to_measure: BTreeSet<Place> = IslandFilter::cells_around(new_bases);
        to_measure.extend(&self.near_changed_links);
        let job = |place, is_due| {
            (place, Job { place, is_due, measures_islands: to_measure.contains(&place) })
        };
        // A neighbour that has a new base of its own is measured when its turn comes.
        let beside = to_measure.iter().copied().filter(|place| has_new_base(place) == Some(false));
        let mut jobs: BTreeMap<Place, Job> = beside.map(|place| job(place, false)).collect();
        jobs.extend(
            places.iter().filter(|&&place| self.tiles.has(place)).map(|&place| job(place, true)),
        );
        jobs.into_values().collect()
    }

    /// The tile stays pending, behind all others.
    fn defer(&mut self, place @ [x, z]: Place, error: waymark::DetourError) -> TileCacheError {
        if let Some(tile) = self.tiles.get_mut(place) {
            tile.outdated = Outdated::Base;
        }
        self.tiles.end_turn(place);
        TileCacheError::Rebuild { x, z, error }
    }

    /// In one edit. A tile that comes out as the mesh has it keeps its handles.
    fn put_into_mesh(&mut self, done: &[(Job, Vec<Rebuilt>)]) -> waymark::Result<()> {
        let (mut removed, mut added, mut changed) = (Vec::new(), Vec::new(), Vec::new());
        for (job, rebuilt) in done {
            let (Some(tile), [x, z]) = (self.tiles.get(job.place), job.place) else { continue };
            let count = removed.len() + added.len();
            if job.is_due && tile.outdated == Outdated::Base {
                let has_base = |old: &&MeshTile| {
                    tile.layers.iter().any(|layer| layer.number == old.header().layer)
                };
                removed.extend(
                    self.mesh.tiles_at(x, z).filter(|old| !has_base(old)).map(MeshTile::reference),
                );
            }
            for Rebuilt { number, tile: new, .. } in rebuilt {
                let old = self.mesh.tile_at(x, z, *number);
                if !old.zip(new.as_ref()).is_some_and(|(old, new)| is_same(old.data(), new)) {
                    removed.extend(old.map(MeshTile::reference));
                    added.extend(new.clone());
                }
            }
            changed.extend((removed.len() + added.len() > count).then_some(job.place));
        }
        if !changed.is_empty() {
            self.mesh.exchange_ground(removed, added)?;
            self.unreported.extend(changed);
        }
        Ok(())
    }

    /// Notes that the mesh has the job's results.
    fn settle(&mut self, job: Job, rebuilt: Vec<Rebuilt>) {
        let Some(tile) = self.tiles.get_mut(job.place) else { return };
        for Rebuilt { index, made_from, .. } in rebuilt {
            tile.layers[index].made_from = Some(made_from);
        }
        if job.is_due {
            tile.outdated = Outdated::Nothing;
            self.tiles.end_turn(job.place);
        }
        self.tiles.limit_unpacked(job.place);
    }
}

fn is_same(old: &TileData, new: &TileData) -> bool {
    old == new && old.blocking_items().eq(new.blocking_items())
}
