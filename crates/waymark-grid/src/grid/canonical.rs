//! Which steps a search can skip (canonical orderings: Sturtevant and Rabin, IJCAI 2016).
//!
//! Where the 27 cells around one are alike, a step into it and a step out of it can be replaced by
//! a cheaper pair, or swapped at the same cost, unless the second continues the first along some of
//! its axes. So of a cell's cheapest paths, the one with the shortest last step is never skipped,
//! and on open ground a search looks at each cell about once, instead of 8 or 26 times.

use super::directions::{ALL, HERE, LEVEL, SPANS, VERTICAL};

/// The step by which a search came to a cell.
#[derive(Debug, Clone, Copy)]
pub struct Arrival(pub(super) u8);

impl Arrival {
    pub(crate) const UNKNOWN: Self = Self(13);
}

/// For each arrival, the steps that are worth trying next, of those in `steps`.
pub(super) const fn continuations(steps: u32) -> [u32; 32] {
    let (mut table, mut bit) = ([ALL; 32], 0);
    while bit < 27 {
        if 1 << bit != HERE {
            // A change of layer cannot be part of a diagonal there, so it counts as the shortest step.
            let may_change_layer = steps == LEVEL | VERTICAL && 1 << bit & LEVEL != 0;
            table[bit] = SPANS[bit] | if may_change_layer { VERTICAL } else { 0 };
        }
        bit += 1;
    }
    table
}
