//! The path search, spread over frames.

use super::{AStar, Nodes, PathOutcome, PolyPath, Request};
use crate::nav_mesh::stale;
use crate::{
    DetourError, IntoVec3, NavMesh, NavMeshQuery, PolyFilter, PolyRef, QueryFilter, Result,
};

/// How far a sliced search has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It needs more updates.
    InProgress,
    /// It has reached the goal.
    Found,
    /// It has shown that the goal cannot be reached, and has a path that comes near.
    Partial,
}

impl Status {
    /// Whether the search is over, with a full path or a partial one.
    pub fn is_complete(self) -> bool {
        self != Self::InProgress
    }
}

/// A path search that does a bounded amount of work at each call. It finds the same corridor as
/// [`NavMeshQuery::find_path`], for any slice size.
///
/// It searches the mesh as it was at the start. If the mesh changes meanwhile, an update fails once
/// the start or the goal is gone, and finalizing fails if any polygon of the path is.
#[derive(Debug, Clone)]
pub struct SlicedPathfindingQuery<F = QueryFilter> {
    nodes: Nodes,
    run: Option<Run<F>>,
}

#[derive(Debug, Clone)]
struct Run<F> {
    mesh: NavMesh,
    filter: F,
    search: AStar,
    ends: [PolyRef; 2],
    iterations: usize,
}

impl SlicedPathfindingQuery {
    /// An idle search for the standard filter. For another kind of filter, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<F> Default for SlicedPathfindingQuery<F> {
    fn default() -> Self {
        Self { nodes: Nodes::default(), run: None }
    }
}

impl<F: PolyFilter + Clone> SlicedPathfindingQuery<F> {
    /// Starts a search, and drops the one before.
    #[doc(alias = "initSlicedFindPath")]
    pub fn init_sliced_find_path(
        &mut self,
        query: &NavMeshQuery<'_>,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &F,
    ) -> Result<()> {
        let mesh = query.nav_mesh();
        let request =
            Request::new(&mesh.0, start_ref, end_ref, start.into_vec3(), end.into_vec3())?;
        filter.validate()?;
        self.run = None;
        let search = AStar::start(&mesh.0, &mut self.nodes, request, filter)?;
        let ends = [start_ref, end_ref];
        self.run =
            Some(Run { mesh: mesh.clone(), filter: filter.clone(), search, ends, iterations: 0 });
        Ok(())
    }

    /// Expands up to `iterations` polygons. An error ends the search.
    #[doc(alias = "updateSlicedFindPath")]
    pub fn update_sliced_find_path(
        &mut self,
        query: &NavMeshQuery<'_>,
        iterations: usize,
    ) -> Result<Status> {
        let mut run = self.take_run()?;
        run.check("start_ref", &run.ends[..1], query)?;
        run.check("end_ref", &run.ends[1..], query)?;
        run.iterations +=
            run.search.advance(&run.mesh.0, &mut self.nodes, &run.filter, iterations)?;
        Ok(match self.run.insert(run).search.outcome(&self.nodes) {
            PathOutcome::Reached => Status::Found,
            PathOutcome::Unreachable => Status::Partial,
            PathOutcome::BudgetSpent => Status::InProgress,
        })
    }

    /// The polygons that the current search has expanded so far.
    #[doc(alias = "doneIters")]
    pub fn iterations(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.iterations)
    }

    /// Ends the search and returns its path. If it was still in progress, that is the best so far,
    /// with the outcome [`PathOutcome::BudgetSpent`].
    #[doc(alias = "finalizeSlicedFindPath")]
    pub fn finalize_sliced_find_path(&mut self, query: &NavMeshQuery<'_>) -> Result<PolyPath> {
        let mut path = PolyPath::default();
        self.finalize_sliced_find_path_into(query, &mut path).map(|()| path)
    }

    /// Like [`finalize_sliced_find_path`](Self::finalize_sliced_find_path), reusing `path`.
    pub fn finalize_sliced_find_path_into(
        &mut self,
        query: &NavMeshQuery<'_>,
        path: &mut PolyPath,
    ) -> Result<()> {
        let run = self.take_run()?;
        run.search.finish(&run.mesh.0, &self.nodes, &run.filter, path)?;
        run.check("path", path, query).inspect_err(|_| *path = PolyPath::default())
    }

    /// Ends the search and returns the path to the furthest polygon of `existing` that it has met,
    /// or its best so far if it has met none.
    #[doc(alias = "finalizeSlicedFindPathPartial")]
    pub fn finalize_sliced_find_path_partial(
        &mut self,
        query: &NavMeshQuery<'_>,
        existing: &[PolyRef],
    ) -> Result<PolyPath> {
        let (run, mut path) = (self.take_run()?, PolyPath::default());
        run.search.write_path_rejoining(&run.mesh.0, &self.nodes, existing, &mut path);
        run.check("path", &path, query).map(|()| path)
    }

    fn take_run(&mut self) -> Result<Run<F>> {
        let idle = || {
            DetourError::Failure("no search is running; call `init_sliced_find_path` first".into())
        };
        self.run.take().ok_or_else(idle)
    }
}

impl<F> Run<F> {
    /// Makes sure that the handles still mean in the query's mesh what they meant in ours.
    fn check(
        &self,
        argument: &'static str,
        polys: &[PolyRef],
        query: &NavMeshQuery<'_>,
    ) -> Result<()> {
        let now = query.nav_mesh();
        let survives = |poly: PolyRef| match (self.mesh.0.poly(poly), now.0.poly(poly)) {
            (Some(old), Some(new)) => {
                old.tile().zip(new.tile()).is_none_or(|(a, b)| a.has_same_geometry(b))
            }
            _ => false,
        };
        let suspects = if self.mesh.is_same_snapshot(now) { &[] } else { polys };
        suspects
            .iter()
            .find(|&&poly| !survives(poly))
            .map_or(Ok(()), |poly| Err(stale(argument, poly)))
    }
}
