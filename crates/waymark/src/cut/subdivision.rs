//! A tile's polygons as a half-edge mesh, and the few operations that change it.
//!
//! Each face is a ring of half-edges. Where two faces meet, each has a half-edge, and these are twins.
//! Every operation keeps that so, whatever the coordinates are.

use alloc::vec::Vec;

use glam::DVec2;

use super::Precision;
use super::gate_sets::{GateSet, GateSets};
use super::plane::in_plan;
use crate::TileData;
use crate::flags::Tag;
use crate::tile::{Across, Polygon, Side};

/// What lies on the other side of a half-edge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Twin(usize),
    Wall,
    Border(Side),
    /// Ground that the cut with this index took away.
    Blocked(usize),
}

/// A vertex in plan view. Each half-edge holds a copy, since nearly every step reads one.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// The tile's vertices come first, and then the new ones.
    pub index: usize,
    /// Values that a float holds.
    pub at: DVec2,
}

#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    /// The point where it starts.
    pub origin: Point,
    pub next: usize,
    pub previous: usize,
    pub face: usize,
    pub beyond: Beyond,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// One of its half-edges; `None` once it is gone.
    pub edge: Option<usize>,
    /// The polygon that it is a piece of.
    pub base: usize,
    pub tag: Tag,
    pub gates: GateSet,
    /// Whether it has other corners than that polygon.
    pub is_reshaped: bool,
}

/// The face of a half-edge that is gone.
const NO_FACE: usize = usize::MAX;

pub(super) struct Subdivision {
    pub point_count: usize,
    pub first_new_point: usize,
    pub edges: Vec<HalfEdge>,
    /// Those before it are the edges of the tile's polygons.
    pub first_new_edge: usize,
    /// The first ones have the indices of the tile's polygons.
    pub faces: Vec<Face>,
    pub gate_sets: GateSets,
    pub precision: Precision,
}

impl Subdivision {
    pub(super) fn of(tile: &TileData, precision: Precision) -> Self {
        /// One obstacle seldom adds more faces.
        const SPARE: usize = 80;
        let (polygons, vertices) = (&tile.geometry.polygons, tile.vertices());
        let mut edges = Vec::with_capacity(4 * polygons.len() + 4 * SPARE);
        let mut faces = Vec::with_capacity(polygons.len() + SPARE);
        for (face, (polygon, &tag)) in polygons.iter().zip(&tile.tags).enumerate() {
            let (first, count) = (edges.len(), polygon.vertices().len());
            faces.push(Face {
                edge: Some(first),
                base: face,
                tag,
                gates: GateSet::default(),
                is_reshaped: false,
            });
            edges.extend(polygon.vertices().iter().enumerate().map(|(corner, &vertex)| HalfEdge {
                origin: Point { index: vertex as usize, at: in_plan(vertices[vertex as usize]) },
                next: first + if corner + 1 == count { 0 } else { corner + 1 },
                previous: first + if corner == 0 { count } else { corner } - 1,
                face,
                beyond: match polygon.across[corner] {
                    Across::Border(side) => Beyond::Border(side),
                    _ => Beyond::Wall,
                },
            }));
        }
        let mut gate_sets = GateSets::default();
        for (face, gate) in tile.gates.pairs() {
            faces[face].gates = gate_sets.adding(faces[face].gates, gate);
        }
        let (point_count, first_new_edge) = (vertices.len(), edges.len());
        let mut ground = Self {
            point_count,
            first_new_point: point_count,
            edges,
            first_new_edge,
            faces,
            gate_sets,
            precision,
        };
        ground.pair_twins(polygons);
        ground
    }

    /// As in a mesh, two polygons are neighbours only if both say so.
    fn pair_twins(&mut self, polygons: &[Polygon]) {
        for (face, polygon) in polygons.iter().enumerate() {
            let is_later =
                |across| matches!(across, Across::Polygon(other) if other as usize > face);
            for corner in polygon.edges_where(is_later) {
                let Across::Polygon(other) = polygon.across[corner] else { continue };
                let edge = self.faces[face].edge.unwrap_or_default() + corner;
                let theirs = self.faces[other as usize].edge.unwrap_or_default();
                let twin = (polygons[other as usize].edges_towards(face))
                    .without(|back| self.twin(theirs + back).is_some())
                    .preferring(|back| self.start(theirs + back) == self.end(edge));
                if let Some(back) = twin {
                    self.make_twins(edge, theirs + back);
                }
            }
        }
    }

