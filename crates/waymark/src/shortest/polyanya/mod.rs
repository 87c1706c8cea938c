//! The optimal any-angle search of Cui, Harabor and Grastien, "Compromise-free Pathfinding on a
//! Navigation Mesh", IJCAI 2017.
//!
//! It is A* over nodes that are a root and an interval: the part of a portal that is visible from the
//! root. Expanding a node pushes its interval across the polygon behind the portal. What stays in sight
//! gives the *observable* successors, which keep the root. What lies in the shadow of one of the portal's
//! ends gives the *non-observable* ones, whose root is that end if it is a corner.
//!
//! ```text
//!   ##########o - - - - - - .
//!            /|  shadow  .'
//!   root  o'  |       .'   observable
//!          `. |    .'
//! ```
//!
//! Unlike in the paper, a turn waits in the open list before its successors are made, since landmarks
//! bound the way on from a corner far better than a straight line does. Polygons are told apart by their
//! links and not by position, so floors may overlap as seen from above.

mod interval;
mod labels;
mod links;
mod open_list;
mod trail;
mod turns;

use alloc::vec::Vec;

pub(super) use interval::{Interval, Root};
use labels::{Labels, Ticket};
use open_list::{OpenList, Task};
use trail::{Arrival, Trail};

use super::graph::{Graph, LEFT, LazyGraph, NONE, Polygon, Portal, PortalEnd, RIGHT, SIDES};
use super::point::Point;
use crate::{PolyFilter, PolyRef, Vec3, plan};

/// The heap rounds bounds to single precision, so the search goes on a little past the best length.
const OVERSHOOT: f64 = 1.0 + 1e-6;

/// The memory of a longer search is not kept.
const KEPT_STEPS: usize = 1 << 17;

/// What a search is after: the way to a goal, or the corners that are in sight.
pub(super) trait Objective {
    /// Whether the search reports the vertices that it sees, and takes no off-mesh connections.
    const IS_SURVEY: bool;

    /// The polygon of the goal, and the goal.
    fn goal(&self) -> (PolyRef, Point);

    /// A lower bound on the length of a path through an interval; infinite if that is of no use.
    fn bound_through(&self, interval: &Interval, portal: &Portal) -> f64;

    /// A lower bound on the length of a path that goes on from a root at a vertex.
    fn bound_from(&self, root: Root, graph: &Graph, vertex: u32) -> f64;

    /// One that is no higher, for any point.
    #[inline(always)]
    fn bound_from_point(&self, root: Root) -> f64 {
        root.length
    }

    /// In a survey: notes a vertex that `root` may see.
    #[inline(always)]
    fn note(&mut self, _root: Root, _vertex: u32, _from_root: Point, _is_in_sight: bool) {}

    /// Whether a path from `root` is wanted that turns at a vertex.
    #[inline(always)]
    fn may_turn(&self, _root: Root, _graph: &Graph, _vertex: u32, _position: Point) -> bool {
        true
    }

    /// Whether a path of this length is wanted that enters an off-mesh connection at a vertex.
    fn may_take_link(&self, _length: f64, _graph: &Graph, _vertex: u32) -> bool {
        true
    }

    /// What multiplies the length of an off-mesh connection with this area id.
    fn surcharge(&self, _area: u8) -> f64 {
        1.0
    }
}

/// What a search keeps for the next.
#[derive(Clone, Default)]
pub(super) struct Memory {
    open: OpenList,
    trail: Trail,
    labels: Labels,
    fan: Vec<turns::FanEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Found,
    /// There is no path, or none below the ceiling.
    Exhausted,
    Unfinished,
}

pub(super) struct Polyanya<'a, F, O> {
    pub graph: LazyGraph<'a>,
    filter: &'a F,
    pub objective: O,
    memory: &'a mut Memory,
    /// How far from a line a point may be and count as on it.
    slack: f64,
    best: Arrival,
    /// No task with a higher bound is wanted.
    ceiling: f64,
}

