//! The long steps of a far agent. It goes from corner to corner at its top speed, sees nobody, and is seen
//! by nobody.
//!
//! Each has a clock of its own, which says up to when it has moved. A long step spends the time from there
//! to the crowd's. It is cut short by anything that has to be told, and goes on once that is collected.

use landmark_common::Vec2;
use waymark::{NavMeshQuery, StraightPath};

use super::{Body, Step};
use crate::flat::{flat, raised};
use crate::workers::{Scratch, Worker};
use crate::{AgentState, CrowdAgent, MoveState, Result, Vec3};

/// Less time than this is left for the next long step.
const LEAST_TIME: f64 = 1e-4;

/// The most legs in one go. It ends a step on a route that is broken, whatever the damage.
const MOST_LEGS: usize = 256;

/// A corner this near, in radii, has been reached.
const REACHED: f32 = 0.02;

/// What became of the time that a leg was offered.
enum Leg {
    Took(f32),
    /// It has nowhere to go, so the time is lost.
    Stood,
    /// It has yet to get a route or a place on a link, and then makes up for the last period.
    Waited,
}

impl CrowdAgent {
    /// Whether long steps will do for it. Whoever depends on what happens in every frame stays near.
    #[inline]
    pub(crate) fn can_be_far(&self) -> bool {
        self.params.far
            && !self.is_moved_by_game()
            && self.membership.is_none()
            && !self.is_reeling()
            && self.state != AgentState::Airborne
            && self.aboard.is_none()
            && self.journey.is_none()
            && self.gangway.is_none()
    }

    /// Whether it has signals that no pass of this step would collect.
    pub(crate) fn has_news_from_afar(&self) -> bool {
        !self.signals.is_empty() && self.far_clock.is_some()
    }

    pub(crate) fn become_far(&mut self, time: f64) {
        self.far_clock = Some(time);
        self.forget_surroundings();
        self.detour.clear();
        (self.progress, self.carried_velocity, self.is_passing_through) = Default::default();
    }

    pub(crate) fn become_near(&mut self) {
        (self.far_clock, self.neighbor_cache) = Default::default();
        self.forget_surroundings();
    }

    /// Forgets the time that it has not used, which it must not make up for.
    pub(crate) fn restart_far_clock(&mut self, time: f64) {
        self.far_clock = self.far_clock.map(|_| time);
    }

    pub(crate) fn long_step(
        &mut self,
        until: f64,
        step: &Step<'_>,
        bodies: &[Body],
        worker: &mut Worker,
    ) -> Result<()> {
        let elapsed = step.config.far_step.max(step.dt);
        if self.task.is_some() && self.follows_orders() {
            self.follow_task(elapsed, step, bodies, worker)?;
        }
        self.walk_far(until, step, worker)?;
        self.choose_facing(self.velocity, step, bodies);
        self.facing.turn(self.params.turn_rate * elapsed);
        Ok(())
    }

    /// Moves on until its clock reads `until`, or until it has something to tell.
    pub(crate) fn walk_far(
        &mut self,
        until: f64,
        step: &Step<'_>,
        worker: &mut Worker,
    ) -> Result<()> {
        let Some(mut clock) = self.far_clock else { return Ok(()) };
        for _ in 0..MOST_LEGS {
            if self.state == AgentState::Walking && self.footing.is_stale {
                self.renew_footing(&step.meshes[self.params.mesh.0]);
            }
            if clock + LEAST_TIME > until || !self.signals.is_empty() {
                break;
            }
            match self.far_leg((until - clock) as f32, step, worker)? {
                Leg::Took(time) => clock += f64::from(time),
                Leg::Stood => {
                    self.halt();
                    clock = until;
                }
                Leg::Waited => {
                    clock = clock.max(until - f64::from(step.config.far_step));
                    break;
                }
            }
        }
        self.far_clock = Some(clock);
        Ok(())
    }

    fn far_leg(&mut self, time: f32, step: &Step<'_>, worker: &mut Worker) -> Result<Leg> {
        if self.state == AgentState::OffMesh {
            let query = worker.query(self.params.mesh);
            return self.cross_link(time, step, query).map(Leg::Took);
        }
        match self.move_state {
            _ if !self.follows_orders() || self.top_speed() == 0.0 => Ok(Leg::Stood),
            MoveState::Moving | MoveState::WaitingForPath => {
                self.far_leg_of_route(time, step, worker)
            }
            MoveState::Velocity => self.far_leg_at_velocity(time, step, worker),
            _ => Ok(Leg::Stood),
        }
    }

