//! The sizes of a simple shape in, its triangles out. A mistake is kept for `validate` to report.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use landmark_common::{Placement, TriMesh};

use super::{Details, Geometry, check_point};
use crate::{IntoVec3, Transform};

/// Wound to face out. Bits 0, 1 and 2 of a corner's number say that it is high on x, y and z.
pub(crate) const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
    [0, 1, 5],
    [0, 5, 4],
    [2, 6, 7],
    [2, 7, 3],
    [0, 2, 3],
    [0, 3, 1],
    [4, 5, 7],
    [4, 7, 6],
];

impl Geometry {
    /// The solid box from its least corner to its greatest. Mistakes are reported by
    /// [`validate`](Self::validate).
    pub fn cuboid(min: impl IntoVec3, max: impl IntoVec3) -> Self {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        let mesh = check_point("min", min).and(check_point("max", max)).and_then(|()| {
            if let Some((axis, _)) =
                ["x", "y", "z"].iter().zip(0..).find(|&(_, at)| min[at] > max[at])
            {
                return Err(format!("min {min} is above max {max} on {axis}; swap them there"));
            }
            let corners = Placement::of(&Transform::default()).corners(min, max);
            let vertices = corners.iter().flat_map(|corner| corner.to_array()).collect();
            mesh_of(vertices, BOX_TRIANGLES.as_flattened().into())
        });
        mesh.map_or_else(Self::mistaken, Self::new).with_solid(true)
    }

    /// Its mesh is not valid either, so that a stored copy is refused too.
    fn mistaken(problem: String) -> Self {
        let mesh = TriMesh { vertices: vec![f32::NAN], ..TriMesh::default() };
        let details = Details { problem: Some(problem), ..Details::default() };
        Self { details: Arc::new(details), ..Self::new(mesh) }
    }
}

fn mesh_of(vertices: Vec<f32>, indices: Vec<u32>) -> Result<TriMesh, String> {
    TriMesh::new(vertices, indices).map_err(|error| error.to_string())
}
