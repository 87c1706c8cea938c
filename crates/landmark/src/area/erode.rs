//! Erosion: takes the agent's radius off the walkable ground, so that the agent can be a point.

use crate::compact::{Spans, compare_sides};
use crate::parallel::{map, take};
use crate::{CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};

/// Makes every span unwalkable that is closer than `radius` cells to a wall or a ledge.
#[doc(alias = "rcErodeWalkableArea")]
pub fn erode_walkable_area(ctx: &RecastContext, field: &mut CompactHeightfield, radius: i32) {
    let limit = 2 * radius.clamp(0, 30_000) as u16;
    let limit = if field.frame.quirks.wraps_wide_radius() { limit & 0xff } else { limit };
    if limit == 0 {
        return;
    }
    ctx.timed(TimerCategory::Erode, || {
        let Spans { areas, links, .. } = &field.spans;
        // Nothing beyond the radius matters to a band, so each measures that much more on its own.
        let measured = map(field.bands(ctx), |band| {
            let reach = usize::from(limit / 2);
            let spans =
                field.rows(band.start.saturating_sub(reach)..field.height().min(band.end + reach));
            let mut distances = alloc::vec![0; spans.len()];
            compare_sides(links, areas, spans.start, &mut distances, |own, sides, _| {
                if sides.into_iter().fold(own, u8::min) == NULL_AREA {
                    0
                } else {
                    CompactHeightfield::FAR
                }
            });
            field.chamfer_below(spans.clone(), &mut distances, limit);
            let own = field.rows(band);
            (distances, own.start - spans.start, own.len())
        });
        let mut rest = &mut field.areas_mut()[1..];
        map(
            measured
                .into_iter()
                .map(|(distances, skipped, len)| (distances, skipped, take(&mut rest, len))),
            |(distances, skipped, areas)| {
                for (area, &distance) in areas.iter_mut().zip(&distances[skipped..]) {
                    *area = if distance < limit { NULL_AREA } else { *area };
                }
            },
        );
    });
}
