//! The mesh, and what each of its tiles is made from.
//!
//! An edit gives the tiles that it touches new contents and a new revision (`edits`, `tiles`). A
//! snapshot of a tile is rebuilt anywhere (`snapshot`), and its result enters the mesh unless that
//! has a later revision already (`apply`).

mod apply;
mod checkpoint;
mod edits;
mod snapshot;
mod tiles;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use landmark::{Rebaker, RecastBuilder, RecastConfig, TileGrid};
use landmark_common::math::ceil;
use waymark::{NavMesh, NavMeshParams, TileData};

use crate::{DynamicError, DynamicNavMeshConfig, Result, VoxelTile};
pub use checkpoint::{Checkpoint, CheckpointManager};
pub use edits::ColliderId;
use edits::Placed;
pub use snapshot::{RebuiltTile, TileSnapshot};
use tiles::Tiles;

const DEFAULT_TILE_SIZE: i32 = 48;

/// A tile's x and z.
type Place = [i32; 2];

/// What never changes about a mesh. Snapshots share it, and it tells whose they are.
#[derive(Debug)]
pub(crate) struct World {
    pub(crate) config: DynamicNavMeshConfig,
    pub(crate) recast: RecastConfig,
    pub(crate) tile_size: [i32; 2],
    pub(crate) grid: TileGrid,
}

impl World {
    /// The highest top of a span. It allows for a floor that lies on the world's ceiling.
    pub(crate) fn height_in_cells(&self) -> i32 {
        ceil((self.recast.bmax.y - self.grid.bottom()) / self.recast.ch) as i32 + 1
    }
}

/// A navigation mesh of static voxels and colliders.
///
/// Edits take effect in the next [`update`](Self::update). The mesh is then the same, whatever edits
/// led to its colliders.
pub struct DynamicNavMesh {
    pub(crate) world: Arc<World>,
    mesh: NavMesh,
    pub(crate) ground: Arc<BTreeMap<Place, VoxelTile>>,
    colliders: BTreeMap<ColliderId, Arc<Placed>>,
    last_collider: u64,
    tiles: Tiles,
    /// The polygons of each tile as they were baked, small islands included.
    baked: BTreeMap<Place, TileData>,
    /// Tiles that have changed since the last report.
    unreported: Vec<Place>,
    pub(crate) rebaker: Rebaker,
}

impl DynamicNavMesh {
    /// An empty world in tiles of 48 cells.
    pub fn new(config: DynamicNavMeshConfig) -> Result<Self> {
        Self::with_tile_size(config, [DEFAULT_TILE_SIZE; 2])
    }

    /// An empty world in `tiles_x` by `tiles_z` tiles. A tile has whole cells, so the last ones may
    /// be partly empty, and there may be fewer of them.
    pub fn with_tile_grid(
        config: DynamicNavMeshConfig,
        tiles_x: i32,
        tiles_z: i32,
    ) -> Result<Self> {
        if tiles_x < 1 || tiles_z < 1 {
            let problem =
                format_args!("is {tiles_x} and `tiles_z` is {tiles_z}; both must be 1 or more");
            return Err(DynamicError::invalid("tiles_x", problem));
        }
        let RecastConfig { width, height, .. } = config.in_cells()?;
        let side = |cells: i32, tiles: i32| (cells - 1).max(0) / tiles + 1;
        Self::with_tile_size(config, [side(width, tiles_x), side(height, tiles_z)])
    }

    /// An empty world in tiles of `tile_size` cells on x and z.
    pub fn with_tile_size(config: DynamicNavMeshConfig, tile_size: [i32; 2]) -> Result<Self> {
        let grid = TileGrid::new(&config.in_cells()?, tile_size)?;
        Self::on_grid(config, tile_size, grid)
    }

    pub(crate) fn on_grid(
        config: DynamicNavMeshConfig,
        tile_size: [i32; 2],
        grid: TileGrid,
    ) -> Result<Self> {
        let recast = config.in_cells()?;
        let mesh = NavMesh::new(NavMeshParams {
            origin: grid.origin().to_array(),
            tile_width: grid.tile_width(),
            tile_height: grid.tile_depth(),
            max_tiles: grid.tiles_x() * grid.tiles_z(),
            ..NavMeshParams::default()
        })?;
        Ok(Self {
            world: Arc::new(World { config, recast, tile_size, grid }),
            mesh,
            ground: Arc::default(),
            colliders: BTreeMap::new(),
            last_collider: 0,
            tiles: Tiles::default(),
            baked: BTreeMap::new(),
            unreported: Vec::new(),
            rebaker: Rebaker::new(),
        })
    }

    /// A world of these static triangles, in tiles of 48 cells and ready for queries. See
    /// [`DynamicNavMeshConfig::with_bounds_around`].
    pub fn from_triangles(
        config: DynamicNavMeshConfig,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<Self> {
        let mut mesh = Self::new(config)?;
        mesh.set_static_geometry(vertices, indices)?;
        mesh.update()?;
        Ok(mesh)
    }

    /// Voxelises triangles on all cores, and keeps those voxels in place of the earlier ones. What
    /// lies outside the world is left out. Only tiles whose voxels differ become pending.
    pub fn set_static_geometry(&mut self, vertices: &[f32], indices: &[u32]) -> Result<()> {
        let (builder, border) =
            (RecastBuilder::new(self.world.recast.clone()), self.world.recast.tile_border());
        let bake = builder.tiled_on(self.world.grid, vertices, indices)?;
        let tiles =
            bake.voxelize_each(|place, field| (place, VoxelTile::of(place, border, field)))?;
        self.set_ground(Arc::new(tiles.into_iter().collect()));
        Ok(())
    }

    pub(crate) fn set_ground(&mut self, ground: Arc<BTreeMap<Place, VoxelTile>>) {
        let old = core::mem::replace(&mut self.ground, ground);
        if Arc::ptr_eq(&old, &self.ground) {
            return;
        }
        let new = self.ground.keys().filter(|place| !old.contains_key(*place));
        for place in
            old.keys().chain(new).filter(|place| old.get(*place) != self.ground.get(*place))
        {
            self.tiles.edit(*place, |contents| contents.ground = self.ground.get(place).cloned());
        }
    }

    /// The mesh as of the last update. A clone is cheap, and never changes.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The mesh, to add off-mesh connections, which last. Flags and areas that are set on its
    /// polygons last only until their tile is rebuilt.
    pub fn nav_mesh_mut(&mut self) -> &mut NavMesh {
        &mut self.mesh
    }

    /// The settings.
    pub fn config(&self) -> &DynamicNavMeshConfig {
        &self.world.config
    }

    /// The tiles.
    pub fn grid(&self) -> TileGrid {
        self.world.grid
    }
}

impl fmt::Debug for DynamicNavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicNavMesh")
            .field("mesh", &self.mesh)
            .field("colliders", &self.colliders.len())
            .field("pending_tiles", &self.pending_tiles())
            .finish_non_exhaustive()
    }
}
