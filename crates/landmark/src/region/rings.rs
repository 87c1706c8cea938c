//! Walks round the edge of a region, one side of a cell at a time.

use crate::CompactHeightfield;
use crate::compact::NONE;
use crate::lattice::{turn, turn_back};

/// Recast gives up on an outline after this many steps.
const RECAST_STEPS: usize = 39_999;

/// Walks gain from threads only where they wait for memory: in a grid with this many spans a thread.
pub(crate) const SPANS_PER_WALKER: usize = 1 << 16;

/// The side of a span in one direction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SpanSide {
    pub(crate) span: u32,
    pub(crate) dir: usize,
}

impl CompactHeightfield {
    /// Follows the edge that starts at `start`, with the region on the right hand.
    ///
    /// `on_edge` gets a side and the span across it, and says whether that side is part of the edge;
    /// where not, the walk crosses it.
    #[inline(always)]
    pub(crate) fn walk_edge(
        &self,
        start: SpanSide,
        mut on_edge: impl FnMut(SpanSide, u32) -> bool,
    ) {
        let gives_up = self.frame.quirks.abandons_long_outlines();
        let (mut here, mut sides) = (start, self.spans.links[start.span as usize]);
        for _ in 0..if gives_up { RECAST_STEPS } else { usize::MAX } {
            let across = sides[here.dir];
            if on_edge(here, across) {
                here.dir = turn(here.dir);
            } else {
                here = SpanSide { span: across, dir: turn_back(here.dir) };
                sides = self.spans.links[across as usize];
            }
            if here == start || here.span == NONE {
                return;
            }
        }
    }
}
