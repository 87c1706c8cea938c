//! The spans inside a boundary in, each span's distance from that boundary out, in half cells.
//!
//! This is a chamfer transform, in which a step costs 2 and a diagonal 3 (Borgefors, "Distance
//! transformations in digital images", 1986). One sweep goes up the spans and one goes down. Each
//! takes a packet's distances from the row before all at once, and then hands them along the row.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::{CompactHeightfield, NONE, Packet, read_lanes, write_lanes};
use crate::buffer::refill;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, turn_back};
use crate::simd::simd_level;

const STEP: u16 = 2;
const DIAGONAL: u16 = 3;
const FAR: u16 = u16::MAX;

/// The sides that each sweep has passed: along the row, and across it.
const BEHIND: [usize; 2] = [NEG_X, NEG_Z];
const AHEAD: [usize; 2] = [POS_X, POS_Z];

/// Which spans have distance 0, besides those that lack a link.
#[derive(Clone, Copy)]
pub(crate) enum Boundary {
    /// Those that are unwalkable, or beside one that is.
    OfWalkable,
    /// Those beside another area.
    OfAreas,
}

/// Distances from a boundary, and the memory for them.
#[derive(Default)]
pub(crate) struct Chamfer {
    /// By span.
    pub(crate) distances: Vec<u16>,
    /// The spans that are not on the boundary. Their diagonal neighbours follow each other too.
    pub(crate) interior: Vec<Packet>,
}

impl Chamfer {
    /// The packets of `field` must have been found.
    pub(crate) fn measure(&mut self, field: &CompactHeightfield, boundary: Boundary) {
        self.find_interior(field, boundary);
        refill(&mut self.distances, field.len(), 0);
        let (links, distances) = (&field.spans.links[..], &mut self.distances[..]);
        distances[NONE as usize] = FAR;
        dispatch!(simd_level(), simd => {
            for packet in &self.interior {
                match packet.len {
                    1 => sweep_one(links, packet, BEHIND, FAR, distances),
                    _ => sweep_up(simd, links, packet, distances),
                }
            }
            for packet in self.interior.iter().rev() {
                match packet.len {
                    1 => sweep_one(links, packet, AHEAD, distances[packet.first as usize], distances),
                    _ => sweep_down(simd, links, packet, distances),
                }
            }
        });
        distances[NONE as usize] = 0;
    }

    fn find_interior(&mut self, field: &CompactHeightfield, boundary: Boundary) {
        let (packets, areas) = (&field.spans.packets, &field.spans.areas[..]);
        self.interior.clear();
        self.interior.reserve(packets.linked.len());
        dispatch!(simd_level(), simd => for packet in &packets.linked {
            let lanes = match boundary {
                Boundary::OfWalkable => packet.within_walkable(simd, areas),
                Boundary::OfAreas => packet.within_one_area(simd, areas),
            };
            packets.split(*packet, lanes, &mut self.interior);
        });
    }
}

/// Gives a packet its distances by way of lower x and z. The spans after it have none yet.
#[inline(always)]
fn sweep_up<S: Simd>(simd: S, links: &[[u32; 4]], packet: &Packet, distances: &mut [u16]) {
    let mut own = by_other_row(simd, links, packet, BEHIND, distances);
    let (lane, behind) = (u16x16::from_fn(simd, |lane| lane as u16), packet.sides[NEG_X]);
    let is_only_storey = behind + 1 == packet.first;
    if is_only_storey {
        let from_behind = u16x16::splat(simd, distances[behind as usize]);
        own = spread_up(simd, own).min(from_behind.saturating_add((lane + 1) * STEP));
    }
    let own = packet.mask(simd).select(own, u16x16::splat(simd, 0));
    write_lanes(distances, packet.first, own.to_array());
    if !is_only_storey {
        (0..packet.len).for_each(|lane| relax(distances, packet.first + lane, behind + lane));
    }
}

