//! Triangles that are joined along their edges, and the few operations that change them.
//!
//! Every operation looks only at neighbours, so the mesh may lie over itself in the plan, as storeys do.
//! Triangle `t` has the half-edges `3t` to `3t + 2`, counter-clockwise. Tests on points are exact.

use alloc::vec::Vec;
use core::iter::successors;

use glam::{I64Vec2, IVec2};

use crate::Direction;
use crate::exact::ground::Foothold;

/// What lies on the other side of a half-edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::exact) enum Beyond {
    /// Its triangle has been removed.
    #[default]
    Gone,
    Wall,
    /// Another sheet, which is not joined on yet.
    Seam(u32),
    Portal(Direction),
    Twin(u32),
}

#[derive(Clone, Copy, Default)]
pub(in crate::exact) struct Vertex {
    /// In units.
    pub(in crate::exact) at: IVec2,
    pub(in crate::exact) foothold: Foothold,
    /// How far mitring has moved it, in units.
    pub(super) mitre: f32,
}

impl Vertex {
    pub(super) fn new(at: IVec2, foothold: Foothold) -> Self {
        Self { at, foothold, mitre: 0.0 }
    }
}

/// How far simplification may have moved a wall, in units.
#[derive(Clone, Copy, Default)]
pub(super) struct Drift {
    /// Into the ground, which is safe.
    pub(super) inwards: f32,
    pub(super) outwards: f32,
}

#[derive(Clone, Copy, Default)]
pub(in crate::exact) struct HalfEdge {
    /// Each half-edge that starts at a vertex holds a copy of it.
    pub(in crate::exact) origin: Vertex,
    pub(in crate::exact) beyond: Beyond,
    pub(super) drift: Drift,
}

#[derive(Default)]
pub(in crate::exact) struct Mesh {
    pub(in crate::exact) edges: Vec<HalfEdge>,
    /// For each triangle, the largest polygon that it may be part of, in square units.
    pub(in crate::exact) max_areas: Vec<f32>,
    /// Edges that may have to flip.
    unchecked: Vec<usize>,
}

