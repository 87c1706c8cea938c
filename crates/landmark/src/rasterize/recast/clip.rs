//! Recast's general polygon clipping, for what the fast paths cannot decide.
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

    /// Cuts off all that lies up to `at` on `axis`, and returns it if it counts as a polygon.
    #[inline]
    fn cut_off(&mut self, axis: usize, at: f32) -> Option<Self> {
        let (mut behind, mut ahead) = (Self::default(), Self::default());
        self.split(axis, at, &mut behind, &mut ahead);
        *self = ahead;
        (behind.len >= 3).then_some(behind)
    }

    /// Cuts off `row`, which ends at `side`, and gives it to `batch`.
    #[inline]
    pub(super) fn cut_row(&mut self, side: f32, row: i32, near: bool, area: u8, batch: &mut Batch) {
        if let Some(strip) = &self.cut_off(Z, side).filter(|_| row >= batch.window.rows.start) {
            batch.push_piece(strip, near, row, area);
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

/// Gives `batch` every strip of `triangle`.
#[cold]
pub(super) fn cut_rows(triangle: &Placed, area: u8, batch: &mut Batch) {
    let (window, mut rest) = (batch.window, Piece::from_iter(triangle.corners));
    for row in triangle.first_row..=triangle.last_row {
        rest.cut_row(window.far_side(window.origin.z, row), row, false, area, batch);
    }
}

/// Visits each cell of `strip` with the lowest and highest y in it.
#[cold]
pub(super) fn cut_cells(strip: &Piece, window: &Window, mut visit: impl FnMut(usize, f32, f32)) {
    let (min, max) = strip.bounds();
    let [first, last] = [min.x, max.x].map(|x| ((x - window.origin.x) * window.per_cs) as i32);
    let mut rest = *strip;
    for x in first.max(-1)..=last.min(window.columns.end - 1) {
        if let Some(piece) = rest.cut_off(X, window.far_side(window.origin.x, x)).filter(|_| x >= 0)
        {
            let (min, max) = piece.bounds();
            visit(x as usize, min.y, max.y);
        }
    }
}
