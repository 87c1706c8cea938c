//! Version 1 of what JSON and postcard store.
//!
//! These types are the format: they are separate from the cache's own, so that those can change.
//! Postcard depends on the order of their fields and variants.

use alloc::format;
use alloc::vec::Vec;

use landmark::RecastConfig;
use serde::{Deserialize, Serialize};
use waymark::{OffMeshConnection, PolyFlags};

use crate::obstacle::Placed;
use crate::{
    Obstacle, ObstacleRef, ObstacleShape, Result, TileCache, TileCacheBuilder, TileCacheError,
    TileCacheLayer, TileCacheParams, Vec3,
};

/// `L` holds the bytes of a layer.
#[derive(Serialize, Deserialize)]
pub(super) struct Document<L> {
    origin: [f32; 3],
    cell_size: f32,
    cell_height: f32,
    tile_cells: [i32; 2],
    max_obstacles: i32,
    settings: Settings,
    area_flags: Vec<u16>,
    last_obstacle: u64,
    obstacles: Vec<SavedObstacle>,
    off_mesh_connections: Vec<Connection>,
    layers: Vec<L>,
}

/// Declares the stored fields of a type with public fields, and the copies to and from it.
macro_rules! stored {
    ($name:ident of $source:ident { $($field:ident: $type:ty),* $(,)? }) => {
        #[derive(Serialize, Deserialize)]
        struct $name {
            $($field: $type),*
        }

        impl $name {
            fn of(source: &$source) -> Self {
                Self { $($field: source.$field.into()),* }
            }

            fn restore(self) -> $source {
                $source { $($field: self.$field.into()),*, ..Default::default() }
            }
        }
    };
}

stored!(Settings of RecastConfig {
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
});

stored!(Connection of OffMeshConnection {
    id: u32,
    start: [f32; 3],
    end: [f32; 3],
    radius: f32,
    bidirectional: bool,
    cost: f32,
    flags: Flags,
    area: u8,
});

#[derive(Serialize, Deserialize)]
struct Flags(u16);

impl From<PolyFlags> for Flags {
    fn from(flags: PolyFlags) -> Self {
        Self(flags.bits())
    }
}

impl From<Flags> for PolyFlags {
    fn from(flags: Flags) -> Self {
        Self::from_bits_retain(flags.0)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedObstacle {
    handle: u64,
    position: [f32; 3],
    area: u8,
    shape: Shape,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    Cylinder { radius: f32, height: f32 },
    Box { half_extents: [f32; 3], y_radians: f32 },
    Prism { outline: Vec<[f32; 2]>, height: f32 },
}

impl<L> Document<L> {
    pub(super) fn of(cache: &TileCache, wrap: impl Fn(Vec<u8>) -> L) -> Self {
        let TileCacheParams { origin, cs, ch, width, height, max_obstacles } = *cache.params();
        let links = cache.nav_mesh().off_mesh_connections();
        Self {
            origin,
            cell_size: cs,
            cell_height: ch,
            tile_cells: [width, height],
            max_obstacles,
            settings: Settings::of(cache.settings().config()),
            area_flags: cache.settings().area_flags.iter().map(PolyFlags::bits).collect(),
            last_obstacle: cache.last_obstacle,
            obstacles: cache.obstacles().map(SavedObstacle::of).collect(),
            off_mesh_connections: links.map(|(_, link)| Connection::of(link)).collect(),
            layers: cache.layers().map(|layer| wrap(layer.to_bytes())).collect(),
        }
    }

    pub(super) fn into_cache(self, unwrap: impl Fn(L) -> Result<Vec<u8>>) -> Result<TileCache> {
        let Self {
            origin,
            cell_size: cs,
            cell_height: ch,
            tile_cells: [width, height],
            max_obstacles,
            ..
        } = self;
        let mut cache =
            TileCache::new(TileCacheParams { origin, cs, ch, width, height, max_obstacles })?;
        let flags_of = |area| {
            self.area_flags
                .get(usize::from(area))
                .map_or(PolyFlags::WALK, |&bits| Flags(bits).into())
        };
        let config =
            RecastConfig { cs, ch, tile_size: width, true_climb: None, ..self.settings.restore() };
        cache.init(TileCacheBuilder::new(config).with_area_flags(flags_of))?;
        let layers =
            self.layers.into_iter().map(|layer| TileCacheLayer::from_bytes(&unwrap(layer)?));
        cache.add_tiles(layers.collect::<Result<Vec<_>>>()?)?;
        cache.last_obstacle = self.last_obstacle;
        for saved in self.obstacles {
            let handle = ObstacleRef(saved.handle);
            if saved.handle == 0 || cache.obstacle(handle).is_ok() {
                let problem = format!("the obstacle handle {} is 0 or is used twice", saved.handle);
                return Err(TileCacheError::Serialization(problem));
            }
            cache.last_obstacle = cache.last_obstacle.max(saved.handle);
            cache.place(handle, Placed::new(saved.restore())?);
        }
        let links = self.off_mesh_connections.into_iter().map(Connection::restore);
        cache.update()?;
        cache.nav_mesh_mut().add_off_mesh_connections(links)?;
        Ok(cache)
    }
}

impl SavedObstacle {
    fn of((handle, obstacle): (ObstacleRef, &Obstacle)) -> Self {
        let shape = match obstacle.shape {
            ObstacleShape::Cylinder { radius, height } => Shape::Cylinder { radius, height },
            ObstacleShape::Box { half_extents, y_radians } => {
                Shape::Box { half_extents: half_extents.into(), y_radians }
            }
            ObstacleShape::Prism { ref outline, height } => {
                Shape::Prism { outline: outline.iter().map(|at| [at.x, at.z]).collect(), height }
            }
        };
        Self { handle: handle.0, position: obstacle.position.into(), area: obstacle.area, shape }
    }

    fn restore(self) -> Obstacle {
        let shape = match self.shape {
            Shape::Cylinder { radius, height } => ObstacleShape::Cylinder { radius, height },
            Shape::Box { half_extents, y_radians } => {
                ObstacleShape::Box { half_extents: half_extents.into(), y_radians }
            }
            Shape::Prism { outline, height } => {
                let outline = outline.into_iter().map(|[x, z]| Vec3::new(x, 0.0, z)).collect();
                ObstacleShape::Prism { outline, height }
            }
        };
        Obstacle { position: self.position.into(), shape, area: self.area }
    }
}
