//! Long paths, quickly: a search over clusters of polygons steers a greedy one over the polygons.
//!
//! After Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004. `clusters`
//! groups polygons and `reach` joins the groups into `islands`; the `abstract_search` runs on the `ways`
//! across clusters, to the `nearest` ground if it must, and its `refinement` on polygons.

mod abstract_search;
mod clusters;
mod islands;
mod nearest;
mod reach;
mod refinement;
mod ways;

use alloc::sync::Arc;

use abstract_search::AbstractSearch;
pub use clusters::{Cluster, Portal};
pub use islands::Islands;
use reach::Access;
use refinement::{Frontier, Refinement};

use crate::search::{Nodes, Request};
use crate::{
    DetourError, IntoVec3, Keys, NavMesh, NavMeshQuery, PathOutcome, PolyFilter, PolyPath, PolyRef,
    QueryFilter, Result, StraightPath, WithKeys,
};

/// The settings of a [`HierarchicalPathfinder`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HierarchicalConfig {
    /// The side of the square blocks that bound clusters, in world units. A block should hold about
    /// a hundred polygons. Default: 48.
    pub cluster_size: f32,
    /// How much the searches overrate the distance that is left, from 1 to 10. More is faster and
    /// gives longer paths. Default: 1.3.
    pub greed: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for HierarchicalConfig {
    fn default() -> Self {
        Self { cluster_size: islands::DEFAULT_CLUSTER_SIZE, greed: 1.3, _more: () }
    }
}

impl HierarchicalConfig {
    landmark_common::setters! {
        with_cluster_size => cluster_size: f32,
        with_greed => greed: f32,
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        let Self { cluster_size, greed, .. } = *self;
        if !(cluster_size.is_finite() && cluster_size > 0.0) {
            return Err(DetourError::invalid(
                "config.cluster_size",
                format_args!("is {cluster_size}; it must be finite and above 0"),
            ));
        }
        if !(1.0..=10.0).contains(&greed) {
            return Err(DetourError::invalid(
                "config.greed",
                format_args!("is {greed}; it must be from 1 to 10"),
            ));
        }
        Ok(())
    }
}

/// That one cluster can be entered from another.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ClusterConnection {
    /// The [`id`](Cluster::id) of the cluster that is left.
    pub from: u32,
    /// The way out, which names the cluster that is entered.
    pub portal: Portal,
}

/// Finds long paths many times faster than [`NavMeshQuery::find_path`], and about as short.
///
/// It is prepared for one filter, and serves every set of keys. It follows the mesh of the query that
/// it is given, and repairs the clusters near any edit before it answers, so it is never out of date.
/// Its paths are those of a new one on the same mesh, whatever the edits were.
///
/// A clone costs a reference count and shares what was prepared: give one to each thread. A repair
/// is cheapest when there is no clone.
#[derive(Debug)]
pub struct HierarchicalPathfinder<F = QueryFilter> {
    islands: Arc<Islands<F>>,
    greed: f32,
}

impl<F> Clone for HierarchicalPathfinder<F> {
    fn clone(&self) -> Self {
        Self { islands: self.islands.clone(), greed: self.greed }
    }
}

/// The memory of the searches, which a query keeps.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    route: AbstractSearch,
    frontier: Frontier,
}

impl<F: PolyFilter + Clone> HierarchicalPathfinder<F> {
    /// Prepares for `mesh` under `filter`.
    pub fn new(mesh: &NavMesh, filter: &F, config: HierarchicalConfig) -> Result<Self> {
        config.validate()?;
        filter.validate()?;
        let (mut islands, mut nodes) =
            (Islands::empty(filter, config.cluster_size)?, Nodes::default());
        islands.update(mesh)?;
        for cluster in islands.clusters.iter() {
            islands.ways_from(cluster, 0, &mut nodes)?;
        }
        Ok(Self { islands: Arc::new(islands), greed: config.greed })
    }

    /// Catches up with `mesh` now, rather than at the next path. The costs of crossing a cluster
    /// that has changed are left to the first path that needs them.
    pub fn update(&mut self, mesh: &NavMesh) -> Result<()> {
        if self.islands.mesh.is_same_snapshot(mesh) {
            return Ok(());
        }
        Arc::make_mut(&mut self.islands).update(mesh)
    }

