//! The mesh as the any-angle search sees it: convex polygons in plan view, the portals between them,
//! and the vertices at which portals meet.
//!
//! A portal is the exact stretch that two polygons share, so a T-junction on a tile border is just a
//! vertex between two portals. All portals at a vertex get the same coordinates for it, however their
//! tiles rounded it, which lets the search compare without tolerances.
//!
//! A graph grows as searches enter it. A polygon is first *listed*, which gives it its portals, and then
//! *surveyed*, which finds their vertices. `edits` forgets what a change of the mesh outdates. Nothing
//! here depends on a filter.

mod edits;
mod listing;
mod vertices;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, Range};

use super::index::SearchIndex;
use super::point::Point;
use crate::flags::Tag;
use crate::nav_mesh::World;
use crate::{PolyFilter, PolyInfo, PolyRef, Vec3};

pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const SIDES: [usize; 2] = [LEFT, RIGHT];

/// Stands for no polygon, portal, vertex or row.
pub(super) const NONE: u32 = u32::MAX;

/// A wide connection counts as so many lanes in the distance that points snap. They only decide which pieces
/// a path takes: the funnel then finds the best lane of each.
pub(super) const LANE_DENSITY: f32 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Polygon {
    pub reference: PolyRef,
    portals: [u32; 2],
    link_ends: [u32; 2],
    /// At most how much longer than in plan view a straight walk across it is; negative until measured.
    climb: f32,
    is_surveyed: bool,
    /// Whether rounding has left a line of its portals not quite convex.
    pub is_bent: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// The left and the right end, as seen on the way out.
    pub ends: [[f32; 2]; 2],
    pub vertices: [u32; 2],
    /// The polygon behind it, and the same portal as seen from there.
    pub behind: u32,
    pub reverse: u32,
    pub target: PolyRef,
    tag: Tag,
    /// Whether each end lies on a wall.
    pub touches_wall: [bool; 2],
    /// Whether the polygon behind it has no other way out.
    pub is_dead_end: bool,
}

/// What only a survey needs to know of a portal.
#[derive(Clone, Copy)]
struct PortalSource {
    /// As its own polygon has them.
    ends: [[f32; 2]; 2],
    owner: u32,
    /// The owner's edge, and that of the polygon behind.
    edges: [u8; 2],
    /// How far its ends may be from those of the portals next to it.
    tolerance: f32,
}

/// The left or the right end of a portal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PortalEnd(u32);

/// A point at which a path can turn: the end of some portals, or of an off-mesh connection.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// Its row of distances to the landmarks, if it has one.
    pub row: u32,
    /// The portal ends that meet here, in `Graph::fans`.
    fan: [u32; 2],
}

/// One end of an off-mesh connection, which stands on a polygon.
#[derive(Clone, Copy)]
pub(super) struct LinkEnd {
    pub vertex: u32,
    pub connection: PolyInfo,
    /// 0 at the connection's start and 1 at its end.
    pub which: usize,
    /// Which of the lanes that stand for a piece of a wide connection; else 0.
    pub lane: u8,
    pub position: Vec3,
    /// The x and z of the other end, and the polygon under it.
    pub far: [f32; 2],
    pub far_polygon: PolyRef,
    /// The connection's length times its cost.
    pub length: f32,
    pub is_entrance: bool,
    pub is_exit: bool,
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// By node number: the polygon's index plus one.
    by_node: Vec<u32>,
    pub polygons: Vec<Polygon>,
    pub portals: Vec<Portal>,
    sources: Vec<PortalSource>,
    pub vertices: Vec<Vertex>,
    fans: Vec<PortalEnd>,
    pub link_ends: Vec<LinkEnd>,
    /// How many polygons and vertices edits have outdated. Their entries stay in the lists above.
    outdated: usize,
    /// Whether the mesh had any when the graph was sealed. An index's graph is searched with later snapshots.
    had_thin_walls: bool,
    /// The index in which its vertices look up their rows.
    index: Option<Arc<SearchIndex>>,
}

