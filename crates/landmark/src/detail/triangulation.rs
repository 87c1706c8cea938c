//! A Delaunay triangulation of one polygon that grows a vertex at a time, by splitting a triangle and
//! flipping edges (Lawson, "Software for C1 surface interpolation", 1977).
//!
//! All tests are on the vertices as they will be stored, in world units. A split or a flip that would
//! make a triangle flat or upside down is not made, so the triangles always tile the polygon.

use alloc::vec::Vec;

use landmark_common::Vec3;
use landmark_common::geometry::upward_area2;

/// Triangles hold their indices in bytes, and a tile counts them in one.
const MAX_TRIANGLES: usize = 255;
const MAX_VERTICES: usize = 255;

/// What lies across an edge of the polygon.
const OUTSIDE: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// In the mesh's cells.
    pub(super) cell: Vec3,
    pub(super) world: Vec3,
    /// A bit for each edge of the polygon that it lies on.
    pub(super) edges: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub(super) corners: [u8; 3],
    /// The triangle across the edge from each corner to the next.
    across: [u8; 3],
    /// Set whenever its corners change.
    pub(super) is_new: bool,
}

impl Triangle {
    fn new(corners: [u8; 3], across: [u8; 3]) -> Self {
        Self { corners, across, is_new: true }
    }

    /// The same triangle, starting with the edge `first`.
    fn turned(self, first: usize) -> Self {
        let turn = |items: [u8; 3]| [0, 1, 2].map(|i| items[(first + i) % 3]);
        Self { corners: turn(self.corners), across: turn(self.across), ..self }
    }

    /// Its corners, and flags for the edges on the outline, as a sub-mesh holds them.
    pub(super) fn flagged(&self) -> [u8; 4] {
        let ([a, b, c], [ab, bc, ca]) = (self.corners, self.across.map(|t| u8::from(t == OUTSIDE)));
        [a, b, c, ab | bc << 2 | ca << 4]
    }
}

#[derive(Default)]
pub(super) struct Triangulation {
    pub(super) vertices: Vec<Vertex>,
    pub(super) triangles: Vec<Triangle>,
    /// Triangles whose edges may have to flip.
    unchecked: Vec<u8>,
}

impl Triangulation {
    /// Starts again with a fan over the corners of a convex polygon.
    pub(super) fn start(&mut self, corners: impl Iterator<Item = Vertex>) {
        self.vertices.clear();
        self.vertices.extend(corners);
        let count = self.vertices.len() as u8 - 2;
        self.triangles.clear();
        self.triangles.extend((0..count).map(|index| {
            let next = if index + 1 < count { index + 1 } else { OUTSIDE };
            let previous = index.checked_sub(1).unwrap_or(OUTSIDE);
            Triangle::new([0, index + 1, index + 2], [previous, OUTSIDE, next])
        }));
    }

    /// Turns the fan into a Delaunay triangulation.
    pub(super) fn relax(&mut self) {
        self.unchecked.extend(0..self.triangles.len() as u8);
        self.flip_until_delaunay();
    }

    pub(super) fn is_full(&self) -> bool {
        self.triangles.len() + 2 > MAX_TRIANGLES || self.vertices.len() == MAX_VERTICES
    }

    /// Adds a vertex on the outline, just after the vertex `before`. Returns its index, unless it was
    /// left out.
    pub(super) fn insert_on_outline(&mut self, before: u8, vertex: Vertex) -> Option<u8> {
        let (index, old) = self.triangles.iter().zip(0..).find_map(|(triangle, index)| {
            let is_next =
                |&i: &usize| triangle.corners[i] == before && triangle.across[i] == OUTSIDE;
            (0..3).find(is_next).map(|edge| (index, triangle.turned(edge)))
        })?;
        let (Triangle { corners: [a, b, c], across: [_, bc, ca], .. }, added) =
            (old, self.triangles.len() as u8);
        let new = self.push_if_sound(vertex, &[[b, c], [c, a]])?;
        self.triangles[usize::from(index)] = Triangle::new([a, new, c], [OUTSIDE, added, ca]);
        self.triangles.push(Triangle::new([new, b, c], [OUTSIDE, bc, index]));
        self.redirect(bc, index, added);
        self.unchecked.extend([index, added]);
        self.flip_until_delaunay();
        Some(new)
    }

