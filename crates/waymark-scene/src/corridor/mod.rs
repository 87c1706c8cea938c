//! A route that one walker follows frame by frame, on a mesh that may be rebaked meanwhile.

mod mend;
mod remainder;

use std::borrow::Cow;
use std::sync::Arc;

use waymark::{LinkKind, OffMeshCrossing, PathCorridor};

use crate::navigator::{Worker, finite};
use crate::{IntoVec3, Navigator, PathStatus, Request, Result, SceneError, Vec3};

/// A point to steer for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// The id of the link that starts there, which is empty for a generated one. On arrival, call
    /// [`NavCorridor::cross_link`].
    pub link: Option<String>,
    /// The kind of that link.
    pub kind: Option<LinkKind>,
}

/// A walker's position, its target, and the route between them.
///
/// When the mesh changes under the route, or a link on it is closed, the corridor finds a new way to
/// its target. Only if there is none does [`is_valid`](Self::is_valid) turn false, and the other calls
/// fail with [`SceneError::CorridorInvalid`], until the way is back or it gets another target.
///
/// ```
/// # use waymark_scene::*;
/// # let scene = Scene::from_level(recast_test_levels::mesh_path("village.obj"))?;
/// # let navigator = Navigator::from_scene(&scene)?;
/// let mut corridor = NavCorridor::new(&navigator, [10.0, 0.0, 32.0], &Request::default())?;
/// corridor.find_path([80.0, 6.0, 15.0])?;
/// while let Some(corner) = corridor.corners(1)?.first().map(|corner| corner.position) {
///     let step = (corner - corridor.position()).clamp_length_max(3.5 / 60.0);
///     corridor.move_position(corridor.position() + step)?;
/// }
/// assert!(corridor.distance_to_goal()? < 0.1);
/// # Ok::<(), SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct NavCorridor {
    navigator: Navigator,
    request: Request,
    /// The profile's place in the navigator.
    profile: usize,
    /// It keeps that place from going to another profile.
    _lease: Arc<()>,
    /// The profile's version when the route was last seen to be whole.
    checked: u64,
    route: PathCorridor,
    corners: Vec<Corner>,
    last_crossing: Option<OffMeshCrossing>,
}

impl NavCorridor {
    /// A corridor that stands on the mesh at `position`, and leads nowhere. If the request is for
    /// any profile, it keeps to the one whose mesh is nearest. `max_points` does not apply.
    ///
    /// # Errors
    /// The profile is not baked, or [`SceneError::NotOnNavMesh`].
    pub fn new(navigator: &Navigator, position: impl IntoVec3, request: &Request) -> Result<Self> {
        let position = finite("position", position)?;
        navigator.with_session(|session| {
            let nearest = session.nearest(position, request)?;
            let (worker, (poly, ground)) = nearest.ok_or(SceneError::NotOnNavMesh(position))?;
            Ok(Self {
                navigator: navigator.clone(),
                request: request.clone(),
                profile: worker.index,
                _lease: worker.profile.lease.upgrade().ok_or(SceneError::NotOnNavMesh(position))?,
                checked: worker.version,
                route: PathCorridor::new(poly, ground)?,
                corners: Vec::new(),
                last_crossing: None,
            })
        })
    }

    /// Where the walker is, on the ground.
    pub fn position(&self) -> Vec3 {
        self.route.position()
    }

    /// Where the route ends: short of the goal if the path was partial.
    pub fn target(&self) -> Vec3 {
        self.route.target()
    }

    /// Whether a way still leads from the position to the target.
    pub fn is_valid(&self) -> bool {
        self.navigator.with_session(|session| {
            let worker = &mut session.workers[self.profile];
            mend::current(&self.route, self.checked, &self.request, worker).is_ok()
        })
    }

    /// Drops the route, and stands on the mesh at `position`.
    ///
    /// # Errors
    /// [`SceneError::NotOnNavMesh`], which leaves the corridor as it was.
    pub fn reset(&mut self, position: impl IntoVec3) -> Result<()> {
        let position = finite("position", position)?;
        self.navigator.with_session(|session| {
            let worker = &session.workers[self.profile];
            let ground = worker.snap(position, &self.request)?;
            let (poly, ground) = ground.ok_or(SceneError::NotOnNavMesh(position))?;
            self.checked = worker.version;
            Ok(self.route.reset(poly, ground)?)
        })
    }

