//! Labels spans by flooding the distance field from its peaks down.
//!
//! At each level, the labels that exist spread over the spans that the level uncovers, and what
//! they do not reach starts a new label. The spans are sorted into levels once, and a span leaves
//! the working list as soon as it has a label.

use alloc::vec::Vec;

use super::{BORDER, Labels, paint_border};
use crate::buffer::{refill, resize};
use crate::compact::Spans;
use crate::lattice::turn;
use crate::{BuildError, CompactHeightfield, NULL_AREA};

/// How many cells a label spreads at one level, before the rest may start labels of their own.
const SPREAD_PER_LEVEL: usize = 8;

/// Recast sorts its spans again after this many levels, which decides where labels start.
const LEVELS_PER_SORT: usize = 8;

/// A span's label in the low half, and in the high half how many steps that label has spread.
type Claim = u32;
const STEP: Claim = 1 << 16;
const LABEL: Claim = STEP - 1;
/// More steps than any: no label, or one of the border, which does not spread.
const IDLE: Claim = !LABEL;

#[derive(Default)]
pub(super) struct Watershed {
    claims: Vec<Claim>,
    /// The spans by level, and where each level ends.
    sorted: Vec<u32>,
    level_ends: Vec<u32>,
    /// Uncovered spans that may still lack a label.
    open: Vec<u32>,
    carried: Vec<u32>,
    won: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

impl Watershed {
    /// Fills the regions of `field` with labels.
    pub(super) fn label(&mut self, field: &mut CompactHeightfield) -> Result<Labels, BuildError> {
        let mut labels = Labels::after_border(field);
        refill(&mut self.claims, field.len(), IDLE);
        paint_border(field, |span, region| self.claims[span] = IDLE | Claim::from(region));
        let levels = usize::from(field.max_distance.unwrap_or(0)).div_ceil(2);
        // Recast gives no label at all to ground that is nowhere three cells wide.
        let levels = if field.frame.compat { levels } else { levels.max(1) };
        self.sort_by_level(&field.spans, levels);
        self.open.clear();
        for (turn, level) in (0..levels).rev().enumerate() {
            self.uncover(level, turn % LEVELS_PER_SORT == 0);
            self.spread(&field.spans, level);
            self.start_labels(&field.spans, level, &mut labels)?;
        }
        self.open.retain(|&span| self.claims[span as usize] == IDLE);
        self.spread(&field.spans, 0);
        field.spans.regions.clear();
        field.spans.regions.extend(self.claims.iter().map(|&claim| claim as u16));
        Ok(labels)
    }

    /// A counting sort, which keeps each level in the order of the spans.
    fn sort_by_level(&mut self, spans: &Spans, levels: usize) {
        let Some(top) = levels.checked_sub(1) else { return };
        let waiting = spans.distances.iter().zip(&spans.areas).zip(&self.claims).enumerate();
        let waiting = waiting
            .filter(|&(_, ((_, &area), &claim))| (area != NULL_AREA) & (claim == IDLE))
            .map(|(span, ((&distance, _), _))| (span as u32, usize::from(distance / 2).min(top)));
        refill(&mut self.level_ends, levels, 0);
        let ends = &mut self.level_ends[..=top];
        waiting.clone().for_each(|(_, level)| ends[level] += 1);
        let mut total = 0;
        for end in ends.iter_mut() {
            total += core::mem::replace(end, total);
        }
        resize(&mut self.sorted, total as usize);
        waiting.for_each(|(span, level)| {
            self.sorted[ends[level] as usize] = span;
            ends[level] += 1;
        });
    }

