//! The entities that stand for navigation meshes, and the one navigator that holds them all.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::bounding::Aabb3d;
use waymark_scene::{AgentProfile, Bounds, Navigator, Precision, Request, SceneError};

/// Makes its entity a navigation mesh that is baked from the world, and again when that or these
/// settings change. Despawning it removes the mesh.
///
/// Spawn one for each size of agent. Those with equal agents and cells join where their bounds touch.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct NavmeshSettings {
    /// How far an agent's centre stays from walls. Default: 0.6.
    pub agent_radius: f32,
    /// The headroom that it needs. Default: 2.
    pub agent_height: f32,
    /// The highest step that it takes. Default: 0.9.
    pub max_climb: f32,
    /// The steepest slope that it walks, in degrees. Default: 45.
    pub max_slope: f32,
    /// The width of a cell. A half or a third of the radius works well. Default: 0.3.
    pub cell_size: f32,
    /// The height of a cell. Default: 0.2.
    pub cell_height: f32,
    /// What the mesh's outlines and heights follow. Default: the triangles, exactly.
    pub precision: Precision,
    /// The part of the world to bake. Default: all of it.
    pub bounds: Option<Aabb3d>,
    /// How long the geometry must rest before a bake starts. If it never does, one starts after ten
    /// times as long. The shortest of all meshes' counts. Default: 100 ms.
    pub debounce: Duration,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for NavmeshSettings {
    fn default() -> Self {
        let agent = AgentProfile::default();
        Self {
            agent_radius: agent.radius,
            agent_height: agent.height,
            max_climb: agent.max_climb,
            max_slope: agent.max_slope,
            cell_size: agent.cell_size,
            cell_height: agent.cell_height,
            precision: agent.precision,
            bounds: None,
            debounce: Duration::from_millis(100),
            _more: (),
        }
    }
}

impl NavmeshSettings {
    pub(crate) fn to_bounds(&self, entity: Entity) -> Bounds {
        let agent = AgentProfile::default()
            .with_radius(self.agent_radius)
            .with_height(self.agent_height)
            .with_max_climb(self.max_climb)
            .with_max_slope(self.max_slope)
            .with_cell_size(self.cell_size)
            .with_cell_height(self.cell_height)
            .with_precision(self.precision);
        let name = format!("entity {entity}");
        let bounds = match self.bounds {
            Some(Aabb3d { min, max }) => Bounds::new(name, min.to_array(), max.to_array()),
            None => Bounds::everywhere(name),
        };
        bounds.with_agent(agent)
    }
}

/// A mesh has been baked, baked again or loaded, and queries see it.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavmeshReady {
    /// The entity with the [`NavmeshSettings`] or the [`NavmeshHandle`](crate::NavmeshHandle).
    pub navmesh: Entity,
    /// The tiles that were added, replaced or removed; for an asset, 0.
    pub changed_tiles: usize,
}

/// A bake failed, and the mesh is as it was; or it found nothing walkable, and the mesh is gone.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavmeshFailed {
    /// The entity with the [`NavmeshSettings`] or the [`NavmeshHandle`](crate::NavmeshHandle).
    pub navmesh: Entity,
    /// The cause and the remedy.
    pub reason: String,
}

/// Why a query has no answer. That there is no path is an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NavmeshError {
    /// That entity has no mesh, or none has. Wait for [`NavmeshReady`].
    NotReady,
    /// An argument or an asset is not valid.
    Invalid(String),
}

impl std::fmt::Display for NavmeshError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NotReady => "the navigation mesh is not there yet; wait for `NavmeshReady`",
            Self::Invalid(problem) => problem,
        })
    }
}

impl std::error::Error for NavmeshError {}

impl NavmeshError {
    pub(crate) fn of(error: SceneError) -> Self {
        match error {
            SceneError::ProfileNotBaked { .. } => Self::NotReady,
            SceneError::AmbiguousProfile { .. } => Self::Invalid(
                "there are navmeshes for several agents; name the entity of one".into(),
            ),
            other => Self::Invalid(other.to_string()),
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Navmeshes {
    pub(crate) navigator: Navigator,
    /// The name of each entity's bounds in the navigator.
    pub(crate) names: BTreeMap<Entity, String>,
}

impl Navmeshes {
    pub(crate) fn request(&self, navmesh: Option<Entity>) -> Result<Request, NavmeshError> {
        let Some(entity) = navmesh else { return Ok(Request::default()) };
        let name = self.names.get(&entity).ok_or(NavmeshError::NotReady)?;
        Ok(Request::for_profile(name.as_str()))
    }
}
