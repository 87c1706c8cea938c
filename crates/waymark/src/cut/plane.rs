//! The cutter's geometry: plan view in doubles.
//!
//! A point is (z, x), so that a polygon which faces up runs counter-clockwise.

use alloc::vec::Vec;

use glam::{DVec2, DVec3};

use crate::Vec3;
use crate::tile::MAX_CORNERS;

#[inline]
pub(super) fn in_plan(point: Vec3) -> DVec2 {
    DVec2::new(point.z.into(), point.x.into())
}

/// Its place in plan view, with its height as the third coordinate.
#[inline]
pub(super) fn with_height(point: Vec3) -> DVec3 {
    in_plan(point).extend(point.y.into())
}

#[inline]
pub(super) fn in_world(point: DVec2, height: f32) -> Vec3 {
    Vec3::new(point.y as f32, height, point.x as f32)
}

/// Twice the area of a triangle: positive if it runs counter-clockwise.
#[inline]
pub(super) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// All that lies on one side of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct HalfPlane {
    /// Of length 1, and pointing out.
    pub normal: DVec2,
    pub offset: f64,
}

impl HalfPlane {
    /// The inner side of an edge of a polygon. An edge without length excludes nothing.
    #[inline]
    pub(super) fn inside(from: DVec2, to: DVec2) -> Self {
        let normal = (from - to).perp().normalize_or_zero();
        Self { normal, offset: normal.dot(from) }
    }

    /// How far `point` lies outside; negative inside.
    #[inline]
    pub(super) fn distance(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// The corners of a polygon, two to a vector, to measure all against a line without a branch.
pub(super) struct CornerLanes {
    first: [DVec2; MAX_CORNERS / 2],
    second: [DVec2; MAX_CORNERS / 2],
}

impl CornerLanes {
    /// The lanes after the last corner repeat the first.
    #[inline]
    pub(super) fn of(corners: &[Vec3; MAX_CORNERS]) -> Self {
        let [a, b, c, d, e, f] = *corners;
        let pair = |one: f32, other: f32| DVec2::new(one.into(), other.into());
        Self {
            first: [pair(a.z, b.z), pair(c.z, d.z), pair(e.z, f.z)],
            second: [pair(a.x, b.x), pair(c.x, d.x), pair(e.x, f.x)],
        }
    }

    /// The least and the greatest [distance](HalfPlane::distance) of a corner.
    #[inline]
    pub(super) fn distances(&self, side: &HalfPlane) -> (f64, f64) {
        let along = |at: usize| self.first[at] * side.normal.x + self.second[at] * side.normal.y;
        let (a, b, c) = (along(0), along(1), along(2));
        let (least, most) = (a.min(b).min(c).min_element(), a.max(b).max(c).max_element());
        (least - side.offset, most - side.offset)
    }
}

/// A plane to measure heights from. The default is y = 0.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Datum {
    pub gradient: DVec2,
    pub at_origin: f64,
}

impl Datum {
    /// The plane through the first corner that fits a polygon best; a level one if it has no area.
    pub(super) fn of(corners: &[Vec3]) -> Self {
        let first = corners.first().copied().map(with_height).unwrap_or_default();
        let from_first = |corner: Vec3| with_height(corner) - first;
        let normals = corners.windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1])));
        let normal: DVec3 = normals.sum();
        let gradient = if normal.z > 1e-9 { -normal.truncate() / normal.z } else { DVec2::ZERO };
        Self { gradient, at_origin: first.z - gradient.dot(first.truncate()) }
    }

    /// How far `point` lies above it.
    #[inline]
    pub(super) fn height_of(&self, point: DVec3) -> f64 {
        point.z - self.at_origin - self.gradient.dot(point.truncate())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rectangle {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rectangle {
    pub(super) fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |all, p| Self { min: all.min.min(p), max: all.max.max(p) })
    }

    #[inline]
    pub(super) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub(super) fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// A convex polygon with heights, which is clipped one side after the other (Sutherland and
/// Hodgman, 1974).
#[derive(Default)]
pub(crate) struct Clipper {
    pub corners: Vec<DVec3>,
    spare: Vec<DVec3>,
}

impl Clipper {
    pub(super) fn with_capacity(corners: usize) -> Self {
        Self { corners: Vec::with_capacity(corners), spare: Vec::with_capacity(corners) }
    }

    pub(crate) fn start(&mut self, corners: impl IntoIterator<Item = DVec3>) {
        self.corners.clear();
        self.corners.extend(corners);
    }

    /// Keeps the part where `distance` is not positive. A corner within `tolerance` of that is not
    /// cut off.
    #[inline]
    pub(crate) fn clip(&mut self, tolerance: f64, distance: impl Fn(DVec3) -> f64) {
        let Some(&last) = self.corners.last() else { return };
        if self.corners.iter().all(|&corner| distance(corner) <= tolerance) {
            return;
        }
        core::mem::swap(&mut self.corners, &mut self.spare);
        self.corners.clear();
        let (mut from, mut here) = (last, distance(last));
        for &to in &self.spare {
            let there = distance(to);
            if (here < -tolerance && there > tolerance) || (here > tolerance && there < -tolerance)
            {
                self.corners.push(from + (to - from) * (here / (here - there)));
            }
            if there <= tolerance {
                self.corners.push(to);
            }
            (from, here) = (to, there);
        }
    }

    pub(super) fn clip_to(&mut self, sides: &[HalfPlane], tolerance: f64) {
        for side in sides {
            self.clip(tolerance, |corner| side.distance(corner.truncate()));
        }
    }
}
