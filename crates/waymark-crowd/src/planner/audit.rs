//! Holds one agent's route against the changes that it has not seen.
//!
//! Polygons that came back with the same corners only get their new handles. A route through any
//! other is mended. The audit then says whether an opening is worth a search: a route through it
//! costs at least the straight way there and on to the end, which bounds an ellipse.

use core::ops::Range;

use waymark::{NavMeshQuery, PolyRef, StraightPath};

use super::Graph;
use super::journal::{Journal, Opening};
use crate::agent::{GroundFinder, IN_VIEW, RouteCost};
use crate::event::Signals;
use crate::workers::Worker;
use crate::{AgentState, CrowdAgent, MoveState, Result};

/// A shortcut must be able to save this part of what is left. Searches are no more exact than that.
const WORTHWHILE: f32 = 0.05;

/// What the openings may do for an agent.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prospects {
    /// Its route stops short of its target, and there may be a way further now.
    pub may_get_nearer: bool,
    /// How far it is from the nearest opening that may shorten its route.
    pub shortcut: Option<f32>,
    /// It is far, and must not wait for its next long step to ask for a route.
    pub has_news: bool,
}

impl CrowdAgent {
    /// Its first polygon must be up to date already, as it is after any change near it. The first
    /// `look_ahead` polygons are checked even if the journal says nothing of them.
    pub(super) fn audit(
        &mut self,
        journal: &Journal,
        look_ahead: usize,
        ground: GroundFinder<'_>,
        worker: &mut Worker,
    ) -> Result<Prospects> {
        let seen = core::mem::replace(&mut self.upkeep.revision, journal.revision());
        if seen == journal.revision() || !self.has_goal() {
            return Ok(Prospects::default());
        }
        let (query, scratch) = worker.split(self.params.mesh);
        let broken = self.renew_handles(journal, seen, query, ground);
        let was_broken = broken.is_some();
        if !self.corridor.is_valid(query, look_ahead, &ground.filter) {
            let end = broken.map_or(look_ahead, |broken| broken.end.max(look_ahead));
            self.mend_route(query, ground, 0..end)?;
        } else if let Some(broken) = broken {
            self.mend_route(query, ground, broken)?;
        }
        let openings = journal.openings(seen, Graph::of(&self.params), !self.keys.is_empty());
        // Mending only ever goes round, and the islands know nothing of ways through.
        if self.may_break(ground.filter.mesh)
            && (was_broken || self.may_find_cheaper_breach(openings.clone(), ground))
        {
            self.signals |= Signals::NEEDS_ROUTE;
        }
        if self.state == AgentState::Invalid || self.move_state == MoveState::WaitingForPath {
            return Ok(Prospects::default());
        }
        let (target, shortfall) = (self.goal.requested, self.shortfall());
        let may_get_nearer = shortfall.is_some_and(|shortfall| {
            openings.clone().any(|one| one.saving.is_none() || one.distance(target) < shortfall)
        });
        let shortcut = self.find_shortcut(openings, query, ground, &mut scratch.search.straight);
        Ok(Prospects { may_get_nearer, shortcut, has_news: false })
    }

    fn may_find_cheaper_breach<'a>(
        &self,
        mut openings: impl Iterator<Item = &'a Opening>,
        ground: GroundFinder<'_>,
    ) -> bool {
        let rate = ground.filter.mesh.cheapest_cost(&ground.filter);
        let to_beat = self.goal.breach.map_or(f32::INFINITY, |breach| breach.cost);
        let through = |one: &Opening| {
            (one.distance(self.position) + one.distance(self.goal.requested)) * rate
        };
        self.falls_short() && openings.any(|one| through(one) <= to_beat)
    }

    /// Returns the places on the route from the first to the last that is no longer open, or not
    /// linked as it was.
    fn renew_handles(
        &mut self,
        journal: &Journal,
        seen: u64,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
    ) -> Option<Range<usize>> {
        let mesh = self.params.mesh;
        let replacement = |poly: PolyRef| journal.replacement(poly, seen, mesh);
        self.goal.poly = replacement(self.goal.poly).unwrap_or(self.goal.poly);
        let path = self.corridor.path_mut();
        let (mut broken, mut is_in_view, mut next) = (None::<Range<usize>>, false, 1);
        while let Some(skipped) = path[next..].iter().position(|&poly| replacement(poly).is_some())
        {
            let first = next + skipped;
            next = first;
            while let Some(new) = path.get(next).and_then(|&poly| replacement(poly)) {
                (path[next], next) = (new, next + 1);
            }
            let Range { start, end } = first - 1..path.len().min(next + 1);
            if !query.is_valid_path(&path[start..end], &ground.filter) {
                broken = Some(broken.map_or(start, |earlier| earlier.start)..end);
            }
            is_in_view |= first < IN_VIEW;
        }
        // The search for corners stops short at an old handle.
        if is_in_view {
            self.corners.expire();
        }
        broken
    }

    /// How far its route ends from its target, if that is enough to matter.
    pub(super) fn shortfall(&self) -> Option<f32> {
        let gap = self.corridor.target().distance(self.goal.requested);
        (self.falls_short() || gap > 0.1 * self.params.radius).then_some(gap)
    }

    fn find_shortcut<'a>(
        &mut self,
        openings: impl Iterator<Item = &'a Opening> + Clone,
        query: &NavMeshQuery<'_>,
        ground: GroundFinder<'_>,
        straight: &mut StraightPath,
    ) -> Option<f32> {
        openings.clone().next().filter(|_| self.move_state == MoveState::Moving)?;
        let (here, end) = (self.corridor.position(), self.corridor.target());
        let (rate, radius) = (query.nav_mesh().cheapest_cost(&ground.filter), self.params.radius);
        let direct = here.distance(end) * rate;
        // The route costs at most `most` and at least `least`.
        let helps = |opening: &Opening, least: f32, most: f32| {
            let through = direct.max((opening.distance(here) + opening.distance(end)) * rate);
            let saving = (most - through).min(opening.saving.unwrap_or(f32::INFINITY));
            saving > (WORTHWHILE * least).max(radius * rate)
        };
        // Measuring a route takes as long as it is, so what is known of it first rules out most openings.
        let most = self.upkeep.cost.map_or(f32::INFINITY, |known| {
            known.cost + (self.goal.drift - known.from.distance(here)) * rate
        });
        openings.clone().find(|opening| helps(opening, direct, most))?;
        let cost =
            query.path_cost(here, end, self.corridor.path(), &ground.filter, straight).ok()?;
        self.upkeep.cost = Some(RouteCost { cost, from: here });
        let helpful = openings.filter(|opening| helps(opening, cost, cost));
        helpful.map(|opening| opening.distance(here)).min_by(f32::total_cmp)
    }
}
