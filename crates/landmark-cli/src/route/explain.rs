//! Why a route failed, and what to change.

use anyhow::Result;
use waymark::{PolyFlags, PolyRef, QueryFilter, Vec3};

use super::{Router, found};
use crate::point::Point;

impl Router<'_> {
    /// Why the last route, between these points, was not full: a line for each cause.
    pub(crate) fn explain(&mut self, [from, to]: [Vec3; 2]) -> Result<Vec<String>> {
        let (Some(start), Some(end)) = (self.snap(from)?, self.snap(to)?) else {
            let misses = [self.explain_miss("--start", from)?, self.explain_miss("--end", to)?];
            return Ok(misses.into_iter().flatten().collect());
        };
        let stop = self.path.last().copied().unwrap_or(start.1);
        let stopped = |goal: Vec3, cause: &str| {
            let gap = stop.distance(goal);
            vec![format!("the path stops at {}, {gap:.2} from the end: {cause}", Point(stop))]
        };
        if !self.snap.reaches(self.query.nav_mesh(), end, to) {
            let cause = "no ground is near enough to the end for the agent to reach it; move it, or \
                         pass --extents to accept the nearest ground";
            return Ok(stopped(to, cause));
        }
        let any_flags = QueryFilter::default().with_exclude_flags(PolyFlags::empty());
        let mut reaches = |a: (PolyRef, Vec3), b: (PolyRef, Vec3), filter| {
            self.query.find_path(a.0, b.0, a.1, b.1, filter).map(|path| !path.is_partial())
        };
        let cause = if reaches(start, end, &any_flags)? {
            "every route crosses polygons that --include-flags or --exclude-flags rule out"
        } else if reaches(end, start, &self.filter)? {
            "a one-way link leads from the end to the start, but nothing leads back"
        } else {
            "the start and the end are on islands that nothing joins; see them with \
             `render --color island`, then add a link or bake for a smaller agent"
        };
        Ok(stopped(end.1, cause))
    }

    fn explain_miss(&self, flag: &str, point: Vec3) -> Result<Option<String>> {
        if self.snap(point)?.is_some() {
            return Ok(None);
        }
        let (min, max) = self.query.nav_mesh().bounds().unwrap_or_default();
        let whole_mesh = (point - min).abs().max((point - max).abs()) * 1.01 + 1.0;
        let nearest = found(self.query.find_nearest_poly(point, whole_mesh, &self.filter))?;
        let given = format!("{flag} {},{},{}", point.x, point.y, point.z);
        let Some((_, nearest)) = nearest else {
            return Ok(Some(format!(
                "{given} is off the mesh: it has no polygon that the flags allow"
            )));
        };
        let needed =
            ((nearest - point).abs() + 0.1).max(self.snap.extents(self.query.nav_mesh())).ceil();
        Ok(Some(format!(
            "{given} is {:.2} from the mesh, which is nearest at {}; move the point (y is up), or \
             pass --extents {},{},{}",
            nearest.distance(point),
            Point(nearest),
            needed.x,
            needed.y,
            needed.z
        )))
    }
}
