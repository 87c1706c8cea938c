//! Spreads a list of tasks over threads, each with memory of its own.
//!
//! No task reads what another writes, and no result depends on what a worker did before, so the
//! number of threads changes nothing.

use alloc::vec::Vec;

use waymark::{MoveAlongSurfaceResult, NavMesh, NavMeshQuery, RaycastHit, StraightPath};

use crate::avoidance::Solver;
use crate::local_boundary::BoundaryScratch;
use crate::planner::SearchScratch;
use crate::{MeshId, Result, Vec3};

/// One thread's memory.
#[derive(Debug, Clone)]
#[repr(align(128))] // No two threads write to one cache line.
pub(crate) struct Worker {
    /// By mesh.
    queries: Vec<NavMeshQuery<'static>>,
    scratch: Scratch,
}

/// The part of a worker's memory that serves every mesh.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    pub corners: StraightPath,
    /// The corners, with the waypoints after them.
    pub ahead: Vec<Vec3>,
    pub boundary: BoundaryScratch,
    pub trial_move: MoveAlongSurfaceResult,
    pub ray: RaycastHit,
    pub solver: Solver,
    pub search: SearchScratch,
}

impl Worker {
    fn new(meshes: &[NavMesh]) -> Self {
        let queries = meshes.iter().cloned().map(NavMeshQuery::owned).collect();
        Self { queries, scratch: Scratch::default() }
    }

    #[inline]
    pub(crate) fn query(&mut self, mesh: MeshId) -> &mut NavMeshQuery<'static> {
        &mut self.queries[mesh.0]
    }

    #[inline]
    pub(crate) fn split(&mut self, mesh: MeshId) -> (&mut NavMeshQuery<'static>, &mut Scratch) {
        (&mut self.queries[mesh.0], &mut self.scratch)
    }
}

/// At least one worker.
#[derive(Debug, Clone)]
pub(crate) struct Workers(Vec<Worker>);

impl Workers {
    pub(crate) fn new(meshes: &[NavMesh]) -> Self {
        Self(alloc::vec![Worker::new(meshes)])
    }

    pub(crate) fn first(&mut self) -> &mut Worker {
        &mut self.0[0]
    }

    /// `id` names a mesh that the workers have, or the next one.
    pub(crate) fn set_mesh(&mut self, id: MeshId, mesh: &NavMesh) {
        for worker in &mut self.0 {
            match worker.queries.get_mut(id.0) {
                Some(query) => query.set_nav_mesh(mesh),
                None => worker.queries.push(NavMeshQuery::owned(mesh.clone())),
            }
        }
    }

    /// Adds or drops workers to suit a crowd of this size and the current thread pool.
    pub(crate) fn fit(&mut self, meshes: &[NavMesh], agents: usize) {
        self.0.resize_with(threads::worth_using(agents), || Worker::new(meshes));
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.0.len() > 1
    }

    pub(crate) fn run<T>(
        &mut self,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<()> + Sync,
    ) -> Result<()> {
        match &mut self.0[..] {
            [only] => tasks.try_for_each(|task| work(only, task)),
            team => threads::share(team, tasks, work),
        }
    }
}

pub(crate) use threads::within_pool;

#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
mod threads {
    use std::sync::Mutex;

    use rayon::prelude::*;

    use super::{Result, Worker};

    /// With fewer agents for each, waking a thread costs more than it saves.
    const AGENTS_PER_THREAD: usize = 256;

    pub(super) fn worth_using(agents: usize) -> usize {
        match agents / AGENTS_PER_THREAD {
            0 | 1 => 1,
            enough => enough.min(waymark::thread_count()),
        }
    }

    /// Enters the pool once for all of an update's passes, since each entry wakes a thread.
    pub(crate) fn within_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
        rayon::scope(|_| work())
    }

    pub(super) fn share<T>(
        team: &mut [Worker],
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().ok()?.next();
        team.par_iter_mut().try_for_each(|worker| {
            core::iter::from_fn(next).try_for_each(|task| work(worker, task))
        })
    }
}

#[cfg(not(all(feature = "parallel", not(target_family = "wasm"))))]
mod threads {
    use super::{Result, Worker};

    pub(super) fn worth_using(_: usize) -> usize {
        1
    }

    pub(crate) fn within_pool<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    pub(super) fn share<T>(
        team: &mut [Worker],
        mut tasks: impl Iterator<Item = T>,
        work: impl Fn(&mut Worker, T) -> Result<()>,
    ) -> Result<()> {
        tasks.try_for_each(|task| work(&mut team[0], task))
    }
}
