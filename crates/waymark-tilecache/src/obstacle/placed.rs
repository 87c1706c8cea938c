//! An obstacle in the world, and the cut that it makes: the ground on which an agent would touch it.

use alloc::vec::Vec;

use landmark::{NULL_AREA, WALKABLE_AREA};
use landmark_common::Placement;
use landmark_common::geometry::{bounds, boxes_touch};
use landmark_common::math::ceil;
use waymark::{Cut, Effect, MAX_COORDINATE, PolyFlags};

use super::{Obstacle, ObstacleRef, Scope, Shape};
use crate::{Result, Vec3};

/// An obstacle that was checked.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) handle: ObstacleRef,
    pub(crate) obstacle: Obstacle,
    solid: Solid,
}

/// The upright solid that an obstacle counts as.
#[derive(Debug, PartialEq)]
pub(super) struct Solid {
    /// Seen from above, it is all that lies within `radius` of the hull of these points.
    points: Vec<Vec3>,
    radius: f32,
    pub(super) bounds: (Vec3, Vec3),
}

/// The sizes by which an obstacle acts beyond itself on one tile, in world units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reach {
    agent_radius: f32,
    agent_height: f32,
    /// How much further the straight sides that stand for arcs may go.
    tolerance: f32,
    cell_height: f32,
}

impl Reach {
    pub(crate) fn new(agent_radius: f32, agent_height: f32, [cs, ch]: [f32; 2]) -> Self {
        // Between two obstacles, a gap is then open from 1.07 times the agent's width.
        let tolerance = 0.06 * agent_radius.max(cs);
        Self { agent_radius, agent_height, tolerance, cell_height: ch }
    }

    /// The box in which obstacles can act on ground between `min` and `max`.
    pub(crate) fn around(self, min: Vec3, max: Vec3) -> (Vec3, Vec3) {
        let rounding = 2e-3 + 1e-6 * min.abs().max(max.abs()).max_element();
        let sideways = self.agent_radius + self.tolerance + rounding;
        (
            min - Vec3::new(sideways, self.floor_error(), sideways),
            max + Vec3::new(sideways, self.agent_height.max(self.cell_height), sideways),
        )
    }

    /// How far the mesh can lie above the true floor.
    fn floor_error(self) -> f32 {
        1.5 * self.cell_height
    }

    /// Heights that differ by less than this are meant to be level.
    fn slack(self) -> f32 {
        self.cell_height / 64.0
    }

    /// The height that a bake gives to a level floor at `y`.
    fn floor_at(self, y: f32) -> f32 {
        ceil((y - self.slack()) / self.cell_height) * self.cell_height
    }

    /// Level ground above this is a deck over an obstacle, and not the floor that it stands on. Recast
    /// puts a floor one cell higher than our bake does.
    fn lowest_deck(self, bottom: f32, top: f32) -> f32 {
        (self.floor_at(bottom) + self.floor_error()).max(top - self.slack())
    }

    /// The heights of the mesh on which an obstacle from `bottom` to `top` acts.
    fn heights_of(self, obstacle: &Obstacle, bottom: f32, top: f32) -> [f32; 2] {
        if obstacle.area_rank.is_some() {
            // A voxel bake lifts each floor to the next whole cell, so an area's top goes there too.
            return [bottom - self.slack(), self.floor_at(top) + self.cell_height / 2.0];
        }
        // A floor that has just the headroom stays.
        let lowest = bottom - (self.agent_height - self.slack()).max(0.0);
        let highest = top + self.floor_error();
        if obstacle.area != NULL_AREA {
            return [lowest, highest];
        }
        // A deck that lies on top of it is free. But the mesh of the floor that it stands on can be
        // higher than all of a low obstacle.
        let own_floor = bottom + 2.0 * self.floor_error();
        [lowest, own_floor.clamp(top - self.slack(), highest)]
    }
}

impl Solid {
    pub(super) fn of(obstacle: &Obstacle) -> Self {
        let placement = Placement::of(&obstacle.transform);
        let (mut points, radius) = match *obstacle.shape() {
            Shape::Cylinder { base, radius, height } if placement.is_upright() => {
                ([base, base + Vec3::Y * height].map(|end| placement.place(end)).into(), radius)
            }
            _ => (obstacle.corners(), 0.0),
        };
        let (min, max) = bounds(&points).unwrap_or_default();
        if placement.is_upright() {
            points.truncate(points.len() / 2);
        }
        let limit = Vec3::splat(MAX_COORDINATE);
        points.iter_mut().for_each(|point| *point = point.clamp(-limit, limit));
        let rim = Vec3::new(radius, 0.0, radius);
        Self { points, radius, bounds: (min - rim, max + rim) }
    }
}

impl Placed {
    pub(crate) fn new(handle: ObstacleRef, obstacle: Obstacle) -> Result<Self> {
        obstacle.validate()?;
        Ok(Self { handle, solid: Solid::of(&obstacle), obstacle })
    }

    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        self.solid.bounds
    }

    /// Whether it can act on ground of this scope, for which [`Reach::around`] gave this box.
    pub(crate) fn reaches(&self, scope: Scope, area: (Vec3, Vec3)) -> bool {
        [Scope::WORLD, scope].contains(&self.obstacle.scope) && boxes_touch(self.bounds(), area)
    }

    /// Its gate and its cost, if it can be broken.
    pub(crate) fn breakable(&self) -> Option<(u64, f32)> {
        Some((self.obstacle.gate.unwrap_or(self.handle.to_gate()), self.obstacle.break_cost?))
    }

    /// Where marks overlap, the greatest wins.
    pub(crate) fn rank(&self) -> Rank {
        self.obstacle.area_rank.map_or(Rank::Obstacle(self.obstacle.area), Rank::Area)
    }

    /// `flags_of` an area id of the mesh gives the flags that come with it, if any do.
    pub(crate) fn cut(
        &self,
        reach: Reach,
        priority: u64,
        flags_of: impl Fn(u8) -> Option<PolyFlags>,
    ) -> waymark::Result<Cut> {
        let (Self { obstacle, solid, .. }, (min, max)) = (self, self.bounds());
        let effect = match obstacle.area {
            NULL_AREA => Effect::Block,
            id => {
                let area = if id == WALKABLE_AREA { 0 } else { id };
                Effect::Mark { area: Some(area), flags: flags_of(area), priority }
            }
        };
        let has_true_size = obstacle.area_rank.is_some() && effect != Effect::Block;
        let radius = solid.radius + if has_true_size { 0.0 } else { reach.agent_radius };
        let [lowest, highest] = reach.heights_of(obstacle, min.y, max.y);
        let is_body = obstacle.area_rank.is_none() && effect == Effect::Block;
        let deck = if is_body { reach.lowest_deck(min.y, max.y) } else { f32::INFINITY };
        let cut = Cut::around(&solid.points, radius, reach.tolerance)?
            .between(lowest, highest)
            .sparing_level_ground_above(deck)
            .with_effect(effect)
            .with_item(self.handle.to_bits());
        Ok(match (self.breakable(), obstacle.gate) {
            (Some((gate, _)), _) => cut.with_breakable_gate(gate),
            (None, Some(gate)) if effect != Effect::Block => cut.with_gate(gate),
            _ => cut,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Area(u64),
    /// By its area id.
    Obstacle(u8),
}