    /// Adds a vertex inside the triangle `near` or one beside it, unless it lies in none of them.
    pub(super) fn insert_inside(&mut self, near: u8, vertex: Vertex) {
        let [first, second, third] = self.triangles[usize::from(near)].across;
        for index in [near, first, second, third].into_iter().filter(|&index| index != OUTSIDE) {
            let Triangle { corners: [a, b, c], across: [ab, bc, ca], .. } =
                self.triangles[usize::from(index)];
            let Some(new) = self.push_if_sound(vertex, &[[a, b], [b, c], [c, a]]) else { continue };
            let [on_bc, on_ca] = [0, 1].map(|i| self.triangles.len() as u8 + i);
            self.triangles[usize::from(index)] = Triangle::new([a, b, new], [ab, on_bc, on_ca]);
            self.triangles.push(Triangle::new([b, c, new], [bc, on_ca, index]));
            self.triangles.push(Triangle::new([c, a, new], [ca, index, on_bc]));
            self.redirect(bc, index, on_bc);
            self.redirect(ca, index, on_ca);
            self.unchecked.extend([index, on_bc, on_ca]);
            return self.flip_until_delaunay();
        }
    }

    /// Adds `vertex` if it makes a sound triangle with each of `edges`.
    fn push_if_sound(&mut self, vertex: Vertex, edges: &[[u8; 2]]) -> Option<u8> {
        let new = self.vertices.len() as u8;
        self.vertices.push(vertex);
        if edges.iter().all(|&[from, to]| self.is_sound([from, to, new])) {
            return Some(new);
        }
        self.vertices.pop();
        None
    }

    /// Whether it faces up, and does not lie along one edge of the polygon, where only rounding
    /// would give it an area.
    fn is_sound(&self, corners: [u8; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| &self.vertices[usize::from(corner)]);
        a.edges & b.edges & c.edges == 0 && upward_area2([a.world, b.world, c.world]) > 0.0
    }

    /// Makes the triangle `neighbor` border `new` where it bordered `old`.
    fn redirect(&mut self, neighbor: u8, old: u8, new: u8) {
        let triangle = self.triangles.get_mut(usize::from(neighbor));
        if let Some(across) = triangle.and_then(|t| t.across.iter_mut().find(|t| **t == old)) {
            *across = new;
        }
    }

    fn flip_until_delaunay(&mut self) {
        while let Some(index) = self.unchecked.pop() {
            if let Some(other) = (0..3).find_map(|edge| self.flip_if_due(index, edge)) {
                self.unchecked.extend([index, other]);
            }
        }
    }

    /// Returns the other triangle if the two have changed:
    ///
    /// ```text
    ///      c            c
    ///     / \          /|\
    ///    a---b   ->   a | b
    ///     \ /          \|/
    ///      d            d
    /// ```
    #[inline]
    fn flip_if_due(&mut self, index: u8, edge: usize) -> Option<u8> {
        let Triangle { corners: [a, b, c], across: [other, bc, ca], .. } =
            self.triangles[usize::from(index)].turned(edge);
        let facing = self.triangles.get(usize::from(other))?;
        let Triangle { corners: [_, _, d], across: [_, ad, db], .. } =
            facing.turned(facing.corners.iter().position(|&corner| corner == b)?);
        if !(self.is_in_circle([a, b, c], d)
            && self.is_sound([a, d, c])
            && self.is_sound([d, b, c]))
        {
            return None;
        }
        self.triangles[usize::from(index)] = Triangle::new([a, d, c], [ad, other, ca]);
        self.triangles[usize::from(other)] = Triangle::new([d, b, c], [db, bc, index]);
        self.redirect(ad, other, index);
        self.redirect(bc, index, other);
        Some(other)
    }

    /// Whether `point` is inside the circle round a triangle, by more than rounding could explain.
    /// Four points on one circle would otherwise flip for ever.
    #[inline]
    fn is_in_circle(&self, corners: [u8; 3], point: u8) -> bool {
        let world = |vertex: u8| self.vertices[usize::from(vertex)].world.as_dvec3();
        let [a, b, c] = corners.map(|corner| (world(corner) - world(point)).with_y(0.0));
        let term = |apex: glam::DVec3, from: glam::DVec3, to: glam::DVec3| {
            apex.length_squared() * (from.z * to.x - from.x * to.z)
        };
        let size = a.length_squared() + b.length_squared() + c.length_squared();
        term(a, b, c) + term(b, c, a) + term(c, a, b) > 1e-13 * size * size
    }
}
