//! Joins swept regions into layers: as many as touch, so long as none lies above another.

use alloc::vec::Vec;

use super::stacks::{regions_in, stacks};
use super::{BORDER, is_region};
use crate::CompactHeightfield;

/// The lowest and the highest of some floors.
#[derive(Clone, Copy)]
pub(crate) struct FloorRange {
    pub(crate) low: u16,
    pub(crate) high: u16,
}

impl FloorRange {
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// Of no floors.
impl Default for FloorRange {
    fn default() -> Self {
        Self { low: u16::MAX, high: 0 }
    }
}

/// What a sweep's label covers and what it meets.
#[derive(Clone, Default)]
pub(crate) struct SweptRegion {
    size: usize,
    area: u8,
    reaches_border: bool,
    pub(crate) heights: FloorRange,
    /// The labels beside it, in the order that the spans meet them.
    pub(crate) beside: Vec<u16>,
    /// The numbers of the stacks that it is in.
    stacks: Vec<u32>,
}

/// How the labels of a sweep lie to each other.
pub(crate) struct RegionGraph<'a> {
    /// By label.
    pub(crate) regions: Vec<SweptRegion>,
    stacks: Vec<&'a [u16]>,
}

impl<'a> RegionGraph<'a> {
    pub(crate) fn new(field: &CompactHeightfield, labelled: &'a [u16], labels: usize) -> Self {
        let mut regions = alloc::vec![SweptRegion::default(); labels];
        for (span, &label) in labelled.iter().enumerate().filter(|&(_, &label)| is_region(label)) {
            let (region, floor) = (&mut regions[usize::from(label)], field.floor(span));
            region.size += 1;
            region.area = field.spans.areas[span];
            region.heights = region.heights.union(FloorRange { low: floor, high: floor });
            for beside in field.spans.links[span].map(|side| labelled[side as usize]) {
                region.reaches_border |= beside & BORDER != 0;
                if beside != label && is_region(beside) {
                    add_new(&mut region.beside, beside);
                }
            }
        }
        let stacks = stacks(field, labelled);
        for (stack, number) in stacks.iter().zip(0..) {
            regions_in(stack).for_each(|label| regions[label].stacks.push(number));
        }
        Self { regions, stacks }
    }

    /// The labels above and below `label`.
    pub(crate) fn stacked_with(&self, label: u16) -> Vec<u16> {
        let stacks = self.regions[usize::from(label)].stacks.iter();
        let labels = stacks.flat_map(|&number| regions_in(self.stacks[number as usize]));
        let mut others: Vec<u16> = labels.map(|other| other as u16).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|&other| other != label);
        others
    }

    /// Groups the labels breadth first, each group named by its first label. A region joins if
    /// `fits(first, region)` and, with `flat`, if it lies over no member.
    fn groups(&self, flat: bool, fits: impl Fn(&SweptRegion, &SweptRegion) -> bool) -> Vec<u16> {
        let regions = &self.regions;
        // For each stack, the last group that has taken one of its labels.
        let (mut groups, mut taken_by) =
            (alloc::vec![0; regions.len()], alloc::vec![0; self.stacks.len()]);
        let mut members = Vec::new();
        for first in 1..regions.len() {
            let mut admit = |label: usize, members: &mut Vec<usize>| {
                let region = &regions[label];
                let stacks = region.stacks.iter().filter(|_| flat).map(|&number| number as usize);
                if groups[label] == 0
                    && stacks.clone().all(|stack| taken_by[stack] != first)
                    && fits(&regions[first], region)
                {
                    groups[label] = first as u16;
                    members.push(label);
                    stacks.for_each(|stack| taken_by[stack] = first);
                }
            };
            members.clear();
            admit(first, &mut members);
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                regions[member]
                    .beside
                    .iter()
                    .for_each(|&beside| admit(beside.into(), &mut members));
                next += 1;
            }
        }
        groups
    }
}

/// The layer of each label in the regions of `field`; 0 for those that are dropped.
pub(super) fn group(field: &CompactHeightfield, labels: usize, min_size: i32) -> Vec<u16> {
    let graph = RegionGraph::new(field, &field.spans.regions, labels);
    let quirks = field.frame.quirks;
    let mut layers = graph.groups(true, |first, region| {
        quirks.joins_layers_across_areas() || first.area == region.area
    });
    let islands =
        if quirks.drops_small_layers() { layers.clone() } else { graph.groups(false, |_, _| true) };
    let mut sizes = alloc::vec![0i64; labels];
    for (region, &island) in graph.regions.iter().zip(&islands) {
        sizes[usize::from(island)] +=
            if region.reaches_border { i32::MAX.into() } else { region.size as i64 };
    }
    for (layer, &island) in layers.iter_mut().zip(&islands) {
        if (1..min_size.into()).contains(&sizes[usize::from(island)]) {
            *layer = 0;
        }
    }
    layers
}

pub(crate) fn add_new(labels: &mut Vec<u16>, label: u16) {
    if !labels.contains(&label) {
        labels.push(label);
    }
}
