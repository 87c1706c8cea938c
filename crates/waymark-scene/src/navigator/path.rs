//! Two points in, a path over the ground out.

use std::collections::BTreeSet;

use waymark::{Breach, Crossings, LinkArc, LinkKind, PolyPath, PolyRef, Snap, StraightPath};

use super::session::found;
use super::{Ground, Worker, finite};
use crate::{
    AgentProfile, BakedProfile, IntoVec3, ItemId, Navigator, Request, Result, SceneError, Vec3,
};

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
    /// The ids of the links that it takes, in order. Generated links have none.
    pub links: Vec<String>,
    /// Each link that it takes, generated or not, in order.
    pub crossings: Vec<PathCrossing>,
    /// The obstacles that it leads through, in order, if the request [may break](Request::may_break) things.
    pub breaks: Vec<ItemId>,
    /// Whose mesh it was found on; `None` with [`PathStatus::NoPath`].
    pub profile: Option<AgentProfile>,
}

/// A leg of a [`Path`] that crosses a link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathCrossing {
    /// The index of the point at which it starts. It ends at the next.
    pub point: usize,
    /// The link's id; `None` if it was generated.
    pub link: Option<String>,
    /// What an agent does to cross it.
    pub kind: LinkKind,
    /// The curve between the two points, for an animation.
    pub arc: LinkArc,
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
        path.crossings.clear();
        path.breaks.clear();
        (path.status, path.length, path.profile) = (PathStatus::NoPath, 0.0, None);
        if request.max_points == Some(0) {
            return Err(SceneError::invalid("max_points", "it is 0; give 1 or more, or `None`"));
        }
        self.with_session(|session| {
            let ask = |worker: &mut Worker| match worker.snap(start, request)? {
                Some(from) if request.may_break => worker.route_breaking(from, goal, request),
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
            if request.may_break && !route.is_quick {
                path.name_breaks(straight, shortest.corridor(), profile);
            }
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
        for crossing in straight.link_crossings().take_while(|one| one.waypoint + 1 < count) {
            let link = profile.link_name(crossing.id).map(String::from);
            self.links.extend(link.clone());
            let (point, kind, arc) = (crossing.waypoint, crossing.kind, crossing.arc);
            self.crossings.push(PathCrossing { point, link, kind, arc });
        }
    }

    /// Of a path that was cut short, just those before its last point.
    fn name_breaks(
        &mut self,
        straight: &StraightPath,
        corridor: &[PolyRef],
        profile: &BakedProfile,
    ) {
        let (mesh, mut named) = (profile.nav_mesh(), BTreeSet::new());
        let is_cut = self.points.len() < straight.len();
        let beyond =
            straight.polygons().get(self.points.len().saturating_sub(1)).filter(|_| is_cut);
        let entered = corridor.iter().take_while(|&poly| Some(poly) != beyond);
        let gates = entered.filter_map(|&poly| mesh.poly(poly).ok()).flat_map(|poly| poly.gates());
        let broken = gates.filter(|&&gate| mesh.break_cost(gate).is_some() && named.insert(gate));
        self.breaks.extend(broken.copied().map(ItemId::from_bits));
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
        self.route_found(start, (to, end), goal, request, is_quick).map(Some)
    }

    /// Like [`route`](Self::route), through breakable obstacles if that is cheaper.
    fn route_breaking(
        &mut self,
        (from, start): Ground,
        goal: Vec3,
        request: &Request,
    ) -> Result<Option<Route>> {
        if !self.profile.mesh.has_breakables() {
            return self.route((from, start), goal, request);
        } else if !request.always_shortest {
            // Against a way round that is only roughly the shortest, breaking would seem to pay too often.
            let exact = request.clone().with_always_shortest(true);
            return self.route_breaking((from, start), goal, &exact);
        }
        let open = self.route((from, start), goal, request)?;
        let profile = self.profile.clone();
        let (mesh, filter) = (profile.nav_mesh(), profile.filter_for(request));
        let full = open.as_ref().filter(|route| route.status == PathStatus::Full);
        // A goal that can be reached beside an obstacle is no reason to break that.
        let target = match full {
            Some(_) => self.snap(goal, request)?,
            None => {
                let anywhere = mesh.filter_after_breaking(filter, |_| true);
                found(Snap::from(request.snap_extents).ground(mesh, goal, &anywhere))?
            }
        };
        let Some((to, end)) = target else { return Ok(open) };
        let cost_without = full.map_or(f32::INFINITY, |route| route.demerit);
        let breaches = self.query.find_breaches(from, to, start, end, &filter, cost_without)?;
        let Some(&Breach { cost, .. }) = breaches.first() else { return Ok(open) };
        let gates = BTreeSet::from_iter(breaches.iter().map(|breach| breach.gate));
        let filter = mesh.filter_after_breaking(filter, |gate| gates.contains(&gate));
        self.query.find_shortest_path_into(from, to, start, end, &filter, &mut self.shortest)?;
        let route = self.route_found(start, (to, end), goal, request, false)?;
        Ok(Some(if route.status == PathStatus::Full {
            Route { demerit: cost, ..route }
        } else {
            route
        }))
    }

    /// What the last search of that kind found. `goal` was snapped to `to` and `end`.
    #[inline]
    fn route_found(
        &self,
        start: Vec3,
        (to, end): Ground,
        goal: Vec3,
        request: &Request,
        is_quick: bool,
    ) -> Result<Route> {
        let Self { query, profile, shortest, quick, .. } = self;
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
        Ok(Route { start, end, status, demerit, is_quick })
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
