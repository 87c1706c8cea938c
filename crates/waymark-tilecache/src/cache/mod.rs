//! The cache: base tiles, the obstacles and markings on them, and the mesh that follows all three.
//!
//! An edit only notes which tiles it disturbs (`tiles`, `obstacles`), and puts those into the `queue`.
//! An `update` makes each of them again from its base (`rebuild`), and puts it into the mesh.

mod adopt;
pub(crate) mod box_index;
mod markings;
mod obstacles;
mod queue;
mod rebuild;
mod tiles;
mod update;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::fmt;

use landmark::{Rebaker, RecastConfig};
use landmark_common::{DebugDraw, DebugVisualize};
use waymark::{IslandFilter, MeshHandles, NavMesh};

use crate::{Result, TileCacheBuilder, TileCacheLayer, TileCacheParams};
use markings::Markings;
#[cfg(feature = "serialization")]
pub(crate) use markings::Override;
use obstacles::Obstacles;
use rebuild::Sources;
use tiles::Tiles;

/// A tile's x and z.
type Place = [i32; 2];

/// A navigation mesh with obstacles that can be added, moved and removed.
///
/// [`TileCacheBuilder::build`] makes one from triangles, and [`from_nav_mesh`](Self::from_nav_mesh)
/// from any mesh. Edits take effect in the next [`update`](Self::update). The mesh is then the same,
/// whatever edits led to its obstacles.
#[derive(Clone)]
#[doc(alias = "dtTileCache")]
pub struct TileCache {
    params: TileCacheParams,
    settings: TileCacheBuilder,
    mesh: NavMesh,
    /// The mesh before the caller's own edits, if there may be some that are not noted yet.
    mesh_as_lent: Option<NavMesh>,
    tiles: Tiles,
    pub(crate) obstacles: Obstacles,
    pub(crate) markings: Markings,
    /// Tiles whose small islands are to be looked at again, because a link has come or gone.
    near_changed_links: BTreeSet<Place>,
    /// Tiles that have changed since the last report.
    unreported: Vec<Place>,
    rebaker: Rebaker,
}

impl TileCache {
    /// A cache without tiles, for the default agent.
    pub fn new(params: TileCacheParams) -> Result<Self> {
        params.validate()?;
        let agent =
            landmark::AgentProfile::default().with_cell_size(params.cs).with_cell_height(params.ch);
        let [width, depth] = params.tile_sides();
        Ok(Self {
            params,
            settings: RecastConfig::for_agent(agent).into(),
            mesh: NavMesh::new(params.nav_mesh_params())?,
            mesh_as_lent: None,
            tiles: Tiles::new(width.max(depth)),
            obstacles: Obstacles::new(width.max(depth)),
            markings: Markings::default(),
            near_changed_links: BTreeSet::new(),
            unreported: Vec::new(),
            rebaker: Rebaker::new(),
        })
    }

    /// Sets the agent and the build settings, from a [`TileCacheBuilder`], a [`RecastConfig`] or an
    /// [`AgentProfile`](landmark::AgentProfile) with the cache's cell size and height.
    ///
    /// Layers that exist keep their polygons and their agent. The next update gives them the new flags.
    pub fn init(&mut self, settings: impl Into<TileCacheBuilder>) -> Result<()> {
        let settings = settings.into();
        settings.validate(&self.params)?;
        self.settings = settings;
        self.tiles.renew_all();
        Ok(())
    }

    /// The mesh as of the last update. A clone is cheap, and never changes.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The mesh, to add off-mesh connections or to set costs. Flags and areas that are set on its
    /// polygons stay with their ground, through every rebuild and save.
    pub fn nav_mesh_mut(&mut self) -> &mut NavMesh {
        self.mesh_as_lent.get_or_insert_with(|| self.mesh.clone());
        &mut self.mesh
    }

    /// Gives the mesh the [handles](NavMesh::handles) of one with the same tiles and off-mesh
    /// connections, so that a cache that was built again from saved ground and obstacles goes on as
    /// the saved one does. Update it first. No ground changes, so no tile is reported as changed.
    ///
    /// # Errors
    /// Those of [`NavMesh::restore_handles`].
    pub fn restore_handles(&mut self, handles: &MeshHandles) -> Result<()> {
        self.note_edits_of_mesh();
        Ok(self.mesh.restore_handles(handles)?)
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

    /// The markings, with those that the caller's latest edits of the mesh make.
    #[cfg(feature = "serialization")]
    pub(crate) fn latest_markings(&self) -> Markings {
        let mut markings = self.markings.clone();
        if let Some(earlier) = &self.mesh_as_lent {
            markings.absorb(&self.sources(), earlier);
        }
        markings
    }

    fn sources(&self) -> Sources<'_> {
        let Self { settings, tiles, obstacles, markings, mesh, .. } = self;
        Sources { settings, tiles, obstacles, markings, mesh }
    }

    /// Must come before the cache changes the mesh itself.
    fn note_edits_of_mesh(&mut self) {
        let Some(earlier) = self.mesh_as_lent.take() else { return };
        let mut markings = core::mem::take(&mut self.markings);
        let withdrawn = markings.absorb(&self.sources(), &earlier);
        self.markings = markings;
        withdrawn.into_iter().for_each(|place| self.tiles.disturb(place));
        let links = self.mesh.off_mesh_connections_changed_since(&earlier);
        let cells = (links.flat_map(|link| [link.start, link.end]))
            .filter_map(|end| self.mesh.tile_coordinates(end).ok().map(Place::from));
        // A link reaches into the next tile, and its island may span one more.
        self.near_changed_links
            .extend(IslandFilter::cells_around(IslandFilter::cells_around(cells)));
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
            .field("obstacles", &self.obstacles().len())
            .field("pending_tiles", &self.pending_tiles())
            .finish_non_exhaustive()
    }
}
