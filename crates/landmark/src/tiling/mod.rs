//! Bakes a level tile by tile: any size, on all cores, with the same result on any number of them.

mod buckets;
mod grid;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{ControlFlow, Range};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use landmark_common::IntoVec3;

use crate::frame::Frame;
use crate::input::Triangles;
use crate::parallel::{map, thread_count};
use crate::pipeline::Pipeline;
use crate::{BuildError, PolyMesh, PolyMeshDetail, RecastBuilder, RecastContext};
use buckets::Buckets;
pub use grid::TileGrid;

/// The meshes of one tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakedTile {
    /// Its place in the grid on x.
    pub x: i32,
    /// Its place in the grid on z.
    pub z: i32,
    /// Its polygons.
    pub poly_mesh: PolyMesh,
    /// Their height surface.
    pub detail: PolyMeshDetail,
}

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
    buckets: Option<Buckets>,
    /// The tiles to bake lie in this rectangle and belong to this shard, counted from 1.
    rectangle: [Range<i32>; 2],
    shard: (u32, u32),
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
        level: Frame,
        triangles: Triangles<'a>,
    ) -> Result<Self, BuildError> {
        let grid = TileGrid::new(level, builder.config())?;
        let buckets = (grid.counts != [1, 1]).then(|| Buckets::new(&grid, triangles));
        let rectangle = grid.counts.map(|count| 0..count);
        Ok(Self { builder, triangles, grid, buckets, rectangle, shard: (1, 1), on_progress: None })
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
        let (a, b) = (min.into_vec3(), max.into_vec3());
        if !(a.is_nan() || b.is_nan()) {
            for (tiles, reach) in
                self.rectangle.iter_mut().zip(self.grid.reach()(a.min(b), a.max(b)))
            {
                *tiles = tiles.start.max(reach.start)..tiles.end.min(reach.end);
            }
        }
        self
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
        let in_shard = move |&[x, z]: &[i32; 2]| {
            ((x + z * across) as u32).checked_rem(count) == shard.checked_sub(1)
        };
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z])).filter(in_shard)
    }

    /// Bakes any one tile of the grid; `None` if nothing in it is walkable.
    ///
    /// # Errors
    /// There is no such tile, or it holds too much for one.
    pub fn build_tile(&self, x: i32, z: i32) -> Result<Option<BakedTile>, BuildError> {
        let [tiles_x, tiles_z] = self.grid.counts;
        if !((0..tiles_x).contains(&x) && (0..tiles_z).contains(&z)) {
            return Err(BuildError::TileOutOfBounds { x, z, tiles_x, tiles_z });
        }
        Worker::new(self, self.builder.context().clone()).bake([x, z])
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
        let (shard, count) = self.shard;
        if !(1..=count).contains(&shard) {
            return Err(BuildError::InvalidShard { shard, count }.into());
        }
        let queue = Queue { tiles: self.tiles().collect(), ..Queue::default() };
        let workers = if queue.tiles.len() > 1 { thread_count().min(queue.tiles.len()) } else { 1 };
        let ctx = self.builder.context();
        let ctx = if workers > 1 && workers == thread_count() {
            ctx.on_one_thread()
        } else {
            ctx.clone()
        };
        let results = map(0..workers, |_| Worker::new(self, ctx.clone()).drain(&queue, &finish));
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        results.sort_by_key(|&(turn, _)| turn);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

#[derive(Default)]
struct Queue {
    tiles: Vec<[i32; 2]>,
    next: AtomicUsize,
    done: AtomicUsize,
    stopped: AtomicBool,
}

/// One thread's memory.
struct Worker<'a> {
    bake: &'a TiledBake<'a>,
    pipeline: Pipeline<'a>,
    near: Vec<u32>,
    indices: Vec<[u32; 3]>,
}

impl<'a> Worker<'a> {
    fn new(bake: &'a TiledBake<'a>, ctx: RecastContext) -> Self {
        Self {
            bake,
            pipeline: bake.builder.pipeline(ctx, bake.grid.border),
            near: Vec::new(),
            indices: Vec::new(),
        }
    }

    /// Tiles are taken in order and always finished, so the first to fail is the same in any run.
    fn drain<T, E: From<BuildError>>(
        mut self,
        queue: &Queue,
        finish: impl Fn(BakedTile) -> Result<T, E>,
    ) -> Vec<(usize, Result<T, E>)> {
        let mut results = Vec::new();
        while !queue.stopped.load(Relaxed) {
            let turn = queue.next.fetch_add(1, Relaxed);
            let Some(&tile) = queue.tiles.get(turn) else { break };
            let mut result =
                self.bake(tile).map_err(E::from).transpose().map(|baked| finish(baked?));
            let progress =
                Progress { done: queue.done.fetch_add(1, Relaxed) + 1, total: queue.tiles.len() };
            if self.bake.on_progress.as_ref().is_some_and(|report| report(progress).is_break()) {
                result = Some(Err(BuildError::Cancelled.into()));
            }
            queue.stopped.fetch_or(matches!(result, Some(Err(_))), Relaxed);
            results.extend(result.map(|result| (turn, result)));
        }
        results
    }

    fn bake(&mut self, [x, z]: [i32; 2]) -> Result<Option<BakedTile>, BuildError> {
        let mut triangles = self.bake.triangles;
        if let Some(buckets) = &self.bake.buckets {
            buckets.near([x, z], &mut self.near);
            self.indices.clear();
            self.indices
                .extend(self.near.iter().map(|&triangle| triangles.indices[triangle as usize]));
            triangles = triangles.subset(&self.indices);
        }
        if triangles.len() == 0 {
            return Ok(None);
        }
        let (poly_mesh, detail) = self.pipeline.bake(self.bake.grid.frame([x, z]), triangles)?;
        Ok((!poly_mesh.is_empty()).then_some(BakedTile { x, z, poly_mesh, detail }))
    }
}
