//! The shortest path in plan view: what a query keeps for it, and the goals that are tried in turn.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::attempt::{Attempt, Found, Memory, Setting};
use super::graph::{Graph, LazyGraph};
use super::index::SearchIndex;
use super::indexed::Indexed;
use super::nearest::{Nearest, Surroundings};
use super::reach::Reach;
use crate::nav_mesh::World;
use crate::search::Request;
use crate::{NavMesh, PolyFilter, PolyRef, Result};

#[derive(Clone, Default)]
pub(super) struct PlanView {
    pub graph: Arc<Graph>,
    /// Whether the graph is the index's own.
    is_graph_shared: bool,
    indexed: Option<Indexed>,
    memory: Memory,
    reach: Reach,
    surroundings: Surroundings,
    /// For each polygon of the last corridor, the most that its relief can add to the path.
    pub climbs: Vec<f32>,
}

impl PlanView {
    /// Goes on to another snapshot.
    pub(super) fn follow(&mut self, old: &World, new: &World) {
        if self.indexed.take_if(|indexed| !new.index.holds(Some(&indexed.index))).is_some() {
            (self.graph, self.is_graph_shared) = Default::default();
        }
        self.indexed.iter_mut().for_each(|indexed| indexed.follow(old, new));
        if core::mem::take(&mut self.is_graph_shared) {
            self.graph = Arc::new(Graph::with_rows_from(self.index().cloned()));
        } else {
            Arc::make_mut(&mut self.graph).follow(old, new);
        }
    }

    fn index(&self) -> Option<&Arc<SearchIndex>> {
        self.indexed.as_ref().map(|indexed| &indexed.index)
    }

    /// Takes up the mesh's index, if that has changed.
    fn adopt_index(&mut self, mesh: &NavMesh) {
        if mesh.0.index.holds(self.index()) {
            return;
        }
        let index = mesh.0.index.current();
        let shared = index
            .as_ref()
            .filter(|index| index.describes(&mesh.0))
            .map(|index| index.graph.clone());
        self.is_graph_shared = shared.is_some();
        self.graph = shared.unwrap_or_else(|| Arc::new(Graph::with_rows_from(index.clone())));
        self.indexed = index.map(|index| Indexed::new(index, self.is_graph_shared));
    }

    /// Replaces `corridor` with that of the shortest path, if there is one, and returns its length. Each
    /// connection counts at its cost.
    pub(super) fn search<F: PolyFilter>(
        &mut self,
        setting: &Setting<'_, F>,
        request: &Request<'_>,
        corridor: &mut Vec<PolyRef>,
    ) -> Result<Option<f64>> {
        self.adopt_index(setting.mesh);
        let mut graph = LazyGraph { world: &setting.mesh.0, graph: &mut self.graph };
        let Some(start) = graph.polygon_of(request.from.reference()) else { return Ok(None) };
        self.reach.begin(start);
        self.attempt(setting, request, corridor)
    }

    /// After a search that found no way: moves the request's goal to the nearest point that can be reached,
    /// and searches for that.
    pub(super) fn search_for_nearest<'a, F: PolyFilter>(
        &mut self,
        setting: &Setting<'a, F>,
        request: &mut Request<'a>,
        corridor: &mut Vec<PolyRef>,
    ) -> Result<Option<f64>> {
        let (world, goal, from) = (&*setting.mesh.0, request.end, request.from.reference());
        self.surroundings.begin(goal);
        loop {
            let mut graph = LazyGraph { world, graph: &mut self.graph };
            let nearest = if let Some(reachable) = self.reach.all_reachable() {
                // The flood headed for the goal, so the first are near it and rule out most others.
                let references = reachable.iter().map(|&at| graph.polygons[at as usize].reference);
                Nearest::among(references.filter_map(|poly| world.poly(poly)), goal)
            } else {
                self.surroundings.next(world, |poly| {
                    (poly.reference() == from || setting.filter.admits(poly.info()))
                        && graph
                            .polygon_of(poly.reference())
                            .is_some_and(|at| !self.reach.is_ruled_out(at))
                })
            };
            let Some(nearest) = nearest else { return Ok(None) };
            (request.to, request.end) = (world.argument("mesh", nearest.poly)?, nearest.point);
            let length = self.attempt(setting, request, corridor)?;
            if length.is_some() || self.reach.has_met() {
                return Ok(length);
            }
        }
    }

    /// Whether the last search found no way although the polygons are linked, as those without area can be.
    pub(super) fn has_missed_a_way(&self) -> bool {
        self.reach.has_met()
    }

    fn attempt<F: PolyFilter>(
        &mut self,
        setting: &Setting<'_, F>,
        request: &Request<'_>,
        corridor: &mut Vec<PolyRef>,
    ) -> Result<Option<f64>> {
        let Self { graph, indexed, memory, reach, climbs, .. } = self;
        let graph = LazyGraph { world: &setting.mesh.0, graph };
        Attempt { setting, request, reach, found: Found { corridor, climbs } }.run(
            graph,
            memory,
            indexed.as_mut(),
        )
    }
}
