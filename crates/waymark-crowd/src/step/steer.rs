//! The velocity that an agent wants: along its route, by its behaviours, and away from others.

use landmark_common::Vec2;

use super::speed_profile::{braking_distance, braking_speed};
use super::{Body, Neighbors, Step};
use crate::flat::flat;
use crate::workers::Worker;
use crate::{CrowdAgent, MoveState, Result, SteeringContext, UpdateFlags, check};

impl CrowdAgent {
    #[inline]
    pub(super) fn steer(
        &mut self,
        step: &Step<'_>,
        neighbors: &Neighbors<'_>,
        worker: &mut Worker,
    ) -> Result<Vec2> {
        let mut desired = match self.move_state {
            MoveState::Velocity => self.requested_velocity.clamp_length_max(self.top_speed()),
            MoveState::Moving | MoveState::WaitingForPath => {
                self.skirt_throng(self.along_route(step.dt), neighbors, step.dt)
            }
            _ => Vec2::ZERO,
        };
        if self.link_turn.is_some() {
            desired = self.queue_for_link(desired, step, neighbors);
        }
        if !self.behaviors.is_empty() {
            desired = self.behave(desired, step, neighbors);
        }
        let room = 2.0 * self.params.radius;
        if desired != Vec2::ZERO
            && !self.progress.is_queueing()
            && neighbors.within(room).next().is_some()
            && self.params.update_flags.contains(UpdateFlags::SEPARATION)
        {
            // No wall runs through a triangle of the ground.
            if neighbors.within(room).any(|near| self.triangle.height(near.body.position).is_none())
            {
                self.look_up_walls(step, worker)?;
            }
            desired = self.keep_apart(desired, neighbors, room);
        }
        Ok(desired)
    }

    #[inline]
    fn along_route(&self, dt: f32) -> Vec2 {
        let (params, corners) = (&self.params, &self.corners);
        let (mut heading, distance) = (corners.next - flat(self.position)).normalize_and_length();
        if distance == 0.0 {
            return Vec2::ZERO;
        }
        let to_stop = distance + corners.beyond - self.stopping_distance();
        let (acceleration, full) = (params.max_acceleration, self.full_speed());
        let mut speed = full;
        if to_stop < 2.0 * braking_distance(full, acceleration) + 2.0 * full * dt {
            let fleeing = self.goal.motion.velocity.dot(heading).max(0.0);
            speed = speed.min(braking_speed(to_stop, acceleration, dt) + fleeing);
        }
        if corners.turn_speed < speed {
            let to_turn = distance + braking_distance(corners.turn_speed, acceleration);
            speed = speed.min(braking_speed(to_turn, acceleration, dt));
        }
        // It finishes a turn before it speeds up, or it would swing far out.
        let across = heading.perp_dot(self.velocity).abs();
        if braking_distance(across, acceleration) > 0.25 * params.radius && self.progress.is_free()
        {
            speed = speed.min(heading.dot(self.velocity).max(across));
        }
        if params.update_flags.contains(UpdateFlags::ANTICIPATE_TURNS)
            && corners.onward != Vec2::ZERO
            && !self.progress.is_queueing()
        {
            let turn = heading.perp_dot(corners.onward);
            let sharpness = if heading.dot(corners.onward) < 0.0 { turn.signum() } else { turn };
            let at_turn = speed.min(corners.turn_speed);
            let swing = (0.5 * at_turn * at_turn / (acceleration * distance)).min(0.5);
            heading = (heading - heading.perp() * (sharpness * swing)).normalize_or_zero();
        }
        match self.membership {
            Some(member) if corners.beyond == 0.0 && member.slot_velocity != Vec2::ZERO => {
                let approach =
                    speed.min(braking_speed(distance, acceleration, dt)).min(2.0 * distance);
                (heading * approach + member.slot_velocity).clamp_length_max(self.top_speed())
            }
            _ => heading * speed,
        }
    }

    #[inline]
    fn full_speed(&self) -> f32 {
        self.top_speed() * self.membership.map_or(1.0, |member| member.pace)
    }

    fn behave(&self, ordered: Vec2, step: &Step<'_>, neighbors: &Neighbors<'_>) -> Vec2 {
        let context = SteeringContext::new(self, ordered, step, neighbors);
        let wishes = self.behaviors.iter().filter_map(|(weight, behavior)| {
            let wish = behavior.steer(&context);
            flat(wish)
                .abs()
                .cmple(Vec2::splat(check::LARGEST))
                .all()
                .then(|| self.turn_to_local(flat(wish)) * *weight)
        });
        wishes.fold(ordered, |sum, wish| sum + wish).clamp_length_max(self.top_speed())
    }

    /// Turns away from those within `room`, but never speeds up, and not near the goal.
    fn keep_apart(&self, desired: Vec2, neighbors: &Neighbors<'_>, room: f32) -> Vec2 {
        let (here, own) = (flat(self.position), &neighbors.bodies[self.id.index()]);
        let minds = |other: &Body| {
            !own.marches_with(other)
                && other.priority >= own.priority
                && !self.is_walled_off(other.position - here, other.radius)
        };
        let mut push = Vec2::ZERO;
        for near in
            neighbors.within(room).filter(|near| minds(near.body) && !self.is_chasing(near.slot))
        {
            let closeness = 1.0 - near.gap.max(0.0) / room;
            push += (here - near.body.position).normalize_or_zero() * (closeness * closeness);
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
