//! Whether one polygon can be reached from another, without a search.

use alloc::vec::Vec;

use super::clusters::{Clusters, Seat};
use super::reach::Reach;
use crate::{NavMesh, PolyFilter, PolyRef, QueryFilter, Result};

/// Blocks of this size keep both a block's repair and the graph of all of them small.
pub(super) const DEFAULT_CLUSTER_SIZE: f32 = 48.0;

/// The pieces of a mesh, under one filter, within which everything can reach everything else.
///
/// It describes a snapshot. Call [`update`](Self::update) after edits: that costs nothing if there
/// were none, and otherwise looks only at the polygons near them.
#[derive(Debug, Clone)]
pub struct Islands<F = QueryFilter> {
    pub(super) mesh: NavMesh,
    pub(super) filter: F,
    pub(super) clusters: Clusters,
    pub(super) reach: Reach,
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

    /// `finish` is given the clusters that have new portals. An error leaves the old snapshot.
    pub(super) fn repair(
        &mut self,
        mesh: &NavMesh,
        mut finish: impl FnMut(&mut Self, Vec<u32>) -> Result<()>,
    ) -> Result<()> {
        if self.mesh.is_same_snapshot(mesh) {
            return Ok(());
        }
        let mut move_to = |this: &mut Self, mesh: NavMesh| {
            let renewed = this.clusters.update(&this.mesh.0, &mesh.0, &this.filter);
            this.mesh = mesh;
            this.reach = Reach::new(&this.clusters.all)?;
            finish(this, renewed)
        };
        let before = self.mesh.clone();
        move_to(self, mesh.clone()).or_else(|error| move_to(self, before).and(Err(error)))
    }

    /// The number of islands.
    pub fn count(&self) -> usize {
        self.reach.count()
    }

    /// The polygon's island, below [`count`](Self::count); `None` if the filter refuses it. An
    /// update may number islands afresh.
    pub fn island(&self, poly: PolyRef) -> Result<Option<usize>> {
        Ok(self.seat("poly", poly)?.map(|seat| self.reach.islands[seat.cluster as usize] as usize))
    }

    /// Whether a path leads from one polygon to the other, in constant time. One-way connections
    /// count in their direction only. It is false if the filter refuses either polygon.
    pub fn can_reach(&self, from: PolyRef, to: PolyRef) -> Result<bool> {
        let seats = self.seat("from", from)?.zip(self.seat("to", to)?);
        Ok(seats.is_some_and(|(from, to)| self.reach.leads(from.cluster, to.cluster)))
    }

    fn seat(&self, argument: &'static str, poly: PolyRef) -> Result<Option<Seat>> {
        Ok(self.clusters.seat(self.mesh.0.argument(argument, poly)?.node()))
    }
}
