//! Bridges the gaps that an edit of the mesh leaves in a corridor, with a short search across each.

use core::ops::Range;

use super::repair::usable_len;
use super::{PathCorridor, merge};
use crate::search::{AStar, Request};
use crate::{IntoVec3, NavMeshQuery, PolyFilter, PolyRef, Result, check};

impl PathCorridor {
    /// Makes the route end at `target` on `poly`, behind a gap for [`mend`](Self::mend) to bridge.
    pub fn fix_path_end(&mut self, poly: PolyRef, target: impl IntoVec3) -> Result<()> {
        self.target = check::position("target", target.into_vec3())?;
        self.path.extend([PolyRef::NULL, poly]);
        Ok(())
    }

    /// Replaces each stretch that is no longer valid and starts within `look_ahead` polygons, by a
    /// search that expands at most `budget`. Returns whether the route is now valid that far; if
    /// not, plan it again.
    ///
    /// The ends must be valid: see [`fix_path_start`](Self::fix_path_start) and
    /// [`fix_path_end`](Self::fix_path_end).
    pub fn mend(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        look_ahead: usize,
        budget: usize,
        filter: &impl PolyFilter,
    ) -> Result<bool> {
        Ok(self.mend_from(0, |_| look_ahead, query, budget, filter)?.is_some())
    }

    /// Like [`mend`](Self::mend), for the polygons that are now at `places` of the path, wherever the
    /// mending moves them. Returns about the most that it has added to the cost of the route, or
    /// `None` if it failed.
    pub fn mend_stretch(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        places: Range<usize>,
        budget: usize,
        filter: &impl PolyFilter,
    ) -> Result<Option<f32>> {
        let behind = self.path.len().saturating_sub(places.end);
        self.mend_from(places.start, |len| len.saturating_sub(behind), query, budget, filter)
    }

    /// `end_of` says where to stop in a path of some length.
    fn mend_from(
        &mut self,
        mut sound: usize,
        end_of: impl Fn(usize) -> usize,
        query: &mut NavMeshQuery<'_>,
        budget: usize,
        filter: &impl PolyFilter,
    ) -> Result<Option<f32>> {
        let mut added = 0.0;
        loop {
            let end = end_of(self.path.len()).min(self.path.len());
            let gap = sound + usable_len(&self.path[sound.min(end)..end], query, filter);
            if gap >= end {
                return Ok(Some(added));
            }
            let Some(detour) = self.search_across(gap, query, budget, filter)? else {
                return Ok(None);
            };
            let Some(rejoined) = merge::bridge(&mut self.path, gap, &query.run) else {
                return Ok(None);
            };
            (sound, added) = (rejoined, added + detour);
        }
    }

    /// Leaves a way from the ground before `gap` to the ground after it in the query's `run`, and
    /// returns how much more it costs than a straight line could.
    fn search_across(
        &self,
        gap: usize,
        query: &mut NavMeshQuery<'_>,
        budget: usize,
        filter: &impl PolyFilter,
    ) -> Result<Option<f32>> {
        let (world, nodes) = (&*query.mesh.0, &mut query.nodes);
        let ground = |&poly: &PolyRef| {
            world.poly(poly).filter(|poly| poly.tile().is_some() && filter.admits(poly.info()))
        };
        // One polygon more on each side lets the new stretch join the old ones without a kink.
        let from = self.path[..gap].iter().rev().filter_map(ground).take(2).last();
        let to = self.path[gap..].iter().filter_map(ground).take(2).last();
        let Some((from, to)) = from.zip(to) else { return Ok(None) };
        let start =
            if from.reference() == self.first_poly() { self.position } else { from.center() };
        let end = if to.reference() == self.last_poly() { self.target } else { to.center() };
        let mut search = AStar::start(world, nodes, Request { from, to, start, end }, filter)?;
        search.advance(world, nodes, filter, budget)?;
        search.write_path(nodes, &mut query.run);
        let straight = start.distance(end) * world.cheapest_cost(filter);
        Ok((!query.run.is_partial()).then(|| (query.run.cost() - straight).max(0.0)))
    }
}
