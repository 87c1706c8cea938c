//! The two span filters that look at one column at a time.

use crate::parallel::map_parts;
use crate::{Heightfield, NULL_AREA, RecastContext, TimerCategory};

use super::Row;

/// Makes the top of a low obstacle walkable, such as a kerb or the riser of a stair: an
/// unwalkable span whose top is at most `walkable_climb` cells above a walkable one.
#[doc(alias = "rcFilterLowHangingWalkableObstacles")]
pub fn filter_low_hanging_walkable_obstacles(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_climb: i32,
) {
    let width = field.width();
    for_each_row(ctx, field, |row| {
        // An obstacle that was just made walkable does not carry the next one.
        let mut raised = false;
        row.for_each_stacked(width, |is_lowest, lower, upper| {
            let carries = lower.area != NULL_AREA && (is_lowest || !raised);
            raised = carries
                && upper.area == NULL_AREA
                && i32::from(upper.max - lower.max) <= walkable_climb;
            if raised {
                upper.set_area(lower.area);
            }
        });
    });
}

/// Makes spans unwalkable that have less than `walkable_height` cells of headroom.
#[doc(alias = "rcFilterWalkableLowHeightSpans")]
pub fn filter_walkable_low_height_spans(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_height: i32,
) {
    let width = field.width();
    for_each_row(ctx, field, |row| {
        row.for_each_stacked(width, |_, lower, upper| {
            if i32::from(upper.min - lower.max) < walkable_height {
                lower.set_area(NULL_AREA);
            }
        });
    });
}

fn for_each_row(
    ctx: &RecastContext,
    field: &mut Heightfield,
    filter: impl Fn(&mut Row) + Send + Sync,
) {
    let bands = field.bands(ctx);
    ctx.timed(TimerCategory::Filter, || {
        map_parts(&mut field.rows, bands, |_, rows| rows.iter_mut().for_each(&filter));
    });
}
