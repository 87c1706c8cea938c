//! Spans and their areas in, each span's distance from the edge of its area out: the terrain that
//! the watershed floods. It is a chamfer distance, smoothed by a box blur.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use crate::buffer::refill;
use crate::compact::{Boundary, Chamfer, LANES, Packet, read_lanes, write_lanes};
use crate::lattice::turn;
use crate::simd::simd_level;
use crate::{CompactHeightfield, RecastContext, TimerCategory};

/// Distances up to this are not smoothed, which keeps the edge sharp.
const SHARP: u16 = 2;

/// Stores each span's [`distance`](crate::CompactSpan::distance) from the edge of its area.
#[doc(alias = "rcBuildDistanceField")]
pub fn build_distance_field(ctx: &RecastContext, field: &mut CompactHeightfield) {
    distance_field(ctx, field, &mut Chamfer::default());
}

pub(crate) fn distance_field(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    chamfer: &mut Chamfer,
) {
    ctx.timed(TimerCategory::DistanceField, || {
        field.find_packets();
        chamfer.measure(field, Boundary::OfAreas);
        let (links, raw) = (&field.spans.links[..], &chamfer.distances[..]);
        let smooth = &mut field.spans.distances;
        refill(smooth, raw.len(), 0);
        field.max_distance = Some(dispatch!(simd_level(), simd => {
            for packet in &chamfer.interior {
                write_lanes(smooth, packet.first, blur(simd, links, raw, packet));
            }
            raw.iter().fold(0, |max, &distance| max.max(distance))
        }));
    });
}

/// The mean of each span and its eight neighbours; 0 in the lanes after the packet.
#[inline(always)]
fn blur<S: Simd>(simd: S, links: &[[u32; 4]], raw: &[u16], packet: &Packet) -> [u16; LANES] {
    let own = read_lanes(raw, packet.first);
    let mut sums = own.map(u32::from);
    for (dir, &side) in packet.sides.iter().enumerate() {
        let corner = links[side as usize][turn(dir)];
        let (sides, corners) = (read_lanes(raw, side), read_lanes(raw, corner));
        for lane in 0..LANES {
            sums[lane] += u32::from(sides[lane]) + u32::from(corners[lane]);
        }
    }
    let mut means = [0; LANES];
    for lane in 0..LANES {
        means[lane] = ((sums[lane] + 5) / 9) as u16;
    }
    let (own, means) = (u16x16::load_array(simd, own), u16x16::load_array(simd, means));
    let smooth = own.simd_gt(SHARP).select(means, own);
    packet.mask(simd).select(smooth, u16x16::splat(simd, 0)).to_array()
}
