//! Mends an agent's route where the mesh has changed: a short search bridges each gap, and the agent
//! asks for a new route if that fails.

use core::ops::Range;

use serde::{Deserialize, Serialize};
use waymark::{NavMeshQuery, PolyRef, Snap};

use super::GroundFinder;
use crate::flat::flat;
use crate::{CrowdAgent, MoveState, Result, Vec3};

/// The polygons of a route that an agent is about to walk on.
pub(crate) const LOOK_AHEAD: usize = 8;

/// An agent's next corners are seldom more polygons ahead than this.
pub(crate) const IN_VIEW: usize = 16;

/// The polygons that the search across one gap may expand.
const MEND_BUDGET: usize = 128;

/// What an agent knows of how its route stands to the mesh.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Upkeep {
    /// The changes of the meshes that its route has been held against.
    pub revision: u64,
    /// `None` if nothing is known.
    pub cost: Option<RouteCost>,
}

/// The most that the rest of a route cost from some point on it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RouteCost {
    pub cost: f32,
    pub from: Vec3,
}

impl CrowdAgent {
    /// Makes the first `look_ahead` polygons valid, unless there is no ground at all.
    pub(crate) fn keep_route(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
        look_ahead: usize,
    ) -> Result<()> {
        if self.corridor.is_valid(query, look_ahead, &ground.filter) {
            return Ok(());
        }
        self.mend_route(query, ground, 0..look_ahead)
    }

    /// Makes the polygons at some places of the route valid, unless there is no ground at all.
    pub(crate) fn mend_route(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
        mut places: Range<usize>,
    ) -> Result<()> {
        let (known, len) = (self.upkeep.cost.take(), self.corridor.path().len());
        if !query.is_valid_poly_ref(self.corridor.first_poly(), &ground.filter) {
            self.forget_surroundings();
            return self.look_for_ground(query, ground);
        }
        self.keep_end(query, ground)?;
        if places.end >= len {
            places.end = usize::MAX;
        }
        let is_in_view = places.start < IN_VIEW;
        let added = self.corridor.mend_stretch(query, places, MEND_BUDGET, &ground.filter)?;
        self.upkeep.cost =
            known.zip(added).map(|(known, added)| RouteCost { cost: known.cost + added, ..known });
        if is_in_view || added.is_none() {
            self.forget_surroundings();
        }
        if added.is_none() {
            let (first, here) = (self.corridor.first_poly(), self.corridor.position());
            self.corridor.trim_invalid_path(query, first, here, &ground.filter)?;
            self.wait_for_route();
        }
        Ok(())
    }

    /// Finds the end of the route again, if it is still on the mesh.
    fn keep_end(&mut self, query: &NavMeshQuery<'_>, ground: GroundFinder<'_>) -> Result<()> {
        if query.is_valid_poly_ref(self.corridor.last_poly(), &ground.filter) {
            return Ok(());
        }
        let is_full = !self.falls_short() && self.move_state != MoveState::WaitingForPath;
        let end = if is_full { self.goal.requested } else { self.corridor.target() };
        // If the end of a partial route is taken, only a search can tell what is nearest now.
        let will_do = |&found: &(PolyRef, Vec3)| match is_full {
            true => self.reaches(query, found, end),
            false => found.1.distance(end) < 0.1 * self.params.radius,
        };
        if let Some((poly, point)) = ground.snap(query, end).filter(will_do) {
            self.corridor.fix_path_end(poly, point)?;
        }
        Ok(())
    }

    /// Whether standing at `place` is being at `target`, or as near to it as the agent was to go.
    ///
    /// The caller's own extents have had their say when the order was given, and do not excuse an
    /// obstacle that comes later.
    pub(crate) fn reaches(
        &self,
        query: &NavMeshQuery<'_>,
        place: (PolyRef, Vec3),
        target: Vec3,
    ) -> bool {
        let offset = place.1 - target;
        Snap::ForAgent.reaches(query.nav_mesh(), place, target)
            || (flat(offset).length() <= self.params.arrival_radius
                && offset.y.abs() < 0.5 * self.params.height)
    }
}