    /// With no route to follow, it has to feel its way in strides as short as its body is wide.
    fn far_leg_at_velocity(
        &mut self,
        time: f32,
        step: &Step<'_>,
        worker: &mut Worker,
    ) -> Result<Leg> {
        let (from, velocity) =
            (self.position, self.requested_velocity.clamp_length_max(self.top_speed()));
        let time = time.min(2.0 * self.params.radius / velocity.length().max(1e-6));
        let to = self.rounded_move(raised(self.triangle.horizontal(velocity) * time, 0.0));
        self.slide(flat(to), worker.query(self.params.mesh), &step.ground(self).filter)?;
        self.set_far_velocity(flat(self.position - from) / time);
        Ok(Leg::Took(time))
    }

    fn far_leg_of_route(&mut self, time: f32, step: &Step<'_>, worker: &mut Worker) -> Result<Leg> {
        let (query, Scratch { corners, ahead, .. }) = worker.split(self.params.mesh);
        if self.corners.is_expired() {
            self.corners.renew();
            self.corridor.pass_reached_corner(query);
            self.find_far_corners(query, corners)?;
            self.head_along(corners, ahead, query.nav_mesh());
        }
        let (from, speed, near) = (self.position, self.top_speed(), REACHED * self.params.radius);
        let (heading, to_corner) = (self.corners.next - flat(from)).normalize_and_length();
        let to_stop = self.remaining() - self.stopping_distance();
        // Corners also run out where a change of the mesh has broken the route.
        let is_at_end =
            || flat(self.corridor.target() - from).length() <= self.arrival_distance() + near;
        if self.move_state == MoveState::Moving && to_stop <= near && is_at_end() {
            self.come_to_rest();
            self.halt();
            return Ok(Leg::Took(0.0));
        }
        let stride = (speed * time).min(to_stop);
        self.ask_for_link_within(stride.max(self.params.radius), step);
        if to_corner <= near {
            return self.pass_far_corner(step, worker);
        }
        if stride <= 0.0 {
            return Ok(Leg::Waited);
        }
        let reaches_corner = stride >= to_corner;
        let to = match reaches_corner {
            true => raised(self.corners.next, from.y),
            false => self.rounded_move(raised(heading * stride, 0.0)),
        };
        let polys = self.corridor.path().len();
        self.corridor.advance(query, to, &step.ground(self).filter)?;
        self.position = self.corridor.position();
        self.set_far_velocity(heading * speed);
        let has_changed_polygon = polys != self.corridor.path().len();
        self.footing.is_stale |= has_changed_polygon;
        let gone = self.position.distance(from);
        if !has_changed_polygon && gone < 0.01 * stride.min(to_corner) {
            // Its way has been closed, and is soon mended.
            self.corners.expire();
            return Ok(Leg::Waited);
        }
        // A slope takes longer than was allowed for, which the next step makes up for.
        Ok(Leg::Took(if reaches_corner || has_changed_polygon {
            gone / speed
        } else {
            gone.max(stride) / speed
        }))
    }

    /// It does not brake, so one corner will do unless it may have to stop before the next.
    fn find_far_corners(&self, query: &NavMeshQuery<'_>, found: &mut StraightPath) -> Result<()> {
        let may_stop_at = |&corner: &Vec3| {
            flat(self.corridor.target() - corner).length() <= self.arrival_distance()
        };
        let mut count = 1;
        loop {
            self.corridor.find_exact_corners_into(query, count, found)?;
            let in_view: f32 = found.windows(2).map(|leg| flat(leg[1] - leg[0]).length()).sum();
            if found.len() < count
                || !found.first().is_some_and(may_stop_at)
                || in_view > self.arrival_distance()
            {
                return Ok(());
            }
            count *= 2;
        }
    }

    fn pass_far_corner(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<Leg> {
        let query = worker.query(self.params.mesh);
        if !self.corners.link.is_null() {
            if self.meets_ride(step) || !self.is_admitted_to_link() {
                self.halt();
                return Ok(Leg::Waited);
            }
            self.enter_link(query)?;
        } else if self.corners.is_waypoint {
            self.pass_waypoint(query, step.ground(self))?;
        } else if self.corners.beyond == 0.0 {
            self.corners.expire();
            return Ok(Leg::Waited);
        } else if flat(self.position) != self.corners.next {
            let corner = raised(self.corners.next, self.position.y);
            self.corridor.advance(query, corner, &step.ground(self).filter)?;
            (self.position, self.footing.is_stale) = (self.corridor.position(), true);
        }
        self.corners.expire();
        Ok(Leg::Took(0.0))
    }

    fn set_far_velocity(&mut self, velocity: Vec2) {
        (self.velocity, self.observed_velocity) = (velocity, velocity);
        (self.desired, self.chosen) = (velocity, velocity);
    }
}
