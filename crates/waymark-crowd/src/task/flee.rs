//! An escape as an order: the `escape_search` finds the way, and the agent follows it as waypoints, since
//! the shortest route to its end might lead right past the threat.

use alloc::vec;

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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Escape {
    pub from: Vec3,
    pub distance: f32,
    /// `None` until the agent has ground to plan from.
    pub way: Option<Waypoints>,
    /// Whether no ground is that far away.
    falls_short: bool,
}

impl Escape {
    pub(crate) fn unplanned(from: Vec3, distance: f32) -> Self {
        Self { from, distance, way: None, falls_short: false }
    }
}

impl CrowdAgent {
    fn escape(&self) -> Option<&Escape> {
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
        let start @ (_, here) = (self.corridor.first_poly(), self.corridor.position());
        let points = if self.is_safe_at(here, from, distance) {
            vec![here]
        } else {
            let wanted = (1.0 + MARGIN) * distance + self.arrival_distance();
            find_escape(start, from, wanted, self.params.radius, query, &ground.filter)?
        };
        let falls_short = points.last().is_none_or(|&end| !self.is_safe_at(end, from, distance));
        if falls_short && !self.escape().is_some_and(|earlier| earlier.falls_short) {
            self.signals |= Signals::UNREACHABLE;
        }
        let way = Some(Waypoints::new(points, false, 0)?);
        self.set_task(Some(Task::Flee(Escape { from, distance, way, falls_short })));
        self.goal.is_out_of_reach = false;
        self.head_for_waypoint(query, ground)
    }
}
