//! One step of the watershed: every open span takes a label from beside it, all at once.
//!
//! The spans first pick from what the steps before have written, and only then write what they
//! picked. So their order does not matter.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use crate::buffer::resize;
use crate::compact::Spans;

/// A span's label in the low half, and in the high half how many steps that label has spread.
pub(super) type Claim = u32;
const STEP: Claim = 1 << 16;
const LABEL: Claim = STEP - 1;
/// More steps than any: no label, or with one of the border, which does not spread.
pub(super) const IDLE: Claim = !LABEL;

/// Links are fetched for this many spans before any is used, so that their cache misses overlap.
const FETCH: usize = 64;

/// A span that has got a label in this step.
#[derive(Clone, Copy, Default)]
struct Win {
    span: u32,
    claim: Claim,
}

/// Where the labels are spreading.
#[derive(Default)]
pub(super) struct Front {
    /// The uncovered spans that may still lack a label.
    pub(super) open: Vec<u32>,
    wins: Vec<Win>,
}

impl Front {
    /// Returns whether any span got a label. Unless `ON_EDGE`, no open span lies beside another area.
    pub(super) fn step<const ON_EDGE: bool>(
        &mut self,
        spans: &Spans,
        claims: &mut [Claim],
    ) -> bool {
        let win_count = self.pick::<ON_EDGE>(spans, claims);
        for &Win { span, claim } in &self.wins[..win_count] {
            claims[span as usize] = if claim < IDLE - STEP { claim + STEP } else { claim };
        }
        win_count > 0
    }

    /// Picks for each open span the claim beside it that has come the least far. Returns how many
    /// found one, and leaves the others open.
    fn pick<const ON_EDGE: bool>(&mut self, spans: &Spans, claims: &[Claim]) -> usize {
        if self.wins.len() < self.open.len() {
            resize(&mut self.wins, self.open.len());
        }
        let (links, open) = (&spans.links[..], &mut self.open[..]);
        let (areas, claims) = (&spans.areas[..links.len()], &claims[..links.len()]);
        let wins = &mut self.wins[..open.len()];
        let (mut still_open, mut win_count, mut fetched) = (0, 0, [[0; 4]; FETCH]);
        for first in (0..open.len()).step_by(FETCH) {
            let fetched = &mut fetched[..FETCH.min(open.len() - first)];
            for (sides, &span) in fetched.iter_mut().zip(&open[first..]) {
                *sides = links[span as usize];
            }
            for (at, sides) in (first..).zip(&*fetched) {
                let span = open[at];
                let mut best = IDLE;
                for side in sides.map(|side| side as usize) {
                    let foreign = ON_EDGE && areas[side] != areas[span as usize];
                    let claim = select_unpredictable(foreign, IDLE, claims[side]);
                    best = select_unpredictable(claim | LABEL < best, claim, best);
                }
                // Writing to both lists and advancing one spares a branch that is close to random.
                let waits = claims[span as usize] == IDLE;
                (open[still_open], wins[win_count]) = (span, Win { span, claim: best });
                still_open += usize::from(waits & (best == IDLE));
                win_count += usize::from(waits & (best != IDLE));
            }
        }
        self.open.truncate(still_open);
        win_count
    }
}
