//! Keeps ground under an agent when its mesh, its filter or its keys change.
//!
//! The agent stays where it is if it can. Otherwise it is put on the nearest ground that it could
//! have walked to before the change, or has none until some returns.

use serde::{Deserialize, Serialize};
use waymark::{NavMesh, NavMeshQuery, PolyRef, Snap};

use super::AgentFilter;
use crate::event::Signals;
use crate::flat::flat;
use crate::{AgentState, CrowdAgent, CrowdEventKind, Result, Vec3, check};

/// An agent is carried up to this many times the crowd's range to get out from under an obstacle.
const FURTHEST_WAY_OUT: f32 = 16.0;

/// A move of fewer radii than this is only rounding.
const NO_MOVE: f32 = 0.01;

/// Where to look for the mesh.
#[derive(Clone, Copy)]
pub(crate) struct GroundFinder<'a> {
    pub filter: AgentFilter<'a>,
    pub search: GroundSearch,
}

/// How far a crowd looks for the mesh.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroundSearch {
    /// For positions and targets.
    pub snap: Snap,
    /// The half size of the box in which an agent looks for a way out if its tile is unloaded.
    pub way_out: Vec3,
}

impl GroundSearch {
    /// The default. A radius that cannot be used counts as small.
    pub(crate) fn for_agents_up_to(radius: f32) -> Self {
        let scale = check::positive("", radius).map_or(1.0, |radius| radius.max(1.0));
        Self { snap: Snap::ForAgent, way_out: Vec3::new(2.0, 4.0, 2.0) * scale }
    }

    /// The goal for a target that has found `ground`. One that is out of reach of that stays where it is, in
    /// case ground comes nearer to it.
    pub(crate) fn goal_on(
        &self,
        mesh: &NavMesh,
        ground: (PolyRef, Vec3),
        target: Vec3,
    ) -> (PolyRef, Vec3) {
        if self.snap.reaches(mesh, ground, target) { ground } else { (PolyRef::NULL, target) }
    }

    /// That box's half width.
    pub(crate) fn range(&self) -> f32 {
        self.way_out.x.max(self.way_out.z)
    }
}

impl GroundFinder<'_> {
    pub(crate) fn snap(&self, query: &NavMeshQuery<'_>, point: Vec3) -> Option<(PolyRef, Vec3)> {
        self.search.snap.ground(query.nav_mesh(), point, &self.filter).ok()
    }

    /// The goal for a target, which has no polygon if no ground is in reach of it.
    pub(crate) fn goal_at(&self, query: &NavMeshQuery<'_>, target: Vec3) -> (PolyRef, Vec3) {
        let goal = |ground| self.search.goal_on(query.nav_mesh(), ground, target);
        self.snap(query, target).map_or((PolyRef::NULL, target), goal)
    }

    /// The nearest ground, for a body that has got well away from the mesh.
    pub(crate) fn nearest_far_off(
        &self,
        query: &NavMeshQuery<'_>,
        point: Vec3,
    ) -> Option<(PolyRef, Vec3)> {
        let within = |scale: f32| {
            query.find_nearest_poly(point, self.search.way_out * scale, &self.filter).ok()
        };
        within(1.0).or_else(|| within(FURTHEST_WAY_OUT))
    }
}

/// What a change has done to an agent's ground, to be told at the next update.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum GroundChange {
    Displaced { from: Vec3 },
    Lost,
    Regained,
}

impl From<GroundChange> for CrowdEventKind {
    fn from(change: GroundChange) -> Self {
        match change {
            GroundChange::Displaced { from } => Self::Displaced { from },
            GroundChange::Lost => Self::LostGround,
            GroundChange::Regained => Self::RegainedGround,
        }
    }
}

impl CrowdAgent {
    /// Whether there is ground under it or, if it is on a link, where it will land.
    pub(crate) fn has_ground(&self, mesh: &NavMesh) -> bool {
        mesh.is_valid_poly_ref(self.corridor.first_poly())
    }

