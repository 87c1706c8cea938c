//! Cuts regions along a grid of squares, so that their polygons come out smaller.

use alloc::vec::Vec;

use super::{BORDER, is_region};
use crate::CompactHeightfield;
use crate::lattice::STEPS;

impl CompactHeightfield {
    /// Gives a new region to each connected part that one of the `regions`, which are sorted, has in
    /// a square of `side` cells. Region 0 stands for all. Returns whether there were enough ids; if
    /// not, nothing changes.
    pub(crate) fn cut_regions(&mut self, regions: &[u16], side: usize) -> bool {
        let (old_max, border) = (self.max_region, self.border_size as i32);
        let is_due = |region: u16| {
            is_region(region)
                && region <= old_max
                && (regions.first() == Some(&0) || regions.binary_search(&region).is_ok())
        };
        let square = |cell: [i32; 2]| cell.map(|at| (at - border).div_euclid(side as i32));
        let (mut labels, mut last, mut pending) = (self.spans.regions.clone(), old_max, Vec::new());
        for (x, z) in (0..self.height()).flat_map(|z| (0..self.width()).map(move |x| (x, z))) {
            for first in self.cell(x, z) {
                let (region, home) = (labels[first], [x as i32, z as i32]);
                if !is_due(region) {
                    continue;
                } else if last == BORDER - 2 {
                    return false;
                }
                last += 1;
                labels[first] = last;
                pending.push((first, home));
                while let Some((span, [x, z])) = pending.pop() {
                    for (next, [dx, dz]) in self.spans.links[span].into_iter().zip(STEPS) {
                        let (next, cell) = (next as usize, [x + dx, z + dz]);
                        if labels[next] == region && square(cell) == square(home) {
                            labels[next] = last;
                            pending.push((next, cell));
                        }
                    }
                }
            }
        }
        (self.spans.regions, self.max_region) = (labels, last);
        true
    }
}
