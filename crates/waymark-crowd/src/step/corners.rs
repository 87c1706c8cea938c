//! The view of the route ahead: the next corner, how fast it can be taken, and how much is left. It
//! is kept until the agent has passed that corner or gone some way.

use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{NavMesh, NavMeshQuery, PolyRef, StraightPath, StraightPathFlags};

use super::{Body, Step, speed_profile};
use crate::flat::flat;
use crate::workers::{Scratch, Worker};
use crate::{CrowdAgent, MoveState, Result, UpdateFlags, Vec3};

/// The seconds between two looks at the corners while it is hindered.
const LOOK_PERIOD: f32 = 0.2;

/// How much more slowly that time passes otherwise. Its corner is then good until it passes that, leaves
/// the corridor or gets a radius off its line, and it looks only for shortcuts.
const CALM: f32 = 0.1;

/// The seconds between two tries to shorten the route.
const OPTIMIZE_PERIOD: f32 = 0.6;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Corners {
    pub next: Vec2,
    /// The unit vector of the leg after `next`; zero if there is none.
    pub onward: Vec2,
    /// The length of the route beyond `next`; infinite if its end is not in view.
    pub beyond: f32,
    /// The most speed at `next` with which the turns from there on can be made.
    pub turn_speed: f32,
    /// The side of the onward leg that the agent was on.
    side: f32,
    /// The unit vector towards `next` from where it last looked.
    line: Vec2,
    until_look: f32,
    /// The off-mesh link that starts at `next`, or null.
    pub link: PolyRef,
    /// Whether `next` is a waypoint, beyond which the way goes on.
    pub is_waypoint: bool,
    until_optimized: f32,
    pub has_strayed: bool,
    /// The seconds for which the agent may go on without deciding anew, and for which it has.
    pub coasting: f32,
    pub coasted: f32,
}

impl Corners {
    pub(crate) fn expire(&mut self) {
        (self.until_look, self.coasting) = (0.0, 0.0);
    }

    pub(super) fn is_expired(&self) -> bool {
        self.until_look <= 0.0
    }

    /// For a far agent, whose corners hold until they are expired.
    pub(super) fn renew(&mut self) {
        self.until_look = LOOK_PERIOD;
    }

    /// A wall in its way may be one that its corner is behind by now.
    pub(super) fn note_wall(&mut self) {
        self.until_look = self.until_look.min(CALM * LOOK_PERIOD);
    }

    /// For a new route.
    pub(crate) fn restart(&mut self) {
        *self = Self::default();
    }
}

impl CrowdAgent {
    /// The length of the rest of the route, if its end is in view.
    #[inline]
    pub(crate) fn remaining(&self) -> f32 {
        self.corners.next.distance(flat(self.position)) + self.corners.beyond
    }

    #[inline]
    pub(crate) fn is_near_corner(&self) -> bool {
        let near = 3.0 * self.params.radius;
        self.corners.next.distance_squared(flat(self.position)) < near * near
    }

    #[inline]
    pub(super) fn look_ahead(
        &mut self,
        step: &Step<'_>,
        elapsed: f32,
        bodies: &[Body],
        worker: &mut Worker,
    ) -> Result<()> {
        let is_calm = !self.progress.is_hindered() && self.behaviors.is_empty();
        let corners = &mut self.corners;
        if self.observed_velocity != Vec2::ZERO || self.desired != Vec2::ZERO {
            corners.until_look -= if is_calm { CALM * elapsed } else { elapsed };
            corners.until_optimized -= elapsed;
        }
        let from_corner = flat(self.position) - corners.next;
        let has_passed = corners.onward.perp_dot(from_corner) * corners.side < 0.0
            || corners.line.dot(from_corner) > 0.0;
        let is_off_line = corners.line.perp_dot(from_corner).abs() > self.params.radius;
        if corners.until_look > 0.0 && !has_passed && !is_off_line {
            return Ok(());
        }
        self.renew_corners(step, bodies, worker)
    }

