//! The mesh, and what each of its tiles is made from.
//!
//! An edit of a collider or of one of the `zones` gives the tiles that it touches new contents and a new
//! revision (`edits`, `tiles`), and puts them into the queue of the mesh's tile cache. A snapshot of a tile is baked
//! anywhere (`snapshot`), and its result becomes the cache's base tile unless that has a later revision
//! already (`apply`). The cache then cuts the `obstacles` from it.

mod apply;
mod checkpoint;
mod edits;
mod obstacles;
mod snapshot;
mod space;
mod static_ground;
mod tiles;
mod zone_obstacles;
mod zones;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::fmt;

use landmark::{Rebaker, RecastConfig, TileGrid};
use waymark::{MeshHandles, NavMesh, NavMeshParams};
use waymark_tilecache::{TileCache, TileCacheBuilder};

use crate::{DynamicError, DynamicNavMeshConfig, Result};
pub use checkpoint::{Checkpoint, CheckpointManager};
pub use edits::ColliderId;
use edits::Placed;
pub use snapshot::{RebuiltTile, TileSnapshot};
pub(crate) use space::Space;
pub(crate) use static_ground::StaticGround;
use tiles::{Contents, Tiles};
use zones::Zones;

const DEFAULT_TILE_SIZE: i32 = 48;

/// A tile's x and z.
pub(crate) type Place = [i32; 2];

/// Those in a mesh, or in one tile of it.
pub(crate) type Colliders = BTreeMap<ColliderId, Arc<Placed>>;

/// A navigation mesh of static ground, [zones](crate::Zone) of triangles, colliders and obstacles.
///
/// Edits take effect in the next [`update`](Self::update). The mesh is then the same, whatever edits
/// led to its colliders and obstacles.
pub struct DynamicNavMesh {
    pub(crate) space: Arc<Space>,
    pub(crate) cache: TileCache,
    pub(crate) ground: Arc<BTreeMap<Place, StaticGround>>,
    colliders: Colliders,
    last_collider: u64,
    pub(crate) zones: Zones,
    last_scope: u64,
    tiles: Tiles,
    pub(crate) rebaker: Rebaker,
}

impl DynamicNavMesh {
    /// An empty world in tiles of 48 cells.
    pub fn new(config: DynamicNavMeshConfig) -> Result<Self> {
        Self::with_tile_size(config, [DEFAULT_TILE_SIZE; 2])
    }

    /// An empty world in `tiles_x` by `tiles_z` tiles. A tile has whole cells, so the last ones may
    /// be partly empty, and there may be fewer of them. Without bounds, that many tiles span 200 units.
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
        Self::in_space(Space::new(config, tile_size)?)
    }

    pub(crate) fn in_space(space: Space) -> Result<Self> {
        let (Space { config, recast, grid, .. }, params) = (&space, space.cache_params());
        let mut cache = TileCache::new(params)?;
        let flags_of = |area| config.area_flags[usize::from(area)];
        cache.init(TileCacheBuilder::new(recast.clone()).with_area_flags(flags_of))?;
        if !config.is_endless() {
            let max_tiles = grid.tiles_x() * grid.tiles_z();
            cache.attach_to_nav_mesh(NavMesh::new(NavMeshParams {
                max_tiles,
                ..params.nav_mesh_params()
            })?);
        }
        Ok(Self {
            space: Arc::new(space),
            cache,
            ground: Arc::default(),
            colliders: BTreeMap::new(),
            last_collider: 0,
            zones: Zones::new(),
            last_scope: 0,
            tiles: Tiles::default(),
            rebaker: Rebaker::new(),
        })
    }

    /// A world of these static triangles, in tiles of 48 cells and ready for queries.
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

    /// Sorts triangles into tiles, and keeps them in place of the earlier ones. With voxel precision it
    /// keeps their voxels. What lies outside the world's bounds, if it has any, is left out. Only tiles
    /// whose ground differs become pending.
    pub fn set_static_geometry(&mut self, vertices: &[f32], indices: &[u32]) -> Result<()> {
        self.set_ground(Arc::new(StaticGround::by_tile(&self.space, vertices, indices)?));
        Ok(())
    }

    pub(crate) fn set_ground(&mut self, ground: Arc<BTreeMap<Place, StaticGround>>) {
        let old = core::mem::replace(&mut self.ground, ground.clone());
        if Arc::ptr_eq(&old, &ground) {
            return;
        }
        let new = ground.keys().filter(|place| !old.contains_key(*place));
        for place in old.keys().chain(new).filter(|place| old.get(*place) != ground.get(*place)) {
            self.edit_tile(*place, |contents| contents.ground = ground.get(place).cloned());
        }
    }

    /// Changes what a tile is baked from, and tells the cache whether to wait for a new base.
    fn edit_tile(&mut self, place: Place, change: impl FnOnce(&mut Contents)) {
        let needs_bake = self.tiles.edit(place, change);
        self.cache.expect_base(place, needs_bake);
    }

    /// The mesh as of the last update. A clone is cheap, and never changes.
    pub fn nav_mesh(&self) -> &NavMesh {
        self.cache.nav_mesh()
    }

    /// The mesh, to add off-mesh connections or to set costs. Flags and areas that are set on its
    /// polygons stay with their ground, through every rebuild and save.
    pub fn nav_mesh_mut(&mut self) -> &mut NavMesh {
        self.cache.nav_mesh_mut()
    }

    /// Gives the mesh the [handles](NavMesh::handles) of one with the same content; see
    /// [`TileCache::restore_handles`].
    pub fn restore_handles(&mut self, handles: &MeshHandles) -> Result<()> {
        Ok(self.cache.restore_handles(handles)?)
    }

    /// The cache that holds its base tiles and its obstacles.
    pub fn tile_cache(&self) -> &TileCache {
        &self.cache
    }

    /// The settings.
    pub fn config(&self) -> &DynamicNavMeshConfig {
        &self.space.config
    }

    /// The tiles; of a world without bounds, only those around the origin.
    pub fn grid(&self) -> TileGrid {
        self.space.grid
    }
}

impl fmt::Debug for DynamicNavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicNavMesh")
            .field("mesh", self.nav_mesh())
            .field("colliders", &self.colliders.len())
            .field("pending_tiles", &self.pending_tiles())
            .finish_non_exhaustive()
    }
}
