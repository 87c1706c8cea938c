//! The cells that one thread fills, in world units, and the triangles that reach them.

use core::ops::Range;

use glam::Vec3A;

use crate::frame::Frame;

/// Within this many cells of the origin, rounding moves a cut by far less than a cell. The fast
/// paths rely on that: the edge that one cut leaves lies wholly behind the next.
const EXACT_CELLS: f32 = (1 << 18) as f32;

pub(super) struct Window {
    pub(super) origin: Vec3A,
    /// The grid's bottom, as a height above `origin`.
    pub(super) bottom: f32,
    /// Triangles that miss this box are left out.
    reach: [Vec3A; 2],
    pub(super) cs: f32,
    pub(super) per_cs: f32,
    pub(super) per_ch: f32,
    /// The grid's top as a height above `origin`.
    pub(super) depth: f32,
    /// The grid's columns and this band's rows.
    pub(super) columns: Range<i32>,
    pub(super) rows: Range<i32>,
    pub(super) grid_rows: i32,
}

/// A triangle that reaches a [`Window`].
pub(super) struct Placed {
    pub(super) corners: [Vec3A; 3],
    /// The rows to cut off, in order. They may start before the window.
    pub(super) first_row: i32,
    pub(super) last_row: i32,
    /// Whether it lies within [`EXACT_CELLS`].
    pub(super) near: bool,
}

impl Window {
    pub(super) fn new(frame: &Frame, band: Range<usize>) -> Self {
        let Frame { lattice, bmin, bmax, .. } = *frame;
        Self {
            origin: lattice.origin.into(),
            bottom: bmin.y - lattice.origin.y,
            reach: [bmin.into(), bmax.into()],
            cs: lattice.cs,
            per_cs: 1.0 / lattice.cs,
            per_ch: 1.0 / lattice.ch,
            depth: bmax.y - lattice.origin.y,
            columns: 0..frame.width as i32,
            rows: band.start as i32..band.end as i32,
            grid_rows: frame.height as i32,
        }
    }

    #[inline(always)]
    pub(super) fn place(&self, corners @ [a, b, c]: [Vec3A; 3]) -> Option<Placed> {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        if (min.cmpgt(self.reach[1]) | max.cmplt(self.reach[0])).any() {
            return None;
        }
        let row = |z: f32| ((z - self.origin.z) * self.per_cs) as i32;
        let first_row = row(min.z).clamp(-1, self.grid_rows - 1);
        let last_row = row(max.z).clamp(0, self.rows.end - 1);
        let extent = (-min).max(max).max(self.origin.abs()).with_y(0.0);
        let near = extent.cmplt(Vec3A::splat(self.cs * EXACT_CELLS)).all();
        let placed = Placed { corners, first_row, last_row, near };
        (first_row.max(self.rows.start) <= last_row).then_some(placed)
    }

    /// Where Recast puts the far side of `cell`, on the axis that starts at `origin`.
    #[inline]
    pub(super) fn far_side(&self, origin: f32, cell: i32) -> f32 {
        origin + cell as f32 * self.cs + self.cs
    }
}
