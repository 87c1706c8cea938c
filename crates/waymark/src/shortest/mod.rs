//! The truly shortest path.
//!
//! `plan_view` finds the shortest one as seen from above, with `polyanya` on the mesh's `graph` and with the
//! help of its `index`. Its length is a lower bound on the cost of any path. If its own cost is within 3% of
//! that bound it stands, which is nearly always so. Otherwise `weighted` looks for a cheaper one.

mod attempt;
mod bound;
mod graph;
mod guide;
mod heuristic;
mod index;
mod indexed;
mod nearest;
mod path;
mod plan_view;
mod point;
mod polyanya;
mod reach;
mod relief;
mod weighted;

use alloc::boxed::Box;
use core::fmt;

use attempt::Setting;
pub(crate) use index::IndexSlot;
pub use path::ShortestPath;
use plan_view::PlanView;
use weighted::Weighted;

use crate::nav_mesh::World;
use crate::search::{AStar, Nodes, Request};
use crate::wavefront::Prices;
use crate::{
    Crossings, IntoVec3, NavMesh, NavMeshQuery, PathOutcome, PolyFilter, PolyPath, PolyRef, Result,
    StraightPath,
};

/// No path costs more than this times the cheapest.
const TOLERANCE: f32 = 1.03;

/// A path with more bends takes the place of the shortest only if it costs less than this times as much.
const WORTHWHILE: f32 = 0.988;

/// What a query keeps between shortest paths.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    plan_view: PlanView,
    weighted: Weighted,
    rival: ShortestPath,
    legs: StraightPath,
}

impl Scratch {
    pub(crate) fn follow_mesh(&mut self, old: &World, new: &World) {
        self.plan_view.follow(old, new);
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scratch({} polygons)", self.plan_view.graph.polygons.len())
    }
}

impl NavMeshQuery<'_> {
    /// The shortest path over all corridors. [`find_path`](Self::find_path) chooses one corridor by its
    /// edges' midpoints, and so bends on open ground; this does not.
    ///
    /// On ground that is nearly level and costs the same, it is exact. With slopes or area costs it costs at
    /// most 3% more than the cheapest, and where areas differ never more than `find_path`'s. If the goal cannot be
    /// reached, it leads to the nearest point that can.
    #[doc(alias = "polyanya", alias = "any-angle", alias = "DT_FINDPATH_ANY_ANGLE")]
    pub fn find_shortest_path(
        &mut self,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<ShortestPath> {
        let mut path = ShortestPath::default();
        self.find_shortest_path_into(start_ref, end_ref, start, end, filter, &mut path)
            .map(|()| path)
    }

    /// Like [`find_shortest_path`](Self::find_shortest_path), reusing `path`.
    pub fn find_shortest_path_into(
        &mut self,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        path: &mut ShortestPath,
    ) -> Result<()> {
        let request =
            Request::new(&self.mesh.0, start_ref, end_ref, start.into_vec3(), end.into_vec3())?;
        filter.validate()?;
        let scratch = self.shortest.get_or_insert_with(Box::default);
        Planner::new(&self.mesh, filter, &mut self.nodes, scratch).plan(request, path)
    }

    /// The waypoints of a shortest path on this mesh, with more of them at `crossings`.
    ///
    /// Pulling a string through its corridor would lose the bends that it makes for slopes and costs.
    pub fn find_waypoints(
        &self,
        path: &ShortestPath,
        crossings: Crossings,
    ) -> Result<StraightPath> {
        let mut straight = StraightPath::default();
        self.find_waypoints_into(path, crossings, &mut straight).map(|()| straight)
    }

    /// Like [`find_waypoints`](Self::find_waypoints), reusing `straight`.
    pub fn find_waypoints_into(
        &self,
        path: &ShortestPath,
        crossings: Crossings,
        straight: &mut StraightPath,
    ) -> Result<()> {
        path.pull(self.world(), crossings, straight)
    }
}

struct Planner<'a, F> {
    setting: Setting<'a, F>,
    /// Whether a unit of distance costs the same everywhere.
    is_uniform: bool,
    nodes: &'a mut Nodes,
    scratch: &'a mut Scratch,
}

impl<'a, F: PolyFilter> Planner<'a, F> {
    fn new(
        mesh: &'a NavMesh,
        filter: &'a F,
        nodes: &'a mut Nodes,
        scratch: &'a mut Scratch,
    ) -> Self {
        let (least_cost, most) = mesh.0.range_of_area_costs(filter);
        let setting = Setting { mesh, filter, least_cost, ceiling: f64::INFINITY };
        Self { setting, is_uniform: least_cost == most, nodes, scratch }
    }

