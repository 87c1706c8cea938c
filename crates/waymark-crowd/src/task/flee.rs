//! An escape as an order: the `escape_search` finds the way, and the agent follows it as waypoints, since
//! the shortest route to its end might lead right past the threat.

use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::NavMeshQuery;

use super::escape_search::find_escape;
use super::{Task, Waypoints};
use crate::agent::GroundFinder;
use crate::event::Signals;
use crate::flat::flat;
use crate::{CrowdAgent, Result, Vec3};

/// It runs this part of the distance further than it must, so that a threat which comes on does not call
/// for a new search in every frame.
const MARGIN: f32 = 0.1;

/// The seconds after which one who is cornered looks for a way out again.
const PAUSE_WHEN_CORNERED: f32 = 1.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Escape {
    pub from: Vec3,
    pub distance: f32,
    /// `None` until the agent has ground to plan from.
    pub way: Option<Waypoints>,
    /// Whether no ground is that far away.
    falls_short: bool,
    /// The seconds for which it has stood short of the distance since it last searched.
    cornered: f32,
}

impl Escape {
    pub(crate) fn unplanned(from: Vec3, distance: f32) -> Self {
        Self { from, distance, way: None, falls_short: false, cornered: 0.0 }
    }
}

impl CrowdAgent {
    pub(crate) fn escape(&self) -> Option<&Escape> {
        if let Task::Flee(escape) = self.task.as_deref()? { Some(escape) } else { None }
    }

    /// Whether the escape that it has will do for this threat too.
    pub(crate) fn is_escaping(&self, from: Vec3, distance: f32) -> bool {
        let is_safe = |place: &Vec3| self.is_safe_at(*place, from, distance);
        self.escape().filter(|escape| escape.distance == distance).is_some_and(|escape| {
            let ends_safely =
                escape.way.as_ref().and_then(|way| way.points.last()).is_some_and(is_safe);
            match escape.from.distance(from) <= MARGIN * distance {
                true => ends_safely || escape.falls_short,
                false => ends_safely && is_safe(&self.position),
            }
        })
    }

    /// Whether it is far enough from a threat wherever it comes to rest near a goal.
    fn is_safe_at(&self, goal: Vec3, threat: Vec3, distance: f32) -> bool {
        flat(goal - threat).length() >= distance + self.arrival_distance()
    }

    pub(crate) fn plan_escape(
        &mut self,
        from: Vec3,
        distance: f32,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        if !self.has_ground(query.nav_mesh()) {
            self.drop_goal(crate::MoveState::Idle)?;
            self.set_task(Some(Task::Flee(Escape::unplanned(from, distance))));
            return Ok(());
        }
        self.standoff = 0.0;
        let points = self.way_to_safety(from, distance, query, ground)?;
        self.take_escape(from, distance, points, query, ground)
    }

    /// A door may have opened, or a wall fallen, since it came to stand short of its distance.
    pub(super) fn look_for_way_out(
        &mut self,
        elapsed: f32,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let Some(Task::Flee(escape)) = self.task.as_deref_mut() else { return Ok(()) };
        escape.cornered += elapsed;
        if !escape.falls_short || escape.cornered < PAUSE_WHEN_CORNERED {
            return Ok(());
        }
        escape.cornered = 0.0;
        let Escape { from, distance, .. } = *escape;
        let points = self.way_to_safety(from, distance, query, ground)?;
        match points.last().is_some_and(|&end| self.is_safe_at(end, from, distance)) {
            true => self.take_escape(from, distance, points, query, ground),
            false => Ok(()),
        }
    }

    fn way_to_safety(
        &self,
        from: Vec3,
        distance: f32,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<Vec<Vec3>> {
        let start @ (_, here) = (self.corridor.first_poly(), self.corridor.position());
        if self.is_safe_at(here, from, distance) {
            return Ok(vec![here]);
        }
        let wanted = (1.0 + MARGIN) * distance + self.arrival_distance();
        find_escape(start, from, wanted, self.params.radius, query, &ground.filter)
    }

    fn take_escape(
        &mut self,
        from: Vec3,
        distance: f32,
        points: Vec<Vec3>,
        query: &mut NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Result<()> {
        let falls_short = points.last().is_none_or(|&end| !self.is_safe_at(end, from, distance));
        if falls_short && !self.escape().is_some_and(|earlier| earlier.falls_short) {
            self.signals |= Signals::UNREACHABLE;
        }
        let way = Some(Waypoints::new(points, false, 0)?);
        self.set_task(Some(Task::Flee(Escape { from, distance, way, falls_short, cornered: 0.0 })));
        self.goal.is_out_of_reach = false;
        self.head_for_waypoint(query, ground)
    }
}