impl<'a, F: PolyFilter, O: Objective> Polyanya<'a, F, O> {
    /// A search from `start`, which is in or on `polygon`, for paths no longer than `ceiling`.
    pub(super) fn new(
        graph: LazyGraph<'a>,
        memory: &'a mut Memory,
        (filter, objective): (&'a F, O),
        (polygon, start): (u32, Vec3),
        ceiling: f64,
    ) -> Self {
        memory.open.clear();
        memory.trail.clear();
        memory.labels.clear();
        let root = Root { position: start.into(), length: 0.0 };
        memory.open.push(0.0, Task::Land { root, polygon, step: NONE, ticket: Ticket::FIRST });
        let slack = plan::slack(start).max(plan::slack(objective.goal().1.with_y(0.0))).into();
        Self { graph, filter, objective, memory, slack, best: Arrival::NEVER, ceiling }
    }

    /// How often it has entered a polygon.
    #[inline]
    pub(super) fn steps(&self) -> usize {
        self.memory.trail.len()
    }

    /// The length of the path that was found.
    pub(super) fn length(&self) -> f64 {
        self.best.length
    }

    /// Replaces `corridor` with that of the path that was found, and `climbs` with those of its polygons.
    pub(super) fn write_corridor(&mut self, corridor: &mut Vec<PolyRef>, climbs: &mut Vec<f32>) {
        let (trail, world) = (&self.memory.trail, self.graph.world);
        trail.trace(&self.graph, self.best.step, corridor);
        // The funnel is about to read these, one after the other.
        if world.is_large() {
            corridor.iter().for_each(|&poly| world.prefetch_outline(poly));
            corridor.iter().for_each(|&poly| world.prefetch_links(poly));
        }
        climbs.clear();
        climbs.extend(
            trail
                .polygons(self.best.step)
                .map(|polygon| polygon.map_or(0.0, |at| self.graph.climb(at))),
        );
        climbs.reverse();
    }

    /// Ends the search, and gives back its memory if that is much.
    pub(super) fn shrink(&mut self) {
        if self.steps() > KEPT_STEPS {
            *self.memory = Memory::default();
        }
    }

    /// Goes on until it has made `limit` steps in all.
    pub(super) fn advance(&mut self, limit: usize) -> Progress {
        while self.steps() < limit {
            if let Some(interval) = self.memory.open.pop_due() {
                self.expand(&interval);
            } else if !self.take_up_task() {
                return if self.best.step == NONE { Progress::Exhausted } else { Progress::Found };
            }
        }
        Progress::Unfinished
    }

    /// Returns false if there is none below the ceiling.
    #[inline(never)]
    fn take_up_task(&mut self) -> bool {
        match self.memory.open.pop(self.ceiling) {
            None => return false,
            Some(Task::Expand(interval)) => self.memory.open.due.push(interval),
            Some(Task::Turn(turn)) => self.turn(&turn),
            Some(Task::Land { root, polygon, step, ticket }) => {
                self.land(root, polygon, step, ticket);
            }
        }
        true
    }

    /// Dead-end pruning: a polygon with one portal is entered only for the goal.
    #[inline(always)]
    fn may_pass(&self, portal: &Portal) -> bool {
        (!portal.is_dead_end || portal.target == self.objective.goal().0)
            && self.filter.admits(portal.info())
    }

    /// Pushes an interval across the polygon behind its portal.
    #[inline(always)]
    fn expand(&mut self, interval: &Interval) {
        let entrance = self.graph.portals[interval.portal as usize];
        let polygon = self.graph.enter(entrance.behind);
        let step = self.memory.trail.enter(entrance.behind, interval.step);
        if self.has_targets(&polygon) {
            self.walk_to_targets(&polygon, interval.root, Some((interval, &entrance)), step);
        }
        let (graph, Interval { root, rays, .. }) = (&*self.graph, *interval);
        let mut is_shaded = [false; 2];
        for (index, portal) in graph.portals_of(&polygon) {
            if index == entrance.reverse {
                continue;
            }
            let ways = SIDES.map(|side| portal.end(side) - root.position);
            // How far each of the portal's ends is inside each ray.
            let left = ways.map(|way| rays[LEFT].cross(way));
            let right = ways.map(|way| way.cross(rays[RIGHT]));
            for side in SIDES {
                let vertex = portal.vertices[side];
                let is_new = portal.touches_wall[side] & (vertex != entrance.vertices[side]);
                let is_in_sight = (left[side] >= 0.0) & (right[side] >= 0.0);
                self.objective.note(root, vertex, ways[side], is_new & is_in_sight);
            }
            if !self.may_pass(portal) {
                continue;
            }
            is_shaded[LEFT] |= (left[LEFT] < 0.0) | (left[RIGHT] <= 0.0);
            is_shaded[RIGHT] |= (right[RIGHT] < 0.0) | (right[LEFT] <= 0.0);
            if (left[RIGHT] > 0.0) & (right[LEFT] > 0.0) & (ways[LEFT].cross(ways[RIGHT]) > 0.0) {
                let ends_at_vertex = [left[LEFT] >= 0.0, right[RIGHT] >= 0.0];
                let rays =
                    SIDES.map(|side| if ends_at_vertex[side] { ways[side] } else { rays[side] });
                if !(polygon.is_bent && entrance.is_beyond(portal, rays[LEFT])) {
                    let successor = Interval { root, rays, ends_at_vertex, portal: index, step };
                    self.memory.open.add(graph, &self.objective, (successor, portal), self.ceiling);
                }
            }
        }
        if polygon.is_bent {
            self.follow_collinear_portals(interval, &entrance, &polygon, step);
        }
        for side in SIDES {
            if !(is_shaded[side] & interval.ends_at_vertex[side]) {
                continue;
            }
            if self.graph.is_corner(&entrance, side, self.filter) {
                self.queue_turn(interval, PortalEnd::new(interval.portal, side), step);
            } else if !polygon.is_bent {
                self.follow_collinear_portals(interval, &entrance, &polygon, step);
            }
        }
    }

    #[inline(always)]
    fn has_targets(&self, polygon: &Polygon) -> bool {
        (polygon.reference == self.objective.goal().0) | polygon.has_link_ends()
    }

    fn reach_goal(&mut self, arrival: Arrival) {
        if self.memory.trail.prefers(&self.graph, arrival, self.best)
            && arrival.length <= self.ceiling
        {
            self.best = arrival;
            self.ceiling = arrival.length * OVERSHOOT + 1e-6;
        }
    }
}
