//! Spans in, a byte for each out that says how it differs from open, even ground. Most do not, and no later
//! stage looks at those again.

use alloc::vec::Vec;

use crate::NULL_AREA;
use crate::compact::{NONE, Spans};
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, turn};

/// A bit for each direction in which it lacks a link.
pub(super) const EDGES: u8 = 0xf;
/// It lacks a link to one of the eight cells round it.
pub(super) const NEAR_EDGE: u8 = 0x10;
/// Its floor differs from a neighbour's, or its ceiling is low.
pub(super) const UNEVEN: u8 = 0x20;

/// What even ground has, in cell heights.
#[derive(Clone, Copy)]
pub(super) struct Evenness {
    pub(super) most_rise: u16,
    pub(super) least_headroom: u16,
}

impl Evenness {
    #[inline(always)]
    fn allows(self, one_floor: u16, other_floor: u16) -> bool {
        (u32::from(one_floor) + u32::from(self.most_rise)).wrapping_sub(other_floor.into())
            <= 2 * u32::from(self.most_rise)
    }
}

pub(super) fn mark_spans(spans: &Spans, even: Evenness) -> Vec<u8> {
    let (gaps, mut marks) = (&spans.gaps[..spans.links.len()], alloc::vec![0; spans.links.len()]);
    for (span, (links, &[floor, ceiling])) in spans.links.iter().zip(gaps).enumerate() {
        let is_even =
            |side: usize| links[side] != NONE && even.allows(floor, gaps[links[side] as usize][0]);
        let is_plain = is_even(NEG_X)
            && is_even(NEG_Z)
            && links[POS_X] != NONE
            && links[POS_Z] != NONE
            && ceiling - floor >= even.least_headroom;
        if !is_plain {
            mark_span(spans, even, span, &mut marks);
        }
    }
    marks[NONE as usize] = 0;
    marks
}

/// A span's neighbours on its west and its south learn of a rise from it.
#[inline(never)]
fn mark_span(
    Spans { links, gaps, areas, .. }: &Spans,
    even: Evenness,
    span: usize,
    marks: &mut [u8],
) {
    let (links, [floor, ceiling]) = (links[span], gaps[span]);
    let mut own = u8::from(ceiling - floor < even.least_headroom) * UNEVEN;
    for next in [links[NEG_X], links[NEG_Z]] {
        let mark = u8::from((next != NONE) & !even.allows(floor, gaps[next as usize][0])) * UNEVEN;
        own |= mark;
        marks[next as usize] |= mark;
    }
    for side in 0..4 {
        let is_missing = u8::from(links[side] == NONE);
        own |= is_missing * (1 << side | NEAR_EDGE);
        marks[links[turn(side)] as usize] |= is_missing * NEAR_EDGE;
    }
    marks[span] |= own * u8::from(areas[span] != NULL_AREA);
}
