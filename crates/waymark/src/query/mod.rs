//! The query object. Each file beside this one adds a family of methods to it.

mod around;
mod borders;
mod funnel;
mod ground_path;
mod lane_chain;
mod lane_choice;
mod move_along;
mod nearest;
mod path;
mod portals;
mod random;
mod ray_search;
mod ray_walk;
mod raycast;
mod straight_path;
mod walls;

use alloc::borrow::Cow;
use alloc::boxed::Box;

pub use around::{ReachedPoly, ReachedPolys};
pub use borders::BorderEdge;
pub(crate) use funnel::{Bend, Funnel};
pub use move_along::MoveAlongSurfaceResult;
pub(crate) use ray_walk::Ray;
pub use raycast::RaycastHit;
pub(crate) use straight_path::pull_exactly;
pub use straight_path::{Crossings, StraightPath};
pub(crate) use walls::for_each_segment;
pub use walls::{WallHit, WallSegment};

use crate::nav_mesh::World;
use crate::search::Nodes;
use crate::wavefront::Wavefront;
use crate::{IntoVec3, NavMesh, PolyFilter, PolyPath, PolyRef, Snap, Vec3, hierarchy, shortest};

/// Asks a mesh questions, and keeps the memory that the answers need.
///
/// Keep one for each thread: its memory grows to the largest search and is then reused, so the
/// `*_into` methods stop allocating. No search has a node limit.
#[derive(Debug, Clone)]
#[doc(alias = "dtNavMeshQuery")]
pub struct NavMeshQuery<'a> {
    pub(crate) mesh: Cow<'a, NavMesh>,
    pub(crate) nodes: Nodes,
    /// The short run of polygons that a corridor is about to splice in.
    pub(crate) run: PolyPath,
    pub(crate) shortest: Option<Box<shortest::Scratch>>,
    pub(crate) hierarchical: hierarchy::Scratch,
    /// That of the searches from one start to many places.
    pub(crate) wavefront: Option<Box<Wavefront>>,
    snap: Snap,
    sampler: random::Sampler,
}

impl<'a> NavMeshQuery<'a> {
    /// A query that borrows its mesh.
    pub fn new(mesh: &'a NavMesh) -> Self {
        Self::on(Cow::Borrowed(mesh))
    }

    fn on(mesh: Cow<'a, NavMesh>) -> Self {
        Self {
            mesh,
            nodes: Nodes::default(),
            run: PolyPath::default(),
            shortest: None,
            hierarchical: hierarchy::Scratch::default(),
            wavefront: None,
            snap: Snap::default(),
            sampler: Default::default(),
        }
    }

    /// The mesh that it asks.
    #[inline]
    #[doc(alias = "getAttachedNavMesh")]
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// Switches to a snapshot of `mesh`, and keeps the memory.
    pub fn set_nav_mesh(&mut self, mesh: &NavMesh) {
        if !self.mesh.is_same_snapshot(mesh) {
            self.sampler.forget_mesh();
            self.wavefront
                .iter_mut()
                .for_each(|wavefront| wavefront.restart(Default::default(), false));
            self.shortest.iter_mut().for_each(|scratch| scratch.follow_mesh(&self.mesh.0, &mesh.0));
            self.mesh = Cow::Owned(mesh.clone());
        }
    }

    /// The half size of the box in which [`snap`](Self::snap) looks. Default: that of
    /// [`Snap::ForAgent`].
    pub fn query_extent(&self) -> Vec3 {
        self.snap.extents(&self.mesh)
    }

    /// Sets [`query_extent`](Self::query_extent). It is checked where it is used.
    pub fn set_query_extent(&mut self, half_extents: impl IntoVec3) {
        self.snap = Snap::Within(half_extents.into_vec3());
    }

    /// Whether the handle names something that is in the mesh and passes the filter.
    #[doc(alias = "isValidPolyRef")]
    pub fn is_valid_poly_ref(&self, poly: PolyRef, filter: &impl PolyFilter) -> bool {
        self.world().poly(poly).is_some_and(|poly| filter.admits(poly.info()))
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        &self.mesh.0
    }
}

impl NavMeshQuery<'static> {
    /// A query that owns its mesh, and so can be stored or sent anywhere.
    pub fn owned(mesh: NavMesh) -> Self {
        Self::on(Cow::Owned(mesh))
    }
}
