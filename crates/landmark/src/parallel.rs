//! Work on all cores where there are threads, and in order where there are none.
//!
//! Results never depend on which: jobs write to separate data and come back in their order.

use alloc::vec::Vec;

pub(crate) use threads::map;

/// How many threads work is shared between: those of rayon's current pool, or 1 where no thread can
/// start or the `parallel` feature is off.
///
/// Outside a pool, the first call starts rayon's global one. Use rayon only if this is above 1.
pub fn thread_count() -> usize {
    threads::count()
}

/// Runs `work`, and whatever it shares out, on a pool of threads that is kept for background work.
///
/// A pool finishes the jobs in hand before it takes new ones. So a long bake in rayon's global pool
/// would hold up every frame that needs that pool too, as the update of a large crowd does.
pub fn in_background_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    threads::in_background_pool(work)
}

/// Runs `work`, and whatever it would share out, on the calling thread.
///
/// This is for work under a lock. A pool's thread that waits for its helpers takes up other jobs
/// meanwhile, and would wait for ever if one of those wanted the same lock.
pub fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
    threads::on_this_thread(work)
}

#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
mod threads {
    use alloc::vec::Vec;
    use core::cell::Cell;
    use std::error::Error;
    use std::sync::LazyLock;

    use rayon::prelude::*;

    /// Left to start by itself, the global pool panics if the system refuses it a thread. An error
    /// with no source only says that the pool was started before.
    static GLOBAL_POOL_RUNS: LazyLock<bool> = LazyLock::new(|| {
        !rayon::ThreadPoolBuilder::new().build_global().is_err_and(|error| error.source().is_some())
    });

    /// `None` if the system refuses it threads.
    static BACKGROUND_POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
        let name = |index| alloc::format!("navmesh bake {index}");
        rayon::ThreadPoolBuilder::new().num_threads(count()).thread_name(name).build().ok()
    });

    pub(super) fn in_background_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
        match &*BACKGROUND_POOL {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    std::thread_local! {
        static WORKS_ALONE: Cell<bool> = const { Cell::new(false) };
    }

    pub(super) fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
        struct Restore(bool);
        impl Drop for Restore {
            fn drop(&mut self) {
                WORKS_ALONE.set(self.0);
            }
        }
        let _restore = Restore(WORKS_ALONE.replace(true));
        work()
    }

    pub(super) fn count() -> usize {
        if WORKS_ALONE.get() {
            return 1;
        }
        let has_pool = rayon::current_thread_index().is_some() || *GLOBAL_POOL_RUNS;
        if has_pool { rayon::current_num_threads() } else { 1 }
    }

    pub(super) fn join<A: Send, B: Send>(
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if count() == 1 { (one(), other()) } else { rayon::join(one, other) }
    }

    pub(crate) fn map<T: Send, R: Send>(
        jobs: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let mut jobs = jobs.into_iter().peekable();
        match (jobs.next(), jobs.peek()) {
            (only, None) => only.map(work).into_iter().collect(),
            (first, _) if count() == 1 => first.into_iter().chain(jobs).map(work).collect(),
            (first, _) => {
                let jobs: Vec<T> = first.into_iter().chain(jobs).collect();
                jobs.into_par_iter().with_max_len(1).map(work).collect()
            }
        }
    }
}

#[cfg(not(all(feature = "parallel", not(target_family = "wasm"))))]
mod threads {
    use alloc::vec::Vec;

    pub(super) fn in_background_pool<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    pub(super) fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    pub(super) fn count() -> usize {
        1
    }

    pub(super) fn join<A, B>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
        (one(), other())
    }

    pub(crate) fn map<T, R>(jobs: impl IntoIterator<Item = T>, work: impl Fn(T) -> R) -> Vec<R> {
        jobs.into_iter().map(work).collect()
    }
}

/// How many threads to give `jobs`. A single job does not start the pool.
pub(crate) fn workers_for(jobs: usize) -> usize {
    if jobs > 1 { thread_count().min(jobs) } else { 1 }
}

/// Runs `jobs` on all cores if they are `worth_sharing`, and else here, without allocating.
#[inline]
pub(crate) fn for_each_if<T: Send>(
    worth_sharing: bool,
    jobs: impl IntoIterator<Item = T>,
    work: impl Fn(T) + Send + Sync,
) {
    if worth_sharing {
        map(jobs, work);
    } else {
        jobs.into_iter().for_each(work);
    }
}

/// Runs two jobs at once if they are `worth_sharing`, and else one after the other.
pub(crate) fn join_if<A: Send, B: Send>(
    worth_sharing: bool,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if worth_sharing { threads::join(one, other) } else { (one(), other()) }
}

/// Cuts `items` into `parts` and gives `work` each one with the index of its first item.
pub(crate) fn map_parts<T: Send, R: Send>(
    items: &mut [T],
    parts: usize,
    work: impl Fn(usize, &mut [T]) -> R + Send + Sync,
) -> Vec<R> {
    let len = items.len().div_ceil(parts).max(1);
    map(items.chunks_mut(len).enumerate(), |(part, items)| work(part * len, items))
}

/// Cuts `0..count` into `parts` ranges, or fewer.
pub(crate) fn ranges(
    count: usize,
    parts: usize,
) -> impl Iterator<Item = core::ops::Range<usize>> + Clone {
    let len = count.div_ceil(parts).max(1);
    (0..count).step_by(len).map(move |start| start..count.min(start + len))
}

/// Takes the first `count` items off `items`.
pub(crate) fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (front, rest) = core::mem::take(items).split_at_mut(count);
    *items = rest;
    front
}