/// A graph and the mesh from which it grows. A complete graph never grows, so threads can share one.
pub(super) struct LazyGraph<'a> {
    pub world: &'a World,
    pub graph: &'a mut Arc<Graph>,
}

impl Deref for LazyGraph<'_> {
    type Target = Graph;

    #[inline(always)]
    fn deref(&self) -> &Graph {
        self.graph
    }
}

impl LazyGraph<'_> {
    /// The same graph, for a shorter while.
    pub(super) fn reborrow(&mut self) -> LazyGraph<'_> {
        LazyGraph { world: self.world, graph: self.graph }
    }

    #[inline]
    pub(super) fn has_thin_walls(&self) -> bool {
        self.world.thin_walled_tiles > 0 || self.had_thin_walls
    }

    /// The index of a ground polygon, which is listed if it is new.
    #[inline]
    pub(super) fn polygon_of(&mut self, reference: PolyRef) -> Option<u32> {
        let poly = self.world.poly(reference).filter(|poly| poly.tile().is_some())?;
        self.known(poly.node()).or_else(|| Arc::make_mut(self.graph).list(self.world, reference))
    }

    /// A polygon with all of its portals and vertices known.
    #[inline(always)]
    pub(super) fn enter(&mut self, polygon: u32) -> Polygon {
        if !self.polygons[polygon as usize].is_surveyed {
            self.survey(polygon);
        }
        self.polygons[polygon as usize]
    }

    #[cold]
    fn survey(&mut self, polygon: u32) {
        Arc::make_mut(self.graph).survey(self.world, polygon);
    }

    /// The polygon behind a portal of one that may only be listed.
    #[inline]
    pub(super) fn behind(&mut self, portal: u32) -> Option<u32> {
        if self.portals[portal as usize].reverse == NONE {
            self.find_reverse(portal);
        }
        Some(self.portals[portal as usize].behind).filter(|&behind| behind != NONE)
    }

    /// A sealed graph has found all that there are.
    #[cold]
    fn find_reverse(&mut self, portal: u32) {
        if !self.sources.is_empty() {
            Arc::make_mut(self.graph).reverse_of(self.world, portal);
        }
    }

    /// At most how much longer than in plan view a straight walk across a polygon is.
    #[inline]
    pub(super) fn climb(&mut self, polygon: u32) -> f32 {
        let Polygon { reference, climb, .. } = self.polygons[polygon as usize];
        if climb >= 0.0 {
            return climb;
        }
        let climb = self.world.poly(reference).map_or(0.0, super::relief::climb_across);
        Arc::make_mut(self.graph).polygons[polygon as usize].climb = climb;
        climb
    }

    /// The other end of an off-mesh connection, and the polygon under that.
    pub(super) fn far_end(&mut self, near: &LinkEnd) -> Option<(u32, LinkEnd)> {
        let polygon = self.polygon_of(near.far_polygon)?;
        let ends = &self.link_ends[self.polygons[polygon as usize].link_ends()];
        let wanted = LinkEnd { which: 1 - near.which, ..*near }.rank();
        let place = ends.binary_search_by_key(&wanted, LinkEnd::rank).ok()?;
        Some((polygon, ends[place]))
    }
}

impl Graph {
    /// An empty graph whose vertices will have their rows in `index`.
    pub(super) fn with_rows_from(index: Option<Arc<SearchIndex>>) -> Self {
        Self { index, ..Self::default() }
    }

