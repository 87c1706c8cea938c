//! The sizes of a simple shape in, its triangles out. A mistake is kept for `validate` to report.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use landmark_common::{Placement, TriMesh};

use super::{Details, Geometry, Role, check_point};
use crate::{IntoVec3, Transform, Vec3};

/// Wound to face out. Bits 0, 1 and 2 of a corner's number say that it is high on x, y and z.
const BOX_TRIANGLES: [[u32; 3]; 12] = [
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

/// A heightmap's squares are listed in patches of so many columns and rows, so that each run of its
/// triangles lies in a small box.
const PATCH: [usize; 2] = [16, 8];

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

    /// Terrain through a grid of heights, which are listed row by row. The one in `column` and `row` lies
    /// at x = `column * spacing_x` and z = `row * spacing_z`. Mistakes are reported by
    /// [`validate`](Self::validate).
    pub fn heightmap(heights: impl AsRef<[f32]>, size: [usize; 2], spacing: [f32; 2]) -> Self {
        terrain(heights.as_ref(), size, spacing).map_or_else(Self::mistaken, Self::new)
    }

    /// It is solid unless all are sheets. Triangles share the corners that they have in common.
    pub(crate) fn of_triangles(triangles: &[[Vec3; 3]], mut roles: Vec<Role>) -> Self {
        let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
        let number_of = |corner: &Vec3| {
            *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.extend(corner.to_array());
                (vertices.len() / 3 - 1) as u32
            })
        };
        let indices = triangles.as_flattened().iter().map(number_of).collect();
        let solid = roles.iter().any(|role| !role.is_sheet);
        // Sheets alone are an ordinary mesh, which the caller may yet make solid.
        roles.iter_mut().for_each(|role| role.is_sheet &= solid);
        if roles.iter().all(|role| *role == Role::default()) {
            roles = Vec::new();
        }
        let of_mesh = |mesh: TriMesh| Self::of_parts(mesh.into(), Vec::new(), roles, Vec::new());
        mesh_of(vertices, indices).map_or_else(Self::mistaken, of_mesh).with_solid(solid)
    }

    /// Its mesh is not valid either, so that a stored copy is refused too.
    fn mistaken(problem: String) -> Self {
        let mesh = TriMesh { vertices: vec![f32::NAN], ..TriMesh::default() };
        let details = Details { problem: Some(problem), ..Details::default() };
        Self { details: Arc::new(details), ..Self::new(mesh) }
    }
}

fn terrain(
    heights: &[f32],
    [columns, rows]: [usize; 2],
    spacing: [f32; 2],
) -> Result<TriMesh, String> {
    if columns < 2 || rows < 2 || columns.checked_mul(rows) != Some(heights.len()) {
        return Err(format!(
            "the heightmap has {} heights for {columns} columns and {rows} rows; give one for each, \
             and at least 2 by 2",
            heights.len()
        ));
    }
    // Its triangles are numbered in 32 bits, and their corners too.
    if heights.len() > u32::MAX as usize / 6 {
        return Err(format!(
            "the heightmap has {} heights, which is too many; split it",
            heights.len()
        ));
    }
    if !spacing.iter().all(|step| step.is_finite() && *step > 0.0) {
        return Err(format!("spacing is {spacing:?}; give finite distances above 0"));
    }
    if let Some(at) = heights.iter().position(|height| !height.is_finite()) {
        let (column, row) = (at % columns, at / columns);
        return Err(format!(
            "the height in column {column} and row {row} is {}; give a finite one",
            heights[at]
        ));
    }
    let vertices = heights.iter().enumerate().flat_map(|(at, &height)| {
        [(at % columns) as f32 * spacing[0], height, (at / columns) as f32 * spacing[1]]
    });
    let mut indices = Vec::with_capacity(6 * (columns - 1) * (rows - 1));
    for first_row in (0..rows - 1).step_by(PATCH[1]) {
        for first_column in (0..columns - 1).step_by(PATCH[0]) {
            for row in (first_row..rows - 1).take(PATCH[1]) {
                for column in (first_column..columns - 1).take(PATCH[0]) {
                    let [near, far] = [row, row + 1].map(|row| (row * columns + column) as u32);
                    indices.extend([near, far, far + 1, near, far + 1, near + 1]);
                }
            }
        }
    }
    mesh_of(vertices.collect(), indices)
}

fn mesh_of(vertices: Vec<f32>, indices: Vec<u32>) -> Result<TriMesh, String> {
    TriMesh::new(vertices, indices).map_err(|error| error.to_string())
}
