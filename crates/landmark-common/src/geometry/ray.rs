//! Rays against triangles, by the signed volumes that the ray makes with each edge.
//!
//! Two triangles compute the same volume, negated, for an edge that they share. So a ray through
//! the edge hits at least one, where Möller and Trumbore's test can slip between them.

use glam::{DVec3, Vec3};

use crate::{IntoVec3, TriMesh};

/// Where a segment first meets a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the segment, from 0 to 1.
    pub t: f32,
    /// The point of the hit.
    pub position: Vec3,
    /// The unit normal of the triangle's front.
    pub normal: Vec3,
}

/// The `t` of 0 or more at which `origin + t * direction` meets a triangle, from either side.
/// Edges and corners count; a ray in the triangle's plane does not.
pub fn intersect_ray_triangle(
    origin: impl IntoVec3,
    direction: impl IntoVec3,
    triangle: [Vec3; 3],
) -> Option<f32> {
    intersect(origin.into_vec3(), direction.into_vec3(), triangle)
}

fn intersect(origin: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> Option<f32> {
    let t = intersect_in_doubles(origin.as_dvec3(), direction.as_dvec3(), triangle)? as f32;
    t.is_finite().then_some(t)
}

#[inline]
pub(crate) fn intersect_in_doubles(
    origin: DVec3,
    direction: DVec3,
    triangle: [Vec3; 3],
) -> Option<f64> {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - origin);
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(direction));
    let inside = sides.iter().all(|&s| s >= 0.0) || sides.iter().all(|&s| s <= 0.0);
    if !inside {
        return None;
    }
    let normal = (b - a).cross(c - a);
    let t = a.dot(normal) / direction.dot(normal);
    (t >= 0.0 && t.is_finite()).then_some(t)
}

impl TriMesh {
    /// The first hit on the segment from `start` to `end`, on either side of a triangle.
    /// It tries every triangle, which suits picking with a mouse but not a query each frame.
    #[doc(alias = "raycastMesh")]
    pub fn raycast(&self, start: impl IntoVec3, end: impl IntoVec3) -> Option<RayHit> {
        let start = start.into_vec3();
        let direction = end.into_vec3() - start;
        let hits =
            self.triangles().filter_map(|tri| Some((intersect(start, direction, tri)?, tri)));
        let (t, [a, b, c]) = hits.filter(|hit| hit.0 <= 1.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        Some(RayHit { t, position: start + direction * t, normal })
    }
}
