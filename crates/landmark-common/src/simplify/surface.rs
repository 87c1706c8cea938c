//! A welded triangle mesh that knows the faces around each vertex, and can collapse an edge.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use glam::{DVec3, Vec3};

use crate::TriMesh;

/// A collapse costs the square of this, so a vertex with more faces waits until it has lost some.
const MAX_FACES_AT_VERTEX: usize = 64;

pub(super) struct Surface {
    /// The centre of the bounds. Measuring from it keeps errors precise far from the origin.
    centre: DVec3,
    vertices: Vec<Vec3>,
    /// `None` once collapsed.
    faces: Vec<Option<[u32; 3]>>,
    faces_at: Vec<Vec<u32>>,
    face_count: usize,
}

impl Surface {
    /// Joins the vertices that share a position: exporters split them at every seam of a texture.
    pub(super) fn weld(mesh: &TriMesh) -> Self {
        let (mut ids, mut vertices) = (BTreeMap::new(), Vec::new());
        let mut id = |p: Vec3| {
            *ids.entry((p + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(p);
                vertices.len() as u32 - 1
            })
        };
        let faces = mesh.triangles().map(|corners| corners.map(&mut id));
        let faces: Vec<_> =
            faces.filter(|[a, b, c]| a != b && b != c && a != c).map(Some).collect();
        let mut faces_at = vec![Vec::new(); vertices.len()];
        for (i, face) in faces.iter().flatten().enumerate() {
            face.iter().for_each(|&v| faces_at[v as usize].push(i as u32));
        }
        let (min, max) = crate::geometry::bounds(&vertices).unwrap_or_default();
        let centre = min.as_dvec3().midpoint(max.as_dvec3());
        Self { centre, vertices, face_count: faces.len(), faces, faces_at }
    }

    pub(super) fn into_mesh(self) -> TriMesh {
        let vertices = self.vertices.iter().flat_map(Vec3::to_array).collect();
        let mut mesh = TriMesh::from_arrays(vertices, self.faces().flatten().collect());
        mesh.remove_unused_vertices();
        mesh
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn face_count(&self) -> usize {
        self.face_count
    }

    pub(super) fn position(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize].as_dvec3() - self.centre
    }

    /// The face's normal, twice its area long.
    pub(super) fn normal(&self, face: [u32; 3]) -> DVec3 {
        let [a, b, c] = face.map(|v| self.position(v));
        (b - a).cross(c - a)
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().flatten().copied()
    }

    fn faces_around(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> {
        self.faces_at[vertex as usize].iter().filter_map(|&face| self.faces[face as usize])
    }

    pub(super) fn faces_on_edge(&self, a: u32, b: u32) -> usize {
        let fewer = self.faces_at[a as usize].len() < self.faces_at[b as usize].len();
        let (a, b) = if fewer { (a, b) } else { (b, a) };
        self.faces_around(a).filter(|face| face.contains(&b)).count()
    }

    pub(super) fn is_crowded(&self, vertex: u32) -> bool {
        self.faces_at[vertex as usize].len() > MAX_FACES_AT_VERTEX
    }

    pub(super) fn neighbors(&self, vertex: u32) -> Vec<u32> {
        let mut all: Vec<_> =
            self.faces_around(vertex).flatten().filter(|&v| v != vertex).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Whether moving `from` onto its neighbour `to` keeps the surface's topology and turns no face
    /// over.
    pub(super) fn can_collapse(&self, from: u32, to: u32) -> bool {
        !self.is_crowded(to) && self.keeps_facing(from, to) && self.keeps_topology(from, to)
    }

    fn keeps_facing(&self, from: u32, to: u32) -> bool {
        self.faces_around(from).filter(|face| !face.contains(&to)).all(|face| {
            let before = self.normal(face).normalize_or_zero();
            let after = self.normal(face.map(|v| if v == from { to } else { v }));
            before == DVec3::ZERO || before.dot(after.normalize_or_zero()) > 0.25
        })
    }

    /// The link condition of Dey, Edelsbrunner, Guha and Nekhayev (1999): the ends may share no
    /// neighbour but the far corners of the edge's own faces. A rim counts as one more neighbour.
    fn keeps_topology(&self, from: u32, to: u32) -> bool {
        let (around_from, around_to) = (self.neighbors(from), self.neighbors(to));
        let shared = around_from.iter().filter(|v| around_to.binary_search(v).is_ok()).count();
        let on_rim = |v: u32, around: &[u32]| around.len() != self.faces_at[v as usize].len();
        let shared_rim = usize::from(on_rim(from, &around_from) && on_rim(to, &around_to));
        let faces = self.faces_on_edge(from, to);
        // A lone triangle or a tetrahedron would vanish.
        let is_last = around_from.len() == shared + 1 && around_to.len() == shared + 1;
        shared == faces && shared + shared_rim <= 2 && !is_last
    }

    pub(super) fn collapse(&mut self, from: u32, to: u32) {
        for index in core::mem::take(&mut self.faces_at[from as usize]) {
            let slot = &mut self.faces[index as usize];
            let Some(face) = slot.take() else { continue };
            if face.contains(&to) {
                face.iter().for_each(|&v| self.faces_at[v as usize].retain(|&f| f != index));
                self.face_count -= 1;
            } else {
                *slot = Some(face.map(|v| if v == from { to } else { v }));
                self.faces_at[to as usize].push(index);
            }
        }
    }
}
