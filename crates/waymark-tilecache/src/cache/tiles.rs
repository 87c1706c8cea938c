//! The layers of each tile, and the queue of tiles that wait for an update.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::sync::Arc;
use alloc::vec::Vec;

use waymark::{IslandFilter, TileData};

use crate::obstacle::{Placed, margin};
use crate::{ObstacleRef, Result, TileCache, TileCacheError, TileCacheLayer, TileCacheParams};

/// As many as a navigation mesh holds in one cell of its grid.
const MAX_LAYERS: usize = 256;

/// A tile's x and z.
pub(super) type Place = [i32; 2];

#[derive(Clone, Default)]
pub(super) struct Tiles {
    pub(super) by_place: BTreeMap<Place, Tile>,
    /// Oldest first, so that an obstacle that moves in every frame starves no other.
    pub(super) pending: VecDeque<Place>,
    /// No layer grows an obstacle by more than this.
    widest_margin: f32,
}

/// One without layers was removed, and waits to leave the mesh.
#[derive(Clone, Default)]
pub(super) struct Tile {
    pub(super) layers: Vec<Layer>,
    pub(super) is_pending: bool,
    /// Whether what the mesh has here came from these layers and the present settings.
    pub(super) is_in_mesh: bool,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) stored: TileCacheLayer,
    /// Those that may reach it, in no order.
    pub(super) obstacles: Vec<(ObstacleRef, Arc<Placed>)>,
    pub(super) is_disturbed: bool,
    /// Those that shaped its polygons in the mesh.
    pub(super) carved_by: Vec<Arc<Placed>>,
    /// Its polygons without obstacles, once they are known. They share the mesh's memory while it
    /// has none.
    pub(super) untouched: Option<TileData>,
}

impl Tile {
    fn enqueue(&mut self, place: Place, pending: &mut VecDeque<Place>) {
        if !core::mem::replace(&mut self.is_pending, true) {
            pending.push_back(place);
        }
    }
}

impl Tiles {
    pub(super) fn invalidate_all(&mut self) {
        for (&place, tile) in &mut self.by_place {
            tile.is_in_mesh = false;
            tile.layers.iter_mut().for_each(|layer| layer.untouched = None);
            tile.enqueue(place, &mut self.pending);
        }
    }

    /// Calls `change` on each layer that `obstacle` reaches, and queues those for an update.
    pub(super) fn disturb(
        &mut self,
        params: &TileCacheParams,
        obstacle: &Placed,
        mut change: impl FnMut(&mut Layer),
    ) {
        // A cell more allows for rounding.
        let pad = self.widest_margin + params.cs;
        let [min, max] = [obstacle.min - pad, obstacle.max + pad].map(|at| params.tile_at(at));
        // Only columns that have tiles are visited, since an obstacle can be of any size.
        let mut from = min;
        while let Some((&[x, _], _)) =
            self.by_place.range(from..).next().filter(|next| *next.0 <= max)
        {
            for (&place, tile) in self.by_place.range_mut([x, min[1]]..=[x, max[1]]) {
                let mut reached = false;
                for layer in
                    tile.layers.iter_mut().filter(|layer| obstacle.reaches(&layer.stored.0))
                {
                    change(layer);
                    (layer.is_disturbed, reached) = (true, true);
                }
                if reached {
                    tile.enqueue(place, &mut self.pending);
                }
            }
            if x == max[0] {
                break;
            }
            from = [x + 1, min[1]];
        }
    }

    /// Returns the layers that were there.
    fn replace(&mut self, place: Place, layers: Vec<Layer>) -> Vec<Layer> {
        let margins = layers.iter().map(|layer| margin(&layer.stored.0));
        self.widest_margin = margins.fold(self.widest_margin, f32::max);
        let tile = self.by_place.entry(place).or_default();
        tile.is_in_mesh = false;
        tile.enqueue(place, &mut self.pending);
        core::mem::replace(&mut tile.layers, layers)
    }
}

impl TileCache {
    /// Adds layers. Each tile that they name loses the layers that it had. Obstacles that are there
    /// already act on them. On an error nothing changes.
    #[doc(alias = "addTile")]
    pub fn add_tiles(&mut self, layers: impl IntoIterator<Item = TileCacheLayer>) -> Result<()> {
        let mut by_place = BTreeMap::<Place, Vec<Layer>>::new();
        for stored in layers {
            self.params.check_layer(&stored.0)?;
            let layers = by_place.entry(stored.0.tile()).or_default();
            if layers.len() == MAX_LAYERS {
                return Err(TileCacheError::OutOfMemory {
                    resource: "layers in one tile; it holds 256",
                });
            }
            let reaching =
                self.obstacles.iter().filter(|(_, obstacle)| obstacle.reaches(&stored.0));
            let obstacles =
                reaching.map(|(&handle, obstacle)| (handle, obstacle.clone())).collect();
            layers.push(Layer {
                stored,
                obstacles,
                is_disturbed: true,
                carved_by: Vec::new(),
                untouched: None,
            });
        }
        for (place, layers) in by_place {
            self.tiles.replace(place, layers);
        }
        Ok(())
    }

    /// Removes the layers that are parts of a small island which tiles share. The mesh must be up to
    /// date, and without obstacles.
    pub(crate) fn drop_small_islands(&mut self) -> Result<()> {
        let tiles: Vec<_> = self.mesh.tiles().map(|tile| tile.data().clone()).collect();
        let left =
            IslandFilter::new(self.settings.config.min_island_area(), []).apply_to_all(&tiles)?;
        let mut dropped = BTreeMap::<Place, Vec<i32>>::new();
        for (tile, _) in tiles.iter().zip(left).filter(|(_, left)| left.is_none()) {
            dropped
                .entry([tile.header().x, tile.header().z])
                .or_default()
                .push(tile.header().layer);
        }
        for ([x, z], numbers) in dropped {
            let layers = self.remove_tile(x, z)?.into_iter().zip(0..);
            self.add_tiles(
                layers.filter(|(_, number)| !numbers.contains(number)).map(|(layer, _)| layer),
            )?;
        }
        self.update().map(drop)
    }

    /// Removes a tile and returns its layers. Obstacles on it stay, and wait for ground to return.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, x: i32, z: i32) -> Result<Vec<TileCacheLayer>> {
        if self.layers_at(x, z).next().is_none() {
            return Err(TileCacheError::TileNotFound { x, y: z });
        }
        Ok(self.tiles.replace([x, z], Vec::new()).into_iter().map(|layer| layer.stored).collect())
    }

    /// Every layer, by x, then z, then its number.
    pub fn layers(&self) -> impl Iterator<Item = &TileCacheLayer> {
        self.tiles.by_place.values().flat_map(|tile| &tile.layers).map(|layer| &layer.stored)
    }

    /// The layers of one tile.
    #[doc(alias = "getTilesAt")]
    pub fn layers_at(&self, x: i32, z: i32) -> impl Iterator<Item = &TileCacheLayer> {
        let tile = self.tiles.by_place.get(&[x, z]);
        tile.into_iter().flat_map(|tile| &tile.layers).map(|layer| &layer.stored)
    }
}
