//! The base tiles of each cell of the grid, and what the mesh has of them.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::RecastConfig;
use once_cell::race::OnceBox;
use waymark::{DetourError, TileData};

use super::Place;
use super::box_index::BoxIndex;
use super::markings::Override;
use super::queue::Queue;
use crate::layer::{Origin, Rules};
use crate::obstacle::{Placed, Reach};
use crate::{BaseTile, Result, TileCache, TileCacheError, TileCacheLayer, TileCacheParams, Vec3};

/// As many as a navigation mesh holds in one cell of its grid.
const MAX_LAYERS: usize = 256;

/// An obstacle that moves then costs no unpacking. In a town this many take about 3 MB.
const MAX_UNPACKED: usize = 512;

#[derive(Clone)]
pub(super) struct Tiles {
    by_place: BTreeMap<Place, Tile>,
    /// By the boxes in which obstacles act on them.
    index: BoxIndex<Place>,
    /// Those that wait for an update. The oldest is first, so that something that moves in every frame
    /// starves no other tile.
    pub(super) queue: Queue,
    /// The cut tiles whose bases are unpacked, the oldest first.
    unpacked: Queue,
}

/// One without layers waits to leave the mesh, or for its first ones.
#[derive(Clone, Default)]
pub(super) struct Tile {
    pub(super) layers: Vec<Layer>,
    pub(super) outdated: Outdated,
    /// Whether new layers are on their way.
    is_expected: bool,
}

/// The first stage whose result is out of date in the mesh. Later ones then are too.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outdated {
    #[default]
    Nothing,
    Cuts,
    Base,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) stored: TileCacheLayer,
    /// Its layer in the mesh.
    pub(super) number: i32,
    pub(super) reach: Reach,
    /// The stored tile, unpacked. It is kept while the mesh shares its memory, and for a while after.
    pub(super) unpacked: OnceBox<TileData>,
    /// What its tile in the mesh was made from; `None` until it has been made.
    pub(super) made_from: Option<Inputs>,
}

/// All that a tile of the mesh depends on, besides its base and the settings.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Inputs {
    /// Whether each polygon stays; `None` if none is on a small island.
    pub(super) kept: Option<Vec<bool>>,
    pub(super) obstacles: Vec<Arc<Placed>>,
    pub(super) markings: Vec<Arc<Override>>,
}

impl Layer {
    pub(super) fn of_tile(tile: TileData, rules: Rules, params: &TileCacheParams) -> Result<Self> {
        let tile = tile.without_off_mesh_connections();
        Self::new(TileCacheLayer::new(&tile, rules)?, tile, params)
    }

    fn new(stored: TileCacheLayer, tile: TileData, params: &TileCacheParams) -> Result<Self> {
        let (header, rules) = (tile.header(), stored.rules);
        if rules.origin == Origin::Baked {
            params.check_tile(header, rules.scope)?;
        }
        Ok(Self {
            stored,
            number: header.layer,
            reach: Reach::new(rules.radius, header.walkable_height, [params.cs, params.ch]),
            unpacked: OnceBox::with_value(Box::new(tile)),
            made_from: None,
        })
    }

    pub(super) fn tile(&self, config: &RecastConfig) -> waymark::Result<&TileData> {
        self.unpacked.get_or_try_init(|| {
            Ok(Box::new(self.stored.tile(config)?.ok_or(DetourError::NotFound)?))
        })
    }

    /// The box in which obstacles act on it.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        self.reach.around(self.stored.header().bmin, self.stored.header().bmax)
    }
}

impl Tile {
    fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let union = |a: (Vec3, Vec3), b: (Vec3, Vec3)| (a.0.min(b.0), a.1.max(b.1));
        self.layers.iter().map(Layer::bounds).reduce(union)
    }
}

impl Tiles {
    pub(super) fn new(tile_side: f32) -> Self {
        // With the agent's radius around it, a tile still fits the finest cells.
        let index = BoxIndex::new(1.5 * tile_side);
        Self {
            by_place: BTreeMap::new(),
            index,
            queue: Queue::default(),
            unpacked: Queue::default(),
        }
    }

