//! A cell's base tiles in, its tiles for the mesh out. Nothing here changes the cache.
//!
//! Each base loses its small islands, gets the flags of its areas, and has the obstacles and markings
//! cut from it.

use alloc::vec::Vec;

use landmark::NULL_AREA;
use waymark::{Cut, IslandFilter, Label, Marking, NavMesh, PolyFlags, Result, TileData};

use super::Place;
use super::markings::Markings;
use super::obstacles::Obstacles;
use super::tiles::{Inputs, Layer, Tiles};
use crate::TileCacheBuilder;
use crate::layer::Origin;

/// What is to be done in one cell.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub(super) place: Place,
    /// Whether its turn has come. If not, it changes only if its small islands do.
    pub(super) is_due: bool,
    /// Whether something has changed that bears on its small islands.
    pub(super) measures_islands: bool,
}

/// A layer that was made again.
pub(super) struct Rebuilt {
    /// Its place among the cell's layers.
    pub(super) index: usize,
    pub(super) number: i32,
    pub(super) made_from: Inputs,
    /// `None` if no ground is left.
    pub(super) tile: Option<TileData>,
}

/// All that a rebuild reads.
pub(super) struct Sources<'a> {
    pub(super) settings: &'a TileCacheBuilder,
    pub(super) tiles: &'a Tiles,
    pub(super) obstacles: &'a Obstacles,
    pub(super) markings: &'a Markings,
    /// For its off-mesh connections.
    pub(super) mesh: &'a NavMesh,
}

impl Sources<'_> {
    pub(super) fn rebuild(&self, job: Job) -> Result<Vec<Rebuilt>> {
        let mut rebuilt = Vec::new();
        for (index, layer) in self.layers_at(job.place).iter().enumerate() {
            let kept = match &layer.made_from {
                Some(old) if !job.measures_islands => old.kept.clone(),
                _ => self.polygons_to_keep(job.place, layer)?,
            };
            if !job.is_due && layer.made_from.as_ref().is_some_and(|old| old.kept == kept) {
                continue;
            }
            let obstacles = self.obstacles.reaching(layer);
            let made_from =
                Inputs { kept, obstacles, markings: self.markings.at(job.place).into() };
            if layer.made_from.as_ref() != Some(&made_from) {
                let tile = self.make(layer, &made_from)?;
                rebuilt.push(Rebuilt { index, number: layer.number, made_from, tile });
            }
        }
        Ok(rebuilt)
    }

    /// The flags of an area, if all of a cell's ground gets them from the settings.
    pub(super) fn baked_flags(&self, place: Place, area: u8) -> Option<PolyFlags> {
        let is_baked =
            self.layers_at(place).iter().all(|layer| layer.stored.rules.origin == Origin::Baked);
        is_baked.then(|| self.settings.area_flags[usize::from(area)])
    }

    /// Each base of a cell, with the cuts that block some of it in the mesh.
    pub(super) fn bases_and_blocks(
        &self,
        place: Place,
    ) -> impl Iterator<Item = (&TileData, Vec<Cut>)> {
        self.layers_at(place).iter().filter_map(|layer| {
            let blocking =
                layer.made_from.as_ref()?.obstacles.iter().filter(|placed| {
                    placed.obstacle.area == NULL_AREA && placed.breakable().is_none()
                });
            let cuts = blocking.filter_map(|placed| placed.cut(layer.reach, 0, |_| None).ok());
            Some((layer.tile(&self.settings.config).ok()?, cuts.collect()))
        })
    }

    fn layers_at(&self, place: Place) -> &[Layer] {
        self.tiles.get(place).map_or(&[], |tile| &tile.layers)
    }

    fn polygons_to_keep(&self, place: Place, layer: &Layer) -> Result<Option<Vec<bool>>> {
        let (config, min_area) = (&self.settings.config, layer.stored.rules.min_island_area);
        if min_area == 0.0 {
            return Ok(None);
        }
        let bases_at =
            |place| self.layers_at(place).iter().filter_map(|layer| layer.tile(config).ok());
        let filter = IslandFilter::for_cell(min_area, self.mesh, place);
        Ok(Some(filter.polygons_to_keep(layer.tile(config)?, bases_at))
            .filter(|kept| kept.contains(&false)))
    }

    fn make(&self, layer: &Layer, inputs: &Inputs) -> Result<Option<TileData>> {
        let base = layer.tile(&self.settings.config)?;
        let ground = match &inputs.kept {
            None => base.clone(),
            Some(kept) if kept.contains(&true) => base.subset(kept)?,
            Some(_) => return Ok(None),
        };
        let flags_of = |area: u8| self.settings.area_flags[usize::from(area)];
        let is_baked = layer.stored.rules.origin == Origin::Baked;
        let ground = if is_baked { ground.with_area_flags(flags_of) } else { ground };
        // An adopted tile keeps its own flags, unless the settings give an area special ones.
        let flags_of =
            |area| Some(flags_of(area)).filter(|&flags| is_baked || flags != PolyFlags::WALK);

        let (mut cuts, mut priorities) = (Vec::with_capacity(inputs.obstacles.len()), 0..);
        for (equals, priority) in
            inputs.obstacles.chunk_by(|a, b| a.rank() == b.rank()).zip(&mut priorities)
        {
            for placed in equals {
                cuts.push(placed.cut(layer.reach, priority, flags_of)?);
            }
        }
        // What was set by hand ranks above all obstacles.
        if !is_baked && inputs.obstacles.iter().any(|placed| placed.obstacle.area != NULL_AREA) {
            cuts.extend(cuts_that_keep_locks(&ground, priorities.start)?);
        }
        for (kept, priority) in inputs.markings.iter().zip(priorities.skip(1)) {
            cuts.extend(kept.marking.cuts(priority)?);
        }
        if cuts.is_empty() { Ok(Some(ground)) } else { ground.cut(&cuts) }
    }
}

/// They keep the polygons closed that came so with an adopted tile, whatever area an obstacle gives them.
fn cuts_that_keep_locks(tile: &TileData, priority: u64) -> Result<Vec<Cut>> {
    let mesh = NavMesh::from_tile(tile.clone())?;
    let closed = mesh
        .polys()
        .filter(|poly| poly.flags().is_empty() || poly.flags().contains(PolyFlags::DISABLED));
    let labels: Vec<_> = closed.map(|poly| (poly, Label::Flags(poly.flags()))).collect();
    let cuts = Marking::of_each(&labels).into_iter().map(|marking| marking.cuts(priority));
    Ok(cuts.collect::<Result<Vec<_>>>()?.concat())
}
