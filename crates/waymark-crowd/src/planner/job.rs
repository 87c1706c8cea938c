//! Finds one agent's route by the cheapest means: a shared field, a short search, or the hierarchy.

use alloc::collections::BTreeMap;

use waymark::{
    HierarchicalPathfinder, NavMeshQuery, PolyPath, PolyRef, SlicedPathfindingQuery, Status,
};

use super::fields::Fields;
use super::{Graph, graph_of};
use crate::agent::Ground;
use crate::workers::Worker;
use crate::{CrowdAgent, Result, Vec3};

/// The polygons that are expanded for a near goal before the hierarchy is asked.
const SHORT_SEARCH: usize = 64;

/// A goal is near within this many radii.
const NEAR: f32 = 40.0;

/// One thread's memory for searches.
#[derive(Debug, Clone, Default)]
pub(crate) struct SearchScratch {
    short: SlicedPathfindingQuery,
    /// Clones of the planner's, which share what those have prepared.
    pub(super) pathfinders: BTreeMap<Graph, HierarchicalPathfinder>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Job {
    pub slot: usize,
    path: PolyPath,
    goal: PolyRef,
    end: Vec3,
    is_full: bool,
}

impl Job {
    pub(super) fn run(
        &mut self,
        agent: &CrowdAgent,
        ground: Ground<'_>,
        fields: &Fields,
        shared: &HierarchicalPathfinder,
        worker: &mut Worker,
    ) -> Result<()> {
        let (from, start) = (agent.corridor.first_poly(), agent.corridor.position());
        let (to, end) = locate_goal(agent, ground, worker.query(agent.params.mesh));
        let field = fields.get((to, graph_of(&agent.params)));
        if field.is_none_or(|field| field.path_into(from, start, &mut self.path).is_err()) {
            self.search([(from, start), (to, end)], agent, ground, shared, worker)?;
        }
        let (last, requested) = (self.path.last().copied().unwrap_or(from), agent.goal.requested);
        self.end = if last == to {
            end
        } else {
            worker.query(agent.params.mesh).closest_point_on_poly(last, requested)?.0
        };
        self.is_full =
            last == to && agent.reaches(worker.query(agent.params.mesh), (to, end), requested);
        self.goal = if end == requested { to } else { PolyRef::NULL };
        Ok(())
    }

    fn search(
        &mut self,
        [(from, start), (to, end)]: [(PolyRef, Vec3); 2],
        agent: &CrowdAgent,
        ground: Ground<'_>,
        shared: &HierarchicalPathfinder,
        worker: &mut Worker,
    ) -> Result<()> {
        let (query, scratch) = worker.split(agent.params.mesh);
        let SearchScratch { short: search, pathfinders } = &mut scratch.search;
        if start.distance(end) < NEAR * agent.params.radius {
            search.init_sliced_find_path(query, from, to, start, end, ground.filter)?;
            let status = search.update_sliced_find_path(query, SHORT_SEARCH)?;
            search.finalize_sliced_find_path_into(query, &mut self.path)?;
            if status == Status::Found {
                return Ok(());
            }
        }
        let own = pathfinders.entry(graph_of(&agent.params)).or_insert_with(|| shared.clone());
        Ok(own.find_path_into(query, from, to, start, end, &mut self.path)?)
    }

    pub(super) fn work(&self) -> usize {
        super::OVERHEAD + self.path.len()
    }

    pub(super) fn deliver(&self, agent: &mut CrowdAgent) -> Result<()> {
        agent.goal.poly = self.goal;
        agent.take_route(&self.path, self.end, self.is_full)
    }
}

/// The goal's polygon and point, or the nearest ground to it if that is gone.
fn locate_goal(
    agent: &CrowdAgent,
    ground: Ground<'_>,
    query: &NavMeshQuery<'_>,
) -> (PolyRef, Vec3) {
    let (goal, here) = (&agent.goal, agent.corridor.position());
    if query.is_valid_poly_ref(goal.poly, ground.filter) {
        return (goal.poly, goal.requested);
    }
    let far = ground.search.way_out + (goal.requested - here).abs().max_element();
    let anywhere = || query.find_nearest_poly(goal.requested, far, ground.filter).ok();
    let found = ground.snap(query, goal.requested).or_else(anywhere);
    found.unwrap_or((agent.corridor.first_poly(), here))
}
