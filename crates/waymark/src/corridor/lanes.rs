//! Takes a wide connection wherever the walker has reached its edge, which need not be where the route does.

use super::{PathCorridor, REACHED, merge, slide};
use crate::{NavMeshQuery, OffMeshCrossing, PolyFilter, PolyRef, Result, check, plan};

impl PathCorridor {
    /// Like [`move_over_off_mesh_connection`](Self::move_over_off_mesh_connection), but only if a lane
    /// starts within `reach` of the position, as seen from above. That lane may be in another
    /// [piece](PolyRef::whole) than the route's, if it lands a straight walk from there.
    pub fn move_over_nearest_lane(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        connection: PolyRef,
        reach: f32,
        filter: &impl PolyFilter,
    ) -> Result<Option<OffMeshCrossing>> {
        let (reach, at) = (check::non_negative("reach", reach)?, self.place_before(connection)?);
        let planned =
            query.nav_mesh().off_mesh_crossing(self.path[at], connection, self.position)?;
        let gap = plan::distance(planned.start, self.position);
        let aside = self.lane_aside(query, (self.path[at], connection), reach.min(gap));
        if let Some((landing, crossing)) = aside {
            let reached = slide(query, (self.path[at + 2], planned.end), crossing.end, filter)?;
            let is_clear = plan::distance(reached, crossing.end) <= REACHED;
            if is_clear && query.run.last() == Some(&landing) {
                self.path.drain(..at + 2);
                merge::start_moved(&mut self.path, &query.run);
                self.position = reached;
                return Ok(Some(crossing));
            }
        }
        (gap <= reach).then(|| self.move_over_off_mesh_connection(query, connection)).transpose()
    }

    /// The nearest lane of the same connection that leaves the first polygon in the direction of the planned
    /// one, if it starts nearer than `limit`; and the polygon on which it lands.
    fn lane_aside(
        &self,
        query: &NavMeshQuery<'_>,
        (from, planned): (PolyRef, PolyRef),
        limit: f32,
    ) -> Option<(PolyRef, OffMeshCrossing)> {
        let (world, first) = (query.world(), self.first_poly());
        let end = world.poly(from)?.link_to(planned)?.wide_end()?;
        let onto = world.poly(first)?.links().iter().filter(|link| {
            link.wide_end() == Some(end)
                && link.target != planned
                && link.target.whole() == planned.whole()
        });
        let lanes = onto.filter_map(|link| {
            let (landing, _) = world.connection(link.target)?.footings[1 - end]?;
            let crossing = query.nav_mesh().off_mesh_crossing(first, link.target, self.position);
            Some((landing, crossing.ok()?))
        });
        let gap = |lane: &(PolyRef, OffMeshCrossing)| plan::distance(lane.1.start, self.position);
        lanes.filter(|lane| gap(lane) < limit).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
