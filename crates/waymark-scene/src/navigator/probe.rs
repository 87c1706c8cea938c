//! The questions about one place: what is ahead, below, beside and around.

use rand_pcg::Pcg64Mcg;
use waymark::rand_core::{Rng, SeedableRng};

use super::arguments::distance;
use super::session::found;
use super::{Worker, finite};
use crate::{IntoVec3, Navigator, Request, Result, SceneError, Vec3, WallHit};

/// How a straight walk ended. Positions are on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trace {
    /// At the goal.
    Reached {
        /// The ground at the goal.
        position: Vec3,
    },
    /// At a wall, or above or below a goal that is on another floor.
    Blocked {
        /// Where the walk ended.
        position: Vec3,
        /// The unit vector from the wall, or from that floor, to the walker.
        normal: Vec3,
    },
    /// The start is not near the mesh.
    NotOnNavMesh,
}

impl Navigator {
    /// Walks straight from `start` towards `goal`, and takes no links. Among profiles, the one that
    /// gets nearest counts.
    ///
    /// # Errors
    /// The profile is not baked, or a number is not finite.
    pub fn trace(
        &self,
        start: impl IntoVec3,
        goal: impl IntoVec3,
        request: &Request,
    ) -> Result<Trace> {
        let (start, goal) = (finite("start", start)?, finite("goal", goal)?);
        let gap = |trace: &Trace| match trace {
            Trace::Blocked { position, .. } => position.distance_squared(goal),
            Trace::Reached { .. } => -1.0,
            Trace::NotOnNavMesh => f32::INFINITY,
        };
        self.with_session(|session| match session.asked(request)? {
            [only] => only.trace(start, goal, request),
            _ => {
                let ask = |worker: &mut Worker| worker.trace(start, goal, request).map(Some);
                Ok(session.best(request, ask, gap)?.map_or(Trace::NotOnNavMesh, |(_, trace)| trace))
            }
        })
    }

    /// The nearest point of the mesh, if there is one in the snap box.
    ///
    /// # Errors
    /// The profile is not baked, or a number is not finite.
    pub fn project_point(&self, point: impl IntoVec3, request: &Request) -> Result<Option<Vec3>> {
        let point = finite("point", point)?;
        self.with_session(|session| match session.asked(request)? {
            // The quickest query of all: passing its answer through `nearest` would add a tenth.
            [only] => match only.find_nearest(point, request) {
                Ok((_, at)) => Ok(Some(at)),
                Err(error) => found(Err(error)),
            },
            _ => Ok(session.nearest(point, request)?.map(|(_, (_, at))| at)),
        })
    }

    /// The nearest edge of the mesh, which is the agent's radius from the wall itself. `None` if the
    /// point is not near the mesh, or no edge is within `max_distance`. Among profiles, the one whose
    /// mesh is nearest to the point counts.
    ///
    /// # Errors
    /// The profile is not baked, or a number is out of range.
    pub fn distance_to_wall(
        &self,
        point: impl IntoVec3,
        max_distance: f32,
        request: &Request,
    ) -> Result<Option<WallHit>> {
        let (point, reach) = (finite("point", point)?, distance("max_distance", max_distance)?);
        self.with_session(|session| {
            let Some((worker, (poly, at))) = session.nearest(point, request)? else {
                return Ok(None);
            };
            Ok(worker.query.find_distance_to_wall(
                poly,
                at,
                reach,
                &worker.profile.filter_for(request),
            )?)
        })
    }

    /// A point anywhere on the mesh, each place as likely as any other. A seed gives the same point on
    /// every platform. Among profiles, the seed picks one.
    ///
    /// # Errors
    /// The profile is not baked.
    #[inline]
    pub fn random_point(&self, seed: u64, request: &Request) -> Result<Vec3> {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        self.with_session(|session| {
            let worker = match session.asked(request)? {
                [only] => only,
                all => {
                    let mut baked: Vec<_> =
                        all.iter_mut().filter(|w| w.profile.is_baked()).collect();
                    let pick =
                        if baked.len() > 1 { rng.next_u32() as usize % baked.len() } else { 0 };
                    baked.swap_remove(pick)
                }
            };
            Ok(worker.query.find_random_point(&worker.profile.filter_for(request), &mut rng)?.1)
        })
    }

    /// `count` points within `radius` of `center` as seen from above, all of which can be reached from
    /// it. There are none if the centre is not near the mesh, or the circle misses it. Among profiles,
    /// the one whose mesh is nearest to the centre counts.
    ///
    /// # Errors
    /// The profile is not baked, or a number is out of range.
    pub fn random_points_around_circle(
        &self,
        center: impl IntoVec3,
        radius: f32,
        count: usize,
        seed: u64,
        request: &Request,
    ) -> Result<Vec<Vec3>> {
        let (center, radius) = (finite("center", center)?, distance("radius", radius)?);
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let mut points = Vec::new();
        points.try_reserve_exact(count).map_err(|_| {
            SceneError::invalid("count", format_args!("{count} points do not fit in memory"))
        })?;
        self.with_session(|session| {
            if let Some((Worker { query, profile, .. }, (poly, at))) =
                session.nearest(center, request)?
            {
                let (center, filter) = (center.with_y(at.y), &profile.filter_for(request));
                while points.len() < count {
                    let point = query
                        .find_random_point_around_circle(poly, center, radius, filter, &mut rng);
                    let Some((_, point)) = found(point)? else { break };
                    points.push(point);
                }
            }
            Ok(points)
        })
    }
}

impl Worker {
    #[inline]
    fn trace(&mut self, start: Vec3, goal: Vec3, request: &Request) -> Result<Trace> {
        let (poly, start) = match self.find_nearest(start, request) {
            Err(waymark::DetourError::NotFound) => return Ok(Trace::NotOnNavMesh),
            ground => ground?,
        };
        let Self { query, profile, hit, .. } = self;
        query.raycast_into(poly, start, goal, &profile.filter_for(request), hit)?;
        let last = hit.path().last().copied().unwrap_or(poly);
        let position = query.closest_point_on_poly(last, hit.position())?.0;
        let off_floor = if position.y < goal.y { Vec3::NEG_Y } else { Vec3::Y };
        Ok(match hit.reached_goal() {
            true => Trace::Reached { position },
            false => Trace::Blocked { position, normal: hit.normal().unwrap_or(off_floor) },
        })
    }
}