    pub(super) fn get(&self, place: Place) -> Option<&Tile> {
        self.by_place.get(&place)
    }

    pub(super) fn get_mut(&mut self, place: Place) -> Option<&mut Tile> {
        self.by_place.get_mut(&place)
    }

    pub(super) fn has(&self, place: Place) -> bool {
        self.by_place.contains_key(&place)
    }

    pub(super) fn renew_all(&mut self) {
        for (&place, tile) in self.by_place.iter_mut().filter(|(_, tile)| !tile.layers.is_empty()) {
            tile.outdated = Outdated::Base;
            tile.layers.iter_mut().for_each(|layer| layer.made_from = None);
            self.queue.push(place);
        }
    }

    /// Queues the tiles that `obstacle` reaches.
    pub(super) fn disturb_under(&mut self, obstacle: &Placed) {
        let mut near = self.index.near(obstacle.bounds());
        near.sort_unstable();
        for place in near {
            let mut layers = self.get(place).into_iter().flat_map(|tile| &tile.layers);
            if layers.any(|layer| obstacle.reaches(layer.stored.rules.scope, layer.bounds())) {
                self.disturb(place);
            }
        }
    }

    /// Queues a tile whose cuts have changed.
    pub(super) fn disturb(&mut self, place: Place) {
        if let Some(tile) = self.by_place.get_mut(&place) {
            tile.outdated = tile.outdated.max(Outdated::Cuts);
            self.queue.push(place);
        }
    }

    /// Returns the layers that were there.
    pub(super) fn replace(&mut self, place: Place, layers: Vec<Layer>) -> Vec<Layer> {
        let tile = self.by_place.entry(place).or_default();
        tile.bounds().into_iter().for_each(|bounds| self.index.remove(place, bounds));
        let old = core::mem::replace(&mut tile.layers, layers);
        tile.bounds().into_iter().for_each(|bounds| self.index.insert(place, bounds));
        tile.outdated = Outdated::Base;
        self.queue.push(place);
        old
    }

    /// Notes that a tile was rebuilt. Of those whose bases the mesh does not share, only the latest
    /// stay unpacked.
    pub(super) fn limit_unpacked(&mut self, place: Place) {
        let is_unshared = |layer: &Layer| {
            layer.made_from.as_ref().is_some_and(|inputs| *inputs != Inputs::default())
        };
        self.unpacked.remove(place);
        if self.by_place.get(&place).is_some_and(|tile| tile.layers.iter().any(is_unshared)) {
            self.unpacked.push(place);
        }
        let oldest =
            self.unpacked.iter().next().filter(|_| self.unpacked.iter().len() > MAX_UNPACKED);
        if let Some(oldest) = oldest {
            self.unpacked.remove(oldest);
            let layers =
                self.by_place.get_mut(&oldest).into_iter().flat_map(|tile| &mut tile.layers);
            layers.for_each(|layer| layer.unpacked = OnceBox::new());
        }
    }

    /// Ends a tile's turn. If it still waits for something, it goes to the back of the queue.
    pub(super) fn end_turn(&mut self, place: Place) {
        self.queue.remove(place);
        self.requeue(place);
    }

    fn requeue(&mut self, place: Place) {
        let Some(tile) = self.by_place.get(&place) else { return };
        if tile.is_expected || tile.outdated != Outdated::Nothing {
            return self.queue.push(place);
        }
        self.queue.remove(place);
        if tile.layers.is_empty() {
            self.by_place.remove(&place);
        }
    }
}

