//! Two points in, a path over the ground out.

use waymark::{Crossings, PolyPath, StraightPath};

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
    /// The cheapest way that it finds from `start` to `goal`. Among profiles, a full path beats a
    /// partial one, and then the cheapest or the one that ends nearest wins.
    ///
    /// # Errors
    /// The profile is not baked, or a number is not finite. That there is no way is no error.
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
            let polygons = if route.is_quick { quick } else { shortest.corridor() };
            let (start, end) = (route.start, route.end);
            query.find_straight_path_into(start, end, polygons, Crossings::Ground, straight)?;
            (path.status, path.profile) = (route.status, Some(profile.agent));
            path.follow(straight, profile, request.max_points.unwrap_or(usize::MAX));
            Ok(())
        })
    }
}

impl Path {
    /// Leaves out the points at which nothing bends, which on level ground is most of them.
    fn follow(&mut self, straight: &StraightPath, profile: &BakedProfile, max_points: usize) {
        let (polygons, mut links) = (straight.polygons(), straight.links().iter());
        let slack = profile.agent.cell_height.min(profile.agent.cell_size) / 200.0;
        let (mut length, mut last) = (0.0, Vec3::ZERO);
        self.points.reserve(straight.len().min(max_points));
        for (at, &point) in straight.iter().enumerate() {
            let ends_link = at > 0 && polygons[at - 1].is_off_mesh();
            let is_needed = at == 0 || ends_link || polygons[at].is_off_mesh();
            if !is_needed
                && straight.get(at + 1).is_some_and(|&n| is_between(point, last, n, slack))
            {
                continue;
            }
            if self.points.len() == max_points {
                self.status = PathStatus::Partial;
                break;
            }
            if ends_link {
                let name = links.next().and_then(|&number| profile.link_name(number));
                self.links.extend(name.map(String::from));
            }
            length += if at == 0 { 0.0 } else { f64::from(last.distance(point)) };
            last = point;
            self.points.push(point);
        }
        self.length = length as f32;
    }
}

#[inline]
fn is_between(point: Vec3, before: Vec3, after: Vec3, slack: f32) -> bool {
    let (back, on) = (point - before, after - point);
    back.dot(on) >= 0.0
        && back.cross(on).length_squared() <= slack * slack * (back + on).length_squared()
}

impl Worker {
    /// The hierarchy also knows at once when the goal is out of reach, which spares a flood of the mesh.
    pub(crate) fn route(
        &mut self,
        (from, start): Ground,
        goal: Vec3,
        request: &Request,
    ) -> Result<Option<Route>> {
        let Some((to, end)) = self.snap(goal, request)? else { return Ok(None) };
        let Self { query, profile, hierarchy, shortest, quick, .. } = self;
        let mut is_quick = false;
        if let Some(hierarchy) = hierarchy.as_mut().filter(|_| !request.always_shortest) {
            is_quick =
                profile.are_far_apart(start, end) || !hierarchy.islands().can_reach(from, to)?;
            if is_quick {
                hierarchy.find_path_into(query, from, to, start, end, quick)?;
            }
        }
        if !is_quick {
            query.find_shortest_path_into(from, to, start, end, &profile.filter, shortest)?;
        }
        let polygons: &PolyPath = if is_quick { quick } else { shortest.corridor() };
        let (status, end, demerit) = match polygons.last().filter(|_| polygons.is_partial()) {
            Some(&last) => {
                let stop = query.closest_point_on_poly(last, end)?.0;
                (PathStatus::Partial, stop, stop.distance(goal))
            }
            None => (PathStatus::Full, end, polygons.cost()),
        };
        Ok(Some(Route { start, end, status, demerit, is_quick }))
    }

    /// The polygons of the route that was found last.
    pub(crate) fn polygons(&self, route: &Route) -> &PolyPath {
        if route.is_quick { &self.quick } else { self.shortest.corridor() }
    }
}
