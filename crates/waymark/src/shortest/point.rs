//! Points in plan view, in double precision.
//!
//! Products of differences of nearby single-precision coordinates are exact here, so the side of a
//! line that a corner is on never depends on rounding, however far from the origin it is.

use core::ops::{Add, Mul, Sub};

use crate::Vec3;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Point {
    x: f64,
    z: f64,
}

impl Point {
    pub(super) const ZERO: Self = Self { x: 0.0, z: 0.0 };

    #[inline]
    pub(super) fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    /// Positive if `other` points to the right of this.
    #[inline]
    pub(super) fn cross(self, other: Self) -> f64 {
        self.z * other.x - self.x * other.z
    }

    /// Whether it is to the right of the line through the origin along `line`, or within `slack` of that.
    #[inline(always)]
    pub(super) fn is_right_of(self, line: Self, slack: f64) -> bool {
        let aside = line.cross(self);
        (aside >= 0.0) | (aside * aside <= slack * slack * line.dot(line))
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

    #[inline]
    pub(super) fn length(self) -> f64 {
        Self::ZERO.distance(self)
    }

    #[inline(always)]
    pub(super) fn to_array(self) -> [f32; 2] {
        [self.x as f32, self.z as f32]
    }

    /// The point of the world at this height.
    #[inline]
    pub(super) fn with_y(self, y: f32) -> Vec3 {
        Vec3::new(self.x as f32, y, self.z as f32)
    }

    /// The mirror image in the line through `a` and `b`.
    #[inline]
    pub(super) fn mirrored(self, a: Self, b: Self) -> Self {
        let along = b - a;
        self - Self::new(along.z, -along.x) * (2.0 * along.cross(self - a) / along.dot(along))
    }
}

impl From<[f32; 2]> for Point {
    #[inline(always)]
    fn from([x, z]: [f32; 2]) -> Self {
        Self::new(x.into(), z.into())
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
