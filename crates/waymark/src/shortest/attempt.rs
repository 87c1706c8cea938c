//! One search for one goal, which gets more help the longer it takes.
//!
//! 1. A near goal is usually found in a few steps, unaided.
//! 2. The index finds the way on the uncut mesh, and a guided search tries to follow it.
//! 3. If that way is blocked, or there is no index, the first search goes on with better bounds. If
//!    that takes long too, floods find out whether there is a way at all.

use alloc::vec::Vec;

use super::graph::LazyGraph;
use super::guide::{Guide, Guided};
use super::heuristic::{Shortcut, ToGoal};
use super::indexed::Indexed;
use super::polyanya::{self, Objective, Polyanya, Progress};
use super::reach::{Reach, Verdict};
use crate::search::Request;
use crate::{DetourError, NavMesh, PolyFilter, PolyRef, Result, Vec3, plan};

/// The steps that a search for a near goal makes before it gets help.
const UNAIDED_STEPS: usize = 256;

/// Looking through so many for shortcuts costs less than those steps.
const FEW_CONNECTIONS: usize = 256;

/// After so many steps, floods find out whether there is a way.
const STEPS_BEFORE_FLOODS: usize = 4096;

/// No search on sound polygons comes near this, which takes about a gigabyte.
const MAX_STEPS: usize = 1 << 26;

/// What stays the same while goals are tried.
pub(super) struct Setting<'a, F> {
    pub mesh: &'a NavMesh,
    pub filter: &'a F,
    /// The least that a unit of distance costs in any area.
    pub least_cost: f32,
    /// Longer paths are of no interest.
    pub ceiling: f64,
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    search: polyanya::Memory,
    guided_search: polyanya::Memory,
    shortcuts: Vec<Shortcut>,
}

/// Where a path is written.
pub(super) struct Found<'a> {
    pub corridor: &'a mut Vec<PolyRef>,
    pub climbs: &'a mut Vec<f32>,
}

pub(super) struct Attempt<'a, F> {
    pub setting: &'a Setting<'a, F>,
    pub request: &'a Request<'a>,
    pub reach: &'a mut Reach,
    pub found: Found<'a>,
}

type Search<'a, F> = Polyanya<'a, F, ToGoal<'a, F>>;

impl<'a, F: PolyFilter> Attempt<'a, F> {
    /// The length of the shortest path, if there is one.
    pub(super) fn run(
        mut self,
        mut graph: LazyGraph<'a>,
        Memory { search, guided_search, shortcuts }: &'a mut Memory,
        indexed: Option<&'a mut Indexed>,
    ) -> Result<Option<f64>> {
        let (&Setting { mesh, filter, least_cost, ceiling }, Request { from, to, .. }) =
            (self.setting, *self.request);
        let (start, goal) =
            (from.outline().clamp(self.request.start), to.outline().clamp(self.request.end));
        let polygons = graph.polygon_of(from.reference()).zip(graph.polygon_of(to.reference()));
        let Some((first, last)) =
            polygons.filter(|(first, last)| first == last || filter.admits(to.info()))
        else {
            return Ok(None);
        };
        if self.reach.aim_at(last, goal.into()) == Verdict::Unreachable {
            return Ok(None);
        }
        let indexed = indexed.filter(|indexed| !indexed.index.is_blank());
        let objective = ToGoal::new((&mesh.0, filter), (to.reference(), goal.into()), least_cost);
        let mut search = Polyanya::new(graph, search, (filter, objective), (first, start), ceiling);

        let mut shortcuts = Some(shortcuts);
        if let Some(memory) = shortcuts.take_if(|_| mesh.0.connections.len() <= FEW_CONNECTIONS) {
            search.objective.find_shortcuts(memory);
        }
        let is_far = indexed.as_ref().is_some_and(|indexed| indexed.index.is_far(start, goal));
        // A low ceiling often ends the search within those steps.
        let is_far = is_far && ceiling.is_infinite();
        let mut progress = search.advance(if is_far { 0 } else { UNAIDED_STEPS });
        if progress == Progress::Unfinished {
            if self.reach.probe(&mut search.graph, filter) == Verdict::Unreachable {
                return Ok(None);
            }
            let ends = [(from, start), (to, goal)];
            let advice = indexed.and_then(|indexed| indexed.advise(&mesh.0, ends, ceiling));
            if let Some(guide) = advice.as_ref().and_then(|advice| advice.guide)
                && let Some(length) = self.follow(guide, &mut search, guided_search, (first, start))
            {
                return Ok(Some(length));
            }
            if ceiling.is_finite()
                && advice.as_ref().is_some_and(|advice| advice.least_length >= ceiling)
            {
                return Ok(None);
            }
            let novel_length = advice.as_ref().map_or(0.0, |advice| {
                if advice.is_outdated { advice.novel_length } else { f64::INFINITY }
            });
            shortcuts.into_iter().for_each(|memory| search.objective.find_shortcuts(memory));
            search.objective.advice = advice;
            progress = self.go_on(&mut search)?;
            if novel_length < search.length().min(ceiling) {
                mesh.report_wasted_steps(search.steps());
            }
        }
        if progress == Progress::Exhausted && ceiling.is_infinite() {
            self.reach.settle(&mut search.graph, filter);
        }
        Ok(self.write(progress, &mut search))
    }

    /// The length of the guide's way, if that is open.
    fn follow(
        &mut self,
        guide: &Guide,
        search: &mut Search<'_, F>,
        memory: &mut polyanya::Memory,
        start: (u32, Vec3),
    ) -> Option<f64> {
        let slack = 4.0 * plan::slack(start.1).max(plan::slack(self.request.end));
        let terms = (self.setting.filter, Guided::new(guide, &search.objective, slack));
        let mut guided = Polyanya::new(
            search.graph.reborrow(),
            memory,
            terms,
            start,
            guide.longest().min(self.setting.ceiling),
        );
        let progress = guided.advance(self.max_steps());
        self.write(progress, &mut guided)
    }

    fn go_on(&mut self, search: &mut Search<'_, F>) -> Result<Progress> {
        // Only a search for a way that is known has a ceiling.
        if search.advance(STEPS_BEFORE_FLOODS) == Progress::Unfinished
            && self.setting.ceiling.is_infinite()
            && self.reach.settle(&mut search.graph, self.setting.filter) == Verdict::Unreachable
        {
            return Ok(Progress::Exhausted);
        }
        let limit = self.max_steps();
        match search.advance(limit) {
            Progress::Unfinished => Err(DetourError::Failure(alloc::format!(
                "the shortest path was not found in {limit} steps; the mesh has polygons that overlap \
                 their neighbours, or very many slivers. `find_path` gives a path that may be longer"
            ))),
            progress => Ok(progress),
        }
    }

    /// Only polygons that overlap their own neighbours can need more steps than there are pairs of portals.
    fn max_steps(&self) -> usize {
        let polygons = self.setting.mesh.0.node_count as usize;
        polygons.saturating_mul(polygons).saturating_mul(64).clamp(1 << 16, MAX_STEPS)
    }

    fn write<O: Objective>(
        &mut self,
        progress: Progress,
        search: &mut Polyanya<'_, F, O>,
    ) -> Option<f64> {
        let length = (progress == Progress::Found).then(|| search.length());
        if length.is_some() {
            search.write_corridor(self.found.corridor, self.found.climbs);
        }
        search.shrink();
        length
    }
}
