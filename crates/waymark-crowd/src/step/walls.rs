//! The walls round an agent. Ground that is dearer than its route counts as wall too, so that no
//! dodge or push takes it into a swamp that it was walking round.

use landmark_common::Vec2;
use waymark::{MAX_AREAS, PolyFilter, PolyInfo};

use super::Step;
use crate::agent::AgentFilter;
use crate::flat::{flat, raised};
use crate::workers::{Scratch, Worker};
use crate::{CrowdAgent, Result};

/// The polygons of the route whose costs an agent accepts.
const PRICED_AHEAD: usize = 8;

/// Admits what a filter does, up to a cost.
pub(crate) struct UpToCost<'a> {
    filter: AgentFilter<'a>,
    mesh_costs: &'a [f32; MAX_AREAS],
    limit: f32,
}

impl UpToCost<'_> {
    #[inline]
    fn cost_of(&self, area: u8) -> f32 {
        self.filter.cost_range(area).0 * self.mesh_costs[usize::from(area) % MAX_AREAS]
    }
}

impl PolyFilter for UpToCost<'_> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        self.filter.passes(poly) & (self.cost_of(poly.area) <= self.limit)
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }
}

impl CrowdAgent {
    /// The ground that a step may end on.
    #[inline]
    pub(super) fn step_filter<'a>(&self, step: &Step<'a>) -> UpToCost<'a> {
        UpToCost {
            filter: step.ground(self).filter,
            mesh_costs: step.meshes[self.params.mesh.0].area_costs(),
            limit: self.cost_limit,
        }
    }

    /// One who is deadlocked has no room beside the dear ground, and has no limit.
    pub(super) fn renew_cost_limit(&mut self, step: &Step<'_>) {
        let mut limit = f32::INFINITY;
        if step.has_costs
            && !self.is_reeling()
            && !self.progress.is_deadlocked()
            && self.behaviors.is_empty()
        {
            let (mesh, filter) = (&step.meshes[self.params.mesh.0], self.step_filter(step));
            let ahead = self.corridor.path().iter().take(PRICED_AHEAD);
            let ground = ahead
                .take_while(|poly| !poly.is_off_mesh())
                .filter_map(|&poly| mesh.poly(poly).ok());
            limit = ground.map(|poly| filter.cost_of(poly.area())).fold(0.0, f32::max);
        }
        self.set_cost_limit(limit);
    }

    pub(crate) fn set_cost_limit(&mut self, limit: f32) {
        if limit != self.cost_limit {
            self.cost_limit = limit;
            self.boundary.reset();
        }
    }

    /// How far it looks for walls when it dodges.
    #[inline]
    pub(super) fn wall_range(&self, step: &Step<'_>) -> f32 {
        self.top_speed() * step.avoidance_params(self).wall_horizon
    }

    /// Renews the boundary, unless the agent is still near where that was made.
    #[inline]
    pub(super) fn look_up_walls(&mut self, step: &Step<'_>, worker: &mut Worker) -> Result<()> {
        let slack = 2.0 * self.params.radius;
        let is_near = |center: crate::Vec3| center.distance_squared(self.position) <= slack * slack;
        if self.boundary.center().is_some_and(is_near) {
            return Ok(());
        }
        let (query, Scratch { boundary, .. }) = worker.split(self.params.mesh);
        let (place, filter) = ((self.corridor.first_poly(), self.position), self.step_filter(step));
        self.boundary.update_with(query, place, self.wall_range(step) + slack, &filter, boundary)
    }

    /// The part of a move that walls would not let it make.
    pub(super) fn refused_part(
        &self,
        shift: Vec2,
        step: &Step<'_>,
        worker: &mut Worker,
    ) -> Result<Vec2> {
        let to = flat(self.position) + shift;
        if self.triangle.height(to).is_some() {
            return Ok(Vec2::ZERO);
        }
        let (query, Scratch { trial_move, .. }) = worker.split(self.params.mesh);
        let (from, end) = (self.corridor.first_poly(), raised(to, self.position.y));
        query.move_along_surface_into(
            from,
            self.position,
            end,
            &self.step_filter(step),
            trial_move,
        )?;
        Ok(to - flat(trial_move.position()))
    }

    /// Whether a known wall stands between it and a body at `offset`. A smaller agent can stand a little
    /// beyond the edge of this one's mesh, so the body has to be well behind that.
    #[inline]
    pub(super) fn is_walled_off(&self, offset: Vec2, radius: f32) -> bool {
        self.boundary.hides(self.position, offset, self.params.radius + 0.5 * radius)
    }
}
