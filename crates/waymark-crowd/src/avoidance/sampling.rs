//! Sampled reciprocal velocity obstacles (van den Berg, Lin and Manocha, 2008), with the penalties
//! of DetourCrowd, eight candidates at a time.
//!
//! It works with urgency, the inverse of the time to an impact, which needs no division for either
//! kind of obstacle. Each lane does plain IEEE arithmetic, so every instruction set agrees.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use landmark_common::Vec2;

use super::patterns::{Batch, Layout, Patterns};
use super::{Disc, ObstacleAvoidanceParams, Walker, Wall, renew};
use crate::AvoidanceMethod;

/// A disc, ready to be tested against many candidates.
#[derive(Debug, Clone, Copy)]
struct Cone {
    /// The candidate that would keep the distance, once the other has done its share.
    apex: Vec2,
    offset: Vec2,
    clearance: f32,
    /// Turns a candidate's progress towards the disc into urgency.
    scale: f32,
    /// The unit vector to the side on which not to pass, scaled to a walker at full speed.
    wrong_side: Vec2,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Sampler {
    patterns: Patterns,
    cones: Vec<Cone>,
}

impl Sampler {
    pub(super) fn solve(
        &mut self,
        walker: &Walker,
        discs: &[Disc],
        walls: &[Wall],
        method: AvoidanceMethod,
        params: &ObstacleAvoidanceParams,
    ) -> Vec2 {
        let (layout, rounds) = if method == AvoidanceMethod::GridSampling {
            (Layout::Grid { size: params.grid_size }, 1)
        } else {
            let (divisions, rings) = (params.adaptive_divisions, params.adaptive_rings);
            (Layout::Rings { divisions, rings }, params.adaptive_depth)
        };
        renew(&mut self.cones);
        self.cones.extend(discs.iter().map(|disc| Cone::new(walker, disc)));
        let scorer = Scorer { walker, cones: &self.cones, walls, params };
        let (pattern, level) = (self.patterns.get(layout), Level::try_detect());
        dispatch!(level.unwrap_or(Level::baseline()), simd => scorer.search(simd, pattern, rounds))
    }
}

impl Cone {
    #[inline]
    fn new(walker: &Walker, disc: &Disc) -> Self {
        // Both see the same sign here, so they pass on opposite sides. Head-on, they keep right.
        let side = disc.offset.normalize_or_zero().perp();
        let drift = side.dot(walker.desired - disc.desired);
        let wrong_side = if drift > -0.1 * walker.max_speed { -side } else { side };
        let clearance = disc.clearance();
        Self {
            apex: walker.velocity.lerp(disc.velocity, disc.share),
            offset: disc.offset,
            clearance,
            scale: 1.0 / (clearance * disc.share),
            wrong_side: wrong_side * (2.0 / walker.max_speed),
        }
    }
}

struct Scorer<'a> {
    walker: &'a Walker,
    cones: &'a [Cone],
    walls: &'a [Wall],
    params: &'a ObstacleAvoidanceParams,
}

/// Eight vectors.
#[derive(Clone, Copy)]
struct Lanes<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn minus(self, other: Vec2) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    fn dot(self, other: Vec2) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn length_squared(self) -> f32x8<S> {
        self.x * self.x + self.y * self.y
    }
}

impl Scorer<'_> {
    /// Lays the pattern along the desired velocity, and then ever smaller round the best so far.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, pattern: &[Batch], rounds: u8) -> Vec2 {
        let (walker, bias) = (self.walker, self.params.velocity_bias);
        let mut axis = walker.desired.normalize_or(Vec2::X) * (walker.max_speed * (1.0 - bias));
        let (mut best, mut least) = (walker.desired * bias, f32::INFINITY);
        for round in 0..rounds {
            let center = best;
            for (index, &[x, y]) in pattern.iter().enumerate() {
                let unit = Lanes { x: f32x8::load_array(simd, x), y: f32x8::load_array(simd, y) };
                let mut x = unit.dot(Vec2::new(axis.x, -axis.y)) + center.x;
                let mut y = unit.dot(Vec2::new(axis.y, axis.x)) + center.y;
                if index == 0 && round == 0 {
                    [x[0], y[0]] = walker.desired.to_array();
                    [x[1], y[1]] = walker.chosen.to_array();
                }
                let speed = Lanes { x, y }.length_squared().sqrt().max(walker.max_speed);
                let trim = f32x8::splat(simd, walker.max_speed) / speed;
                let candidates = Lanes { x: x * trim, y: y * trim };
                let penalties = self.penalties(simd, candidates);
                let lowest = penalties.reduce_min();
                if lowest < least {
                    let lane = penalties.simd_eq(lowest).to_bitmask().trailing_zeros() as usize % 8;
                    (best, least) = (Vec2::new(candidates.x[lane], candidates.y[lane]), lowest);
                }
            }
            axis *= 0.5;
        }
        best
    }

    #[inline(always)]
    fn penalties<S: Simd>(&self, simd: S, velocity: Lanes<S>) -> f32x8<S> {
        let (walker, params, zero) = (self.walker, self.params, f32x8::splat(simd, 0.0));
        let (mut urgency, mut side) = (zero, zero);
        for cone in self.cones {
            let relative = velocity.minus(cone.apex);
            let closing = relative.dot(cone.offset);
            let discriminant = closing * closing - relative.length_squared() * cone.clearance;
            let impact = (closing + discriminant.max(zero).sqrt()) * cone.scale;
            urgency = urgency.max(discriminant.simd_gt(zero).select(impact, zero));
            side += relative.dot(cone.wrong_side).min(closing * 1e6).max(zero).min(1.0);
        }
        // From here on, 1 is an impact at the horizon.
        urgency *= walker.horizon;
        for wall in self.walls {
            let distance = wall.normal.dot(wall.nearest).max(0.25 * walker.radius);
            let impact = velocity.dot(wall.normal) * (params.wall_horizon / distance);
            let [start, end] = wall.ends;
            let is_between =
                velocity.dot(start.perp()).simd_le(zero) & velocity.dot(end.perp()).simd_ge(zero);
            urgency = urgency.max(is_between.select(impact, zero));
        }
        let urgency = urgency.max(1.0).min(1e6);
        let straying = velocity.minus(walker.desired).length_squared().sqrt()
            * (params.weight_desired_velocity / walker.max_speed);
        let swerving = velocity.minus(walker.velocity).length_squared().sqrt()
            * (params.weight_current_velocity / walker.max_speed);
        straying
            + swerving
            + side * (params.weight_side / self.cones.len().max(1) as f32)
            + urgency * params.weight_time_of_impact / (urgency * 0.1 + 1.0)
    }
}
