//! The any-angle search's records: what is waiting, where paths bend, and which rooms they crossed.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::point::Point;
use super::rooms::{Door, LEFT, RIGHT};
use crate::PolyRef;

/// Lengths closer than this count as equal. Rounded corners along one line differ by far less.
const TIE: f64 = 1e-5;

pub(super) const NO_STEP: u32 = u32::MAX;

/// A point where a path starts or bends, and the path's length up to it.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub at: Point,
    pub length: f64,
}

/// What a root sees through a door, between two rays.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub root: Root,
    pub rays: [Point; 2],
    /// Whether each ray passes through the door's own end, so that a path can turn there.
    pub grazes: [bool; 2],
    pub door: u32,
    /// The step into the room before the door.
    pub trail: u32,
}

impl View {
    /// The length of the shortest way from the root through the view to `goal`, ignoring walls.
    #[inline]
    pub(super) fn distance_to(&self, door: &Door, goal: Point) -> f64 {
        let (root, left, right) = (self.root.at, door.end(LEFT), door.end(RIGHT));
        let goal =
            if (right - left).cross(goal - left) > 0.0 { goal.mirrored(left, right) } else { goal };
        let via = |side: usize| {
            let (ray, along) = (self.rays[side], right - left);
            let point = if self.grazes[side] {
                door.end(side)
            } else {
                root + ray * (along.cross(left - root) / along.cross(ray))
            };
            root.distance(point) + point.distance(goal)
        };
        if self.rays[LEFT].cross(goal - root) < 0.0 {
            via(LEFT)
        } else if self.rays[RIGHT].cross(goal - root) > 0.0 {
            via(RIGHT)
        } else {
            root.distance(goal)
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Look(View),
    /// Stands in a room, at the start or at the end of an off-mesh connection, and sees all of it.
    Land {
        root: Root,
        room: u32,
        trail: u32,
    },
    Finish,
}

/// The shortest arrival so far at a place where paths bend.
#[derive(Clone, Copy, Default)]
struct Claim {
    length: f64,
    search: u32,
    /// A bit for each way in which a path of that length has turned.
    turns: u8,
}

/// Claims by number, which a new search forgets without clearing.
#[derive(Clone, Default)]
pub(super) struct Claims {
    claims: Vec<Claim>,
    search: u32,
}

impl Claims {
    fn restart(&mut self) {
        if self.search == u32::MAX {
            *self = Self::default();
        }
        self.search += 1;
    }

    /// Whether no shorter path has come here.
    #[inline]
    pub(super) fn admits(&self, id: u32, length: f64) -> bool {
        let claim = self.claims.get(id as usize);
        claim.is_none_or(|claim| claim.search != self.search || length <= claim.length + TIE)
    }

    /// Whether a path of this length is worth turning to `side` here.
    ///
    /// Of equally long paths one is enough: what only another could bend round tautly, the first
    /// reaches by a shorter way.
    #[inline]
    pub(super) fn claim(&mut self, id: u32, side: usize, length: f64) -> bool {
        if self.claims.len() <= id as usize {
            self.claims.resize(id as usize + 1, Claim::default());
        }
        let (claim, turn) = (&mut self.claims[id as usize], 1 << side);
        if claim.search != self.search || length < claim.length - TIE {
            *claim = Claim { length, search: self.search, turns: turn };
            return true;
        }
        let is_new = length <= claim.length + TIE && claim.turns & turn == 0;
        claim.turns |= u8::from(is_new) << side;
        is_new
    }
}

#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// The bits of a bound on the whole length, which sort as it does, above a place in `tasks`.
    heap: BinaryHeap<Reverse<u64>>,
    tasks: Vec<Task>,
    vacant: Vec<u32>,
    /// Each polygon entered, and the step before it.
    trail: Vec<(PolyRef, u32)>,
    pub corners: Claims,
    pub door_ends: Claims,
    pub landings: Claims,
}

impl Frontier {
    pub(super) fn restart(&mut self) {
        self.heap.clear();
        self.tasks.clear();
        self.vacant.clear();
        self.trail.clear();
        self.corners.restart();
        self.door_ends.restart();
        self.landings.restart();
    }

    #[inline]
    pub(super) fn push(&mut self, bound: f64, task: Task) {
        let place = self.vacant.pop().unwrap_or(self.tasks.len() as u32);
        match self.tasks.get_mut(place as usize) {
            Some(slot) => *slot = task,
            None => self.tasks.push(task),
        }
        self.heap.push(Reverse(u64::from((bound as f32).to_bits()) << 32 | u64::from(place)));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Task> {
        let place = self.heap.pop()?.0 as u32;
        self.vacant.push(place);
        Some(self.tasks[place as usize])
    }

    #[inline]
    pub(super) fn step(&mut self, poly: PolyRef, previous: u32) -> u32 {
        self.trail.push((poly, previous));
        self.trail.len() as u32 - 1
    }

    #[inline]
    pub(super) fn steps(&self) -> usize {
        self.trail.len()
    }

    /// Replaces `corridor` with the polygons up to a step.
    pub(super) fn trace(&self, last: u32, corridor: &mut Vec<PolyRef>) {
        let steps = core::iter::successors(self.trail.get(last as usize), |step| {
            self.trail.get(step.1 as usize)
        });
        corridor.clear();
        corridor.extend(steps.map(|step| step.0));
        corridor.reverse();
    }
}
