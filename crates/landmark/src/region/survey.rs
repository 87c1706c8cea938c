//! Labelled spans in; how large each label is, and which lie round it, above it and below it, out.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::stacks::{regions_in, stacks};
use super::{BORDER, is_region};
use crate::compact::{LANES, read_lanes, set_bits};
use crate::heightfield::simd_level;
use crate::lattice::NEG_X;
use crate::parallel::{map, map_parts, ranges};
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
        (region.size, region.overlaps) = (0, false);
        region.ring.clear();
        region.stacks.clear();
        region.seen_by.clear();
    }
    count_spans_and_stacks(ctx, field, regions);
    map_parts(regions, field.parts(ctx), |_, regions| {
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

fn count_spans_and_stacks(ctx: &RecastContext, field: &CompactHeightfield, regions: &mut [Region]) {
    let (labelled, label_count) = (&field.spans.regions, regions.len());
    let bands = map(ranges(field.height(), field.packet_parts(ctx)), |rows| {
        let spans = field.rows(rows.clone());
        let tallies = dispatch!(simd_level(), simd => tally(simd, labelled, spans, label_count));
        (tallies, stacks(field, labelled, rows))
    });
    let mut numbers = 0..;
    for (tallies, stacks) in bands {
        for (region, tally) in regions.iter_mut().zip(tallies) {
            region.first_span = if region.size == 0 { tally.first_span } else { region.first_span };
            region.size += tally.size;
        }
        for (stack, number) in stacks.into_iter().zip(&mut numbers) {
            for label in regions_in(stack) {
                regions[label].overlaps |= regions[label].stacks.last() == Some(&number);
                regions[label].stacks.push(number);
            }
        }
    }
}

/// How many spans a label has, and the first of them.
#[derive(Clone, Copy)]
struct Tally {
    size: usize,
    first_span: usize,
}

/// By label. It goes from one change of label to the next.
#[inline(always)]
fn tally<S: Simd>(
    simd: S,
    labelled: &[u16],
    spans: Range<usize>,
    label_count: usize,
) -> Vec<Tally> {
    let mut tallies = alloc::vec![Tally { size: 0, first_span: usize::MAX }; label_count];
    let mut run_start = spans.start;
    let mut end_run = |end: usize| {
        // Label 0 takes those of the border too, and is cleared at the end.
        let label = labelled[end - 1];
        let tally = &mut tallies[usize::from(if label < BORDER { label } else { 0 })];
        tally.size += end - run_start;
        tally.first_span = tally.first_span.min(core::mem::replace(&mut run_start, end));
    };
    for first in (spans.start + 1..spans.end).step_by(64) {
        let mut changes = 0;
        for offset in (0..64).step_by(LANES) {
            let own = u16x16::load_array(simd, read_lanes(labelled, (first + offset) as u32));
            let before =
                u16x16::load_array(simd, read_lanes(labelled, (first + offset - 1) as u32));
            changes |= own.simd_ne(before).to_bitmask() << offset;
        }
        changes &= u64::MAX >> (first + 64).saturating_sub(spans.end);
        set_bits(changes).for_each(|lane| end_run(first + lane));
    }
    if !spans.is_empty() {
        end_run(spans.end);
    }
    tallies[0].size = 0;
    tallies
}

impl Region {
    /// A region's first span has none of it towards -x, so its outline starts there.
    fn trace_ring(&mut self, field: &CompactHeightfield) {
        let (spans, first) = (&field.spans, self.first_span);
        let label = spans.regions[first];
        field.walk_edge((first, NEG_X), |span, dir| {
            let beside = spans.regions[spans.links[span][dir] as usize];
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
