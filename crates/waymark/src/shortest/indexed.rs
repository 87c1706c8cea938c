//! What the index can say about one pair of points: bounds for the search, and a guide.

use alloc::sync::Arc;

use super::graph::{Graph, LazyGraph, NONE};
use super::guide::Guide;
use super::index::{
    CornerSearch, GoalBounds, Novelty, Prospect, Prospects, SearchIndex, Sightings, Surveyor,
};
use crate::nav_mesh::World;
use crate::{Poly, PolyRef, Vec3};

/// Obstacles seldom make a path longer than the index's way by more than this share.
const DETOUR: f32 = 0.005;

/// A query's hold on the index, and its memory for asking it.
#[derive(Clone)]
pub(super) struct Indexed {
    pub index: Arc<SearchIndex>,
    /// The index's own.
    graph: Arc<Graph>,
    /// It is worked out by the first search that needs it.
    novelty: Option<Novelty>,
    surveyor: Surveyor,
    /// From the start and from the goal.
    sightings: [Sightings; 2],
    corner_search: CornerSearch,
    guide: Guide,
    prospects: Prospects,
}

pub(super) struct Advice<'a> {
    pub bounds: GoalBounds<'a>,
    /// No path over ground or connections that the index lacks is shorter.
    pub novel_length: f64,
    /// The new connections that a short path could take.
    pub prospects: &'a [Prospect],
    /// No path over anything else that is new is shorter.
    pub beyond_prospects: f64,
    /// Whether a new index would lack less.
    pub is_outdated: bool,
    /// No path at all is shorter.
    pub least_length: f64,
    /// The way of that length on the uncut mesh, if there is one.
    pub guide: Option<&'a Guide>,
}

impl<'a> Advice<'a> {
    /// All that can be said without the start's sightings.
    fn new(bounds: GoalBounds<'a>, novel_length: f64, is_outdated: bool) -> Self {
        let (prospects, beyond_prospects, least_length, guide) = (&[], novel_length, 0.0, None);
        Self { bounds, novel_length, prospects, beyond_prospects, is_outdated, least_length, guide }
    }
}

impl Indexed {
    /// `is_exact` says that the index was built for this very snapshot.
    pub(super) fn new(index: Arc<SearchIndex>, is_exact: bool) -> Self {
        let (surveyor, sightings, corner_search, guide, prospects) = Default::default();
        let (graph, novelty) = (index.graph.clone(), is_exact.then(Novelty::default));
        Self { index, graph, novelty, surveyor, sightings, corner_search, guide, prospects }
    }

    pub(super) fn follow(&mut self, old: &World, new: &World) {
        if let Some(novelty) = &mut self.novelty {
            novelty.follow(old, new, &self.index);
        }
    }

    /// `None` if the goal is on ground that the index lacks. Ways longer than `ceiling` are not looked for.
    pub(super) fn advise(
        &mut self,
        world: &World,
        [(from, start), (to, goal)]: [(Poly<'_>, Vec3); 2],
        ceiling: f64,
    ) -> Option<Advice<'_>> {
        let Self { index, graph, novelty, surveyor, corner_search, guide, prospects, .. } = self;
        let [from_start, from_goal] = &mut self.sightings;
        let (mut graph, goal_polygon) = (LazyGraph { world, graph }, index.uncut_polygon(to)?);
        from_goal.survey(
            (index, graph.reborrow()),
            surveyor,
            (goal_polygon, goal),
            (PolyRef::NULL, goal.into()),
        );
        let novelty = novelty.get_or_insert_with(|| Novelty::of(world, index));
        let (ends, scale) = ([start, goal], world.cheapest_connection_factor());
        let by_ground = novelty.shortest_way_by_ground(ends, scale);
        let novel_length = novelty.shortest_way_by_link(ends, scale).min(by_ground);
        let bounds = GoalBounds::new(&index.landmarks, from_goal);
        let mut advice = Advice::new(bounds, novel_length, novelty.outdates_index());

        let start_polygon = index.uncut_polygon(from).filter(|_| from_goal.is_complete);
        let Some(start_polygon) = start_polygon else { return Some(advice) };
        let other_end = (graph.polygons[goal_polygon as usize].reference, goal.into());
        let direct = from_start.survey(
            (index, graph.reborrow()),
            surveyor,
            (start_polygon, start),
            other_end,
        );
        // A way that is found is clearly below this limit, and one that is not is clearly above the ceiling.
        let limit = (ceiling + 4.0 * f64::from(Guide::tolerance(ceiling as f32))).min(by_ground);
        let search = || {
            corner_search.run(
                (index, &advice.bounds),
                [from_start, from_goal],
                direct.min(limit) as f32,
            )
        };
        let Some(length) = from_start.is_complete.then(search).flatten() else {
            return Some(advice);
        };

        let tolerance = f64::from(Guide::tolerance(length.min(f32::MAX)));
        let horizon = length * (1.0 + DETOUR) + tolerance as f32;
        if novel_length < horizon.into() && novel_length < by_ground {
            let ends = [(start, &*from_start), (goal, &*from_goal)];
            let by_others =
                novelty.find_prospects((index, graph, surveyor), ends, horizon, prospects);
            (advice.prospects, advice.beyond_prospects) =
                (&prospects.list, by_others.min(by_ground));
            let by_prospects = advice.prospects.iter().map(Prospect::least_length);
            advice.novel_length = by_prospects.fold(advice.beyond_prospects, f64::min);
        }
        advice.least_length = f64::from(length).min(advice.novel_length) - tolerance;
        if f64::from(length) + tolerance < limit.min(advice.novel_length) {
            guide.begin(goal.into(), length);
            corner_search.write_guide(index, from_goal, length, guide);
            let is_direct = direct <= f64::from(length) + tolerance;
            guide.finish(|row| {
                if row == NONE { is_direct } else { from_start.distance_to(row).is_some() }
            });
            advice.guide = Some(guide);
        }
        Some(advice)
    }
}
