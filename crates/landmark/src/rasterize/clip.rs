//! Recast's general polygon clipping, for what the fast paths of `compat` cannot decide.
//!
//! A corner exactly on a cut goes to both sides, and a piece counts if it has three corners,
//! whatever its area. That makes the outcome depend on how many corners lie on the cut.

use glam::Vec3A;

use super::batch::Batch;
use super::window::{Placed, Window};

const X: usize = 0;
const Z: usize = 2;

/// Cuts of a triangle by a grid have seven corners at most, unless rounding has bent them.
const CAPACITY: usize = 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    corners: [Vec3A; CAPACITY],
    len: usize,
}

impl FromIterator<Vec3A> for Piece {
    fn from_iter<I: IntoIterator<Item = Vec3A>>(corners: I) -> Self {
        let mut piece = Self::default();
        corners.into_iter().for_each(|corner| piece.push(corner));
        piece
    }
}

impl Piece {
    pub(super) fn corners(&self) -> &[Vec3A] {
        &self.corners[..self.len]
    }

    #[inline]
    fn push(&mut self, corner: Vec3A) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }

    #[inline]
    fn split(&self, axis: usize, at: f32, behind: &mut Self, ahead: &mut Self) {
        (behind.len, ahead.len) = (0, 0);
        let Some(&(mut from)) = self.corners().last() else { return };
        for &to in self.corners() {
            let (from_gap, gap) = (at - from[axis], at - to[axis]);
            let crosses = (from_gap >= 0.0) != (gap >= 0.0);
            if crosses {
                let cut = crossing(from, to, from_gap, gap);
                behind.push(cut);
                ahead.push(cut);
            }
            let on_cut = gap == 0.0 && !crosses;
            if gap > 0.0 || on_cut {
                behind.push(to);
            }
            if gap < 0.0 || on_cut {
                ahead.push(to);
            }
            from = to;
        }
    }

    /// Cuts off each of `cells` in turn, and visits those that get a polygon.
    #[inline]
    fn sweep(
        self,
        window: &Window,
        axis: usize,
        cells: [i32; 2],
        mut visit: impl FnMut(i32, &Self),
    ) {
        let (mut cell_piece, mut pair) = (Self::default(), [self, Self::default()]);
        let [mut rest, mut spare] = pair.each_mut();
        for cell in cells[0]..=cells[1] {
            rest.split(axis, window.far_side(window.origin[axis], cell), &mut cell_piece, spare);
            core::mem::swap(&mut rest, &mut spare);
            if cell_piece.len >= 3 && cell >= 0 {
                visit(cell, &cell_piece);
            }
        }
    }

    fn bounds(&self) -> (Vec3A, Vec3A) {
        let all = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        self.corners().iter().fold(all, |(min, max), &corner| (min.min(corner), max.max(corner)))
    }
}

/// Where an edge meets a cut, given how far the cut lies beyond each end.
#[inline(always)]
pub(super) fn crossing(from: Vec3A, to: Vec3A, from_gap: f32, to_gap: f32) -> Vec3A {
    from + (to - from) * (from_gap / (from_gap - to_gap))
}

/// Gives `batch` the strips of `triangle` from `first_row` on.
#[cold]
pub(super) fn cut_rows<const COMPAT: bool>(
    triangle: &Placed,
    first_row: i32,
    area: u8,
    batch: &mut Batch<COMPAT>,
) {
    let (window, rows) = (batch.window, [triangle.first_row, triangle.last_row]);
    Piece::from_iter(triangle.corners).sweep(window, Z, rows, |row, strip| {
        if row >= first_row.max(window.rows.start) {
            batch.push_piece(strip, triangle.near, row, area);
        }
    });
}

/// Visits each cell of `strip` with the lowest and highest y in it.
#[cold]
pub(super) fn cut_cells(strip: &Piece, window: &Window, mut visit: impl FnMut(usize, f32, f32)) {
    let (min, max) = strip.bounds();
    let [first, last] = [min.x, max.x].map(|x| ((x - window.origin.x) * window.per_cs) as i32);
    if last >= 0 && first < window.columns.end {
        strip.sweep(window, X, [first.max(-1), last.min(window.columns.end - 1)], |x, piece| {
            let (min, max) = piece.bounds();
            visit(x as usize, min.y, max.y);
        });
    }
}
