//! Obstacles as wire frames.

use landmark::NULL_AREA;
use landmark_common::{Color, DebugDraw, DebugVisualize};

use super::Obstacle;

impl DebugVisualize for Obstacle {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let color = if self.area == NULL_AREA { Color::PATH } else { Color::LINK };
        let corners = self.corners();
        let (underside, top) = corners.split_at(corners.len() / 2);
        for at in 0..top.len() {
            let next = (at + 1) % top.len();
            draw.line(underside[at], underside[next], color);
            draw.line(underside[at], top[at], color);
            draw.line(top[at], top[next], color);
        }
    }
}
