//! An outline in, triangles out, by clipping ears: always the one with the shortest diagonal.

use alloc::vec::Vec;

use crate::outline::{after, before, edges};
use crate::plan::{Point, Touching, blocks, distance_squared, heads_inside};
use crate::quirks::Quirks;

const NO_EAR: i64 = i64::MAX;

#[derive(Default)]
pub(super) struct Triangulator {
    quirks: Quirks,
    /// What is left of the outline: each corner's place, its index in the input, and the squared
    /// length of the diagonal that cuts it off.
    points: Vec<Point>,
    indices: Vec<usize>,
    ears: Vec<i64>,
    triangles: Vec<[usize; 3]>,
}

impl Triangulator {
    /// Returns whether the triangles cover the whole outline, which fails if it crosses itself.
    pub(super) fn triangulate(
        &mut self,
        outline: impl Iterator<Item = Point>,
        quirks: Quirks,
    ) -> bool {
        self.quirks = quirks;
        self.points.clear();
        self.points.extend(outline);
        self.indices.clear();
        self.indices.extend(0..self.points.len());
        self.triangles.clear();
        self.ears.clear();
        if self.points.len() < 3 {
            return false;
        }
        for corner in 0..self.points.len() {
            self.ears.push(self.ear(corner));
        }
        while self.points.len() > 3 {
            let Some(corner) =
                self.shortest(|corner| self.ears[corner]).or_else(|| self.loose_ear())
            else {
                return false;
            };
            self.clip(corner);
        }
        self.triangles.push([self.indices[0], self.indices[1], self.indices[2]]);
        true
    }

    pub(super) fn triangles(&self) -> &[[usize; 3]] {
        &self.triangles
    }

    /// The corner with the least `length`. Corner 0 comes last in a tie.
    #[inline]
    fn shortest(&self, length: impl Fn(usize) -> i64) -> Option<usize> {
        let (mut shortest, mut least_length) = (None, NO_EAR);
        for corner in (1..self.points.len()).chain([0]) {
            let length = length(corner);
            if length < least_length {
                (shortest, least_length) = (Some(corner), length);
            }
        }
        shortest
    }

    #[inline]
    fn ear(&self, corner: usize) -> i64 {
        let (from, to) = (before(corner, self.points.len()), after(corner, self.points.len()));
        if self.is_diagonal(from, to, Touching::Blocks) {
            distance_squared(self.points[from], self.points[to])
        } else {
            NO_EAR
        }
    }

    /// Where stretches of the outline lie on each other, no diagonal is free of touching one.
    fn loose_ear(&self) -> Option<usize> {
        let len = self.points.len();
        self.shortest(|corner| {
            let (from, to) = (before(corner, len), after(corner, len));
            let is_ear = self.is_diagonal(from, to, Touching::Passes);
            if is_ear {
                distance_squared(self.points[from], self.points[after(to, len)])
            } else {
                NO_EAR
            }
        })
    }

    fn is_diagonal(&self, from: usize, to: usize, touching: Touching) -> bool {
        let (points, len) = (&self.points, self.points.len());
        let diagonal = [points[from], points[to]];
        let starts_inside = |at: usize, target: Point| {
            heads_inside(
                [points[before(at, len)], points[at], points[after(at, len)]],
                target,
                touching,
            )
        };
        starts_inside(from, points[to])
            && (self.quirks.tests_diagonals_at_one_end() || starts_inside(to, points[from]))
            && !edges(points).any(|(a, b)| blocks(diagonal, [a, b], touching))
    }

    fn clip(&mut self, corner: usize) {
        let len = self.points.len();
        self.triangles
            .push([before(corner, len), corner, after(corner, len)].map(|at| self.indices[at]));
        self.points.remove(corner);
        self.indices.remove(corner);
        self.ears.remove(corner);
        let next = if corner < len - 1 { corner } else { 0 };
        for changed in [before(next, len - 1), next] {
            self.ears[changed] = self.ear(changed);
        }
    }
}
