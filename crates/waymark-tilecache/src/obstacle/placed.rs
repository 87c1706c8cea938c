//! An obstacle in the world, and the cut that it makes: the ground on which an agent would touch it.

use alloc::vec::Vec;

use landmark::{NULL_AREA, WALKABLE_AREA};
use landmark_common::geometry::bounds;
use waymark::{Cut, Effect, MAX_COORDINATE, PolyFlags};

use super::{Obstacle, ObstacleRef, ObstacleShape};
use crate::{Result, Vec3};

/// An obstacle that was checked.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) handle: ObstacleRef,
    pub(crate) obstacle: Obstacle,
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
    /// Seen from above, it is all that lies within `radius` of the hull of these points.
    points: Vec<Vec3>,
    radius: f32,
}

/// How far beyond itself an obstacle acts on one tile, in world units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reach {
    sideways: f32,
    /// How much further the straight sides that stand for arcs may go.
    tolerance: f32,
    below: f32,
    above: f32,
}

impl Reach {
    pub(crate) fn new(radius: f32, height: f32, [cs, ch]: [f32; 2]) -> Self {
        Self {
            sideways: radius,
            // Between two obstacles, a gap is then open from 1.07 times the agent's width.
            tolerance: 0.06 * radius.max(cs),
            // A floor that has just the headroom stays.
            below: (height - ch / 64.0).max(0.0),
            // The mesh lies up to a cell above the true floor.
            above: 1.5 * ch,
        }
    }

    /// The box in which obstacles can act on ground between `min` and `max`.
    pub(crate) fn around(self, min: Vec3, max: Vec3) -> (Vec3, Vec3) {
        let rounding = 2e-3 + 1e-6 * min.abs().max(max.abs()).max_element();
        let sideways = self.sideways + self.tolerance + rounding;
        (
            min - Vec3::new(sideways, self.above, sideways),
            max + Vec3::new(sideways, self.below, sideways),
        )
    }
}

impl Placed {
    pub(crate) fn new(handle: ObstacleRef, obstacle: Obstacle) -> Result<Self> {
        obstacle.validate()?;
        let (base, height, radius) = match obstacle.shape {
            ObstacleShape::Cylinder { radius, height } => ([Vec3::ZERO].into(), height, radius),
            _ => {
                let (base, height) = obstacle.base_and_height();
                (base, height, 0.0)
            }
        };
        let limit = Vec3::splat(MAX_COORDINATE);
        let placed = |corner: Vec3| (obstacle.position + corner).clamp(-limit, limit);
        let points: Vec<Vec3> = base.into_iter().map(placed).collect();
        let (min, max) = bounds(&points).unwrap_or_default();
        let (min, max) =
            (min - Vec3::new(radius, 0.0, radius), max + Vec3::new(radius, height, radius));
        Ok(Self { handle, obstacle, min, max, points, radius })
    }

    pub(crate) fn touches(&self, (min, max): (Vec3, Vec3)) -> bool {
        (self.min.cmple(max) & self.max.cmpge(min)).all()
    }

    /// `flags_of` an area id of the mesh gives the flags that come with it, if any do.
    pub(crate) fn cut(
        &self,
        reach: Reach,
        flags_of: impl Fn(u8) -> Option<PolyFlags>,
    ) -> waymark::Result<Cut> {
        let effect = match self.obstacle.area {
            NULL_AREA => Effect::Block,
            id => {
                let area = if id == WALKABLE_AREA { 0 } else { id };
                Effect::Mark { area: Some(area), flags: flags_of(area), priority: id.into() }
            }
        };
        Ok(Cut::around(&self.points, self.radius + reach.sideways, reach.tolerance)?
            .between(self.min.y - reach.below, self.max.y + reach.above)
            .with_effect(effect)
            .with_item(self.handle.to_bits()))
    }
}
