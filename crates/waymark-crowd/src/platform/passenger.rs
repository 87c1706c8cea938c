//! An agent on a deck: its own coordinates in, the world's out, and the step from one frame to another.

use alloc::boxed::Box;

use landmark_common::Vec2;

use super::Frame;
use crate::agent::Facing;
use crate::flat::{flat, raised};
use crate::{CrowdAgent, Vec3};

/// What an agent knows of the platform that it is on, so that the game can read it without the crowd.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Aboard {
    pub platform: u64,
    pub frame: Frame,
    /// The velocity of the deck under it during the last update, in the world.
    pub carry: Vec2,
}

impl CrowdAgent {
    /// The number of the [platform](crate::Crowd::set_platform) that carries it. On a gangway, that is
    /// the one at the far end.
    #[inline]
    pub fn platform(&self) -> Option<u64> {
        self.aboard.as_ref().map(|aboard| aboard.platform)
    }

    /// Its horizontal velocity over what it stands on, for its animation. On a platform, that is
    /// [`get_vel`](Self::get_vel) without the deck's own.
    pub fn walking_velocity(&self) -> Vec3 {
        raised(self.turn_to_world(self.observed_velocity), 0.0)
    }

    /// Where its feet are, in its own frame.
    #[inline]
    pub(crate) fn feet(&self) -> Vec3 {
        self.reported.unwrap_or(self.position)
    }

    #[inline]
    pub(crate) fn to_world(&self, point: Vec3) -> Vec3 {
        self.aboard.as_ref().map_or(point, |aboard| aboard.frame.to_world(point))
    }

    #[inline]
    pub(crate) fn to_local(&self, point: Vec3) -> Vec3 {
        self.aboard.as_ref().map_or(point, |aboard| aboard.frame.to_local(point))
    }

    #[inline]
    pub(crate) fn turn_to_world(&self, direction: Vec2) -> Vec2 {
        self.aboard.as_ref().map_or(direction, |aboard| aboard.frame.turn_to_world(direction))
    }

    #[inline]
    pub(crate) fn turn_to_local(&self, direction: Vec2) -> Vec2 {
        self.aboard.as_ref().map_or(direction, |aboard| aboard.frame.turn_to_local(direction))
    }

    /// A velocity over its deck, as one over the ground.
    #[inline]
    pub(crate) fn velocity_in_world(&self, velocity: Vec3) -> Vec3 {
        self.aboard.as_ref().map_or(velocity, |aboard| {
            raised(aboard.frame.turn_to_world(flat(velocity)) + aboard.carry, velocity.y)
        })
    }

    /// Its platform has moved. A velocity that it was asked for keeps its direction in the world.
    pub(crate) fn move_with_deck(&mut self, frame: Frame) {
        let Some(aboard) = &mut self.aboard else { return };
        let earlier = core::mem::replace(&mut aboard.frame, frame);
        if self.move_state == crate::MoveState::Velocity {
            let turned = frame.turn_to_local(earlier.turn_to_world(self.requested_velocity));
            self.requested_velocity = turned.normalize_or_zero() * self.requested_velocity.length();
        }
    }

    /// Takes its body into another frame, where it is in the same place and goes the same way. Its route
    /// and its goal are left to the caller.
    pub(crate) fn enter_frame(&mut self, platform: Option<u64>, frame: Frame) {
        let from = self.aboard.as_ref().map_or_else(Frame::world, |aboard| aboard.frame);
        let turned = |direction| frame.turn_to_local(from.turn_to_world(direction));
        (self.position, self.reported) = (frame.to_local(from.to_world(self.feet())), None);
        for direction in [
            &mut self.velocity,
            &mut self.observed_velocity,
            &mut self.desired,
            &mut self.chosen,
            &mut self.requested_velocity,
            &mut self.carried,
        ] {
            *direction = turned(*direction);
        }
        self.steering = raised(turned(flat(self.steering)), 0.0);
        self.facing = Facing::towards(turned(self.facing.now).normalize_or(Vec2::Y));
        (self.remainder, self.blow) = (Vec3::ZERO, Vec3::ZERO);
        (self.progress, self.neighbor_cache, self.link_turn, self.flight) = Default::default();
        self.forget_surroundings();
        self.aboard =
            platform.map(|platform| Box::new(Aboard { platform, frame, carry: Vec2::ZERO }));
    }
}
