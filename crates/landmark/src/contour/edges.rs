//! Regions in, the sides of spans at which they end out.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use crate::buffer::resize;
use crate::compact::{LANES, NONE, Packet, Spans, read_lanes, write_lanes};
use crate::region::{BORDER, is_region};
use crate::simd::simd_level;

/// Gives each span a bit for each side at which its region ends.
pub(super) fn mark_edges(Spans { links, regions, packets, .. }: &Spans, edges: &mut Vec<u8>) {
    resize(edges, links.len());
    dispatch!(simd_level(), simd => for packet in &packets.linked {
        write_lanes(edges, packet.first, sides_on_edge(simd, packet, regions));
    });
    // The lanes after a packet's end have spilled onto the rim, so that comes second.
    edges[NONE as usize] = 0;
    for span in packets.rim.iter().map(|&span| span as usize) {
        let own = regions[span];
        let differs = |dir: usize| u8::from(regions[links[span][dir] as usize] != own) << dir;
        edges[span] = if is_region(own) { (0..4).map(differs).sum() } else { 0 };
    }
}

#[inline(always)]
fn sides_on_edge<S: Simd>(simd: S, packet: &Packet, regions: &[u16]) -> [u8; LANES] {
    let own = u16x16::load_array(simd, read_lanes(regions, packet.first));
    let none = u16x16::splat(simd, 0);
    let mut sides = none;
    for (dir, &side) in packet.sides.iter().enumerate() {
        let beside = u16x16::load_array(simd, read_lanes(regions, side));
        sides |= beside.simd_eq(own).select(none, u16x16::splat(simd, 1 << dir));
    }
    let is_region = (own - 1).simd_lt(BORDER - 1);
    is_region.select(sides, none).to_array().map(|sides| sides as u8)
}
