//! The two span filters that look at one column at a time.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::plane::{BLOCK, Heights, Mask};
use super::{Row, cells};
use crate::parallel::map_parts;
use crate::simd::simd_level;
use crate::{Heightfield, RecastContext, TimerCategory};

/// Makes the top of a low obstacle walkable, such as a kerb or the riser of a stair: an
/// unwalkable span whose top is at most `walkable_climb` cells above a walkable one.
#[doc(alias = "rcFilterLowHangingWalkableObstacles")]
pub fn filter_low_hanging_walkable_obstacles(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_climb: i32,
) {
    for_each_row(ctx, field, |row, blocks| {
        dispatch!(simd_level(), simd => raise_obstacles(simd, row, blocks, cells(walkable_climb)));
    });
}

/// Makes spans unwalkable that have less than `walkable_height` cells of headroom.
#[doc(alias = "rcFilterWalkableLowHeightSpans")]
pub fn filter_walkable_low_height_spans(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_height: i32,
) {
    for_each_row(ctx, field, |row, blocks| {
        dispatch!(simd_level(), simd => close_low_gaps(simd, row, blocks, cells(walkable_height)));
    });
}

/// Visits the rows that have a column of several spans.
fn for_each_row(
    ctx: &RecastContext,
    field: &mut Heightfield,
    filter: impl Fn(&mut Row, usize) + Send + Sync,
) {
    let (bands, blocks) =
        (ctx.parts(field.frame.cell_count(), 1 << 16), field.width().div_ceil(BLOCK));
    ctx.timed(TimerCategory::Filter, || {
        map_parts(&mut field.rows, bands, |_, rows| {
            rows.iter_mut()
                .filter(|row| row.planes.len() > blocks)
                .for_each(|row| filter(row, blocks));
        });
    });
}

#[inline(always)]
fn raise_obstacles<S: Simd>(simd: S, row: &mut Row, blocks: usize, climb: u16) {
    for mut at in 0..blocks {
        // An obstacle that was just made walkable does not carry the next one.
        let mut raised = Mask::splat(simd, false);
        while let Some(above) = row.above(at) {
            let (lower, upper) = (row.planes[at].load(simd), row.planes[above].load(simd));
            raised = lower.walkable()
                & !(raised | upper.walkable() | upper.absent())
                & (upper.max - lower.max).simd_le(climb);
            row.planes[above].set_areas(simd, raised, lower.areas());
            at = above;
        }
    }
}

#[inline(always)]
fn close_low_gaps<S: Simd>(simd: S, row: &mut Row, blocks: usize, height: u16) {
    for mut at in 0..blocks {
        while let Some(above) = row.above(at) {
            let (lower, upper) = (row.planes[at].load(simd), row.planes[above].load(simd));
            let low = !upper.absent() & (upper.min - lower.max).simd_lt(height);
            row.planes[at].set_areas(simd, low, Heights::splat(simd, 0));
            at = above;
        }
    }
}