    fn renew_corners(
        &mut self,
        step: &Step<'_>,
        bodies: &[Body],
        worker: &mut Worker,
    ) -> Result<()> {
        let (ground, flags) = (step.ground(self), self.params.update_flags);
        let (query, Scratch { corners: found, ahead, ray, .. }) = worker.split(self.params.mesh);
        self.corners.until_look = LOOK_PERIOD * (0.75 + (self.id.index % 8) as f32 / 16.0);
        if !self.detour.waypoints().is_empty() && self.follow_detour(step, bodies, query, ray) {
            return Ok(());
        }
        let is_time = self.corners.until_optimized <= 0.0 && self.corridor.path().len() > 2;
        // With the end in view there is no better way, but the search, which goes by the middles of
        // edges, could take a cheap link round to it and miss it again.
        if is_time
            && core::mem::take(&mut self.corners.has_strayed)
            && self.corners.beyond > 0.0
            && flags.contains(UpdateFlags::OPTIMIZE_TOPO)
            && query.is_valid_poly_ref(self.corridor.last_poly(), &ground.filter)
        {
            self.corridor.optimize_path_topology(query, &ground.filter)?;
        }
        self.find_corners(query, found)?;
        if is_time {
            // Agents that set out together should not all come due in the same step.
            let spread = (self.id.index % 16) as f32 / 32.0;
            self.corners.until_optimized = OPTIMIZE_PERIOD * (0.75 + spread);
            let range = self.params.path_optimization_range;
            if let [_, second, ..] = found[..]
                && flags.contains(UpdateFlags::OPTIMIZE_VIS)
                && self.corridor.optimize_path_visibility(query, second, range, &ground.filter)?
            {
                self.find_corners(query, found)?;
            }
        }
        self.head_along(found, ahead, query.nav_mesh());
        self.renew_cost_limit(step);
        Ok(())
    }

    /// How far beyond its next corner something can be that it has to brake for before that.
    fn horizon(&self) -> f32 {
        speed_profile::braking_distance(self.top_speed(), self.params.max_acceleration)
            + self.params.arrival_radius
            + self.standoff
    }

    /// Finds two corners, or as many more as it may have to brake for before the first.
    fn find_corners(&self, query: &NavMeshQuery<'_>, found: &mut StraightPath) -> Result<()> {
        let (horizon, mut count) = (self.horizon(), 2);
        loop {
            self.corridor.find_corners_into(query, count, found)?;
            let in_view: f32 = found.windows(2).map(|leg| flat(leg[1] - leg[0]).length()).sum();
            if found.len() < count || in_view >= horizon {
                return Ok(());
            }
            count *= 2;
        }
    }

    /// Takes the corners of its route, and the waypoints that come after its end.
    pub(super) fn head_along(
        &mut self,
        found: &StraightPath,
        points: &mut Vec<Vec3>,
        mesh: &NavMesh,
    ) {
        self.renew_link_turn(mesh);
        let ends = found.flags().last().is_none_or(|flags| flags.contains(StraightPathFlags::END));
        let goes_on = ends
            && self.task.is_some()
            && self.move_state == MoveState::Moving
            && !self.is_partial();
        if !goes_on || self.waypoints_ahead().next().is_none() {
            let link = found.polygons().first().copied().filter(|poly| poly.is_off_mesh());
            return self.head_for(found, ends, link.unwrap_or_default());
        }
        points.clear();
        points.extend(found.iter().take(found.len().saturating_sub(1)));
        points.push(self.corridor.target());
        let (mut last, mut in_view, mut ends) = (self.corridor.target(), 0.0, !self.is_on_patrol());
        for waypoint in self.waypoints_ahead() {
            if in_view > self.horizon() {
                ends = false;
                break;
            }
            points.push(waypoint);
            (last, in_view) = (waypoint, in_view + flat(waypoint - last).length());
        }
        self.head_for(points, ends, PolyRef::NULL);
        self.corners.is_waypoint = found.len() <= 1;
    }

    /// Takes `points` as the corners ahead. `ends` tells whether the last is the end of the route.
    pub(super) fn head_for(&mut self, points: &[Vec3], ends: bool, link: PolyRef) {
        let (here, top_speed, corners) = (flat(self.position), self.top_speed(), &mut self.corners);
        let legs = points.windows(2).map(|leg| flat(leg[1] - leg[0]));
        corners.next = points.first().map_or(here, |&corner| flat(corner));
        corners.onward = legs.clone().next().map_or(Vec2::ZERO, Vec2::normalize_or_zero);
        corners.beyond = if ends { legs.map(Vec2::length).sum() } else { f32::INFINITY };
        corners.turn_speed =
            speed_profile::speed_at_first_corner(here, points, top_speed, &self.params);
        corners.side = corners.onward.perp_dot(here - corners.next);
        corners.line = (corners.next - here).normalize_or_zero();
        (corners.link, corners.is_waypoint) = (link, false);
    }
}
