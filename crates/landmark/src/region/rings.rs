//! Walks round the edge of a region.

use crate::CompactHeightfield;
use crate::lattice::{turn, turn_back};

/// Recast gives up on an outline after this many steps.
const RECAST_STEPS: usize = 39_999;

impl CompactHeightfield {
    /// Follows the edge that starts at side `dir` of `span`, with the region on the right hand.
    ///
    /// `on_edge` says whether a side of a span is part of the edge; where not, the walk crosses it.
    #[inline(always)]
    pub(crate) fn walk_edge(
        &self,
        start: (usize, usize),
        mut on_edge: impl FnMut(usize, usize) -> bool,
    ) {
        let (mut span, mut dir) = start;
        let gives_up = self.frame.quirks.abandons_long_outlines();
        for _ in 0..if gives_up { RECAST_STEPS } else { usize::MAX } {
            (span, dir) = match on_edge(span, dir) {
                true => (span, turn(dir)),
                false => (self.spans.links[span][dir] as usize, turn_back(dir)),
            };
            if (span, dir) == start || span == 0 {
                return;
            }
        }
    }
}
