//! A winding number for each span of a row, counted sixteen columns at a time, and the filling of the
//! gaps that it finds to be inside a solid.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use super::{BLOCK, Row, SKY};
use crate::{NULL_AREA, Span};

/// For each plane of a row; empty until a face crosses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Windings(Vec<[i16; BLOCK]>);

impl Windings {
    /// Adds `sign` to the spans of `columns` that end below a face of a closed solid. Under that one's
    /// `bottom` all its faces cancel out, so tall stacks may be skipped there.
    #[inline(always)]
    pub(crate) fn cross(
        &mut self,
        row: &Row,
        columns: Range<usize>,
        bottom: f32,
        sign: i16,
        height_at: impl Fn(usize) -> f32,
    ) {
        if row.planes.is_empty() {
            return;
        }
        self.0.resize(row.planes.len(), [0; BLOCK]);
        let lowest = (bottom as u16).saturating_sub(1);
        for block in columns.start / BLOCK..columns.end.div_ceil(BLOCK) {
            let heights: [f32; BLOCK] = from_fn(|column| {
                let x = block * BLOCK + column;
                let height = height_at(x);
                if (x as u32).wrapping_sub(columns.start as u32) < columns.len() as u32 {
                    height
                } else {
                    0.0
                }
            });
            let mut next = Some(row.skip(block, |plane| plane.max.iter().all(|&top| top < lowest)));
            while let Some(at) = next {
                let tops = &row.planes[at].max;
                let is_below: [i16; BLOCK] =
                    from_fn(|i| i16::from((tops[i] != 0) & (f32::from(tops[i]) < heights[i])));
                if is_below == [0; BLOCK] {
                    break;
                }
                self.0[at] = from_fn(|i| self.0[at][i].wrapping_add(sign * is_below[i]));
                next = row.above(at);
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
