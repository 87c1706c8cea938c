//! Holds the corridor of an approximate search to a bound on its length.
//!
//! The straight line between the ends nearly always shows that it is within the bound. Otherwise the exact
//! search looks for a path that is short enough to show that it is not, which is far less work than finding the
//! shortest one, and that path then takes its place.

use alloc::boxed::Box;

use super::{Planner, Scratch};
use crate::query::pull_exactly;
use crate::search::Request;
use crate::{Crossings, NavMeshQuery, PolyFilter, PolyPath, Result, plan};

/// A path may be this many times as long as the shortest.
const FACTOR: f32 = 1.15;

/// And this much more, in world units. It is a little less than what is promised, for rounding.
const ALLOWANCE: f32 = 0.95;

impl NavMeshQuery<'_> {
    /// Replaces `corridor` with the shortest path's if it is more than 15% and a unit longer, and dearer.
    /// Its cost must be no less than that of the straight path through it.
    pub(crate) fn bound_length(
        &mut self,
        request: Request<'_>,
        filter: &impl PolyFilter,
        corridor: &mut PolyPath,
    ) -> Result<()> {
        let world = &*self.mesh.0;
        let scratch = self.shortest.get_or_insert_with(Box::default);
        let mut planner = Planner::new(&self.mesh, filter, &mut self.nodes, scratch);
        let [start, end] = [(request.from, request.start), (request.to, request.end)]
            .map(|(poly, point)| poly.outline().clamp(point));
        let straight_line =
            libm::sqrtf(plan::distance_squared(start, end)) * world.cheapest_connection_factor();
        let least_cost = planner.setting.least_cost;
        // Any path that is no shorter than this shows that one of the given length is within the bound.
        let needed = |length: f32| (length - ALLOWANCE) / FACTOR;
        if needed(corridor.cost / least_cost) <= straight_line
            || request.from.tile().zip(request.to.tile()).is_none()
        {
            return Ok(());
        }
        let Scratch { plan_view, rival, legs, .. } = &mut *planner.scratch;
        let crossings = if planner.is_uniform { Crossings::None } else { Crossings::Areas };
        pull_exactly(world, corridor, ([start, end], &[]), crossings, legs)?;
        let cost = legs.cost(world, filter)?;
        // Ground that is dear does not make a path longer, and neither does a connection that is cheap.
        let length = legs.length().min(cost / least_cost);
        if needed(length) <= straight_line {
            return Ok(());
        }
        planner.setting.ceiling = needed(length).into();
        if plan_view.search(&planner.setting, &request, &mut rival.corridor.polys)?.is_some() {
            pull_exactly(world, &rival.corridor, ([start, end], &[]), crossings, legs)?;
            let rival_cost = legs.cost(world, filter)?;
            if rival_cost < cost {
                corridor.polys.clone_from(&rival.corridor.polys);
                corridor.cost = rival_cost;
            }
        }
        Ok(())
    }
}
