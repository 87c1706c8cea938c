//! Finds one agent's route by the cheapest means: a shared field, a short search, or the hierarchy.

use waymark::{
    HierarchicalPathfinder, NavMeshQuery, PolyPath, PolyRef, SlicedPathfindingQuery, Status,
    StraightPath,
};

use super::fields::{Destination, Fields};
use crate::agent::{GroundFinder, OwnedFilter, PlannedBreach, RouteCost};
use crate::workers::Worker;
use crate::{CrowdAgent, Result, Vec3};

/// The polygons that are expanded for a near goal before the hierarchy is asked.
const SHORT_SEARCH: usize = 64;

/// A goal is near within this many radii.
const NEAR: f32 = 40.0;

/// The work of a search for a breach, beside that of the routes with and without it.
const BREACH_WORK: usize = 128;

/// One thread's memory for searches.
#[derive(Debug, Clone, Default)]
pub(crate) struct SearchScratch {
    short: SlicedPathfindingQuery<OwnedFilter>,
    /// For measuring routes.
    pub(super) straight: StraightPath,
}

/// One search, and the route that it found.
#[derive(Debug, Clone, Default)]
pub(super) struct RouteSearch {
    pub slot: usize,
    path: PolyPath,
    /// The polygon of the agent's target, if that is on the ground.
    goal: PolyRef,
    end: Vec3,
    is_full: bool,
    /// What is to be broken at its end.
    breach: Option<PlannedBreach>,
    /// What the agent's present route costs, if that is no more than the one that was found.
    unbeaten: Option<f32>,
    /// The polygons of the routes that it found or measured.
    polygons: usize,
}

/// Where a search starts and where it is to end.
#[derive(Clone, Copy)]
struct Trip {
    from: PolyRef,
    to: PolyRef,
    start: Vec3,
    end: Vec3,
}

impl RouteSearch {
    pub(super) fn run(
        &mut self,
        agent: &CrowdAgent,
        ground: GroundFinder<'_>,
        fields: &Fields,
        shared: &HierarchicalPathfinder,
        worker: &mut Worker,
    ) -> Result<()> {
        let (from, start) = (agent.corridor.first_poly(), agent.corridor.position());
        let (to, end) = locate_goal(agent, ground, worker.query(agent.params.mesh));
        let field = fields.get(&Destination::of(agent, to));
        if field.is_none_or(|field| field.path_into(from, start, &mut self.path).is_err()) {
            self.search(Trip { from, to, start, end }, agent, ground, shared, worker)?;
        }
        let query = worker.query(agent.params.mesh);
        let (last, requested) = (self.path.last().copied().unwrap_or(from), agent.goal.requested);
        self.end = if last == to { end } else { query.closest_point_on_poly(last, requested)?.0 };
        self.is_full = last == to && agent.reaches(query, (to, end), requested);
        self.goal = if end == requested { to } else { PolyRef::NULL };
        (self.unbeaten, self.polygons) = (None, self.path.len());
        self.breach = None;
        if agent.may_break(ground.filter.mesh) {
            self.break_through_if_cheaper(
                Trip { from, to, start, end },
                agent,
                ground,
                shared,
                worker,
            )?;
        }
        Ok(())
    }

    /// Replaces the route with one to the first obstacle of a cheaper way, if there is such a way.
    fn break_through_if_cheaper(
        &mut self,
        trip @ Trip { from, start, .. }: Trip,
        agent: &CrowdAgent,
        ground: GroundFinder<'_>,
        shared: &HierarchicalPathfinder,
        worker: &mut Worker,
    ) -> Result<()> {
        let (query, scratch) = worker.split(agent.params.mesh);
        let (mesh, filter) = (ground.filter.mesh, &ground.filter);
        let ((to, end), cost_without) = if self.is_full {
            (
                (trip.to, trip.end),
                query.path_cost(
                    start,
                    self.end,
                    &self.path,
                    filter,
                    &mut scratch.search.straight,
                )?,
            )
        } else {
            // The target itself may lie under something breakable.
            let (target, once_broken) =
                (agent.goal.requested, mesh.filter_after_breaking(filter, |_| true));
            let place = ground.search.snap.ground(mesh, target, &once_broken).ok();
            let Some(place) = place.filter(|&place| agent.reaches(query, place, target)) else {
                return Ok(());
            };
            (place, f32::INFINITY)
        };
        self.polygons += BREACH_WORK;
        let Some(breach) = query.find_breach(from, to, start, end, filter, cost_without)? else {
            return Ok(());
        };
        self.search(
            Trip { to: breach.poly, end: breach.point, ..trip },
            agent,
            ground,
            shared,
            worker,
        )?;
        (self.end, self.is_full) = (breach.point, false);
        self.breach = Some(PlannedBreach { gate: breach.gate, cost: breach.cost, is_told: false });
        self.polygons += self.path.len();
        Ok(())
    }

