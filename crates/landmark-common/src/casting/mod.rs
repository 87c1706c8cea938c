//! A segment and many shapes in, how far along it the first of them is out.
//!
//! Boxes only rule shapes out, with room for rounding. So no result depends on how a tree was built.

mod box_tree;

use glam::{DVec3, Vec3, Vec3A};

use crate::Placement;
use crate::geometry::intersect_in_doubles;
pub use box_tree::BoxTree;

/// The least and the greatest corner of a box.
pub type Extent = (Vec3, Vec3);

/// A segment that is ready to be cast. Places on it are shares of its length, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Where it starts.
    pub start: DVec3,
    /// From there to its end.
    pub along: DVec3,
    /// The start as it is measured against a box's least corner, and against its greatest. They differ
    /// from it by what rounding can do, which makes each box that much larger.
    padded_starts: [Vec3A; 2],
    inverse_along: Vec3A,
}

impl Segment {
    /// The one between two points.
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self::between(start.as_dvec3(), end.as_dvec3())
    }

    fn between(start: DVec3, end: DVec3) -> Self {
        let along = end - start;
        let padding = start.abs().max(end.abs()) * f64::from(8.0 * f32::EPSILON) + 1e-9;
        Self {
            start,
            along,
            padded_starts: [start + padding, start - padding].map(|at| at.as_vec3().into()),
            // A finite inverse never makes a NaN of a distance of 0.
            inverse_along: along
                .recip()
                .clamp(DVec3::splat(-1e28), DVec3::splat(1e28))
                .as_vec3()
                .into(),
        }
    }

    /// The same segment in the own space of something that is scaled and then placed.
    #[must_use]
    pub fn before(&self, placement: &Placement, scale: Vec3) -> Self {
        let [start, end] = [self.start, self.start + self.along]
            .map(|point| placement.take_back(point) / scale.as_dvec3());
        Self::between(start, end)
    }

    /// The point at a share of its length.
    pub fn point_at(&self, share: f64) -> Vec3 {
        (self.start + self.along * share).as_vec3()
    }

    /// Where it enters a box or a little earlier, unless that is beyond `limit`.
    #[inline(always)]
    pub fn enters(&self, (min, max): Extent, limit: f64) -> Option<f32> {
        let to_min = (Vec3A::from(min) - self.padded_starts[0]) * self.inverse_along;
        let to_max = (Vec3A::from(max) - self.padded_starts[1]) * self.inverse_along;
        let enter = to_min.min(to_max).max(Vec3A::ZERO).max_element();
        let leave = to_min.max(to_max).min(Vec3A::splat(limit as f32)).min_element();
        (enter <= leave).then_some(enter)
    }

    /// Where it meets a triangle, from either side.
    #[inline]
    pub fn meets_triangle(&self, triangle: [Vec3; 3]) -> Option<f64> {
        intersect_in_doubles(self.start, self.along, triangle).filter(|&share| share <= 1.0)
    }
}
