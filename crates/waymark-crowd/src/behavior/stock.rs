//! The behaviours that come with the crate.

use core::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::saved::saved;
use crate::flat::{direction, flat, raised};
use crate::step::braking_speed;
use crate::{AgentId, Result, SavedBehavior, SteeringBehavior, SteeringContext, Vec3, check};

/// What a behaviour steers by, or an agent looks at or surrounds. Points and ids convert into it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// A fixed point.
    Point(Vec3),
    /// An agent. Once that is removed, a behaviour wishes for nothing.
    Agent(AgentId),
}

impl From<Vec3> for Target {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<[f32; 3]> for Target {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point.into())
    }
}

impl From<AgentId> for Target {
    fn from(id: AgentId) -> Self {
        Self::Agent(id)
    }
}

impl Target {
    pub(crate) fn validate(self, argument: &'static str) -> Result<()> {
        match self {
            Self::Point(point) => check::position(argument, point).map(drop),
            Self::Agent(_) => Ok(()),
        }
    }

    /// The horizontal unit vector to it and its distance; zeros if it is gone or underfoot.
    fn bearing(self, context: &SteeringContext<'_>) -> (Vec3, f32) {
        let here = context.agent().get_pos();
        let there = match self {
            Self::Point(point) => point,
            Self::Agent(id) => context.other(id).map_or(here, |other| other.position),
        };
        let way = (there - here).with_y(0.0);
        (way.normalize_or_zero(), way.length())
    }
}

fn check_distance(distance: f32) -> Result<()> {
    check::within("distance", distance, 0.0..=waymark::MAX_COORDINATE).map(drop)
}

/// The velocity with which to stop `short` of a target.
fn approach(target: Target, short: f32, context: &SteeringContext<'_>) -> Vec3 {
    let ((heading, distance), params) = (target.bearing(context), context.agent().params());
    heading
        * braking_speed(distance - short, params.max_acceleration, context.dt())
            .min(params.max_speed)
}

/// Heads for a target at full speed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Seek(Target);

impl Seek {
    /// Seeks a point or an agent.
    pub fn new(target: impl Into<Target>) -> Self {
        Self(target.into())
    }
}

impl SteeringBehavior for Seek {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Seek", self)
    }

    fn validate(&self) -> Result<()> {
        self.0.validate("target")
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        self.0.bearing(context).0 * context.agent().params().max_speed
    }
}

/// Runs from a threat until it is far enough away.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Flee(Target, f32);

impl Flee {
    /// Flees a point or an agent that is within `distance`.
    pub fn new(threat: impl Into<Target>, distance: f32) -> Self {
        Self(threat.into(), distance)
    }
}

impl SteeringBehavior for Flee {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Flee", self)
    }

    fn validate(&self) -> Result<()> {
        self.0.validate("threat")?;
        check_distance(self.1)
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        let ((heading, distance), params) = (self.0.bearing(context), context.agent().params());
        let speed = braking_speed(self.1 - distance, params.max_acceleration, context.dt());
        -heading * speed.min(params.max_speed)
    }
}

/// Heads for a target, and brakes to stop within the agent's arrival radius.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Arrive(Target);

impl Arrive {
    /// Arrives at a point or an agent.
    pub fn new(target: impl Into<Target>) -> Self {
        Self(target.into())
    }
}

impl SteeringBehavior for Arrive {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Arrive", self)
    }

    fn validate(&self) -> Result<()> {
        self.0.validate("target")
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        approach(self.0, 0.5 * context.agent().params().arrival_radius, context)
    }
}

/// Keeps up with another agent, at a distance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Follow(AgentId, f32);

impl Follow {
    /// Follows `leader`, with `distance` between their centres.
    pub fn new(leader: AgentId, distance: f32) -> Self {
        Self(leader, distance)
    }
}

impl SteeringBehavior for Follow {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Follow", self)
    }

    fn validate(&self) -> Result<()> {
        check_distance(self.1)
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        let Some(leader) = context.other(self.0) else { return Vec3::ZERO };
        let (heading, distance) = Target::Point(leader.position).bearing(context);
        // Matching the speed at which the leader draws away keeps the distance without a lag.
        let matching = leader.velocity.dot(heading).max(0.0) * (distance / self.1).min(1.0);
        approach(leader.position.into(), self.1, context) + heading * matching
    }
}

/// Strolls about at half speed, on a course that is smooth, and different for each agent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Wander(u64);

impl Wander {
    /// The same seed gives the same course.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }
}

impl SteeringBehavior for Wander {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Wander", self)
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        /// The seconds from one random bearing to the next.
        const PERIOD: f64 = 3.0;
        let agent = context.agent();
        let bearing = |beat: u64| {
            let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let bits = mix(mix(mix(mix(self.0) ^ agent.id().to_bits()) ^ beat));
            (bits >> 40) as f32 / (1 << 24) as f32
        };
        let beats = context.time() / PERIOD + f64::from(bearing(u64::MAX));
        let (from, to) = (bearing(beats as u64), bearing(beats as u64 + 1));
        let shorter_way = to - from - landmark_common::math::round(to - from);
        let turns = from + shorter_way * (beats - beats as u64 as f64) as f32;
        raised(direction(turns * TAU), 0.0) * (0.5 * agent.params().max_speed)
    }
}

/// Moves with the agents nearby. It sets no course: add a [`Wander`] or a target for that.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Flock {
    /// The pull towards their middle. Default: 0.4.
    pub cohesion: f32,
    /// The part of their mean velocity to take on. Default: 0.8.
    pub alignment: f32,
    /// The push from those within a body's width. Default: 0.6.
    pub separation: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Flock {
    fn default() -> Self {
        Self { cohesion: 0.4, alignment: 0.8, separation: 0.6, _more: () }
    }
}

impl Flock {
    landmark_common::setters! {
        with_cohesion => cohesion: f32,
        with_alignment => alignment: f32,
        with_separation => separation: f32,
    }
}

impl SteeringBehavior for Flock {
    fn save(&self) -> Option<SavedBehavior> {
        saved("waymark.Flock", self)
    }

    fn validate(&self) -> Result<()> {
        let weights = [
            ("cohesion", self.cohesion),
            ("alignment", self.alignment),
            ("separation", self.separation),
        ];
        weights.into_iter().try_for_each(|(name, weight)| {
            check::within(name, weight, -check::LARGEST..=check::LARGEST).map(drop)
        })
    }

    fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
        let (here, params) = (context.agent().get_pos(), context.agent().params());
        let (mut social, mut push, mut count) = (Vec3::ZERO, Vec3::ZERO, 0.0_f32);
        for other in context.neighbors() {
            let (way, reach) = (other.position - here, params.radius + other.radius);
            let pull = way * (2.0 * params.max_speed / params.sight());
            social += pull * self.cohesion + other.velocity * self.alignment;
            push -= way.normalize_or_zero() * (2.0 - flat(way).length() / reach).clamp(0.0, 1.0);
            count += 1.0;
        }
        social / count.max(1.0) + push * (self.separation * params.max_speed)
    }
}
