//! The detail mesh: triangles that follow the ground's height inside each polygon.
//!
//! [`fit`] makes each polygon's surface, from heights that a [`cursor`] reads and with a
//! [`triangulation`] that grows. Under `compat`, [`recast`] does instead.

mod build;
mod cursor;
mod fit;
mod inner_samples;
mod recast;
mod triangulation;

use alloc::vec::Vec;

use landmark_common::Vec3;

pub(crate) use build::{Detailer, Fitted, Sampling};

/// A height surface for each polygon of a [`PolyMesh`](crate::PolyMesh), in world units.
#[doc(alias = "rcPolyMeshDetail")]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolyMeshDetail {
    /// Where each polygon's vertices and triangles end.
    ends: Vec<[u32; 2]>,
    pub(crate) vertices: Vec<Vec3>,
    triangles: Vec<[u8; 4]>,
}

/// The detail surface of one polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubMesh<'a> {
    /// The polygon's corners, then the samples that were added.
    pub vertices: &'a [Vec3],
    /// Three indices into `vertices`, then flags: bits 0, 2 and 4 say that the first, second and
    /// third edge lie on the polygon's outline.
    pub triangles: &'a [[u8; 4]],
}

impl PolyMeshDetail {
    /// The number of sub-meshes: one a polygon.
    pub fn mesh_count(&self) -> usize {
        self.ends.len()
    }

    /// The number of vertices, polygons' corners included.
    pub fn vert_count(&self) -> usize {
        self.vertices.len()
    }

    /// The number of triangles.
    pub fn tri_count(&self) -> usize {
        self.triangles.len()
    }

    /// The vertices of all sub-meshes, one after another.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles of all sub-meshes, one after another. See [`SubMesh::triangles`].
    pub fn triangles(&self) -> &[[u8; 4]] {
        &self.triangles
    }

    /// The surface of polygon `index`.
    pub fn sub_mesh(&self, index: usize) -> Option<SubMesh<'_>> {
        (index < self.ends.len()).then(|| self.slice(index))
    }

    /// The surface of each polygon, in order.
    pub fn sub_meshes(&self) -> impl ExactSizeIterator<Item = SubMesh<'_>> + Clone {
        (0..self.ends.len()).map(|index| self.slice(index))
    }

    fn slice(&self, index: usize) -> SubMesh<'_> {
        let start = index.checked_sub(1).map_or([0, 0], |before| self.ends[before]);
        let range = |kind: usize| start[kind] as usize..self.ends[index][kind] as usize;
        SubMesh { vertices: &self.vertices[range(0)], triangles: &self.triangles[range(1)] }
    }

    /// Makes a sub-mesh of what was pushed since the last one.
    fn end_sub_mesh(&mut self) {
        self.ends.push([self.vertices.len() as u32, self.triangles.len() as u32]);
    }

    pub(crate) fn add_sub_mesh(&mut self, vertices: &[Vec3], triangles: &[[u8; 4]]) {
        self.vertices.extend_from_slice(vertices);
        self.triangles.extend_from_slice(triangles);
        self.end_sub_mesh();
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let (vertices, triangles) = (self.vertices.len() as u32, self.triangles.len() as u32);
        self.ends.extend(other.ends.iter().map(|[v, t]| [v + vertices, t + triangles]));
        self.vertices.extend_from_slice(&other.vertices);
        self.triangles.extend_from_slice(&other.triangles);
    }
}
