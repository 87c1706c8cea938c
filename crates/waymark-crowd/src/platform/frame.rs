//! Between a platform's own coordinates and the world's.
//!
//! Points follow the whole pose, so feet stay on a deck that rolls. Velocities and facings are horizontal
//! in both, so they follow only its yaw.

use landmark_common::{Placement, Transform, Vec2};

use crate::Vec3;
use crate::flat::flat;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame {
    pub placement: Placement,
    /// Where its x axis points, as seen from above.
    yaw: Vec2,
}

impl Default for Frame {
    fn default() -> Self {
        Self::world()
    }
}

impl Frame {
    pub(crate) fn world() -> Self {
        Self::of(&Transform::default())
    }

    pub(crate) fn of(pose: &Transform) -> Self {
        let placement = Placement::of(pose);
        Self { placement, yaw: flat(placement.turn(Vec3::X)).normalize_or(Vec2::X) }
    }

    #[inline]
    pub(crate) fn to_world(self, point: Vec3) -> Vec3 {
        self.placement.place(point)
    }

    #[inline]
    pub(crate) fn to_local(self, point: Vec3) -> Vec3 {
        self.placement.unplace(point)
    }

    #[inline]
    pub(crate) fn turn_to_world(self, direction: Vec2) -> Vec2 {
        self.yaw.rotate(direction)
    }

    #[inline]
    pub(crate) fn turn_to_local(self, direction: Vec2) -> Vec2 {
        Vec2::new(self.yaw.x, -self.yaw.y).rotate(direction)
    }

    /// The angle of the turn that takes one to the other, in degrees.
    pub(crate) fn degrees_from(&self, other: &Self) -> f32 {
        // Over the three axes, the squares of the distances that a turn moves them add up to 8 sin²(angle / 2).
        let moved = |axis| self.placement.turn(axis).distance_squared(other.placement.turn(axis));
        let sum: f32 = Vec3::AXES.map(moved).iter().sum();
        2.0 * libm::asinf(libm::sqrtf(sum / 8.0).min(1.0)).to_degrees()
    }
}