    /// Lets go of the room for growth, once all polygons of `world` are surveyed.
    pub(super) fn seal(&mut self, world: &World) {
        self.had_thin_walls = world.thin_walled_tiles > 0;
        self.polygons.shrink_to_fit();
        self.portals.shrink_to_fit();
        self.vertices.shrink_to_fit();
        self.fans.shrink_to_fit();
        self.link_ends.shrink_to_fit();
        // Only a survey reads these.
        self.sources = Vec::new();
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.by_node)
            + size_of_val(&*self.polygons)
            + size_of_val(&*self.portals)
            + size_of_val(&*self.vertices)
            + size_of_val(&*self.fans)
            + size_of_val(&*self.link_ends)
    }

    #[inline]
    fn known(&self, node: u32) -> Option<u32> {
        self.by_node.get(node as usize)?.checked_sub(1)
    }

    #[inline(always)]
    pub(super) fn portals_of(&self, polygon: &Polygon) -> impl Iterator<Item = (u32, &Portal)> {
        let [first, end] = polygon.portals;
        (first..).zip(&self.portals[first as usize..end as usize])
    }

    /// Whether a shortest path could turn at one end of a portal: a wall touches it, or a polygon that
    /// the filter refuses.
    #[inline(always)]
    pub(super) fn is_corner(&self, portal: &Portal, side: usize, filter: &impl PolyFilter) -> bool {
        let is_refused = |end: &PortalEnd| !filter.admits(self.portals[end.portal()].info());
        portal.touches_wall[side]
            || self.fan(portal.vertices[side]).iter().step_by(2).any(is_refused)
    }

    /// The portal ends at a vertex, in pairs that face each other, in their order round it.
    #[inline]
    pub(super) fn fan(&self, vertex: u32) -> &[PortalEnd] {
        let [first, end] = self.vertices[vertex as usize].fan;
        &self.fans[first as usize..end as usize]
    }

    /// The polygon that a portal leads out of.
    pub(super) fn owner(&self, portal: usize) -> u32 {
        self.sources[portal].owner
    }
}

impl Polygon {
    #[inline]
    pub(super) fn portals(&self) -> Range<u32> {
        self.portals[0]..self.portals[1]
    }

    #[inline]
    pub(super) fn link_ends(&self) -> Range<usize> {
        self.link_ends[0] as usize..self.link_ends[1] as usize
    }

    #[inline]
    pub(super) fn has_link_ends(&self) -> bool {
        self.link_ends[0] != self.link_ends[1]
    }
}

impl LinkEnd {
    /// Its place among those of its polygon.
    #[inline]
    fn rank(&self) -> u64 {
        let reference = self.connection.reference;
        let piece = (reference.index() as u64) << 16 | u64::from(reference.piece_number());
        piece << 9 | (self.which as u64) << 8 | u64::from(self.lane)
    }
}

impl PortalEnd {
    #[inline]
    pub(super) fn new(portal: u32, side: usize) -> Self {
        Self(2 * portal + side as u32)
    }

    /// Below twice the number of portals.
    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0
    }

    #[inline]
    pub(super) fn portal(self) -> usize {
        (self.0 / 2) as usize
    }

    #[inline]
    pub(super) fn side(self) -> usize {
        (self.0 % 2) as usize
    }
}

impl Portal {
    /// What a filter is told about the polygon behind it.
    #[inline(always)]
    pub(super) fn info(&self) -> PolyInfo {
        PolyInfo::new(self.target, self.tag)
    }

    #[inline(always)]
    pub(super) fn end(&self, side: usize) -> Point {
        self.ends[side].into()
    }

    /// Twice the area between the portal and a point; negative if that is behind it.
    #[inline]
    pub(super) fn spread(&self, eye: Point) -> f64 {
        (self.end(LEFT) - eye).cross(self.end(RIGHT) - eye)
    }

    /// Whether a ray meets all of `other` first. Where rounding has bent a line of portals, an interval
    /// that is seen along it could otherwise turn back, and go round for ever.
    #[inline]
    pub(super) fn is_beyond(&self, other: &Self, ray: Point) -> bool {
        let [[a, b], [c, d]] =
            [self, other].map(|portal| SIDES.map(|side| portal.end(side).dot(ray)));
        let nearest = if a < b { a } else { b };
        (c <= nearest) & (d <= nearest) & (c != d)
    }
}
