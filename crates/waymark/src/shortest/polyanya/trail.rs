//! The polygons that paths have crossed, as a tree of steps.

use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::shortest::graph::{LazyGraph, NONE};
use crate::{PolyRef, Vec3};

/// Marks a step onto an off-mesh connection.
const LINK: u32 = 1 << 31;

/// Lengths that differ by less are the same but for rounding.
const TIE: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Step {
    /// A polygon, or with `LINK` the end at which a connection was entered.
    place: u32,
    previous: u32,
}

/// How a path has come to some point.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub length: f64,
    pub step: u32,
}

impl Arrival {
    pub(super) const NEVER: Self = Self { length: f64::INFINITY, step: NONE };
}

#[derive(Clone, Default)]
pub(super) struct Trail(Vec<Step>);

impl Trail {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, polygon: u32, previous: u32) -> u32 {
        self.0.push(Step { place: polygon, previous });
        self.0.len() as u32 - 1
    }

    pub(super) fn take_link(&mut self, entrance: usize, previous: u32) -> u32 {
        self.enter(LINK | entrance as u32, previous)
    }

    /// The polygons up to a step, from the last to the first; `None` for a connection.
    pub(super) fn polygons(&self, last: u32) -> impl Iterator<Item = Option<u32>> {
        self.places(last).map(|place| (place & LINK == 0).then_some(place))
    }

    /// Replaces `corridor` with the polygons and connections up to a step.
    pub(super) fn trace(&self, graph: &LazyGraph<'_>, last: u32, corridor: &mut Vec<PolyRef>) {
        corridor.clear();
        corridor.extend(self.places(last).map(|place| reference(graph, place)));
        corridor.reverse();
    }

    fn places(&self, last: u32) -> impl Iterator<Item = u32> {
        let previous = |step: &&Step| self.0.get(step.previous as usize);
        core::iter::successors(self.0.get(last as usize), previous).map(|step| step.place)
    }

    /// Whether `new` is the better way to a point.
    ///
    /// The order in which paths are found depends on whether the mesh has its index yet, and the result
    /// must not. So a tie is decided by the corridors alone.
    #[inline(always)]
    pub(super) fn prefers(&self, graph: &LazyGraph<'_>, new: Arrival, old: Arrival) -> bool {
        if (new.length - old.length).abs() <= TIE {
            self.compare(graph, new.step, old.step).is_lt()
        } else {
            new.length < old.length
        }
    }

    /// Fewer steps come first, and then the last polygons that differ decide. Two corridors keep their
    /// order when both go on alike.
    #[cold]
    fn compare(&self, graph: &LazyGraph<'_>, a: u32, b: u32) -> Ordering {
        // A step comes after its predecessor, so going back from the later one finds where they parted.
        let (mut steps, mut counts) = ([a, b], [0, 0]);
        while steps[0] != steps[1] {
            let later = usize::from(steps[1].wrapping_add(1) > steps[0].wrapping_add(1));
            steps[later] = self.0[steps[later] as usize].previous;
            counts[later] += 1;
        }
        counts[0].cmp(&counts[1]).then_with(|| {
            let mut pairs = self.places(a).zip(self.places(b)).take(counts[0]);
            // Handles depend on the order of earlier edits, and positions do not.
            let rank = |place: u32| {
                let reference = reference(graph, place);
                let center = graph.world.poly(reference).map_or(Vec3::ZERO, |poly| poly.center());
                (center.to_array().map(f32::to_bits), reference)
            };
            pairs.find(|(a, b)| a != b).map_or(Ordering::Equal, |(a, b)| rank(a).cmp(&rank(b)))
        })
    }
}

#[inline]
fn reference(graph: &LazyGraph<'_>, place: u32) -> PolyRef {
    if place & LINK == 0 {
        graph.polygons[place as usize].reference
    } else {
        graph.link_ends[(place & !LINK) as usize].connection.reference
    }
}
