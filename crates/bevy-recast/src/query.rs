//! Paths and probes, by system parameter or by message.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use waymark_scene::{Navigator, Request, Trace};

use crate::navmesh::Navmeshes;
use crate::{NavmeshError, PathStatus, to_bevy};

/// The way from one point to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavmeshPath {
    /// How far it gets.
    pub status: PathStatus,
    /// The points to walk through, on the ground.
    pub points: Vec<Vec3>,
    /// The sum of the legs' lengths.
    pub length: f32,
    /// The ids of the links that it takes, in order.
    pub links: Vec<String>,
}

/// How a straight walk ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NavmeshTrace {
    /// At the goal.
    Reached,
    /// At a wall, or on another floor than the goal's.
    Blocked {
        /// Where, on the ground.
        position: Vec3,
        /// The unit vector from what blocked it.
        normal: Vec3,
    },
    /// The start is not near the mesh.
    NotOnNavmesh,
}

/// Asks the navigation meshes, at once. Systems that have one can run in parallel.
///
/// Each call takes the entity of a navmesh, and asks all that have the same agent and cells. With
/// `None` there must be only one such agent. Each fails with [`NavmeshError::NotReady`] until there
/// is a mesh, and with [`NavmeshError::Invalid`] for a number that is not finite or for `None` among
/// meshes for several agents.
#[derive(SystemParam)]
pub struct NavmeshQuery<'w> {
    navmeshes: Res<'w, Navmeshes>,
}

impl NavmeshQuery<'_> {
    /// The cheapest way that it finds from `start` to `goal`.
    pub fn find_path(
        &self,
        start: Vec3,
        goal: Vec3,
        navmesh: impl Into<Option<Entity>>,
    ) -> Result<NavmeshPath, NavmeshError> {
        let path =
            self.ask(navmesh, |all, one| all.find_path(start.to_array(), goal.to_array(), one))?;
        let points = path.points.into_iter().map(to_bevy).collect();
        Ok(NavmeshPath { status: path.status, points, length: path.length, links: path.links })
    }

    /// Walks straight from `start` towards `goal`.
    pub fn trace(
        &self,
        start: Vec3,
        goal: Vec3,
        navmesh: impl Into<Option<Entity>>,
    ) -> Result<NavmeshTrace, NavmeshError> {
        Ok(
            match self.ask(navmesh, |all, one| all.trace(start.to_array(), goal.to_array(), one))? {
                Trace::Reached { .. } => NavmeshTrace::Reached,
                Trace::Blocked { position, normal } => {
                    NavmeshTrace::Blocked { position: to_bevy(position), normal: to_bevy(normal) }
                }
                Trace::NotOnNavMesh => NavmeshTrace::NotOnNavmesh,
            },
        )
    }

    /// The nearest point of the mesh, if one is within about the agent's size.
    pub fn project_point(
        &self,
        point: Vec3,
        navmesh: impl Into<Option<Entity>>,
    ) -> Result<Option<Vec3>, NavmeshError> {
        Ok(self.ask(navmesh, |all, one| all.project_point(point.to_array(), one))?.map(to_bevy))
    }

    /// A point anywhere on the mesh, the same for the same seed.
    pub fn random_point(
        &self,
        seed: u64,
        navmesh: impl Into<Option<Entity>>,
    ) -> Result<Vec3, NavmeshError> {
        self.ask(navmesh, |all, one| all.random_point(seed, one)).map(to_bevy)
    }

    fn ask<T>(
        &self,
        navmesh: impl Into<Option<Entity>>,
        ask: impl FnOnce(&Navigator, &Request) -> waymark_scene::Result<T>,
    ) -> Result<T, NavmeshError> {
        let request = self.navmeshes.request(navmesh.into())?;
        ask(&self.navmeshes.navigator, &request).map_err(NavmeshError::of)
    }
}

impl std::fmt::Debug for NavmeshQuery<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("NavmeshQuery").field(&self.navmeshes.navigator).finish()
    }
}

/// Asks for a path. One [`FindPathResult`] follows, in the next `PostUpdate`.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct FindPathRequest {
    /// Who asks. It comes back with the result.
    pub requester: Entity,
    /// Where the path starts.
    pub start: Vec3,
    /// Where it ends.
    pub goal: Vec3,
    /// Which mesh to ask, as in [`NavmeshQuery`].
    pub navmesh: Option<Entity>,
}

/// The answer to a [`FindPathRequest`].
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FindPathResult {
    /// What was asked.
    pub request: FindPathRequest,
    /// What [`NavmeshQuery::find_path`] gave.
    pub path: Result<NavmeshPath, NavmeshError>,
}

pub(crate) fn answer_requests(
    query: NavmeshQuery,
    mut requests: MessageReader<FindPathRequest>,
    mut results: MessageWriter<FindPathResult>,
) {
    results.write_batch(requests.read().map(|&request| FindPathResult {
        request,
        path: query.find_path(request.start, request.goal, request.navmesh),
    }));
}
