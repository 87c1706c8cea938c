//! The space of a ledge, in which every lane runs along one axis.
//!
//! ```text
//!      z, outward
//!      ^   |   |   |      lanes
//!      |   |   |   |
//!      o=============> x, along the ledge        y stays the world's height
//!         the mesh
//! ```

use crate::bounds::Bounds;
use crate::{Vec3, plan};

/// The x of the first of some lanes, and of the last.
pub(super) type Span = [f32; 2];

pub(super) type Triangle = [Vec3; 3];

#[derive(Clone, Copy)]
pub(super) struct Frame {
    origin: Vec3,
    along: Vec3,
    pub outward: Vec3,
}

/// A triangle of the level in a frame.
pub(super) struct Face {
    pub corners: Triangle,
    pub bounds: Bounds,
}

/// A straight way out from a ledge. Both ends are on the mesh, in the frame, and have the same x.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub start: Vec3,
    pub end: Vec3,
}

#[inline]
pub(super) fn bounds_of(&[a, b, c]: &Triangle) -> Bounds {
    Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
}

impl Frame {
    /// That of a piece of border from `start` to `end`. `None` if it has no length.
    pub(super) fn along(start: Vec3, end: Vec3) -> Option<Self> {
        let along = (end - start).with_y(0.0).try_normalize()?;
        Some(Self { origin: start.with_y(0.0), along, outward: -plan::inward_normal(start, end) })
    }

    /// The same, with its origin this far outward.
    pub(super) fn moved_out(self, distance: f32) -> Self {
        Self { origin: self.origin + self.outward * distance, ..self }
    }

    /// That of a single lane from `start` to `end`.
    pub(super) fn towards(start: Vec3, end: Vec3) -> Option<Self> {
        let outward = (end - start).with_y(0.0).try_normalize()?;
        Some(Self { origin: start.with_y(0.0), along: Vec3::Y.cross(outward), outward })
    }

    #[inline]
    pub(super) fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        Vec3::new(plan::dot(offset, self.along), point.y, plan::dot(offset, self.outward))
    }

    pub(super) fn world(&self, point: Vec3) -> Vec3 {
        (self.origin + (self.along * point.x + self.outward * point.z)).with_y(point.y)
    }

    /// The box in the world around one in the frame.
    pub(super) fn world_bounds(&self, Bounds { min, max }: Bounds) -> Bounds {
        Bounds::of([min, min.with_x(max.x), max.with_x(min.x), max].map(|at| self.world(at)))
    }
}

impl Lane {
    /// The lane at `x`, on the line through two others.
    pub(super) fn between([first, last]: [Self; 2], x: f32) -> Self {
        let width = last.start.x - first.start.x;
        let share = if width > 0.0 { (x - first.start.x) / width } else { 0.0 };
        let at = |a, b| plan::lerp(a, b, share).with_x(x);
        Self { start: at(first.start, last.start), end: at(first.end, last.end) }
    }

    pub(super) fn x(&self) -> f32 {
        self.start.x
    }

    /// In plan view.
    pub(super) fn length(&self) -> f32 {
        self.end.z
    }
}
