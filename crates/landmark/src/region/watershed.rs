//! The distance field in, a label for each span out, by flooding the field from its peaks down
//! (after Vincent and Soille, "Watersheds in digital spaces", 1991).
//!
//! At each level, the labels that exist spread over the spans that the level uncovers, and what
//! they do not reach starts a new label. The spans are sorted into levels once, and a span leaves
//! the working list as soon as it has a label. A step is too short to gain from more threads.

use alloc::vec::Vec;

use fearless_simd::dispatch;

use super::levels::SpansByLevel;
use super::spread::{Claim, Front, IDLE};
use super::{BORDER, Labels, border_labels};
use crate::compact::Spans;
use crate::lattice::turn;
use crate::simd::simd_level;
use crate::{BuildError, CompactHeightfield, NULL_AREA};

/// How many cells a label spreads at one level, before the rest may start labels of their own.
const SPREAD_PER_LEVEL: usize = 8;

/// Recast sorts its spans again after this many levels, which decides where labels start.
const LEVELS_PER_SORT: usize = 8;

/// An open span that may start a label. They are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seed {
    level: u16,
    span: u32,
}

#[derive(Default)]
pub(super) struct Watershed {
    /// By span.
    claims: Vec<Claim>,
    by_level: SpansByLevel,
    front: Front,
    seeds: Vec<Seed>,
    /// The spans from which a new label has yet to flood on.
    stack: Vec<u32>,
}

impl Watershed {
    /// Fills the regions of `field` with labels.
    pub(super) fn label(&mut self, field: &mut CompactHeightfield) -> Result<Labels, BuildError> {
        let least_levels = u16::from(!field.frame.quirks.skips_narrow_ground());
        let level_count = field.max_distance.unwrap_or(0).div_ceil(2).max(least_levels);
        let mut labels = Labels::after_border(field);
        self.sort_into_levels(field, level_count);
        for (turn, level) in (0..usize::from(level_count)).rev().enumerate() {
            self.front.open.extend_from_slice(self.by_level.at(level));
            self.spread(&field.spans, level);
            self.find_seeds(&field.spans, level + turn % LEVELS_PER_SORT);
            self.start_labels(&field.spans, level, &mut labels)?;
        }
        self.spread(&field.spans, 0);
        self.store_labels(field);
        Ok(labels)
    }

    /// A span's level is half its distance, and below `level_count`. Those that need no label get
    /// one that is never uncovered.
    fn sort_into_levels(&mut self, field: &mut CompactHeightfield, level_count: u16) {
        let labels = border_labels(field);
        self.claims.clear();
        self.claims.extend(labels.iter().map(|&label| IDLE | Claim::from(label)));

        let (top, never) = (level_count.saturating_sub(1), level_count.max(1));
        // The regions' memory holds the levels until there are labels to put there.
        let mut levels = labels;
        dispatch!(simd_level(), _simd => {
            let ground = field.spans.distances.iter().zip(&field.spans.areas);
            for (level, (&distance, &area)) in levels.iter_mut().zip(ground) {
                let needs_label = (area != NULL_AREA) & (*level == 0);
                *level = if needs_label { (distance / 2).min(top) } else { never };
            }
        });
        self.by_level.sort(&levels, never);
        self.front.open.clear();
        field.spans.regions = levels;
    }

    fn store_labels(&mut self, field: &mut CompactHeightfield) {
        for (label, &claim) in field.spans.regions.iter_mut().zip(&self.claims) {
            *label = claim as u16;
        }
        if !field.frame.reuses_memory() {
            *self = Self::default();
        }
    }

    /// Only the lowest level lies on the edge of an area. There, labels spread as far as they can.
    fn spread(&mut self, spans: &Spans, level: usize) {
        if level == 0 {
            while self.front.step::<true>(spans, &mut self.claims) {}
            return;
        }
        for _ in 0..SPREAD_PER_LEVEL {
            if !self.front.step::<false>(spans, &mut self.claims) {
                break;
            }
        }
    }

    /// Lists the open spans in Recast's order: the newest level first, and those of `last_sorted`
    /// and above as one.
    fn find_seeds(&mut self, spans: &Spans, last_sorted: usize) {
        let seed = |&span: &u32| Seed {
            level: usize::from(spans.distances[span as usize] / 2).min(last_sorted) as u16,
            span,
        };
        self.seeds.clear();
        self.seeds.extend(self.front.open.iter().map(seed));
        self.seeds.sort_unstable();
    }

    fn start_labels(
        &mut self,
        spans: &Spans,
        level: usize,
        labels: &mut Labels,
    ) -> Result<(), BuildError> {
        for at in 0..self.seeds.len() {
            let seed = self.seeds[at].span;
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
