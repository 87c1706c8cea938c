//! Turns the pieces that splitting left into few, well-shaped polygons of at most six corners.
//!
//! They are triangulated by clipping ears. Vertices that are no corner of any outline go, or that
//! all but coincide with another. Edges are
//! flipped until the triangles are Delaunay (Lawson, 1977), and triangles are merged while they stay
//! convex (Hertel and Mehlhorn, 1983). Only diagonals ever change: the edges between two pieces of
//! one polygon that have the same flags and area.

use alloc::vec::Vec;

use glam::DVec2;

use super::plane::turn;
use super::subdivision::{Beyond, HalfEdge, Subdivision};
use crate::tile::MAX_CORNERS;

impl Subdivision {
    pub(super) fn tidy(&mut self) {
        for face in 0..self.faces.len() {
            if self.faces[face].is_reshaped {
                self.triangulate(face);
            }
        }
        self.collapse_tiny_edges();
        self.remove_needless_vertices();
        // A flip keeps its half-edges, so the same ones are diagonals afterwards.
        let diagonals = self.diagonals();
        self.flip_to_delaunay(&diagonals);
        self.merge_triangles(&diagonals);
    }

    /// Leaves the face as one of its triangles.
    pub(super) fn triangulate(&mut self, face: usize) {
        let Some(mut edge) = self.faces[face].edge else { return };
        for _ in 3..self.ring_from(edge).count() {
            let rounding = self.precision.rounding;
            // Only a polygon without area has no ear at all.
            let tip = (self.find_ear(edge, rounding, rounding))
                .or_else(|| self.find_ear(edge, 0.0, rounding))
                .or_else(|| self.find_ear(edge, 0.0, 0.0))
                .unwrap_or(edge);
            let (before, after) = (self.edges[tip].previous, self.edges[tip].next);
            self.split_face(before, after);
            edge = self.edges[after].next;
        }
    }

    /// The first corner from `first` on that can be cut off, as a triangle that has more than this
    /// `height` and keeps this `clearance` from all other corners.
    fn find_ear(&self, first: usize, height: f64, clearance: f64) -> Option<usize> {
        let mut tip = first;
        while !self.is_ear(tip, height, clearance) {
            tip = self.edges[tip].next;
            if tip == first {
                return None;
            }
        }
        Some(tip)
    }

    #[inline]
    fn is_ear(&self, tip: usize, height: f64, clearance: f64) -> bool {
        let (before, after) = (self.edges[tip].previous, self.edges[tip].next);
        let (a, b, c) = (self.start(before), self.start(tip), self.start(after));
        let area = turn(a, b, c);
        if area <= 0.0 {
            return false;
        }
        let base = a.distance(c);
        // Rounding can put a corner that touches a side a hair outside it. A ring that has a bridge
        // comes to some points twice.
        let is_in_the_way = |p| {
            turn(c, a, p) >= -clearance * base
                && is_within(a, b, p, clearance)
                && is_within(b, c, p, clearance)
                && p != a
                && p != b
                && p != c
        };
        let mut other = self.edges[after].next;
        while other != before {
            if is_in_the_way(self.start(other)) {
                return false;
            }
            other = self.edges[other].next;
        }
        area > height * base
    }

    /// The twin of an edge that is a diagonal.
    #[inline]
    fn across_diagonal(&self, edge: usize) -> Option<usize> {
        let twin = self.twin(edge)?;
        let (ours, theirs) = (self.face_of(edge)?, self.face_of(twin)?);
        let is_same_ground =
            ours.base == theirs.base && ours.tag == theirs.tag && ours.gates == theirs.gates;
        (is_same_ground && self.edges[edge].face != self.edges[twin].face).then_some(twin)
    }

    /// Each diagonal once.
    fn diagonals(&self) -> Vec<usize> {
        let mut diagonals = Vec::with_capacity(self.faces.len());
        for edge in self.first_new_edge..self.edges.len() {
            if self.twin(edge).is_some_and(|twin| edge < twin)
                && self.across_diagonal(edge).is_some()
            {
                diagonals.push(edge);
            }
        }
        diagonals
    }