    #[inline]
    pub(super) fn start(&self, edge: usize) -> DVec2 {
        self.edges[edge].origin.at
    }

    #[inline]
    pub(super) fn end(&self, edge: usize) -> DVec2 {
        self.start(self.edges[edge].next)
    }

    #[inline]
    pub(super) fn twin(&self, edge: usize) -> Option<usize> {
        match self.edges[edge].beyond {
            Beyond::Twin(twin) => Some(twin),
            _ => None,
        }
    }

    /// `None` if the half-edge is gone.
    #[inline]
    pub(super) fn face_of(&self, edge: usize) -> Option<&Face> {
        self.faces.get(self.edges[edge].face)
    }

    /// The half-edges of a face, starting with `first`.
    #[inline]
    pub(super) fn ring_from(&self, first: usize) -> impl Iterator<Item = usize> + Clone {
        let next = move |&edge: &usize| Some(self.edges[edge].next).filter(|&next| next != first);
        core::iter::successors(Some(first), next)
    }

    /// Puts a new vertex into an edge, on both sides. Returns the half-edge that starts there.
    pub(super) fn split_edge(&mut self, edge: usize, at: DVec2) -> usize {
        let point = Point { index: self.point_count, at: at.as_vec2().as_dvec2() };
        self.point_count += 1;
        let rest = self.insert_after(edge, point);
        if let Some(twin) = self.twin(edge) {
            let twins_rest = self.insert_after(twin, point);
            self.make_twins(edge, twins_rest);
            self.make_twins(rest, twin);
        }
        rest
    }

    /// Undoes [`split_edge`](Self::split_edge): `edge` goes, and the one before it runs on to its end.
    pub(super) fn join_to_previous(&mut self, edge: usize) {
        let previous = self.edges[edge].previous;
        if let Some((twin, previous_twin)) = self.twin(edge).zip(self.twin(previous)) {
            self.unlink(previous_twin);
            self.make_twins(previous, twin);
        }
        self.unlink(edge);
    }

    /// Divides a face between the starts of two of its half-edges. The part from `from` up to `to`
    /// becomes a new face. Returns the half-edge that closes that part.
    pub(super) fn split_face(&mut self, from: usize, to: usize) -> usize {
        let (start, end) = (self.edges[from], self.edges[to]);
        let (closing, twin, part) = (self.edges.len(), self.edges.len() + 1, self.faces.len());
        self.edges.extend([
            HalfEdge { next: from, beyond: Beyond::Twin(twin), ..end },
            HalfEdge { next: to, beyond: Beyond::Twin(closing), ..start },
        ]);
        let edges = &mut self.edges[..];
        (edges[end.previous].next, edges[from].previous) = (closing, closing);
        (edges[start.previous].next, edges[to].previous) = (twin, twin);
        let face = &mut self.faces[start.face];
        (face.edge, face.is_reshaped) = (Some(to), true);
        let new_face = Face { edge: Some(from), ..*face };
        self.faces.push(new_face);
        self.assign_ring(from, part);
        closing
    }

    /// Makes a new face of the triangle between the start of `edge` and two points inside its face. The
    /// old face's ring then runs from that corner through both points and back to it. Returns the
    /// half-edge that leads to the first point.
    pub(super) fn split_off_triangle(&mut self, edge: usize, points: [DVec2; 2]) -> usize {
        // An edge without length gives the corner two half-edges to split between.
        let previous = self.edges[edge].previous;
        let spacer = self.insert_after(previous, self.edges[edge].origin);
        let closing = self.split_face(spacer, edge);
        let first = self.twin(closing).unwrap_or(closing);
        points.into_iter().fold(first, |edge, point| self.split_edge(edge, point));
        self.unlink(spacer);
        first
    }

    /// Undoes [`split_face`](Self::split_face). The twins must belong to two faces; that of `edge` stays.
    pub(super) fn join_faces(&mut self, edge: usize, twin: usize) {
        let (ours, theirs) = (self.edges[edge], self.edges[twin]);
        self.assign_ring(twin, ours.face);
        self.link(ours.previous, theirs.next);
        self.link(theirs.previous, ours.next);
        self.faces[ours.face].edge = Some(ours.next);
        self.faces[theirs.face].edge = None;
        (self.edges[edge].face, self.edges[twin].face) = (NO_FACE, NO_FACE);
    }

