//! Finds routes for the agents that ask, up to a budget of work at each step.
//!
//! Requests wait in a `queue`, and are taken in batches whose size follows from the work so far,
//! never from the time or the threads. `search` finds one route, through `hierarchies` or through
//! the `fields` of goals that many share. `changes` decides who asks again when a mesh changes, by
//! an `audit` of each route against the `journal`.
//!
//! What is serialized decides all routes to come. The rest is rebuilt by [`Planner::restore`].

mod audit;
mod changes;
mod fields;
mod hierarchies;
mod journal;
mod queue;
mod search;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{Islands, NavMesh, NavMeshQuery, PolyPath, PolyRef, QueryFilter};

use crate::agent::GroundFinder;
use crate::slot_set::SlotSet;
use crate::step::Step;
use crate::workers::Workers;
use crate::{AgentParams, CrowdAgent, CrowdError, FilterId, MeshId, Result, Vec3};
use audit::Prospects;
use fields::Fields;
use hierarchies::Hierarchies;
use journal::Journal;
use queue::Queue;
use search::RouteSearch;
pub(crate) use search::SearchScratch;

/// The work of a request besides the polygons of its route.
const OVERHEAD: usize = 8;

const SMALLEST_BATCH: usize = 4;
const LARGEST_BATCH: usize = 64;

/// The search for shortcuts gets one part in so many of the budget.
const OPTIONAL_SHARE: usize = 8;

/// A request of this priority is as urgent as one of priority 0 whose goal is half as far.
const DOUBLE_URGENCY: f32 = 4.0;

/// So many far agents add as much to the budget as one that is near, and each is that much less urgent.
const FAR_PER_NEAR: f32 = 10.0;

/// What a search runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Graph {
    mesh: MeshId,
    filter: FilterId,
}

impl Graph {
    fn of(params: &AgentParams) -> Self {
        Self { mesh: params.mesh, filter: params.filter }
    }

    fn look_up<'a>(
        self,
        meshes: &'a [NavMesh],
        filters: &'a [QueryFilter],
    ) -> Result<(&'a NavMesh, &'a QueryFilter)> {
        let (mesh, filter) = (self.mesh.0, self.filter.0);
        meshes.get(mesh).zip(filters.get(filter)).ok_or_else(|| {
            let problem = format_args!("plans on mesh {mesh} with filter {filter}, and lacks one");
            CrowdError::invalid("crowd", problem)
        })
    }
}

/// Why an agent waits for a search.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// It has no route, or must give up the one that it has.
    Route,
    /// It has a route, and there may be a shorter one.
    Shortcut,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Planner {
    /// Those who need a route.
    needed: Queue,
    /// Those who may have a shortcut.
    optional: Queue,
    hierarchies: Hierarchies,
    fields: Fields,
    journal: Journal,
    /// The mean work of a request in the last batch.
    usual_work: usize,
    routes_planned: u64,
    #[serde(skip)]
    searches: Vec<RouteSearch>,
    #[serde(skip)]
    prospects: Vec<Prospects>,
}

impl Planner {
    pub(crate) fn enqueue(&mut self, agent: &CrowdAgent) {
        if agent.has_goal() {
            let distance = agent.position.distance(agent.goal.requested);
            let urgency = 1.0 + f32::from(agent.params.priority) / DOUBLE_URGENCY;
            let patience = if agent.far_clock.is_some() { FAR_PER_NEAR } else { 1.0 };
            self.needed.push(agent.id.index, patience * distance / urgency);
            self.optional.remove(agent.id.index);
            self.fields.note_request();
        }
    }

