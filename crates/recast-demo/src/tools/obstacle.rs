//! The obstacle tool: things that are carved from the mesh without a new bake.

use anyhow::Result;
use landmark_common::Vec3;
use waymark_tilecache::Obstacle;

use super::Click;
use crate::model::{Markup, Prism};

/// The form of the next obstacle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// As wide as `size.x`.
    Cylinder,
    /// Along the axes.
    Box,
    /// Turned about y.
    TurnedBox,
}

/// The next obstacle.
#[derive(Debug, Clone)]
pub struct ObstacleTool {
    /// Its form.
    pub shape: Shape,
    /// Its width, height and depth.
    pub size: Vec3,
    /// A turned box's turn, in degrees.
    pub turn: f32,
}

impl Default for ObstacleTool {
    fn default() -> Self {
        Self { shape: Shape::Cylinder, size: Vec3::new(4.0, 2.5, 2.0), turn: 30.0 }
    }
}

impl ObstacleTool {
    pub(super) fn click(&self, click: Click, markup: &mut Markup) -> Result<()> {
        match click {
            Click::Primary(point) => {
                let obstacle = self.standing_on(point);
                obstacle.validate()?;
                markup.obstacles.push(obstacle);
            }
            Click::Secondary(point) => {
                let hit = markup.obstacles.iter().rposition(|o| Prism::of_obstacle(o).holds(point));
                markup.obstacles.drain(hit.map_or(0..0, |index| index..index + 1));
            }
        }
        Ok(())
    }

    /// It is sunk a little, so that it does not hover on a slope.
    fn standing_on(&self, point: Vec3) -> Obstacle {
        let (base, half) = (point - Vec3::Y * 0.1 * self.size.y, self.size / 2.0);
        let centre = base + Vec3::Y * half.y;
        match self.shape {
            Shape::Cylinder => Obstacle::cylinder(base, half.x, self.size.y),
            Shape::Box => Obstacle::new(centre - half, centre + half),
            Shape::TurnedBox => Obstacle::oriented_box(centre, half, self.turn.to_radians()),
        }
    }
}
