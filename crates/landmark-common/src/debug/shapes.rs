//! Shapes that are made of lines and triangles.

use core::f32::consts::TAU;

use glam::Vec3;

use super::{Color, DebugDraw};
use crate::IntoVec3;

const CIRCLE_SEGMENTS: u8 = 24;
const ARROW_WIDTH: f32 = 2.0;

impl DebugDraw {
    /// Draws lines, `width` pixels wide, from each point to the next.
    pub fn polyline(
        &mut self,
        points: impl IntoIterator<Item = impl IntoVec3>,
        color: Color,
        width: f32,
    ) {
        points.into_iter().map(IntoVec3::into_vec3).reduce(|start, end| {
            self.wide_line(start, end, color, width);
            end
        });
    }

    /// Draws a filled convex polygon.
    pub fn polygon(&mut self, corners: &[Vec3], color: Color) {
        for edge in corners.windows(2).skip(1) {
            self.triangle([corners[0], edge[0], edge[1]], color);
        }
    }

    /// Draws a level circle.
    pub fn circle(&mut self, center: impl IntoVec3, radius: f32, color: Color) {
        self.ring(center.into_vec3(), Vec3::X * radius, Vec3::Z * radius, color);
    }

    /// Draws a sphere as three circles.
    pub fn sphere(&mut self, center: impl IntoVec3, radius: f32, color: Color) {
        let center = center.into_vec3();
        for (u, v) in [(Vec3::X, Vec3::Z), (Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z)] {
            self.ring(center, u * radius, v * radius, color);
        }
    }

    /// Draws the twelve edges of a box.
    pub fn bounds(&mut self, min: impl IntoVec3, max: impl IntoVec3, color: Color) {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        let (bottom, top) = (rectangle(min, max, min.y), rectangle(min, max, max.y));
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.line(bottom[i], bottom[next], color);
            self.line(top[i], top[next], color);
            self.line(bottom[i], top[i], color);
        }
    }

    /// Draws the six faces of a box.
    pub fn solid_box(&mut self, min: impl IntoVec3, max: impl IntoVec3, color: Color) {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        let (bottom, top) = (rectangle(min, max, min.y), rectangle(min, max, max.y));
        self.polygon(&top, color);
        self.polygon(&[bottom[3], bottom[2], bottom[1], bottom[0]], color);
        for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.polygon(&[bottom[i], bottom[next], top[next], top[i]], color);
        }
    }

    /// Draws a line with a head at its end: a fifth of its length, and at most one world unit.
    pub fn arrow(&mut self, start: impl IntoVec3, end: impl IntoVec3, color: Color) {
        let (start, end) = (start.into_vec3(), end.into_vec3());
        let back = ((start - end) / 5.0).clamp_length_max(1.0);
        let side = back.cross(Vec3::Y).normalize_or(Vec3::X) * (back.length() / 2.0);
        for tail in [start, end + back + side, end + back - side] {
            self.wide_line(tail, end, color, ARROW_WIDTH);
        }
    }

    fn ring(&mut self, center: Vec3, u: Vec3, v: Vec3, color: Color) {
        let point = |i: u8| {
            let turn = f32::from(i % CIRCLE_SEGMENTS) / f32::from(CIRCLE_SEGMENTS);
            let (sin, cos) = libm::sincosf(TAU * turn);
            center + u * cos + v * sin
        };
        self.polyline((0..=CIRCLE_SEGMENTS).map(point), color, 1.0);
    }
}

/// A box's corners at one height, wound to face up.
fn rectangle(min: Vec3, max: Vec3, y: f32) -> [Vec3; 4] {
    [(min.x, min.z), (min.x, max.z), (max.x, max.z), (max.x, min.z)]
        .map(|(x, z)| Vec3::new(x, y, z))
}
