//! Fits an agent to a mesh that has changed: new ground if its own is gone, and a mended route.
//!
//! At the change only the start of each route is checked. The rest is audited within a few steps,
//! a share of the agents at each, so that a change costs little in a large crowd.

use waymark::{NavMeshQuery, PolyRef, QueryFilter, Snap, TileRef};

use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent, MoveState, Result, Vec3};

/// The polygons of a route that are checked as soon as the mesh changes.
pub(crate) const LOOK_AHEAD: usize = 8;

/// The polygons that the search across one gap may expand.
const MEND_BUDGET: usize = 128;

/// Where to look for the mesh.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub filter: &'a QueryFilter,
    pub search: GroundSearch,
}

/// How far a crowd looks for the mesh.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroundSearch {
    /// For positions and targets.
    pub snap: Snap,
    /// The half size of the first box in which an agent looks for a way out, once its ground is gone.
    pub way_out: Vec3,
}

impl Ground<'_> {
    pub(crate) fn snap(&self, query: &NavMeshQuery<'_>, point: Vec3) -> Option<(PolyRef, Vec3)> {
        self.search.snap.ground(query.nav_mesh(), point, self.filter).ok()
    }

    /// The way out from under an obstacle. It looks far on its own level before it looks at the
    /// obstacle's top, and not far at all where the tile is only unloaded.
    fn way_out(
        &self,
        query: &NavMeshQuery<'_>,
        point: Vec3,
        height: f32,
    ) -> Option<(PolyRef, Vec3)> {
        let mesh = query.nav_mesh();
        let (x, z) = mesh.tile_coordinates(point).ok()?;
        let level = |scale: f32| (self.search.way_out * scale).with_y(0.4 * height);
        let boxes = [level(1.0), level(4.0), self.search.way_out, level(16.0)];
        let tries = if mesh.tiles_at(x, z).next().is_some() { boxes.len() } else { 1 };
        boxes[..tries]
            .iter()
            .find_map(|&size| query.find_nearest_poly(point, size, self.filter).ok())
    }
}

impl CrowdAgent {
    /// `reissued` holds, in order, the handles that named other tiles in the last mesh.
    pub(crate) fn follow_mesh(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: Ground<'_>,
        reissued: &[TileRef],
    ) -> Result<()> {
        let is_reissued = |poly: &PolyRef| reissued.binary_search(&poly.tile()).is_ok();
        self.is_unaudited = true;
        if is_reissued(&self.goal.poly) {
            self.goal.poly = PolyRef::NULL;
        }
        if !reissued.is_empty() && self.corridor.path().iter().any(is_reissued) {
            self.corridor.reset(PolyRef::NULL, self.corridor.position())?;
        }
        match self.state {
            AgentState::OffMesh => Ok(()),
            _ => self.keep_route(query, ground, LOOK_AHEAD),
        }
    }

    pub(crate) fn audit(&mut self, query: &mut NavMeshQuery<'_>, ground: Ground<'_>) -> Result<()> {
        self.is_unaudited = false;
        self.boundary.reset();
        // Whatever kept its route short of the target may have gone.
        let is_short =
            self.corridor.target().distance(self.goal.requested) > 0.1 * self.params.radius;
        if self.is_partial() || (self.has_goal() && is_short) {
            self.signals |= Signals::NEEDS_ROUTE;
        }
        self.keep_route(query, ground, usize::MAX)
    }

    /// Makes the first `look_ahead` polygons valid, unless there is no ground at all.
    pub(crate) fn keep_route(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        ground: Ground<'_>,
        look_ahead: usize,
    ) -> Result<()> {
        if self.corridor.is_valid(query, look_ahead, ground.filter) {
            return Ok(());
        }
        self.forget_surroundings();
        let first = self.corridor.first_poly();
        if !query.is_valid_poly_ref(first, ground.filter) {
            let Some(place) = ground.way_out(query, self.position, self.params.height) else {
                self.state = AgentState::Invalid;
                self.halt();
                return Ok(self.corridor.reset(PolyRef::NULL, self.position)?);
            };
            if first.is_null() || !self.has_goal() {
                return self.place(place);
            }
            self.position = place.1;
            self.corridor.fix_path_start(place.0, place.1)?;
            if self.move_state == MoveState::WaitingForPath {
                // The planner passes over those who have no ground.
                self.wait_for_route();
            }
        }
        self.keep_end(query, ground)?;
        if !self.corridor.mend(query, look_ahead, MEND_BUDGET, ground.filter)? {
            let first = self.corridor.first_poly();
            self.corridor.trim_invalid_path(query, first, self.position, ground.filter)?;
            self.wait_for_route();
        }
        Ok(())
    }

    /// Finds the end of the route again, if it is still on the mesh.
    fn keep_end(&mut self, query: &NavMeshQuery<'_>, ground: Ground<'_>) -> Result<()> {
        if query.is_valid_poly_ref(self.corridor.last_poly(), ground.filter) {
            return Ok(());
        }
        let is_full = !self.is_partial() && self.move_state != MoveState::WaitingForPath;
        let end = if is_full { self.goal.requested } else { self.corridor.target() };
        if let Some((poly, point)) =
            ground.snap(query, end).filter(|&found| self.reaches(query, found, end))
        {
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
