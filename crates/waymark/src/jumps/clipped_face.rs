//! The part of a triangle that lies in some range of heights, and the lanes that it blocks.

use super::frame::{Face, Span};
use crate::bounds::Bounds;
use crate::{Vec3, plan};

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Y = 1,
    Z = 2,
}

/// A triangle, clipped by up to five planes (Sutherland and Hodgman, 1974).
#[derive(Clone, Copy)]
pub(super) struct ClippedFace {
    corners: [Vec3; 8],
    len: usize,
}

impl ClippedFace {
    pub(super) fn of(face: &Face) -> Self {
        let mut corners = [Vec3::ZERO; 8];
        corners[..3].copy_from_slice(&face.corners);
        Self { corners, len: 3 }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.corners[..self.len].iter().copied())
    }

    #[inline]
    pub(super) fn keep_above(&mut self, axis: Axis, limit: f32) {
        self.keep(|point| point[axis as usize] - limit);
    }

    #[inline]
    pub(super) fn keep_below(&mut self, axis: Axis, limit: f32) {
        self.keep(|point| limit - point[axis as usize]);
    }

    /// Keeps the part where `depth` is not negative.
    #[inline]
    fn keep(&mut self, depth: impl Fn(Vec3) -> f32) {
        if self.corners[..self.len].iter().all(|&corner| depth(corner) >= 0.0) {
            return;
        }
        let whole = *self;
        self.len = 0;
        for (from, to) in whole.edges() {
            let (here, there) = (depth(from), depth(to));
            if here >= 0.0 {
                self.push(from);
            }
            if (here >= 0.0) != (there >= 0.0) {
                self.push(plan::lerp(from, to, here / (here - there)));
            }
        }
    }

    #[inline]
    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let before = |corner: usize| corner.checked_sub(1).unwrap_or(self.len - 1);
        (0..self.len).map(move |corner| (self.corners[before(corner)], self.corners[corner]))
    }

    /// Only rounding can give more corners than there is room for, and those add no area.
    fn push(&mut self, corner: Vec3) {
        if let Some(place) = self.corners.get_mut(self.len) {
            (*place, self.len) = (corner, self.len + 1);
        }
    }

    /// The lanes that come within `radius` of it in plan view, between two places along them.
    ///
    /// Those are the x that its outline, grown by the radius, has there. The grown outline is made of
    /// circles around the corners and of the edges moved to each side.
    pub(super) fn lanes_within(&self, radius: f32, [from, to]: [f32; 2]) -> Option<Span> {
        let mut span = [f32::INFINITY, f32::NEG_INFINITY];
        let mut take = |x: f32| span = [span[0].min(x), span[1].max(x)];
        for (a, b) in self.edges() {
            let beyond = a.z - a.z.clamp(from, to);
            if beyond.abs() <= radius {
                let half_chord = landmark_common::math::sqrt(radius * radius - beyond * beyond);
                [a.x - half_chord, a.x + half_chord].into_iter().for_each(&mut take);
            }
            if a.z.min(b.z) - radius > to || a.z.max(b.z) + radius < from {
                continue;
            }
            let sideways = plan::inward_normal(a, b) * radius;
            for (a, b) in [(a + sideways, b + sideways), (a - sideways, b - sideways)] {
                for z in [from, to].into_iter().filter(|&z| (a.z < z) != (b.z < z)) {
                    take(a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z)));
                }
            }
        }
        (span[0] <= span[1]).then_some(span)
    }
}
