//! The cells that one thread fills, in the coordinates that its mode cuts in.
//!
//! Under `compat` those are world units. By default x and z count the level's cells, so that every
//! cell's side is a whole number and exact.

use core::ops::Range;

use glam::Vec3A;

use crate::config::FLOOR_SLACK;
use crate::frame::Frame;

/// Recast's spans have 13 bits of height.
const RECAST_TOP: f32 = 8191.0;
const TOP: f32 = 65_534.0;

/// Within this many cells of the origin, rounding moves a cut by far less than a cell. The fast
/// paths of `compat` rely on that: the edge that one cut leaves lies wholly behind the next.
const EXACT_CELLS: f32 = (1 << 18) as f32;

pub(super) struct Window {
    /// By default it is [`FLOOR_SLACK`] above the grid's, which sinks every triangle by that much.
    pub(super) origin: Vec3A,
    /// The grid's bottom, as a height above `origin`.
    pub(super) bottom: f32,
    /// Triangles that miss this box are left out.
    reach: [Vec3A; 2],
    pub(super) cs: f32,
    pub(super) per_cs: f32,
    pub(super) per_ch: f32,
    /// The grid's top as a height above `origin`, and the highest top that a span can have.
    pub(super) depth: f32,
    pub(super) top: f32,
    /// The grid's columns and this band's rows, as the cuts number them.
    pub(super) columns: Range<i32>,
    pub(super) rows: Range<i32>,
    pub(super) grid_rows: i32,
}

/// A triangle that reaches a [`Window`].
pub(super) struct Placed {
    pub(super) corners: [Vec3A; 3],
    /// The rows to cut off, in order. Under `compat` they may start before the window.
    pub(super) first_row: i32,
    pub(super) last_row: i32,
    /// Whether it lies within [`EXACT_CELLS`].
    pub(super) near: bool,
}

impl Window {
    pub(super) fn new(frame: &Frame, band: Range<usize>) -> Self {
        let Frame { lattice, bmin, bmax, .. } = *frame;
        let [x, z] = lattice.offset;
        let (columns, rows) =
            (x..x + frame.width as i32, z + band.start as i32..z + band.end as i32);
        let corner = |x: i32, y: f32, z: i32| Vec3A::new(x as f32, y, z as f32);
        let sinking = match frame.quirks.starts_cells_at_level_corner() {
            true => 0.0,
            false => FLOOR_SLACK * lattice.ch,
        };
        let origin = lattice.origin.with_y(lattice.origin.y + sinking);
        Self {
            origin: origin.into(),
            bottom: bmin.y - origin.y,
            reach: match frame.quirks.clips_incrementally() {
                true => [bmin.into(), bmax.into()],
                false => [
                    corner(columns.start, bmin.y, rows.start),
                    corner(columns.end, bmax.y, rows.end),
                ],
            },
            cs: lattice.cs,
            per_cs: 1.0 / lattice.cs,
            per_ch: 1.0 / lattice.ch,
            depth: bmax.y - origin.y,
            top: if frame.quirks.flattens_tall_levels() { RECAST_TOP } else { TOP },
            columns,
            rows,
            grid_rows: frame.height as i32,
        }
    }

    #[inline(always)]
    pub(super) fn place<const INCREMENTAL: bool>(&self, mut corners: [Vec3A; 3]) -> Option<Placed> {
        if !INCREMENTAL {
            let (shift, scale) =
                (self.origin.with_y(0.0), Vec3A::new(self.per_cs, 1.0, self.per_cs));
            corners = [
                (corners[0] - shift) * scale,
                (corners[1] - shift) * scale,
                (corners[2] - shift) * scale,
            ];
        }
        let [a, b, c] = corners;
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        if (min.cmpgt(self.reach[1]) | max.cmplt(self.reach[0])).any() {
            return None;
        }
        let (first_row, last_row) = if INCREMENTAL {
            let row = |z: f32| ((z - self.origin.z) * self.per_cs) as i32;
            (row(min.z).clamp(-1, self.grid_rows - 1), row(max.z).clamp(0, self.grid_rows - 1))
        } else {
            // A triangle that ends on a row's side stays out of the next row. One that lies on
            // the side belongs to that next row, so that a wall there is never lost.
            let first = floor(min.z);
            (first.max(self.rows.start), first.max(-floor(-max.z) - 1))
        };
        let last_row = last_row.min(self.rows.end - 1);
        let extent = (-min).max(max).max(self.origin.abs()).with_y(0.0);
        let near = !INCREMENTAL || extent.cmplt(Vec3A::splat(self.cs * EXACT_CELLS)).all();
        (first_row.max(self.rows.start) <= last_row).then_some(Placed {
            corners,
            first_row,
            last_row,
            near,
        })
    }

    /// Where Recast puts the far side of `cell`, on the axis that starts at `origin`.
    #[inline]
    pub(super) fn far_side(&self, origin: f32, cell: i32) -> f32 {
        origin + cell as f32 * self.cs + self.cs
    }
}

/// Rounds down without the library call that `f32::floor` is on baseline x86-64.
#[inline]
fn floor(x: f32) -> i32 {
    let x = x.clamp(-1e9, 1e9);
    let whole = x as i32;
    whole - i32::from(whole as f32 > x)
}