    /// Plans from the position to `goal`. With no path, the route is dropped; if the ground under the
    /// walker is gone too, the corridor stays invalid.
    ///
    /// # Errors
    /// A number is not finite.
    pub fn find_path(&mut self, goal: impl IntoVec3) -> Result<PathStatus> {
        let goal = finite("goal", goal)?;
        self.navigator.with_session(|session| {
            let (worker, route) = (&mut session.workers[self.profile], &mut self.route);
            let start =
                mend::ground_now((route.first_poly(), route.position()), &self.request, worker)?;
            let Some(start) = start else { return Ok(PathStatus::NoPath) };
            route.reset(start.0, start.1)?;
            self.checked = worker.version;
            let Some(found) = worker.route(start, goal, &self.request)? else {
                return Ok(PathStatus::NoPath);
            };
            route.set_corridor(found.end, worker.polygons(&found))?;
            Ok(found.status)
        })
    }

    /// Up to `max` corners ahead. They end at the first link, and there are none at the target.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`].
    pub fn corners(&mut self, max: usize) -> Result<&[Corner]> {
        self.on_route(|route, Worker { query, straight, profile, .. }, _, corners| {
            route.find_exact_corners_into(query, max, straight)?;
            corners.clear();
            corners.extend(straight.iter().zip(straight.polygons()).map(|(&position, &poly)| {
                let poly = poly.is_off_mesh().then(|| query.nav_mesh().poly(poly).ok()).flatten();
                let link = poly.and_then(|poly| poly.off_mesh_connection());
                let name = link.map(|link| profile.link_name(link.id).unwrap_or_default().into());
                Corner { position, link: name, kind: link.map(|link| link.kind) }
            }));
            Ok(())
        })?;
        Ok(&self.corners)
    }

    /// Moves the walker as near to `to` as the walls allow, and returns where that is. It is made for
    /// a frame's step.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`], or a number is not finite.
    pub fn move_position(&mut self, to: impl IntoVec3) -> Result<Vec3> {
        self.on_route(|route, worker, request, _| {
            route.pass_reached_corner(&worker.query);
            route.move_position(&mut worker.query, to, &worker.profile.filter_for(request))?;
            Ok(route.position())
        })
    }

    /// The same for the target, to follow something that moves.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`], or a number is not finite.
    pub fn move_target(&mut self, to: impl IntoVec3) -> Result<Vec3> {
        self.on_route(|route, worker, request, _| {
            route.move_target(&mut worker.query, to, &worker.profile.filter_for(request))?;
            Ok(route.target())
        })
    }

    /// If the next corner starts a link and the walker is within its radius and a cell of it, puts the
    /// walker at the link's far end, and returns its id, which is empty for a generated link. A wide link
    /// is taken from anywhere so near to its edge, on the nearest lane.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`].
    pub fn cross_link(&mut self) -> Result<Option<String>> {
        let taken =
            self.on_route(|route, Worker { query, straight, profile, .. }, request, _| {
                route.find_exact_corners_into(query, 1, straight)?;
                let reach = profile.agent().radius + profile.agent().cell_size;
                let first = straight.first().zip(straight.polygons().first());
                let Some((at, &link)) = first.filter(|(_, poly)| poly.is_off_mesh()) else {
                    return Ok(None);
                };
                let connection = query.nav_mesh().poly(link)?.off_mesh_connection();
                let crossing = if connection.is_some_and(|link| link.is_wide()) {
                    route.move_over_nearest_lane(
                        query,
                        link,
                        reach,
                        &profile.filter_for(request),
                    )?
                } else {
                    let is_near = at.distance(route.position()) <= reach;
                    is_near.then(|| route.move_over_off_mesh_connection(query, link)).transpose()?
                };
                Ok(crossing.map(|one| (one, profile.link_name(one.id).unwrap_or_default().into())))
            })?;
        let (crossing, name) = taken.unzip();
        self.last_crossing = crossing.or(self.last_crossing);
        Ok(name)
    }

    /// The ends, the kind and the arc of the link that [`cross_link`](Self::cross_link) took last.
    pub fn last_crossing(&self) -> Option<OffMeshCrossing> {
        self.last_crossing
    }

    #[inline]
    fn on_route<T>(
        &mut self,
        work: impl FnOnce(&mut PathCorridor, &mut Worker, &Request, &mut Vec<Corner>) -> Result<T>,
    ) -> Result<T> {
        self.navigator.with_session(|session| {
            let worker = &mut session.workers[self.profile];
            if self.checked != worker.version {
                if let Cow::Owned(mended) =
                    mend::current(&self.route, self.checked, &self.request, worker)?
                {
                    self.route = mended;
                }
                self.checked = worker.version;
            }
            work(&mut self.route, worker, &self.request, &mut self.corners)
        })
    }
}
