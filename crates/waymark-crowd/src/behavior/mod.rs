//! Steering behaviours: the trait, and what one is told. The `stock` ones follow Reynolds,
//! "Steering Behaviors For Autonomous Characters", 1999.

mod saved;
mod stock;

use core::fmt::Debug;

use landmark_common::Vec2;

pub use saved::SavedBehavior;
pub use stock::{Arrive, Flee, Flock, Follow, Seek, Target, Wander};

use crate::flat::raised;
use crate::platform::Platforms;
use crate::step::{Body, Neighbors, Stance, Step};
use crate::{AgentId, CrowdAgent, Result, Vec3};

/// A wish for a velocity, asked at every step. The crowd adds an agent's wishes to what its orders
/// ask, limits the sum to its speed, and then dodges as usual.
///
/// Behaviours steer and do not plan: for a way round walls, give the agent a target.
///
/// ```
/// use waymark_crowd::{SteeringBehavior, SteeringContext, Vec3};
///
/// /// Circles a point.
/// #[derive(Debug)]
/// struct Orbit(Vec3);
///
/// impl SteeringBehavior for Orbit {
///     fn steer(&self, context: &SteeringContext<'_>) -> Vec3 {
///         let agent = context.agent();
///         (agent.get_pos() - self.0).cross(Vec3::Y).normalize_or_zero() * agent.params().max_speed
///     }
/// }
/// ```
pub trait SteeringBehavior: Debug + Send + Sync {
    /// The velocity to add, over what the agent stands on. Its y is ignored, and so is a wish that is not finite.
    fn steer(&self, context: &SteeringContext<'_>) -> Vec3;

    /// Checks the behaviour's own numbers when it is added to an agent.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// What [`Crowd::to_bytes`](crate::Crowd::to_bytes) is to keep of it, and
    /// [`from_bytes_with`](crate::Crowd::from_bytes_with) hands to your loader. With the default, which is
    /// `None`, the crowd cannot be saved.
    fn save(&self) -> Option<SavedBehavior> {
        None
    }
}

/// Another agent, as it was at the start of the step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AgentView {
    /// Its id.
    pub id: AgentId,
    /// Where it is.
    pub position: Vec3,
    /// How it moves over what it stands on.
    pub velocity: Vec3,
    /// Its radius.
    pub radius: f32,
}

/// What a [`SteeringBehavior`] may know.
#[derive(Debug)]
pub struct SteeringContext<'a> {
    agent: &'a CrowdAgent,
    neighbors: &'a Neighbors<'a>,
    platforms: &'a Platforms,
    ordered: Vec2,
    dt: f32,
    time: f64,
}

impl<'a> SteeringContext<'a> {
    pub(crate) fn new(
        agent: &'a CrowdAgent,
        ordered: Vec2,
        step: &Step<'a>,
        neighbors: &'a Neighbors<'a>,
    ) -> Self {
        Self { agent, neighbors, platforms: step.platforms, ordered, dt: step.dt, time: step.time }
    }

    /// The agent to steer.
    pub fn agent(&self) -> &CrowdAgent {
        self.agent
    }

    /// The velocity that its target or its requested velocity asks for.
    pub fn ordered_velocity(&self) -> Vec3 {
        raised(self.agent.turn_to_world(self.ordered), 0.0)
    }

    /// Up to eight agents within its sight and on its floor, nearest first.
    pub fn neighbors(&self) -> impl Iterator<Item = AgentView> + Clone {
        self.neighbors.iter().map(|near| self.view(near.slot, near.body))
    }

    /// Any agent of the crowd, however far away.
    pub fn other(&self, id: AgentId) -> Option<AgentView> {
        let body = self.neighbors.bodies.get(id.index())?;
        (body.stance != Stance::Absent && body.generation == id.generation)
            .then(|| self.view(id.index, body))
    }

    /// The length of the step, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The seconds that the crowd has simulated.
    pub fn time(&self) -> f64 {
        self.time
    }

    fn view(&self, index: u32, body: &Body) -> AgentView {
        let (mut position, mut velocity) = (raised(body.position, body.y), body.velocity);
        if let platform @ Some(_) = self.platforms.of_slot(index as usize) {
            let frame = self.platforms.frame(platform);
            (position, velocity) = (frame.to_world(position), frame.turn_to_world(velocity));
        }
        let id = AgentId { index, generation: body.generation };
        AgentView { id, position, velocity: raised(velocity, 0.0), radius: body.radius }
    }
}
