//! One step of the watershed: every open span takes a label from beside it, all at once.
//!
//! A step reads only what the steps before it wrote, so bands of spans can take it on threads of
//! their own.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use crate::NULL_AREA;
use crate::buffer::{refill, resize};
use crate::compact::Spans;

/// A span's label in the low half, and in the high half how many steps that label has spread.
pub(super) type Claim = u32;
const STEP: Claim = 1 << 16;
const LABEL: Claim = STEP - 1;
/// More steps than any: no label, or with one of the border, which does not spread.
pub(super) const IDLE: Claim = !LABEL;

/// Links are fetched for this many spans before any is used, so that their cache misses overlap.
const FETCH: usize = 64;

/// Aligned so that two threads' bands share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Band {
    spans: Range<usize>,
    /// Its spans by level, and where each level ends.
    sorted: Vec<u32>,
    level_ends: Vec<u32>,
    /// The uncovered spans that may still lack a label.
    open: Vec<u32>,
    /// The first `wins` are the spans that got a label in this step, with their claims.
    won: Vec<[u32; 2]>,
    wins: usize,
}

impl Band {
    /// Takes those of `share` that wait for a label, by a counting sort into `levels`.
    pub(super) fn sort(
        &mut self,
        spans: &Spans,
        claims: &[Claim],
        share: Range<usize>,
        levels: usize,
    ) {
        let (distances, areas, claims) =
            (&spans.distances[share.clone()], &spans.areas[share.clone()], &claims[share.clone()]);
        let top = levels.saturating_sub(1);
        let waiting =
            distances.iter().zip(areas).zip(claims).map(|((&distance, &area), &claim)| {
                (usize::from(distance / 2).min(top), (area != NULL_AREA) & (claim == IDLE))
            });
        refill(&mut self.level_ends, top + 1, 0);
        let ends = &mut self.level_ends[..];
        waiting.clone().for_each(|(level, waits)| ends[level] += u32::from(waits));
        let total =
            ends.iter_mut().fold(0, |start, end| start + core::mem::replace(end, start)) as usize;
        resize(&mut self.sorted, total + 1);
        let sorted = &mut self.sorted[..];
        for (span, (level, waits)) in (share.start as u32..).zip(waiting) {
            // The spans that need no label all go into one spare place, which spares a branch.
            sorted[select_unpredictable(waits, ends[level] as usize, total)] = span;
            ends[level] += u32::from(waits);
        }
        self.spans = share;
        self.open.clear();
    }

    /// Makes room for [`sort`](Self::sort) on this thread, where the heightfield's memory is free.
    pub(super) fn reserve(&mut self, spans: usize) {
        self.sorted.clear();
        self.sorted.reserve_exact(spans + 1);
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn open(&self) -> &[u32] {
        &self.open
    }

    pub(super) fn has_wins(&self) -> bool {
        self.wins > 0
    }

    pub(super) fn uncover(&mut self, level: usize) {
        let start = level.checked_sub(1).map_or(0, |below| self.level_ends[below]);
        self.open.extend_from_slice(&self.sorted[start as usize..self.level_ends[level] as usize]);
    }

    /// Picks for each open span the claim beside it that has come the least far.
    pub(super) fn compete<const ON_EDGE: bool>(
        &mut self,
        Spans { links, areas, .. }: &Spans,
        claims: &[Claim],
    ) {
        if self.won.len() < self.open.len() {
            resize(&mut self.won, self.open.len());
        }
        let (open, won) = (&mut self.open[..], &mut self.won[..]);
        let (mut still_open, mut wins, mut fetched) = (0, 0, [(0, [0; 4]); FETCH]);
        for first in (0..open.len()).step_by(FETCH) {
            let fetched = &mut fetched[..FETCH.min(open.len() - first)];
            for (fetched, &span) in fetched.iter_mut().zip(&open[first..]) {
                *fetched = (span, links[span as usize]);
            }
            for &(span, sides) in &*fetched {
                let mut best = IDLE;
                for side in sides.map(|side| side as usize) {
                    let foreign = ON_EDGE && areas[side] != areas[span as usize];
                    let claim = select_unpredictable(foreign, IDLE, claims[side]);
                    best = select_unpredictable(claim | LABEL < best, claim, best);
                }
                // Writing to both lists and advancing one spares a branch that is close to random.
                let waits = claims[span as usize] == IDLE;
                (open[still_open], won[wins]) = (span, [span, best]);
                still_open += usize::from(waits & (best == IDLE));
                wins += usize::from(waits & (best != IDLE));
            }
        }
        self.open.truncate(still_open);
        self.wins = wins;
    }

    /// Writes what [`compete`](Self::compete) picked into this band's share of the claims.
    pub(super) fn award(&self, claims: &mut [Claim]) {
        for &[span, claim] in &self.won[..self.wins] {
            claims[span as usize - self.spans.start] =
                if claim < IDLE - STEP { claim + STEP } else { claim };
        }
    }
}
