//! The truly shortest path.
//!
//! `polyanya` finds its corridor over the `rooms` of the mesh, and the funnel, on exact portals,
//! gives its waypoints. Where areas cost different amounts that is only one candidate, and `weighted`
//! chooses between it and a smoothed A* path.

mod frontier;
mod point;
mod polyanya;
mod rooms;
mod weighted;

use alloc::boxed::Box;
use core::fmt;

use polyanya::{Polyanya, Progress};

use crate::nav_mesh::World;
use crate::query::Funnel;
use crate::search::{AStar, Nodes, Request};
use crate::{
    Crossings, DetourError, IntoVec3, NavMeshQuery, PathOutcome, PolyFilter, PolyPath, PolyRef,
    Result, StraightPath,
};

/// A path and the corridor that it runs through.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShortestPath {
    corridor: PolyPath,
    straight: StraightPath,
}

impl ShortestPath {
    /// The polygons crossed. Its cost is that of the waypoints' legs.
    pub fn corridor(&self) -> &PolyPath {
        &self.corridor
    }

    /// The waypoints.
    pub fn straight(&self) -> &StraightPath {
        &self.straight
    }

    /// Whether the path stops short of the goal, which cannot be reached.
    pub fn is_partial(&self) -> bool {
        self.corridor.is_partial()
    }
}

/// What a query keeps between shortest paths.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    memory: polyanya::Memory,
    rival: ShortestPath,
    legs: StraightPath,
    ray: alloc::vec::Vec<PolyRef>,
}

impl Scratch {
    pub(crate) fn follow_mesh(&mut self, old: &World, new: &World) {
        self.memory.rooms.follow(old, new);
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scratch({} rooms)", self.memory.rooms.rooms.len())
    }
}

impl NavMeshQuery<'_> {
    /// The shortest path as seen from above, over all corridors. [`find_path`](Self::find_path)
    /// chooses one corridor by its edges' midpoints, and so bends on open ground; this does not.
    ///
    /// If the areas in the mesh do not all cost the same, the path is not sure to be the cheapest,
    /// but it never costs more than `find_path`'s. If the goal cannot be reached, it leads to the
    /// nearest point that can.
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
        let world = &*self.mesh.0;
        let request = Request::new(world, start_ref, end_ref, start.into_vec3(), end.into_vec3())?;
        filter.validate()?;
        let scratch = self.shortest.get_or_insert_with(Box::default);
        Planner { world, nodes: &mut self.nodes, scratch, filter }.plan(request, path)
    }
}

struct Planner<'a, F> {
    world: &'a World,
    nodes: &'a mut Nodes,
    scratch: &'a mut Scratch,
    filter: &'a F,
}

impl<'a, F: PolyFilter> Planner<'a, F> {
    fn plan(&mut self, mut request: Request<'a>, path: &mut ShortestPath) -> Result<()> {
        let mut costs = self.world.areas().map(|area| self.world.cost_range(self.filter, area));
        let first = costs.next().unwrap_or_default();
        let is_uniform = first.0 == first.1 && costs.all(|range| range == first);
        self.shortest_corridor(&mut request, &mut path.corridor)?;
        if is_uniform {
            pull(self.world, request, &path.corridor, (true, Crossings::None), &mut path.straight)?;
            path.corridor.cost = path.straight.cost(self.world, self.filter)?;
            return Ok(());
        }
        self.finish(request, true, path)?;
        self.improve_for_costs(request, path)
    }

    /// If the goal cannot be reached, the request's goal becomes the nearest point that can.
    fn shortest_corridor(
        &mut self,
        request: &mut Request<'a>,
        corridor: &mut PolyPath,
    ) -> Result<()> {
        let (world, filter, size) = (self.world, self.filter, self.world.node_count as usize);
        let is_grounded = request.from.tile().is_some() && request.to.tile().is_some();
        let mut search = Polyanya::start(world, &mut self.scratch.memory, *request, filter);
        // Views flood a map far more slowly than A* does. Once the search is as long as such a
        // flood, A* says whether there is a path at all, and where to go instead.
        let mut progress =
            if is_grounded { search.advance(4 * size + 1024) } else { Progress::Unreachable };
        corridor.outcome = PathOutcome::Reached;
        if !matches!(progress, Progress::Found(_)) {
            detour_corridor(world, self.nodes, *request, filter, corridor)?;
            if corridor.is_partial()
                && let Some(nearest) = self.nodes.settle_for_nearest(world, request.end, corridor)
            {
                (request.to, request.end) = nearest;
                search = Polyanya::start(world, &mut self.scratch.memory, *request, filter);
            }
            // Only polygons that overlap their own neighbours can use this up; A*'s corridor then stands.
            if request.from.tile().is_some() && request.to.tile().is_some() {
                progress = search.advance((256 * size + 1024).min(u32::MAX as usize / 2));
            }
        }
        if let Progress::Found(last) = progress {
            search.memory.frontier.trace(last, &mut corridor.polys);
        }
        Ok(())
    }

    /// Pulls the string through the path's corridor, and prices it polygon by polygon.
    fn finish(
        &mut self,
        request: Request<'_>,
        is_exact: bool,
        path: &mut ShortestPath,
    ) -> Result<()> {
        pull(self.world, request, &path.corridor, (is_exact, Crossings::None), &mut path.straight)?;
        pull(
            self.world,
            request,
            &path.corridor,
            (is_exact, Crossings::All),
            &mut self.scratch.legs,
        )?;
        path.corridor.cost = self.scratch.legs.cost(self.world, self.filter)?;
        Ok(())
    }
}

fn pull(
    world: &World,
    request: Request<'_>,
    corridor: &[PolyRef],
    (is_exact, crossings): (bool, Crossings),
    out: &mut StraightPath,
) -> Result<()> {
    let mut funnel = Funnel::new(world, corridor, crossings, usize::MAX, out).exact(is_exact);
    funnel
        .run(request.start, request.end)
        .map_err(|at| DetourError::Failure(alloc::format!("the corridor has a gap at {at}")))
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
