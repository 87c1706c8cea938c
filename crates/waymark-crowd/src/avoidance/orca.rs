//! Optimal reciprocal collision avoidance: van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body
//! Collision Avoidance", 2011.
//!
//! Each obstacle allows a half-plane of velocities. Those of walls always hold; those of discs give
//! way evenly when no velocity satisfies them all.

use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::sqrt;

use super::half_planes::{self, HalfPlane};
use super::{Disc, ObstacleAvoidanceParams, Walker, Wall, renew};

/// The seconds in which two who overlap mean to part.
const PARTING_TIME: f32 = 0.25;

#[derive(Debug, Clone, Default)]
pub(super) struct Orca {
    planes: Vec<HalfPlane>,
    scratch: Vec<HalfPlane>,
}

impl Orca {
    pub(super) fn solve(
        &mut self,
        walker: &Walker,
        discs: &[Disc],
        walls: &[Wall],
        params: &ObstacleAvoidanceParams,
    ) -> Vec2 {
        renew(&mut self.planes);
        renew(&mut self.scratch);
        self.planes
            .extend(walls.iter().map(|wall| clear_of_wall(walker, wall, params.wall_horizon)));
        self.planes.extend(discs.iter().map(|disc| clear_of_disc(walker, disc)));
        half_planes::solve(
            &self.planes,
            walls.len(),
            walker.desired,
            walker.max_speed,
            &mut self.scratch,
        )
    }
}

/// The mesh keeps the walker's radius from real walls, so it may brush these: without that it
/// would never get round a corner that its route touches.
fn clear_of_wall(walker: &Walker, wall: &Wall, horizon: f32) -> HalfPlane {
    let distance = wall.nearest.length();
    let toward =
        if distance > 0.01 * walker.radius { wall.nearest / distance } else { wall.normal };
    HalfPlane { normal: -toward, least: -(distance + 0.5 * walker.radius) / horizon }
}

/// The tangent to the velocity obstacle, a cone with a round tip, nearest to the present velocity.
fn clear_of_disc(walker: &Walker, disc: &Disc) -> HalfPlane {
    let (offset, reach) = (disc.offset, disc.reach);
    let relative = walker.velocity - disc.velocity;
    let clearance = offset.length_squared() - reach * reach;
    let time = if clearance > 0.0 { walker.horizon } else { PARTING_TIME.min(walker.horizon) };
    let from_tip = relative - offset / time;
    let along = from_tip.dot(offset);
    let faces_tip = along < 0.0 && along * along > reach * reach * from_tip.length_squared();
    let (normal, depth) = if clearance <= 0.0 || faces_tip {
        (from_tip.normalize_or(Vec2::X), reach / time - from_tip.length())
    } else {
        let side = if offset.perp_dot(from_tip) >= 0.0 { 1.0 } else { -1.0 };
        let normal =
            (offset.perp() * (side * sqrt(clearance)) - offset * reach) / offset.length_squared();
        (normal, -relative.dot(normal))
    };
    HalfPlane { normal, least: walker.velocity.dot(normal) + depth * disc.share }
}
