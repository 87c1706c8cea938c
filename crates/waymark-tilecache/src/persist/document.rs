//! What JSON and postcard store.
//!
//! These types are the format: they are separate from the cache's own, so that those can change.
//! Postcard depends on the order of their fields and variants.

use alloc::vec::Vec;

use landmark::{ConvexVolume, Partition, Precision, RecastConfig};
use serde::{Deserialize, Serialize};
use waymark::{OffMeshConnection, PolyFlags};

use super::blob::Blob;
use super::edits::{Edits, restore_obstacles};
use super::obstacle::ObstacleOfVersion1;
use crate::{
    Result, TileCache, TileCacheBuilder, TileCacheError, TileCacheLayer, TileCacheParams, Vec3,
};

/// Version 2, and version 3, which may have gates.
#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    grid: Grid,
    settings: Settings,
    true_radius: Option<f32>,
    partition: SavedPartition,
    merge_region_area: i32,
    area_flags: Vec<u16>,
    volumes: Vec<Volume>,
    edits: Edits,
    layers: Vec<Blob>,
}

/// What versions 4 and 5 have beside a [`Document`]. The default is what earlier versions stand for.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Accuracy {
    precision: SavedPrecision,
    true_height: Option<f32>,
    true_climb: Option<f32>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedPrecision {
    Exact,
    Voxel,
}

#[derive(Deserialize)]
pub(super) struct Version1 {
    origin: [f32; 3],
    cell_size: f32,
    cell_height: f32,
    tile_cells: [i32; 2],
    max_obstacles: i32,
    settings: Settings,
    area_flags: Vec<u16>,
    last_obstacle: u64,
    obstacles: Vec<ObstacleOfVersion1>,
    off_mesh_connections: Vec<Connection>,
    layers: Vec<Blob>,
}

#[derive(Serialize, Deserialize)]
struct Grid {
    origin: [f32; 3],
    cell_size: f32,
    cell_height: f32,
    tile_cells: [i32; 2],
    max_obstacles: i32,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    walkable_slope_angle: f32,
    walkable_height: i32,
    walkable_climb: i32,
    walkable_radius: i32,
    max_edge_len: i32,
    max_simplification_error: f32,
    min_region_area: i32,
    max_vertices_per_polygon: i32,
    detail_sample_dist: f32,
    detail_sample_max_error: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedPartition {
    Watershed,
    Monotone,
    Layers,
}

#[derive(Serialize, Deserialize)]
struct Volume {
    outline: Vec<[f32; 3]>,
    heights: [f32; 2],
    area: u8,
}

#[derive(Deserialize)]
struct Connection {
    id: u32,
    start: [f32; 3],
    end: [f32; 3],
    radius: f32,
    bidirectional: bool,
    cost: f32,
    flags: u16,
    area: u8,
}

impl Accuracy {
    pub(super) fn of(config: &RecastConfig) -> Self {
        Self {
            precision: match config.precision {
                Precision::Exact => SavedPrecision::Exact,
                Precision::Voxel => SavedPrecision::Voxel,
            },
            true_height: config.true_height.filter(|height| height.is_finite()),
            true_climb: config.true_climb.filter(|climb| climb.is_finite()),
        }
    }
}

impl Default for Accuracy {
    fn default() -> Self {
        Self::of(&RecastConfig::default().with_true_climb(None))
    }
}

impl Document {
    pub(super) fn of(cache: &TileCache) -> Result<Self> {
        let TileCacheParams { origin, cs, ch, width, height, max_obstacles } = *cache.params();
        let TileCacheBuilder { config, volumes, area_flags } = cache.settings();
        let volume = |volume: &ConvexVolume| Volume {
            outline: volume.vertices().iter().map(Vec3::to_array).collect(),
            heights: [volume.bounds().0.y, volume.bounds().1.y],
            area: volume.area(),
        };
        Ok(Self {
            grid: Grid {
                origin,
                cell_size: cs,
                cell_height: ch,
                tile_cells: [width, height],
                max_obstacles,
            },
            settings: Settings::of(config),
            true_radius: config.true_radius.filter(|radius| radius.is_finite()),
            partition: match config.partition {
                Partition::Monotone => SavedPartition::Monotone,
                Partition::Layers => SavedPartition::Layers,
                _ => SavedPartition::Watershed,
            },
            merge_region_area: config.merge_region_area,
            area_flags: area_flags.iter().map(PolyFlags::bits).collect(),
            volumes: volumes.iter().map(volume).collect(),
            edits: Edits::of(cache)?,
            layers: cache.layers().map(|layer| Blob(layer.to_bytes())).collect(),
        })
    }

