//! A* over the visibility graph, with landmarks: the shortest way on the uncut mesh with everything open.
//!
//! Its arcs say nothing of the polygons that they cross, so it gives no path. It gives a `Guide`: the corners of
//! that way, and of all others that are as short but for rounding.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::heading::{NO_LENGTH, Sector};
use super::visibility::{Arc, VisibilityGraph};
use super::{GoalBounds, SearchIndex, Sightings};
use crate::ranked::Ranked;
use crate::shortest::graph::NONE;
use crate::shortest::guide::Guide;
use crate::sparse_set::SparseSet;

/// A search that needs more has no way to find, or landmarks that do not help.
const MAX_LABELS: usize = 1 << 14;

/// So many corners are expanded together, so that they wait for memory together.
const BATCH: usize = 4;

/// The first threshold is this far above the first bound, as a fraction of it.
const FIRST_MARGIN: f32 = 0.003;

/// An arc at the end of a way.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    is_link: bool,
    arc: Arc,
    /// Of the whole way.
    length: f32,
    /// A lower bound on the way to the goal that begins so.
    bound: f32,
}

#[derive(Clone, Copy)]
struct Label {
    length: f32,
    /// The directions in which that way can go on tautly.
    onwards: Sector,
    /// The label that it came from.
    parent: u32,
    is_open: bool,
    /// The length of the longest way of the guide that comes straight from here; 0 if there is none.
    leads_to: f32,
}

#[derive(Clone, Default)]
pub(in crate::shortest) struct CornerSearch {
    rows: SparseSet,
    /// For each of `rows`.
    labels: Vec<Label>,
    /// Labels, by a bound on the whole length.
    open: BinaryHeap<Reverse<Ranked>>,
    /// The steps from the corners that are being expanded.
    steps: Vec<Step>,
    /// Steps whose bounds are above the threshold. Most are never needed, and are spared a label and the heap.
    postponed: Vec<Step>,
    /// The labels that are part of the guide.
    chosen: Vec<usize>,
}

