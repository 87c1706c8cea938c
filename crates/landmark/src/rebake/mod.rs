//! Goes on with a bake that stopped at voxels or at eroded ground.

mod layer;
mod strip;
mod unpack;

use alloc::vec::Vec;
use core::fmt;
use core::mem::take;
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::exact::Sources;
use crate::input::{Triangles, check_corners};
use crate::parallel::{map, workers_for};
use crate::pipeline::{Pipeline, Scratch};
use crate::region::Pieces;
use crate::solid::LevelSolids;
use crate::{
    BakedTile, BuildError, CompactHeightfield, ConvexVolume, Heightfield, RecastConfig,
    RecastContext, SolidFace, TileGrid, Vec3,
};
pub use layer::GroundLayer;
use unpack::Unpacker;

/// What stands in one tile and its border, for [`Rebaker::bake_exact`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TileTriangles<'a> {
    /// x, y and z for each vertex.
    pub vertices: &'a [f32],
    /// Three vertices for each triangle.
    pub indices: &'a [u32],
    /// Those of them that bound closed solids, which are filled.
    pub solids: &'a [SolidFace],
    /// Triangles that nobody walks on or steps over.
    pub barriers: &'a [[Vec3; 3]],
    /// As in [`RecastBuilder::with_volumes`](crate::RecastBuilder::with_volumes).
    pub volumes: &'a [ConvexVolume],
}

/// Bakes tiles again from what an earlier bake kept, in memory that it reuses.
///
/// ```
/// # use landmark::{Precision, Rebaker, RecastBuilder, RecastConfig};
/// let floor = [0.0, 0.0, 0.0, 0.0, 0.0, 12.0, 12.0, 0.0, 12.0, 12.0, 0.0, 0.0];
/// let config = RecastConfig::default().with_tile_size(48).with_precision(Precision::Voxel);
/// let builder = RecastBuilder::new(config);
/// let bake = builder.tiled(&floor, &[0, 1, 2, 0, 2, 3])?;
/// let voxels = bake.voxelize_each(|_, field| field.clone())?.remove(0);
///
/// assert_eq!(Rebaker::new().bake_voxels(builder.config(), voxels)?, bake.build_tile(0, 0)?);
/// # Ok::<(), landmark::BuildError>(())
/// ```
#[derive(Default)]
pub struct Rebaker {
    ctx: RecastContext,
    scratch: Scratch,
    /// The memory of the threads of [`map`](Self::map).
    helpers: Vec<Self>,
}

