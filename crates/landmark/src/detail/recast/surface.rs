//! The detail surface of one polygon while it is made, in world units from the mesh's corner.

use alloc::vec::Vec;

use landmark_common::math::sqrt;
use landmark_common::{Vec2, Vec3};

use crate::PolyMesh;
use crate::outline::{after, edges, squared_distance_to_segment};
use crate::poly_mesh::Poly;

/// Triangles hold their indices in bytes, and a tile counts both in one.
pub(super) const MAX_VERTICES: usize = 127;
const MAX_TRIANGLES: usize = 255;

#[derive(Default)]
pub(super) struct Surface {
    /// The polygon's corners, then the samples on its edges, then those inside.
    pub(super) vertices: Vec<Vec3>,
    pub(super) corner_count: usize,
    /// For each vertex, a bit for each edge of the polygon that it lies on. Bit `i` is the edge
    /// that ends at corner `i`.
    sides: Vec<u16>,
    /// The vertices of the outline, in order.
    pub(super) hull: Vec<u8>,
    pub(super) triangles: Vec<[u8; 3]>,
}

#[inline]
pub(super) fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

impl Surface {
    pub(super) fn start(&mut self, poly: &Poly, mesh: &PolyMesh) {
        let cell = Vec3::new(mesh.cs(), mesh.ch(), mesh.cs());
        let count = poly.corners().len();
        self.vertices.clear();
        self.vertices.extend(
            poly.corners().iter().map(|&corner| {
                Vec3::from(mesh.vertices[usize::from(corner)].map(f32::from)) * cell
            }),
        );
        self.corner_count = count;
        self.hull.clear();
        self.triangles.clear();
    }

    pub(super) fn corners(&self) -> &[Vec3] {
        &self.vertices[..self.corner_count]
    }

    /// The vertices in the world. The surface lies one cell above the spans.
    pub(super) fn place(&self, poly: &Poly, mesh: &PolyMesh, world: &mut Vec<Vec3>) {
        let shift = mesh.frame.bmin.with_y(mesh.frame.bmin.y + mesh.ch());
        world.clear();
        world.extend(self.vertices.iter().map(|&vertex| vertex + shift));
        for (placed, &corner) in world.iter_mut().zip(poly.corners()) {
            *placed = mesh.position(corner.into()).with_y(placed.y);
        }
    }

    /// Whether every edge has a corner at least `width` away from it.
    pub(super) fn is_wider_than(&self, width: f32) -> bool {
        let corners = self.corners();
        (0..corners.len()).map(|from| (from, after(from, corners.len()))).all(|(from, to)| {
            let others = (0..corners.len()).filter(|&other| other != from && other != to);
            let distances = others.map(|other| {
                squared_distance_to_segment(
                    plan(corners[other]),
                    plan(corners[from]),
                    plan(corners[to]),
                )
            });
            sqrt(distances.fold(0.0, f32::max)) >= width
        })
    }

    /// Recast puts a vertex on an edge if it is within a millimetre, which far from the origin is
    /// less than a float can tell.
    pub(super) fn find_sides(&mut self, world: &[Vec3]) {
        const NEAR: f32 = 0.001;
        crate::buffer::refill(&mut self.sides, world.len(), 0);
        for (side, (from, to)) in edges(&world[..self.corner_count]).enumerate() {
            for (sides, &vertex) in self.sides.iter_mut().zip(world) {
                *sides |= u16::from(
                    squared_distance_to_segment(plan(vertex), plan(from), plan(to)) < NEAR * NEAR,
                ) << side;
            }
        }
    }

    pub(super) fn flagged_triangles(&self) -> impl Iterator<Item = [u8; 4]> {
        let on_outline =
            |a: u8, b: u8| u8::from(self.sides[usize::from(a)] & self.sides[usize::from(b)] != 0);
        let flagged = move |&[a, b, c]: &[u8; 3]| {
            [a, b, c, on_outline(a, b) | on_outline(b, c) << 2 | on_outline(c, a) << 4]
        };
        self.triangles.iter().take(MAX_TRIANGLES).map(flagged)
    }
}
