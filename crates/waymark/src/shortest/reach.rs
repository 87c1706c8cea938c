//! Whether a polygon can be reached, by floods from both ends.
//!
//! The any-angle search enters each polygon many times, so it would take long to find that there is no way.
//! These floods enter each once, and stop when they meet or when one runs dry. What they have
//! learned holds for the next goal too, when the first cannot be reached.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use super::graph::{LEFT, LazyGraph};
use super::point::Point;
use crate::ranked::Ranked;
use crate::sparse_set::SparseSet;
use crate::{PolyFilter, PolyInfo};

/// The most polygons of an island that a probe recognises.
const SMALL_ISLAND: usize = 48;

/// Heading for the goal finds a way soon if there is one. After so many polygons it is not worth a heap.
const GREEDY: usize = 4096;

/// The flood from the goal has one turn in so many. Between two large parts, its work is wasted.
const TURNS: usize = 6;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verdict {
    Reachable,
    Unreachable,
    #[default]
    Unknown,
}

#[derive(Clone, Default)]
pub(super) struct Reach {
    /// The polygons that are known to be reachable.
    forward: SparseSet,
    /// Of the first `GREEDY` of them, those yet to be expanded, the nearest to the goal first.
    open: BinaryHeap<Reverse<Ranked>>,
    /// The next of the others, which are expanded in their order.
    next_in_order: usize,
    /// Polygons that lead to a goal. Those before `first_live` led to goals that could not be reached.
    backward: SparseSet,
    first_live: usize,
    /// The next of them to be expanded.
    cursor: usize,
    goal: Point,
    /// What is known of that goal.
    verdict: Verdict,
}

impl Reach {
    pub(super) fn begin(&mut self, start: u32) {
        self.forward.clear();
        self.forward.push(start);
        self.open.clear();
        self.open.push(Reverse(Ranked::new(0.0, start)));
        self.next_in_order = GREEDY;
        self.backward.clear();
        (self.first_live, self.cursor, self.verdict) = (0, 0, Verdict::Unknown);
    }

    /// Turns to a goal. The one before must have been found unreachable.
    pub(super) fn aim_at(&mut self, polygon: u32, goal: Point) -> Verdict {
        (self.first_live, self.cursor) =
            (self.backward.members().len(), self.backward.members().len());
        self.goal = goal;
        self.verdict = if self.forward.contains(polygon) {
            Verdict::Reachable
        } else if self.is_forward_complete() || !self.backward.insert(polygon) {
            Verdict::Unreachable
        } else {
            Verdict::Unknown
        };
        self.verdict
    }

    /// Whether the last goal is known to be reachable.
    pub(super) fn has_met(&self) -> bool {
        self.verdict == Verdict::Reachable
    }

    /// Between two goals: whether a polygon is known not to be reachable.
    pub(super) fn is_ruled_out(&self, polygon: u32) -> bool {
        self.backward.contains(polygon)
    }

    /// All that can be reached, if that is known.
    pub(super) fn all_reachable(&self) -> Option<&[u32]> {
        self.is_forward_complete().then(|| self.forward.members())
    }

    /// Finds out only whether the goal is on a small island, such as a roof.
    pub(super) fn probe(&mut self, graph: &mut LazyGraph<'_>, filter: &impl PolyFilter) -> Verdict {
        for _ in 0..SMALL_ISLAND {
            if self.verdict != Verdict::Unknown {
                break;
            }
            let has_met = self.expand_backward(graph, filter);
            self.judge(has_met);
        }
        self.verdict
    }

    /// Floods until it knows.
    pub(super) fn settle(
        &mut self,
        graph: &mut LazyGraph<'_>,
        filter: &impl PolyFilter,
    ) -> Verdict {
        for turn in (0..TURNS).cycle() {
            if self.verdict != Verdict::Unknown {
                break;
            }
            let has_met = if turn == 0 {
                self.expand_backward(graph, filter)
            } else {
                self.expand_forward(graph, filter)
            };
            self.judge(has_met);
        }
        self.verdict
    }

    #[inline]
    fn is_forward_complete(&self) -> bool {
        self.open.is_empty() && self.next_in_order >= self.forward.members().len()
    }

    #[inline]
    fn judge(&mut self, has_met: bool) {
        if has_met {
            self.verdict = Verdict::Reachable;
        } else if self.is_forward_complete() || self.cursor == self.backward.members().len() {
            self.verdict = Verdict::Unreachable;
        }
    }

    /// Returns whether the floods have met.
    fn expand_forward(&mut self, graph: &mut LazyGraph<'_>, filter: &impl PolyFilter) -> bool {
        let nearest = self.open.pop().map(|Reverse(entry)| entry.number());
        let in_order = || self.forward.members().get(self.next_in_order).copied();
        let Some(next) = nearest.or_else(in_order) else { return false };
        self.next_in_order += usize::from(nearest.is_none());
        let mut has_met = false;
        for_each_neighbor(graph, filter, (next, true), |polygon, info, position| {
            if filter.admits(info) && self.forward.insert(polygon) {
                if self.forward.members().len() <= GREEDY {
                    let way = self.goal - position;
                    self.open.push(Reverse(Ranked::new(way.dot(way) as f32, polygon)));
                }
                has_met |= self.backward.position(polygon).is_some_and(|at| at >= self.first_live);
            }
        });
        has_met
    }

    fn expand_backward(&mut self, graph: &mut LazyGraph<'_>, filter: &impl PolyFilter) -> bool {
        let Some(&next) = self.backward.members().get(self.cursor) else { return false };
        self.cursor += 1;
        let mut has_met = false;
        // The start is in the forward flood even if the filter refuses it.
        for_each_neighbor(graph, filter, (next, false), |polygon, info, _| {
            has_met |= self.forward.contains(polygon);
            if filter.admits(info) {
                self.backward.insert(polygon);
            }
        });
        has_met
    }
}

/// Visits the polygons that one leads to, or else those that lead to it, each with a point on it.
#[inline(always)]
fn for_each_neighbor(
    graph: &mut LazyGraph<'_>,
    filter: &impl PolyFilter,
    (polygon, is_outwards): (u32, bool),
    mut visit: impl FnMut(u32, PolyInfo, Point),
) {
    let polygon = graph.polygons[polygon as usize];
    for index in polygon.portals() {
        if let Some(behind) = graph.behind(index) {
            let portal = &graph.portals[index as usize];
            visit(behind, portal.info(), portal.end(LEFT));
        }
    }
    for index in polygon.link_ends() {
        let end = graph.link_ends[index];
        // All lanes of a piece join the same two polygons.
        if end.lane == 0
            && if is_outwards { end.is_entrance } else { end.is_exit }
            && filter.admits(end.connection)
            && let Some(poly) = graph.world.poly(end.far_polygon)
            && let Some((far_polygon, far)) = graph.far_end(&end)
        {
            visit(far_polygon, poly.info(), far.position.into());
        }
    }
}
