//! Turns a glTF mesh's lists, strips and fans into triangles. Points and lines are skipped.

use alloc::format;
use alloc::vec::Vec;

use glam::DMat4;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh};

use super::document::Document;
use super::pose::{self, Joint};
use super::{accessor, invalid};
use crate::{MeshError, Sides, TriMesh};

/// Triangles, and the sides of each.
#[derive(Clone, Default)]
pub(super) struct Faces {
    pub(super) mesh: TriMesh,
    pub(super) sides: Vec<Sides>,
}

impl Faces {
    pub(super) fn append(&mut self, other: &Self) {
        self.mesh.append(&other.mesh);
        self.sides.extend_from_slice(&other.sides);
    }

    pub(super) fn placed(mut self, matrix: DMat4) -> Self {
        self.mesh.transform(|p| matrix.transform_point3(p.as_dvec3()).as_vec3());
        // A mirror turns faces inside out, and the format says that their front stays outside.
        if matrix.determinant() < 0.0 {
            self.mesh.flip();
        }
        self
    }
}

/// A primitive that has faces.
pub(super) struct Surface<'a> {
    pub(super) primitive: &'a Primitive,
    mesh: Index<Mesh>,
    mode: Mode,
    positions: Index<Accessor>,
}

pub(super) fn surfaces<'a>(
    document: &'a Document,
    mesh: Index<Mesh>,
) -> Result<impl Iterator<Item = Surface<'a>>, MeshError> {
    let surface = move |primitive: &'a Primitive| match primitive.mode {
        Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => {
            let positions = *primitive.attributes.get(&Valid(Semantic::Positions))?;
            Some(Surface { primitive, mesh, mode, positions })
        }
        _ => None,
    };
    Ok(document.get(mesh, "mesh")?.primitives.iter().filter_map(surface))
}

impl Surface<'_> {
    /// At most how many vertices and triangles it has.
    pub(super) fn size(&self, document: &Document) -> Result<[u64; 2], MeshError> {
        let count = |accessor| document.get(accessor, "accessor").map(|a: &Accessor| a.count.0);
        let corners = count(self.primitive.indices.unwrap_or(self.positions))?;
        let triangles = if self.mode == Mode::Triangles { corners / 3 } else { corners };
        Ok([count(self.positions)?, triangles])
    }

    /// Its faces: in world space if it is given `joints`, and else in its node's.
    pub(super) fn read(
        &self,
        document: &Document,
        morph_weights: &[f32],
        joints: Option<&[Joint]>,
    ) -> Result<Faces, MeshError> {
        let mut positions = accessor::read::<3>(document, self.positions)?;
        pose::morph(document, self.primitive, morph_weights, &mut positions)?;
        let mirrored = match joints {
            Some(joints) => pose::skin(document, self.primitive, joints, &mut positions)?,
            None => Vec::new(),
        };
        let corners: Vec<u32> = match self.primitive.indices {
            Some(indices) => {
                accessor::read(document, indices)?.iter().map(|&[i]| i as u32).collect()
            }
            None => (0..positions.len() as u32).collect(),
        };
        let vertices = positions.as_flattened().iter().map(|&v| v as f32).collect();
        let mut mesh = TriMesh::new(vertices, triangles(self.mode, corners))
            .map_err(|error| invalid(format!("mesh {}: {error}", self.mesh)))?;
        for [first, second, third] in mesh.indices.as_chunks_mut().0 {
            if mirrored.get(*first as usize) == Some(&true) {
                core::mem::swap(second, third);
            }
        }
        mesh.remove_unused_vertices();
        let is_double_sided = document.is_double_sided(self.primitive.material);
        let sides = if is_double_sided { Sides::Both } else { Sides::Front };
        Ok(Faces { sides: alloc::vec![sides; mesh.tri_count], mesh })
    }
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
