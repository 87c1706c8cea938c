//! A wasm module that only loads a mesh and finds paths, to measure its size.

use waymark::{NavMesh, NavMeshQuery, QueryFilter};

/// The coordinates of the waypoints between two points of a mesh file, or what went wrong.
#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub fn find_path(file: &[u8], start: &[f32], end: &[f32]) -> Result<Vec<f32>, String> {
    let point = |point: &[f32]| <[f32; 3]>::try_from(point).map_err(|error| error.to_string());
    path_in(file, point(start)?, point(end)?).map_err(|error| error.to_string())
}

fn path_in(file: &[u8], start: [f32; 3], end: [f32; 3]) -> waymark::Result<Vec<f32>> {
    let mesh = NavMesh::from_binary_bytes(file)?;
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    let ((from, start), (to, end)) = (query.snap(start, &filter)?, query.snap(end, &filter)?);
    let corridor = query.find_path(from, to, start, end, &filter)?;
    Ok(query.find_straight_path(start, end, &corridor)?.iter().flat_map(|p| p.to_array()).collect())
}
