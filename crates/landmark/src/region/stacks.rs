//! Which regions lie above each other.
//!
//! A stack is the labels of a column that has several. Two regions overlap if they are in one stack.
//! Listing each region's stacks, and not the pairs in them, keeps the work linear in the storeys.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::is_region;
use crate::CompactHeightfield;
use crate::compact::{LANES, read_lanes, set_bits};
use crate::simd::simd_level;

/// The stacks that hold two regions or more, with few repeats.
pub(super) fn stacks<'a>(field: &CompactHeightfield, labelled: &'a [u16]) -> Vec<&'a [u16]> {
    let (mut stacks, mut recent): (_, [&[u16]; 256]) = (Vec::new(), [&[]; 256]);
    let mut previous: &[u16] = &[];
    let mut add = |stack: &'a [u16]| {
        // Most columns repeat the one before them.
        if stack.iter().eq(core::mem::replace(&mut previous, stack))
            || regions_in(stack).nth(1).is_none()
        {
            return;
        }
        let hash = stack.iter().fold(0u16, |hash, &label| hash.wrapping_mul(31) ^ label);
        if !stack.iter().eq(core::mem::replace(&mut recent[usize::from(hash as u8)], stack)) {
            stacks.push(stack);
        }
    };
    let starts = &field.spans.starts[..];
    dispatch!(simd_level(), simd => for first in (0..starts.len() - 1).step_by(LANES) {
        for cell in set_bits(columns_to_look_at(simd, starts, first, labelled)) {
            add(&labelled[starts[first + cell] as usize..starts[first + cell + 1] as usize]);
        }
    });
    stacks
}

/// A bit for each column from `first` on that has several spans; only for one if all are alike.
#[inline(always)]
fn columns_to_look_at<S: Simd>(simd: S, starts: &[u32], first: usize, labelled: &[u16]) -> u64 {
    let own_starts = u32x16::load_array(simd, read_lanes(starts, first as u32));
    let ends = u32x16::load_array(simd, read_lanes(starts, first as u32 + 1));
    let stacked = ends.simd_gt(own_starts + 1).to_bitmask();
    if stacked != u64::from(u16::MAX) {
        return stacked;
    }
    let storeys = starts[first + 1] - starts[first];
    let labels = &labelled[starts[first] as usize..starts[first + LANES] as usize];
    let are_alike = ends.simd_eq(own_starts + storeys).all_true()
        && labels[storeys as usize..] == labels[..labels.len() - storeys as usize];
    if are_alike { 1 } else { stacked }
}

pub(super) fn regions_in(stack: &[u16]) -> impl Iterator<Item = usize> {
    stack.iter().filter(|&&label| is_region(label)).map(|&label| label.into())
}

/// Whether two ascending lists of stack numbers have one in common.
pub(super) fn share_a_stack(one: &[u32], other: &[u32]) -> bool {
    let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
    few.iter().any(|number| many.binary_search(number).is_ok())
}
