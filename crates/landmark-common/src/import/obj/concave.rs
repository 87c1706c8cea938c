//! Replaces the fans of concave faces, which cover ground that the face does not.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::cut::{Cutter, Excess, Place};
use crate::TriMesh;

/// A face of over three corners.
pub(super) struct Fan {
    /// The part of the mesh's indices that it was fanned into.
    pub(super) indices: Range<usize>,
    /// Where it is in the text.
    pub(super) offset: usize,
}

/// Triangulates each concave face anew, in its place, or returns one that is above a limit. `fans`
/// are in order, and all indices are in range.
pub(super) fn triangulate<'a>(
    mesh: &mut TriMesh,
    fans: &'a [Fan],
) -> Result<(), (&'a Fan, Excess)> {
    let (mut face, mut cutter) = (Face::default(), Cutter::new());
    let (mut indices, mut vertex_of_point) = (Vec::new(), Vec::new());
    let mut copied = 0;
    for fan in fans {
        face.project(&mesh.indices[fan.indices.clone()], mesh.vertices.as_chunks().0);
        if face.is_covered_by_fan() {
            continue;
        }
        let (places, triangles) = cutter.cut(&face.outline).map_err(|excess| (fan, excess))?;
        vertex_of_point.clear();
        vertex_of_point.extend(places.map(|place| face.vertex_at(place, &mut mesh.vertices)));
        indices.extend_from_slice(&mesh.indices[copied..fan.indices.start]);
        indices.extend(triangles.iter().map(|&point| vertex_of_point[point as usize]));
        copied = fan.indices.end;
    }
    if copied > 0 {
        indices.extend_from_slice(&mesh.indices[copied..]);
        (mesh.vert_count, mesh.tri_count) = (mesh.vertices.len() / 3, indices.len() / 3);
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

    /// The index of the vertex at a place on the outline. One that is no corner is added.
    fn vertex_at(&self, place: Place, vertices: &mut Vec<f32>) -> u32 {
        let (from, share) = match place {
            Place::Corner(corner) => return self.corners[corner],
            Place::OnEdge { from, share } => (from, share),
        };
        let points = vertices.as_chunks().0;
        let [start, end] = [from, (from + 1) % self.corners.len()]
            .map(|corner| Vec3::from_array(points[self.corners[corner] as usize]).as_dvec3());
        let index = points.len() as u32;
        vertices.extend((start + (end - start) * share).as_vec3().to_array());
        index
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
