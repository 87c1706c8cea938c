//! A line with a radius: what capsules and cylinders are made from.

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use landmark_common::math::sqrt;

use crate::{Result, Vec3, check};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rod {
    pub(super) start: Vec3,
    pub(super) end: Vec3,
    pub(super) radius: f32,
}

impl Rod {
    pub(super) fn validate(&self) -> Result<()> {
        check::position("start", self.start)?;
        check::position("end", self.end)?;
        check::non_negative("radius", self.radius)
    }

    /// One of no length stands upright.
    pub(super) fn axis(&self) -> Vec3 {
        (self.end - self.start).normalize_or(Vec3::Y)
    }

    /// How many sides a polygon in its circle needs, to lie at most `tolerance` inside that.
    pub(super) fn sides(&self, tolerance: f32) -> u16 {
        // A side of a regular polygon lies about r (π / n)² / 2 inside its circle.
        (PI * sqrt(self.radius / (2.0 * tolerance)) + 1.0).clamp(8.0, 1024.0) as u16
    }

    /// From its line to the corners of that polygon, wound to face along it.
    pub(super) fn ring(&self, sides: u16) -> Vec<Vec3> {
        let across = self.axis().any_orthonormal_vector();
        let corner = |side: u16| {
            let (sin, cos) = libm::sincosf(TAU * f32::from(side) / f32::from(sides));
            (across * cos + self.axis().cross(across) * sin) * self.radius
        };
        (0..sides).map(corner).collect()
    }

    pub(super) fn bounds(&self, reach: Vec3) -> (Vec3, Vec3) {
        (self.start.min(self.end) - reach, self.start.max(self.end) + reach)
    }
}