    /// Makes room for every slot to wait at once.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.needed.reserve(slots);
    }

    pub(crate) fn routes_planned(&self) -> u64 {
        self.routes_planned
    }

    /// Counts the changes of the meshes.
    pub(crate) fn revision(&self) -> u64 {
        self.journal.revision()
    }

    /// What is joined to what, for an agent's mesh and filter as they are now.
    pub(crate) fn islands_for(
        &mut self,
        agent: &CrowdAgent,
        ground: GroundFinder<'_>,
    ) -> Result<&Islands> {
        let graph = Graph::of(&agent.params);
        self.hierarchies.update(graph, ground.filter.mesh, ground)?;
        Ok(self.hierarchies.get(graph).ok_or(CrowdError::CorridorFailed)?.islands())
    }

    /// Finds a route between two places now, outside the budget.
    pub(crate) fn search_at_once(
        &mut self,
        params: &AgentParams,
        ground: GroundFinder<'_>,
        query: &mut NavMeshQuery<'_>,
        [(from, start), (to, end)]: [(PolyRef, Vec3); 2],
        path: &mut PolyPath,
    ) -> Result<()> {
        let (graph, keys) = (Graph::of(params), ground.filter.keys);
        self.hierarchies.update(graph, ground.filter.mesh, ground)?;
        self.routes_planned = self.routes_planned.wrapping_add(1);
        let mut pathfinder = self.hierarchies.get(graph).ok_or(CrowdError::CorridorFailed)?.clone();
        Ok(pathfinder.find_path_with_keys_into(query, from, to, start, end, keys, path)?)
    }

    /// Makes the hierarchy for a filter if there is none, which takes long on a large mesh.
    pub(crate) fn prepare(
        &mut self,
        mesh: &NavMesh,
        params: &AgentParams,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        self.hierarchies.prepare(Graph::of(params), mesh, ground)
    }

    /// Checks a deserialized planner against the crowd that it is for, which has `slots` slots, and
    /// rebuilds its caches.
    pub(crate) fn restore(
        &mut self,
        meshes: &[NavMesh],
        filters: &[QueryFilter],
        slots: usize,
    ) -> Result<()> {
        for queue in [&mut self.needed, &mut self.optional] {
            if let Some(slot) = queue.slots().find(|&slot| slot >= slots) {
                let problem = format_args!("plans for slot {slot}, and has only {slots}");
                return Err(CrowdError::invalid("crowd", problem));
            }
            queue.rebuild_indexes();
        }
        self.reserve(slots);
        self.journal.restore(meshes, filters)?;
        self.fields.restore(meshes, filters)?;
        self.hierarchies.restore(meshes, filters)
    }

    /// `far` of the agents are far. Those of them that are left with something to tell go into `touched`.
    pub(crate) fn run(
        &mut self,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        far: usize,
        touched: &mut SlotSet,
        workers: &mut Workers,
    ) -> Result<()> {
        self.audit_in_turn(step, agents, touched, workers)?;
        let extra = ((agents.len() - far) as f32 + far as f32 / FAR_PER_NEAR)
            * step.config.plan_budget_per_agent;
        let budget = step.config.plan_budget.saturating_add(extra as usize);
        let flooded = self.fields.advance(step, &self.needed, agents, budget / 2)?;
        let share = budget.div_ceil(OPTIONAL_SHARE);
        let spent = flooded + self.serve(Need::Shortcut, share, step, agents, touched, workers)?;
        self.serve(Need::Route, budget.saturating_sub(spent).max(1), step, agents, touched, workers)
            .map(drop)
    }

    fn queue(&mut self, need: Need) -> &mut Queue {
        match need {
            Need::Route => &mut self.needed,
            Need::Shortcut => &mut self.optional,
        }
    }

    /// Searches in batches until the queue is empty or the budget is spent. Returns the work done.
    fn serve(
        &mut self,
        need: Need,
        budget: usize,
        step: &Step<'_>,
        agents: &mut [CrowdAgent],
        touched: &mut SlotSet,
        workers: &mut Workers,
    ) -> Result<usize> {
        let mut spent = 0;
        while spent < budget && self.queue(need).len() > 0 {
            let size = (budget - spent).checked_div(self.usual_work).unwrap_or(0);
            let count =
                self.take_batch(need, size.clamp(SMALLEST_BATCH, LARGEST_BATCH), step, agents)?;
            let Self { searches, fields, hierarchies, journal, .. } = self;
            let searches = &mut searches[..count];
            workers.run(searches.iter_mut(), |worker, search| {
                let (agent, ground) = (&agents[search.slot], step.ground(&agents[search.slot]));
                let shared = hierarchies.get(Graph::of(&agent.params));
                search.run(
                    agent,
                    ground,
                    fields,
                    shared.ok_or(CrowdError::CorridorFailed)?,
                    worker,
                )?;
                if need == Need::Shortcut {
                    search.compare_with_present_route(agent, ground, worker);
                }
                Ok(())
            })?;
            for search in &*searches {
                search.deliver(&mut agents[search.slot], journal.revision())?;
                if agents[search.slot].has_news_from_afar() {
                    touched.insert(search.slot);
                }
            }
            let work: usize = searches.iter().map(RouteSearch::work).sum();
            (spent, self.usual_work) = (spent + work, work / count.max(1));
            self.routes_planned = self.routes_planned.wrapping_add(count as u64);
        }
        Ok(spent)
    }

    /// Fills the first searches from a queue, and returns how many.
    fn take_batch(
        &mut self,
        need: Need,
        size: usize,
        step: &Step<'_>,
        agents: &[CrowdAgent],
    ) -> Result<usize> {
        self.searches.resize_with(self.searches.len().max(size), RouteSearch::default);
        let mut count = 0;
        while count < size
            && let Some(slot) = self.queue(need).pop()
        {
            let agent = &agents[slot as usize];
            let mesh = &step.meshes[agent.params.mesh.0];
            // One who has no ground asks again when it finds some.
            if agent.is_present && agent.has_goal() && agent.has_ground(mesh) {
                self.hierarchies.update(Graph::of(&agent.params), mesh, step.ground(agent))?;
                self.searches[count].slot = slot as usize;
                count += 1;
            }
        }
        Ok(count)
    }
}
