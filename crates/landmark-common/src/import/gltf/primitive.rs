//! Turns a glTF mesh's lists, strips and fans into triangles. Points and lines are skipped.

use alloc::format;
use alloc::vec::Vec;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Material, Mesh};

use super::document::Document;
use super::{accessor, invalid};
use crate::{MeshError, TriMesh};

/// A primitive that has faces.
struct Surface {
    mode: Mode,
    positions: Index<Accessor>,
    indices: Option<Index<Accessor>>,
    material: Option<Index<Material>>,
}

/// At most how many vertices and triangles a mesh has.
pub(super) fn mesh_size(document: &Document, mesh: Index<Mesh>) -> Result<[u64; 2], MeshError> {
    let count = |accessor| document.get(accessor, "accessor").map(|a: &Accessor| a.count.0);
    surfaces(document, mesh)?.try_fold([0_u64; 2], |[vertices, triangles], surface| {
        let corners = count(surface.indices.unwrap_or(surface.positions))?;
        let faces = if surface.mode == Mode::Triangles { corners / 3 } else { corners };
        Ok([vertices.saturating_add(count(surface.positions)?), triangles.saturating_add(faces)])
    })
}

pub(super) fn read_mesh(document: &Document, index: Index<Mesh>) -> Result<TriMesh, MeshError> {
    let mut mesh = TriMesh::default();
    for surface in surfaces(document, index)? {
        let positions = accessor::read::<3>(document, surface.positions)?;
        let corners: Vec<u32> = match surface.indices {
            Some(indices) => {
                accessor::read(document, indices)?.iter().map(|&[i]| i as u32).collect()
            }
            None => (0..positions.len() as u32).collect(),
        };
        let vertices = positions.as_flattened().iter().map(|&v| v as f32).collect();
        let mut part = TriMesh::new(vertices, triangles(surface.mode, corners))
            .map_err(|error| invalid(format!("mesh {index}: {error}")))?;
        part.remove_unused_vertices();
        mesh.append(&part);
    }
    Ok(mesh)
}

/// Whether a viewer shows all of the mesh from behind too.
pub(super) fn is_double_sided(document: &Document, mesh: Index<Mesh>) -> Result<bool, MeshError> {
    Ok(surfaces(document, mesh)?.all(|surface| document.is_double_sided(surface.material)))
}

fn surfaces(
    document: &Document,
    mesh: Index<Mesh>,
) -> Result<impl Iterator<Item = Surface>, MeshError> {
    let surface = |primitive: &Primitive| match primitive.mode {
        Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => {
            let positions = *primitive.attributes.get(&Valid(Semantic::Positions))?;
            Some(Surface {
                mode,
                positions,
                indices: primitive.indices,
                material: primitive.material,
            })
        }
        _ => None,
    };
    Ok(document.get(mesh, "mesh")?.primitives.iter().filter_map(surface))
}

fn triangles(mode: Mode, c: Vec<u32>) -> Vec<u32> {
    let triangle = |i: usize| match mode {
        Mode::TriangleFan => [c[0], c[i - 1], c[i]],
        _ if i.is_multiple_of(2) => [c[i - 2], c[i - 1], c[i]],
        _ => [c[i - 2], c[i], c[i - 1]],
    };
    // Exporters join strips with triangles that repeat a corner.
    let has_area = |&[a, b, c]: &[u32; 3]| a != b && b != c && a != c;
    match mode {
        Mode::Triangles => c,
        _ => (2..c.len()).map(triangle).filter(has_area).flatten().collect(),
    }
}