/// Lowers a packet's distances by way of higher x and z.
#[inline(always)]
fn sweep_down<S: Simd>(simd: S, links: &[[u32; 4]], packet: &Packet, distances: &mut [u16]) {
    let old = load(simd, distances, packet.first);
    let mut own = old.min(by_other_row(simd, links, packet, AHEAD, distances));
    let (lane, ahead) = (u16x16::from_fn(simd, |lane| lane as u16), packet.sides[POS_X]);
    let len = u16x16::splat(simd, packet.len as u16);
    let is_only_storey = ahead == packet.first + 1;
    if is_only_storey {
        let from_ahead = u16x16::splat(simd, distances[(packet.first + packet.len) as usize]);
        own = spread_down(simd, packet.mask(simd).select(own, u16x16::splat(simd, FAR)));
        own = own.min(from_ahead.saturating_add((len - lane) * STEP));
    }
    write_lanes(distances, packet.first, packet.mask(simd).select(own, old).to_array());
    if !is_only_storey {
        (0..packet.len).rev().for_each(|lane| relax(distances, packet.first + lane, ahead + lane));
    }
}

/// Either sweep for a packet of one span, whose distance is at most `known`. There are many where
/// a storey ends above another.
#[inline(always)]
fn sweep_one(
    links: &[[u32; 4]],
    packet: &Packet,
    passed: [usize; 2],
    known: u16,
    distances: &mut [u16],
) {
    let mut least = u32::from(known);
    for dir in passed {
        let side = packet.sides[dir] as usize;
        let corner = links[side][turn_back(dir)] as usize;
        least = least.min(u32::from(distances[side]) + u32::from(STEP));
        least = least.min(u32::from(distances[corner]) + u32::from(DIAGONAL));
    }
    distances[packet.first as usize] = least as u16;
}

/// The least distances by way of the three neighbours in the row that a sweep has finished.
#[inline(always)]
fn by_other_row<S: Simd>(
    simd: S,
    links: &[[u32; 4]],
    packet: &Packet,
    [along_row, across_row]: [usize; 2],
    distances: &[u16],
) -> u16x16<S> {
    let corner = |dir: usize| links[packet.sides[dir] as usize][turn_back(dir)];
    let diagonal =
        load(simd, distances, corner(along_row)).min(load(simd, distances, corner(across_row)));
    let straight = load(simd, distances, packet.sides[across_row]);
    diagonal.saturating_add(DIAGONAL).min(straight.saturating_add(STEP))
}

/// Lets each lane take its distance from the lower lanes, in strides that double.
#[inline(always)]
fn spread_up<S: Simd>(simd: S, mut own: u16x16<S>) -> u16x16<S> {
    let far = u16x16::splat(simd, FAR);
    own = own.min(far.slide::<15>(own).saturating_add(STEP));
    own = own.min(far.slide::<14>(own).saturating_add(2 * STEP));
    own = own.min(far.slide::<12>(own).saturating_add(4 * STEP));
    own.min(far.slide::<8>(own).saturating_add(8 * STEP))
}

/// The same from the higher lanes.
#[inline(always)]
fn spread_down<S: Simd>(simd: S, mut own: u16x16<S>) -> u16x16<S> {
    let far = u16x16::splat(simd, FAR);
    own = own.min(own.slide::<1>(far).saturating_add(STEP));
    own = own.min(own.slide::<2>(far).saturating_add(2 * STEP));
    own = own.min(own.slide::<4>(far).saturating_add(4 * STEP));
    own.min(own.slide::<8>(far).saturating_add(8 * STEP))
}

#[inline(always)]
fn relax(distances: &mut [u16], span: u32, beside: u32) {
    let by_beside = distances[beside as usize].saturating_add(STEP);
    distances[span as usize] = distances[span as usize].min(by_beside);
}

#[inline(always)]
fn load<S: Simd>(simd: S, distances: &[u16], first: u32) -> u16x16<S> {
    u16x16::load_array(simd, read_lanes(distances, first))
}
