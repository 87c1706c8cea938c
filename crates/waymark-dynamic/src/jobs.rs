//! Edits as values, to gather them in one place and apply them in another.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::colliders::Collider;
use crate::{ColliderId, DynamicError, DynamicNavMesh, Result};

/// Adds a collider.
#[derive(Debug, Clone)]
pub struct ColliderAdditionJob(Arc<dyn Collider>);

impl ColliderAdditionJob {
    /// The job that adds `collider`.
    pub fn new(collider: Arc<dyn Collider>) -> Self {
        Self(collider)
    }
}

/// Removes a collider.
#[derive(Debug, Clone, Copy)]
pub struct ColliderRemovalJob(ColliderId);

impl ColliderRemovalJob {
    /// The job that removes `collider`.
    pub fn new(collider: ColliderId) -> Self {
        Self(collider)
    }
}

/// Any job.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Job {
    /// Adds a collider.
    Add(ColliderAdditionJob),
    /// Removes a collider.
    Remove(ColliderRemovalJob),
}

impl From<ColliderAdditionJob> for Job {
    fn from(job: ColliderAdditionJob) -> Self {
        Self::Add(job)
    }
}

impl From<ColliderRemovalJob> for Job {
    fn from(job: ColliderRemovalJob) -> Self {
        Self::Remove(job)
    }
}

/// A queue of edits, first in and first out.
#[derive(Debug, Clone, Default)]
pub struct JobProcessor {
    jobs: VecDeque<Job>,
    limit: Option<usize>,
}

impl JobProcessor {
    /// A queue without a limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// A queue that refuses more than `limit` waiting jobs.
    pub fn with_limit(limit: usize) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// Queues a job.
    pub fn push(&mut self, job: impl Into<Job>) -> Result<()> {
        if self.limit == Some(self.jobs.len()) {
            return Err(DynamicError::JobQueueFull);
        }
        self.jobs.push_back(job.into());
        Ok(())
    }

    /// The number of waiting jobs.
    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    /// Whether no job waits.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Applies up to `max_jobs` edits to `mesh`, which shows them after its next update. For each
    /// job, returns the id of its collider or why it failed.
    pub fn process(
        &mut self,
        mesh: &mut DynamicNavMesh,
        max_jobs: usize,
    ) -> Vec<Result<ColliderId>> {
        let run = |job| match job {
            Job::Add(ColliderAdditionJob(collider)) => mesh.add_collider(collider),
            Job::Remove(ColliderRemovalJob(id)) => mesh.remove_collider(id).map(|()| id),
        };
        self.jobs.drain(..max_jobs.min(self.jobs.len())).map(run).collect()
    }
}
