//! How fast an agent may go along its route: each turn and the end set a limit, and braking carries
//! that backwards.
//!
//! ```text
//!   speed  ______          ____
//!         /      \        /    \___      the target's own speed, if it moves away
//!        /        \______/
//!                   turn          end
//! ```

use landmark_common::Vec2;
use landmark_common::math::sqrt;

use crate::flat::flat;
use crate::{AgentParams, Vec3};

/// The part of its acceleration with which an agent plans to brake. The rest corrects errors.
const BRAKING: f32 = 0.8;

/// A rounded corner is several small turns. This many are taken together.
const TURNS_IN_A_BEND: usize = 4;

/// The speed from which braking ends after `distance`, without overshooting in a step of `dt`.
#[inline]
pub(crate) fn braking_speed(distance: f32, acceleration: f32, dt: f32) -> f32 {
    let (distance, lag) = (distance.max(0.0), BRAKING * acceleration * dt);
    sqrt(2.0 * BRAKING * acceleration * distance + lag * lag) - lag
}

#[inline]
pub(crate) fn braking_distance(speed: f32, acceleration: f32) -> f32 {
    speed * speed / (2.0 * BRAKING * acceleration)
}

/// The most speed at the first of `corners` with which an agent from `start` makes every turn, and
/// swings out by no more than its radius.
pub(super) fn speed_at_first_corner(
    start: Vec2,
    corners: &[Vec3],
    top_speed: f32,
    params: &AgentParams,
) -> f32 {
    let acceleration = params.max_acceleration;
    let (mut limit_squared, mut before, mut travelled) = (top_speed * top_speed, start, 0.0);
    for (index, corner) in corners.iter().map(|&corner| flat(corner)).enumerate() {
        let (incoming, length) = (corner - before).normalize_and_length();
        (before, travelled) = (corner, if index == 0 { 0.0 } else { travelled + length });
        let braking = 2.0 * BRAKING * acceleration * travelled;
        if braking >= limit_squared {
            break;
        }
        let mut room = params.radius;
        for leg in corners[index..].windows(2).take(TURNS_IN_A_BEND).filter(|_| length > 0.0) {
            let (outgoing, length) = flat(leg[1] - leg[0]).normalize_and_length();
            // The part of the speed that has to be taken out: what is across the new leg, or against it.
            let across =
                if incoming.dot(outgoing) < 0.0 { 1.0 } else { incoming.perp_dot(outgoing) };
            let turning = 2.0 * acceleration * room / (across * across).max(1e-6);
            limit_squared = limit_squared.min(turning + braking);
            room += 0.25 * length;
        }
    }
    sqrt(limit_squared)
}
