//! Cuts a simple polygon into convex pieces of at most six corners, along diagonals.
//!
//! A reflex corner is cut to the nearest corner that it can see. A convex polygon loses six corners
//! at a time. No vertex is added or dropped, so the pieces still share edges with their neighbours.

use alloc::vec;
use alloc::vec::Vec;

use super::MAX_CORNERS;
use crate::{Vec3, plan};

/// The pieces, wound to face up; `None` if the ring crosses itself.
pub(super) fn into_convex(mut ring: Vec<u32>, vertices: &[Vec3]) -> Option<Vec<Vec<u32>>> {
    let points_of = |ring: &[u32]| ring.iter().map(|&v| vertices[v as usize]).collect::<Vec<_>>();
    if plan::area(&points_of(&ring)) < 0.0 {
        ring.reverse();
    }
    let (mut pending, mut pieces) = (vec![ring], Vec::new());
    while let Some(mut ring) = pending.pop() {
        let points = points_of(&ring);
        let shape = Ring(&points);
        let mut reflex = (0..ring.len()).filter(|&corner| shape.is_reflex(corner)).peekable();
        let (from, steps) = match ring.len() {
            0..3 => continue,
            4.. if reflex.peek().is_some() => reflex.find_map(|corner| shape.cut_from(corner))?,
            3..=MAX_CORNERS => {
                pieces.push(ring);
                continue;
            }
            _ => shape.convex_cut(),
        };
        ring.rotate_left(from);
        pending.push(ring[steps..].iter().chain(&ring[..1]).copied().collect());
        pending.push(ring[..=steps].to_vec());
    }
    Some(pieces)
}

/// A cut is a corner and the number of steps round the ring to its other end.
struct Ring<'a>(&'a [Vec3]);

impl Ring<'_> {
    fn at(&self, index: usize) -> Vec3 {
        self.0[index % self.0.len()]
    }

    fn is_reflex(&self, corner: usize) -> bool {
        side(self.at(corner + self.0.len() - 1), self.at(corner + 1), self.at(corner)) > 0
    }

    fn shortest(&self, cuts: impl Iterator<Item = (usize, usize)>) -> Option<(usize, usize)> {
        let length = |&(from, steps): &(usize, usize)| {
            plan::distance_squared(self.at(from), self.at(from + steps))
        };
        cuts.min_by(|a, b| length(a).total_cmp(&length(b)))
    }

    fn cut_from(&self, from: usize) -> Option<(usize, usize)> {
        let cuts = (2..self.0.len() - 1).map(|steps| (from, steps));
        self.shortest(cuts.filter(|&(from, steps)| self.is_diagonal(from, from + steps)))
    }

    /// Prefers cuts that leave area on both sides, which runs of collinear corners can prevent.
    fn convex_cut(&self) -> (usize, usize) {
        let with_steps = |steps: usize| {
            let cuts = (0..self.0.len()).map(|from| (from, steps));
            self.shortest(cuts.filter(|&(from, steps)| {
                self.opens_to(from, from + steps) && self.opens_to(from + steps, from)
            }))
        };
        (2..MAX_CORNERS).rev().find_map(with_steps).unwrap_or((0, MAX_CORNERS - 1))
    }

    /// Whether the line from a corner to another starts off strictly inside the ring.
    fn opens_to(&self, corner: usize, other: usize) -> bool {
        let (here, target) = (self.at(corner), self.at(other));
        let after_next = side(here, target, self.at(corner + 1)) < 0;
        let before_previous = side(here, target, self.at(corner + self.0.len() - 1)) > 0;
        if self.is_reflex(corner) {
            after_next || before_previous
        } else {
            after_next && before_previous
        }
    }

    fn is_diagonal(&self, from: usize, to: usize) -> bool {
        let (a, b) = (self.at(from), self.at(to));
        let blocks = |(c, d): (Vec3, Vec3)| {
            let grazes = c != a && c != b && side(a, b, c) == 0 && plan::dot(c - a, c - b) < 0.0;
            grazes || (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0)
        };
        self.opens_to(from, to) && self.opens_to(to, from) && !plan::edges(self.0).any(blocks)
    }
}

/// 1 if `p` is to the right of the line `a`, `b`; -1 if to the left; 0 if on it, within rounding.
fn side(a: Vec3, b: Vec3, p: Vec3) -> i8 {
    let margin = plan::slack(p) / 2.0 * ((b.x - a.x).abs() + (b.z - a.z).abs());
    let turn = plan::turn(a, b, p);
    i8::from(turn > margin) - i8::from(turn < -margin)
}
