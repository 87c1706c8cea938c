//! The distance from each span to the edge of its area, smoothed: the terrain that watershed floods.

use alloc::vec::Vec;

use crate::buffer::resize;
use crate::compact::{Spans, compare_sides};
use crate::lattice::turn;
use crate::parallel::map_parts;
use crate::{CompactHeightfield, RecastContext, TimerCategory};

/// Distances up to this are not smoothed, which keeps the edge sharp.
const SHARP: u16 = 2;

/// Stores each span's [`distance`](crate::CompactSpan::distance) from the edge of its area.
#[doc(alias = "rcBuildDistanceField")]
pub fn build_distance_field(ctx: &RecastContext, field: &mut CompactHeightfield) {
    distance_field(ctx, field, &mut Vec::new());
}

pub(crate) fn distance_field(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    raw: &mut Vec<u16>,
) {
    ctx.timed(TimerCategory::DistanceField, || {
        let (len, parts) = (field.len(), field.parts(ctx));
        resize(raw, len);
        map_parts(raw, parts, |first, raw| mark_edges(&field.spans, first, raw));
        field.chamfer(ctx, raw);
        raw[0] = 0;
        field.max_distance = Some(raw.iter().fold(0, |max, &distance| max.max(distance)));
        let Spans { links, distances, .. } = &mut field.spans;
        resize(distances, len);
        map_parts(distances, parts, |first, smooth| blur(links, raw, first, smooth));
    });
}

fn mark_edges(Spans { areas, links, .. }: &Spans, first: usize, raw: &mut [u16]) {
    compare_sides(links, areas, first, raw, |own, sides, linked| {
        let inside = sides.iter().fold(linked, |inside, &side| inside & (side == own));
        if inside { CompactHeightfield::FAR } else { 0 }
    });
}

/// The mean of each span and its eight neighbours.
fn blur(links: &[[u32; 4]], raw: &[u16], first: usize, smooth: &mut [u16]) {
    let raw = &raw[..links.len()];
    for ((smooth, sides), &own) in smooth.iter_mut().zip(&links[first..]).zip(&raw[first..]) {
        *smooth = own;
        if own > SHARP {
            // This far from an edge, all eight exist: a side without a link would be on the edge.
            let mut sum = u32::from(own);
            for (dir, &side) in sides.iter().enumerate() {
                let corner = links[side as usize][turn(dir)];
                sum += u32::from(raw[side as usize]) + u32::from(raw[corner as usize]);
            }
            *smooth = ((sum + 5) / 9) as u16;
        }
    }
}
