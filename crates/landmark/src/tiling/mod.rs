//! Bakes a level tile by tile: any size, on all cores, with the same result on any number of them.

mod baked;
mod buckets;
mod grid;
mod shard;
mod worker;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{ControlFlow, Range};

use landmark_common::geometry::boxes_touch;
use landmark_common::{IntoVec3, Vec3};

use crate::input::Triangles;
use crate::parallel::for_each_if;
use crate::solid::LevelSolids;
use crate::{BuildError, Heightfield, RecastBuilder, RecastConfig, SolidFace};
pub use baked::{BakedTile, TileMesh};
use buckets::Buckets;
pub use grid::TileGrid;
pub use shard::ShardLabel;
use worker::Worker;

/// How far a tiled bake has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The tiles that are finished, empty ones included.
    pub done: usize,
    /// The tiles to bake.
    pub total: usize,
}

type OnProgress<'a> = Box<dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a>;

/// A level that is sorted into tiles and ready to bake. See [`RecastBuilder::tiled`].
///
/// ```
/// # use landmark::{RecastBuilder, RecastConfig};
/// let floor = [0.0, 0.0, 0.0, 0.0, 0.0, 30.0, 30.0, 0.0, 30.0, 30.0, 0.0, 0.0];
/// let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(50));
/// let tiles = builder.tiled(&floor, &[0, 1, 2, 0, 2, 3])?.build_all()?;
/// assert_eq!(tiles.len(), 4);
/// # Ok::<(), landmark::BuildError>(())
/// ```
pub struct TiledBake<'a> {
    builder: &'a RecastBuilder,
    triangles: Triangles<'a>,
    grid: TileGrid,
    /// `None` for a grid of one tile.
    buckets: Option<Arc<Buckets>>,
    solids: LevelSolids,
    /// The tiles to bake lie in this rectangle and belong to this shard, counted from 1.
    rectangle: [Range<i32>; 2],
    shard: (u32, u32),
    keeps_small_islands: bool,
    on_progress: Option<OnProgress<'a>>,
}

impl fmt::Debug for TiledBake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledBake").field("grid", &self.grid).finish_non_exhaustive()
    }
}

impl<'a> TiledBake<'a> {
    pub(crate) fn new(
        builder: &'a RecastBuilder,
        grid: TileGrid,
        triangles: Triangles<'a>,
    ) -> Self {
        let (mut buckets, mut solids) = (None, LevelSolids::Ignored);
        let has_tiles = grid.counts != [1, 1];
        let surveys: [&mut (dyn FnMut() + Send); 2] = [
            &mut || buckets = has_tiles.then(|| Arc::new(Buckets::new(&grid, triangles))),
            &mut || solids = LevelSolids::of(builder, triangles),
        ];
        let is_large = has_tiles && builder.context().threads(triangles.len(), 1 << 14) > 1;
        for_each_if(is_large, surveys, |survey| survey());
        let rectangle = grid.ranges();
        Self {
            builder,
            triangles,
            grid,
            buckets,
            solids,
            rectangle,
            shard: (1, 1),
            keeps_small_islands: false,
            on_progress: None,
        }
    }

