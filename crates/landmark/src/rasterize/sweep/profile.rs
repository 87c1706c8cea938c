//! A strip of a sloping triangle in, the spans of sixteen of its cells out.
//!
//! Seen along z, the triangle lies under at most two of its edges and over at most two. Those lines and
//! its plane each bound the heights in a cell, and the tightest bound is the true one.
//!
//! ```text
//!        pivot
//!        /    `-.         two lines above
//!       /        `-.
//!      '------------'     one below, taken twice
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::grid::Grid;
use super::strips::Strip;
use crate::heightfield::{BLOCK, Heights, narrow_heights};
use crate::lanes::{Floats, LANES, Mask, Points, sorted};
use crate::simd::Extremum;
use crate::simd::whole_numbers;

/// An edge that is no longer than this on an axis, in cells, has no slope along it.
pub(super) const NO_RUN: f32 = 1e-7;

/// A plane that rises more than this over a cell bounds nothing.
const STEEPEST: f32 = 1e5;

/// The share of a cell by which a plane may be out of place. It keeps rounding from putting a steep one
/// wholly above or below a cell that it grazes.
const LEEWAY: f32 = 1.0 / 1024.0;

/// A bound on the heights in the cells of a row, for each lane.
#[derive(Clone, Copy)]
struct Line {
    /// In the cell that starts at the pivot.
    height: [f32; LANES],
    slope: [f32; LANES],
}

impl Line {
    #[inline(always)]
    fn above<S: Simd>(at_pivot: Floats<S>, slope: Floats<S>) -> Self {
        Self { height: (at_pivot + slope.greater(0.0)).to_array(), slope: slope.to_array() }
    }

    #[inline(always)]
    fn below<S: Simd>(at_pivot: Floats<S>, slope: Floats<S>) -> Self {
        Self { height: (at_pivot + slope.lesser(0.0)).to_array(), slope: slope.to_array() }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, lane: usize, x: S::f32s) -> S::f32s {
        x * self.slope[lane] + self.height[lane]
    }
}

/// The plane of each lane's triangle.
struct Planes {
    /// How it rises along x and along z.
    gradient: [[f32; LANES]; 2],
    /// Its lowest and its highest point in the cell that starts at the pivot.
    heights: [[f32; LANES]; 2],
}

impl Planes {
    #[inline(always)]
    fn new<S: Simd>(simd: S, [west, pivot, east]: [Points<S>; 3]) -> Self {
        let (one, other, zero) = (west.minus(pivot), east.minus(pivot), Floats::splat(simd, 0.0));
        let normal = one.cross(other);
        let leans: Mask<S> = (normal.y.abs() * STEEPEST).simd_gt(normal.x.abs() + normal.z.abs());
        let along_x = leans.select(-normal.x / normal.y, zero);
        let along_z = leans.select(-normal.z / normal.y, zero);
        // The normal of a sliver is mostly rounding, which shows in how far the plane misses its corners.
        let miss = (one.x * along_x + one.z * along_z - one.y)
            .abs()
            .greater((other.x * along_x + other.z * along_z - other.y).abs());
        let margin = miss + (along_x.abs() + along_z.abs()) * LEEWAY;
        let low = pivot.y + along_x.lesser(0.0) + along_z.lesser(0.0) - margin;
        let high = pivot.y + along_x.greater(0.0) + along_z.greater(0.0) + margin;
        Self {
            gradient: [along_x.to_array(), along_z.to_array()],
            heights: [low.to_array(), high.to_array()],
        }
    }
}

pub(super) struct Profiles {
    /// The x and the z of the corner that is in the middle on x. Everything is measured from there.
    pivot: [[f32; LANES]; 2],
    above: [Line; 2],
    below: [Line; 2],
    planes: Planes,
}

impl Profiles {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, corners: &[Points<S>; 3]) -> Self {
        let corners @ [west, pivot, east] = sorted::<S, false>(corners);
        let (to_pivot, from_pivot, across) =
            (pivot.minus(west), east.minus(pivot), east.minus(west));
        // Where an edge is upright, the other edge at the pivot stands in for it.
        let to_pivot = to_pivot.replaced(to_pivot.x.simd_le(NO_RUN), from_pivot);
        let from_pivot = from_pivot.replaced(from_pivot.x.simd_le(NO_RUN), to_pivot);
        let bent = [to_pivot.y / to_pivot.x, from_pivot.y / from_pivot.x];
        let straight = across.y / across.x;
        let opposite = west.y + (pivot.x - west.x) * straight;

        let is_peak = pivot.y.simd_gt(opposite);
        let (high, low) = (pivot.y.greater(opposite), pivot.y.lesser(opposite));
        Self {
            pivot: [pivot.x.to_array(), pivot.z.to_array()],
            above: [
                Line::above(high, is_peak.select(bent[0], straight)),
                Line::above(high, is_peak.select(bent[1], straight)),
            ],
            below: [
                Line::below(low, is_peak.select(straight, bent[0])),
                Line::below(low, is_peak.select(straight, bent[1])),
            ],
            planes: Planes::new(simd, corners),
        }
    }

    /// The bottoms and the tops of a strip's spans in one block; anything outside its own columns.
    #[inline(always)]
    pub(super) fn heights<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        lane: usize,
        strip: &Strip,
        block: usize,
    ) -> [Heights<S>; 2] {
        let z = grid.rows[0] + strip.row as i32 as f32 - self.pivot[1][lane];
        let (Planes { gradient, heights }, [least, most]) = (&self.planes, strip.heights);
        let (mut bottoms, mut tops) = ([0; BLOCK], [0; BLOCK]);
        // Most strips are short, so a processor with narrow vectors passes over some of them.
        let width = S::f32s::LEN;
        for (part, (bottoms, tops)) in
            bottoms.chunks_exact_mut(width).zip(tops.chunks_exact_mut(width)).enumerate()
        {
            let first = block * BLOCK + part * width;
            if width < BLOCK
                && (first >= strip.columns.end.into()
                    || first + width <= strip.columns.start.into())
            {
                continue;
            }
            let columns = S::f32s::from_fn(simd, |column| column as f32)
                + (grid.columns[0] + first as i32 as f32);
            let x = columns - self.pivot[0][lane];
            let rise = x * gradient[0][lane] + z * gradient[1][lane];
            let over_edges = self.below[0].at::<S>(lane, x).greater(self.below[1].at::<S>(lane, x));
            let under_edges = self.above[0].at::<S>(lane, x).lesser(self.above[1].at::<S>(lane, x));
            let low = over_edges.greater(rise + heights[0][lane]).greater(least).lesser(most);
            let high = under_edges.lesser(rise + heights[1][lane]).greater(least).lesser(most);
            let [bottom, top] = grid.span(simd, low, high);
            whole_numbers::<S, S::f32s>(bottom).store_slice(bottoms);
            whole_numbers::<S, S::f32s>(top).store_slice(tops);
        }
        [
            narrow_heights(u32x16::load_array(simd, bottoms)),
            narrow_heights(u32x16::load_array(simd, tops)),
        ]
    }
}
