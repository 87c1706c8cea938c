//! The next two corners of a route, kept until the agent has passed one or gone some way.

use landmark_common::Vec2;
use waymark::{PolyRef, StraightPathFlags};

use super::Step;
use crate::agent::LOOK_AHEAD;
use crate::flat::flat;
use crate::workers::{Scratch, Worker};
use crate::{CrowdAgent, Result, UpdateFlags};

/// The seconds between two looks at the corners, near one or while dodging.
const LOOK_PERIOD: f32 = 0.2;

/// How much more slowly that time passes on an undisturbed straight.
const CALM: f32 = 0.25;

/// The seconds between two tries to shorten the route.
const OPTIMIZE_PERIOD: f32 = 0.6;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Corners {
    pub next: Vec2,
    /// The unit vector of the leg after `next`; zero if there is none.
    pub onward: Vec2,
    /// The length of the route beyond `next`; infinite if its end is not in view.
    pub beyond: f32,
    /// The side of the onward leg that the agent was on.
    side: f32,
    /// The off-mesh link that starts at `next`, or null.
    pub link: PolyRef,
    until_look: f32,
    until_optimized: f32,
    pub has_strayed: bool,
}

impl Corners {
    pub(crate) fn expire(&mut self) {
        self.until_look = 0.0;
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
    pub(super) fn look_ahead(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<()> {
        let is_calm = self.velocity.distance_squared(self.desired)
            < 0.01 * self.desired.length_squared()
            && !self.is_near_corner()
            && self.behaviors.is_empty();
        let corners = &mut self.corners;
        if self.velocity != Vec2::ZERO || self.desired != Vec2::ZERO {
            corners.until_look -= if is_calm { CALM * step.dt } else { step.dt };
            corners.until_optimized -= step.dt;
        }
        let side = corners.onward.perp_dot(flat(self.position) - corners.next);
        if corners.until_look > 0.0 && side * corners.side >= 0.0 {
            return Ok(());
        }
        self.renew_corners(step, worker)
    }

    fn renew_corners(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<()> {
        let (ground, flags) = (step.ground(self), self.params.update_flags);
        let (query, Scratch { corners: found, .. }) = worker.split(self.params.mesh);
        if self.is_unaudited {
            self.keep_route(query, ground, LOOK_AHEAD)?;
            if !self.is_walking() {
                return Ok(());
            }
        }
        let is_time = self.corners.until_optimized <= 0.0 && self.corridor.path().len() > 2;
        if is_time
            && core::mem::take(&mut self.corners.has_strayed)
            && flags.contains(UpdateFlags::OPTIMIZE_TOPO)
            && query.is_valid_poly_ref(self.corridor.last_poly(), ground.filter)
        {
            self.corridor.optimize_path_topology(query, ground.filter)?;
        }
        self.corridor.find_corners_into(query, 2, found)?;
        if is_time {
            // Agents that set out together should not all come due in the same step.
            let spread = (self.id.index % 16) as f32 / 32.0;
            self.corners.until_optimized = OPTIMIZE_PERIOD * (0.75 + spread);
            let range = self.params.path_optimization_range;
            if let [_, second] = found[..]
                && flags.contains(UpdateFlags::OPTIMIZE_VIS)
                && self.corridor.optimize_path_visibility(query, second, range, ground.filter)?
            {
                self.corridor.find_corners_into(query, 2, found)?;
            }
        }
        let (here, corners) = (flat(self.position), &mut self.corners);
        corners.next = found.first().map_or(here, |&corner| flat(corner));
        let leg = found.last().map_or(here, |&corner| flat(corner)) - corners.next;
        let ends = found.flags().last().is_none_or(|flags| flags.contains(StraightPathFlags::END));
        corners.onward = leg.normalize_or_zero();
        corners.beyond = if ends { leg.length() } else { f32::INFINITY };
        corners.side = corners.onward.perp_dot(here - corners.next);
        corners.link =
            found.polygons().first().copied().filter(|poly| poly.is_off_mesh()).unwrap_or_default();
        corners.until_look = LOOK_PERIOD * (0.75 + (self.id.index % 8) as f32 / 16.0);
        Ok(())
    }
}
