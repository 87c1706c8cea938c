//! Joins swept regions into layers: as many as touch, so long as none lies above another.

use alloc::vec::Vec;

use super::stacks::{regions_in, stacks};
use super::{BORDER, is_region};
use crate::CompactHeightfield;

/// What a sweep's label covers and what it meets.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    size: usize,
    area: u8,
    reaches_border: bool,
    /// Its lowest and highest floor.
    pub(crate) heights: [u16; 2],
    /// The labels beside it, in the order that the spans meet them.
    pub(crate) beside: Vec<u16>,
    /// The numbers of the stacks that it is in.
    stacks: Vec<u32>,
}

/// How the labels of a sweep lie to each other.
pub(crate) struct RegionGraph<'a> {
    /// By label.
    pub(crate) patches: Vec<Patch>,
    stacks: Vec<&'a [u16]>,
}

impl<'a> RegionGraph<'a> {
    pub(crate) fn new(field: &CompactHeightfield, labelled: &'a [u16], labels: usize) -> Self {
        let mut patches = alloc::vec![Patch { heights: [u16::MAX, 0], ..Patch::default() }; labels];
        for (span, &label) in labelled.iter().enumerate().filter(|&(_, &label)| is_region(label)) {
            let (patch, floor) = (&mut patches[usize::from(label)], field.floor(span));
            patch.size += 1;
            patch.area = field.spans.areas[span];
            patch.heights = [patch.heights[0].min(floor), patch.heights[1].max(floor)];
            for beside in field.spans.links[span].map(|side| labelled[side as usize]) {
                patch.reaches_border |= beside & BORDER != 0;
                if beside != label && is_region(beside) {
                    add_new(&mut patch.beside, beside);
                }
            }
        }
        let stacks = stacks(field, labelled);
        for (stack, number) in stacks.iter().zip(0..) {
            regions_in(stack).for_each(|label| patches[label].stacks.push(number));
        }
        Self { patches, stacks }
    }

    /// The labels above and below `label`.
    pub(crate) fn stacked_with(&self, label: u16) -> Vec<u16> {
        let stacks = self.patches[usize::from(label)].stacks.iter();
        let labels = stacks.flat_map(|&number| regions_in(self.stacks[number as usize]));
        let mut others: Vec<u16> = labels.map(|other| other as u16).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|&other| other != label);
        others
    }

    /// Groups the labels breadth first, each group named by its first label. A patch joins if
    /// `fits(first, patch)` and, with `flat`, if it lies over no member.
    fn spread(&self, flat: bool, fits: impl Fn(&Patch, &Patch) -> bool) -> Vec<u16> {
        let patches = &self.patches;
        // For each stack, the last group that has taken one of its labels.
        let (mut groups, mut taken_by) =
            (alloc::vec![0; patches.len()], alloc::vec![0; self.stacks.len()]);
        let mut members = Vec::new();
        for first in 1..patches.len() {
            let mut admit = |label: usize, members: &mut Vec<usize>| {
                let patch = &patches[label];
                let stacks = patch.stacks.iter().filter(|_| flat).map(|&number| number as usize);
                if groups[label] == 0
                    && stacks.clone().all(|stack| taken_by[stack] != first)
                    && fits(&patches[first], patch)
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
                patches[member]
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
    let mut layers = graph.spread(true, |first, patch| {
        quirks.joins_layers_across_areas() || first.area == patch.area
    });
    let islands =
        if quirks.drops_small_layers() { layers.clone() } else { graph.spread(false, |_, _| true) };
    let mut sizes = alloc::vec![0i64; labels];
    for (patch, &island) in graph.patches.iter().zip(&islands) {
        sizes[usize::from(island)] +=
            if patch.reaches_border { i32::MAX.into() } else { patch.size as i64 };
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
