//! The ground as faces that are nearly flat and cost the same throughout, made as a search comes to them.
//!
//! A polygon is one face, whose edges are its portals. A polygon that is too uneven for that has a face for
//! each detail triangle. Neighbouring triangles need not share whole edges, so an edge has `contacts`.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec4};

use super::Prices;
use super::merge::LANES;
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::sparse_set::SparseSet;
use crate::{Poly, PolyFilter, PolyInfo, PolyRef, Vec3, plan};

pub(super) const NONE: u32 = u32::MAX;

/// A polygon is one face if bumps add less than this to its area.
const FLATNESS: f32 = 0.005;

/// The fewest pieces of an edge at a fine resolution.
const FINE_PIECES: usize = 8;

/// The most pieces into which samples divide an edge.
const MAX_PIECES: usize = 24;

/// Where windows are merged, a portal is halved up to so many times: while it is too long for its samples, or
/// the ground at its middle is off it by more than this share of its length.
const MAX_HALVINGS: u8 = 3;
const MAX_SAG: f32 = 0.025;

/// A flood's samples are so many times as far apart as points snap: 7 m for the default agent.
const FLOOD_SPACING: f32 = 4.0;

/// A wide connection counts as so many lanes in the distance that points snap. A way that is traced then
/// moves to the best lane between those.
const LANE_DENSITY: f32 = 2.0;

/// How finely the ground is looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Resolution {
    /// The distance between samples along an edge.
    pub spacing: f32,
    /// Whether prices depend on more than the area, as on the climb. Ways then go from sample to sample and
    /// would zigzag among too few, and the least bump may count.
    pub is_fine: bool,
    /// Bumps count if they matter within an area this large; `None` if they never do.
    pub bumps_within: Option<f32>,
    /// Whether windows are merged. That halves the work, but the ways then have no true corners to trace,
    /// and cannot be aimed at a goal.
    pub merges_windows: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Face {
    pub poly: PolyInfo,
    pub edges: Range<u32>,
    /// The link ends on its polygon, which may be on other faces.
    pub link_ends: Range<u32>,
    /// The last of the ways by which the search has entered it.
    pub last_entry: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Edge {
    pub start: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    pub length: f32,
    pub face: u32,
    /// The polygon behind a portal; null for the edge of a triangle.
    pub behind: PolyRef,
    pub samples: Range<u32>,
    /// `None` until they are looked for.
    pub contacts: Option<Range<u32>>,
}

/// A point of an edge at which ways compete, and the cheapest so far.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub cost: f32,
    pub label: u32,
}

impl Sample {
    const UNREACHED: Self = Self { cost: f32::INFINITY, label: NONE };
}

/// One end of an off-mesh connection, or of one lane of a wide one.
#[derive(Debug, Clone, Copy)]
pub(super) struct LinkEnd {
    pub connection: PolyRef,
    /// 0 at the connection's start and 1 at its end.
    pub which: usize,
    pub position: Vec3,
    /// The other end of its lane.
    pub far: Vec3,
    pub face: u32,
    /// The cheapest way so far that takes the connection from here.
    pub cost: f32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Faces {
    pub resolution: Resolution,
    /// The node numbers of the polygons that have faces, and for each of those its faces.
    polygons: SparseSet,
    faces_of_polygons: Vec<Range<u32>>,
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    /// For each edge: its least x and z, and its greatest x and z negated.
    pub edge_boxes: Vec<Vec4>,
    pub samples: Vec<Sample>,
    pub link_ends: Vec<LinkEnd>,
    pub contacts: Vec<super::contacts::Contact>,
    /// Room for those of one polygon, each with the polygon behind it.
    portals: Vec<((Vec3, Vec3), PolyRef)>,
}

impl Resolution {
    /// That of a search with no one goal, by which to scale it. Each polygon is one face.
    pub(crate) fn of_floods<F: PolyFilter>(prices: &Prices<'_, F>) -> Self {
        let reach = prices.world.snap_reach.get().map_or(1.0, |reach| reach.sideways);
        Self {
            spacing: FLOOD_SPACING * reach,
            is_fine: prices.are_uneven(),
            bumps_within: None,
            merges_windows: false,
        }
    }
}

impl Edge {
    #[inline(always)]
    pub(super) fn point(&self, x: f32) -> Vec3 {
        self.start + self.direction * x
    }

