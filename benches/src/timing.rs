//! Timing on a noisy machine: the sides take turns, and each keeps its best run.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long `work` takes, without dropping its result.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed
}

/// The best time of each side in milliseconds, over `rounds` rounds in which each runs once.
pub fn race<const N: usize>(
    rounds: usize,
    mut sides: [&mut dyn FnMut() -> Duration; N],
) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = best.min(side().as_secs_f64() * 1e3);
        }
    }
    best
}

/// A pool of `count` threads to run our side in.
pub fn threads(count: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads start")
}