    /// A line that crosses the very tip of a face leaves two vertices next to each other.
    fn collapse_tiny_edges(&mut self) {
        let limit = self.precision.snap * self.precision.snap / 4.0;
        let is_tiny = |edges: &[HalfEdge], edge: &HalfEdge| {
            edge.origin.at.distance_squared(edges[edge.next].origin.at) < limit
        };
        let Some(first) = self.edges.iter().position(|edge| is_tiny(&self.edges, edge)) else {
            return;
        };
        for edge in first..self.edges.len() {
            let is_new = |edge: usize| self.edges[edge].origin.index >= self.first_new_point;
            let next = self.edges[edge].next;
            if is_tiny(&self.edges, &self.edges[edge])
                && (is_new(edge) || is_new(next))
                && self.face_of(edge).is_some()
            {
                // The older vertex stays, unless only the newer is on the tile's border.
                let [older, newer] =
                    if self.edges[edge].origin.index < self.edges[next].origin.index {
                        [edge, next]
                    } else {
                        [next, edge]
                    };
                let is_on_border = |edge| {
                    self.spokes(edge).any(|spoke| {
                        [spoke, self.edges[spoke].previous]
                            .iter()
                            .any(|&at| matches!(self.edges[at].beyond, Beyond::Border(_)))
                    })
                };
                let keeps_newer = is_new(older) && is_on_border(newer) && !is_on_border(older);
                self.collapse(edge, if keeps_newer { [newer, older] } else { [older, newer] });
            }
        }
    }

    fn remove_needless_vertices(&mut self) {
        let (mut spokes, mut edge) = (Vec::with_capacity(16), 0);
        let mut is_due = alloc::vec![true; self.point_count];
        is_due[..self.first_new_point].fill(false);
        while edge < self.edges.len() {
            let vertex = self.edges[edge].origin.index;
            if is_due[vertex] && self.face_of(edge).is_some() {
                is_due[vertex] = false;
                self.remove_vertex_if_needless(edge, &mut spokes);
            }
            edge += 1;
        }
    }

    /// A vertex is needless if only diagonals meet there, or if it lies on one straight outline.
    fn remove_vertex_if_needless(&mut self, edge: usize, spokes: &mut Vec<usize>) {
        spokes.clear();
        let Some(incoming) = self.sweep(edge, spokes) else {
            return self.remove_inner_vertex(spokes);
        };
        // The fan starts with the outline that leaves the vertex.
        let mut outgoing = edge;
        while let Some(twin) = self.across_diagonal(outgoing) {
            outgoing = self.edges[twin].next;
            spokes.push(self.twin(twin).unwrap_or(twin));
        }
        if self.gather_other_side(incoming, outgoing, spokes) {
            spokes.iter().for_each(|&spoke| self.remove_diagonal(spoke));
            let sides =
                [Some(outgoing), self.twin(outgoing)].map(|side| Some(self.edges[side?].face));
            if self.has_two_edges_at(outgoing) {
                self.join_to_previous(outgoing);
            }
            sides.into_iter().flatten().for_each(|face| self.triangulate(face));
        }
    }

    /// With no outline at a vertex, two of its spokes stand in for one, and then go too.
    fn remove_inner_vertex(&mut self, spokes: &[usize]) {
        let [kept, ref others @ .., _] = *spokes else { return };
        if others.is_empty() {
            return;
        }
        others.iter().for_each(|&spoke| self.remove_diagonal(spoke));
        let joined = self.edges[kept].previous;
        let faces: Vec<usize> = spokes
            .iter()
            .filter_map(|&spoke| self.face_of(spoke).map(|_| self.edges[spoke].face))
            .collect();
        if self.across_diagonal(kept).is_some() && self.has_two_edges_at(kept) {
            self.join_to_previous(kept);
            self.remove_diagonal(joined);
        }
        faces.into_iter().for_each(|face| self.triangulate(face));
    }

    /// Whether only `edge` and the one before it meet where it starts. After its diagonals are removed
    /// that is so, unless polygons without area have folded a fan onto itself.
    fn has_two_edges_at(&self, edge: usize) -> bool {
        let before = self.edges[edge].previous;
        match (self.twin(before), self.twin(edge)) {
            (Some(leaving), Some(arriving)) => {
                self.edges[arriving].next == leaving
                    && self.edges[arriving].face != self.edges[edge].face
            }
            (leaving, arriving) => leaving == arriving,
        }
    }

    /// Turns counter-clockwise about the start of `first`, and lists the diagonals that leave it.
    /// Returns the outline that arrives there and ends the turn; `None` after a full circle.
    fn sweep(&self, first: usize, spokes: &mut Vec<usize>) -> Option<usize> {
        let mut arriving = self.edges[first].previous;
        while let Some(spoke) = self.across_diagonal(arriving) {
            spokes.push(spoke);
            if spoke == first {
                return None;
            }
            arriving = self.edges[spoke].previous;
        }
        Some(arriving)
    }

