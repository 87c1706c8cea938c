//! Links in, packets out: groups of spans whose neighbours one vector load fetches.
//!
//! Away from walls, spans that follow each other in the arrays have neighbours that follow each
//! other too. A stage that compares each span with those round it then needs only the links of
//! the first, and treats the rest as the lanes of a vector.
//!
//! ```text
//!   row z + 1    40 41 42 43 44      sides[POS_Z] = 41
//!   row z        20[21 22 23]24      first = 21, len = 3, sides[NEG_X] = 20, sides[POS_X] = 22
//!   row z - 1     3  4  5  6  7      sides[NEG_Z] = 4
//! ```

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask16x16, u8x16, u16x16, u32x16};

use super::{CompactHeightfield, NONE};
use crate::buffer::refill;
use crate::simd::simd_level;

/// The most spans in a packet.
pub(crate) const LANES: usize = 16;

/// Spans with all four links, each of which is one more than that of the span before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packet {
    pub(crate) first: u32,
    pub(crate) len: u32,
    /// The links of the first.
    pub(crate) sides: [u32; 4],
}

/// Every span of a field, either in a packet or on the rim.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packets {
    /// In the order of their spans.
    pub(crate) linked: Vec<Packet>,
    /// The spans that lack a link, in order.
    pub(crate) rim: Vec<u32>,
    /// A bit for each span that could be in a packet with the one before it. Empty until the
    /// packets are found.
    follows: Vec<u16>,
}

impl CompactHeightfield {
    /// Groups the spans into packets, unless that has been done since they were linked.
    pub(crate) fn find_packets(&mut self) {
        let (packets, links) = (&mut self.spans.packets, &self.spans.links[..]);
        if packets.follows.is_empty() {
            refill(&mut packets.follows, links.len() / LANES + 2, 0);
            dispatch!(simd_level(), simd => mark_followers(simd, links, &mut packets.follows));
            packets.group(links);
        }
    }
}

impl Packets {
    fn group(&mut self, links: &[[u32; 4]]) {
        let mut span = 1;
        while let Some(&sides) = links.get(span) {
            let followers = (bits_from(&self.follows, span) >> 1).trailing_ones() as usize;
            let len = (1 + followers).min(LANES);
            if sides.iter().fold(false, |lacks, &side| lacks | (side == NONE)) {
                self.rim.push(span as u32);
            } else {
                self.linked.push(Packet { first: span as u32, len: len as u32, sides });
            }
            span += len;
        }
    }

    /// For a field with new links.
    pub(crate) fn clear(&mut self) {
        self.linked.clear();
        self.rim.clear();
        self.follows.clear();
    }

    /// The last of the spans from `span` on that follow each other, however many they are.
    #[inline]
    pub(crate) fn end_of_run(&self, mut span: u32) -> u32 {
        loop {
            let followers = (bits_from(&self.follows, span as usize + 1) as u16).trailing_ones();
            span += followers;
            if followers < LANES as u32 {
                return span;
            }
        }
    }

    /// Adds to `pieces` the `lanes` of `packet`, as packets whose diagonal neighbours follow each
    /// other too.
    #[inline(always)]
    pub(crate) fn split(&self, packet: Packet, mut lanes: u32, pieces: &mut Vec<Packet>) {
        let mut joined = lanes;
        for side in packet.sides {
            joined &= bits_from(&self.follows, side as usize);
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros();
            let len = 1 + (joined >> (lane + 1)).trailing_ones();
            let sides = packet.sides.map(|side| side + lane);
            pieces.push(Packet { first: packet.first + lane, len, sides });
            lanes &= u32::MAX << (lane + len);
        }
    }
}