    /// Makes its first polygon valid, or null. `successor` is the polygon that has the corners of its
    /// first one now, if any. The route may be left with a gap behind that. `earlier` is where it
    /// could walk before the change.
    ///
    /// On a link this is about where it will land, and there is nothing to tell yet.
    pub(crate) fn keep_ground(
        &mut self,
        successor: PolyRef,
        earlier: AgentFilter<'_>,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<Option<GroundChange>> {
        if self.state == AgentState::Airborne {
            return Ok(None);
        }
        if !self.has_ground(earlier.mesh) {
            let was_invalid = self.state == AgentState::Invalid;
            let is_back = self.take_touched_ground(query, ground)?;
            return Ok((was_invalid && is_back).then_some(GroundChange::Regained));
        }
        let (from, is_walking) = (self.corridor.position(), self.state == AgentState::Walking);
        self.forget_surroundings();
        let point = if query.is_valid_poly_ref(successor, &ground.filter) {
            self.corridor.path_mut()[0] = successor;
            // The same corners can have another surface between them.
            let height = query.closest_point_on_poly(successor, from)?.0.y;
            let is_same = (height - from.y).abs() < NO_MOVE * self.params.radius;
            let point = if is_same { from } else { from.with_y(height) };
            self.corridor.set_position(point)?;
            point
        } else if let Some((poly, point)) = self.find_way_out(earlier, query.nav_mesh(), ground)? {
            if self.has_goal() {
                self.corridor.fix_path_start(poly, point)?;
            } else {
                self.corridor.reset(poly, point)?;
            }
            point
        } else {
            self.lose_ground()?;
            return Ok(is_walking.then_some(GroundChange::Lost));
        };
        if is_walking {
            self.position = point;
        }
        let is_moved = flat(point - from).length() > NO_MOVE * self.params.radius;
        if is_moved {
            self.detour.clear();
        }
        Ok((is_walking && is_moved).then_some(GroundChange::Displaced { from }))
    }

    fn find_way_out(
        &self,
        earlier: AgentFilter<'_>,
        mesh: &NavMesh,
        ground: GroundFinder<'_>,
    ) -> Result<Option<(PolyRef, Vec3)>> {
        let place @ (_, point) = (self.corridor.first_poly(), self.corridor.position());
        // A tile that is only unloaded will be back, and then its agents should be where they were.
        let (x, z) = mesh.tile_coordinates(point)?;
        let is_loaded = mesh.tiles_at(x, z).next().is_some();
        let range = ground.search.range() * if is_loaded { FURTHEST_WAY_OUT } else { 1.0 };
        Ok(mesh.way_out(&ground.filter, (earlier.mesh, &earlier), place, range)?)
    }

    fn lose_ground(&mut self) -> Result<()> {
        if self.state == AgentState::Walking {
            self.state = AgentState::Invalid;
            self.halt();
        }
        Ok(self.corridor.reset(PolyRef::NULL, self.corridor.position())?)
    }

    /// For one whose first polygon is not valid, and who may not know yet: it comes off a link.
    pub(super) fn look_for_ground(
        &mut self,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        if matches!(self.state, AgentState::Invalid | AgentState::Airborne)
            || self.take_touched_ground(query, ground)?
        {
            return Ok(());
        }
        if self.state == AgentState::Walking {
            self.signals |= Signals::LOST_GROUND;
        }
        self.lose_ground()
    }

    /// Takes only ground that its body touches, since any further off could be behind a wall.
    /// Returns whether there is some.
    fn take_touched_ground(
        &mut self,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<bool> {
        let (here, radius) = (self.corridor.position(), self.params.radius);
        let reach = Vec3::new(radius, 0.4 * self.params.height, radius);
        let is_touched = |&found @ (_, point): &(PolyRef, Vec3)| {
            flat(point - here).length() < radius
                && (point.y - here.y).abs() <= reach.y
                && Snap::ForAgent.reaches(query.nav_mesh(), found, here)
        };
        let found = query.find_nearest_poly(here, reach, &ground.filter).ok().filter(is_touched);
        let Some((poly, point)) = found else { return Ok(false) };
        if self.state == AgentState::OffMesh {
            self.corridor.reset(poly, point)?;
            self.wait_for_route();
        } else {
            self.place((poly, point))?;
        }
        Ok(true)
    }
}