    /// Whether two outlines run on as one straight edge, with only diagonals between them on both
    /// sides. Those of the far side are added to `spokes`.
    fn gather_other_side(&self, incoming: usize, outgoing: usize, spokes: &mut Vec<usize>) -> bool {
        let (from, vertex, to) = (self.start(incoming), self.start(outgoing), self.end(outgoing));
        let is_straight = turn(from, vertex, to).abs()
            <= self.precision.rounding * from.distance(to)
            && (vertex - from).dot(to - vertex) > 0.0;
        // A side without a diagonal is one triangle, of which two corners would be left.
        let near_side = spokes.len();
        is_straight
            && near_side > 0
            && match (self.edges[incoming].beyond, self.edges[outgoing].beyond) {
                (Beyond::Twin(leaving), Beyond::Twin(arriving)) => {
                    self.sweep(leaving, spokes) == Some(arriving) && spokes.len() > near_side
                }
                (before, after) => before == after,
            }
    }

    fn remove_diagonal(&mut self, edge: usize) {
        if let Some(twin) = self.across_diagonal(edge) {
            self.join_faces(edge, twin);
        }
    }

    fn flip_to_delaunay(&mut self, diagonals: &[usize]) {
        let mut doubtful = Vec::with_capacity(2 * diagonals.len() + 8);
        doubtful.extend(diagonals);
        // The budget is far above the need, and only stops triangles without area from circling.
        let mut budget = 64 * doubtful.len();
        while let Some(edge) = doubtful.pop().filter(|_| budget > 0) {
            let Some(twin) = self.across_diagonal(edge) else { continue };
            let (ours, theirs) = (self.edges[edge], self.edges[twin]);
            let (a, b) = (ours.origin.at, theirs.origin.at);
            let (c, d) = (self.start(ours.previous), self.start(theirs.previous));
            let has_area = |tip| turn(c, tip, d).abs() > self.precision.rounding * c.distance(d);
            if is_in_circle([a, b, c], d)
                && turn(c, a, d) > 0.0
                && turn(d, b, c) > 0.0
                && has_area(a)
                && has_area(b)
            {
                self.flip(edge, twin);
                doubtful.extend_from_slice(&[
                    ours.previous,
                    ours.next,
                    theirs.previous,
                    theirs.next,
                ]);
                budget -= 1;
            }
        }
    }

    /// The longest diagonals go first.
    fn merge_triangles(&mut self, diagonals: &[usize]) {
        // The bits of a length have its order, and one integer sorts without branches.
        let key = |&edge: &usize| {
            let length = self.start(edge).distance_squared(self.end(edge));
            u128::from(!length.to_bits()) << 64 | edge as u128
        };
        let mut keys: Vec<u128> = diagonals.iter().map(key).collect();
        keys.sort_unstable();
        for edge in keys.into_iter().map(|key| key as u64 as usize) {
            if let Some(twin) = self.across_diagonal(edge)
                && self.stays_convex(edge, twin)
                && self.stays_convex(twin, edge)
                && self.ring_from(edge).count() + self.ring_from(twin).count() - 2 <= MAX_CORNERS
            {
                self.join_faces(edge, twin);
            }
        }
    }

    /// Whether the face of `twin` lies within the lines of all edges but `edge` round its own face. Those beside
    /// `edge` are not enough: rounding can turn a short edge so that its line misses a corner far away.
    #[inline]
    fn stays_convex(&self, edge: usize, twin: usize) -> bool {
        self.ring_from(twin).skip(2).all(|corner| {
            let is_inside = |side| {
                is_within(
                    self.start(side),
                    self.end(side),
                    self.start(corner),
                    self.precision.rounding,
                )
            };
            self.ring_from(edge).skip(1).all(is_inside)
        })
    }
}

/// Whether `point` is on the inner side of a line, or at most `margin` beyond it.
#[inline]
fn is_within(from: DVec2, to: DVec2, point: DVec2, margin: f64) -> bool {
    let turn = turn(from, to, point);
    (turn >= 0.0 && margin >= 0.0) || turn >= -margin * from.distance(to)
}

/// Whether `point` is clearly inside the circle through a counter-clockwise triangle.
#[inline]
fn is_in_circle([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let (a, b, c) = (a - point, b - point, c - point);
    let of_a = a.length_squared() * b.perp_dot(c);
    let of_b = b.length_squared() * c.perp_dot(a);
    let of_c = c.length_squared() * a.perp_dot(b);
    of_a + of_b + of_c > 1e-6 * (of_a.abs() + of_b.abs() + of_c.abs())
}
