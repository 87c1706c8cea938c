//! Copies the walkable spans of a heightfield into flat arrays.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x16, u32x16};

use super::{CompactHeightfield, Spans};
use crate::buffer::resize;
use crate::frame::Frame;
use crate::heightfield::{BLOCK, Heights, Plane, Row, SKY};
use crate::parallel::{map, take};
use crate::simd::{compresses_quickly, simd_level};
use crate::{BuildError, RecastContext, TimerCategory};

const MAX_SPANS: usize = 1 << 30;

/// Recast keeps a span's headroom in a byte.
const RECAST_CLEARANCE: u16 = 255;

impl CompactHeightfield {
    /// A field in the memory of `spans`, whose rows are yet to be gathered, in order, and linked.
    pub(crate) fn unfilled(mut frame: Frame, walkable_height: i32, mut spans: Spans) -> Self {
        frame.bmax.y += walkable_height as f32 * frame.lattice.ch;
        resize(&mut spans.starts, frame.cell_count() + 1);
        spans.starts[0] = 1;
        spans.packets.clear();
        spans.distances.clear();
        spans.regions.clear();
        Self { frame, spans, two_way: true, border_size: 0, max_distance: None, max_region: 0 }
    }

    /// Takes the walkable spans of some `bands` of rows, which follow each other from row `z` on.
    pub(crate) fn gather<'a>(
        &mut self,
        ctx: &RecastContext,
        z: usize,
        bands: impl Iterator<Item = &'a [Row]> + Clone,
    ) -> Result<(), BuildError> {
        let (width, clearance) =
            (self.width(), if self.frame.quirks.caps_headroom() { RECAST_CLEARANCE } else { SKY });
        let Spans { starts, gaps, areas, .. } = &mut self.spans;
        ctx.timed(TimerCategory::Compact, || {
            let counts = map(
                bands.clone(),
                |rows| dispatch!(simd_level(), simd => count_walkable(simd, rows)),
            );
            let mut next = starts[z * width] as usize;
            let end = next + counts.iter().sum::<usize>();
            if end > MAX_SPANS {
                return Err(BuildError::TooManySpans { count: end, max: MAX_SPANS });
            }
            starts[(z + bands.clone().map(<[Row]>::len).sum::<usize>()) * width] = end as u32;
            let (mut starts, mut gaps, mut areas) =
                (&mut starts[z * width..], room(gaps, next..end), room(areas, next..end));
            let jobs = bands.zip(counts).map(|(rows, count)| {
                let (first, starts) = (next, take(&mut starts, rows.len() * width));
                next += count;
                Band {
                    rows,
                    first,
                    starts,
                    gaps: take(&mut gaps, count),
                    areas: take(&mut areas, count),
                }
            });
            map(jobs, |band| dispatch!(simd_level(), simd => band.fill(simd, width, clearance)));
            Ok(())
        })
    }
}

/// Makes `array` end with `spans`, and keeps the spans before them.
fn room<T: Clone + Default>(array: &mut Vec<T>, spans: Range<usize>) -> &mut [T] {
    if spans.start == 1 {
        resize(array, spans.end);
        array[0] = T::default();
    } else {
        array.reserve_exact(spans.len());
        array.resize(spans.end, T::default());
    }
    &mut array[spans]
}

#[inline(always)]
fn count_walkable<S: Simd>(simd: S, rows: &[Row]) -> usize {
    let mut count = 0;
    for row in rows {
        for plane in row.planes() {
            count += plane.load(simd).walkable().to_bitmask().count_ones() as usize;
        }
    }
    count
}

/// A plane with something walkable, as compact spans.
struct Floor {
    /// Floor and ceiling, in the low and the high half.
    gaps: [u32; BLOCK],
    areas: [u16; BLOCK],
    /// A bit for each column in which it is walkable.
    columns: u64,
}

impl Floor {
    #[inline(always)]
    fn new<S: Simd>(simd: S, plane: &Plane, above: &Plane, clearance: u16) -> Self {
        let spans = plane.load(simd);
        let ceilings = above.load(simd).min.min(spans.max.saturating_add(clearance));
        Self {
            gaps: (widen(spans.max) | widen(ceilings) << 16).to_array(),
            areas: spans.areas().to_array(),
            columns: spans.walkable().to_bitmask(),
        }
    }
}