    pub(super) fn into_cache(self, accuracy: Accuracy) -> Result<TileCache> {
        let config = RecastConfig {
            precision: match accuracy.precision {
                SavedPrecision::Exact => Precision::Exact,
                SavedPrecision::Voxel => Precision::Voxel,
            },
            true_height: accuracy.true_height,
            true_climb: accuracy.true_climb,
            true_radius: self.true_radius,
            partition: match self.partition {
                SavedPartition::Watershed => Partition::Watershed,
                SavedPartition::Monotone => Partition::Monotone,
                SavedPartition::Layers => Partition::Layers,
            },
            merge_region_area: self.merge_region_area,
            ..self.settings.restore(&self.grid)
        };
        let volume = |Volume { outline, heights: [min_y, max_y], area }| {
            ConvexVolume::new(outline, min_y, max_y, area).map_err(|error| {
                TileCacheError::invalid(
                    "volumes",
                    format_args!("has one that cannot be used: {error}"),
                )
            })
        };
        let volumes = self.volumes.into_iter().map(volume).collect::<Result<Vec<_>>>()?;
        let settings = TileCacheBuilder::new(config).with_volumes(&volumes);
        let mut cache = self.grid.cache(settings, &self.area_flags, &self.layers)?;
        self.edits.restore(&mut cache)?;
        cache.update().map(|_| cache)
    }
}

impl Version1 {
    pub(super) fn into_cache(self) -> Result<TileCache> {
        let Self { origin, cell_size, cell_height, tile_cells, max_obstacles, .. } = self;
        let grid = Grid { origin, cell_size, cell_height, tile_cells, max_obstacles };
        let settings = TileCacheBuilder::new(self.settings.restore(&grid));
        let mut cache = grid.cache(settings, &self.area_flags, &self.layers)?;
        let obstacles = self.obstacles.into_iter().map(ObstacleOfVersion1::restore);
        restore_obstacles(obstacles, self.last_obstacle, &mut cache)?;
        let link = |Connection { id, start, end, radius, bidirectional, cost, flags, area }| {
            let flags = PolyFlags::from_bits_retain(flags);
            OffMeshConnection {
                id,
                radius,
                bidirectional,
                cost,
                flags,
                area,
                ..OffMeshConnection::new(start, end)
            }
        };
        cache
            .nav_mesh_mut()
            .add_off_mesh_connections(self.off_mesh_connections.into_iter().map(link))?;
        cache.update().map(|_| cache)
    }
}

impl Grid {
    fn cache(
        &self,
        settings: TileCacheBuilder,
        area_flags: &[u16],
        layers: &[Blob],
    ) -> Result<TileCache> {
        let Self {
            origin,
            cell_size: cs,
            cell_height: ch,
            tile_cells: [width, height],
            max_obstacles,
        } = *self;
        let mut cache =
            TileCache::new(TileCacheParams { origin, cs, ch, width, height, max_obstacles })?;
        cache.init(settings.with_area_flags(|area| {
            area_flags
                .get(usize::from(area))
                .copied()
                .map_or(PolyFlags::WALK, PolyFlags::from_bits_retain)
        }))?;
        let layers = layers.iter().map(|layer| TileCacheLayer::from_bytes(&layer.0));
        cache.add_tiles(layers.collect::<Result<Vec<_>>>()?)?;
        Ok(cache)
    }
}

/// Copies the stored settings to and from a config, whose fields have the same names.
macro_rules! copy_settings {
    ($($field:ident),*) => {
        impl Settings {
            fn of(config: &RecastConfig) -> Self {
                Self { $($field: config.$field),* }
            }

            fn restore(&self, grid: &Grid) -> RecastConfig {
                RecastConfig {
                    cs: grid.cell_size,
                    ch: grid.cell_height,
                    tile_size: grid.tile_cells[0],
                    true_climb: None,
                    true_radius: None,
                    $($field: self.$field),*,
                    ..RecastConfig::default()
                }
            }
        }
    };
}

copy_settings!(
    walkable_slope_angle,
    walkable_height,
    walkable_climb,
    walkable_radius,
    max_edge_len,
    max_simplification_error,
    min_region_area,
    max_vertices_per_polygon,
    detail_sample_dist,
    detail_sample_max_error
);