    #[inline(always)]
    pub(super) fn ends(&self) -> [Vec3; 2] {
        [self.start, self.point(self.length)]
    }

    /// A point in the edge's frame: how far it is along the edge, and how far from its line.
    #[inline(always)]
    pub(super) fn unfold(&self, point: Vec3) -> Vec2 {
        let along = (point - self.start).dot(self.direction);
        Vec2::new(along, (point - self.start - self.direction * along).length())
    }
}

impl Faces {
    pub(super) fn restart(&mut self, resolution: Resolution) {
        self.resolution = resolution;
        self.polygons.clear();
        self.faces_of_polygons.clear();
        self.faces.clear();
        self.edges.clear();
        self.edge_boxes.clear();
        self.samples.clear();
        self.link_ends.clear();
        self.contacts.clear();
    }

    /// Takes from a face all that a search has left there. Only a face that it has entered has any.
    pub(super) fn forget_ways(&mut self, face: u32) {
        let face = &mut self.faces[face as usize];
        face.last_entry = NONE;
        let edges = &self.edges[face.edges.start as usize..face.edges.end as usize];
        if let Some((first, last)) = edges.first().zip(edges.last()) {
            self.samples[first.samples.start as usize..last.samples.end as usize]
                .fill(Sample::UNREACHED);
        }
        for end in face.link_ends.clone() {
            self.link_ends[end as usize].cost = f32::INFINITY;
        }
    }

    /// The faces of a polygon, if the search has come to it.
    #[inline]
    pub(super) fn known(&self, poly: Poly<'_>) -> Option<Range<u32>> {
        self.polygons.position(poly.node()).map(|at| self.faces_of_polygons[at].clone())
    }

    /// The faces of a ground polygon, of which there is at least one.
    #[inline]
    pub(super) fn of(&mut self, world: &World, poly: Poly<'_>) -> Range<u32> {
        self.known(poly).unwrap_or_else(|| self.add(world, poly))
    }

    /// The face of a ground polygon that holds a point, or comes nearest to that.
    pub(super) fn at(&mut self, world: &World, poly: Poly<'_>, point: Vec3) -> u32 {
        let faces = self.of(world, poly);
        self.nearest(faces, point)
    }

    pub(super) fn nearest(&self, faces: Range<u32>, point: Vec3) -> u32 {
        let outside = |&face: &u32| {
            let edges = self.faces[face as usize].edges.clone().map(|at| &self.edges[at as usize]);
            let inside = edges.map(|edge| plan::cross(edge.direction, point - edge.start));
            -inside.fold(0.0, f32::min)
        };
        let first = faces.start;
        faces.min_by(|a, b| outside(a).total_cmp(&outside(b))).unwrap_or(first)
    }

    fn add(&mut self, world: &World, poly: Poly<'_>) -> Range<u32> {
        let first = self.faces.len() as u32;
        let Resolution { is_fine, bumps_within, .. } = self.resolution;
        if bumps_within.is_some_and(|area| is_bumpy(poly, if is_fine { 0.0 } else { area })) {
            for [a, b, c] in poly.detail_triangles().filter(|&[a, b, c]| plan::turn(a, b, c) != 0.0)
            {
                let [b, c] = if plan::turn(a, b, c) > 0.0 { [b, c] } else { [c, b] };
                self.add_face(poly, [(a, b), (b, c), (c, a)].map(|ends| (ends, PolyRef::NULL)));
            }
        }
        if self.faces.len() as u32 == first {
            let (mut portals, resolution) = (core::mem::take(&mut self.portals), self.resolution);
            let halvings = if resolution.merges_windows { MAX_HALVINGS } else { 0 };
            for link in poly.links() {
                if let Some(ends) = world.exact_portal(poly, link) {
                    let add = &mut |ends| portals.push((ends, link.target));
                    divide_portal(poly, ends, (resolution.spacing, halvings), add);
                }
            }
            self.add_face(poly, portals.drain(..));
            self.portals = portals;
        }
        let faces = first..self.faces.len() as u32;
        if world.connections.len() > 0 {
            self.add_link_ends(world, poly, faces.clone());
        }
        self.polygons.push(poly.node());
        self.faces_of_polygons.push(faces.clone());
        faces
    }

