//! Eight strips side by side, one a SIMD lane, and the cells that each reaches.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

use super::window::Window;

pub(super) const LANES: usize = 8;
pub(super) const CORNERS: usize = 5;

pub(super) type Floats<S> = f32x8<S>;
pub(super) type Mask<S> = mask32x8<S>;

#[derive(Default)]
pub(super) struct Strips {
    pub(super) x: [[f32; LANES]; CORNERS],
    pub(super) y: [[f32; LANES]; CORNERS],
    /// A bit for each corner that only repeats the one before it, and [`REVERSED`].
    pub(super) flags: [i32; LANES],
}

/// The corners run against the triangle's winding.
pub(super) const REVERSED: i32 = i32::MIN;

/// The lowest and highest of some values, in each lane.
#[derive(Clone, Copy)]
pub(super) struct Extent<S: Simd> {
    pub(super) min: Floats<S>,
    pub(super) max: Floats<S>,
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub(super) fn empty(simd: S) -> Self {
        Self {
            min: Floats::splat(simd, f32::INFINITY),
            max: Floats::splat(simd, f32::NEG_INFINITY),
        }
    }

    #[inline(always)]
    pub(super) fn of([a, b, c, d, e]: &[Floats<S>; CORNERS]) -> Self {
        Self { min: a.min(*b).min(c.min(*d)).min(*e), max: a.max(*b).max(c.max(*d)).max(*e) }
    }

    #[inline(always)]
    pub(super) fn add_where(&mut self, mask: Mask<S>, value: Floats<S>) {
        self.min = mask.select(self.min.min(value), self.min);
        self.max = mask.select(self.max.max(value), self.max);
    }
}

/// The cells of each strip, as whole numbers.
pub(super) struct Reach<S: Simd> {
    /// The first cell to cut off, which may lie before the grid.
    pub(super) start: Floats<S>,
    /// The first and last cell of the grid that get a fragment.
    pub(super) first: Floats<S>,
    pub(super) last: Floats<S>,
    pub(super) in_one_cell: Mask<S>,
    /// So degenerate that it needs the general clipper.
    pub(super) undecided: Mask<S>,
}

pub(super) struct Corners<S: Simd> {
    pub(super) x: [Floats<S>; CORNERS],
    pub(super) y: [Floats<S>; CORNERS],
    /// Which are corners of Recast's polygon, and not just repeats.
    pub(super) real: [Mask<S>; CORNERS],
}

impl<S: Simd> Corners<S> {
    /// Recast's cuts round differently along an edge and against it, so this restores the winding.
    #[inline(always)]
    pub(super) fn load(simd: S, strips: &Strips) -> Self {
        let zero = [Floats::splat(simd, 0.0); CORNERS];
        let mut corners = Self { x: zero, y: zero, real: [Mask::splat(simd, true); CORNERS] };
        let flags = i32x8::load_array(simd, strips.flags);
        let reversed = flags.simd_lt(0);
        for slot in 0..CORNERS {
            let (x, y) = (
                Floats::load_array(simd, strips.x[slot]),
                Floats::load_array(simd, strips.y[slot]),
            );
            let mirror = CORNERS - 1 - slot;
            corners.x[slot] = reversed.select(Floats::load_array(simd, strips.x[mirror]), x);
            corners.y[slot] = reversed.select(Floats::load_array(simd, strips.y[mirror]), y);
            let repeat = reversed.select(flags & 1 << ((mirror + 1) % CORNERS), flags & 1 << slot);
            corners.real[slot] = repeat.simd_eq(0);
        }
        corners
    }

    /// Recast finds the end cells by division and their sides by multiplication. Where the two round
    /// apart, the end cell gets nothing, unless enough corners lie on its side to pass for a polygon.
    #[inline(always)]
    pub(super) fn reach(&self, simd: S, window: &Window) -> Reach<S> {
        let x = Extent::of(&self.x);
        let start = ((x.min - window.origin.x) * window.per_cs).trunc().max(-1.0);
        let stop = ((x.max - window.origin.x) * window.per_cs)
            .trunc()
            .min((window.columns.end - 1) as f32);
        let (first_cut, last_cut) = (far_side(window, start), far_side(window, stop - 1.0));
        let takes_start = x.min.simd_lt(first_cut) | self.count_at(simd, first_cut).simd_ge(2);
        let misses_stop = stop.simd_gt(start) & x.max.simd_le(last_cut);
        Reach {
            start,
            first: takes_start.select(start, start + 1.0).max(0.0),
            last: misses_stop.select(stop - 1.0, stop),
            in_one_cell: x.max.simd_lt(first_cut),
            undecided: misses_stop & self.count_at(simd, last_cut).simd_ge(3),
        }
    }

    /// How many real corners lie exactly at `x`.
    #[inline(always)]
    fn count_at(&self, simd: S, x: Floats<S>) -> i32x8<S> {
        let mut count = i32x8::splat(simd, 0);
        for slot in 0..CORNERS {
            count -= (self.x[slot].simd_eq(x) & self.real[slot]).to_vector();
        }
        count
    }
}

#[inline(always)]
pub(super) fn far_side<S: Simd>(window: &Window, cell: Floats<S>) -> Floats<S> {
    cell * window.cs + window.origin.x + window.cs
}
