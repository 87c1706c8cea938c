//! A plane in single precision, measured from the middle of one cell.

use fearless_simd::Simd;
use glam::{DVec2, Vec2, Vec3};

use crate::exact::convex::Plane;
use crate::lanes::{Floats, Points};

#[derive(Clone, Copy, Default)]
pub(super) struct CellPlane {
    /// In the cell's middle.
    pub(super) height: f32,
    pub(super) gradient: Vec2,
}

impl CellPlane {
    #[inline(always)]
    pub(super) fn new(plane: Plane, centre: DVec2) -> Self {
        Self { height: plane.height(centre) as f32, gradient: plane.gradient.as_vec2() }
    }

    pub(super) fn in_grid(self, centre: DVec2) -> Plane {
        Plane::through(centre.extend(self.height.into()), self.gradient.as_dvec2())
    }

    /// How far a point lies above it.
    #[inline(always)]
    pub(super) fn gap(self, point: Vec3) -> f32 {
        point.z - self.height - self.gradient.dot(point.truncate())
    }

    #[inline(always)]
    pub(super) fn gaps<S: Simd>(self, points: Points<S>) -> Floats<S> {
        points.y - self.height - (points.x * self.gradient.x + points.z * self.gradient.y)
    }
}
