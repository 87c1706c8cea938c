//! Avoidance without a crowd: obstacles in world space are checked, and handed to the solver.

use alloc::vec::Vec;

use super::{Disc, ObstacleAvoidanceParams, Solver, Walker};
use crate::flat::{flat, raised};
use crate::{AvoidanceMethod, IntoVec3, Result, Vec3, check};

/// A round body in motion.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Mover {
    /// Where it is.
    pub position: Vec3,
    /// Its radius.
    pub radius: f32,
    /// How it moves.
    pub velocity: Vec3,
    /// How it would like to move. One that wants to move is expected to do half of the dodging.
    pub desired_velocity: Vec3,
}

impl Mover {
    fn validate(&self) -> Result<()> {
        check::position("mover.position", self.position)?;
        check::positive("mover.radius", self.radius)?;
        check::velocity("mover.velocity", self.velocity)?;
        check::velocity("mover.desired_velocity", self.desired_velocity).map(drop)
    }
}

/// The crowd's avoidance, for use without a crowd: list the obstacles, then ask for a velocity.
#[derive(Debug, Clone, Default)]
#[doc(alias = "dtObstacleAvoidanceQuery")]
pub struct ObstacleAvoidanceQuery {
    movers: Vec<Mover>,
    segments: Vec<[Vec3; 2]>,
    solver: Solver,
}

impl ObstacleAvoidanceQuery {
    /// A query without obstacles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the obstacles.
    pub fn reset(&mut self) {
        self.movers.clear();
        self.segments.clear();
    }

    /// Adds a round obstacle.
    #[doc(alias = "addCircle")]
    pub fn add_circle(&mut self, mover: Mover) -> Result<()> {
        mover.validate().map(|()| self.movers.push(mover))
    }

    /// Adds a wall, which keeps the walker's centre on its right, as a [`LocalBoundary`](crate::LocalBoundary)'s do.
    #[doc(alias = "addSegment")]
    pub fn add_segment(&mut self, start: impl IntoVec3, end: impl IntoVec3) -> Result<()> {
        let start = check::position("start", start.into_vec3())?;
        check::position("end", end.into_vec3()).map(|end| self.segments.push([start, end]))
    }

    /// A velocity of at most `max_speed` that is near the one that `mover` wants, and safe.
    #[doc(alias = "sampleVelocityAdaptive", alias = "sampleVelocityGrid")]
    pub fn find_velocity(
        &mut self,
        mover: &Mover,
        max_speed: f32,
        method: AvoidanceMethod,
        params: &ObstacleAvoidanceParams,
    ) -> Result<Vec3> {
        mover.validate().and(params.validate())?;
        let max_speed = check::non_negative("max_speed", max_speed)?;
        self.solver.clear();
        self.solver.discs.extend(self.movers.iter().map(|other| Disc {
            offset: flat(other.position - mover.position),
            reach: other.radius + mover.radius,
            velocity: flat(other.velocity),
            desired: flat(other.desired_velocity),
            share: if other.desired_velocity == Vec3::ZERO { 1.0 } else { 0.5 },
            is_traffic: other.desired_velocity != Vec3::ZERO,
        }));
        self.solver.add_walls(&self.segments, mover.position, f32::INFINITY);
        let velocity = flat(mover.velocity);
        let desired = flat(mover.desired_velocity).clamp_length_max(max_speed);
        let (radius, horizon) = (mover.radius, params.horizon);
        let walker = Walker { radius, max_speed, velocity, desired, chosen: velocity, horizon };
        Ok(raised(self.solver.solve(&walker, method, params), 0.0))
    }
}