    fn search(
        &mut self,
        Trip { from, to, start, end }: Trip,
        agent: &CrowdAgent,
        ground: GroundFinder<'_>,
        shared: &HierarchicalPathfinder,
        worker: &mut Worker,
    ) -> Result<()> {
        let (query, scratch) = worker.split(agent.params.mesh);
        let search = &mut scratch.search.short;
        if start.distance(end) < NEAR * agent.params.radius {
            search.init_sliced_find_path(query, from, to, start, end, &ground.filter.owned())?;
            let status = search.update_sliced_find_path(query, SHORT_SEARCH)?;
            search.finalize_sliced_find_path_into(query, &mut self.path)?;
            if status == Status::Found {
                return Ok(());
            }
        }
        // A partial route should end nearest to the target, not to the ground that the target found.
        let is_reachable = shared.islands().can_reach_with_keys(from, to, &agent.keys)?;
        let end = if is_reachable { end } else { agent.goal.requested };
        // A clone that outlived the search would have the next repair copy what it changes.
        let (mut own, path) = (shared.clone(), &mut self.path);
        Ok(own.find_path_with_keys_into(query, from, to, start, end, &agent.keys, path)?)
    }

    /// Searches are not exact, so one that looked for a shortcut may have found a longer way.
    pub(super) fn compare_with_present_route(
        &mut self,
        agent: &CrowdAgent,
        ground: GroundFinder<'_>,
        worker: &mut Worker,
    ) {
        let (query, scratch) = worker.split(agent.params.mesh);
        let (corridor, straight) = (&agent.corridor, &mut scratch.search.straight);
        let mut cost = |end: Vec3, path: &[PolyRef]| {
            query.path_cost(corridor.position(), end, path, &ground.filter, straight).ok()
        };
        let costs = cost(corridor.target(), corridor.path()).zip(cost(self.end, &self.path));
        let is_same_end = corridor.target().distance(self.end) < 0.1 * agent.params.radius;
        self.unbeaten =
            costs.and_then(|(present, found)| (is_same_end && present <= found).then_some(present));
        self.polygons += corridor.path().len();
    }

    pub(super) fn work(&self) -> usize {
        super::OVERHEAD + self.polygons
    }

    /// `revision` is that of the meshes now.
    pub(super) fn deliver(&self, agent: &mut CrowdAgent, revision: u64) -> Result<()> {
        let cost = self.unbeaten.unwrap_or(self.path.cost());
        agent.upkeep.cost = Some(RouteCost { cost, from: agent.corridor.position() });
        if self.unbeaten.is_some() {
            return Ok(());
        }
        (agent.goal.poly, agent.upkeep.revision) = (self.goal, revision);
        agent.take_route(&self.path, self.end, self.is_full, self.breach)
    }
}

/// The goal's polygon and point, or the nearest ground to it if that is gone.
fn locate_goal(
    agent: &CrowdAgent,
    ground: GroundFinder<'_>,
    query: &NavMeshQuery<'_>,
) -> (PolyRef, Vec3) {
    let (goal, here) = (&agent.goal, agent.corridor.position());
    if query.is_valid_poly_ref(goal.poly, &ground.filter) {
        return (goal.poly, goal.requested);
    }
    let far = ground.search.way_out + (goal.requested - here).abs().max_element();
    let anywhere = || query.find_nearest_poly(goal.requested, far, &ground.filter).ok();
    let found = ground.snap(query, goal.requested).or_else(anywhere);
    found.unwrap_or((agent.corridor.first_poly(), here))
}