#[inline]
pub(super) fn next(edge: usize) -> usize {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
pub(super) fn previous(edge: usize) -> usize {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

/// Twice the area of a triangle, positive if it runs counter-clockwise.
#[inline]
pub(super) fn area2(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2())
}

impl Mesh {
    #[inline]
    pub(super) fn start(&self, edge: usize) -> IVec2 {
        self.edges[edge].origin.at
    }

    #[inline]
    pub(super) fn end(&self, edge: usize) -> IVec2 {
        self.start(next(edge))
    }

    /// The third corner of its triangle.
    #[inline]
    pub(super) fn apex(&self, edge: usize) -> IVec2 {
        self.start(previous(edge))
    }

    #[inline]
    pub(super) fn twin(&self, edge: usize) -> Option<usize> {
        match self.edges[edge].beyond {
            Beyond::Twin(twin) => Some(twin as usize),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_gone(&self, edge: usize) -> bool {
        self.edges[edge].beyond == Beyond::Gone
    }

    #[inline]
    pub(super) fn length_squared(&self, edge: usize) -> i64 {
        (self.end(edge) - self.start(edge)).as_i64vec2().length_squared()
    }

    /// That of an edge's triangle, in square units.
    #[inline]
    pub(super) fn area(&self, edge: usize) -> f64 {
        area2(self.start(edge), self.end(edge), self.apex(edge)) as f64 / 2.0
    }

    /// Of the half-edges that start where `edge` does, the one on the border, if there is one.
    #[inline]
    pub(super) fn first_spoke(&self, edge: usize) -> usize {
        let mut spoke = edge;
        while let Some(twin) = self.twin(spoke) {
            spoke = next(twin);
            if spoke == edge {
                break;
            }
        }
        spoke
    }

    /// The half-edges that start where `edge` does, counter-clockwise.
    #[inline]
    pub(super) fn spokes(&self, edge: usize) -> impl Iterator<Item = usize> + Clone {
        let first = self.first_spoke(edge);
        successors(Some(first), move |&spoke| {
            self.twin(previous(spoke)).filter(|&one| one != first)
        })
    }

    /// The edge of the border that leads to the start of `edge`, which must be on the border too.
    #[inline]
    pub(super) fn border_before(&self, edge: usize) -> usize {
        let mut before = previous(edge);
        while let Some(twin) = self.twin(before).filter(|&twin| twin != edge) {
            before = previous(twin);
        }
        before
    }

    #[inline]
    pub(super) fn border_after(&self, edge: usize) -> usize {
        self.first_spoke(next(edge))
    }

    pub(super) fn make_twins(&mut self, one: usize, other: usize) {
        self.edges[one].beyond = Beyond::Twin(other as u32);
        self.edges[other].beyond = Beyond::Twin(one as u32);
    }

    /// Puts a half-edge in another place, and tells its twin.
    #[inline]
    fn put(&mut self, place: usize, edge: HalfEdge) {
        self.edges[place] = edge;
        if let Beyond::Twin(twin) = edge.beyond {
            self.edges[twin as usize].beyond = Beyond::Twin(place as u32);
        }
    }

    /// Makes the vertex at the start of `edge` this one.
    pub(super) fn set_vertex(&mut self, edge: usize, vertex: Vertex) {
        let first = self.first_spoke(edge);
        let mut spoke = Some(first);
        while let Some(at) = spoke {
            self.edges[at].origin = vertex;
            spoke = self.twin(previous(at)).filter(|&one| one != first);
        }
    }

    pub(super) fn remove_triangle(&mut self, triangle: usize) {
        self.edges[3 * triangle..][..3].iter_mut().for_each(|edge| edge.beyond = Beyond::Gone);
    }

    /// The corners of the two triangles that an inner edge would have after a flip.
    #[inline]
    pub(super) fn flipped(&self, edge: usize) -> Option<[[IVec2; 3]; 2]> {
        let (near, far) = (self.apex(edge), self.apex(self.twin(edge)?));
        let both = [[far, near, self.start(edge)], [near, far, self.end(edge)]];
        both.iter().all(|&[a, b, c]| area2(a, b, c) > 0).then_some(both)
    }

    /// Turns an inner edge so that it joins the other two corners of its triangles.
    pub(super) fn flip(&mut self, edge: usize) {
        let Some(twin) = self.twin(edge) else { return };
        let around = |side: usize| [next(side), previous(side)].map(|at| self.edges[at]);
        for (side, own, other) in
            [(edge, around(edge), around(twin)), (twin, around(twin), around(edge))]
        {
            self.edges[side].origin = other[1].origin;
            self.put(next(side), own[1]);
            self.put(previous(side), other[0]);
        }
    }

    /// Whether all triangles stay the right way up if a vertex at `at` divides an edge.
    pub(super) fn can_split(&self, edge: usize, at: IVec2) -> bool {
        [Some(edge), self.twin(edge)].into_iter().flatten().all(|side| {
            let apex = self.apex(side);
            area2(self.start(side), at, apex) > 0 && area2(at, self.end(side), apex) > 0
        })
    }

    /// Makes `edge` end at a new vertex, and returns the half-edge that goes on from there.
    pub(super) fn split(&mut self, edge: usize, vertex: Vertex) -> usize {
        let (twin, rest) = (self.twin(edge), self.split_triangle(edge, vertex));
        if let Some(twin) = twin {
            let twins_rest = self.split_triangle(twin, vertex);
            self.make_twins(edge, twins_rest);
            self.make_twins(twin, rest);
        }
        rest
    }

    fn split_triangle(&mut self, edge: usize, origin: Vertex) -> usize {
        let (rest, moved) = (self.edges.len(), self.edges[next(edge)]);
        self.edges.extend([
            HalfEdge { origin, ..self.edges[edge] },
            moved,
            self.edges[previous(edge)],
        ]);
        self.max_areas.push(self.max_areas[edge / 3]);
        self.put(rest + 1, moved);
        self.edges[next(edge)].origin = origin;
        self.make_twins(next(edge), rest + 2);
        rest
    }

    /// The half-edges that start at either end of an edge, but for those in its own triangles.
    #[inline]
    fn spokes_beside(&self, edge: usize) -> impl Iterator<Item = usize> {
        let own = [edge, self.twin(edge).unwrap_or(edge)].map(|side| side / 3);
        self.spokes(edge)
            .chain(self.spokes(next(edge)))
            .filter(move |spoke| !own.contains(&(spoke / 3)))
    }

    /// Whether all other triangles stay the right way up if an edge shrinks to a point at `at`.
    pub(super) fn can_collapse(&self, edge: usize, at: IVec2) -> bool {
        self.twin(next(edge)).or(self.twin(previous(edge))).is_some()
            && self
                .spokes_beside(edge)
                .all(|spoke| area2(at, self.end(spoke), self.apex(spoke)) > 0)
    }

    /// Shrinks an edge to a vertex, and its triangles with it. It is on the border, or it starts at an
    /// inner vertex. Returns a half-edge that starts at the vertex.
    pub(super) fn collapse(&mut self, edge: usize, vertex: Vertex) -> usize {
        self.set_vertex(edge, vertex);
        self.set_vertex(next(edge), vertex);
        let spoke = self.twin(previous(edge)).or(self.twin(next(edge)).map(next)).unwrap_or(edge);
        for side in [Some(edge), self.twin(edge)].into_iter().flatten() {
            for [one, other] in [[next(side), previous(side)], [previous(side), next(side)]] {
                if let Some(twin) = self.twin(one) {
                    self.edges[twin] =
                        HalfEdge { origin: self.edges[twin].origin, ..self.edges[other] };
                }
            }
            self.remove_triangle(side / 3);
        }
        spoke
    }

    /// Flips edges until the triangulation is Delaunay (Lawson, 1977).
    pub(super) fn make_delaunay(&mut self) {
        for edge in 0..self.edges.len() {
            if self.twin(edge).is_some_and(|twin| twin > edge) {
                self.unchecked.push(edge);
                self.flip_unchecked();
            }
        }
    }

    /// The same, after a change to only the vertex at the start of `edge`.
    pub(super) fn make_delaunay_around(&mut self, edge: usize) {
        let mut unchecked = core::mem::take(&mut self.unchecked);
        unchecked.extend(self.spokes(edge).flat_map(|spoke| [spoke, next(spoke)]));
        self.unchecked = unchecked;
        self.flip_unchecked();
    }

    fn flip_unchecked(&mut self) {
        while let Some(edge) = self.unchecked.pop() {
            let Some(twin) = self.twin(edge) else { continue };
            if is_in_circle([self.start(edge), self.end(edge), self.apex(edge)], self.apex(twin))
                && self.max_areas[edge / 3] == self.max_areas[twin / 3]
                && self.flipped(edge).is_some()
            {
                self.flip(edge);
                self.unchecked.extend([next(edge), previous(edge), next(twin), previous(twin)]);
            }
        }
    }
}

/// By more than rounding could explain, or four points on one circle would flip for ever.
#[inline]
fn is_in_circle(corners: [IVec2; 3], point: IVec2) -> bool {
    let from_point = |corner: usize| (corners[corner] - point).as_i64vec2();
    let [a, b, c] = [from_point(0), from_point(1), from_point(2)];
    let term =
        |apex: I64Vec2, from: I64Vec2, to| apex.length_squared() as f64 * from.perp_dot(to) as f64;
    let terms = [term(a, b, c), term(b, c, a), term(c, a, b)];
    terms.iter().sum::<f64>() > 1e-14 * terms.iter().map(|term| term.abs()).sum::<f64>()
}
