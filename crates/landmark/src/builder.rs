//! One call from triangles to a mesh.

use alloc::vec::Vec;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::input::Triangles;
use crate::pipeline::Pipeline;
use crate::quirks::Quirks;
use crate::solid::LevelSolids;
use crate::{
    BuildError, ConvexVolume, Heightfield, HeightfieldLayer, PolyMesh, PolyMeshDetail,
    RecastConfig, RecastContext, TileGrid, TiledBake, build_heightfield_layers,
};

/// Runs the stages of a bake with one set of settings.
///
/// Every method takes vertices as x, y, z with y up, and three indices a triangle. A triangle is
/// walkable from the side on which its corners run counter-clockwise. Each checks the settings, the
/// triangles and the size of the grid before it allocates the grid.
#[derive(Clone, Debug, Default)]
pub struct RecastBuilder {
    config: RecastConfig,
    volumes: Vec<ConvexVolume>,
    context: RecastContext,
}

impl RecastBuilder {
    /// A builder with these settings.
    pub fn new(config: RecastConfig) -> Self {
        Self { config, ..Self::default() }
    }

    /// Marks the ground inside `volumes` in every bake. Where they overlap, the last one wins.
    #[must_use]
    pub fn with_volumes(mut self, volumes: &[ConvexVolume]) -> Self {
        self.volumes.extend_from_slice(volumes);
        self
    }

    /// Records times and messages in `context`.
    #[must_use]
    pub fn with_context(mut self, context: RecastContext) -> Self {
        self.context = context;
        self
    }

    /// The same builder with another [`tile_size`](RecastConfig::tile_size).
    #[must_use]
    pub fn with_tile_size(self, tile_size: i32) -> Self {
        Self { config: self.config.with_tile_size(tile_size), ..self }
    }

    /// The settings.
    pub fn config(&self) -> &RecastConfig {
        &self.config
    }

    pub(crate) fn volumes(&self) -> &[ConvexVolume] {
        &self.volumes
    }

    /// The times and messages of this builder's bakes.
    pub fn context(&self) -> &RecastContext {
        &self.context
    }