    /// Turns the diagonal between two triangles, so that it joins their other two corners.
    pub(super) fn flip(&mut self, edge: usize, twin: usize) {
        let (ours, theirs) = (self.edges[edge], self.edges[twin]);
        for (diagonal, own, other) in [(edge, ours, theirs), (twin, theirs, ours)] {
            self.edges[diagonal].origin = self.edges[other.previous].origin;
            self.link(diagonal, own.previous);
            self.link(own.previous, other.next);
            self.link(other.next, diagonal);
            self.edges[other.next].face = own.face;
            self.faces[own.face].edge = Some(diagonal);
        }
    }

    /// The half-edges that start where `first` does, as far as faces lead round that vertex.
    pub(super) fn spokes(&self, first: usize) -> impl Iterator<Item = usize> {
        let left =
            move |&edge: &usize| self.twin(self.edges[edge].previous).filter(|&next| next != first);
        let right = |&edge: &usize| self.twin(edge).map(|twin| self.edges[twin].next);
        let last = core::iter::successors(Some(first), left).last().unwrap_or(first);
        let is_closed = self.twin(self.edges[last].previous).is_some();
        let before = core::iter::successors(right(&first).filter(|_| !is_closed), right);
        core::iter::successors(Some(first), left).chain(before)
    }

    /// Shrinks an edge between triangles to a point, and those triangles with it. `kept` starts at the
    /// end that stays, and `moved` at the other.
    pub(super) fn collapse(&mut self, edge: usize, [kept, moved]: [usize; 2]) {
        let sides = [Some(edge), self.twin(edge)];
        let faces = sides.map(|side| side.map(|side| self.edges[side].face));
        if faces[0] == faces[1]
            || sides.into_iter().flatten().any(|side| self.ring_from(side).count() != 3)
        {
            return;
        }
        let point = self.edges[kept].origin;
        for spoke in self.spokes(moved).collect::<Vec<_>>() {
            self.edges[spoke].origin = point;
        }
        for side in sides.into_iter().flatten() {
            let HalfEdge { next, previous, face, .. } = self.edges[side];
            for (one, other) in [(next, previous), (previous, next)] {
                if let Some(twin) = self.twin(one) {
                    self.edges[twin].beyond = self.edges[other].beyond;
                }
            }
            [side, next, previous].into_iter().for_each(|edge| self.edges[edge].face = NO_FACE);
            self.faces[face].edge = None;
        }
    }

    /// Takes a face away, and tells its neighbours which cut did.
    pub(super) fn remove_face(&mut self, face: usize, cut: usize) {
        let Some(mut edge) = self.faces[face].edge.take() else { return };
        while self.edges[edge].face == face {
            if let Some(twin) = self.twin(edge) {
                self.edges[twin].beyond = Beyond::Blocked(cut);
            }
            self.edges[edge].face = NO_FACE;
            edge = self.edges[edge].next;
        }
    }

    #[inline]
    fn insert_after(&mut self, edge: usize, origin: Point) -> usize {
        let (old, new) = (self.edges[edge], self.edges.len());
        self.edges[edge].next = new;
        self.edges[old.next].previous = new;
        self.edges.push(HalfEdge { origin, previous: edge, ..old });
        self.faces[old.face].is_reshaped = true;
        new
    }

    fn unlink(&mut self, edge: usize) {
        let HalfEdge { previous, next, face, .. } = self.edges[edge];
        self.link(previous, next);
        self.faces[face].edge = Some(previous);
        self.edges[edge].face = NO_FACE;
    }

    #[inline]
    fn link(&mut self, edge: usize, next: usize) {
        self.edges[edge].next = next;
        self.edges[next].previous = edge;
    }

    #[inline]
    fn make_twins(&mut self, one: usize, other: usize) {
        self.edges[one].beyond = Beyond::Twin(other);
        self.edges[other].beyond = Beyond::Twin(one);
    }

    #[inline]
    fn assign_ring(&mut self, mut edge: usize, face: usize) {
        let edges = &mut self.edges[..];
        while edges[edge].face != face {
            edges[edge].face = face;
            edge = edges[edge].next;
        }
    }
}