impl CornerSearch {
    /// The length of the shortest way between two points that see these corners, or `best` if none is shorter
    /// than that. `None` if it gives up.
    pub(in crate::shortest) fn run(
        &mut self,
        (index, bounds): (&SearchIndex, &GoalBounds<'_>),
        [from_start, from_goal]: [&Sightings; 2],
        mut best: f32,
    ) -> Option<f32> {
        self.rows.clear();
        self.labels.clear();
        self.open.clear();
        self.postponed.clear();
        let first_step = |&arc: &Arc| Step {
            from: NONE,
            is_link: false,
            arc,
            length: arc.length,
            bound: arc.length + bounds.remaining(arc.to()),
        };
        let onward =
            from_start.arcs.iter().filter(|arc| arc.to() >= index.visibility.first_entrance);
        self.postponed.extend(onward.map(first_step));
        let mut margin = 0.0;
        loop {
            let least = self.postponed.iter().map(|step| step.bound).fold(f32::INFINITY, f32::min);
            if least > best + Guide::tolerance(best) || least.is_infinite() {
                return Some(best);
            }
            margin = f32::max(FIRST_MARGIN * least, 1.5 * margin);
            let threshold = least + margin;
            self.steps.clear();
            self.steps.extend(self.postponed.extract_if(.., |step| step.bound <= threshold));
            (0..self.steps.len()).for_each(|at| self.relax(&index.visibility, self.steps[at]));
            while self.expand_batch(index, from_goal, &mut best) {
                self.file_steps((&index.visibility, bounds), threshold);
                if self.labels.len() > MAX_LABELS {
                    return None;
                }
            }
        }
    }

    /// Replaces `steps` with the taut ones from the next few corners. Returns false if there are no more
    /// corners that could lead to a way as short as `best`.
    #[inline(always)]
    fn expand_batch(&mut self, index: &SearchIndex, from_goal: &Sightings, best: &mut f32) -> bool {
        self.steps.clear();
        let mut expanded = 0;
        while expanded < BATCH
            && let Some(Reverse(entry)) = self.open.pop()
        {
            let (bound, label) = (entry.rank(), entry.number() as usize);
            let (Label { length, onwards, is_open, .. }, row) =
                (self.labels[label], self.rows.members()[label]);
            if !is_open || bound > *best + Guide::tolerance(*best) {
                continue;
            }
            (self.labels[label].is_open, expanded) = (false, expanded + 1);
            *best = from_goal.distance_to(row).map_or(*best, |rest| best.min(length + rest));
            let step = |arc: Arc| Step {
                from: label as u32,
                is_link: false,
                arc,
                length: length + arc.length,
                bound: 0.0,
            };
            for &arc in index.visibility.onward_arcs_of(row) {
                let is_taut = onwards.holds(arc.heading()) | (arc.length < NO_LENGTH);
                let count = self.steps.len() + usize::from(is_taut);
                self.steps.push(step(arc));
                self.steps.truncate(count);
            }
            self.steps.extend(
                index.visibility.link_of(row, false).map(|arc| Step { is_link: true, ..step(arc) }),
            );
        }
        self.steps.iter().for_each(|step| index.landmarks.prefetch(step.arc.to()));
        expanded > 0
    }

    /// Gives the steps their bounds, and takes or postpones each.
    #[inline(always)]
    fn file_steps(&mut self, (graph, bounds): (&VisibilityGraph, &GoalBounds<'_>), threshold: f32) {
        let mut taken = 0;
        for at in 0..self.steps.len() {
            let step = self.steps[at];
            let step = Step { bound: step.length + bounds.remaining(step.arc.to()), ..step };
            let is_taken = usize::from(step.bound <= threshold);
            self.postponed.push(step);
            self.postponed.truncate(self.postponed.len() - is_taken);
            self.steps[taken] = step;
            taken += is_taken;
        }
        self.steps[..taken].iter().for_each(|step| graph.prefetch_corner(step.arc.to()));
        (0..taken).for_each(|at| self.relax(graph, self.steps[at]));
    }

    #[inline(always)]
    fn relax(&mut self, graph: &VisibilityGraph, Step { from, is_link, arc, length, bound }: Step) {
        let label = self.rows.position(arc.to()).unwrap_or_else(|| {
            self.labels.push(Label {
                length: f32::INFINITY,
                onwards: Sector::ALL,
                parent: NONE,
                is_open: false,
                leads_to: 0.0,
            });
            self.rows.push(arc.to())
        });
        let known = &mut self.labels[label];
        // Rounding may hide which of two ways is the shorter, so both must go on.
        let is_tie = (length - known.length).abs() <= Guide::tolerance(length);
        if length >= known.length && !is_tie {
            return;
        }
        let corner = &graph.corners[arc.to() as usize];
        let onwards = if is_link || arc.length < NO_LENGTH {
            Sector::ALL
        } else if (arc.to() as usize) < graph.links.len() {
            // A path walks to the end of a connection only to take it.
            Sector::straight_on(arc.heading())
        } else {
            corner.wedge.taut_after(arc.heading())
        };
        let onwards = if is_tie { onwards.joined_with(known.onwards) } else { onwards };
        // A gain that is lost in the tolerance is not worth passing on.
        if is_tie
            && onwards == known.onwards
            && length >= known.length - 0.02 * Guide::tolerance(length)
        {
            return;
        }
        graph.prefetch_arcs(corner);
        known.onwards = onwards;
        known.is_open = true;
        if length < known.length {
            (known.length, known.parent) = (length, from);
        }
        self.open.push(Reverse(Ranked::new(bound, label as u32)));
    }

    /// Goes back from the goal along every arc that is part of a way of about this `length`.
    pub(in crate::shortest) fn write_guide(
        &mut self,
        index: &SearchIndex,
        from_goal: &Sightings,
        length: f32,
        guide: &mut Guide,
    ) {
        self.chosen.clear();
        let tolerance = Guide::tolerance(length);
        from_goal
            .arcs
            .iter()
            .for_each(|arc| self.choose(arc.to(), arc.length, (length, tolerance)));
        let mut next = 0;
        while let Some(&label) = self.chosen.get(next) {
            let (row, there) = (self.rows.members()[label], (self.labels[label].length, tolerance));
            index
                .visibility
                .for_each_arc(row, true, |arc| self.choose(arc.to(), arc.length, there));
            // Where a line grazes a corner, rounding may have left it an arc in only one direction.
            if let Some(&parent) = self.rows.members().get(self.labels[label].parent as usize) {
                self.choose(parent, 0.0, there);
            }
            next += 1;
        }
        for &label in &self.chosen {
            let (row, Label { length, .. }) = (self.rows.members()[label], self.labels[label]);
            guide.add(
                row,
                index.visibility.corners[row as usize].position.into(),
                length,
                self.labels[label].leads_to,
            );
        }
    }

    /// Chooses a corner if the way by it, and `rest` further, has about this length.
    #[inline]
    fn choose(&mut self, row: u32, rest: f32, (length, tolerance): (f32, f32)) {
        let Some(label) = self.rows.position(row) else { return };
        let known = &mut self.labels[label];
        if known.length + rest <= length + tolerance {
            if known.leads_to == 0.0 {
                self.chosen.push(label);
            }
            known.leads_to = known.leads_to.max(length + tolerance);
        }
    }
}
