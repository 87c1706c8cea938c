//! Groups polygons into clusters, and keeps the groups in step with the mesh.
//!
//! The world is cut into square blocks. A cluster is a connected piece of the polygons of one block
//! that the filter passes, and that are all open or all locked by the same gates. An off-mesh
//! connection is a cluster of its own. After an edit, `regroup` dissolves the clusters in which
//! something differs and grows new ones, and `portals` joins those to the rest.

mod portals;
mod regroup;

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use landmark_common::math::floor;
use once_cell::race::OnceBox;

pub(super) use regroup::Regrouping;

use super::ways::Way;
use crate::bounds::Bounds;
use crate::nav_mesh::{CellMap, SharedTable};
use crate::{Poly, PolyFilter, PolyRef, Vec3};

type Block = [i32; 2];

/// A connected group of nearby polygons.
#[derive(Debug, Clone)]
pub struct Cluster {
    pub(super) id: u32,
    pub(super) polys: Vec<PolyRef>,
    pub(super) bounds: Bounds,
    pub(super) portals: Vec<Portal>,
    onward_portals: usize,
    /// For each polygon and then each onward portal, the way to that portal, once a search has needed them.
    pub(super) ways: OnceBox<Arc<[Way]>>,
    /// A bit for each area id whose cost those depend on.
    pub(super) areas: u64,
    pub(super) is_locked: bool,
    /// `None` for an off-mesh connection.
    block: Option<Block>,
}

/// The way out of one cluster into another: of all their shared edges, the most central.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// Where it is.
    pub position: Vec3,
    /// The polygon before it.
    pub from: PolyRef,
    /// The polygon behind it.
    pub to: PolyRef,
    /// The [`id`](Cluster::id) of the cluster behind it.
    pub cluster: u32,
    /// The place of `to` in that cluster.
    pub(super) entry: u32,
    /// Whether that cluster is locked.
    pub(super) is_locked: bool,
    /// Whether anybody who is in either cluster can get to the other.
    pub(super) is_free: bool,
    /// Whether it leads onto a wide connection that lands in the same cluster, as a drop from a roof does. Such
    /// portals are many, no route over clusters takes them, and they come last.
    pub(super) only_leads_back: bool,
}

/// A polygon's cluster, and its place among that cluster's polygons.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClusterIndex {
    pub cluster: u32,
    pub place: u32,
}

impl Cluster {
    /// Its number, which an update may give to another.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its polygons.
    pub fn polys(&self) -> &[PolyRef] {
        &self.polys
    }

    /// The minimum and maximum of their corners.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.bounds.min, self.bounds.max)
    }

    /// One way out for each cluster that can be entered from it, with keys or without.
    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }

    /// Whether it takes keys to enter. All its polygons then belong to the same gates.
    pub fn is_locked(&self) -> bool {
        self.is_locked
    }

    /// Those of its portals that a route to other ground can take.
    #[inline]
    pub(super) fn onward_portals(&self) -> &[Portal] {
        &self.portals[..self.onward_portals]
    }

    /// The clusters behind its free portals.
    pub(super) fn free_neighbors(&self) -> impl Iterator<Item = u32> {
        self.portals.iter().filter(|portal| portal.is_free).map(|portal| portal.cluster)
    }
}

/// What an id that is not in use stands for.
static VACANT: Cluster = Cluster {
    id: u32::MAX,
    polys: Vec::new(),
    bounds: Bounds::EMPTY,
    portals: Vec::new(),
    onward_portals: 0,
    ways: OnceBox::new(),
    areas: 0,
    is_locked: false,
    block: None,
};

/// Clones share all that neither has changed.
#[derive(Clone)]
pub(super) struct Clusters {
    pub size: f32,
    by_id: SharedTable<Option<Arc<Cluster>>>,
    /// Every id is below this.
    pub id_limit: u32,
    vacant: BTreeSet<u32>,
    blocks: CellMap<u32>,
    /// No cluster reaches further than this many blocks beyond its own.
    overhang: u32,
    /// By node number.
    indices: SharedTable<Option<ClusterIndex>>,
}

impl Clusters {
    pub(super) fn new(size: f32) -> Self {
        let (by_id, vacant, indices) = Default::default();
        Self { size, by_id, id_limit: 0, vacant, blocks: CellMap::new(), overhang: 0, indices }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> &Cluster {
        self.by_id.get(id as usize).and_then(Option::as_deref).unwrap_or(&VACANT)
    }

    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Cluster> {
        self.by_id.get_mut(id as usize).as_mut().map(Arc::make_mut)
    }

    /// In the order of their ids.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Cluster> + Clone {
        self.by_id.iter().filter_map(Option::as_deref)
    }

    #[inline]
    pub(super) fn index_of(&self, node: u32) -> Option<ClusterIndex> {
        *self.indices.get(node as usize)?
    }

    /// Visits the clusters of ground that touch `area` in plan view, and some more around them.
    pub(super) fn for_each_near<'a>(&'a self, area: &Bounds, mut visit: impl FnMut(&'a Cluster)) {
        let low = self.block_at(area.min).map(|at| at.saturating_sub_unsigned(self.overhang));
        let high = self.block_at(area.max).map(|at| at.saturating_add_unsigned(self.overhang));
        let _ = self.blocks.within::<()>([low, high], |id| {
            visit(self.get(id));
            ControlFlow::Continue(())
        });
    }

    fn block_at(&self, point: Vec3) -> Block {
        [point.x, point.z].map(|at| floor(at / self.size) as i32)
    }

    /// A tile that is no larger than a block lies in one as a whole, so that an edit of it changes
    /// the clusters of one block. The polygons of a larger tile go by their centres.
    fn block_of(&self, poly: Poly<'_>) -> Option<Block> {
        let header = poly.tile()?.header();
        let extent = header.bmax - header.bmin;
        let is_small = extent.x.max(extent.z) <= self.size;
        Some(self.block_at(if is_small { header.bmin + 0.5 * extent } else { poly.center() }))
    }
}

/// Whether both are open under `filter`, or both are locked and belong to the same gates. Both must
/// pass it when unlocked.
#[inline]
fn have_same_locks(a: Poly<'_>, b: Poly<'_>, filter: &impl PolyFilter) -> bool {
    let [first, second] = [a, b].map(|poly| is_locked(poly, filter));
    first == second && (!first || a.gates() == b.gates())
}

/// A filter can have keys of its own.
#[inline]
fn is_locked(poly: Poly<'_>, filter: &impl PolyFilter) -> bool {
    poly.tag().is_locked && !filter.admits(poly.info())
}
