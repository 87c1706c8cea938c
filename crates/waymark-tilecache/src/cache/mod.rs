//! The cache: layers by tile, the obstacles on each, and the mesh that follows them.
//!
//! Edits only note what they disturb (`tiles`, `obstacles`). An update meshes those layers again
//! (`rebuild`) and puts them into the mesh (`update`).

mod obstacles;
mod rebuild;
mod tiles;
mod update;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use landmark::{Rebaker, RecastConfig};
use landmark_common::{DebugDraw, DebugVisualize};
use waymark::NavMesh;

use crate::obstacle::Placed;
use crate::{ObstacleRef, Result, TileCacheBuilder, TileCacheLayer, TileCacheParams};
use tiles::Tiles;

/// A navigation mesh with obstacles that can be added, moved and removed.
///
/// [`TileCacheBuilder::build`] makes one from triangles. Edits take effect in the next
/// [`update`](Self::update). The mesh is then the same, whatever edits led to its obstacles.
#[derive(Clone)]
#[doc(alias = "dtTileCache")]
pub struct TileCache {
    params: TileCacheParams,
    settings: TileCacheBuilder,
    mesh: NavMesh,
    tiles: Tiles,
    obstacles: BTreeMap<ObstacleRef, Arc<Placed>>,
    /// The highest handle so far.
    pub(crate) last_obstacle: u64,
    /// Tiles that have changed since the last update that succeeded.
    unreported: Vec<[i32; 2]>,
    rebaker: Rebaker,
}

impl TileCache {
    /// A cache without tiles, for the default agent.
    pub fn new(params: TileCacheParams) -> Result<Self> {
        params.validate()?;
        let agent =
            landmark::AgentProfile::default().with_cell_size(params.cs).with_cell_height(params.ch);
        Ok(Self {
            params,
            settings: RecastConfig::for_agent(agent).into(),
            mesh: NavMesh::new(params.nav_mesh_params())?,
            tiles: Tiles::default(),
            obstacles: BTreeMap::new(),
            last_obstacle: 0,
            unreported: Vec::new(),
            rebaker: Rebaker::new(),
        })
    }

    /// Sets the agent and the build settings, from a [`TileCacheBuilder`], a [`RecastConfig`] or an
    /// [`AgentProfile`](landmark::AgentProfile) with the cache's cell size and height.
    ///
    /// Layers that exist keep the agent that they were made for. The next update meshes them again.
    pub fn init(&mut self, settings: impl Into<TileCacheBuilder>) -> Result<()> {
        let settings = settings.into();
        settings.validate(&self.params)?;
        self.settings = settings;
        self.tiles.invalidate_all();
        Ok(())
    }

    /// Builds into `mesh` from now on, instead of the cache's own. It keeps its off-mesh
    /// connections, and its tiles wherever the cache has none. Obstacles do not act on those.
    ///
    /// A mesh with tiles must have the grid of [`TileCacheParams::nav_mesh_params`], or an update
    /// that has something to rebuild fails.
    pub fn attach_to_nav_mesh(&mut self, mesh: NavMesh) {
        self.mesh = mesh;
        self.tiles.invalidate_all();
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

    /// The grid.
    pub fn params(&self) -> &TileCacheParams {
        &self.params
    }

    /// The agent and the build settings.
    pub fn settings(&self) -> &TileCacheBuilder {
        &self.settings
    }

    /// Bakes triangles into layers on this cache's grid, for [`add_tiles`](Self::add_tiles).
    ///
    /// Ground ends where these triangles do. For a tile to meet one from another call, include what
    /// lies within [`RecastConfig::tile_border`] cells of it, and add only the layers of that tile.
    pub fn build_layers(&self, vertices: &[f32], indices: &[u32]) -> Result<Vec<TileCacheLayer>> {
        self.settings.build_layers(&self.params, vertices, indices)
    }
}

/// Draws the obstacles.
impl DebugVisualize for TileCache {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        self.obstacles().for_each(|(_, obstacle)| obstacle.debug_draw(draw));
    }
}

impl fmt::Debug for TileCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileCache")
            .field("params", &self.params)
            .field("layers", &self.layers().count())
            .field("obstacles", &self.obstacles.len())
            .field("pending_tiles", &self.pending_tiles())
            .finish_non_exhaustive()
    }
}