impl Rebaker {
    /// One that has no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The spans of some triangles in one tile of `grid`, as a whole bake has them before its filters.
    ///
    /// # Errors
    /// Bad settings or triangles, or there is no such tile.
    pub fn voxelize(
        &mut self,
        config: &RecastConfig,
        grid: &TileGrid,
        [x, z]: [i32; 2],
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<Heightfield, BuildError> {
        let (frame, triangles) =
            (grid.frame(grid.check(x, z)?), Triangles::new(vertices, indices)?);
        self.go_on(config, |pipeline| Ok(pipeline.voxels(frame, triangles)))
    }

    /// The exact mesh of one tile of `grid`; `None` if nothing is walkable. `block` may make spans
    /// unwalkable, and where no triangle says why, the border then follows their cells.
    ///
    /// # Errors
    /// Bad settings or triangles, there is no such tile, or it holds too much for one.
    pub fn bake_exact(
        &mut self,
        config: &RecastConfig,
        grid: &TileGrid,
        [x, z]: [i32; 2],
        TileTriangles { vertices, indices, solids, barriers, volumes }: TileTriangles<'_>,
        block: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<Option<BakedTile>, BuildError> {
        let frame = grid.frame(grid.check(x, z)?);
        check_corners(barriers.iter().copied().chain(solids.iter().map(|face| face.corners)))?;
        let sources = Sources { triangles: Triangles::new(vertices, indices)?, barriers, volumes };
        self.go_on(config, |pipeline| {
            pipeline.solids = LevelSolids::Given(solids.into());
            pipeline.bake_exact(frame, sources, block)
        })
    }

    /// Filters, erodes and meshes the spans of one tile of a [`TileGrid`]; `None`
    /// if nothing is walkable. Spans have no triangles to be true to, so the mesh is that of
    /// [`Precision::Voxel`](crate::Precision::Voxel).
    ///
    /// # Errors
    /// Bad settings, or the tile holds too much for one.
    pub fn bake_voxels(
        &mut self,
        config: &RecastConfig,
        field: Heightfield,
    ) -> Result<Option<BakedTile>, BuildError> {
        self.bake_voxels_with(config, field, |_| ())
    }

    /// Like [`bake_voxels`](Self::bake_voxels). `before_erosion` may mark or block ground.
    ///
    /// # Errors
    /// Bad settings, or the tile holds too much for one.
    pub fn bake_voxels_with(
        &mut self,
        config: &RecastConfig,
        field: Heightfield,
        before_erosion: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<Option<BakedTile>, BuildError> {
        self.go_on(config, |pipeline| pipeline.bake_voxels(field, before_erosion))
            .map(BakedTile::of_voxels)
    }

    /// Meshes ground that is eroded and marked already, and has a border of
    /// [`RecastConfig::tile_border`].
    ///
    /// # Errors
    /// Bad settings, or the tile holds too much for one.
    pub fn bake_ground(
        &mut self,
        config: &RecastConfig,
        field: CompactHeightfield,
    ) -> Result<Option<BakedTile>, BuildError> {
        self.go_on(config, |pipeline| pipeline.partition_and_mesh(field)).map(BakedTile::of_voxels)
    }

    /// Meshes a stored layer. Of `config` only the settings of contours, polygons and detail count.
    ///
    /// # Errors
    /// Bad settings, or the layer holds too much for one tile.
    pub fn bake_layer(
        &mut self,
        config: &RecastConfig,
        layer: &GroundLayer,
    ) -> Result<Option<BakedTile>, BuildError> {
        config.validate()?;
        let mut unpacker = Unpacker::default();
        let mut field = unpacker.unpack(layer, take(&mut self.scratch.spans))?;
        field.find_packets();
        Pieces::default().label(&mut field, &unpacker.stretches)?;
        self.scratch.mesher.build(&self.ctx, config, &mut field).map(BakedTile::of_voxels)
    }

    fn go_on<T>(
        &mut self,
        config: &RecastConfig,
        stages: impl FnOnce(&mut Pipeline<'_>) -> Result<T, BuildError>,
    ) -> Result<T, BuildError> {
        config.validate()?;
        let mut pipeline = Pipeline::new(self.ctx.clone(), config, &[], config.tile_border());
        pipeline.scratch = take(&mut self.scratch);
        let result = stages(&mut pipeline);
        self.scratch = pipeline.scratch;
        result
    }

    /// Runs `work` on each of `jobs`, on all cores with a rebaker apiece. The results are in order.
    pub fn map<J: Sync, R: Send>(
        &mut self,
        jobs: &[J],
        work: impl Fn(&mut Self, &J) -> R + Sync,
    ) -> Vec<R> {
        let workers = workers_for(jobs.len());
        if workers == 1 {
            return jobs.iter().map(|job| work(self, job)).collect();
        }
        self.helpers.resize_with(workers.max(self.helpers.len()), Self::new);
        let (ctx, next) = (self.ctx.shared_by(workers), AtomicUsize::new(0));
        let shares = map(&mut self.helpers[..workers], |helper| {
            helper.ctx = ctx.clone();
            let turns = core::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            turns.map_while(|turn| Some((turn, work(helper, jobs.get(turn)?)))).collect::<Vec<_>>()
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|&(turn, _)| turn);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// A rebaker holds nothing but memory, so a clone starts empty.
impl Clone for Rebaker {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl CompactHeightfield {
    /// Makes the span with this [`index`](crate::CompactSpan::index) unwalkable, if there is one.
    pub fn block_span(&mut self, index: usize) {
        if index < self.span_count() {
            self.areas_mut()[index + 1] = crate::NULL_AREA;
        }
    }
}

impl fmt::Debug for Rebaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rebaker").finish_non_exhaustive()
    }
}
