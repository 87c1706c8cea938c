//! One step of the watershed: every open span takes a label from beside it, all at once.
//!
//! A step reads only what the steps before it wrote, so bands of spans can take it on threads of
//! their own.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::levels::SpansByLevel;
use crate::NULL_AREA;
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

/// One thread's share of the spans. Aligned so that two bands share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Band {
    first_span: usize,
    pub(super) by_level: SpansByLevel,
    /// The uncovered spans that may still lack a label.
    open: Vec<u32>,
    /// Only the first `win_count` are of this step.
    wins: Vec<Win>,
    win_count: usize,
}

impl Band {
    /// Takes the spans from `first_span` on, and gives them their first `claims`.
    ///
    /// `labels` comes with those of the border, and is used up. A span's level is half its distance,
    /// and below `level_count`.
    pub(super) fn start(
        &mut self,
        spans: &Spans,
        first_span: usize,
        labels: &mut [u16],
        claims: &mut [Claim],
        level_count: u16,
    ) {
        for (claim, &label) in claims.iter_mut().zip(&*labels) {
            *claim = IDLE | Claim::from(label);
        }
        // The spans that need no label get a level that is never uncovered.
        let (top, never, levels) = (level_count.saturating_sub(1), level_count.max(1), labels);
        let ground = spans.distances[first_span..].iter().zip(&spans.areas[first_span..]);
        for (level, (&distance, &area)) in levels.iter_mut().zip(ground) {
            let needs_label = (area != NULL_AREA) & (*level == 0);
            *level = if needs_label { (distance / 2).min(top) } else { never };
        }
        self.by_level.sort(first_span, levels, never);
        self.first_span = first_span;
        self.open.clear();
    }

    pub(super) fn open(&self) -> &[u32] {
        &self.open
    }

    pub(super) fn has_wins(&self) -> bool {
        self.win_count > 0
    }

    pub(super) fn uncover(&mut self, level: usize) {
        self.open.extend_from_slice(self.by_level.at(level));
    }

    /// Picks for each open span the claim beside it that has come the least far.
    pub(super) fn compete<const ON_EDGE: bool>(
        &mut self,
        Spans { links, areas, .. }: &Spans,
        claims: &[Claim],
    ) {
        if self.wins.len() < self.open.len() {
            resize(&mut self.wins, self.open.len());
        }
        let (open, claims) = (&mut self.open[..], &claims[..links.len()]);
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
        self.win_count = win_count;
    }

    /// Writes what [`compete`](Self::compete) picked into this band's share of the claims.
    pub(super) fn award(&self, claims: &mut [Claim]) {
        for &Win { span, claim } in &self.wins[..self.win_count] {
            claims[span as usize - self.first_span] =
                if claim < IDLE - STEP { claim + STEP } else { claim };
        }
    }
}
