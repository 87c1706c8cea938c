//! Two points in, a path over the ground out.

use waymark::{Crossings, PolyPath, PolyRef, Snap, StraightPath};

use super::{Ground, Worker, finite};
use crate::{AgentProfile, BakedProfile, IntoVec3, Navigator, Request, Result, SceneError, Vec3};

/// How far a path gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PathStatus {
    /// To the goal.
    Full,
    /// As near to the goal as it can, or as far as [`Request::max_points`] allows.
    Partial,
    /// Nowhere: the start or the goal is not near the mesh.
    #[default]
    NoPath,
}

/// The way from one point to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// How far it gets.
    pub status: PathStatus,
    /// The ends, the corners, the ends of links, and the points at which the ground's slope changes.
    /// So each leg, but for a link's, lies on the ground.
    pub points: Vec<Vec3>,
    /// The sum of the legs' lengths in three dimensions.
    pub length: f32,
    /// The ids of the links that it takes, in order.
    pub links: Vec<String>,
    /// Whose mesh it was found on; `None` with [`PathStatus::NoPath`].
    pub profile: Option<AgentProfile>,
}

/// What a search found. Its polygons stay in the worker.
pub(crate) struct Route {
    pub(crate) start: Vec3,
    /// On the last polygon.
    pub(crate) end: Vec3,
    pub(crate) status: PathStatus,
    /// What it costs if it is full, and else how far from the goal it ends.
    demerit: f32,
    is_quick: bool,
}

impl Navigator {
    /// The cheapest way from `start` to `goal`. Among profiles, a full path beats a
    /// partial one, and then the cheapest or the one that ends nearest wins.
    ///
    /// # Errors
    /// The request names no one profile that is baked, or a number is not finite. That there is no way is no error.
    pub fn find_path(
        &self,
        start: impl IntoVec3,
        goal: impl IntoVec3,
        request: &Request,
    ) -> Result<Path> {
        let mut path = Path::default();
        self.find_path_into(start, goal, request, &mut path).map(|()| path)
    }

    /// Like [`find_path`](Self::find_path), reusing `path`.
    ///
    /// # Errors
    /// Those of [`find_path`](Self::find_path).
    pub fn find_path_into(
        &self,
        start: impl IntoVec3,
        goal: impl IntoVec3,
        request: &Request,
        path: &mut Path,
    ) -> Result<()> {
        self.search([finite("start", start)?, finite("goal", goal)?], request, path)
    }

    fn search(&self, [start, goal]: [Vec3; 2], request: &Request, path: &mut Path) -> Result<()> {
        path.points.clear();
        path.links.clear();
        (path.status, path.length, path.profile) = (PathStatus::NoPath, 0.0, None);
        if request.max_points == Some(0) {
            return Err(SceneError::invalid("max_points", "it is 0; give 1 or more, or `None`"));
        }
        self.with_session(|session| {
            let ask = |worker: &mut Worker| match worker.snap(start, request)? {
                Some(from) => worker.route(from, goal, request),
                None => Ok(None),
            };
            let rank = |route: &Route| (route.status != PathStatus::Full, route.demerit);
            let Some((worker, route)) = session.best(request, ask, rank)? else { return Ok(()) };
            let Worker { query, shortest, quick, straight, profile, .. } = worker;
            if route.is_quick {
                query.find_straight_path_into(
                    route.start,
                    route.end,
                    quick,
                    Crossings::Slopes,
                    straight,
                )?;
            } else {
                query.find_waypoints_into(shortest, Crossings::Slopes, straight)?;
            }
            (path.status, path.profile) = (route.status, Some(profile.agent));
            path.follow(straight, profile, request.max_points.unwrap_or(usize::MAX));
            Ok(())
        })
    }
}

impl Path {
    fn follow(&mut self, straight: &StraightPath, profile: &BakedProfile, max_points: usize) {
        let count = straight.len().min(max_points);
        if count < straight.len() {
            self.status = PathStatus::Partial;
        }
        self.points.extend_from_slice(&straight[..count]);
        let legs = self.points.windows(2).map(|leg| f64::from(leg[0].distance(leg[1])));
        self.length = legs.fold(0.0, |sum, leg| sum + leg) as f32;
        let entered = straight.polygons().iter().take(count.saturating_sub(1));
        let taken = straight.links().iter().take(entered.filter(|poly| poly.is_off_mesh()).count());
        self.links.extend(taken.filter_map(|&number| profile.link_name(number)).map(String::from));
    }
}

impl Worker {
    /// `None` if the goal is not near the mesh.
    pub(crate) fn route(
        &mut self,
        (from, start): Ground,
        goal: Vec3,
        request: &Request,
    ) -> Result<Option<Route>> {
        let Some((to, end)) = self.snap(goal, request)? else { return Ok(None) };
        let Self { query, profile, shortest, quick, .. } = self;
        let is_quick = !request.always_shortest;
        if is_quick {
            profile.pathfinder()?.find_path_with_keys_into(
                query,
                from,
                to,
                start,
                end,
                &request.keys,
                quick,
            )?;
        } else {
            query.find_shortest_path_into(
                from,
                to,
                start,
                end,
                &profile.filter_for(request),
                shortest,
            )?;
        }
        let polygons: &PolyPath = if is_quick { quick } else { shortest.corridor() };
        let is_full = !polygons.is_partial()
            && Snap::from(request.snap_extents).reaches(&profile.mesh, (to, end), goal);
        let end = match polygons.last().filter(|_| polygons.is_partial()) {
            Some(&last) => query.closest_point_on_poly(last, end)?.0,
            None => end,
        };
        let (status, demerit) = match is_full {
            true => (PathStatus::Full, polygons.cost()),
            false => (PathStatus::Partial, end.distance(goal)),
        };
        Ok(Some(Route { start, end, status, demerit, is_quick }))
    }

    /// The polygons of the route that was found last, for a walker that pulls a string through them.
    ///
    /// A path may follow the cheap side of an edge and return, but a string would catch on that edge's end.
    pub(crate) fn polygons(&mut self, route: &Route) -> &[PolyRef] {
        self.corridor.clear();
        for &poly in if route.is_quick { &self.quick } else { self.shortest.corridor() } {
            match self.corridor[..] {
                [.., before, last] if before == poly && !last.is_off_mesh() => {
                    self.corridor.pop();
                }
                _ => self.corridor.push(poly),
            }
        }
        &self.corridor
    }
}
