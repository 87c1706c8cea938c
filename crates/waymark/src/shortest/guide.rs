//! Leads the any-angle search along the way that the index has found.
//!
//! That way is the shortest with everything open and no obstacle in place. So if the search can follow it on
//! the mesh as it is, under the caller's filter, it is the shortest there too. The search then enters hardly a
//! polygon beside the corridor, and settles ties just as it would by itself.

use alloc::vec::Vec;
use core::cell::Cell;

use super::graph::{Graph, LEFT, NONE, Portal, RIGHT};
use super::point::Point;
use super::polyanya::{Interval, Objective, Root};
use crate::PolyRef;

/// A corner of the way, or its goal.
#[derive(Clone, Copy)]
struct Waypoint {
    row: u32,
    position: Point,
    /// Of the way up to it.
    length: f64,
    /// The length of the longest way that comes straight from here.
    leads_to: f64,
    /// The greatest such length of the start and of all waypoints before this one.
    earlier_reach: f64,
}

#[derive(Clone, Default)]
pub(super) struct Guide {
    /// In the order of their lengths. Where ways are equally short, they are of more than one.
    waypoints: Vec<Waypoint>,
    length: f64,
    tolerance: f64,
}

/// The objective of a search that follows a guide.
pub(super) struct Guided<'a, O> {
    guide: &'a Guide,
    /// The search's own, which says where the goal is and what connections cost.
    to_goal: &'a O,
    /// How far from a ray a waypoint may be and count as in sight.
    slack: f64,
    /// The length of the last root that was asked about, and the waypoints that may follow it.
    last_asked: Cell<(f64, &'a [Waypoint])>,
}

impl Guide {
    /// Ways that differ by less count as equally short. It covers the index's sums in single precision.
    #[inline]
    pub(super) fn tolerance(length: f32) -> f32 {
        1e-3 + 4e-6 * length
    }

    /// A path that is no longer than this has followed it.
    pub(super) fn longest(&self) -> f64 {
        self.length + 0.5 * self.tolerance
    }

    /// Begins with the goal of a way of this length.
    pub(super) fn begin(&mut self, goal: Point, length: f32) {
        (self.length, self.tolerance) = (length.into(), Self::tolerance(length).into());
        self.waypoints.clear();
        self.add(NONE, goal, length, length);
    }

    pub(super) fn add(&mut self, row: u32, position: Point, length: f32, leads_to: f32) {
        self.waypoints.push(Waypoint {
            row,
            position,
            length: length.into(),
            leads_to: leads_to.into(),
            earlier_reach: 0.0,
        });
    }

    /// `in_sight` says whether the waypoint of a row may come straight after the start. The goal's is `NONE`.
    pub(super) fn finish(&mut self, in_sight: impl Fn(u32) -> bool) {
        self.waypoints.sort_unstable_by(|a, b| a.length.total_cmp(&b.length));
        let first = self.waypoints.iter().filter(|waypoint| in_sight(waypoint.row));
        let mut reach = first.fold(0.0, |furthest, waypoint| waypoint.length.max(furthest));
        for waypoint in &mut self.waypoints {
            waypoint.earlier_reach = reach;
            reach = reach.max(waypoint.leads_to);
        }
    }

    /// Those that may come straight after a root of this length.
    fn after(&self, length: f64) -> &[Waypoint] {
        let count_up_to = |length: f64| self.waypoints.partition_point(|at| at.length <= length);
        let next = self.waypoints.get(count_up_to(length + self.tolerance));
        let last = next.map_or(self.waypoints.len(), |next| count_up_to(next.earlier_reach));
        self.waypoints.get(count_up_to(length - self.tolerance)..last).unwrap_or_default()
    }
}

impl<'a, O> Guided<'a, O> {
    pub(super) fn new(guide: &'a Guide, to_goal: &'a O, slack: f32) -> Self {
        Self { guide, to_goal, slack: slack.into(), last_asked: Cell::new((0.0, guide.after(0.0))) }
    }

    #[inline(always)]
    fn after(&self, root: Root) -> &'a [Waypoint] {
        if self.last_asked.get().0 != root.length {
            self.last_asked.set((root.length, self.guide.after(root.length)));
        }
        self.last_asked.get().1
    }
}

impl<O: Objective> Objective for Guided<'_, O> {
    const IS_SURVEY: bool = false;

    #[inline(always)]
    fn goal(&self) -> (PolyRef, Point) {
        self.to_goal.goal()
    }

    #[inline(always)]
    fn bound_through(&self, interval: &Interval, portal: &Portal) -> f64 {
        let (root, across) = (interval.root, portal.end(LEFT) - portal.end(RIGHT));
        let is_in_sight = |&Waypoint { position, .. }: &Waypoint| {
            interval.covers(position, self.slack)
                & (position - portal.end(LEFT)).is_right_of(across, self.slack)
                & (position != root.position)
        };
        if self.after(root).iter().any(is_in_sight) { root.length } else { f64::INFINITY }
    }

    #[inline(always)]
    fn may_turn(&self, from: Root, graph: &Graph, vertex: u32, position: Point) -> bool {
        let row = graph.vertices[vertex as usize].row;
        let is_on_the_way = |waypoint: &Waypoint| {
            waypoint.row == row && row != NONE || {
                // A path may also have a root at a vertex that is in line with it.
                let (near, far) = (position - from.position, waypoint.position - from.position);
                let aside = near.cross(far);
                aside * aside <= self.slack * self.slack * far.dot(far)
                    && near.dot(far - near) >= 0.0
            }
        };
        self.after(from).iter().any(is_on_the_way)
    }

    #[inline(always)]
    fn bound_from(&self, root: Root, _: &Graph, _: u32) -> f64 {
        root.length
    }

    fn may_take_link(&self, length: f64, graph: &Graph, vertex: u32) -> bool {
        self.guide
            .after(length)
            .iter()
            .any(|waypoint| waypoint.row == graph.vertices[vertex as usize].row)
    }

    fn surcharge(&self, area: u8) -> f64 {
        self.to_goal.surcharge(area)
    }
}
