//! The work that is waiting, in the order of a lower bound on the length of any path that it leads to.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Objective;
use super::interval::{Interval, Root};
use super::labels::Ticket;
use crate::prefetch::prefetch;
use crate::ranked::Ranked;
use crate::shortest::graph::{Graph, Portal, PortalEnd};
use crate::shortest::point::Point;

/// A path that has come to a corner, and may go on into the shadow behind it.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub root: Root,
    /// The direction in which it arrived.
    pub heading: Point,
    /// The corner, as an end of the portal through which it was seen.
    pub corner: PortalEnd,
    /// The step into the polygon behind that portal.
    pub step: u32,
    pub ticket: Ticket,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Expand(Interval),
    Turn(Turn),
    /// Stands in a polygon, as at the end of an off-mesh connection, and sees all of it.
    Land {
        root: Root,
        polygon: u32,
        step: u32,
        ticket: Ticket,
    },
}

#[derive(Clone, Default)]
pub(super) struct OpenList {
    /// Places in `tasks`, by their bounds.
    heap: BinaryHeap<Reverse<Ranked>>,
    tasks: Vec<Task>,
    vacant: Vec<u32>,
    /// Intervals whose bounds are no higher than `level`. All of those must be expanded, so their order
    /// does not matter, and they skip the heap.
    pub due: Vec<Interval>,
    /// How many of those have been taken. Taking the oldest gives its polygon time to come into the cache.
    taken: usize,
    /// The highest bound that was taken from the heap. No path that is still to be found is shorter.
    level: f64,
}

impl OpenList {
    pub(super) fn clear(&mut self) {
        self.heap.clear();
        self.tasks.clear();
        self.vacant.clear();
        self.due.clear();
        (self.taken, self.level) = (0, 0.0);
    }

    /// Adds an interval of `portal`, unless its bound is at the ceiling.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        graph: &Graph,
        objective: &impl Objective,
        (interval, portal): (Interval, &Portal),
        ceiling: f64,
    ) {
        let bound = objective.bound_through(&interval, portal);
        if bound <= self.level {
            let reverse = portal.reverse as usize;
            prefetch(graph.polygons.get(portal.behind as usize));
            [reverse.wrapping_sub(1), reverse, reverse.wrapping_add(1)]
                .into_iter()
                .for_each(|near| prefetch(graph.portals.get(near)));
            self.due.push(interval);
        } else if bound < ceiling {
            self.push(bound, Task::Expand(interval));
        }
    }

    #[inline(always)]
    pub(super) fn pop_due(&mut self) -> Option<Interval> {
        let next = self.due.get(self.taken).copied();
        self.taken += 1;
        if next.is_none() {
            self.due.clear();
            self.taken = 0;
        }
        next
    }

    #[inline]
    pub(super) fn push(&mut self, bound: f64, task: Task) {
        let place = self.vacant.pop().unwrap_or(self.tasks.len() as u32);
        match self.tasks.get_mut(place as usize) {
            Some(slot) => *slot = task,
            None => self.tasks.push(task),
        }
        self.heap.push(Reverse(Ranked::new(bound as f32, place)));
    }

    /// The next task in the heap, unless its bound is above `ceiling`.
    #[inline]
    pub(super) fn pop(&mut self, ceiling: f64) -> Option<Task> {
        let Reverse(entry) = *self.heap.peek()?;
        let (bound, place) = (f64::from(entry.rank()), entry.number());
        if bound > ceiling {
            return None;
        }
        self.heap.pop();
        self.level = if bound > self.level { bound } else { self.level };
        self.vacant.push(place);
        Some(self.tasks[place as usize])
    }
}
