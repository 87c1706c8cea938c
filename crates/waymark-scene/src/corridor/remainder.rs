//! What is left of a corridor's route: how long it is, and whether it can be cheaper.

use waymark::{Crossings, NavMeshQuery, PathCorridor, StraightPath};

use super::{NavCorridor, mend};
use crate::navigator::Worker;
use crate::{BakedProfile, Result};

impl NavCorridor {
    /// Straightens a route from which the walker or the target has strayed, if that makes it cheaper,
    /// and returns whether it did. Call it a few times a second.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`](crate::SceneError::CorridorInvalid).
    pub fn optimize(&mut self) -> Result<bool> {
        self.on_route(|route, Worker { query, straight, profile, .. }, request, _| {
            let (filter, mut has_changed) = (&profile.filter_for(request), false);
            for by_search in [true, false] {
                let mut rival = route.clone();
                route.find_exact_corners_into(query, 2, straight)?;
                let Some(&next) = straight.last() else { break };
                let differs = match by_search {
                    true => rival.optimize_path_topology(query, filter)?,
                    false => {
                        let range = next.distance(route.position());
                        rival.optimize_path_visibility(query, next, range, filter)?
                    }
                };
                let mut cost = |route| price(route, query, profile, straight);
                if differs && cost(&rival)? < cost(route)? {
                    (*route, has_changed) = (rival, true);
                }
            }
            Ok(has_changed)
        })
    }

    /// The length of what is left of the route, over the ground and through links.
    ///
    /// # Errors
    /// [`SceneError::CorridorInvalid`](crate::SceneError::CorridorInvalid).
    pub fn distance_to_goal(&self) -> Result<f32> {
        self.navigator.with_session(|session| {
            let worker = &mut session.workers[self.profile];
            let route = mend::current(&self.route, self.checked, &self.request, worker)?;
            pull(&route, &worker.query, Crossings::Ground, &mut worker.straight)?;
            Ok(worker.straight.length())
        })
    }
}

fn pull(
    route: &PathCorridor,
    query: &NavMeshQuery<'_>,
    crossings: Crossings,
    straight: &mut StraightPath,
) -> Result<()> {
    let (start, end) = (route.position(), route.target());
    Ok(query.find_straight_path_into(start, end, route.path(), crossings, straight)?)
}

fn price(
    route: &PathCorridor,
    query: &NavMeshQuery<'_>,
    profile: &BakedProfile,
    straight: &mut StraightPath,
) -> Result<f32> {
    pull(route, query, Crossings::Areas, straight)?;
    Ok(query.straight_path_cost(straight, profile.filter())?)
}
