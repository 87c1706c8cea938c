//! A borrowed view of one polygon or off-mesh connection.

use core::fmt;

use super::connections::LiveConnection;
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::tile::Outline;
use crate::{Corners, Link, MeshTile, OffMeshConnection, PolyFlags, PolyInfo, PolyRef, Vec3, plan};

/// A polygon of a mesh, or an off-mesh connection, which counts as a polygon with two corners.
#[derive(Clone, Copy)]
#[doc(alias = "dtPoly")]
pub struct Poly<'a>(Body<'a>);

#[derive(Clone, Copy)]
enum Body<'a> {
    Ground(&'a MeshTile, usize),
    OffMesh(&'a LiveConnection),
}

impl<'a> Poly<'a> {
    #[inline]
    pub(crate) fn ground(tile: &'a MeshTile, index: usize) -> Self {
        Self(Body::Ground(tile, index))
    }

    #[inline]
    pub(crate) fn off_mesh(connection: &'a LiveConnection) -> Self {
        Self(Body::OffMesh(connection))
    }

    /// Its handle.
    #[inline]
    pub fn reference(&self) -> PolyRef {
        match self.0 {
            Body::Ground(tile, index) => tile.reference.poly(index),
            Body::OffMesh(live) => live.reference,
        }
    }

    /// Its flags.
    #[inline]
    pub fn flags(&self) -> PolyFlags {
        self.tag().flags
    }

    /// Its area id.
    #[inline]
    pub fn area(&self) -> u8 {
        self.tag().area
    }

    /// The [gates](crate::NavMesh::set_gate) that it belongs to, sorted. Nearly all have none.
    #[inline]
    pub fn gates(&self) -> &'a [u64] {
        match self.0 {
            Body::Ground(tile, index) => tile.data.gates.of(index),
            Body::OffMesh(live) => live.connection.gate.as_slice(),
        }
    }

    /// What a filter is told about it.
    #[inline]
    pub fn info(&self) -> PolyInfo {
        PolyInfo::new(self.reference(), self.tag())
    }

    /// Its corners. An off-mesh connection has its start and its end, each on the ground if it
    /// found any. A [piece](PolyRef::whole) of a wide one has those of its middle lane.
    pub fn corners(&self) -> Corners {
        self.outline().corners()
    }

    /// The mean of its corners.
    pub fn center(&self) -> Vec3 {
        let corners = self.corners();
        corners.iter().sum::<Vec3>() / corners.len() as f32
    }

    /// The ways out of it.
    #[inline]
    pub fn links(&self) -> &'a [Link] {
        match self.0 {
            Body::Ground(tile, index) => tile.links_of(index),
            Body::OffMesh(live) => &live.links,
        }
    }

    /// The triangles that give its height; none for an off-mesh connection.
    pub fn detail_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + use<'a> {
        let surface = self.place().map(|(tile, index)| tile.geometry().surface(index));
        surface.into_iter().flat_map(|surface| surface.triangles())
    }

    /// The first result of `test` on its [detail triangles](Self::detail_triangles). Those that cannot
    /// hold `point` in plan view may be skipped, which is quicker than trying them all.
    #[inline]
    pub fn find_in_detail<T>(
        &self,
        point: Vec3,
        test: impl FnMut([Vec3; 3]) -> Option<T>,
    ) -> Option<T> {
        let surface = self.place().map(|(tile, index)| tile.geometry().surface(index));
        surface?.find_near(point, test)
    }

    /// Its tile; `None` for an off-mesh connection.
    #[inline]
    pub fn tile(&self) -> Option<&'a MeshTile> {
        self.place().map(|(tile, _)| tile)
    }

    /// The off-mesh connection that it is, if it is one.
    #[inline]
    pub fn off_mesh_connection(&self) -> Option<&'a OffMeshConnection> {
        match self.0 {
            Body::Ground(..) => None,
            Body::OffMesh(live) => Some(&live.connection),
        }
    }

    #[inline]
    fn place(&self) -> Option<(&'a MeshTile, usize)> {
        match self.0 {
            Body::Ground(tile, index) => Some((tile, index)),
            Body::OffMesh(_) => None,
        }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        match self.0 {
            Body::Ground(tile, index) => tile.tag(index),
            Body::OffMesh(live) => live.tag(),
        }
    }

    #[inline]
    pub(crate) fn node(&self) -> u32 {
        match self.0 {
            Body::Ground(tile, index) => tile.first_node + index as u32,
            Body::OffMesh(live) => live.node,
        }
    }

    #[inline]
    pub(crate) fn outline(&self) -> &'a Outline {
        match self.0 {
            Body::Ground(tile, index) => &tile.outlines[index],
            Body::OffMesh(live) => &live.outline,
        }
    }

    /// Of a connection's start (0) or end (1).
    pub(crate) fn bounds_of_end(&self, end: usize) -> Bounds {
        let lanes = match self.0 {
            Body::Ground(..) => None,
            Body::OffMesh(live) => live.lanes_from(end),
        };
        Bounds::of(lanes.map_or([self.outline().corner(end); 2], |lanes| lanes.entry))
    }

    #[inline]
    pub(crate) fn link_to(&self, target: PolyRef) -> Option<&'a Link> {
        // Few polygons have more than four links. Trying those without a branch is faster.
        let links = self.links();
        let last = links.len().checked_sub(1)?;
        let pick = |found, at: usize| {
            let link = &links[at.min(last)];
            core::hint::select_unpredictable(link.target == target, Some(link), found)
        };
        (0..4).rev().fold(None, pick).or_else(|| links.iter().find(|link| link.target == target))
    }

    /// The nearest point of the surface in plan view, and whether `p` is over or under it.
    #[inline]
    pub(crate) fn closest_point(&self, p: Vec3) -> (Vec3, bool) {
        match self.0 {
            Body::Ground(tile, index) => tile.geometry().surface(index).closest_point(p),
            Body::OffMesh(live) => {
                let (start, end) = live.outline.edge(0);
                (plan::lerp(start, end, plan::to_segment(p, start, end).1), false)
            }
        }
    }

    /// A point that is inside or on the rim, moved up or down onto the surface.
    pub(crate) fn on_surface(&self, p: Vec3) -> Vec3 {
        p.with_y(self.closest_point(p).0.y)
    }

    /// The same for ground, and quicker where that is level.
    #[inline]
    pub(crate) fn on_ground(&self, p: Vec3) -> Vec3 {
        let [low, high] = self.outline().heights;
        if low == high { p.with_y(low) } else { self.on_surface(p) }
    }
}

impl fmt::Debug for Poly<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Poly")
            .field("info", &self.info())
            .field("corners", &&*self.corners())
            .finish()
    }
}