    /// The settings.
    pub fn config(&self) -> &'a RecastConfig {
        self.builder.config()
    }

    /// The level's tiles.
    pub fn grid(&self) -> TileGrid {
        self.grid
    }

    /// Bakes only part `shard` of `count`, counted from 1. The parts take tiles in turn, so each
    /// gets about as much work, and together they give the tiles of one bake.
    #[must_use]
    pub fn shard(mut self, shard: u32, count: u32) -> Self {
        self.shard = (shard, count);
        self
    }

    /// Bakes only the tiles that a change between `min` and `max` can affect.
    ///
    /// They equal those of a full bake. For the other tiles to stay valid too, the grid must not
    /// move: give the config bounds that hold the level before and after the change.
    #[must_use]
    pub fn touching(mut self, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        for (tiles, reach) in self.rectangle.iter_mut().zip(self.grid.touching(min, max)) {
            *tiles = tiles.start.max(reach.start)..tiles.end.min(reach.end);
        }
        self
    }

    /// The same bake, but it keeps islands of any size, for a caller that drops the small ones later
    /// and knows of some to spare.
    #[must_use]
    pub fn keeping_small_islands(&self) -> TiledBake<'_> {
        TiledBake {
            buckets: self.buckets.clone(),
            solids: self.solids.clone(),
            rectangle: self.rectangle.clone(),
            keeps_small_islands: true,
            on_progress: self.on_progress.as_ref().map(|report| Box::new(report) as OnProgress<'_>),
            ..*self
        }
    }

    /// Calls `report` after each tile, from the thread that baked it. If it breaks, the bake ends
    /// with [`BuildError::Cancelled`] once the tiles in hand are done.
    #[must_use]
    pub fn on_progress(mut self, report: impl Fn(Progress) -> ControlFlow<()> + Sync + 'a) -> Self {
        self.on_progress = Some(Box::new(report));
        self
    }

    /// The (x, z) of each tile to bake, row by row, whether it turns out empty or not.
    pub fn tiles(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let ([xs, zs], (shard, count), across) =
            (self.rectangle.clone(), self.shard, self.grid.tiles_x());
        let [west, south] = self.grid.first;
        let in_shard = move |&[x, z]: &[i32; 2]| {
            ((x - west + (z - south) * across) as u32).checked_rem(count) == shard.checked_sub(1)
        };
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z])).filter(in_shard)
    }

    /// Bakes any one tile of the grid; `None` if nothing in it is walkable.
    ///
    /// # Errors
    /// There is no such tile, or it holds too much for one.
    pub fn build_tile(&self, x: i32, z: i32) -> Result<Option<BakedTile>, BuildError> {
        let mut worker = Worker::new(self, self.builder.context().clone());
        worker.run(self.grid.check(x, z)?, |pipeline, frame, triangles| {
            pipeline.bake_tile(frame, triangles)
        })
    }

    /// Bakes the [`tiles`](Self::tiles) on all cores, and returns those that are not empty, in order.
    ///
    /// # Errors
    /// The shard does not exist, the bake was cancelled, or a tile holds too much for one.
    pub fn build_all(&self) -> Result<Vec<BakedTile>, BuildError> {
        self.build_each(Ok)
    }

    /// As [`build_all`](Self::build_all), but hands each tile to `finish` on the thread that baked
    /// it, and keeps only what that returns.
    ///
    /// # Errors
    /// Those of [`build_all`](Self::build_all) and of `finish`; the first in the order of the tiles.
    pub fn build_each<T: Send, E: From<BuildError> + Send>(
        &self,
        finish: impl Fn(BakedTile) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        self.run_all(|pipeline, frame, triangles| {
            pipeline.bake_tile(frame, triangles)?.map(&finish).transpose()
        })
    }

    /// Bakes nothing: hands `keep` the x and z of each tile that has triangles near it, those
    /// triangles, and the ones among them that bound closed solids.
    /// [`Rebaker::bake_exact`](crate::Rebaker::bake_exact) goes on from there.
    ///
    /// # Errors
    /// The shard does not exist, or the bake was cancelled.
    pub fn triangles_of_each<T: Send>(
        &self,
        keep: impl Fn([i32; 2], &[[Vec3; 3]], &[SolidFace]) -> T + Sync,
    ) -> Result<Vec<T>, BuildError> {
        self.run_all(|pipeline, frame, triangles| {
            let margin = Vec3::new(frame.lattice.cs, f32::INFINITY, frame.lattice.cs);
            let area = (frame.bmin - margin, frame.bmax + margin);
            let is_near =
                |&[a, b, c]: &[Vec3; 3]| boxes_touch((a.min(b).min(c), a.max(b).max(c)), area);
            let near: Vec<_> =
                triangles.iter().map(|corners| corners.map(Vec3::from)).filter(is_near).collect();
            let mut solids = pipeline.solids.faces_among(triangles);
            solids.retain(|face| is_near(&face.corners));
            Ok((!near.is_empty()).then(|| keep(frame.tile, &near, &solids)))
        })
    }

    /// Stops after rasterizing: hands `keep` the x and z and the unfiltered spans of each tile that
    /// has triangles near it. [`Rebaker::bake_voxels`](crate::Rebaker::bake_voxels) goes on from there.
    ///
    /// # Errors
    /// The shard does not exist, or the bake was cancelled.
    pub fn voxelize_each<T: Send>(
        &self,
        keep: impl Fn([i32; 2], &Heightfield) -> T + Sync,
    ) -> Result<Vec<T>, BuildError> {
        self.run_all(|pipeline, frame, triangles| {
            let field = pipeline.voxels(frame, triangles);
            let kept = keep(frame.tile, &field);
            pipeline.scratch.rows = field.rows;
            Ok(Some(kept))
        })
    }
}
