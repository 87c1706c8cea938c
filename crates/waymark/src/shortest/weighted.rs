//! Paths over areas of unequal cost, where the shortest need not be the cheapest.
//!
//! Three candidates are priced leg by leg: the shortest path, Detour's, and Detour's with every
//! corner cut that a clear line saves money on. The cheapest wins.

use super::{Planner, ShortestPath, detour_corridor};
use crate::query::{Ray, walk_cost};
use crate::search::Request;
use crate::{PolyFilter, PolyRef, Result, Vec3};

impl<F: PolyFilter> Planner<'_, F> {
    pub(super) fn improve_for_costs(
        &mut self,
        request: Request<'_>,
        best: &mut ShortestPath,
    ) -> Result<()> {
        let mut rival = core::mem::take(&mut self.scratch.rival);
        detour_corridor(self.world, self.nodes, request, self.filter, &mut rival.corridor)?;
        self.finish(request, false, &mut rival)?;
        keep_cheaper(best, &rival);
        if self.cut_corners(&mut rival)? {
            self.finish(request, true, &mut rival)?;
            keep_cheaper(best, &rival);
        }
        self.scratch.rival = rival;
        Ok(())
    }

    /// Changes the corridor, and leaves the waypoints to be found again. Returns whether it did.
    fn cut_corners(&mut self, path: &mut ShortestPath) -> Result<bool> {
        let (straight, corridor) = (&path.straight, &mut path.corridor.polys);
        let place = |corridor: &[PolyRef], from: usize, waypoint: usize| {
            let ahead =
                corridor[from..].iter().position(|&poly| poly == straight.polygons[waypoint]);
            ahead.map_or(corridor.len() - 1, |ahead| from + ahead)
        };
        let (mut anchor, mut first, mut changed) = (0, 0, false);
        for next in 2..straight.len() {
            let corner = place(corridor, first, next - 1);
            let last = place(corridor, corner, next);
            let points = [anchor, next - 1, next].map(|waypoint| straight[waypoint]);
            if self.is_worth_cutting(&corridor[first..=last], corner - first, points)? {
                let ray = &self.scratch.ray;
                let rejoin = corridor[first..=last]
                    .iter()
                    .rposition(|poly| Some(poly) == ray.last())
                    .unwrap_or(0);
                corridor.splice(first..=first + rejoin, ray.iter().copied());
                changed = true;
            } else {
                (anchor, first) = (next - 1, corner);
            }
        }
        Ok(changed)
    }

    /// Whether the line from the first point to the last is clear, ends in `stretch`, and costs less
    /// than going by the middle point, which is at `stretch[corner]`. Its polygons are left in `ray`.
    fn is_worth_cutting(
        &mut self,
        stretch: &[PolyRef],
        corner: usize,
        [from, via, to]: [Vec3; 3],
    ) -> Result<bool> {
        let (world, filter, ray) = (self.world, self.filter, &mut self.scratch.ray);
        if stretch.iter().any(|poly| poly.is_off_mesh()) {
            return Ok(false);
        }
        let wall = Ray::new(from, to).cast(world, self.nodes, stretch[0], filter, ray)?;
        if wall.is_some() || !ray.last().is_some_and(|last| stretch[corner..].contains(last)) {
            return Ok(false);
        }
        let round = walk_cost(world, &stretch[..=corner], [from, via], None, filter)?
            + walk_cost(world, &stretch[corner..], [via, to], None, filter)?;
        Ok(walk_cost(world, ray, [from, to], None, filter)? < round)
    }
}

fn keep_cheaper(best: &mut ShortestPath, rival: &ShortestPath) {
    if rival.corridor.cost < best.corridor.cost {
        let (corridor, straight) = (&mut best.corridor, &mut best.straight);
        corridor.cost = rival.corridor.cost;
        corridor.polys.clone_from(&rival.corridor.polys);
        straight.waypoints.clone_from(&rival.straight.waypoints);
        straight.flags.clone_from(&rival.straight.flags);
        straight.polygons.clone_from(&rival.straight.polygons);
        straight.links.clone_from(&rival.straight.links);
    }
}
