//! Erosion: takes the agent's radius off the walkable ground, so that the agent can be a point.

use alloc::vec::Vec;

use crate::buffer::resize;
use crate::compact::Spans;
use crate::parallel::map_parts;
use crate::{CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};

/// Makes every span unwalkable that is closer than `radius` cells to a wall or a ledge.
#[doc(alias = "rcErodeWalkableArea")]
pub fn erode_walkable_area(ctx: &RecastContext, field: &mut CompactHeightfield, radius: i32) {
    erode(ctx, field, radius, &mut Vec::new());
}

pub(crate) fn erode(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    radius: i32,
    distances: &mut Vec<u16>,
) {
    let limit = 2 * radius.clamp(0, 30_000) as u16;
    // Recast measures in a byte, which a radius of 128 overflows.
    let limit = if field.frame.compat { limit & 0xff } else { limit };
    if limit == 0 {
        return;
    }
    ctx.timed(TimerCategory::Erode, || {
        resize(distances, field.len());
        let Spans { areas, links, .. } = &field.spans;
        map_parts(distances, field.parts(ctx), |first, distances| {
            for ((distance, links), &area) in
                distances.iter_mut().zip(&links[first..]).zip(&areas[first..])
            {
                let least = links.iter().fold(area, |least, &side| least.min(areas[side as usize]));
                *distance = if least == NULL_AREA { 0 } else { CompactHeightfield::FAR };
            }
        });
        field.chamfer_below(ctx, distances, limit);
        for (area, &distance) in field.areas_mut().iter_mut().zip(&*distances) {
            *area = if distance < limit { NULL_AREA } else { *area };
        }
    });
}
