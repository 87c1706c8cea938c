//! The cells that one thread fills. Positions count the level's cells and cell heights, so every side
//! of a cell is a whole number, and exact.

use core::ops::Range;

use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use crate::config::FLOOR_SLACK;
use crate::frame::Frame;
use crate::simd::Extremum;

const HIGHEST_TOP: f32 = 65_534.0;

pub(super) struct Grid {
    /// It is [`FLOOR_SLACK`] above the lattice's, which sinks every triangle by that much.
    pub(super) origin: Vec3,
    pub(super) cells_per_unit: Vec3,
    /// A box in the world. Triangles that miss it have no part in the band.
    reach: [Vec3A; 2],
    pub(super) width: usize,
    /// The first and the last of the grid's columns, and of the band's rows.
    pub(super) columns: [f32; 2],
    pub(super) rows: [f32; 2],
    /// The heights of the grid's bounds.
    bottom: f32,
    top: f32,
}

impl Grid {
    pub(super) fn new(frame: &Frame, band: Range<usize>) -> Self {
        let Frame { lattice, bmin, bmax, width, .. } = *frame;
        let origin = lattice.origin.with_y(lattice.origin.y + FLOOR_SLACK * lattice.ch);
        let cells_per_unit = Vec3::new(lattice.cs, lattice.ch, lattice.cs).recip();
        let ends = |offset: i32, cells: Range<usize>| {
            [offset + cells.start as i32, offset + cells.end as i32 - 1].map(|cell| cell as f32)
        };
        let (columns, rows) = (ends(lattice.offset[0], 0..width), ends(lattice.offset[1], band));
        let corner = |end: usize| origin + Vec3::new(columns[end], 0.0, rows[end]) * lattice.cs;
        let rounding = (corner(0).abs() + corner(1).abs() + origin.abs()) * 4.0 * f32::EPSILON;
        let reach = [
            (corner(0) - rounding).with_y(bmin.y),
            (corner(1) + lattice.cs + rounding).with_y(bmax.y),
        ];
        let [bottom, top] = [bmin.y, bmax.y].map(|y| (y - origin.y) * cells_per_unit.y);
        Self {
            origin,
            cells_per_unit,
            reach: reach.map(Vec3A::from),
            width,
            columns,
            rows,
            bottom,
            top,
        }
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, [a, b, c]: [Vec3A; 3]) -> bool {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        !(min.cmpgt(self.reach[1]) | max.cmplt(self.reach[0])).any()
    }

    /// Rounds heights outwards to a span's bottom and top. Outside the grid's heights the top is 0.
    #[inline(always)]
    pub(super) fn span<S: Simd, F: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        low: F,
        high: F,
    ) -> [F; 2] {
        let is_inside = high.simd_ge(self.bottom) & low.simd_le(self.top);
        let bottom = low.greater(0.0).lesser(HIGHEST_TOP).floor();
        let top = high.lesser(self.top).ceil().greater(bottom + 1.0).lesser(HIGHEST_TOP);
        [bottom, is_inside.select(top, F::splat(simd, 0.0))]
    }
}
