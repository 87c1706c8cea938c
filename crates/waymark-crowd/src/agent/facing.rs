//! The way that an agent faces. It turns at its own rate, and has no say in where the agent goes.

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};

use crate::flat::{direction, flat};
use crate::platform::Place;
use crate::step::{Body, Sighting, Step};
use crate::{CrowdAgent, Target, Vec3};

/// An agent does not turn for a move at less than this part of its speed.
const SHUFFLING: f32 = 0.1;

/// Two unit vectors.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Facing {
    pub now: Vec2,
    wanted: Vec2,
}

impl Default for Facing {
    fn default() -> Self {
        Self::towards(Vec2::Y)
    }
}

impl Facing {
    pub(crate) fn towards(direction: Vec2) -> Self {
        Self { now: direction, wanted: direction }
    }

    #[inline]
    pub(crate) fn turn(&mut self, radians: f32) {
        if self.now == self.wanted {
            return;
        }
        let (along, across) = (self.now.dot(self.wanted), self.now.perp_dot(self.wanted));
        // This is just below the sine of the angle, and spares most steps the trigonometry.
        if along > 0.0 && across.abs() <= radians * (1.0 - radians * radians / 6.0) {
            self.now = self.wanted;
        } else {
            self.turn_widely(along, radians.min(core::f32::consts::PI).copysign(across + 0.0));
        }
    }

    fn turn_widely(&mut self, cosine_left: f32, radians: f32) {
        let rotation = direction(radians);
        let turned = rotation.rotate(self.now).normalize_or(self.wanted);
        self.now = if cosine_left >= rotation.x { self.wanted } else { turned };
    }
}

impl CrowdAgent {
    /// It faces what it was told to look at, or else the way that it goes, or else the target of its task.
    #[inline]
    pub(crate) fn choose_facing(&mut self, course: Vec2, step: &Step<'_>, bodies: &[Body]) {
        let slow = SHUFFLING * self.top_speed();
        let is_under_way = course.length_squared() > slow * slow;
        let of_task = || self.task.as_ref().filter(|_| !is_under_way)?.target();
        let seen = match self.gaze {
            Some(target) => self.point_to_look_at(target, step, bodies),
            None => of_task().and_then(|target| Some(Sighting::of(target, bodies)?.position)),
        };
        let wanted = match seen {
            Some(point) => flat(point - self.position),
            None if is_under_way => course,
            None => return,
        };
        self.facing.wanted = wanted.normalize_or(self.facing.wanted);
    }

    /// In its own frame. Unlike the target of a task, this one may be in any.
    fn point_to_look_at(&self, target: Target, step: &Step<'_>, bodies: &[Body]) -> Option<Vec3> {
        let platform = match target {
            Target::Agent(id) => step.platforms.of_slot(id.index()),
            Target::Point(_) => None,
        };
        let point = Sighting::of(target, bodies)?.position;
        Some(step.platforms.convert(Place { platform, point }, self.platform()))
    }
}