    /// What can be reached from where, as of the last update or path.
    pub fn islands(&self) -> &Islands<F> {
        &self.islands
    }

    /// The clusters, in the order of their ids.
    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.islands.clusters.iter()
    }

    /// The edges of the graph of clusters.
    pub fn connections(&self) -> impl Iterator<Item = ClusterConnection> {
        self.clusters().flat_map(|cluster| {
            cluster.portals.iter().map(|&portal| ClusterConnection { from: cluster.id, portal })
        })
    }

    /// A corridor from `start` on `start_ref` to `end` on `end_ref`, whenever there is one. If there
    /// is none, the path is partial and leads to the nearest polygon that can be reached, without a
    /// search of the whole map.
    pub fn find_path(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
    ) -> Result<PolyPath> {
        let mut path = PolyPath::default();
        self.find_path_into(query, start_ref, end_ref, start, end, &mut path).map(|()| path)
    }

    /// Like [`find_path`](Self::find_path), reusing `path`.
    pub fn find_path_into(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        path: &mut PolyPath,
    ) -> Result<()> {
        self.find_path_with_keys_into(query, start_ref, end_ref, start, end, &Keys::default(), path)
    }

    /// Like [`find_path_into`](Self::find_path_into), for somebody who holds `keys`.
    #[expect(clippy::too_many_arguments, reason = "those of every other search, and the keys")]
    pub fn find_path_with_keys_into(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        keys: &Keys,
        path: &mut PolyPath,
    ) -> Result<()> {
        self.update(&query.mesh)?;
        let Islands { mesh, filter, .. } = &*self.islands;
        let request =
            Request::new(&mesh.0, start_ref, end_ref, start.into_vec3(), end.into_vec3())?;
        if keys.is_empty() {
            self.search(query, request, (filter, keys), path)
        } else {
            self.search(query, request, (&WithKeys::new(mesh, keys, filter), keys), path)
        }
    }

    /// `filter` is the pathfinder's own, for somebody who holds `keys`.
    fn search<'a>(
        &'a self,
        query: &mut NavMeshQuery<'_>,
        mut request: Request<'a>,
        (filter, keys): (&impl PolyFilter, &Keys),
        path: &mut PolyPath,
    ) -> Result<()> {
        let (islands, greed) = (&*self.islands, self.greed);
        let (world, clusters) = (&*islands.mesh.0, &islands.clusters);
        let origin = clusters.index_of(request.from.node()).and_then(|from| {
            Some((from, Access::new(islands, keys).reachable_from(from.cluster)?))
        });
        // Like any search, this may start on a polygon that the filter refuses.
        let Some((from, mut reachable)) = origin else {
            let [from, to] = [request.from, request.to].map(|poly| poly.reference());
            query.find_path_into(from, to, request.start, request.end, filter, path)?;
            if path.is_partial()
                && let Some(nearest) = query.nodes.settle_for_nearest(world, request.end, path)
            {
                (request.to, request.end) = nearest;
                path.cost = query.path_cost(
                    request.start,
                    request.end,
                    path,
                    filter,
                    &mut StraightPath::default(),
                )?;
            }
            return query.bound_length(request, filter, path);
        };
        let goal = clusters.index_of(request.to.node()).filter(|to| reachable.contains(to.cluster));
        let to =
            goal.unwrap_or_else(|| islands.settle_for_nearest(from, &mut reachable, &mut request));

        let (Scratch { route, frontier }, nodes) = (&mut query.hierarchical, &mut query.nodes);
        let (ends, least) =
            ([(request.start, from), (request.end, to)], world.cheapest_cost(filter));
        route.plan((islands, keys), ends, [least, least * greed], nodes)?;
        let mut refinement =
            Refinement { world, clusters, filter, route, nodes, frontier, least, greed };
        path.cost = refinement.run(request, &mut path.polys)?.ok_or(DetourError::PathNotFound)?;
        path.outcome = if goal.is_some() { PathOutcome::Reached } else { PathOutcome::Unreachable };
        world.take_inner_links(filter, [request.start, request.end], path)?;
        query.bound_length(request, filter, path)
    }
}