impl TileCache {
    /// Adds layers. Each tile that they name loses the layers that it had. Obstacles that are there
    /// already act on them. On an error nothing changes.
    #[doc(alias = "addTile")]
    pub fn add_tiles(&mut self, layers: impl IntoIterator<Item = TileCacheLayer>) -> Result<()> {
        let (stored, config) = (Vec::from_iter(layers), &self.settings.config);
        let tiles = self.rebaker.map(&stored, |_, layer| layer.tile(config));
        let mut by_place = BTreeMap::<Place, Vec<Layer>>::new();
        for (stored, tile) in stored.into_iter().zip(tiles) {
            let layers = by_place.entry([stored.header().x, stored.header().z]).or_default();
            let Some(tile) = tile? else { continue };
            let number = free_number(layers, tile.header().layer)?;
            layers.push(match stored.holds_polygons() && number == tile.header().layer {
                true => Layer::new(stored, tile, &self.params)?,
                false => Layer::of_tile(tile.with_layer(number), stored.rules, &self.params)?,
            });
        }
        for (place, layers) in by_place {
            self.tiles.replace(place, layers);
        }
        Ok(())
    }

    /// Gives one cell of the grid new base tiles, or none. They must have been baked with the cache's
    /// grid and settings, and have different layers. On an error nothing changes.
    pub fn replace_base(
        &mut self,
        [x, z]: [i32; 2],
        tiles: impl IntoIterator<Item = impl Into<BaseTile>>,
    ) -> Result<()> {
        let mut layers = Vec::new();
        for BaseTile { tile, scope, keeps_small_islands, .. } in tiles.into_iter().map(Into::into) {
            let header = tile.header();
            if [header.x, header.z] != [x, z] || free_number(&layers, header.layer)? != header.layer
            {
                let problem = format_args!(
                    "has one for ({}, {}) with layer {}; give tiles for ({x}, {z}), each with a layer of its own",
                    header.x, header.z, header.layer
                );
                return Err(TileCacheError::invalid("tiles", problem));
            }
            let mut rules = Rules { scope, ..self.settings.rules() };
            if keeps_small_islands {
                rules.min_island_area = 0.0;
            }
            layers.push(Layer::of_tile(tile, rules, &self.params)?);
        }
        self.tiles.replace([x, z], layers);
        Ok(())
    }

    /// Says whether a new base for a cell is on its way, for whoever bakes those bit by bit. The cell
    /// is [pending](Self::pending) meanwhile, so bakes and cuts take their turns in one queue.
    pub fn expect_base(&mut self, place: [i32; 2], is_expected: bool) {
        self.tiles.by_place.entry(place).or_default().is_expected = is_expected;
        self.tiles.requeue(place);
    }

    /// Removes a tile and returns its layers. Obstacles on it stay, and wait for ground to return.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, x: i32, z: i32) -> Result<Vec<TileCacheLayer>> {
        if self.layers_at(x, z).next().is_none() {
            return Err(TileCacheError::TileNotFound { x, y: z });
        }
        Ok(self.tiles.replace([x, z], Vec::new()).into_iter().map(|layer| layer.stored).collect())
    }

    /// Every layer, by x and then z.
    pub fn layers(&self) -> impl Iterator<Item = &TileCacheLayer> {
        self.tiles.by_place.values().flat_map(|tile| &tile.layers).map(|layer| &layer.stored)
    }

    /// The layers of one tile.
    #[doc(alias = "getTilesAt")]
    pub fn layers_at(&self, x: i32, z: i32) -> impl Iterator<Item = &TileCacheLayer> {
        self.tiles.get([x, z]).into_iter().flat_map(|tile| &tile.layers).map(|layer| &layer.stored)
    }

    /// The cells whose tiles in the mesh are the cache's own.
    #[cfg(feature = "serialization")]
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> {
        self.tiles.by_place.keys().copied()
    }
}

/// `wanted`, or else the lowest number that none of a cell's `layers` has.
fn free_number(layers: &[Layer], wanted: i32) -> Result<i32> {
    let is_free = |&number: &i32| layers.iter().all(|layer| layer.number != number);
    let free = [wanted].into_iter().chain(0..).find(is_free).filter(|_| layers.len() < MAX_LAYERS);
    free.ok_or(TileCacheError::OutOfMemory { resource: "layers in one tile; it holds 256" })
}
