//! Bodies that the game moves: a position from anywhere in, a place on the mesh or a time in the air out.
//!
//! The mesh stops a radius short of walls and ledges, so a body can stand beside it. The agent then
//! steers from the nearest point of the mesh, and keeps the game's position beside that.
//!
//! ```text
//!     on the mesh    beside it
//!   o-------------o. . . .o|        `Walking` up to here,
//!   =======================|  o     and `Airborne` from a step's height above or below
//!                          |   o
//!                          |====o-------   until it stands on the mesh again
//! ```

use landmark_common::Vec2;
use waymark::{NavMesh, NavMeshQuery, PolyRef, Snap};

use super::GroundFinder;
use crate::event::Signals;
use crate::flat::{flat, nearest_to_origin, raised};
use crate::{AgentState, CrowdAgent, MoveState, Result, Vec3};

/// A body that has moved further than this many radii has been put down, and has not walked.
const LONGEST_WALK: f32 = 6.0;

/// A body touches the ground within this part of its height.
const TOUCHING: f32 = 0.05;

/// A difference of less than this many radii is rounding.
const ROUNDING: f32 = 2e-3;

/// The seconds in which steering would bring a body that is beside the mesh back onto it.
const RETURN_TIME: f32 = 0.25;

impl CrowdAgent {
    /// Takes the position that the game has given its body.
    pub(crate) fn report(
        &mut self,
        point: Vec3,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let shift = point - self.feet();
        self.carried += flat(shift);
        match self.state {
            AgentState::Walking => self.report_on_ground(point, query, ground),
            AgentState::OffMesh => self.report_on_link(point, query, ground),
            AgentState::Airborne | AgentState::Invalid => {
                self.report_in_air(point, shift.y, query, ground)
            }
        }
    }

    fn report_on_ground(
        &mut self,
        point: Vec3,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let (radius, way) = (self.params.radius, flat(point - self.position).length());
        if way < LONGEST_WALK * radius {
            self.slide(flat(point), query, &ground.filter)?;
        }
        if way > 0.5 * radius {
            self.corners.expire();
        }
        let own = (self.corridor.first_poly(), self.position);
        let is_supported = self.is_supported_by(own, point, query.nav_mesh());
        let gap = if is_supported { flat(point - own.1).length() } else { f32::INFINITY };
        // It may have stepped over a crack, or down to ground that is not joined to its own.
        let is_nearer =
            |other: &(PolyRef, Vec3)| flat(point - other.1).length() < gap - ROUNDING * radius;
        let other = (gap > ROUNDING * radius).then(|| self.find_support(point, query, ground));
        match other.flatten().filter(is_nearer) {
            Some(other) => self.place(other)?,
            None if is_supported => {}
            None => return self.leave_ground(point),
        }
        self.reported = Some(point);
        Ok(())
    }

    fn report_on_link(
        &mut self,
        point: Vec3,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        (self.position, self.reported) = (point, None);
        let Some(link) = self.link().filter(|_| !self.params.manual_links) else { return Ok(()) };
        if point.y < link.start.y.min(link.end.y) - self.params.height {
            self.signals |= Signals::LEFT_LINK;
            return self.leave_ground(point);
        }
        let aside = nearest_to_origin(flat(link.start - point), flat(link.end - point)).length();
        // It has been knocked off, or put down somewhere else.
        if aside > LONGEST_WALK * self.params.radius
            && self.find_support(point, query, ground).is_some()
        {
            self.signals |= Signals::LEFT_LINK;
            self.leave_ground(point)?;
            return self.report_in_air(point, 0.0, query, ground);
        }
        let reach = self.params.radius.min(0.5 * link.start.distance(link.end));
        if point.distance(link.end) <= reach {
            let carried = self.carried;
            self.leave_link(query, ground)?;
            (self.carried, self.reported) = (carried, Some(point));
        }
        Ok(())
    }

