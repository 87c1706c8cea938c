//! Many queries on all cores.

use alloc::vec::Vec;

use crate::{NavMesh, NavMeshQuery};

impl NavMesh {
    /// Answers each request with `answer`, on all cores, and returns the answers in order.
    ///
    /// Each thread has one query. No answer of this crate depends on the queries before it, so the
    /// results are the same for any number of threads.
    ///
    /// ```
    /// # use waymark::*;
    /// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
    /// # let mesh = NavMesh::from_tile(NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2]]).build()?)?;
    /// let filter = QueryFilter::default();
    /// let points = [[1.0, 0.0, 1.0], [50.0, 0.0, 50.0]];
    /// let on_mesh = mesh.query_batch(&points, |query, point| query.snap(point, &filter).is_ok());
    /// assert_eq!(on_mesh, [true, false]);
    /// # Ok::<(), DetourError>(())
    /// ```
    pub fn query_batch<R: Sync, T: Send>(
        &self,
        requests: &[R],
        answer: impl Fn(&mut NavMeshQuery<'_>, &R) -> T + Sync,
    ) -> Vec<T> {
        self.query_batch_with(&(), requests, |query, (), request| answer(query, request))
    }

    /// Like [`query_batch`](Self::query_batch), and each thread also gets a clone of `state`, such
    /// as a [`HierarchicalPathfinder`](crate::HierarchicalPathfinder) or buffers to reuse.
    pub fn query_batch_with<S: Clone + Sync, R: Sync, T: Send>(
        &self,
        state: &S,
        requests: &[R],
        answer: impl Fn(&mut NavMeshQuery<'_>, &mut S, &R) -> T + Sync,
    ) -> Vec<T> {
        let worker = || {
            let (mut query, mut state, answer) = (NavMeshQuery::new(self), state.clone(), &answer);
            move |request: &R| answer(&mut query, &mut state, request)
        };
        spread(requests, worker)
    }
}

#[cfg(not(all(feature = "parallel", not(target_family = "wasm"))))]
fn spread<R, T, W: FnMut(&R) -> T>(requests: &[R], worker: impl Fn() -> W) -> Vec<T> {
    requests.iter().map(worker()).collect()
}

/// A query warms up as it works, so there is one worker for each thread, taking short runs in turn.
#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
fn spread<R: Sync, T: Send, W: FnMut(&R) -> T>(
    requests: &[R],
    worker: impl Fn() -> W + Sync,
) -> Vec<T> {
    use core::sync::atomic::{AtomicUsize, Ordering};

    use rayon::prelude::*;

    let threads = crate::thread_count().min(requests.len());
    if threads <= 1 {
        return requests.iter().map(worker()).collect();
    }
    let (run, next) = ((requests.len() / (16 * threads)).clamp(1, 64), AtomicUsize::new(0));
    let work = |_| {
        let mut answer = worker();
        let turns = core::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let runs = turns.map_while(|turn| Some((turn, requests.chunks(run).nth(turn)?)));
        runs.map(|(turn, run)| (turn, run.iter().map(&mut answer).collect::<Vec<_>>()))
            .collect::<Vec<_>>()
    };
    let mut runs: Vec<_> = (0..threads).into_par_iter().flat_map_iter(work).collect();
    runs.sort_unstable_by_key(|run| run.0);
    runs.into_iter().flat_map(|run| run.1).collect()
}
