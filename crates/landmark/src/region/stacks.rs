//! Which regions lie above each other.
//!
//! A stack is the labels of a column that has several. Two regions overlap if they are in one stack.
//! Listing each region's stacks, and not the pairs in them, keeps the work linear in the storeys.

use alloc::vec::Vec;
use core::ops::Range;

use super::is_region;
use crate::CompactHeightfield;

/// The stacks in `rows` that hold two regions or more, with few repeats.
pub(super) fn stacks<'a>(
    field: &CompactHeightfield,
    labelled: &'a [u16],
    rows: Range<usize>,
) -> Vec<&'a [u16]> {
    let (mut stacks, mut previous): (_, &[u16]) = (Vec::new(), &[]);
    let mut recent: [&[u16]; 256] = [&[]; 256];
    for stack in field.stacks(rows).map(|spans| &labelled[spans]) {
        // Most columns repeat the one before them.
        if stack.iter().eq(core::mem::replace(&mut previous, stack))
            || regions_in(stack).nth(1).is_none()
        {
            continue;
        }
        let hash = stack.iter().fold(0u16, |hash, &label| hash.wrapping_mul(31) ^ label);
        if !stack.iter().eq(core::mem::replace(&mut recent[usize::from(hash as u8)], stack)) {
            stacks.push(stack);
        }
    }
    stacks
}

pub(super) fn regions_in(stack: &[u16]) -> impl Iterator<Item = usize> {
    stack.iter().filter(|&&label| is_region(label)).map(|&label| label.into())
}

/// Whether two ascending lists of stack numbers have one in common.
pub(super) fn share_a_stack(one: &[u32], other: &[u32]) -> bool {
    let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
    few.iter().any(|number| many.binary_search(number).is_ok())
}
