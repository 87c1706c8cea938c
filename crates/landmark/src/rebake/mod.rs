//! Goes on with a bake that stopped at voxels or at layers of ground, after they were changed.

mod layer;
mod pack;
mod split;
mod strip;
mod unpack;

use alloc::vec::Vec;
use core::fmt;
use core::mem::take;
use core::sync::atomic::{AtomicUsize, Ordering};

use landmark_common::{IntoVec3, Vec2};

use crate::area::{finite, mark_where};
use crate::heightfield::check_area;
use crate::parallel::{map, workers_for};
use crate::pipeline::{Pipeline, Scratch};
use crate::region::Pieces;
use crate::{BakedTile, BuildError, CompactHeightfield, Heightfield, RecastConfig, RecastContext};
pub use layer::GroundLayer;
use unpack::Unpacker;

/// Bakes tiles again from what an earlier bake kept, in memory that it reuses.
///
/// ```
/// # use landmark::{NULL_AREA, Rebaker, RecastBuilder, RecastConfig};
/// let floor = [0.0, 0.0, 0.0, 0.0, 0.0, 12.0, 12.0, 0.0, 12.0, 12.0, 0.0, 0.0];
/// let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(48));
/// let tiles = builder.tiled(&floor, &[0, 1, 2, 0, 2, 3])?.build_layers()?;
///
/// let mut rebaker = Rebaker::new();
/// let mut ground = rebaker.open(&tiles[0][0])?;
/// ground.mark([5.0, -1.0, 5.0], [7.0, 1.0, 7.0], NULL_AREA, |_| true)?;
/// assert!(ground.bake(builder.config())?.is_some_and(|tile| tile.poly_mesh.poly_count() >= 4));
/// # Ok::<(), landmark::BuildError>(())
/// ```
#[derive(Default)]
pub struct Rebaker {
    ctx: RecastContext,
    scratch: Scratch,
    unpacker: Unpacker,
    pieces: Pieces,
    /// The memory of the threads of [`map`](Self::map).
    helpers: Vec<Self>,
}

impl Rebaker {
    /// One that has no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Filters, erodes and meshes the spans of one tile of a [`TileGrid`](crate::TileGrid); `None`
    /// if nothing is walkable. Unchanged spans give the tile that a whole bake gives.
    ///
    /// # Errors
    /// Bad settings, or the tile holds too much for one.
    pub fn bake_voxels(
        &mut self,
        config: &RecastConfig,
        field: Heightfield,
    ) -> Result<Option<BakedTile>, BuildError> {
        config.validate()?;
        let mut pipeline = Pipeline::new(self.ctx.clone(), config, &[], config.tile_border());
        pipeline.scratch = take(&mut self.scratch);
        let meshes = pipeline.bake_voxels(field);
        self.scratch = pipeline.scratch;
        meshes.map(BakedTile::unless_empty)
    }

    /// Unpacks a layer, to mark it and bake it.
    ///
    /// # Errors
    /// The layer is damaged, which none that this crate has made or read is.
    pub fn open(&mut self, layer: &GroundLayer) -> Result<OpenLayer<'_>, BuildError> {
        let field = self.unpacker.unpack(layer, take(&mut self.scratch.spans))?;
        Ok(OpenLayer { rebaker: self, field })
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

impl fmt::Debug for Rebaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rebaker").finish_non_exhaustive()
    }
}

/// An unpacked copy of a [`GroundLayer`]. See [`Rebaker::open`].
#[derive(Debug)]
pub struct OpenLayer<'a> {
    rebaker: &'a mut Rebaker,
    field: CompactHeightfield,
}

impl OpenLayer<'_> {
    /// Sets the area of the walkable spans between `min` and `max` whose cell's centre, as x and z,
    /// `covers` accepts. Returns whether there were any.
    ///
    /// # Errors
    /// `area` is above 63, or a corner is not finite.
    pub fn mark(
        &mut self,
        min: impl IntoVec3,
        max: impl IntoVec3,
        area: u8,
        covers: impl Fn(Vec2) -> bool,
    ) -> Result<bool, BuildError> {
        let (bounds, area) = (finite([min.into_vec3(), max.into_vec3()])?, check_area(area)?);
        // The border stays as it is, so that a change concerns no tile that it does not enter.
        let inside = self.field.frame.without_border(1);
        let [low, high] = [inside.bmin, inside.bmax].map(|corner| Vec2::new(corner.x, corner.z));
        let covers =
            |centre: Vec2| (centre.cmpgt(low) & centre.cmplt(high)).all() && covers(centre);
        Ok(mark_where(&self.rebaker.ctx, &mut self.field, bounds, area, covers))
    }

    /// Meshes what is left; `None` if nothing is. Of `config` only the settings of contours,
    /// polygons and detail count. Islands that marking has made stay, however small.
    ///
    /// # Errors
    /// Bad settings, or the tile holds too much for one.
    pub fn bake(mut self, config: &RecastConfig) -> Result<Option<BakedTile>, BuildError> {
        config.validate()?;
        let Rebaker { ctx, scratch, unpacker, pieces, .. } = &mut *self.rebaker;
        pieces.label(&mut self.field, &unpacker.stretches)?;
        scratch.mesher.build(ctx, config, &mut self.field).map(BakedTile::unless_empty)
    }
}

impl Drop for OpenLayer<'_> {
    fn drop(&mut self) {
        self.rebaker.scratch.spans = take(&mut self.field.spans);
    }
}
