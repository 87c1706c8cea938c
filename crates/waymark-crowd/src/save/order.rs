//! An agent's order as a description holds it. The names of these variants and fields are the format.

use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};

use crate::flat::raised;
use crate::task::{Chase, Escape, Siege, Task, Waypoints};
use crate::{AgentId, CrowdAgent, MoveState, Result, Target, Vec3, check};

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    None,
    Velocity(Vec2),
    Target { point: Vec3, has_arrived: bool },
    Waypoints { points: Vec<Vec3>, is_loop: bool, next: usize, has_arrived: bool },
    Chase { quarry: AgentId },
    Flee { from: Vec3, distance: f32 },
    Surround { target: Target, distance: f32 },
}

impl Order {
    pub(super) fn of(agent: &CrowdAgent) -> Self {
        let has_arrived = agent.goal.has_arrived && agent.journey.is_none();
        match (agent.ordered_task(), agent.move_state) {
            (Some(&Task::Waypoints(Waypoints { ref points, is_loop, next, .. })), _) => {
                Self::Waypoints { points: points.clone(), is_loop, next, has_arrived }
            }
            (Some(&Task::Chase(Chase { quarry, .. })), _) => Self::Chase { quarry },
            (Some(&Task::Flee(Escape { from, distance, .. })), _) if !has_arrived => {
                Self::Flee { from, distance }
            }
            (Some(&Task::Surround(Siege { target, distance, .. })), _) => {
                Self::Surround { target, distance }
            }
            (_, MoveState::Velocity) => Self::Velocity(agent.requested_velocity),
            _ => agent
                .destination()
                .map_or(Self::None, |place| Self::Target { point: place.point, has_arrived }),
        }
    }

    /// A task that finds its own goal does so in the first step.
    pub(super) fn give_to(&self, agent: &mut CrowdAgent) -> Result<()> {
        let task = match *self {
            Self::None => return Ok(()),
            Self::Velocity(velocity) => {
                check::velocity("velocity", raised(velocity, 0.0))?;
                (agent.move_state, agent.requested_velocity) = (MoveState::Velocity, velocity);
                return Ok(());
            }
            Self::Target { point, has_arrived } => {
                agent.move_state = MoveState::WaitingForPath;
                (agent.goal.requested, agent.goal.has_arrived) =
                    (check::position("target", point)?, has_arrived);
                return Ok(());
            }
            Self::Waypoints { ref points, is_loop, next, has_arrived } => {
                let waypoints = Waypoints::new(points.clone(), is_loop, next)?;
                Self::Target { point: points[next], has_arrived }.give_to(agent)?;
                Task::Waypoints(waypoints)
            }
            Self::Chase { quarry } => Task::Chase(Chase::new(quarry)),
            Self::Flee { from, distance } => Task::Flee(Escape::unplanned(from, distance)),
            Self::Surround { target, distance } => Task::Surround(Siege::new(target, distance)),
        };
        task.validate().map(|()| agent.set_task(Some(task)))
    }
}
