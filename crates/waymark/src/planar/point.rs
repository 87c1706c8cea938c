//! Points in the plane, and where they lie in a `NavMesh`.

use super::Vec2;
use crate::{IntoVec3, Vec3};

/// A point in the plane: a [`Vec2`], a `[f32; 2]`, or a reference to either.
pub trait IntoVec2 {
    /// The point as a [`Vec2`].
    fn into_vec2(self) -> Vec2;
}

impl IntoVec2 for Vec2 {
    #[inline]
    fn into_vec2(self) -> Vec2 {
        self
    }
}

impl IntoVec2 for [f32; 2] {
    #[inline]
    fn into_vec2(self) -> Vec2 {
        Vec2::from_array(self)
    }
}

impl<T: IntoVec2 + Copy> IntoVec2 for &T {
    #[inline]
    fn into_vec2(self) -> Vec2 {
        (*self).into_vec2()
    }
}

/// Where a point lies in [the converted mesh](super::CellMesh::to_nav_mesh): (x, y) is (x, 0, y).
pub fn to_world(point: impl IntoVec2) -> Vec3 {
    let Vec2 { x, y } = point.into_vec2();
    Vec3::new(x, 0.0, y)
}

/// The inverse of [`to_world`], for waypoints and agents' positions.
pub fn to_plane(point: impl IntoVec3) -> Vec2 {
    let point = point.into_vec3();
    Vec2::new(point.x, point.z)
}
