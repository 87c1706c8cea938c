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
use super::subdivision::{Beyond, Subdivision};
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
            let ear_by = |(height, clearance)| {
                self.ring_from(edge).find(|&tip| self.is_ear(tip, height, clearance))
            };
            let rounding = self.precision.rounding;
            // Only a polygon without area has no ear at all.
            let tip = [(rounding, rounding), (0.0, rounding), (0.0, 0.0)]
                .into_iter()
                .find_map(ear_by)
                .unwrap_or(edge);
            let (before, after) = (self.edges[tip].previous, self.edges[tip].next);
            self.split_face(before, after);
            edge = self.edges[after].next;
        }
    }

    /// Whether the corner where `tip` starts can be cut off, as a triangle that has more than this
    /// `height` and keeps this `clearance` from all other corners.
    fn is_ear(&self, tip: usize, height: f64, clearance: f64) -> bool {
        let (before, after) = (self.edges[tip].previous, self.edges[tip].next);
        let [a, b, c] = [before, tip, after].map(|edge| self.start(edge));
        let base = a.distance(c);
        // Rounding can put a corner that touches a side a hair outside it.
        let is_within =
            |from: DVec2, to: DVec2, p| turn(from, to, p) >= -clearance * from.distance(to);
        // A ring that has a bridge comes to some points twice.
        let is_in_the_way = |p| {
            turn(c, a, p) >= -clearance * base
                && is_within(a, b, p)
                && is_within(b, c, p)
                && ![a, b, c].contains(&p)
        };
        let mut others = self.ring_from(self.edges[after].next).take_while(|&edge| edge != before);
        turn(a, b, c) > height * base && !others.any(|edge| is_in_the_way(self.start(edge)))
    }

    /// The twin of an edge that is a diagonal.
    fn across_diagonal(&self, edge: usize) -> Option<usize> {
        let twin = self.twin(edge)?;
        let (ours, theirs) = (self.face_of(edge)?, self.face_of(twin)?);
        let is_same_ground = ours.base == theirs.base && ours.tag == theirs.tag;
        (is_same_ground && self.edges[edge].face != self.edges[twin].face).then_some(twin)
    }

    /// Each diagonal once.
    fn diagonals(&self) -> Vec<usize> {
        let is_first = |&edge: &usize| self.twin(edge).is_some_and(|twin| edge < twin);
        let all = (0..self.edges.len())
            .filter(is_first)
            .filter(|&edge| self.across_diagonal(edge).is_some());
        let mut diagonals = Vec::with_capacity(self.faces.len());
        diagonals.extend(all);
        diagonals
    }

    /// A line that crosses the very tip of a face leaves two vertices next to each other.
    fn collapse_tiny_edges(&mut self) {
        let limit = self.precision.snap * self.precision.snap / 4.0;
        for edge in 0..self.edges.len() {
            let is_new = |edge: usize| self.edges[edge].origin >= self.first_new_point;
            let next = self.edges[edge].next;
            if (is_new(edge) || is_new(next))
                && self.face_of(edge).is_some()
                && self.start(edge).distance_squared(self.start(next)) < limit
            {
                // The older vertex stays, unless only the newer is on the tile's border.
                let [older, newer] = if self.edges[edge].origin < self.edges[next].origin {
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
        let mut is_examined = alloc::vec![false; self.points.len()];
        while edge < self.edges.len() {
            let vertex = self.edges[edge].origin;
            if vertex >= self.first_new_point
                && !is_examined[vertex]
                && self.face_of(edge).is_some()
            {
                is_examined[vertex] = true;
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
            let [ours, theirs] = [edge, twin].map(|edge| self.edges[edge]);
            let [a, b, c, d] = [edge, twin, ours.previous, theirs.previous].map(|e| self.start(e));
            let has_area = |tip| turn(c, tip, d).abs() > self.precision.rounding * c.distance(d);
            if is_in_circle([a, b, c], d)
                && turn(c, a, d) > 0.0
                && turn(d, b, c) > 0.0
                && has_area(a)
                && has_area(b)
            {
                self.flip(edge, twin);
                doubtful.extend([ours.previous, ours.next, theirs.previous, theirs.next]);
                budget -= 1;
            }
        }
    }

    /// The longest diagonals go first.
    fn merge_triangles(&mut self, diagonals: &[usize]) {
        let length = |edge| self.start(edge).distance_squared(self.end(edge));
        let mut diagonals: Vec<_> = diagonals.iter().map(|&edge| (length(edge), edge)).collect();
        diagonals.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, edge) in diagonals {
            if let Some(twin) = self.across_diagonal(edge)
                && self.stays_convex(edge, twin)
                && self.stays_convex(twin, edge)
                && self.ring_from(edge).chain(self.ring_from(twin)).count() - 2 <= MAX_CORNERS
            {
                self.join_faces(edge, twin);
            }
        }
    }

    /// Whether the face of `twin` lies within the lines of the two edges beside `edge`.
    fn stays_convex(&self, edge: usize, twin: usize) -> bool {
        [self.edges[edge].previous, self.edges[edge].next].into_iter().all(|beside| {
            let (from, to) = (self.start(beside), self.end(beside));
            let margin = self.precision.rounding * from.distance(to);
            self.ring_from(twin).skip(2).all(|corner| turn(from, to, self.start(corner)) >= -margin)
        })
    }
}

/// Whether `point` is clearly inside the circle through a counter-clockwise triangle.
fn is_in_circle(triangle: [DVec2; 3], point: DVec2) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let terms = [
        a.length_squared() * b.perp_dot(c),
        b.length_squared() * c.perp_dot(a),
        c.length_squared() * a.perp_dot(b),
    ];
    terms.iter().sum::<f64>() > 1e-6 * terms.iter().map(|term| term.abs()).sum::<f64>()
}