impl Packet {
    /// A bit for each lane that holds a span.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> u32 {
        (1 << self.len) - 1
    }

    /// The same as a mask.
    #[inline(always)]
    pub(crate) fn mask<S: Simd>(&self, simd: S) -> mask16x16<S> {
        u16x16::from_fn(simd, |lane| lane as u16).simd_lt(self.len as u16)
    }

    /// A bit for each lane whose span has the area of all four neighbours.
    #[inline(always)]
    pub(crate) fn within_one_area<S: Simd>(&self, simd: S, areas: &[u8]) -> u32 {
        let own = u8x16::load_array(simd, read_lanes(areas, self.first));
        let mut differences = u8x16::splat(simd, 0);
        for side in self.sides {
            differences |= own ^ u8x16::load_array(simd, read_lanes(areas, side));
        }
        differences.simd_eq(0).to_bitmask() as u32 & self.lanes()
    }

    /// A bit for each lane whose span is walkable, as are all four neighbours.
    #[inline(always)]
    pub(crate) fn within_walkable<S: Simd>(&self, simd: S, areas: &[u8]) -> u32 {
        let mut least = u8x16::load_array(simd, read_lanes(areas, self.first));
        for side in self.sides {
            least = least.min(u8x16::load_array(simd, read_lanes(areas, side)));
        }
        least.simd_ne(crate::NULL_AREA).to_bitmask() as u32 & self.lanes()
    }
}

/// The values from `first` on, and zeros where they end.
#[inline(always)]
pub(crate) fn read_lanes<T: Copy + Default>(values: &[T], first: u32) -> [T; LANES] {
    #[cold]
    fn padded<T: Copy + Default>(values: &[T], first: usize) -> [T; LANES] {
        core::array::from_fn(|lane| values.get(first + lane).copied().unwrap_or_default())
    }
    match values.get(first as usize..first as usize + LANES).and_then(<[T]>::first_chunk) {
        Some(&lanes) => lanes,
        None => padded(values, first as usize),
    }
}

/// Overwrites the values from `first` on, as far as they go.
#[inline(always)]
pub(crate) fn write_lanes<T: Copy>(values: &mut [T], first: u32, lanes: [T; LANES]) {
    #[cold]
    fn truncated<T: Copy>(rest: &mut [T], lanes: [T; LANES]) {
        rest.copy_from_slice(&lanes[..rest.len()]);
    }
    let rest = &mut values[first as usize..];
    match rest.first_chunk_mut() {
        Some(chunk) => *chunk = lanes,
        None => truncated(rest, lanes),
    }
}

/// The places of the bits that are set, from the lowest up.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// At least [`LANES`] bits, from that of `span` on.
#[inline(always)]
fn bits_from(words: &[u16], span: usize) -> u32 {
    let pair = &words[span / LANES..][..2];
    (u32::from(pair[0]) | u32::from(pair[1]) << LANES) >> (span % LANES)
}

/// Fills the `words` of [`Packets::follows`].
#[inline(always)]
fn mark_followers<S: Simd>(simd: S, links: &[[u32; 4]], words: &mut [u16]) {
    for (word, first) in words.iter_mut().zip((0_usize..).step_by(LANES)) {
        let Some(window) = links.get(first.wrapping_sub(1)..first + LANES) else {
            *word = (0..LANES).map(|lane| u16::from(follows(links, first + lane)) << lane).sum();
            continue;
        };
        let (window, mut by_link) = (window.as_flattened(), 0);
        for quarter in 0..4 {
            let before = u32x16::from_slice(simd, &window[16 * quarter..][..16]);
            let own = u32x16::from_slice(simd, &window[16 * quarter + 4..][..16]);
            let in_step = own.simd_eq(before + 1) & before.simd_ne(NONE);
            by_link |= in_step.to_bitmask() << (16 * quarter);
        }
        *word = full_nibbles(by_link);
    }
}

fn follows(links: &[[u32; 4]], span: usize) -> bool {
    matches!(links.get(span.wrapping_sub(1)..span + 1), Some([before, own])
        if !before.contains(&NONE) && *own == before.map(|side| side + 1))
}

/// A bit for each group of four bits that are all set.
#[inline(always)]
fn full_nibbles(mut bits: u64) -> u16 {
    bits &= bits >> 1;
    bits &= bits >> 2 & 0x1111_1111_1111_1111;
    bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
    bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
    bits = (bits | bits >> 12) & 0x0000_00ff_0000_00ff;
    (bits | bits >> 24) as u16
}
