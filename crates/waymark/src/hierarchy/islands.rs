//! Whether one polygon can be reached from another, without a search.

use core::fmt;
use core::ops::ControlFlow;

use super::clusters::{ClusterIndex, Clusters};
use super::reach::{Access, Reach, Reachable};
use crate::bounds::Bounds;
use crate::{IntoVec3, Keys, NavMesh, Poly, PolyFilter, PolyRef, QueryFilter, Result, Vec3, check};

/// Blocks of this size keep both a block's repair and the graph of all of them small.
pub(super) const DEFAULT_CLUSTER_SIZE: f32 = 48.0;

/// The pieces of a mesh, under one filter, within which everything can reach everything else.
///
/// Islands are those of the ground that is not locked. The calls `_with_keys` also pass the gates
/// that some keys open, and nothing is kept for any set of keys.
///
/// It describes a snapshot. Call [`update`](Self::update) after edits: that costs nothing if there
/// were none, and otherwise looks only at the polygons near them. An edit that joins or parts islands
/// also goes through the clusters of the smaller one.
#[derive(Clone)]
pub struct Islands<F = QueryFilter> {
    pub(super) mesh: NavMesh,
    pub(super) filter: F,
    pub(super) clusters: Clusters,
    pub(super) reach: Reach,
}

impl<F> fmt::Debug for Islands<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Islands({})", self.reach.count())
    }
}

impl<F: PolyFilter + Clone> Islands<F> {
    /// Finds the islands of the polygons that pass `filter`.
    pub fn new(mesh: &NavMesh, filter: &F) -> Result<Self> {
        let mut islands = Self::empty(filter, DEFAULT_CLUSTER_SIZE)?;
        islands.update(mesh).map(|()| islands)
    }

    pub(super) fn empty(filter: &F, cluster_size: f32) -> Result<Self> {
        let mesh = NavMesh::new(Default::default())?;
        Ok(Self {
            mesh,
            filter: filter.clone(),
            clusters: Clusters::new(cluster_size),
            reach: Reach::default(),
        })
    }

    /// Catches up with `mesh`.
    pub fn update(&mut self, mesh: &NavMesh) -> Result<()> {
        if !self.mesh.is_same_snapshot(mesh) {
            self.reprice(mesh);
            let change = self.clusters.regroup([&self.mesh.0, &mesh.0], &self.filter);
            let sources = self.reach.remove(&change);
            let beside = self.clusters.connect(&mesh.0, &change, &sources, &self.filter);
            self.reach.insert(&self.clusters, &change, &beside);
            self.mesh = mesh.clone();
        }
        Ok(())
    }

    /// The number of islands.
    pub fn count(&self) -> usize {
        self.reach.count()
    }

    /// The polygon's island, below [`count`](Self::count); `None` if the filter refuses it or it is
    /// locked. An update may number islands afresh.
    pub fn island(&self, poly: PolyRef) -> Result<Option<usize>> {
        let cluster = self.index_of("poly", poly)?.map(|index| index.cluster);
        let open = cluster.filter(|&id| Access::new(self, &Keys::default()).may_enter(id));
        Ok(open.map(|id| self.reach.island(id)))
    }

    /// Whether a path leads from one polygon to the other, in constant time. One-way connections
    /// count in their direction only. It is false if the filter refuses either polygon.
    pub fn can_reach(&self, from: PolyRef, to: PolyRef) -> Result<bool> {
        self.can_reach_with_keys(from, to, &Keys::default())
    }

    /// Like [`can_reach`](Self::can_reach), for somebody who holds `keys`. Unless there is a way
    /// without them, it searches the graph of islands and gates from both ends.
    #[inline]
    pub fn can_reach_with_keys(&self, from: PolyRef, to: PolyRef, keys: &Keys) -> Result<bool> {
        let ends = self.reachable_from(from, keys)?.zip(self.index_of("to", to)?);
        Ok(ends.is_some_and(|(mut reachable, to)| reachable.contains(to.cluster)))
    }

    /// Whether a path leads from a polygon to any ground that is less than `distance` from `point`.
    /// It looks only at the polygons that are so near.
    pub fn can_come_within(
        &self,
        from: PolyRef,
        point: impl IntoVec3,
        distance: f32,
    ) -> Result<bool> {
        self.can_come_within_with_keys(from, point, distance, &Keys::default())
    }

    /// Like [`can_come_within`](Self::can_come_within), for somebody who holds `keys`.
    pub fn can_come_within_with_keys(
        &self,
        from: PolyRef,
        point: impl IntoVec3,
        distance: f32,
        keys: &Keys,
    ) -> Result<bool> {
        let point = check::position("point", point.into_vec3())?;
        let area = Bounds::around(point, Vec3::splat(check::non_negative("distance", distance)?));
        let Some(mut reachable) = self.reachable_from(from, keys)? else { return Ok(false) };
        let found = self.mesh.0.polys_within(&area, |tile, index| {
            let poly = Poly::ground(tile, index);
            let index = self.clusters.index_of(poly.node());
            let is_found = index.is_some_and(|to| reachable.contains(to.cluster))
                && poly.closest_point(point).0.distance(point) < distance;
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(found.is_break())
    }

    #[inline]
    fn reachable_from<'a>(
        &'a self,
        from: PolyRef,
        keys: &'a Keys,
    ) -> Result<Option<Reachable<'a>>> {
        let index = self.index_of("from", from)?;
        Ok(index.and_then(|from| Access::new(self, keys).reachable_from(from.cluster)))
    }

    fn index_of(&self, argument: &'static str, poly: PolyRef) -> Result<Option<ClusterIndex>> {
        Ok(self.clusters.index_of(self.mesh.0.argument(argument, poly)?.node()))
    }
}
