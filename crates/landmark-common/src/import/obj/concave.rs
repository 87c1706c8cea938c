//! Replaces the fans of concave faces, which cover ground that the face does not, by ear clipping.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::ears;
use crate::TriMesh;

/// The most corners in a concave face. Ear clipping takes quadratic time or worse on a tangled one.
pub(super) const MAX_CORNERS: usize = 8192;

/// A face of over three corners.
pub(super) struct Fan {
    /// The part of the mesh's indices that it was fanned into.
    pub(super) indices: Range<usize>,
    /// Where it is in the text.
    pub(super) offset: usize,
}

impl Fan {
    pub(super) fn corner_count(&self) -> usize {
        self.indices.len() / 3 + 2
    }
}

/// Triangulates each concave face anew, in its place, or returns one that has too many corners.
/// `fans` are in order, and all indices are in range.
pub(super) fn triangulate<'a>(mesh: &mut TriMesh, fans: &'a [Fan]) -> Result<(), &'a Fan> {
    let mut face = Face::default();
    let mut indices = Vec::new();
    let mut copied = 0;
    for fan in fans {
        face.project(&mesh.indices[fan.indices.clone()], mesh.vertices.as_chunks().0);
        if face.is_covered_by_fan() {
            continue;
        }
        if fan.corner_count() > MAX_CORNERS {
            return Err(fan);
        }
        indices.extend_from_slice(&mesh.indices[copied..fan.indices.start]);
        indices.extend(ears::clip(&face.outline).as_flattened().iter().map(|&at| face.corners[at]));
        copied = fan.indices.end;
    }
    if copied > 0 {
        indices.extend_from_slice(&mesh.indices[copied..]);
        mesh.tri_count = indices.len() / 3;
        mesh.indices = indices;
    }
    Ok(())
}

/// One face, seen from its front.
#[derive(Default)]
struct Face {
    corners: Vec<u32>,
    /// Where each corner lies in the plane, from the first. They run counter-clockwise.
    outline: Vec<DVec2>,
}

impl Face {
    fn project(&mut self, fan: &[u32], vertices: &[[f32; 3]]) {
        self.corners.clear();
        self.corners.extend(fan.iter().take(2).chain(fan.iter().skip(2).step_by(3)));
        let position = |i: u32| Vec3::from_array(vertices[i as usize]).as_dvec3();
        let origin = position(self.corners[0]);
        let offset = |i: u32| position(i) - origin;
        let normal: DVec3 = self.corners.windows(2).map(|e| offset(e[0]).cross(offset(e[1]))).sum();
        let axis = normal.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
        self.outline.clear();
        self.outline
            .extend(self.corners.iter().map(|&i| offset(i)).map(|p| DVec2::new(p[u], p[v])));
    }

    /// A fan is right when none of its triangles faces backwards. Corners along a straight edge
    /// give slivers of either sign, which do not count.
    fn is_covered_by_fan(&self) -> bool {
        const SLIVER: f64 = 1e-5;
        let areas = self.outline.windows(2).map(|edge| edge[0].perp_dot(edge[1]));
        let (forwards, backwards) =
            areas.fold((0.0, 0.0), |(f, b), area| (f + area.max(0.0), b - area.min(0.0)));
        backwards <= forwards * SLIVER
    }
}
