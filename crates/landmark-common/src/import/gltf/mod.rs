//! glTF 2.0 and GLB: the default scene in, its triangles in world space out.
//!
//! The `gltf` crate parses the container and the JSON. Its accessor readers trust the file and
//! panic on a damaged one, so the bytes are read here, with every range checked.

mod accessor;
mod document;
mod inverted;
mod primitive;
mod scene;

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::string::String;
use alloc::vec::Vec;

use glam::DMat4;

use super::source::Source;
use crate::{MeshError, TriMesh, validate_triangles};
use document::Document;
use inverted::Part;
use scene::Placement;

/// The most triangles, and the most vertices, in a scene. Instancing lets a small file ask for more
/// than any machine holds.
const MAX_ELEMENTS: u64 = 100_000_000;

pub(super) fn read(bytes: &[u8], nodes: &[String], source: Source) -> Result<TriMesh, MeshError> {
    let document = Document::parse(bytes, source)?;
    let placements = scene::placements(&document, nodes)?;
    let mut level = reserve(&document, &placements)?;
    let parts = place_all(&document, &placements, &mut level)?;
    if level.tri_count == 0 {
        return Err(MeshError::NoFaces { vertex_count: level.vert_count });
    }
    validate_triangles(&level.vertices, &level.indices)?;
    inverted::turn_solids(&mut level, &parts);
    Ok(level)
}

/// Adds every instance to `level`. Each mesh is read once.
fn place_all(
    document: &Document,
    placements: &[Placement],
    level: &mut TriMesh,
) -> Result<Vec<Part>, MeshError> {
    let (mut meshes, mut parts) = (BTreeMap::new(), Vec::new());
    for placement in placements {
        let &mut (ref mesh, inverted) = match meshes.entry(placement.mesh) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mesh = primitive::read_mesh(document, placement.mesh)?;
                let inverted = primitive::is_double_sided(document, placement.mesh)?
                    && inverted::is_inside_out(&mesh);
                entry.insert((mesh, inverted))
            }
        };
        if mesh.tri_count > 0 {
            placement.for_each_instance(document, |matrix| {
                let (first, mirrored) = (level.indices.len(), matrix.determinant() < 0.0);
                level.append(&placed(mesh, matrix, mirrored));
                parts.push(Part { indices: first..level.indices.len(), mirrored, inverted });
            })?;
        }
    }
    Ok(parts)
}

/// An empty mesh with room for the whole scene, whose size is known before any of it is read.
fn reserve(document: &Document, placements: &[Placement]) -> Result<TriMesh, MeshError> {
    let mut sizes = BTreeMap::new();
    let mut total = [0_u64; 2];
    for placement in placements {
        let size = match sizes.entry(placement.mesh) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(primitive::mesh_size(document, placement.mesh)?),
        };
        let instances = placement.instance_count(document)?.max(1);
        total = [0, 1].map(|k| total[k].saturating_add(size[k].saturating_mul(instances)));
    }
    let [vertices, triangles] = total;
    let (count, mut level) = (vertices.max(triangles), TriMesh::default());
    if count > MAX_ELEMENTS
        || level.vertices.try_reserve_exact(vertices as usize * 3).is_err()
        || level.indices.try_reserve_exact(triangles as usize * 3).is_err()
    {
        return Err(MeshError::SceneTooLarge { count, max: MAX_ELEMENTS });
    }
    Ok(level)
}

fn placed(mesh: &TriMesh, matrix: DMat4, mirrored: bool) -> TriMesh {
    let mut mesh = mesh.clone();
    mesh.transform(|p| matrix.transform_point3(p.as_dvec3()).as_vec3());
    // A mirror turns faces inside out, and the format says that their front stays outside.
    if mirrored {
        mesh.flip();
    }
    mesh
}

fn invalid(detail: impl Into<String>) -> MeshError {
    MeshError::InvalidGltf { detail: detail.into() }
}
