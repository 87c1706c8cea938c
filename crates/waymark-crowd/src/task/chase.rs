//! A chase: the quarry's place and velocity in, the point at which to head it off out.
//!
//! If the quarry keeps its velocity `v`, and is at `p` as seen from the hunter, a hunter of speed `s` is
//! within `reach` of it after the least time `t` for which `|p + v t| = s t + reach`.

use landmark_common::Vec2;
use landmark_common::math::sqrt;
use serde::{Deserialize, Serialize};
use waymark::{NavMeshQuery, PolyRef};

use super::Task;
use crate::agent::{GroundFinder, TargetMotion};
use crate::event::Signals;
use crate::flat::{flat, raised};
use crate::step::{Body, Sighting, Step};
use crate::workers::Worker;
use crate::{AgentId, CrowdAgent, MoveState, Result, Vec3};

/// Nobody keeps a course for longer than this many seconds.
const LONGEST_LEAD: f32 = 10.0;

/// It aims again after this part of the time that it needs to get there, and at least once a second.
const AIMING_SHARE: f32 = 0.05;

/// It aims again at once if the quarry's velocity has changed by this part of its own speed.
const SWERVE: f32 = 0.25;

/// A quarry that is slower than this part of the hunter's speed stands.
const STANDING: f32 = 0.05;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Chase {
    pub quarry: AgentId,
    until_aim: f32,
    has_caught_up: bool,
    /// The quarry's velocity when the hunter last aimed.
    expected: Vec2,
}

impl Chase {
    pub(crate) fn new(quarry: AgentId) -> Self {
        Self { quarry, until_aim: 0.0, has_caught_up: false, expected: Vec2::ZERO }
    }
}

impl CrowdAgent {
    fn chase(&self) -> Option<&Chase> {
        if let Task::Chase(chase) = self.task.as_deref()? { Some(chase) } else { None }
    }

    /// Whether the agent in a slot is the one that it chases, and so must not dodge.
    #[inline]
    pub(crate) fn is_chasing(&self, slot: u32) -> bool {
        self.chase().is_some_and(|chase| chase.quarry.index == slot)
    }

    /// Whether it must keep pace with its quarry, and not come to rest beside it.
    #[inline]
    pub(crate) fn is_in_pursuit(&self) -> bool {
        self.chase().is_some_and(|chase| chase.expected.length() > STANDING * self.top_speed())
            && !self.falls_short()
    }

    pub(super) fn go_on_chasing(
        &mut self,
        mut chase: Chase,
        elapsed: f32,
        step: &Step<'_>,
        bodies: &[Body],
        worker: &mut Worker,
    ) -> Result<()> {
        let Some(quarry) = Sighting::of(chase.quarry.into(), bodies) else {
            self.signals |= Signals::LOST_TARGET;
            return self.drop_goal(MoveState::Idle);
        };
        chase.until_aim -= elapsed;
        if chase.until_aim <= 0.0
            || quarry.velocity.distance(chase.expected) > SWERVE * self.top_speed()
        {
            chase.expected = quarry.velocity;
            let (query, ground) = (worker.query(self.params.mesh), step.ground(self));
            chase.until_aim = self.aim_at(quarry, query, ground)?;
        }
        // It has to fall a radius behind before catching up is news again.
        let leeway = if chase.has_caught_up { 1.0 } else { 0.1 } * self.params.radius;
        // In a long step the quarry moves on while the hunter stands where it headed it off.
        let lag = self.far_clock.map_or(0.0, |_| quarry.velocity.length() * elapsed);
        let (query, ground) = (worker.query(self.params.mesh), step.ground(self));
        let is_up = self.is_within_reach_of(quarry, leeway + lag, query, ground);
        if is_up && !chase.has_caught_up {
            self.signals |= Signals::CAUGHT_UP;
        }
        chase.has_caught_up = is_up;
        if let Some(task) = &mut self.task {
            **task = Task::Chase(chase);
        }
        Ok(())
    }

    fn is_within_reach_of(
        &self,
        quarry: Sighting,
        leeway: f32,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> bool {
        let (offset, radius) = (quarry.position - self.position, self.params.radius);
        let distance = flat(offset).length();
        // No reach counts through a wall. The quarry itself may stand up to a radius beside the mesh.
        let mut is_touching = || {
            let here = (self.corridor.first_poly(), self.position);
            let ((_, end), is_stopped) = run_on(here, offset.with_y(0.0), query, ground);
            !is_stopped || flat(quarry.position - end).length() <= radius.max(quarry.radius)
        };
        let is_way_direct = || !self.falls_short() && self.remaining() <= 2.0 * distance;
        distance <= self.arrival_distance() + leeway
            && offset.y.abs() < self.params.height.max(distance)
            && (is_way_direct() || (distance <= self.standoff + radius && is_touching()))
    }

    /// Sets its goal. Returns the seconds for which that will do.
    pub(crate) fn aim_at(
        &mut self,
        quarry: Sighting,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<f32> {
        self.standoff = self.params.radius + quarry.radius;
        let (offset, speed) = (flat(quarry.position - self.position), self.top_speed().max(1e-6));
        let reach = self.stopping_distance();
        let direct = (offset.length() - reach).max(0.0) / speed;
        // One that it cannot head off, it leads by as long as it needs to get to where that is now.
        let lead = time_to_intercept(offset, quarry.velocity, speed, reach).unwrap_or(direct);
        let run = raised(quarry.velocity * lead.min(LONGEST_LEAD), 0.0);
        let mut below = ground.goal_at(query, quarry.position);
        if below.0.is_null() && quarry.is_aloft {
            let level = if self.has_goal() { self.goal.requested.y } else { self.position.y };
            below = ground.goal_at(query, quarry.position.with_y(level));
        }
        let (goal, is_stopped) = run_on(below, run, query, ground);
        // A quarry that moves about out of reach is no news, and not worth a search at every step.
        let was_out_of_reach = self.falls_short();
        self.set_goal(goal, query, &ground.filter)?;
        self.goal.is_out_of_reach |= was_out_of_reach;
        let period = if was_out_of_reach { 1.0 } else { (AIMING_SHARE * direct).min(1.0) };
        let velocity = if is_stopped { Vec2::ZERO } else { quarry.velocity };
        self.goal.motion = TargetMotion::known(velocity, period);
        Ok(period)
    }
}

/// Where a straight run from a place ends, and whether that is at a wall.
fn run_on(
    place @ (poly, start): (PolyRef, Vec3),
    run: Vec3,
    query: &mut NavMeshQuery<'_>,
    ground: GroundFinder<'_>,
) -> ((PolyRef, Vec3), bool) {
    let hit = (run != Vec3::ZERO).then(|| query.raycast(poly, start, start + run, &ground.filter));
    let ended = hit.and_then(|hit| {
        let hit = hit.ok()?;
        let last = *hit.path().last()?;
        Some(((last, query.closest_point_on_poly(last, hit.position()).ok()?.0), hit.hit_wall()))
    });
    ended.unwrap_or((place, false))
}

fn time_to_intercept(offset: Vec2, velocity: Vec2, speed: f32, reach: f32) -> Option<f32> {
    // Squaring the equation gives a t² + 2 b t + c = 0. This form of its least root also holds for a = 0.
    let a = velocity.length_squared() - speed * speed;
    let b = offset.dot(velocity) - speed * reach;
    let c = (offset.length_squared() - reach * reach).max(0.0);
    let discriminant = b * b - a * c;
    let divisor = sqrt(discriminant.max(0.0)) - b;
    (discriminant >= 0.0 && divisor > 0.0).then(|| c / divisor)
}
