//! The threads of a tiled bake: each takes the next tile, picks its triangles and runs some stages.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::{Progress, TiledBake};
use crate::frame::Frame;
use crate::input::Triangles;
use crate::parallel::{map, workers_for};
use crate::pipeline::Pipeline;
use crate::{BuildError, RecastContext};

impl TiledBake<'_> {
    /// Runs `stages` on each tile with triangles, and returns what they give in the tiles' order.
    pub(super) fn run_all<T: Send, E: From<BuildError> + Send>(
        &self,
        stages: impl Fn(&mut Pipeline, Frame, Triangles) -> Result<Option<T>, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let (shard, count) = self.shard;
        if !(1..=count).contains(&shard) {
            return Err(BuildError::InvalidShard { shard, count }.into());
        }
        let queue = Queue { tiles: self.tiles().collect(), ..Queue::default() };
        let workers = workers_for(queue.tiles.len());
        let ctx = self.builder.context().shared_by(workers);
        let results = map(0..workers, |_| Worker::new(self, ctx.clone()).drain(&queue, &stages));
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        results.sort_by_key(|outcome| outcome.turn);
        results.into_iter().map(|outcome| outcome.result).collect()
    }
}

#[derive(Default)]
struct Queue {
    tiles: Vec<[i32; 2]>,
    next: AtomicUsize,
    done: AtomicUsize,
    stopped: AtomicBool,
}

/// What a tile gave, and its place in the queue.
struct Outcome<T, E> {
    turn: usize,
    result: Result<T, E>,
}

/// One thread's memory.
pub(super) struct Worker<'a> {
    bake: &'a TiledBake<'a>,
    pipeline: Pipeline<'a>,
    near: Vec<Range<u32>>,
    indices: Vec<[u32; 3]>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(bake: &'a TiledBake<'a>, ctx: RecastContext) -> Self {
        let mut pipeline = bake.builder.pipeline(ctx, bake.solids.clone(), bake.grid.border);
        if bake.keeps_small_islands {
            pipeline.min_region_area = 0;
        }
        Self { bake, pipeline, near: Vec::new(), indices: Vec::new() }
    }

    /// Tiles are taken in order and always finished, so the first to fail is the same in any run.
    fn drain<T, E: From<BuildError>>(
        mut self,
        queue: &Queue,
        stages: impl Fn(&mut Pipeline, Frame, Triangles) -> Result<Option<T>, E>,
    ) -> Vec<Outcome<T, E>> {
        let mut results = Vec::new();
        while !queue.stopped.load(Relaxed) {
            let turn = queue.next.fetch_add(1, Relaxed);
            let Some(&tile) = queue.tiles.get(turn) else { break };
            let mut result = self.run(tile, &stages).transpose();
            let progress =
                Progress { done: queue.done.fetch_add(1, Relaxed) + 1, total: queue.tiles.len() };
            if self.bake.on_progress.as_ref().is_some_and(|report| report(progress).is_break()) {
                result = Some(Err(BuildError::Cancelled.into()));
            }
            queue.stopped.fetch_or(matches!(result, Some(Err(_))), Relaxed);
            results.extend(result.map(|result| Outcome { turn, result }));
        }
        results
    }

    pub(super) fn run<T, E>(
        &mut self,
        tile: [i32; 2],
        stages: impl Fn(&mut Pipeline, Frame, Triangles) -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        let mut triangles = self.bake.triangles;
        if let Some(buckets) = &self.bake.buckets {
            buckets.near(tile, &mut self.near);
            self.indices.clear();
            for run in &self.near {
                self.indices
                    .extend_from_slice(&triangles.indices[run.start as usize..run.end as usize]);
            }
            triangles = triangles.subset(&self.indices);
        }
        if triangles.len() == 0 {
            return Ok(None);
        }
        stages(&mut self.pipeline, self.bake.grid.frame(tile), triangles)
    }
}
