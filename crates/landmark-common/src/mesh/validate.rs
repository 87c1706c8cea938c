//! The check that every consumer of vertex and index arrays makes before it trusts them.

use crate::MeshError;

/// Checks that both arrays hold whole triples, that every index names a vertex, and that every
/// vertex in use is finite. A vertex that no triangle uses may hold anything.
///
/// # Errors
/// The first fault, with the triangle or vertex that has it.
pub fn validate_triangles(vertices: &[f32], indices: &[u32]) -> Result<(), MeshError> {
    let (points, []) = vertices.as_chunks::<3>() else {
        return Err(MeshError::VertexArrayNotTripled { len: vertices.len() });
    };
    let (triangles, []) = indices.as_chunks::<3>() else {
        return Err(MeshError::IndexArrayNotTripled { len: indices.len() });
    };
    // Folds with no early exit compile to vector code, so sound input costs two quick sweeps.
    let highest = indices.iter().fold(0, |highest, &i| i.max(highest));
    let finite = vertices.iter().fold(true, |finite, v| finite & v.is_finite());
    if finite && (highest as usize) < points.len() {
        return Ok(());
    }
    triangles.iter().try_for_each(|&triangle| validate_triangle(points, triangle))
}

fn validate_triangle(points: &[[f32; 3]], [i0, i1, i2]: [u32; 3]) -> Result<(), MeshError> {
    for index in [i0, i1, i2].map(|i| i as usize) {
        let Some(&position) = points.get(index) else {
            let vertex_count = points.len();
            return Err(MeshError::TriangleIndexOutOfBounds { i0, i1, i2, vertex_count });
        };
        if !position.iter().all(|v| v.is_finite()) {
            return Err(MeshError::NonFiniteVertex { index, position });
        }
    }
    Ok(())
}
