//! Points in plan view, in double precision.
//!
//! Products of differences of nearby single-precision coordinates are exact here, so the side of a
//! line that a corner is on never depends on rounding, however far from the origin it is.

use core::ops::{Add, Mul, Sub};

use crate::Vec3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Point {
    x: f64,
    z: f64,
}

impl Point {
    #[inline]
    pub(super) fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    /// Positive if `other` points to the right of this.
    #[inline]
    pub(super) fn cross(self, other: Self) -> f64 {
        self.z * other.x - self.x * other.z
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    #[inline]
    pub(super) fn distance(self, other: Self) -> f64 {
        let squared = (other - self).dot(other - self);
        #[cfg(feature = "std")]
        return squared.sqrt();
        #[cfg(not(feature = "std"))]
        return libm::sqrt(squared);
    }

    /// The mirror image in the line through `a` and `b`.
    #[inline]
    pub(super) fn mirrored(self, a: Self, b: Self) -> Self {
        let along = b - a;
        self - Self::new(along.z, -along.x) * (2.0 * along.cross(self - a) / along.dot(along))
    }
}

impl From<Vec3> for Point {
    #[inline]
    fn from(point: Vec3) -> Self {
        Self::new(point.x.into(), point.z.into())
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}
