//! Labels in, groups of labels out: drops small islands, and joins small regions to their neighbours.
//!
//! Each region knows the ring of regions round it. Two may join if they touch along one stretch
//! only and neither lies above the other, so that the result still has one outline.

use alloc::vec::Vec;

use super::stacks::share_a_stack;
use super::survey::{Region, close, survey};
use super::{BORDER, is_region};
use crate::{CompactHeightfield, RecastContext};

/// The limits on regions, in spans.
#[derive(Clone, Copy)]
pub(crate) struct RegionSizes {
    /// A smaller island is dropped.
    min_island: usize,
    /// A region of up to this size joins a neighbour where it can.
    merge_up_to: usize,
}

impl RegionSizes {
    pub(crate) fn new(min_region_area: i32, merge_region_area: i32) -> Self {
        Self {
            min_island: min_region_area.max(0) as usize,
            merge_up_to: merge_region_area.max(0) as usize,
        }
    }
}

#[derive(Default)]
pub(super) struct Merger {
    regions: Vec<Region>,
    /// The label that each has joined, or itself, or 0 if it is dropped.
    groups: Vec<u16>,
}

impl Merger {
    /// Finds out how the labels in the regions of `field` lie to each other.
    pub(super) fn survey(
        &mut self,
        ctx: &RecastContext,
        field: &CompactHeightfield,
        labels: usize,
    ) {
        self.groups.clear();
        self.groups.extend((0..labels).map(|label| label as u16));
        self.regions.resize_with(labels.max(self.regions.len()), Region::default);
        survey(ctx, field, &mut self.regions[..labels]);
    }

    /// Whether a surveyed label lies over itself.
    pub(super) fn overlaps(&self, label: u16) -> bool {
        is_region(label) && self.regions[usize::from(label)].overlaps
    }

    pub(super) fn has_overlaps(&self) -> bool {
        self.regions[..self.groups.len()].iter().any(|region| region.overlaps)
    }

    /// The group of each surveyed label.
    pub(super) fn group(&mut self, sizes: RegionSizes) -> &[u16] {
        self.drop_islands(sizes.min_island);
        while self.join_all(sizes.merge_up_to) {}
        for label in 0..self.groups.len() {
            self.groups[label] = self.group_of(label as u16);
        }
        &self.groups
    }

    /// An island that reaches the border may go on in the next tile, so it stays.
    fn drop_islands(&mut self, min_size: usize) {
        let (mut seen, mut island) = (alloc::vec![false; self.groups.len()], Vec::new());
        for first in 1..self.groups.len() {
            if self.regions[first].size == 0 || core::mem::replace(&mut seen[first], true) {
                continue;
            }
            island.clear();
            island.push(first);
            let (mut size, mut reaches_border, mut next) = (0, false, 0);
            while let Some(region) = island.get(next).map(|&label| &self.regions[label]) {
                size += region.size;
                for &beside in &region.ring {
                    reaches_border |= beside & BORDER != 0;
                    if is_region(beside)
                        && !core::mem::replace(&mut seen[usize::from(beside)], true)
                    {
                        island.push(beside.into());
                    }
                }
                next += 1;
            }
            if size < min_size && !reaches_border {
                for &label in &island {
                    (self.regions[label].size, self.groups[label]) = (0, 0);
                }
            }
        }
    }

    /// One round in which each small or landlocked region joins its smallest fitting neighbour.
    fn join_all(&mut self, merge_size: usize) -> bool {
        let mut joined = false;
        for label in 1..self.groups.len() as u16 {
            let region = &self.regions[usize::from(label)];
            if region.size == 0
                || region.overlaps
                || (region.size > merge_size && region.ring.contains(&0))
            {
                continue;
            }
            let size_of = |label: u16| self.regions[usize::from(label)].size;
            let mut smallest = None;
            for &beside in region.ring.iter().filter(|&&beside| is_region(beside)) {
                let sizes = 1..smallest.map_or(usize::MAX, size_of);
                if sizes.contains(&size_of(beside)) && self.can_join(label, beside) {
                    smallest = Some(beside);
                }
            }
            joined |= smallest.is_some_and(|target| self.join(label, target));
        }
        joined
    }

    fn can_join(&self, a: u16, b: u16) -> bool {
        let (first, second) = (&self.regions[usize::from(a)], &self.regions[usize::from(b)]);
        let touches_twice = |region: &Region, other: u16| {
            region.ring.iter().filter(|&&beside| beside == other).count() > 1
        };
        first.area == second.area
            && !second.overlaps
            && !touches_twice(first, b)
            && !touches_twice(second, a)
            && !share_a_stack(&first.stacks, &second.stacks)
    }

    /// Fails if `label` lies in a hole of `target`, where the target's ring does not see it.
    fn join(&mut self, label: u16, target: u16) -> bool {
        let Ok([from, into]) = self.regions.get_disjoint_mut([label, target].map(usize::from))
        else {
            return false;
        };
        let place =
            |region: &Region, other: u16| region.ring.iter().position(|&beside| beside == other);
        let (Some(in_target), Some(in_own)) = (place(into, label), place(from, target)) else {
            return false;
        };
        for (ring, shared) in [(&mut into.ring, in_target), (&mut from.ring, in_own)] {
            ring.rotate_left(shared + 1);
            ring.pop();
        }
        into.ring.append(&mut from.ring);
        close(&mut into.ring);
        into.stacks.append(&mut from.stacks);
        into.stacks.sort();
        into.size += core::mem::take(&mut from.size);
        self.groups[usize::from(label)] = target;
        self.rename_in_rings(label, target);
        true
    }

    fn rename_in_rings(&mut self, label: u16, target: u16) {
        while let Some(watcher) = self.regions[usize::from(label)].seen_by.pop() {
            let watcher = self.group_of(watcher);
            let ring = &mut self.regions[usize::from(watcher)].ring;
            if ring.contains(&label) {
                ring.iter_mut()
                    .filter(|beside| **beside == label)
                    .for_each(|beside| *beside = target);
                close(ring);
                self.regions[usize::from(target)].seen_by.push(watcher);
            }
        }
    }

    fn group_of(&self, mut label: u16) -> u16 {
        while self.groups[usize::from(label)] != label {
            label = self.groups[usize::from(label)];
        }
        label
    }
}
