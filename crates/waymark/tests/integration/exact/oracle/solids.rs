//! Which points are inside a solid: a closed piece that faces outwards and holds no other piece.
//!
//! A piece is a set of triangles joined by edges. A point is inside one if more of the piece's
//! triangles above it face up than down.

use std::collections::BTreeMap;

use glam::DVec3;

use super::level::{Level, Triangle};
use super::plan;

pub(super) struct Solids {
    piece_of: Vec<usize>,
    pieces: Vec<Piece>,
}

struct Piece {
    triangles: Vec<usize>,
    bounds: [DVec3; 2],
    is_closed: bool,
}

impl Solids {
    pub(super) fn new(triangles: &[Triangle]) -> Self {
        // Adding zero makes the two zeros one key.
        let key = |point: DVec3| (point + 0.0).to_array().map(f64::to_bits);
        let edges = |index: usize| plan::edges(&triangles[index].corners);
        let mut owners: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for index in 0..triangles.len() {
            edges(index).for_each(|(a, b)| owners.entry((key(a), key(b))).or_default().push(index));
        }
        let owners_of = |a, b| owners.get(&(key(a), key(b))).map_or(&[][..], Vec::as_slice);
        let (mut piece_of, mut pieces) = (vec![usize::MAX; triangles.len()], Vec::new());
        for first in 0..triangles.len() {
            let (mut open, mut members, mut is_closed) = (vec![first], Vec::new(), true);
            while let Some(index) = open.pop() {
                if piece_of[index] != usize::MAX {
                    continue;
                }
                piece_of[index] = pieces.len();
                members.push(index);
                for (a, b) in edges(index) {
                    let (along, against) = (owners_of(a, b), owners_of(b, a));
                    is_closed &= along.len() == against.len();
                    open.extend(along.iter().chain(against));
                }
            }
            if !members.is_empty() {
                let corners: Vec<_> = members.iter().flat_map(|&i| triangles[i].corners).collect();
                pieces.push(Piece {
                    triangles: members,
                    bounds: plan::bounds(&corners),
                    is_closed,
                });
            }
        }
        Self { piece_of, pieces }
    }
}

impl Level {
    /// A triangle of a solid that holds the point.
    pub(crate) fn solid_at(&self, point: DVec3) -> Option<usize> {
        let mut around = self.closed_pieces_around(point).into_iter();
        around.find(|&piece| !self.holds_another(piece)).map(|i| self.solids.pieces[i].triangles[0])
    }

    fn closed_pieces_around(&self, point: DVec3) -> Vec<usize> {
        // A ray through an edge would count both of its triangles.
        let point = point + DVec3::new(1.37e-6, 0.0, 0.71e-6);
        let mut windings = BTreeMap::new();
        for &index in self.grid.column(point) {
            let (piece, corners) = (self.solids.piece_of[index], self.triangles[index].corners);
            if self.solids.pieces[piece].is_closed
                && plan::project(corners, point).is_some_and(|hit| hit.y > point.y)
            {
                *windings.entry(piece).or_insert(0.0) += plan::area(&corners).signum();
            }
        }
        windings.into_iter().filter(|&(_, winding)| winding > 0.0).map(|(piece, _)| piece).collect()
    }

    fn holds_another(&self, outer: usize) -> bool {
        let [min, max] = self.solids.pieces[outer].bounds;
        let is_inside = |corner| self.closed_pieces_around(corner).contains(&outer);
        self.solids.pieces.iter().any(|inner| {
            inner.bounds[0].cmpgt(min).all()
                && inner.bounds[1].cmplt(max).all()
                && inner.triangles.iter().flat_map(|&i| self.triangles[i].corners).all(is_inside)
        })
    }
}
