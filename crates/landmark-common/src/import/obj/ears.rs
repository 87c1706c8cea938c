//! Ear clipping for one face. The crates that do this need `std`, or bring a whole geometry kernel.

use alloc::vec::Vec;

use glam::DVec2;

/// Corners in line can hide an ear until they are gone, so what is left gets a few more looks.
const PASSES: usize = 8;

/// What is left of an outline that runs counter-clockwise.
struct Ring<'a> {
    outline: &'a [DVec2],
    /// The corner before and after each, or `None` once it is clipped.
    links: Vec<Option<[usize; 2]>>,
    /// Only a corner that was not convex to begin with can be in the way of an ear.
    blockers: Vec<usize>,
}

/// Triangles that cover `outline`, counter-clockwise. It may touch itself, as it does round a
/// hole. Where it crosses itself, what cannot be clipped is fanned.
pub(super) fn clip(outline: &[DVec2]) -> Vec<[usize; 3]> {
    let count = outline.len();
    let links = (0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])).collect();
    let mut ring = Ring { outline, links, blockers: Vec::new() };
    ring.blockers =
        (0..count).filter(|&at| ring.ear(at).is_some_and(|ear| ring.area(ear) <= 0.0)).collect();
    let mut triangles = Vec::with_capacity(count);
    for _ in 0..PASSES {
        let mut waiting: Vec<usize> = ring.corners().collect();
        while let Some(at) = waiting.pop() {
            if let Some(ear @ [before, _, after]) = ring.ear(at).filter(|&ear| ring.can_clip(ear)) {
                triangles.push(ear);
                ring.remove(ear);
                waiting.extend([before, after]);
            }
        }
    }
    let rest: Vec<usize> = ring.corners().collect();
    let fan = rest.windows(2).skip(1).map(|edge| [rest[0], edge[0], edge[1]]);
    triangles.extend(
        fan.map(|[a, b, c]| if ring.area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }),
    );
    triangles
}

impl Ring<'_> {
    fn corners(&self) -> impl Iterator<Item = usize> {
        (0..self.links.len()).filter(|&at| self.links[at].is_some())
    }

    fn ear(&self, at: usize) -> Option<[usize; 3]> {
        self.links[at]
            .filter(|[before, after]| before != after)
            .map(|[before, after]| [before, at, after])
    }

    fn area(&self, triangle: [usize; 3]) -> f64 {
        let [a, b, c] = triangle.map(|at| self.outline[at]);
        (b - a).perp_dot(c - a)
    }

    /// A corner with no area goes at once, which also closes the slits that lead to holes.
    fn can_clip(&self, ear @ [a, b, c]: [usize; 3]) -> bool {
        let is_inside = |&at: &usize| {
            [[a, b, at], [b, c, at], [c, a, at]].into_iter().all(|side| self.area(side) >= 0.0)
                && self.links[at].is_some()
                && ear.iter().all(|&corner| self.outline[corner] != self.outline[at])
        };
        self.area(ear) == 0.0 || (self.area(ear) > 0.0 && !self.blockers.iter().any(is_inside))
    }

    fn remove(&mut self, [before, at, after]: [usize; 3]) {
        self.links[at] = None;
        self.links[before] = self.links[before].map(|[other, _]| [other, after]);
        self.links[after] = self.links[after].map(|[_, other]| [before, other]);
    }
}
