//! Obstacles as wire frames.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use landmark::NULL_AREA;
use landmark_common::{Color, DebugDraw, DebugVisualize};

use super::{Obstacle, ObstacleShape};
use crate::Vec3;

const CYLINDER_SIDES: u8 = 16;

impl DebugVisualize for Obstacle {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let (outline, height) = self.base_and_height();
        let color = if self.area == NULL_AREA { Color::PATH } else { Color::LINK };
        let corners = outline.iter().map(|corner| self.position + corner);
        for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
            let up = Vec3::Y * height;
            draw.line(from, to, color);
            draw.line(from, from + up, color);
            draw.line(from + up, to + up, color);
        }
    }
}

impl Obstacle {
    /// The outline of its underside, relative to its position, and its height.
    pub(super) fn base_and_height(&self) -> (Vec<Vec3>, f32) {
        let turned = |point: Vec3, radians: f32| {
            let (sin, cos) = libm::sincosf(radians);
            Vec3::new(cos * point.x + sin * point.z, point.y, cos * point.z - sin * point.x)
        };
        match self.shape {
            ObstacleShape::Cylinder { radius, height } => {
                let angle = |side: u8| TAU * f32::from(side) / f32::from(CYLINDER_SIDES);
                (
                    (0..CYLINDER_SIDES).map(|side| turned(Vec3::X * radius, angle(side))).collect(),
                    height,
                )
            }
            ObstacleShape::Box { half_extents, y_radians } => {
                let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]];
                let corner =
                    |[x, z]: [f32; 2]| turned(half_extents * Vec3::new(x, -1.0, z), y_radians);
                (signs.map(corner).into(), 2.0 * half_extents.y)
            }
            ObstacleShape::Prism { ref outline, height } => {
                (outline.iter().map(|corner| corner.with_y(0.0)).collect(), height)
            }
        }
    }
}
