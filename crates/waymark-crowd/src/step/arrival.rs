//! Coming to rest: at the end of the route, or against those who have taken that place.

use super::{Body, Neighbor, Neighbors, Progress, Stance};
use crate::event::Signals;
use crate::flat::flat;
use crate::{CrowdAgent, MoveState};

/// After this many stalled seconds, whoever is in the way will do to rest against.
pub(super) const GIVING_UP: f32 = 1.5;

impl CrowdAgent {
    /// Comes to rest at the end of the route, or sets out again after being pushed away from it.
    #[inline]
    pub(super) fn check_arrival(&mut self, neighbors: &Neighbors<'_>) {
        if self.move_state != MoveState::Moving && !self.is_at_rest() {
            return;
        }
        let (radius, to_end) = (self.params.radius, flat(self.corridor.target() - self.position));
        let is_marching = self.membership.is_some_and(|member| member.is_marching);
        if self.is_at_rest() {
            // One who stands beside the end takes less of a push than one in a throng round it.
            let rest = self.goal.rest;
            let leeway =
                if rest < 2.0 * radius { radius.max(rest + 0.5 * radius) } else { rest + radius };
            let is_kept_off = |near: Neighbor<'_>| {
                self.is_end_covered_by(near.body) || self.is_in_line_behind(near.body)
            };
            let has_room_again = rest > radius
                && self.is_crowded_out()
                && !neighbors.within(radius).any(is_kept_off);
            if to_end.length_squared() > leeway * leeway || is_marching || has_room_again {
                if let Some(pusher) =
                    neighbors.within(radius).find(|near| near.body.stance == Stance::Walking)
                {
                    self.goal.evictions.note(pusher.slot);
                }
                self.move_state = MoveState::Moving;
            }
            return;
        }
        if self.is_in_pursuit() {
            return;
        }
        // Waiting in sight of the goal behind others who are bound for it is not being stuck.
        let is_ahead = |near: Neighbor<'_>| {
            let end = flat(self.corridor.target());
            near.body.end.distance(end) < radius
                && near.body.position.distance(end) < to_end.length()
        };
        if self.progress.stalled > 1.1 * GIVING_UP
            && self.corners.beyond == 0.0
            && neighbors.within(radius).any(is_ahead)
        {
            self.progress.stalled = 1.1 * GIVING_UP;
        }
        let is_there = self.remaining() <= self.arrival_distance()
            || (self.progress.stalled > 0.0 && self.can_get_no_nearer(neighbors));
        if is_there && !is_marching {
            self.come_to_rest();
        }
    }

    pub(super) fn come_to_rest(&mut self) {
        self.goal.rest = flat(self.corridor.target() - self.position).length();
        self.progress = Progress::default();
        self.detour.clear();
        if let Some(breach) = &mut self.goal.breach {
            self.move_state = MoveState::Blocked;
            if !core::mem::replace(&mut breach.is_told, true) {
                self.signals |= Signals::MUST_BREAK;
            }
        } else if self.goal.is_out_of_reach {
            self.move_state = MoveState::Unreachable;
        } else {
            self.move_state = MoveState::Arrived;
            if self.is_goal_final() && !core::mem::replace(&mut self.goal.has_arrived, true) {
                self.signals |= Signals::ARRIVED;
            }
        }
    }

    /// Whether `other` stands on the end of its route, or rests on the way to the same place.
    pub(super) fn is_kept_from_goal_by(&self, other: &Body) -> bool {
        let shares_goal = other.rests_for(self.corridor.target(), self.params.radius);
        self.has_goal() && (shares_goal || self.is_end_covered_by(other))
    }

    /// Whether it could not stand on the end of its route without touching `other`.
    pub(crate) fn has_end_under(&self, other: &Body) -> bool {
        other.position.distance(flat(self.corridor.target())) < self.params.radius + other.radius
    }

    /// One who was only pushed there from a goal of its own does not count.
    pub(super) fn is_end_covered_by(&self, other: &Body) -> bool {
        let reach = self.params.radius + other.radius;
        self.has_end_under(other)
            && self.remaining() < 3.0 * reach
            && (!other.is_at_rest || other.rests_for(self.corridor.target(), reach))
    }

    pub(super) fn is_in_line_behind(&self, other: &Body) -> bool {
        let end = flat(self.corridor.target());
        other.rests_for(self.corridor.target(), self.params.radius)
            && other.position.distance_squared(end) < flat(self.position).distance_squared(end)
    }

    /// Whether it rests short of its target, because others have taken that.
    pub(crate) fn is_crowded_out(&self) -> bool {
        self.is_at_rest() && self.goal.rest > self.arrival_distance()
    }

    /// It has arrived once its route is no longer than this.
    #[inline]
    pub(crate) fn arrival_distance(&self) -> f32 {
        self.params.arrival_radius.max(0.05 * self.params.radius) + self.standoff
    }

    /// It aims a little inside the arrival distance, which it would otherwise only approach.
    #[inline]
    pub(crate) fn stopping_distance(&self) -> f32 {
        (self.params.arrival_radius - 0.1 * self.params.radius).max(0.0) + self.standoff
    }

    /// Whether others have taken the end of its route, so that it can get no nearer.
    fn can_get_no_nearer(&self, neighbors: &Neighbors<'_>) -> bool {
        let (radius, has_given_up) = (self.params.radius, self.progress.stalled > GIVING_UP);
        let mut supports = 0;
        neighbors.within(radius).any(|near| {
            let covers_end = self.is_end_covered_by(near.body);
            match near.body.stance {
                Stance::Pinned => covers_end,
                Stance::Standing if covers_end => true,
                _ if self.is_in_line_behind(near.body) => {
                    // Resting against one alone would grow a tail instead of a round throng.
                    supports += usize::from(near.gap < 0.2 * radius);
                    self.has_skirted() && (supports >= 2 || has_given_up)
                }
                // One who wants the other way will leave the place to it.
                _ => covers_end && has_given_up && near.body.desired.dot(self.desired) >= 0.0,
            }
        })
    }
}
