//! Labelled spans in; how large each label is, and which lie round it, above it and below it, out.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::rings::SPANS_PER_WALKER;
use super::stacks::{regions_in, stacks};
use super::{BORDER, SpanSide, is_region};
use crate::compact::{LANES, read_lanes, set_bits};
use crate::lattice::NEG_X;
use crate::parallel::map_parts;
use crate::simd::simd_level;
use crate::{CompactHeightfield, RecastContext};

#[derive(Default)]
pub(super) struct Region {
    first_span: usize,
    pub(super) size: usize,
    pub(super) area: u8,
    /// Whether it lies over itself.
    pub(super) overlaps: bool,
    /// The labels along its outline, in order; 0 for a wall.
    pub(super) ring: Vec<u16>,
    /// The numbers of the stacks that it is in, in ascending order.
    pub(super) stacks: Vec<u32>,
    /// The regions whose ring may hold this one. With these, a join updates only what it affects.
    pub(super) seen_by: Vec<u16>,
}

/// Fills `regions`, by label, from the labels in the regions of `field`.
pub(super) fn survey(ctx: &RecastContext, field: &CompactHeightfield, regions: &mut [Region]) {
    for region in &mut *regions {
        (region.size, region.first_span, region.overlaps) = (0, usize::MAX, false);
        region.ring.clear();
        region.stacks.clear();
        region.seen_by.clear();
    }
    dispatch!(simd_level(), simd => count_spans(simd, &field.spans.regions, regions));
    list_stacks(field, regions);
    map_parts(regions, ctx.parts(field.len(), SPANS_PER_WALKER), |_, regions| {
        for region in regions.iter_mut().filter(|region| region.size > 0) {
            region.trace_ring(field);
        }
    });
    for label in 0..regions.len() {
        let ring = core::mem::take(&mut regions[label].ring);
        for &beside in ring.iter().filter(|&&beside| is_region(beside)) {
            regions[usize::from(beside)].seen_by.push(label as u16);
        }
        regions[label].ring = ring;
    }
}

/// Goes from one change of label to the next.
#[inline(always)]
fn count_spans<S: Simd>(simd: S, labelled: &[u16], regions: &mut [Region]) {
    const GROUP: usize = u64::BITS as usize;
    let mut run_start = 0;
    let mut end_run = |end: usize| {
        // Label 0 takes the spans of the border too, which spares a branch.
        let label = labelled[run_start];
        let region = &mut regions[usize::from(if label < BORDER { label } else { 0 })];
        region.size += end - run_start;
        region.first_span = region.first_span.min(core::mem::replace(&mut run_start, end));
    };
    for first in (1..labelled.len()).step_by(GROUP) {
        let mut changes = 0;
        for offset in (0..GROUP).step_by(LANES) {
            let span = (first + offset) as u32;
            let own = u16x16::load_array(simd, read_lanes(labelled, span));
            let before = u16x16::load_array(simd, read_lanes(labelled, span - 1));
            changes |= own.simd_ne(before).to_bitmask() << offset;
        }
        changes &= u64::MAX >> (first + GROUP).saturating_sub(labelled.len());
        set_bits(changes).for_each(|lane| end_run(first + lane));
    }
    end_run(labelled.len());
    regions[0].size = 0;
}

fn list_stacks(field: &CompactHeightfield, regions: &mut [Region]) {
    for (stack, number) in stacks(field, &field.spans.regions).into_iter().zip(0..) {
        for label in regions_in(stack) {
            regions[label].overlaps |= regions[label].stacks.last() == Some(&number);
            regions[label].stacks.push(number);
        }
    }
}

impl Region {
    /// A region's first span has none of it towards -x, so its outline starts there.
    fn trace_ring(&mut self, field: &CompactHeightfield) {
        let (spans, first) = (&field.spans, self.first_span);
        let label = spans.regions[first];
        field.walk_edge(SpanSide { span: first as u32, dir: NEG_X }, |_, across| {
            let beside = spans.regions[across as usize];
            if beside != label && self.ring.last() != Some(&beside) {
                self.ring.push(beside);
            }
            beside != label
        });
        close(&mut self.ring);
        self.area = spans.areas[first];
    }
}

/// Removes each label that repeats the one beside it, round the end too.
pub(super) fn close(ring: &mut Vec<u16>) {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
}
