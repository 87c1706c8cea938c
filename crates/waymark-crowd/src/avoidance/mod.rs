//! From the velocity that a walker wants to one that keeps it clear of circles and walls.
//!
//! `sampling` scores candidates, which `patterns` lays out; `orca` cuts the bad ones away with
//! half-planes, and `half_planes` finds the best that is left. The walker is always at the origin.

pub(crate) mod half_planes;
mod orca;
mod params;
mod patterns;
mod query;
mod sampling;

use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::sqrt;

pub use params::{AvoidanceQuality, ObstacleAvoidanceParams};
pub use query::{Mover, ObstacleAvoidanceQuery};

use crate::flat::{flat, nearest_to_origin};
use crate::{AvoidanceMethod, Vec3};

/// In a symmetric meeting the safest thing is to stand still. So a walker who must dodge leans to its
/// right by this part of its speed, and a throng turns like a roundabout.
const LEAN: f32 = 0.35;

/// The discs and walls together that there is room for from the start, so that steps do not allocate.
const ROOM: usize = 16;

/// The one who dodges.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Walker {
    pub radius: f32,
    pub max_speed: f32,
    pub velocity: Vec2,
    pub desired: Vec2,
    /// The last answer. Keeping it while it is the best keeps the walker from dithering.
    pub chosen: Vec2,
    /// Seconds to look ahead for discs.
    pub horizon: f32,
}

/// Another body, as the walker sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Disc {
    pub offset: Vec2,
    /// The sum of both radii.
    pub reach: f32,
    pub velocity: Vec2,
    pub desired: Vec2,
    /// The part of the dodging that falls to the walker.
    pub share: f32,
    /// Whether it walks its own way, rather than standing or marching with the walker.
    pub is_traffic: bool,
}

impl Disc {
    /// How far to the right to lean when it is in the way. All but traffic is passed on the near side.
    fn lean(&self, desired: Vec2) -> f32 {
        match () {
            () if self.is_traffic => LEAN,
            () if desired.perp_dot(self.offset) > 0.0 => -0.3 * LEAN,
            () => 0.3 * LEAN,
        }
    }

    /// The squared length of a tangent from the walker. A disc that is touched already counts as a
    /// little smaller, so that only coming nearer is an impact.
    #[inline]
    fn clearance(&self) -> f32 {
        let distance_squared = self.offset.length_squared();
        (distance_squared - self.reach * self.reach).max(0.02 * distance_squared).max(1e-12)
    }

    /// Whether the walker hits it within `horizon`, if it goes on as it does.
    #[inline]
    pub(crate) fn is_hit(&self, velocity: Vec2, horizon: f32) -> bool {
        let (relative, clearance) = (velocity - self.velocity, self.clearance());
        let closing = relative.dot(self.offset);
        let discriminant = closing * closing - relative.length_squared() * clearance;
        discriminant > 0.0 && (closing + sqrt(discriminant)) * horizon > clearance
    }
}

/// A wall that faces the walker.
#[derive(Debug, Clone, Copy)]
struct Wall {
    ends: [Vec2; 2],
    /// The unit vector through it, away from the walker.
    normal: Vec2,
    nearest: Vec2,
}

/// The obstacles of one walker, and the memory of both methods.
#[derive(Debug, Clone, Default)]
pub(crate) struct Solver {
    pub discs: Vec<Disc>,
    walls: Vec<Wall>,
    sampler: sampling::Sampler,
    orca: orca::Orca,
}

impl Solver {
    pub(crate) fn clear(&mut self) {
        renew(&mut self.discs);
        renew(&mut self.walls);
    }

    pub(crate) fn add_walls(&mut self, segments: &[[Vec3; 2]], position: Vec3, range: f32) {
        for segment in segments {
            let ends @ [start, end] = segment.map(|point| flat(point - position));
            let nearest = nearest_to_origin(start, end);
            if nearest.length_squared() <= range * range
                && let Some(normal) = (end - start).perp().try_normalize()
                // Rounding can put a walker that slides along a wall a hair behind it.
                && normal.dot(start) >= -1e-3
            {
                self.walls.push(Wall { ends, normal, nearest });
            }
        }
    }

    pub(crate) fn solve(
        &mut self,
        walker: &Walker,
        method: AvoidanceMethod,
        params: &ObstacleAvoidanceParams,
    ) -> Vec2 {
        if walker.max_speed < 1e-6 {
            return Vec2::ZERO;
        }
        let (discs, walls) = (&self.discs[..], &self.walls[..]);
        let blocker = discs.iter().find(|disc| disc.is_hit(walker.desired, walker.horizon));
        let lean = blocker.map_or(0.0, |disc| disc.lean(walker.desired));
        let walker = &Walker { desired: walker.desired + walker.desired.perp() * lean, ..*walker };
        match method {
            AvoidanceMethod::Orca => self.orca.solve(walker, discs, walls, params),
            _ => self.sampler.solve(walker, discs, walls, method, params),
        }
    }
}

#[inline]
fn renew<T>(list: &mut Vec<T>) {
    list.clear();
    list.reserve(ROOM);
}
