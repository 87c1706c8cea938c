//! The conversion that lets every call take a point in the form that the caller has.

use glam::Vec3;

/// A point or vector: a [`Vec3`], a `[f32; 3]`, or a reference to either.
///
/// Arrays serve engines that are on another version of `glam`.
pub trait IntoVec3 {
    /// The point as a [`Vec3`].
    fn into_vec3(self) -> Vec3;
}

impl IntoVec3 for Vec3 {
    #[inline]
    fn into_vec3(self) -> Vec3 {
        self
    }
}

impl IntoVec3 for [f32; 3] {
    #[inline]
    fn into_vec3(self) -> Vec3 {
        Vec3::from_array(self)
    }
}

impl<T: IntoVec3 + Copy> IntoVec3 for &T {
    #[inline]
    fn into_vec3(self) -> Vec3 {
        (*self).into_vec3()
    }
}