#[inline(always)]
fn widen<S: Simd>(values: Heights<S>) -> u32x16<S> {
    let (first, second) = values.widen();
    first.combine(second)
}

#[inline(always)]
fn floor_and_ceiling(gap: u32) -> [u16; 2] {
    [gap as u16, (gap >> 16) as u16]
}

/// Some rows, and their share of each array.
struct Band<'a> {
    rows: &'a [Row],
    first: usize,
    starts: &'a mut [u32],
    gaps: &'a mut [[u16; 2]],
    areas: &'a mut [u8],
}

impl Band<'_> {
    #[inline(always)]
    fn fill<S: Simd>(mut self, simd: S, width: usize, clearance: u16) {
        let (mut count, mut floors) = (0, Vec::new());
        for (row, starts) in
            self.rows.iter().zip(core::mem::take(&mut self.starts).chunks_exact_mut(width))
        {
            for (block, starts) in starts.chunks_mut(BLOCK).enumerate() {
                floors.clear();
                let (mut next, mut counts) = (row.lowest(block), Heights::splat(simd, 0));
                while let Some(at) = next {
                    next = row.above(at);
                    let walkable = row.planes()[at].load(simd).walkable();
                    if walkable.any_true() {
                        floors.push(Floor::new(
                            simd,
                            &row.planes()[at],
                            row.plane(next),
                            clearance,
                        ));
                        counts = walkable.select(counts + 1, counts);
                    }
                }
                let (places, total) = running_totals(widen(counts));
                let firsts = (places + (self.first + count) as u32).to_array();
                match <&mut [u32; BLOCK]>::try_from(&mut *starts) {
                    Ok(whole_block) => *whole_block = firsts,
                    Err(_) => starts.copy_from_slice(&firsts[..starts.len()]),
                }
                let is_quick = compresses_quickly::<S>() || total == BLOCK;
                if is_quick && counts.simd_le(1).all_true() && count + BLOCK <= self.gaps.len() {
                    self.add_one_storey(simd, &floors, count);
                } else {
                    self.add_storeys(&floors, (places + count as u32).to_array());
                }
                count += total;
            }
        }
    }

    /// For a block with at most one span in each column, and with no gaps unless lanes are quickly
    /// moved together. It writes a whole block's worth, from `first` on.
    #[inline(always)]
    fn add_one_storey<S: Simd>(&mut self, simd: S, floors: &[Floor], first: usize) {
        let (mut gaps, mut areas, mut columns) =
            (u32x16::splat(simd, 0), Heights::splat(simd, 0), 0);
        for floor in floors {
            gaps = mask32x16::from_bitmask(simd, floor.columns)
                .select(u32x16::load_array_ref(simd, &floor.gaps), gaps);
            (areas, columns) =
                (areas | Heights::load_array_ref(simd, &floor.areas), columns | floor.columns);
        }
        if compresses_quickly::<S>() {
            gaps = gaps.compress(mask32x16::from_bitmask(simd, columns));
            areas = areas.compress(areas.simd_ne(0));
        }
        let (gaps, areas) = (gaps.to_array(), areas.to_array());
        for (place, gap) in self.gaps[first..][..BLOCK].iter_mut().zip(gaps) {
            *place = floor_and_ceiling(gap);
        }
        for (place, area) in self.areas[first..][..BLOCK].iter_mut().zip(areas) {
            *place = area as u8;
        }
    }

    /// `places` has that of each column's lowest span.
    #[inline(always)]
    fn add_storeys(&mut self, floors: &[Floor], mut places: [u32; BLOCK]) {
        for floor in floors {
            let mut left = floor.columns;
            while left != 0 {
                let column = left.trailing_zeros() as usize % BLOCK;
                let place = places[column] as usize;
                (self.gaps[place], self.areas[place]) =
                    (floor_and_ceiling(floor.gaps[column]), floor.areas[column] as u8);
                (places[column], left) = (places[column] + 1, left & (left - 1));
            }
        }
    }
}

/// For each lane the sum of those before it, and the sum of all.
#[inline(always)]
fn running_totals<S: Simd>(counts: u32x16<S>) -> (u32x16<S>, usize) {
    let mut sums = counts + counts.shift_elements_right::<1>(0);
    sums += sums.shift_elements_right::<2>(0);
    sums += sums.shift_elements_right::<4>(0);
    sums += sums.shift_elements_right::<8>(0);
    (sums - counts, sums[BLOCK - 1] as usize)
}
