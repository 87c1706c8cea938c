//! A cache's settings, and the way from triangles to its layers.

use alloc::vec::Vec;

use landmark::{AgentProfile, ConvexVolume, RecastBuilder, RecastConfig, TileGrid};
use landmark_common::geometry::bounds;
use landmark_common::validate_triangles;
use waymark::{MAX_AREAS, PolyFlags, TileData};

use crate::layer::{Origin, Rules};
use crate::{Result, TileCache, TileCacheError, TileCacheLayer, TileCacheParams, Vec3};

/// The agent and the build settings of a [`TileCache`].
///
/// Without obstacles, the cache has the mesh of any other tiled bake. Of the [`RecastConfig`], `compat`
/// is not used, and a `tile_size` of 0 stands for 48.
#[derive(Debug, Clone)]
pub struct TileCacheBuilder {
    pub(crate) config: RecastConfig,
    pub(crate) volumes: Vec<ConvexVolume>,
    /// By the area ids of the navigation mesh.
    pub(crate) area_flags: [PolyFlags; MAX_AREAS],
}

impl TileCacheBuilder {
    /// These settings, no volumes, and `WALK` for every area.
    pub fn new(config: RecastConfig) -> Self {
        let tile_size = match config.tile_size {
            0 => TileCacheParams::default().width,
            cells => cells,
        };
        let config = RecastConfig { tile_size, compat: false, ..config };
        Self { config, volumes: Vec::new(), area_flags: [PolyFlags::WALK; MAX_AREAS] }
    }

    /// Marks the ground inside `volumes` for good. Where they overlap, the last one wins.
    #[must_use]
    pub fn with_volumes(mut self, volumes: &[ConvexVolume]) -> Self {
        self.volumes.extend_from_slice(volumes);
        self
    }

    /// Gives each polygon the flags for its area id, in every rebuild. Plain ground is area 0.
    #[must_use]
    #[doc(alias = "dtTileCacheMeshProcess")]
    pub fn with_area_flags(self, flags_of: impl Fn(u8) -> PolyFlags) -> Self {
        Self { area_flags: core::array::from_fn(|area| flags_of(area as u8)), ..self }
    }

    /// The settings.
    pub fn config(&self) -> &RecastConfig {
        &self.config
    }

    /// Bakes triangles, on all cores, into a cache whose mesh is ready for queries.
    ///
    /// # Errors
    /// Bad settings or triangles, or a level above the config's limits.
    pub fn build(&self, vertices: &[f32], indices: &[u32]) -> Result<TileCache> {
        let recast = self.recast();
        let bake = recast.tiled(vertices, indices)?;
        let RecastConfig { cs, ch, tile_size, .. } = self.config;
        let mut cache = TileCache::new(TileCacheParams {
            origin: bake.grid().origin().to_array(),
            cs,
            ch,
            width: tile_size,
            height: tile_size,
            ..TileCacheParams::default()
        })?;
        cache.init(self.clone())?;
        for tile in bake.build_each(|tile| TileData::try_from(&tile))? {
            cache.replace_base([tile.header().x, tile.header().z], Some(tile))?;
        }
        cache.update()?;
        Ok(cache)
    }

    pub(crate) fn build_layers(
        &self,
        params: &TileCacheParams,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<Vec<TileCacheLayer>> {
        validate_triangles(vertices, indices).map_err(landmark::BuildError::from)?;
        let points: &[[f32; 3]] = vertices.as_chunks().0;
        let Some((min, max)) = bounds(indices.iter().map(|&index| points[index as usize])) else {
            return Ok(Vec::new());
        };
        let mut origin = Vec3::from(params.origin);
        if (origin - min).with_y(0.0).max_element() > params.cs {
            let problem = format_args!(
                "reach down to {min}, before the cache's origin {origin}; lower `params.origin`"
            );
            return Err(TileCacheError::invalid("vertices", problem));
        }
        origin.y = min.y;
        let config = self.config.clone().with_bounds(origin, max.max(origin + params.cs));
        let grid = TileGrid::new(&config, [params.width, params.height])?;
        let (recast, rules) = (self.recast(), self.rules());
        let bake = recast.tiled_on(grid, vertices, indices)?.touching(min, max);
        Ok(bake.build_each(|tile| TileCacheLayer::new(&TileData::try_from(&tile)?, rules))?)
    }

    /// For the tiles that these settings bake.
    pub(crate) fn rules(&self) -> Rules {
        let min_island_area = self.config.min_island_area();
        Rules { min_island_area, ..Rules::new(Origin::Baked, self.config.agent_radius()) }
    }

    pub(crate) fn validate(&self, params: &TileCacheParams) -> Result<()> {
        self.config.validate()?;
        let (theirs, ours) = ([self.config.cs, self.config.ch], [params.cs, params.ch]);
        if theirs != ours {
            let problem = format_args!(
                "has the cell size and height {theirs:?}, but the cache has {ours:?}; give both the same"
            );
            return Err(TileCacheError::invalid("settings", problem));
        }
        match self.config.max_vertices_per_polygon {
            ..=6 => Ok(()),
            count => Err(TileCacheError::invalid(
                "max_vertices_per_polygon",
                format_args!("is {count}; a navigation mesh takes up to 6"),
            )),
        }
    }

    fn recast(&self) -> RecastBuilder {
        RecastBuilder::new(self.config.clone()).with_volumes(&self.volumes)
    }
}

impl Default for TileCacheBuilder {
    fn default() -> Self {
        Self::new(RecastConfig::default())
    }
}

impl From<RecastConfig> for TileCacheBuilder {
    fn from(config: RecastConfig) -> Self {
        Self::new(config)
    }
}

impl From<AgentProfile> for TileCacheBuilder {
    fn from(agent: AgentProfile) -> Self {
        Self::new(RecastConfig::for_agent(agent))
    }
}
