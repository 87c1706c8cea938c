//! Orders that move an agent's goal for it: `waypoints`, a `chase`, an escape (`flee`) and a slot in a ring
//! (`surround`). The planner and the steering see only the goal.

mod chase;
mod escape_search;
mod flee;
mod ring;
mod surround;
mod waypoints;

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

pub(crate) use chase::Chase;
pub(crate) use flee::Escape;
pub(crate) use surround::{Siege, Sieges};
pub(crate) use waypoints::Waypoints;

use crate::step::{Body, Step};
use crate::workers::Worker;
use crate::{CrowdAgent, Result, Target, check};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    Waypoints(Waypoints),
    Chase(Chase),
    Flee(Escape),
    Surround(Siege),
}

impl Task {
    /// What it is about, if that can move.
    pub(crate) fn target(&self) -> Option<Target> {
        match self {
            Self::Chase(chase) => Some(chase.quarry.into()),
            Self::Surround(siege) => Some(siege.target),
            Self::Waypoints(_) | Self::Flee(_) => None,
        }
    }

    /// For one that was loaded.
    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Flee(Escape { from, distance, .. }) => {
                check::position("from", *from).and(check::non_negative("distance", *distance))?;
            }
            Self::Surround(Siege { target, distance, .. }) => {
                target.validate("target").and(check::non_negative("distance", *distance))?;
            }
            Self::Waypoints(_) | Self::Chase(_) => {}
        }
        self.waypoints().map_or(Ok(()), Waypoints::validate)
    }

    fn waypoints(&self) -> Option<&Waypoints> {
        match self {
            Self::Waypoints(waypoints) => Some(waypoints),
            Self::Flee(escape) => escape.way.as_ref(),
            Self::Chase(_) | Self::Surround(_) => None,
        }
    }

    fn waypoints_mut(&mut self) -> Option<&mut Waypoints> {
        match self {
            Self::Waypoints(waypoints) => Some(waypoints),
            Self::Flee(escape) => escape.way.as_mut(),
            Self::Chase(_) | Self::Surround(_) => None,
        }
    }
}

impl CrowdAgent {
    pub(crate) fn set_task(&mut self, task: Option<Task>) {
        if self.task.is_some() || task.is_some() {
            (self.task, self.standoff) = (task.map(Box::new), 0.0);
            self.corners.expire();
        }
    }

    /// Whether coming to rest at its goal is the end of its order.
    pub(crate) fn is_goal_final(&self) -> bool {
        !matches!(self.task.as_deref(), Some(Task::Chase(_)))
            && self.waypoints_ahead().next().is_none()
    }

    /// Moves its goal on, `elapsed` seconds after the last call.
    pub(crate) fn follow_task(
        &mut self,
        elapsed: f32,
        step: &Step<'_>,
        bodies: &[Body],
        worker: &mut Worker,
    ) -> Result<()> {
        let (query, ground) = (worker.query(self.params.mesh), step.ground(self));
        match self.task.as_deref() {
            Some(&Task::Chase(chase)) => self.go_on_chasing(chase, elapsed, step, bodies, worker),
            // Its way may have been shut since it was planned.
            Some(Task::Flee(escape)) if escape.way.is_none() || self.falls_short() => {
                self.plan_escape(escape.from, escape.distance, query, ground)
            }
            Some(Task::Flee(_))
                if self.is_at_rest()
                    && self.is_goal_final()
                    && self.has_ground(query.nav_mesh()) =>
            {
                self.look_for_way_out(elapsed, query, ground)
            }
            _ => self.leave_waypoint_after_rest(elapsed, query, ground),
        }
    }
}