    /// Opens the spans of `level`, followed by those that earlier levels left without a label.
    fn uncover(&mut self, level: usize, sort: bool) {
        let start = level.checked_sub(1).map_or(0, |below| self.level_ends[below]);
        let uncovered = &self.sorted[start as usize..self.level_ends[level] as usize];
        let is_idle = |span: &&u32| self.claims[**span as usize] == IDLE;
        self.carried.clear();
        self.carried.extend(self.open.iter().filter(is_idle));
        self.open.clear();
        self.open.extend(uncovered.iter().filter(is_idle));
        self.open.extend_from_slice(&self.carried);
        if sort && !self.carried.is_empty() {
            self.open.sort();
        }
    }

    fn spread(&mut self, spans: &Spans, level: usize) {
        // Only the lowest level lies on the edge of an area.
        if level > 0 {
            (0..SPREAD_PER_LEVEL).all(|_| self.spread_one_step::<false>(spans));
        } else {
            while self.spread_one_step::<true>(spans) {}
        }
    }

    /// Gives every open span the claim beside it that has come the least far, all at once.
    /// Returns whether any span got one.
    fn spread_one_step<const ON_EDGE: bool>(&mut self, Spans { links, areas, .. }: &Spans) -> bool {
        if self.won.len() < self.open.len() {
            self.won.resize(self.open.len(), [0; 2]);
        }
        let (claims, open, won) = (&mut self.claims[..], &mut self.open[..], &mut self.won[..]);
        let (mut still_open, mut wins) = (0, 0);
        for at in 0..open.len() {
            let span = open[at];
            let mut best = IDLE;
            for side in links[span as usize].map(|side| side as usize) {
                let foreign = ON_EDGE && areas[side] != areas[span as usize];
                let claim = if foreign { IDLE } else { claims[side] };
                best = core::hint::select_unpredictable(claim | LABEL < best, claim, best);
            }
            // Writing to both lists and advancing one spares a branch that is close to random.
            (open[still_open], won[wins]) = (span, [span, best]);
            still_open += usize::from(best == IDLE);
            wins += usize::from(best != IDLE);
        }
        for &[span, claim] in &won[..wins] {
            claims[span as usize] = if claim < IDLE - STEP { claim + STEP } else { claim };
        }
        self.open.truncate(still_open);
        wins > 0
    }

    fn start_labels(
        &mut self,
        spans: &Spans,
        level: usize,
        labels: &mut Labels,
    ) -> Result<(), BuildError> {
        for at in 0..self.open.len() {
            let seed = self.open[at];
            if self.claims[seed as usize] == IDLE && !self.touches_other(spans, seed, 0) {
                self.flood(spans, seed, labels.take()?, (2 * level as u16).saturating_sub(2));
            }
        }
        Ok(())
    }

    /// Labels all that `seed` reaches above `depth`, but keeps a cell away from other labels.
    fn flood(&mut self, spans: &Spans, seed: u32, label: u16, depth: u16) {
        let area = spans.areas[seed as usize];
        self.claims[seed as usize] = label.into();
        self.stack.push(seed);
        while let Some(span) = self.stack.pop() {
            for side in spans.links[span as usize] {
                let at = side as usize;
                if self.claims[at] == IDLE
                    && spans.distances[at] >= depth
                    && spans.areas[at] == area
                    && !self.touches_other(spans, side, label)
                {
                    self.claims[at] = label.into();
                    self.stack.push(side);
                }
            }
        }
    }

    /// Whether one of the eight neighbours has the same area and a label other than `label`. The
    /// border counts only on a diagonal.
    #[inline]
    fn touches_other(&self, Spans { links, areas, .. }: &Spans, span: u32, label: u16) -> bool {
        let area = areas[span as usize];
        let label_at = |span: u32| self.claims[span as usize] as u16;
        let is_other = |span: u32| {
            (label_at(span) != 0) & (label_at(span) != label) && areas[span as usize] == area
        };
        links[span as usize].iter().enumerate().any(|(dir, &side)| {
            (is_other(side) || is_other(links[side as usize][turn(dir)]))
                && areas[side as usize] == area
                && label_at(side) & BORDER == 0
        })
    }
}
