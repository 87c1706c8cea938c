//! Joins swept regions into layers: as many as touch, so long as none lies above another.

use alloc::vec::Vec;
use core::ops::Range;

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
    /// The labels above and below it.
    pub(crate) stacked: Vec<u16>,
}

/// A [`Patch`] for each label.
pub(crate) struct RegionGraph(pub(crate) Vec<Patch>);

impl RegionGraph {
    pub(crate) fn new(field: &CompactHeightfield, labelled: &[u16], labels: usize) -> Self {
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
        for [lower, upper] in stacked_pairs(field, labelled, 0..field.height()) {
            if lower != upper {
                add_new(&mut patches[usize::from(lower)].stacked, upper);
                add_new(&mut patches[usize::from(upper)].stacked, lower);
            }
        }
        Self(patches)
    }

    /// Groups the labels breadth first, each group named by its first label. A patch joins if
    /// `fits(first, patch)` and, with `flat`, if it lies over no member.
    fn spread(&self, flat: bool, fits: impl Fn(&Patch, &Patch) -> bool) -> Vec<u16> {
        let (mut groups, mut barred_from) =
            (alloc::vec![0; self.0.len()], alloc::vec![0; self.0.len()]);
        let mut members = Vec::new();
        for first in 1..self.0.len() {
            let mut admit = |label: usize, members: &mut Vec<usize>| {
                let patch = &self.0[label];
                if groups[label] == 0 && barred_from[label] != first && fits(&self.0[first], patch)
                {
                    groups[label] = first as u16;
                    members.push(label);
                    patch
                        .stacked
                        .iter()
                        .filter(|_| flat)
                        .for_each(|&other| barred_from[usize::from(other)] = first);
                }
            };
            members.clear();
            admit(first, &mut members);
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                self.0[member].beside.iter().for_each(|&beside| admit(beside.into(), &mut members));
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
    for (patch, &island) in graph.0.iter().zip(&islands) {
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

/// Each two regions that share a column in `rows`, the lower one first, some of them repeatedly.
pub(super) fn stacked_pairs(
    field: &CompactHeightfield,
    labelled: &[u16],
    rows: Range<usize>,
) -> Vec<[u16; 2]> {
    let (mut pairs, mut previous): (_, &[u16]) = (Vec::new(), &[]);
    // A small table of the pairs seen lately keeps the list about as long as there are pairs.
    let mut recent = [[0; 2]; 256];
    for column in field.stacks(rows).map(|spans| &labelled[spans]) {
        // Most columns repeat the one before them.
        if column.iter().eq(core::mem::replace(&mut previous, column)) {
            continue;
        }
        for (at, &lower) in column.iter().enumerate().filter(|&(_, &label)| is_region(label)) {
            for &upper in column[at + 1..].iter().filter(|&&label| is_region(label)) {
                let slot = &mut recent[usize::from((lower.wrapping_mul(31) ^ upper) as u8)];
                if core::mem::replace(slot, [lower, upper]) != [lower, upper] {
                    pairs.push([lower, upper]);
                }
            }
        }
    }
    pairs
}

pub(crate) fn add_new(labels: &mut Vec<u16>, label: u16) {
    if !labels.contains(&label) {
        labels.push(label);
    }
}
