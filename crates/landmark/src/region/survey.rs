//! Finds out how large each label is, and which labels lie round it, above it and below it.

use alloc::vec::Vec;
use core::ops::Range;

use super::is_region;
use super::stacks::{regions_in, stacks};
use crate::lattice::NEG_X;
use crate::parallel::{map, map_parts};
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
    let (labelled, labels) = (&field.spans.regions, regions.len());
    let bands = map(field.bands(ctx), |rows| {
        (count(labelled, field.rows(rows.clone()), labels), stacks(field, labelled, rows))
    });
    let mut numbers = 0..;
    for (counts, stacks) in bands {
        for (region, [size, first_span]) in regions.iter_mut().zip(counts) {
            region.first_span = if region.size == 0 { first_span } else { region.first_span };
            region.size += size;
        }
        for (stack, number) in stacks.into_iter().zip(&mut numbers) {
            for label in regions_in(stack) {
                regions[label].overlaps |= regions[label].stacks.last() == Some(&number);
                regions[label].stacks.push(number);
            }
        }
    }
    map_parts(regions, field.parts(ctx), |_, regions| {
        regions
            .iter_mut()
            .filter(|region| region.size > 0)
            .for_each(|region| region.trace_ring(field));
    });
    for label in 0..labels {
        let ring = core::mem::take(&mut regions[label].ring);
        ring.iter()
            .filter(|&&beside| is_region(beside))
            .for_each(|&beside| regions[usize::from(beside)].seen_by.push(label as u16));
        regions[label].ring = ring;
    }
}

/// How many of `spans` each label has, and the first of them.
fn count(labelled: &[u16], spans: Range<usize>, labels: usize) -> Vec<[usize; 2]> {
    let (mut counts, mut span) = (alloc::vec![[0; 2]; labels], spans.start);
    for run in labelled[spans].chunk_by(|a, b| a == b) {
        if is_region(run[0]) {
            let [size, first] = &mut counts[usize::from(run[0])];
            *first = if *size == 0 { span } else { *first };
            *size += run.len();
        }
        span += run.len();
    }
    counts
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
