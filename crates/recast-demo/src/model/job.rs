//! A bake under way: on a thread of its own, or in a browser a little in each frame.
//! Dropping it cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Poll, Waker};

use anyhow::Result;
use landmark::RecastConfig;

use super::Baked;
use super::bake::Order;

pub(super) struct Job {
    pub config: RecastConfig,
    progress: Arc<AtomicU32>,
    poll: Box<dyn FnMut() -> Poll<Result<Baked>>>,
}

impl Job {
    pub(super) fn start(order: Order) -> Self {
        let (config, progress) = (order.config.clone(), order.progress.clone());
        Self { config, progress, poll: Box::new(drive(order)) }
    }

    /// From 0 to 1.
    pub(super) fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Ordering::Relaxed))
    }

    /// Must not be called again once it is ready.
    pub(super) fn poll(&mut self) -> Poll<Result<Baked>> {
        (self.poll)()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

/// A function that bakes up to the next pause.
fn stepper(order: Order) -> impl FnMut() -> Poll<Result<Baked>> {
    let mut bake = Box::pin(order.run());
    move || bake.as_mut().poll(&mut Context::from_waker(Waker::noop()))
}

#[cfg(not(target_family = "wasm"))]
fn drive(order: Order) -> impl FnMut() -> Poll<Result<Baked>> {
    use std::sync::mpsc::{TryRecvError, channel};

    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut step = stepper(order);
        loop {
            let outcome = step();
            let is_last = outcome.is_ready();
            // Sending fails once the job has been dropped.
            if sender.send(outcome).is_err() || is_last {
                return;
            }
        }
    });
    move || loop {
        match receiver.try_recv() {
            Ok(Poll::Pending) => {}
            Ok(ready) => return ready,
            Err(TryRecvError::Empty) => return Poll::Pending,
            Err(TryRecvError::Disconnected) => {
                return Poll::Ready(Err(anyhow::anyhow!("the bake broke off")));
            }
        }
    }
}

#[cfg(target_family = "wasm")]
fn drive(order: Order) -> impl FnMut() -> Poll<Result<Baked>> {
    const A_FRAME: std::time::Duration = std::time::Duration::from_millis(50);

    let mut step = stepper(order);
    move || {
        let started = web_time::Instant::now();
        loop {
            let outcome = step();
            if outcome.is_ready() || started.elapsed() > A_FRAME {
                return outcome;
            }
        }
    }
}