    fn terms(&self) -> (&'a World, &'a F) {
        (&self.setting.mesh.0, self.setting.filter)
    }

    fn plan(&mut self, mut request: Request<'a>, path: &mut ShortestPath) -> Result<()> {
        let length = self.search_in_plan_view(&mut request, &mut path.corridor)?;
        let (world, filter) = self.terms();
        path.ends = [request.start, request.end];
        path.bends.clear();
        path.pull_corners(world)?;
        if let Some(length) = length.map(|length| length as f32) {
            let (corridor, allowance) = (
                (&*path.corridor, &*self.scratch.plan_view.climbs),
                TOLERANCE - 1.0 - relief::GENTLE,
            );
            if !(self.is_uniform
                && relief::is_within(world, corridor, &path.straight, allowance * length))
            {
                self.improve(&request, length, path)?;
            }
        }
        path.corridor.cost = match self.is_uniform {
            true => path.straight.cost(world, filter)?,
            false => path.price((world, filter), Crossings::All, &mut self.scratch.legs)?,
        };
        Ok(())
    }

    /// If the goal cannot be reached, the request's goal becomes the nearest point that can.
    ///
    /// Off-mesh connections and polygons without area have no plan view. If the path must start on, end on or
    /// cross those, it takes Detour's corridor and has no length.
    fn search_in_plan_view(
        &mut self,
        request: &mut Request<'a>,
        corridor: &mut PolyPath,
    ) -> Result<Option<f64>> {
        let (search, setting, mut found) = (&mut self.scratch.plan_view, &self.setting, None);
        corridor.outcome = PathOutcome::Reached;
        if request.from.tile().is_some() && request.to.tile().is_some() {
            found = search.search(setting, request, &mut corridor.polys)?;
            if found.is_none() && !search.has_missed_a_way() {
                corridor.outcome = PathOutcome::Unreachable;
                found = search.search_for_nearest(setting, request, &mut corridor.polys)?;
            }
        }
        if found.is_none() {
            let ((world, filter), outcome) = (self.terms(), corridor.outcome);
            detour_corridor(world, self.nodes, *request, filter, corridor)?;
            if !corridor.is_partial() {
                corridor.outcome = outcome;
            } else if let Some(nearest) =
                self.nodes.settle_for_nearest(world, request.end, corridor)
            {
                (request.to, request.end) = nearest;
            }
        }
        Ok(found)
    }

    /// Replaces the way of the shortest path, which has this `length`, if it costs too much.
    fn improve(
        &mut self,
        request: &Request<'a>,
        length: f32,
        path: &mut ShortestPath,
    ) -> Result<()> {
        let terms @ (world, filter) = self.terms();
        let Scratch { weighted, rival, legs, .. } = &mut *self.scratch;
        let mut cost = path.price(terms, Crossings::Ground, legs)?;
        // Only a connection gains height without adding to what is walked.
        let rise = legs.first().zip(legs.last()).map_or(0.0, |(first, last)| last.y - first.y);
        let rise = if world.connections.len() == 0 { rise } else { 0.0 };
        let least = self.setting.least_cost * libm::hypotf(length, rise);
        rival.ends = path.ends;
        if cost > TOLERANCE * least
            && weighted.search(
                &Prices { world, filter },
                request,
                (length, WORTHWHILE * cost),
                rival,
            )?
        {
            let rival_cost = rival.price(terms, Crossings::Ground, legs)?;
            if rival_cost < WORTHWHILE * cost {
                path.take_way_of(world, rival)?;
                cost = rival_cost;
            }
        }
        // Where all of the path is as cheap as can be, no other costs less.
        if self.is_uniform || cost <= 1.0001 * least {
            return Ok(());
        }
        // Detour's path counts as cheaper if it is so as Detour measures, and about as cheap over the ground.
        detour_corridor(world, self.nodes, *request, filter, &mut rival.corridor)?;
        rival.bends.clear();
        if !rival.is_partial()
            && rival.price(terms, Crossings::All, legs)?
                < path.price(terms, Crossings::All, legs)?
            && rival.price(terms, Crossings::Ground, legs)? * WORTHWHILE < cost
        {
            path.take_way_of(world, rival)?;
        }
        Ok(())
    }
}

fn detour_corridor(
    world: &World,
    nodes: &mut Nodes,
    request: Request<'_>,
    filter: &impl PolyFilter,
    corridor: &mut PolyPath,
) -> Result<()> {
    let mut search = AStar::start(world, nodes, request, filter)?;
    search.advance(world, nodes, filter, usize::MAX)?;
    search.write_path(nodes, corridor);
    world.take_inner_links(filter, [request.start, request.end], corridor)
}
