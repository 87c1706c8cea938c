//! A winding number for each span of a row, counted sixteen columns at a time, and the filling of the
//! gaps that it finds to be inside a solid.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x16, i32x16};

use super::{BLOCK, Heights, Row, SKY, narrow_heights};
use crate::simd::Extremum;
use crate::simd::whole_numbers;
use crate::{NULL_AREA, Span};

/// Where a face of a closed solid passes over the middles of one row's cells. Heights are in cells.
pub(crate) struct Crossing {
    pub(crate) columns: Range<usize>,
    /// 1 if the face looks up, and -1 if down.
    pub(crate) sign: i16,
    /// That of the solid. Under it all its faces cancel out, so no span there is counted.
    pub(crate) bottom: f32,
    /// The first column under the face, which may lie before the grid, and the face's height there.
    pub(crate) first_column: i32,
    pub(crate) first_height: f32,
    pub(crate) slope: f32,
}

impl Crossing {
    /// That of a span that is not under the solid.
    #[inline(always)]
    fn lowest_top(&self) -> u16 {
        let below = self.bottom as u16;
        below.saturating_add(u16::from(f32::from(below) < self.bottom))
    }

    #[inline(always)]
    pub(crate) fn height_at(&self, x: usize) -> f32 {
        self.first_height + self.slope * (x as i32).wrapping_sub(self.first_column) as f32
    }
}

/// For each plane of a row; empty until a face crosses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Windings(Vec<[i16; BLOCK]>);

impl Windings {
    /// Counts a face for the spans that end below it.
    #[inline(always)]
    pub(crate) fn cross<S: Simd>(&mut self, simd: S, row: &Row, crossing: &Crossing) {
        if row.planes.is_empty() {
            return;
        }
        self.0.resize(row.planes.len(), [0; BLOCK]);
        let (columns, lowest) = (&crossing.columns, crossing.lowest_top());
        for block in columns.start / BLOCK..columns.end.div_ceil(BLOCK) {
            let x = i32x16::from_fn(simd, |column| column as i32) + (block * BLOCK) as i32;
            let is_under_face = x.simd_ge(columns.start as i32) & x.simd_lt(columns.end as i32);
            let heights = (x - crossing.first_column).to_float::<f32x16<S>>() * crossing.slope
                + crossing.first_height;
            // A whole number is below a height if it is below that rounded up.
            let heights = is_under_face.select(
                heights.greater(0.0).lesser(f32::from(SKY)).ceil(),
                f32x16::splat(simd, 0.0),
            );
            let heights = narrow_heights(whole_numbers(heights));
            let mut next = Some(row.skip(block, |plane| plane.max.iter().all(|&top| top < lowest)));
            while let Some(at) = next {
                let tops = Heights::load_array_ref(simd, &row.planes[at].max);
                let is_below = tops.simd_ne(0) & tops.simd_lt(heights);
                let counts = is_below & tops.simd_ge(lowest);
                let windings = i16x16::load_array_ref(simd, &self.0[at]);
                self.0[at] = counts.select(windings + crossing.sign, windings).to_array();
                next = row.above(at).filter(|_| is_below.any_true());
            }
        }
    }

    /// Makes each span with a positive number unwalkable, and raises it to just under the next, or else
    /// to `top`.
    pub(crate) fn fill(&self, row: &mut Row, top: u16) {
        for (at, windings) in self.0.iter().enumerate().filter(|(_, all)| **all != [0; BLOCK]) {
            let ceilings = row.plane(row.above(at)).min;
            let plane = &mut row.planes[at];
            for column in (0..BLOCK).filter(|&column| windings[column] > 0) {
                let ceiling = if ceilings[column] == SKY { top } else { ceilings[column] - 1 };
                let max = plane.max[column].max(ceiling);
                plane.set_span(column, Span { min: plane.min[column], max, area: NULL_AREA });
            }
        }
    }
}
