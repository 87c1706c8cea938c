//! The triangle soup that a bake starts from.

mod validate;

use alloc::vec::Vec;

use glam::Vec3;

use crate::MeshError;
pub use validate::validate_triangles;

/// An indexed triangle mesh. Y is up, and a face is walkable from the side on which its corners run
/// counter-clockwise.
///
/// ```
/// use landmark_common::{TriMesh, Vec3};
///
/// let mesh = TriMesh::from_obj_str("v 0 0 0\nv 0 0 4\nv 3 0 4\nv 3 0 0\nf 1 2 3 4")?;
/// assert_eq!(mesh.tri_count, 2);
/// assert_eq!(mesh.calculate_bounds(), (Vec3::ZERO, Vec3::new(3.0, 0.0, 4.0)));
/// # Ok::<(), landmark_common::MeshError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "rcMeshLoaderObj")]
pub struct TriMesh {
    /// x, y and z of each vertex.
    pub vertices: Vec<f32>,
    /// Three vertex indices for each triangle.
    pub indices: Vec<u32>,
    /// `vertices.len() / 3`.
    pub vert_count: usize,
    /// `indices.len() / 3`.
    pub tri_count: usize,
}

impl TriMesh {
    /// A mesh of these arrays.
    ///
    /// # Errors
    /// Those of [`validate_triangles`].
    pub fn new(vertices: Vec<f32>, indices: Vec<u32>) -> Result<Self, MeshError> {
        validate_triangles(&vertices, &indices)?;
        Ok(Self::from_arrays(vertices, indices))
    }

    pub(crate) fn from_arrays(vertices: Vec<f32>, indices: Vec<u32>) -> Self {
        Self { vert_count: vertices.len() / 3, tri_count: indices.len() / 3, vertices, indices }
    }

    /// The position of each vertex.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone + '_ {
        self.vertices.as_chunks().0.iter().copied().map(Vec3::from_array)
    }

    /// The corners of each triangle. One with an index out of range is left out.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone + '_ {
        let corner = |i: u32| self.vertices.as_chunks().0.get(i as usize).copied().map(Vec3::from);
        let corners = move |&[a, b, c]: &[u32; 3]| Some([corner(a)?, corner(b)?, corner(c)?]);
        self.indices.as_chunks().0.iter().filter_map(corners)
    }

    /// The least and greatest corner of the box around all finite vertices; zero if there are none.
    #[doc(alias = "rcCalcBounds")]
    pub fn calculate_bounds(&self) -> (Vec3, Vec3) {
        crate::geometry::bounds(self.positions()).unwrap_or_default()
    }

    /// Reverses the winding, so that each face is walkable from its other side.
    pub fn flip(&mut self) {
        for [_, b, c] in self.indices.as_chunks_mut().0 {
            core::mem::swap(b, c);
        }
    }

    /// Moves each vertex to where `place` puts it. After a mirroring, call [`flip`](Self::flip).
    pub fn transform(&mut self, mut place: impl FnMut(Vec3) -> Vec3) {
        for vertex in self.vertices.as_chunks_mut().0 {
            *vertex = place(Vec3::from_array(*vertex)).to_array();
        }
    }

    /// Adds the triangles of another mesh after this one's.
    pub fn append(&mut self, other: &Self) {
        let first = u32::try_from(self.vertices.len() / 3).unwrap_or(u32::MAX);
        self.vertices.extend_from_slice(&other.vertices);
        self.indices.extend(other.indices.iter().map(|i| i.saturating_add(first)));
        self.vert_count = self.vertices.len() / 3;
        self.tri_count = self.indices.len() / 3;
    }

    /// Drops the vertices that no triangle uses, and keeps the order of the rest.
    pub(crate) fn remove_unused_vertices(&mut self) {
        let used = self.used_vertices();
        if !used.contains(&false) {
            return;
        }
        let mut kept = 0;
        let mut new_index = Vec::with_capacity(used.len());
        for (i, &used) in used.iter().enumerate() {
            new_index.push(kept as u32);
            if used {
                self.vertices.copy_within(i * 3..i * 3 + 3, kept * 3);
                kept += 1;
            }
        }
        self.vertices.truncate(kept * 3);
        self.vert_count = kept;
        for index in &mut self.indices {
            *index = new_index.get(*index as usize).copied().unwrap_or(u32::MAX);
        }
    }

    pub(crate) fn used_vertices(&self) -> Vec<bool> {
        let mut used = alloc::vec![false; self.vertices.len() / 3];
        for &index in &self.indices {
            if let Some(used) = used.get_mut(index as usize) {
                *used = true;
            }
        }
        used
    }
}
