//! glTF 2.0 and GLB: the default scene in, its triangles in world space out.
//!
//! The `gltf` crate parses the JSON. Its accessor readers trust the file and panic on a damaged
//! one, so the bytes are read here, with every range checked.

mod accessor;
mod container;
mod document;
mod pose;
mod primitive;
mod scene;

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::string::String;
use alloc::vec::Vec;

use glam::DMat4;

use super::references::References;
use crate::{MeshError, Sides, TriMesh, validate_triangles};
use document::Document;
use pose::Skins;
use primitive::{Faces, surfaces};
use scene::Placement;

/// The most triangles, and the most vertices, in a scene. Instancing lets a small file ask for more
/// than any machine holds.
const MAX_ELEMENTS: u64 = 100_000_000;

/// The triangles and, if any is double-sided, the sides of each.
pub(super) fn read(
    bytes: &[u8],
    nodes: &[String],
    references: &mut References,
) -> Result<(TriMesh, Vec<Sides>), MeshError> {
    let document = Document::parse(bytes, references)?;
    let placements = scene::placements(&document, nodes)?;
    let mut level = reserve(&document, &placements)?;
    place_all(&document, &placements, &mut level)?;
    let Faces { mesh, sides } = level;
    if mesh.tri_count == 0 {
        return Err(MeshError::NoFaces { vertex_count: mesh.vert_count });
    }
    validate_triangles(&mesh.vertices, &mesh.indices)?;
    Ok((mesh, if sides.contains(&Sides::Both) { sides } else { Vec::new() }))
}

/// Adds every instance to `level`. A mesh is read once for all the nodes that do not pose it.
fn place_all(
    document: &Document,
    placements: &[Placement],
    level: &mut Faces,
) -> Result<(), MeshError> {
    let (mut at_rest, mut skins) = (BTreeMap::new(), Skins::default());
    for placement in placements {
        let posed;
        let faces = match at_rest.entry(placement.mesh) {
            _ if is_posed(placement) => {
                posed = read_mesh(document, placement, &mut skins)?;
                &posed
            }
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(read_mesh(document, placement, &mut skins)?),
        };
        let to_world = if placement.skin.is_some() { DMat4::IDENTITY } else { placement.to_world };
        if faces.mesh.tri_count > 0 {
            placement.for_each_instance(document, |instance| {
                level.append(&faces.clone().placed(to_world * instance));
            })?;
        }
    }
    Ok(())
}

fn is_posed(placement: &Placement) -> bool {
    placement.skin.is_some() || placement.morph_weights.iter().any(|&weight| weight != 0.0)
}

/// A mesh in its node's pose. One with a skin comes in world space, since its joints place it and
/// its node does not. Any other comes in its node's space.
fn read_mesh(
    document: &Document,
    placement: &Placement,
    skins: &mut Skins,
) -> Result<Faces, MeshError> {
    let mut faces = Faces::default();
    for surface in surfaces(document, placement.mesh)? {
        let read = |joints| surface.read(document, placement.morph_weights, joints);
        let has_joints = pose::joint_sets(surface.primitive).next().is_some();
        faces.append(&match placement.skin {
            Some(skin) if has_joints => read(Some(skins.joints(document, skin)?))?,
            Some(_) => read(None)?.placed(placement.to_world),
            None => read(None)?,
        });
    }
    Ok(faces)
}

/// An empty mesh with room for the whole scene, whose size is known before any of it is read.
fn reserve(document: &Document, placements: &[Placement]) -> Result<Faces, MeshError> {
    let add = |total: &mut u64, size: u64, times: u64| {
        *total = total.saturating_add(size.saturating_mul(times));
    };
    let (mut vertices, mut triangles, mut steps) = (0, 0, 0);
    for placement in placements {
        // Even an empty primitive takes a step, at each node and for each of its morph targets.
        let primitives = document.get(placement.mesh, "mesh")?.primitives.len();
        add(&mut steps, primitives as u64, 1 + placement.morph_weights.len() as u64);
        if steps > MAX_ELEMENTS {
            break;
        }
        let instances = placement.instance_count(document)?.max(1);
        for surface in surfaces(document, placement.mesh)? {
            let [own_vertices, own_triangles] = surface.size(document)?;
            add(&mut vertices, own_vertices, instances);
            add(&mut triangles, own_triangles, instances);
            // Each morph target and each set of joints is another pass over the vertices.
            let passes = pose::active_targets(surface.primitive, placement.morph_weights).count()
                + placement.skin.map_or(0, |_| pose::joint_sets(surface.primitive).count());
            add(&mut steps, own_vertices, passes as u64);
        }
    }
    let (count, mut level) = (vertices.max(triangles).max(steps), Faces::default());
    if count > MAX_ELEMENTS
        || level.mesh.vertices.try_reserve_exact(vertices as usize * 3).is_err()
        || level.mesh.indices.try_reserve_exact(triangles as usize * 3).is_err()
        || level.sides.try_reserve_exact(triangles as usize).is_err()
    {
        return Err(MeshError::SceneTooLarge { count, max: MAX_ELEMENTS });
    }
    Ok(level)
}

fn invalid(detail: impl Into<String>) -> MeshError {
    MeshError::InvalidGltf { detail: detail.into() }
}
