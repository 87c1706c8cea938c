//! Bounds, areas, grid sizing, the convex hull and ray casts. Plan-view functions ignore y.

mod hull;
mod ray;

use glam::Vec3;

use crate::{IntoVec3, TriMesh};
pub use hull::convex_hull_xz;
pub(crate) use ray::intersect_in_doubles;
pub use ray::{RayHit, intersect_ray_triangle};

/// The least and greatest corner of the box around the finite points; `None` if there are none.
#[doc(alias = "rcCalcBounds")]
pub fn bounds(points: impl IntoIterator<Item = impl IntoVec3>) -> Option<(Vec3, Vec3)> {
    let finite = points.into_iter().map(IntoVec3::into_vec3).filter(|p| p.is_finite());
    finite.map(|p| (p, p)).reduce(|(min, max), (p, _)| (min.min(p), max.max(p)))
}

/// Whether two boxes, each given by its least and its greatest corner, have a point in common.
#[inline]
pub fn boxes_touch(a: (Vec3, Vec3), b: (Vec3, Vec3)) -> bool {
    (a.0.cmple(b.1) & b.0.cmple(a.1)).all()
}

/// How many cells span a box along x and along z, each rounded to the nearest whole number.
/// A count that `i32` cannot hold saturates; an inverted box or NaN gives 0.
#[doc(alias = "rcCalcGridSize")]
pub fn grid_size(min: impl IntoVec3, max: impl IntoVec3, cell_size: f32) -> [i32; 2] {
    let size = max.into_vec3() - min.into_vec3();
    [size.x, size.z].map(|length| ((length / cell_size + 0.5) as i32).max(0))
}

/// The area of a triangle in space.
pub fn triangle_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// The area inside an outline as seen from above: positive if it is wound to face up.
pub fn polygon_area_xz(outline: &[Vec3]) -> f32 {
    let turns = outline.windows(2).map(|edge| upward_area2([outline[0], edge[0], edge[1]]));
    (turns.fold(0.0, |sum, turn| sum + turn) / 2.0) as f32
}

/// Twice a triangle's area from above, positive if it faces up. Doubles make the sign reliable far
/// from the origin.
///
/// ```
/// use landmark_common::{Vec3, geometry::upward_area2};
///
/// assert_eq!(upward_area2([Vec3::ZERO, Vec3::Z, Vec3::X]), 1.0);
/// assert_eq!(upward_area2([Vec3::ZERO, Vec3::X, Vec3::Z]), -1.0);
/// ```
#[inline]
pub fn upward_area2([a, b, c]: [Vec3; 3]) -> f64 {
    let from_a = |point: Vec3, axis: usize| f64::from(point[axis]) - f64::from(a[axis]);
    from_a(b, 2) * from_a(c, 0) - from_a(b, 0) * from_a(c, 2)
}

impl TriMesh {
    /// The area of all triangles together.
    pub fn surface_area(&self) -> f32 {
        self.triangles().fold(0.0, |sum, triangle| sum + f64::from(triangle_area(triangle))) as f32
    }
}
