//! Collects strips until every SIMD lane has one, then adds their spans in the order they came.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use super::clip::{Piece, cut_cells};
use super::corners::{CORNERS, LANES, REVERSED, Strips};
use super::lanes::{Cells, one_fragment};
use super::window::Window;
use crate::Span;
use crate::heightfield::{BLOCK, Row, Spans};
use crate::simd::simd_level;

/// The part of a triangle in one row.
pub(super) struct Strip {
    pub(super) corners: [Vec3A; CORNERS],
    /// See [`Strips::flags`].
    pub(super) flags: i32,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    row: u32,
    area: u8,
}

pub(super) struct Batch<'a> {
    pub(super) window: &'a Window,
    rows: &'a mut [Row],
    threshold: u16,
    level: Level,
    strips: Strips,
    lanes: [Lane; LANES],
    len: usize,
    cells: Cells,
}

impl<'a> Batch<'a> {
    pub(super) fn new(window: &'a Window, rows: &'a mut [Row], threshold: u16) -> Self {
        let (strips, lanes, cells) = Default::default();
        Self { window, rows, threshold, level: simd_level(), strips, lanes, len: 0, cells }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, strip: &Strip, row: i32, area: u8) {
        let lane = self.len % LANES;
        for (slot, corner) in strip.corners.iter().enumerate() {
            (self.strips.x[slot][lane], self.strips.y[slot][lane]) = (corner.x, corner.y);
        }
        self.strips.flags[lane] = strip.flags;
        self.lanes[lane] = Lane { row: (row - self.window.rows.start) as u32, area };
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
            self.push(&Strip { corners, flags: 0xff << len }, row, area);
        } else {
            self.flush();
            self.add_piece(piece, Lane { row: (row - self.window.rows.start) as u32, area });
        }
    }

    #[inline(never)]
    pub(super) fn flush(&mut self) {
        dispatch!(self.level, simd => self.flush_with(simd));
    }

    #[inline(always)]
    fn flush_with<S: Simd>(&mut self, simd: S) {
        let len = core::mem::take(&mut self.len).min(LANES);
        self.cells.cut(simd, self.window, &self.strips, len);
        for lane in 0..len {
            if self.cells.undecided >> lane & 1 == 1 {
                self.add_undecided(lane);
            } else if self.cells.first[lane] < self.cells.end[lane] {
                self.add_lane(simd, lane);
            }
        }
    }

    #[inline(always)]
    fn add_lane<S: Simd>(&mut self, simd: S, lane: usize) {
        let (Lane { row, area }, first, end) =
            (self.lanes[lane], self.cells.first[lane], self.cells.end[lane]);
        let row = &mut self.rows[row as usize];
        row.open(self.window.columns.len());
        for block in first as usize / BLOCK..(end as usize).div_ceil(BLOCK) {
            let (min, max) = self.cells.block(simd, lane, (block * BLOCK) as i32);
            let spans = Spans::new(simd, block, first as u16..end as u16, [min, max], area);
            row.add::<S, true>(simd, block, spans, self.threshold);
        }
    }

    /// Rebuilds the polygon in `lane` as the general clipper would have made it.
    #[cold]
    fn add_undecided(&mut self, lane: usize) {
        let Strips { x, y, flags } = &self.strips;
        let slots = (0..CORNERS).filter(|slot| flags[lane] >> slot & 1 == 0);
        let corners = slots.map(|slot| Vec3A::new(x[slot][lane], y[slot][lane], 0.0));
        let piece =
            if flags[lane] & REVERSED == 0 { corners.collect() } else { corners.rev().collect() };
        self.add_piece(&piece, self.lanes[lane]);
    }

    #[cold]
    fn add_piece(&mut self, piece: &Piece, Lane { row, area }: Lane) {
        let (window, row) = (self.window, &mut self.rows[row as usize]);
        row.open(window.columns.len());
        cut_cells(piece, window, |x, low, high| {
            if let Some((min, max)) =
                dispatch!(Level::baseline(), simd => one_fragment(simd, window, low, high))
            {
                row.add_one::<true>(x, Span { min, max, area }, self.threshold);
            }
        });
    }
}
