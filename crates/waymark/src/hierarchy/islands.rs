//! Whether one polygon can be reached from another, without a search.

use core::fmt;
use core::ops::ControlFlow;

use super::clusters::{Changes, ClusterIndex, Clusters};
use super::reach::Reach;
use crate::bounds::Bounds;
use crate::{IntoVec3, NavMesh, Poly, PolyFilter, PolyRef, QueryFilter, Result, Vec3, check};

/// Blocks of this size keep both a block's repair and the graph of all of them small.
pub(super) const DEFAULT_CLUSTER_SIZE: f32 = 48.0;

/// The pieces of a mesh, under one filter, within which everything can reach everything else.
///
/// It describes a snapshot. Call [`update`](Self::update) after edits: that costs nothing if there
/// were none, and otherwise looks only at the polygons near them. Only an edit that may have joined or
/// parted islands has it go through all clusters, of which a square kilometre has a few thousand.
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
        self.repair(mesh, |_, _| Ok(()))
    }

    /// `finish` is told which clusters have changed. An error leaves the old snapshot.
    pub(super) fn repair(
        &mut self,
        mesh: &NavMesh,
        finish: impl FnOnce(&mut Self, Changes) -> Result<()>,
    ) -> Result<()> {
        if self.mesh.is_same_snapshot(mesh) {
            return Ok(());
        }
        let mut next = Self { mesh: mesh.clone(), ..self.clone() };
        let changes = next.clusters.update(&self.mesh.0, &mesh.0, &self.filter);
        if next.reach.patch([&self.clusters, &next.clusters], &changes).is_none() {
            next.reach = Reach::new(&next.clusters)?;
        }
        finish(&mut next, changes)?;
        *self = next;
        Ok(())
    }

    /// The number of islands.
    pub fn count(&self) -> usize {
        self.reach.count()
    }

    /// The polygon's island, below [`count`](Self::count); `None` if the filter refuses it. An
    /// update may number islands afresh.
    pub fn island(&self, poly: PolyRef) -> Result<Option<usize>> {
        Ok(self.index_of("poly", poly)?.map(|index| self.reach.island(index.cluster)))
    }

    /// Whether a path leads from one polygon to the other, in constant time. One-way connections
    /// count in their direction only. It is false if the filter refuses either polygon.
    pub fn can_reach(&self, from: PolyRef, to: PolyRef) -> Result<bool> {
        let indices = self.index_of("from", from)?.zip(self.index_of("to", to)?);
        Ok(indices.is_some_and(|(from, to)| self.reach.leads(from.cluster, to.cluster)))
    }

    /// Whether a path leads from a polygon to any ground that is less than `distance` from `point`.
    /// It looks only at the polygons that are so near.
    pub fn can_come_within(
        &self,
        from: PolyRef,
        point: impl IntoVec3,
        distance: f32,
    ) -> Result<bool> {
        let point = check::position("point", point.into_vec3())?;
        let area = Bounds::around(point, Vec3::splat(check::non_negative("distance", distance)?));
        let Some(from) = self.index_of("from", from)? else { return Ok(false) };
        let found = self.mesh.0.polys_within(&area, |tile, index| {
            let (poly, leads) =
                (Poly::ground(tile, index), |to| self.reach.leads(from.cluster, to));
            let is_found = self.clusters.index_of(poly.node()).is_some_and(|to| leads(to.cluster))
                && poly.closest_point(point).0.distance(point) < distance;
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(found.is_break())
    }

    fn index_of(&self, argument: &'static str, poly: PolyRef) -> Result<Option<ClusterIndex>> {
        Ok(self.clusters.index_of(self.mesh.0.argument(argument, poly)?.node()))
    }
}