    fn add_face(
        &mut self,
        poly: Poly<'_>,
        edges: impl IntoIterator<Item = ((Vec3, Vec3), PolyRef)>,
    ) {
        let (face, first) = (self.faces.len() as u32, self.edges.len() as u32);
        let [least_pieces, most_pieces] = match self.resolution {
            Resolution { is_fine: true, .. } => [FINE_PIECES, MAX_PIECES],
            Resolution { merges_windows: true, .. } => [LANES - 1; 2],
            _ => [1, MAX_PIECES],
        };
        for ((start, end), behind) in edges {
            let (direction, length) = (end - start).normalize_and_length();
            // An edge of a quarter of the spacing has a sample in its middle too.
            let spacings = length / self.resolution.spacing;
            let pieces = ((spacings + 1.75) as usize).clamp(least_pieces, most_pieces);
            let samples = self.samples.len() as u32..(self.samples.len() + pieces + 1) as u32;
            self.samples.resize(samples.end as usize, Sample::UNREACHED);
            let (min, max) = (start.min(end), start.max(end));
            self.edge_boxes.push(Vec4::new(min.x, min.z, -max.x, -max.z));
            self.edges.push(Edge {
                start,
                direction,
                length,
                face,
                behind,
                samples,
                contacts: None,
            });
        }
        let edges = first..self.edges.len() as u32;
        self.faces.push(Face { poly: poly.info(), edges, link_ends: 0..0, last_entry: NONE });
    }

    fn add_link_ends(&mut self, world: &World, poly: Poly<'_>, faces: Range<u32>) {
        let first = self.link_ends.len() as u32;
        for (live, which) in world.link_ends_on(poly) {
            for share in live.sample_lanes(world, LANE_DENSITY) {
                let (lane, connection) = (live.lane_on_ground(world, share), live.reference);
                let (position, far) = (lane[which], lane[1 - which]);
                let (face, cost) = (self.nearest(faces.clone(), position), f32::INFINITY);
                self.link_ends.push(LinkEnd { connection, which, position, far, face, cost });
            }
        }
        for face in faces {
            self.faces[face as usize].link_ends = first..self.link_ends.len() as u32;
        }
    }
}

/// A portal that runs through a hill would make each way over it dip down there.
fn divide_portal(
    poly: Poly<'_>,
    (start, end): (Vec3, Vec3),
    (spacing, halvings): (f32, u8),
    add: &mut impl FnMut((Vec3, Vec3)),
) {
    let length = start.distance(end);
    if halvings > 0 && length > 0.5 * spacing {
        let middle = poly.on_surface(start.midpoint(end));
        let sag = (middle.y - start.midpoint(end).y).abs();
        if length > (LANES - 1) as f32 * spacing || sag > MAX_SAG * length {
            divide_portal(poly, (start, middle), (spacing, halvings - 1), add);
            return divide_portal(poly, (middle, end), (spacing, halvings - 1), add);
        }
    }
    add((start, end));
}

/// Whether the surface is much larger than that of a plane with the same outline.
fn is_bumpy(poly: Poly<'_>, within: f32) -> bool {
    let [low, high] = poly.outline().heights;
    if low == high {
        return false;
    }
    let (mut surface, mut plane) = (0.0, Vec3::ZERO);
    for [a, b, c] in poly.detail_triangles() {
        let normal = (b - a).cross(c - a);
        (surface, plane) = (surface + normal.length(), plane + normal * normal.y.signum());
    }
    let Bounds { min, max } = poly.outline().bounds_of_corners();
    let has_summit = (min.y - low).max(high - max.y) > 0.05 * (max - min).length();
    has_summit || surface - plane.length() > FLATNESS * plane.length().min(2.0 * within)
}
