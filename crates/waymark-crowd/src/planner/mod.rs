//! The queue of agents that need a route, served up to a budget of work at each step.
//!
//! Requests are taken in batches whose size follows from the work so far, never from the time or
//! the threads. `job` finds one route; `fields` floods the mesh for goals that many share.

mod fields;
mod job;

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use waymark::{HierarchicalConfig, HierarchicalPathfinder, NavMesh, PolyRef};

use crate::agent::Ground;
use crate::step::Step;
use crate::workers::Workers;
use crate::{AgentParams, CrowdAgent, CrowdError, FilterId, MeshId, Result};
use fields::Fields;
use job::Job;
pub(crate) use job::SearchScratch;

/// The work of a request besides the polygons of its route.
const OVERHEAD: usize = 8;

/// The least and the most requests in a batch.
const BATCH: [usize; 2] = [4, 64];

/// What a search runs on.
type Graph = (MeshId, FilterId);

fn graph_of(params: &AgentParams) -> Graph {
    (params.mesh, params.filter)
}

/// A goal's polygon.
type Destination = (PolyRef, Graph);

#[derive(Debug, Clone, Default)]
pub(crate) struct Planner {
    /// Slots, each with where its agent was bound when it joined.
    queue: VecDeque<(u32, Destination)>,
    /// Each with whether it has caught up with the mesh.
    pathfinders: BTreeMap<Graph, (HierarchicalPathfinder, bool)>,
    fields: Fields,
    jobs: Vec<Job>,
    /// The mean work of a request in the last batch.
    usual_work: usize,
}

impl Planner {
    pub(crate) fn enqueue(&mut self, agent: &mut CrowdAgent) {
        if agent.has_goal() && !core::mem::replace(&mut agent.is_queued, true) {
            self.queue.push_back((agent.id.index, (agent.goal.poly, graph_of(&agent.params))));
        }
    }

    /// Makes room for every slot to wait at once.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.queue.reserve(slots.saturating_sub(self.queue.len()));
    }

    pub(crate) fn mesh_changed(&mut self, workers: &mut Workers) {
        // A pathfinder that is shared would be copied whole by its repair.
        workers.scratches().for_each(|scratch| scratch.search.pathfinders.clear());
        self.pathfinders.values_mut().for_each(|(_, is_current)| *is_current = false);
        self.fields.clear();
    }

    pub(crate) fn filter_changed(&mut self, filter: FilterId, workers: &mut Workers) {
        self.pathfinders.retain(|graph, _| graph.1 != filter);
        self.mesh_changed(workers);
    }

    /// Makes the hierarchy for a filter if there is none, which takes long on a large mesh.
    pub(crate) fn prepare(
        &mut self,
        mesh: &NavMesh,
        params: &AgentParams,
        ground: Ground<'_>,
    ) -> Result<()> {
        if let Entry::Vacant(entry) = self.pathfinders.entry(graph_of(params)) {
            // A mesh that starts as a few large polygons may fill up as its tiles stream in.
            let size = cluster_size(mesh).min(32.0 * ground.search.way_out.x.max(2.0));
            let config = HierarchicalConfig::default().with_cluster_size(size);
            entry.insert((HierarchicalPathfinder::new(mesh, ground.filter, config)?, true));
        }
        Ok(())
    }

    pub(crate) fn run(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        workers: &mut Workers,
    ) -> Result<()> {
        let extra = agents.len() as f32 * step.config.plan_budget_per_agent;
        let mut budget = step.config.plan_budget.saturating_add(extra as usize);
        budget -= self.fields.advance(step, &self.queue, budget / 2)?;
        while budget > 0 && !self.queue.is_empty() {
            let size = (budget / self.usual_work.max(OVERHEAD)).clamp(BATCH[0], BATCH[1]);
            let size = if self.usual_work == 0 { BATCH[0] } else { size };
            let count = self.take_batch(size, step, agents)?;
            let (jobs, fields, pathfinders) =
                (&mut self.jobs[..count], &self.fields, &self.pathfinders);
            workers.run(jobs.iter_mut(), |worker, job| {
                let agent = &agents[job.slot];
                let Some((shared, _)) = pathfinders.get(&graph_of(&agent.params)) else {
                    return Err(CrowdError::CorridorFailed);
                };
                job.run(agent, step.ground(agent), fields, shared, worker)
            })?;
            let work: usize = jobs.iter().map(Job::work).sum();
            jobs.iter().try_for_each(|job| job.deliver(&mut agents[job.slot]))?;
            (budget, self.usual_work) = (budget.saturating_sub(work), work / count.max(1));
        }
        Ok(())
    }

    /// Fills the first jobs from the queue, and returns how many.
    fn take_batch(
        &mut self,
        size: usize,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
    ) -> Result<usize> {
        self.jobs.resize_with(self.jobs.len().max(size), Job::default);
        let mut count = 0;
        while count < size
            && let Some((slot, _)) = self.queue.pop_front()
        {
            let agent = &mut agents[slot as usize];
            let mesh = &step.meshes[agent.params.mesh.0];
            let is_wanted =
                core::mem::take(&mut agent.is_queued) && agent.is_present && agent.has_goal();
            // One who has no ground asks again when it finds some.
            if !is_wanted || !mesh.is_valid_poly_ref(agent.corridor.first_poly()) {
                continue;
            }
            self.prepare(mesh, &agent.params, step.ground(agent))?;
            if let Some((pathfinder, is_current @ false)) =
                self.pathfinders.get_mut(&graph_of(&agent.params))
            {
                pathfinder.update(mesh)?;
                *is_current = true;
            }
            self.jobs[count].slot = slot as usize;
            count += 1;
        }
        Ok(count)
    }
}

/// The side of a square that holds about a hundred polygons, whatever the unit of length.
fn cluster_size(mesh: &NavMesh) -> f32 {
    let area = |tile: &waymark::MeshTile| {
        let size = tile.header().bmax - tile.header().bmin;
        size.x * size.z
    };
    let total: f32 = mesh.tiles().map(area).sum();
    landmark_common::math::sqrt(100.0 * total / mesh.poly_count().max(1) as f32).clamp(1e-3, 1e9)
}
