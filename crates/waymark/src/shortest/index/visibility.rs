//! The visibility graph of a mesh's corners.
//!
//! A shortest path comes to a corner and leaves it along tangents: lines that have both of the corner's walls on
//! one side. So only the arcs that are tangents at both ends are kept. The ends of off-mesh connections count as corners with no walls.
//!
//! ```text
//!            \  no path leaves  /
//!   tangent    \   this way   /    tangent
//!                \          /
//!                     o
//!                   /###\
//! ```

use alloc::vec::Vec;

use super::heading::{HEADING_BITS, Heading, Wedge};
use super::survey::Viewpoint;
use crate::nav_mesh::World;
use crate::prefetch::prefetch;
use crate::shortest::graph::Graph;
use crate::shortest::point::Point;
use crate::{PolyRef, Vec3};

/// An arc has room for the rows below this.
pub(super) const MAX_CORNERS: usize = 1 << (32 - HEADING_BITS);

/// The sine of the least angle by which a wall turns at a corner.
const LEAST_TURN: f64 = 1e-4;

/// A vertex that has a row.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: [f32; 2],
    pub wedge: Wedge,
    /// One that it touches.
    pub polygon: u32,
    /// Its part of the list of arcs.
    pub arcs: [u32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    /// The row of the corner that it leads to, above its heading.
    row_and_heading: u32,
    pub length: f32,
}

/// An off-mesh connection, as seen from one of its ends.
#[derive(Clone, Copy)]
pub(super) struct LinkArc {
    pub arc: Arc,
    pub leads_there: bool,
    pub leads_here: bool,
}

#[derive(Default)]
pub(super) struct VisibilityGraph {
    /// By row.
    pub corners: Vec<Corner>,
    pub arcs: Vec<Arc>,
    /// For each of the first rows, which are the ends of connections.
    pub links: Vec<LinkArc>,
    /// The rows before this are where one-way connections land. No path has reason to walk there.
    pub first_entrance: u32,
}

impl Arc {
    #[inline(always)]
    pub(super) fn new(to: u32, heading: Heading, length: f32) -> Self {
        Self {
            row_and_heading: to << HEADING_BITS | u32::from(heading.0) >> (16 - HEADING_BITS),
            length,
        }
    }

    #[inline(always)]
    pub(super) fn to(self) -> u32 {
        self.row_and_heading >> HEADING_BITS
    }

    #[inline(always)]
    pub(super) fn heading(self) -> Heading {
        Heading((self.row_and_heading << (16 - HEADING_BITS)) as u16)
    }
}

impl Corner {
    /// The end of an off-mesh connection.
    pub(super) fn without_walls(polygon: u32, position: Vec3) -> Self {
        Self { position: [position.x, position.z], wedge: Wedge::NONE, polygon, arcs: [0; 2] }
    }

    /// The corner at a vertex, if the ground round it spans more than half a turn.
    pub(super) fn at(world: &World, graph: &Graph, vertex: u32) -> Option<Self> {
        let [next, previous] =
            graph.walls_at(world, vertex)?.map(|wall| wall * (1.0 / wall.length()));
        let is_tip_of_thin_wall = previous.cross(next) > -LEAST_TURN && previous.dot(next) > 0.0;
        let end = graph.fan(vertex).first()?;
        (previous.cross(next) > LEAST_TURN || is_tip_of_thin_wall).then(|| Self {
            position: graph.portals[end.portal()].ends[end.side()],
            wedge: Wedge::between([next, previous]),
            polygon: graph.owner(end.portal()),
            arcs: [0; 2],
        })
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        let (position, target) =
            (Point::from(self.position).with_y(0.0), (PolyRef::NULL, Point::ZERO));
        Viewpoint { polygon: self.polygon, position, wedge: self.wedge, target }
    }
}

impl VisibilityGraph {
    /// Those over the ground, which can be walked both ways.
    #[inline(always)]
    pub(super) fn arcs_of(&self, row: u32) -> &[Arc] {
        let [first, end] = self.corners[row as usize].arcs;
        &self.arcs[first as usize..end as usize]
    }

    /// Those of them that a path can go on by.
    #[inline(always)]
    pub(super) fn onward_arcs_of(&self, row: u32) -> &[Arc] {
        let arcs = self.arcs_of(row);
        if self.first_entrance == 0 {
            return arcs;
        }
        &arcs[arcs.partition_point(|arc| arc.to() < self.first_entrance)..]
    }

    /// The connection that leaves a corner, or if `is_reversed` the one that comes to it.
    #[inline(always)]
    pub(super) fn link_of(&self, row: u32, is_reversed: bool) -> Option<Arc> {
        let link = self.links.get(row as usize)?;
        if is_reversed { link.leads_here } else { link.leads_there }.then_some(link.arc)
    }

    /// Visits the arcs and the connection that leave a corner, or if `is_reversed` those that come to it.
    #[inline(always)]
    pub(super) fn for_each_arc(&self, row: u32, is_reversed: bool, visit: impl FnMut(Arc)) {
        self.arcs_of(row).iter().copied().chain(self.link_of(row, is_reversed)).for_each(visit);
    }

    /// An arc of no length has no direction.
    #[inline(always)]
    pub(super) fn arrives_along_tangent(&self, arc: Arc) -> bool {
        self.corners[arc.to() as usize].wedge.is_tangent(arc.heading())
            | (arc.length < super::heading::NO_LENGTH)
    }

    #[inline(always)]
    pub(super) fn prefetch_corner(&self, row: u32) {
        prefetch(self.corners.get(row as usize));
    }

    #[inline(always)]
    pub(super) fn prefetch_arcs(&self, corner: &Corner) {
        prefetch(self.arcs.get(corner.arcs[0] as usize));
        prefetch(self.arcs.get((corner.arcs[1] as usize).wrapping_sub(1)));
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.corners) + size_of_val(&*self.arcs) + size_of_val(&*self.links)
    }
}
