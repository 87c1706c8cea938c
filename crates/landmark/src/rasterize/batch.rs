//! Collects strips until every SIMD lane has one, then adds their spans in the order they came.

use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use super::clip::{Piece, cut_cells};
use super::lanes::{self, CORNERS, Cells, Fragment, LANES, Strips};
use super::window::Window;
use crate::heightfield::{Node, Row};

/// The part of a triangle in one row.
pub(super) struct Strip {
    pub(super) corners: [Vec3A; CORNERS],
    /// A bit for each corner that only repeats one beside it, to fill the array.
    pub(super) repeats: u8,
    /// Whether the corners run against the triangle's winding.
    pub(super) reversed: bool,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    row: usize,
    area: u8,
    repeats: u8,
}

pub(super) struct Batch<'a, const COMPAT: bool> {
    pub(super) window: &'a Window,
    rows: &'a mut [Row],
    threshold: i32,
    level: Level,
    strips: Strips,
    lanes: [Lane; LANES],
    len: usize,
    cells: Cells,
}

impl<'a, const COMPAT: bool> Batch<'a, COMPAT> {
    pub(super) fn new(window: &'a Window, rows: &'a mut [Row], threshold: i32) -> Self {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        let (strips, lanes, cells) = Default::default();
        Self { window, rows, threshold, level, strips, lanes, len: 0, cells }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, strip: &Strip, row: i32, area: u8) {
        let lane = self.len % LANES;
        for (slot, corner) in strip.corners.iter().enumerate() {
            (self.strips.x[slot][lane], self.strips.y[slot][lane]) = (corner.x, corner.y);
        }
        if COMPAT {
            self.strips.reversed[lane] = -i32::from(strip.reversed);
        }
        self.lanes[lane] =
            Lane { row: (row - self.window.rows.start) as usize, area, repeats: strip.repeats };
        self.len += 1;
        if self.len == LANES {
            self.flush();
        }
    }

    /// Takes a strip from the general clipper. Only a `near` one can go through the lanes.
    pub(super) fn push_piece(&mut self, piece: &Piece, near: bool, row: i32, area: u8) {
        let len = piece.corners().len();
        if near && len <= CORNERS {
            let corners = core::array::from_fn(|slot| piece.corners()[slot.min(len - 1)]);
            self.push(&Strip { corners, repeats: u8::MAX << len, reversed: false }, row, area);
        } else {
            self.flush();
            self.add_piece(piece, (row - self.window.rows.start) as usize, area);
        }
    }

    #[inline(never)]
    pub(super) fn flush(&mut self) {
        let Self { window, strips, len, cells, .. } = self;
        dispatch!(self.level, simd => lanes::cut::<_, COMPAT>(simd, window, strips, *len, cells));
        for lane in 0..core::mem::take(&mut self.len).min(LANES) {
            if COMPAT && self.cells.undecided >> lane & 1 == 1 {
                self.add_piece(&self.piece(lane), self.lanes[lane].row, self.lanes[lane].area);
            } else {
                self.add_lane(lane);
            }
        }
    }

    #[inline(always)]
    fn add_lane(&mut self, lane: usize) {
        let (Lane { row, area, .. }, cells, threshold) =
            (self.lanes[lane], &self.cells, self.threshold);
        let columns = cells.first[lane] as usize..cells.end[lane] as usize;
        if columns.is_empty() {
            return;
        }
        let row = &mut self.rows[row];
        row.open(self.window.columns.len());
        let mut add = |x: usize, fragment: Fragment| {
            if let Some((min, max)) = fragment.heights() {
                row.add::<COMPAT>(x, Node::new(min, max, area), threshold);
            }
        };
        if cells.uniform >> lane & 1 == 1 {
            columns.for_each(|x| add(x, Fragment(cells.whole[lane])));
        } else {
            let steps = &cells.steps[cells.skipped[lane] as usize..];
            columns.zip(steps).for_each(|(x, step)| add(x, Fragment(step[lane])));
        }
    }

    /// The polygon in `lane` as the general clipper would have made it.
    #[cold]
    fn piece(&self, lane: usize) -> Piece {
        let slots = (0..CORNERS).filter(|slot| self.lanes[lane].repeats >> slot & 1 == 0);
        let corners =
            slots.map(|slot| Vec3A::new(self.strips.x[slot][lane], self.strips.y[slot][lane], 0.0));
        if self.strips.reversed[lane] == 0 { corners.collect() } else { corners.rev().collect() }
    }

    #[cold]
    fn add_piece(&mut self, piece: &Piece, row: usize, area: u8) {
        let (window, row) = (self.window, &mut self.rows[row]);
        row.open(window.columns.len());
        cut_cells(piece, window, |x, low, high| {
            let fragment =
                dispatch!(self.level, simd => lanes::one_fragment(simd, window, low, high));
            if let Some((min, max)) = fragment.heights() {
                row.add::<COMPAT>(x, Node::new(min, max, area), self.threshold);
            }
        });
    }
}
