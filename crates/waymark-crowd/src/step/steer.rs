//! The velocity that an agent wants: along its route, by its behaviours, and away from others.

use landmark_common::Vec2;
use landmark_common::math::sqrt;

use super::{Body, Neighbors, Step};
use crate::flat::flat;
use crate::{CrowdAgent, MoveState, SteeringContext, UpdateFlags, check};

/// The part of its acceleration with which an agent plans to brake. The rest corrects errors.
const BRAKING: f32 = 0.8;

/// The speed from which braking ends after `distance`, without overshooting in a step of `dt`.
#[inline]
pub(crate) fn braking_speed(distance: f32, acceleration: f32, dt: f32) -> f32 {
    let (distance, lag) = (distance.max(0.0), BRAKING * acceleration * dt);
    sqrt(2.0 * BRAKING * acceleration * distance + lag * lag) - lag
}

impl CrowdAgent {
    #[inline]
    pub(super) fn steer(&self, step: &Step<'_>, neighbors: &Neighbors<'_>) -> Vec2 {
        let mut desired = match self.move_state {
            MoveState::Velocity => self.requested_velocity.clamp_length_max(self.params.max_speed),
            MoveState::Moving | MoveState::WaitingForPath => self.along_route(step.dt),
            _ => Vec2::ZERO,
        };
        if !self.behaviors.is_empty() {
            desired = self.behave(desired, step, neighbors);
        }
        if desired != Vec2::ZERO && self.params.update_flags.contains(UpdateFlags::SEPARATION) {
            desired = self.keep_apart(desired, neighbors);
        }
        desired
    }

    #[inline]
    fn along_route(&self, dt: f32) -> Vec2 {
        let (params, corners) = (&self.params, &self.corners);
        let (mut heading, distance) = (corners.next - flat(self.position)).normalize_and_length();
        if distance == 0.0 {
            return Vec2::ZERO;
        }
        // It aims a little inside the arrival radius, which it would otherwise only approach.
        let left =
            distance + corners.beyond - (params.arrival_radius - 0.1 * params.radius).max(0.0);
        let mut speed = params.max_speed * self.membership.map_or(1.0, |member| member.pace);
        speed = speed.min(braking_speed(left, params.max_acceleration, dt));
        if params.update_flags.contains(UpdateFlags::ANTICIPATE_TURNS)
            && corners.onward != Vec2::ZERO
        {
            let turn = heading.perp_dot(corners.onward);
            let sharpness = if heading.dot(corners.onward) < 0.0 { turn.signum() } else { turn };
            let turning_radius = speed * speed / params.max_acceleration;
            let swing = (0.5 * turning_radius / distance).min(0.5);
            heading = (heading - heading.perp() * (sharpness * swing)).normalize_or_zero();
        }
        match self.membership {
            Some(member) if corners.beyond == 0.0 && member.slot_velocity != Vec2::ZERO => {
                let approach = speed.min(2.0 * distance);
                (heading * approach + member.slot_velocity).clamp_length_max(params.max_speed)
            }
            _ => heading * speed,
        }
    }

    fn behave(&self, ordered: Vec2, step: &Step<'_>, neighbors: &Neighbors<'_>) -> Vec2 {
        let context = SteeringContext::new(self, ordered, step, neighbors);
        let wishes = self.behaviors.iter().filter_map(|(weight, behavior)| {
            let wish = behavior.steer(&context);
            flat(wish).abs().cmple(Vec2::splat(check::LARGEST)).all().then(|| flat(wish) * *weight)
        });
        wishes.fold(ordered, |sum, wish| sum + wish).clamp_length_max(self.params.max_speed)
    }

    /// Turns away from those within a body's width, but never speeds up, and not near the goal.
    #[inline]
    fn keep_apart(&self, desired: Vec2, neighbors: &Neighbors<'_>) -> Vec2 {
        let (here, room) = (flat(self.position), 2.0 * self.params.radius);
        let squad = self.membership.map(|member| member.squad);
        let minds =
            |other: &Body| Some(other.squad) != squad && other.priority >= self.params.priority;
        let mut push = Vec2::ZERO;
        for (_, gap, other) in neighbors.iter().take_while(|near| near.1 < room) {
            if minds(other) {
                let closeness = 1.0 - gap.max(0.0) / room;
                push += (here - other.position).normalize_or_zero() * (closeness * closeness);
            }
        }
        if push == Vec2::ZERO {
            return desired;
        }
        let fade =
            if self.has_goal() { (self.remaining() / room - 1.0).clamp(0.0, 1.0) } else { 1.0 };
        let speed = desired.length();
        let push =
            push.clamp_length_max(1.0) * (0.2 * self.params.separation_weight * fade * speed);
        (desired + push).clamp_length_max(speed)
    }
}