    /// Bakes the level in one piece, whatever `tile_size` says. With nothing walkable, the mesh is
    /// empty.
    ///
    /// # Errors
    /// Bad settings or triangles, or a level that [needs tiles](BuildError::needs_tiles).
    pub fn build_mesh(
        &self,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<(PolyMesh, PolyMeshDetail), BuildError> {
        let (frame, triangles) = self.one_piece(vertices, indices)?;
        self.pipeline_for(triangles, self.config.border_size).bake(frame, triangles)
    }

    /// [`build_mesh`](Self::build_mesh), marking the ground inside `volumes` too.
    ///
    /// # Errors
    /// Those of [`build_mesh`](Self::build_mesh).
    pub fn build_mesh_with_volumes(
        &self,
        vertices: &[f32],
        indices: &[u32],
        volumes: &[ConvexVolume],
    ) -> Result<(PolyMesh, PolyMeshDetail), BuildError> {
        self.clone().with_volumes(volumes).build_mesh(vertices, indices)
    }

    /// The level's spans, rasterized and filtered.
    ///
    /// # Errors
    /// Those of [`build_mesh`](Self::build_mesh).
    pub fn build_heightfield(
        &self,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<Heightfield, BuildError> {
        let (frame, triangles) = self.one_piece(vertices, indices)?;
        let mut pipeline = self.pipeline_for(triangles, 0);
        let mut field = pipeline.voxels(frame, triangles);
        pipeline.filter(&mut field);
        Ok(field)
    }

    /// The level's walkable ground, eroded and marked, as a grid for each floor.
    ///
    /// # Errors
    /// Those of [`build_mesh`](Self::build_mesh) and of [`build_heightfield_layers`].
    pub fn build_layered_heightfield(
        &self,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<Vec<HeightfieldLayer>, BuildError> {
        let (frame, triangles) = self.one_piece(vertices, indices)?;
        let field = self.pipeline_for(triangles, 0).walkable_ground(frame, triangles)?;
        build_heightfield_layers(
            &self.context,
            &field,
            self.config.border_size,
            self.config.walkable_height,
        )
    }

    /// Bakes several sets of vertices and indices as one level: the floors of one carry on into
    /// another, and its walls block them. To join meshes that were baked apart, see
    /// [`MeshMerger`](crate::MeshMerger).
    ///
    /// # Errors
    /// There are no inputs, or those of [`build_mesh`](Self::build_mesh).
    pub fn build_and_merge_from_multiple_inputs(
        &self,
        inputs: &[(&[f32], &[u32])],
    ) -> Result<(PolyMesh, PolyMeshDetail), BuildError> {
        if inputs.is_empty() {
            return Err(BuildError::EmptyMeshList);
        }
        let (mut all_vertices, mut all_indices) = (Vec::new(), Vec::new());
        for (index, &(vertices, indices)) in inputs.iter().enumerate() {
            let incompatible = |error: BuildError| BuildError::IncompatibleMesh {
                index,
                detail: alloc::format!("{error}"),
            };
            Triangles::new(vertices, indices).map_err(incompatible)?;
            let (first, count) =
                (all_vertices.len() / 3, (all_vertices.len() + vertices.len()) / 3);
            u32::try_from(count).map_err(|_| {
                incompatible(BuildError::TooManyVertices { count, max: u32::MAX as usize })
            })?;
            all_indices.extend(indices.iter().map(|&vertex| vertex + first as u32));
            all_vertices.extend_from_slice(vertices);
        }
        self.build_mesh(&all_vertices, &all_indices)
    }

    /// Sorts the level into tiles of `tile_size` cells, ready to bake one, some or all of them.
    ///
    /// # Errors
    /// Bad settings or triangles, or a level or tile above the limits.
    pub fn tiled<'a>(
        &'a self,
        vertices: &'a [f32],
        indices: &'a [u32],
    ) -> Result<TiledBake<'a>, BuildError> {
        let (config, triangles) = self.bounded(vertices, indices)?;
        let grid = TileGrid::of_level(&config, [config.tile_size; 2])?;
        Ok(TiledBake::new(self, grid, triangles))
    }

    /// Like [`tiled`](Self::tiled), with the bounds and tiles of `grid`, which should be made from
    /// this builder's config.
    ///
    /// # Errors
    /// Bad settings or triangles.
    pub fn tiled_on<'a>(
        &'a self,
        grid: TileGrid,
        vertices: &'a [f32],
        indices: &'a [u32],
    ) -> Result<TiledBake<'a>, BuildError> {
        self.config.validate()?;
        Ok(TiledBake::new(self, grid, Triangles::new(vertices, indices)?))
    }

    pub(crate) fn pipeline(
        &self,
        ctx: RecastContext,
        solids: LevelSolids,
        border_size: i32,
    ) -> Pipeline<'_> {
        let mut pipeline = Pipeline::new(ctx, &self.config, &self.volumes, border_size);
        pipeline.solids = solids;
        pipeline
    }

    fn pipeline_for(&self, level: Triangles, border_size: i32) -> Pipeline<'_> {
        self.pipeline(self.context.clone(), LevelSolids::of(self, level), border_size)
    }

    fn one_piece<'a>(
        &self,
        vertices: &'a [f32],
        indices: &'a [u32],
    ) -> Result<(Frame, Triangles<'a>), BuildError> {
        let (config, triangles) = self.bounded(vertices, indices)?;
        let frame = Frame::level(&config)?;
        self.config.limits.check_heightfield(frame.width as u32, frame.height as u32)?;
        Ok((frame, triangles))
    }

    /// The config with bounds, which are those of the triangles unless it has its own.
    fn bounded<'a>(
        &self,
        vertices: &'a [f32],
        indices: &'a [u32],
    ) -> Result<(RecastConfig, Triangles<'a>), BuildError> {
        self.config.validate()?;
        let triangles = Triangles::new(vertices, indices)?;
        let mut config = self.config.clone();
        if !config.has_bounds() {
            (config.bmin, config.bmax) =
                triangles.bounds(Quirks::of(&config)).unwrap_or((Vec3::ZERO, Vec3::ZERO));
            config.validate()?;
            if !Quirks::of(&config).starts_cells_at_level_corner() {
                config = config.clone().with_bounds_around(config.bmin, config.bmax);
            }
        }
        Ok((config, triangles))
    }
}
