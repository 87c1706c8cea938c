//! Long paths, quickly: a search over clusters of polygons steers a greedy one over the polygons.
//!
//! After Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004. `clusters`
//! groups polygons and `reach` joins the groups into `islands`; `coarse` and `fine` are the searches.

mod clusters;
mod coarse;
mod fine;
mod islands;
mod reach;

use alloc::sync::Arc;
use alloc::vec::Vec;

use clusters::ClusterIndex;
pub use clusters::{Cluster, Portal};
use coarse::Guide;
use fine::Fine;
pub use islands::Islands;

use crate::search::{Nodes, Request};
use crate::{
    DetourError, IntoVec3, NavMesh, NavMeshQuery, PathOutcome, Poly, PolyFilter, PolyPath, PolyRef,
    QueryFilter, Result, Vec3,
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
/// It is prepared for one filter. It follows the mesh of the query that it is given, and repairs the
/// clusters near any edit before it answers, so it is never out of date. Its paths are those of a
/// new one on the same mesh, whatever the edits were. Clones share what was prepared: give one to
/// each thread.
#[derive(Debug)]
pub struct HierarchicalPathfinder<F = QueryFilter> {
    islands: Arc<Islands<F>>,
    greed: f32,
    guide: Guide,
    aims: Vec<u32>,
    /// For repairs that come with no query.
    nodes: Nodes,
}

/// The memory of its searches is not copied, and `clone_from` keeps its own.
impl<F> Clone for HierarchicalPathfinder<F> {
    fn clone(&self) -> Self {
        let (guide, aims, nodes) = Default::default();
        Self { islands: self.islands.clone(), greed: self.greed, guide, aims, nodes }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.islands, self.greed) = (source.islands.clone(), source.greed);
    }
}

impl<F: PolyFilter + Clone> HierarchicalPathfinder<F> {
    /// Prepares for `mesh` under `filter`.
    pub fn new(mesh: &NavMesh, filter: &F, config: HierarchicalConfig) -> Result<Self> {
        config.validate()?;
        filter.validate()?;
        let islands = Arc::new(Islands::empty(filter, config.cluster_size)?);
        let (guide, aims, nodes) = Default::default();
        let mut pathfinder = Self { islands, greed: config.greed, guide, aims, nodes };
        pathfinder.update(mesh).map(|()| pathfinder)
    }

    /// Catches up with `mesh` now, rather than at the next path.
    pub fn update(&mut self, mesh: &NavMesh) -> Result<()> {
        Self::repair(&mut self.islands, mesh, &mut self.nodes)
    }

    fn repair(islands: &mut Arc<Islands<F>>, mesh: &NavMesh, nodes: &mut Nodes) -> Result<()> {
        if islands.mesh.is_same_snapshot(mesh) {
            return Ok(());
        }
        let costs = islands.mesh.area_costs().iter().zip(mesh.area_costs()).zip(0..);
        let repriced =
            costs.fold(0, |areas, ((old, new), area)| areas | u64::from(old != new) << area);
        Arc::make_mut(islands).repair(mesh, |islands, changes| {
            let mut due = [changes.grown, changes.beside].concat();
            due.retain(|&id| !islands.clusters.get(id).is_measured());
            if repriced != 0 {
                let clusters = islands.clusters.iter();
                due.extend(clusters.filter(|one| one.areas & repriced != 0).map(Cluster::id));
            }
            due.into_iter().try_for_each(|id| islands.measure(id, nodes))
        })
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
        Self::repair(&mut self.islands, &query.mesh, &mut query.nodes)?;
        let islands = &*self.islands;
        let (world, filter) = (&*islands.mesh.0, &islands.filter);
        let mut request =
            Request::new(world, start_ref, end_ref, start.into_vec3(), end.into_vec3())?;
        // Like any search, this may start on a polygon that the filter refuses. That has no cluster.
        let Some(from) = islands.clusters.index_of(request.from.node()) else {
            query.find_path_into(start_ref, end_ref, request.start, request.end, filter, path)?;
            if path.is_partial() {
                query.nodes.settle_for_nearest(world, request.end, path);
            }
            return Ok(());
        };
        let goal = islands
            .clusters
            .index_of(request.to.node())
            .filter(|to| islands.reach.leads(from.cluster, to.cluster));
        let to = goal.unwrap_or_else(|| islands.settle_for_nearest(from, &mut request));

        let (least, greed) = (world.cheapest_cost(filter), self.greed);
        let rate = |cluster: &Cluster, place: u32| match cluster.polys[place as usize] {
            poly if poly.is_off_mesh() => world
                .poly(poly)
                .map_or(least, |poly| filter.cost_range(poly.area()).0 * world.cost_factor(poly)),
            _ => least,
        };
        self.guide.plan(
            &islands.clusters,
            (request.start, from),
            (request.end, to),
            rate,
            [least, least * greed],
        );
        let mut fine = Fine {
            islands,
            guide: &self.guide,
            nodes: &mut query.nodes,
            aims: &mut self.aims,
            least,
            greed,
        };
        path.cost = fine.run(request, &mut path.polys)?.ok_or(DetourError::PathNotFound)?;
        path.outcome = if goal.is_some() { PathOutcome::Reached } else { PathOutcome::Unreachable };
        world.take_inner_links(filter, [request.start, request.end], path)
    }
}

/// The reachable ground that is nearest to a goal, of all that has been looked at.
struct Nearest<'a> {
    distance_squared: f32,
    poly: Poly<'a>,
    point: Vec3,
    index: ClusterIndex,
}

impl<F> Islands<F> {
    /// Moves the request's goal to the nearest ground that can be reached, and returns its cluster index.
    ///
    /// The order of the clusters depends on earlier edits, so it must not matter: the lowest handle
    /// wins a tie, and no polygon counts as nearer than the bounds by which its cluster is passed over.
    fn settle_for_nearest<'a>(
        &'a self,
        from: ClusterIndex,
        request: &mut Request<'a>,
    ) -> ClusterIndex {
        let (end, poly, point) = (request.end, request.from, request.start);
        let mut best = Nearest { distance_squared: f32::INFINITY, poly, point, index: from };
        let gap = |cluster: &Cluster| {
            end.clamp(cluster.bounds.min, cluster.bounds.max).distance_squared(end)
        };
        let reachable =
            self.clusters.iter().filter(|cluster| self.reach.leads(from.cluster, cluster.id));
        // Starting with the most promising cluster lets nearly all others be passed over.
        let first = reachable.clone().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        for cluster in first.into_iter().chain(reachable) {
            let least = gap(cluster);
            let polys = if least <= best.distance_squared { &cluster.polys[..] } else { &[] };
            let ground = polys.iter().zip(0..).filter_map(|(&poly, place)| {
                Some((self.mesh.0.poly(poly).filter(|p: &Poly<'_>| p.tile().is_some())?, place))
            });
            for (poly, place) in ground {
                let point = poly.closest_point(end).0;
                let distance_squared = point.distance_squared(end).max(least);
                if (distance_squared, poly.reference())
                    < (best.distance_squared, best.poly.reference())
                {
                    let index = ClusterIndex { cluster: cluster.id, place };
                    best = Nearest { distance_squared, poly, point, index };
                }
            }
        }
        (request.to, request.end) = (best.poly, best.point);
        best.index
    }
}
