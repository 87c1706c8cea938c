//! The questions about getting somewhere that need no path.

use waymark::Snap;

use super::arguments::cost;
use super::{Ground, Worker, finite};
use crate::{IntoVec3, Navigator, Request, Result, Vec3, WalkingRange};

impl Navigator {
    /// Whether [`find_path`](Self::find_path) would give a full path, however far it is. One-way links,
    /// locks and keys count, and [`max_points`](Request::max_points) does not. Among profiles, any will do.
    ///
    /// It takes constant time. The first call goes through the whole mesh, and the first after an edit
    /// through what is near that. Where only keys can open a way, it also looks at the gates between.
    ///
    /// # Errors
    /// The profile is not baked, or a number is not finite.
    pub fn can_reach(
        &self,
        start: impl IntoVec3,
        goal: impl IntoVec3,
        request: &Request,
    ) -> Result<bool> {
        let (start, goal) = (finite("start", start)?, finite("goal", goal)?);
        self.with_session(|session| {
            for worker in session.asked(request)? {
                if worker.can_reach(start, goal, request)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// What the path from `start` to each goal costs, in one search; `None` where it would not be full. On plain
    /// ground a cost is the distance walked. Among profiles, the least counts.
    ///
    /// A cost is within a few percent of that of [`find_path`](Self::find_path)'s path. Stairs count as their
    /// slope, and not by each riser as in [`Path::length`](crate::Path::length). The search goes as far as
    /// the dearest goal that [can be reached](Self::can_reach).
    ///
    /// # Errors
    /// The profile is not baked, or a number is not finite.
    pub fn path_costs(
        &self,
        start: impl IntoVec3,
        goals: impl IntoIterator<Item = impl IntoVec3>,
        request: &Request,
    ) -> Result<Vec<Option<f32>>> {
        let start = finite("start", start)?;
        let goals =
            goals.into_iter().map(|goal| finite("goals", goal)).collect::<Result<Vec<_>>>()?;
        self.with_session(|session| {
            let mut costs = vec![None; goals.len()];
            for worker in session.asked(request)? {
                worker.lower_costs(start, &goals, request, &mut costs)?;
            }
            Ok(costs)
        })
    }

    /// All the ground to which a path from `start` costs at most `max_cost`, as [`path_costs`](Self::path_costs)
    /// counts. There is none if the start is not near the mesh. Among profiles, the one whose mesh is nearest
    /// to the start counts.
    ///
    /// # Errors
    /// The profile is not baked, or a number is out of range.
    pub fn walking_range(
        &self,
        start: impl IntoVec3,
        max_cost: f32,
        request: &Request,
    ) -> Result<WalkingRange> {
        let (start, max_cost) = (finite("start", start)?, cost("max_cost", max_cost)?);
        self.with_session(|session| {
            let Some((Worker { query, profile, .. }, (poly, at))) =
                session.nearest(start, request)?
            else {
                return Ok(WalkingRange::default());
            };
            Ok(query.find_walking_range(poly, at, max_cost, &profile.filter_for(request))?)
        })
    }
}

impl Worker {
    /// Puts this profile's costs in the place of those that are higher or missing.
    fn lower_costs(
        &mut self,
        start: Vec3,
        goals: &[Vec3],
        request: &Request,
        costs: &mut [Option<f32>],
    ) -> Result<()> {
        let Some((from, start)) = self.snap(start, request)? else { return Ok(()) };
        let (mut grounds, mut slots) = (Vec::new(), Vec::new());
        for (&goal, slot) in goals.iter().zip(costs) {
            // A goal that cannot be reached would take the search through the whole mesh.
            if let Some(ground) = self.snap_goal(goal, request)?
                && self.islands()?.can_reach_with_keys(from, ground.0, &request.keys)?
            {
                grounds.push(ground);
                slots.push(slot);
            }
        }
        let filter = self.profile.filter_for(request);
        let found = self.query.find_path_costs(from, start, &grounds, &filter)?;
        for (slot, cost) in slots.into_iter().zip(found) {
            *slot = slot.iter().copied().chain(cost).reduce(f32::min);
        }
        Ok(())
    }

    fn can_reach(&mut self, start: Vec3, goal: Vec3, request: &Request) -> Result<bool> {
        let ends = self.snap(start, request)?.zip(self.snap_goal(goal, request)?);
        let Some(((from, _), (to, _))) = ends else { return Ok(false) };
        Ok(self.islands()?.can_reach_with_keys(from, to, &request.keys)?)
    }

    /// The ground at a goal, if a path that ends there is full.
    #[inline]
    fn snap_goal(&self, goal: Vec3, request: &Request) -> Result<Option<Ground>> {
        let (snap, mesh) = (Snap::from(request.snap_extents), &self.profile.mesh);
        Ok(self.snap(goal, request)?.filter(|&ground| snap.reaches(mesh, ground, goal)))
    }
}
