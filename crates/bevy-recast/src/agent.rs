//! The components of something that walks.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use waymark_crowd::{AgentParams, CrowdError};

/// Has the crowd move its entity's `Transform`: to the destination, round walls and other agents, and
/// by a new way when the mesh changes. To teleport it, set the translation.
///
/// The translation is taken as a place in the world, so the entity must have no parent that is moved.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, AgentStatus)]
pub struct NavmeshAgent {
    /// Where to go. With `None` it stands.
    pub destination: Option<Vec3>,
    /// How near other agents may come. Default: 0.6.
    pub radius: f32,
    /// Agents that are further apart than this in height ignore each other. Default: 2.
    pub height: f32,
    /// In units a second. Default: 3.5.
    pub max_speed: f32,
    /// How quickly it speeds up, brakes and turns. Default: 8.
    pub max_acceleration: f32,
    /// How far the translation is above the ground. Default: 0.
    pub base_offset: f32,
    /// The mesh to walk on. Default: that for the smallest radius that is at least this agent's, or
    /// else that for the largest.
    pub navmesh: Option<Entity>,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for NavmeshAgent {
    fn default() -> Self {
        let AgentParams { radius, height, max_speed, max_acceleration, .. } =
            AgentParams::default();
        let (destination, navmesh) = (None, None);
        Self {
            destination,
            radius,
            height,
            max_speed,
            max_acceleration,
            base_offset: 0.0,
            navmesh,
            _more: (),
        }
    }
}

impl NavmeshAgent {
    /// The default agent, on its way.
    pub fn going_to(destination: Vec3) -> Self {
        Self { destination: Some(destination), ..Self::default() }
    }

    pub(crate) fn params(&self) -> Result<AgentParams, CrowdError> {
        AgentParams::builder()
            .radius(self.radius)
            .height(self.height)
            .max_speed(self.max_speed)
            .max_acceleration(self.max_acceleration)
            .build()
    }
}

/// What a [`NavmeshAgent`] is doing. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentStatus {
    /// How far it has come.
    pub state: AgentState,
    /// Its velocity over the ground, to turn and animate it by.
    pub velocity: Vec3,
}

/// How far an agent has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// There is no mesh near it, or not yet. It joins when there is.
    #[default]
    OffNavmesh,
    /// It has no destination.
    Idle,
    /// It walks, or waits for its route.
    Moving,
    /// It crosses a link.
    OnLink,
    /// It stands at its destination, or beside those who do.
    Arrived,
    /// No way leads to its destination. It tries again when the mesh changes.
    Unreachable,
}