    /// `rise` is how far it has gone up since the last report.
    fn report_in_air(
        &mut self,
        point: Vec3,
        rise: f32,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let is_level = rise.abs() < ROUNDING * self.params.radius;
        // One who stands on a stair can be up to a step above the mesh, but one who falls has to reach it.
        let has_landed = |&(_, floor): &(PolyRef, Vec3)| {
            let (height, touching) = (point.y - floor.y, TOUCHING * self.params.height);
            is_level || height.abs() <= touching || (height < 0.0 && rise < 0.0)
        };
        if let Some(place) = self.find_support(point, query, ground).filter(has_landed) {
            self.land(place)?;
            self.velocity = self.observed_velocity.clamp_length_max(self.top_speed());
            self.reported = Some(point);
            return Ok(());
        }
        (self.position, self.reported) = (point, None);
        self.corridor.reset(PolyRef::NULL, point)?;
        if is_level {
            self.steering = raised(self.way_back_to_mesh(query, ground), 0.0);
        }
        Ok(())
    }

    /// For a body that stands on something without a mesh, such as a crate.
    fn way_back_to_mesh(&self, query: &NavMeshQuery<'_>, ground: GroundFinder<'_>) -> Vec2 {
        match self.move_state {
            _ if self.is_paused => Vec2::ZERO,
            // An order such as `flee` has no goal until there is ground to plan from.
            MoveState::Idle if self.task.is_none() => Vec2::ZERO,
            MoveState::Velocity => self.requested_velocity.clamp_length_max(self.params.max_speed),
            _ => ground.nearest_far_off(query, self.position).map_or(Vec2::ZERO, |(_, nearest)| {
                // Right above the mesh it is on a crate that the mesh knows nothing of.
                let onward = match self.escape() {
                    Some(escape) => flat(self.position - escape.from).normalize_or_zero(),
                    None => flat(self.goal.requested - self.position).normalize_or_zero(),
                };
                flat(nearest - self.position).normalize_or(onward) * self.params.max_speed
            }),
        }
    }

    /// The ground on or beside which a body at `point` could be standing.
    pub(crate) fn find_support(
        &self,
        point: Vec3,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Option<(PolyRef, Vec3)> {
        let found = query.snap(point, &ground.filter).ok();
        found.filter(|&place| self.is_supported_by(place, point, query.nav_mesh()))
    }

    pub(crate) fn is_supported_by(
        &self,
        place: (PolyRef, Vec3),
        point: Vec3,
        mesh: &NavMesh,
    ) -> bool {
        let is_beside = Snap::ForAgent.reaches(mesh, place, point)
            || flat(point - place.1).length() <= ROUNDING * self.params.radius;
        is_beside && (point.y - place.1.y).abs() <= self.step_height(mesh, place.0)
    }

    /// The highest step on a polygon's ground.
    pub(crate) fn step_height(&self, mesh: &NavMesh, poly: PolyRef) -> f32 {
        let tile = mesh.poly(poly).ok().and_then(|poly| poly.tile());
        tile.map_or(0.0, |tile| tile.header().walkable_climb).max(TOUCHING * self.params.height)
    }

    /// What to add to its steering, so that a body that is beside the mesh does not catch on a corner.
    pub(crate) fn pull_onto_mesh(&self) -> Vec2 {
        let offset = flat(self.position - self.feet());
        (offset / RETURN_TIME).clamp_length_max(0.5 * self.desired.length())
    }

    /// It is in the air at `point`, and keeps its orders.
    pub(crate) fn leave_ground(&mut self, point: Vec3) -> Result<()> {
        (self.state, self.position, self.reported) = (AgentState::Airborne, point, None);
        self.signals.raise_or_cancel(Signals::LEFT_GROUND, Signals::LANDED);
        self.forget_surroundings();
        self.detour.clear();
        (self.progress, self.link_turn) = Default::default();
        Ok(self.corridor.reset(PolyRef::NULL, point)?)
    }

    pub(crate) fn land(&mut self, place: (PolyRef, Vec3)) -> Result<()> {
        match self.state {
            AgentState::Invalid => self.signals |= Signals::REGAINED_GROUND,
            _ => self.signals.raise_or_cancel(Signals::LANDED, Signals::LEFT_GROUND),
        }
        self.place(place)
    }
}
