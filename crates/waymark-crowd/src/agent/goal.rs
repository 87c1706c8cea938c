//! Where an agent is to go, and how that place moves.

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::PolyRef;

use crate::Vec3;

/// A target that was still for this many seconds has been set anew, and is not on the move.
const LONGEST_INTERVAL: f32 = 0.5;

/// The seconds over which a target's velocity is averaged.
const SMOOTHING: f32 = 0.15;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Goal {
    /// The caller's point. It outlives the polygon that it was on.
    pub requested: Vec3,
    /// That polygon; null if it has to be looked up.
    pub poly: PolyRef,
    pub motion: TargetMotion,
    /// How far the target has moved since the route was planned.
    pub drift: f32,
    /// How far from the end of its route the agent came to rest.
    pub rest: f32,
    /// The radians that it has walked round those who rest at the same target.
    pub skirted: f32,
    pub evictions: Evictions,
    /// Whether its route stops short, because none leads there or because of the `breach`.
    pub is_out_of_reach: bool,
    pub breach: Option<PlannedBreach>,
    pub has_arrived: bool,
}

/// What has to be broken at the end of a route.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PlannedBreach {
    pub gate: u64,
    /// What the whole way to the target cost when it was planned, with all that it breaks.
    pub cost: f32,
    pub is_told: bool,
}

/// How often in a row one other agent has pushed it off its goal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Evictions {
    by: u32,
    count: u8,
}

impl Evictions {
    pub(crate) fn note(&mut self, by: u32) {
        *self = Self { by, count: if by == self.by { self.count.saturating_add(1) } else { 1 } };
    }

    /// Two whose goals lie behind each other can push each other to and fro for ever.
    pub(crate) fn are_endless_with(&self, slot: u32) -> bool {
        self.by == slot && self.count >= 2
    }
}

/// The velocity of a target, inferred from the orders that move it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct TargetMotion {
    pub velocity: Vec2,
    /// The seconds since it last moved.
    age: f32,
    /// The seconds between its last two moves.
    interval: f32,
}

impl TargetMotion {
    /// Of a target that can be seen, and will be looked at again within `interval` seconds.
    pub(crate) fn known(velocity: Vec2, interval: f32) -> Self {
        Self { velocity, age: 0.0, interval }
    }

    pub(crate) fn note_move(&mut self, shift: Vec2) {
        if self.age > 0.0 && self.age < LONGEST_INTERVAL {
            self.velocity = self.velocity.lerp(shift / self.age, (self.age / SMOOTHING).min(1.0));
            self.interval = self.age;
        }
        self.age = 0.0;
    }

    /// A target that has missed its next move has stopped.
    #[inline]
    pub(crate) fn age(&mut self, dt: f32, elapsed: f32) {
        self.age = (self.age + elapsed).min(LONGEST_INTERVAL);
        if self.age > 2.0 * self.interval + dt || self.age == LONGEST_INTERVAL {
            self.velocity = Vec2::ZERO;
        }
    }
}
