//! The ground plane, in which all steering happens. A `Vec2` holds x and z.

use landmark_common::{Vec2, Vec3};

#[inline]
pub(crate) fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

#[inline]
pub(crate) fn raised(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

/// The point of a segment that is nearest to the origin.
#[inline]
pub(crate) fn nearest_to_origin(start: Vec2, end: Vec2) -> Vec2 {
    let along = end - start;
    start + along * (-start.dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0)
}

/// The unit vector at an angle, the same on every platform.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}
