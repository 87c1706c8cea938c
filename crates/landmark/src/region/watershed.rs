//! Labels spans by flooding the distance field from its peaks down.
//!
//! At each level, the labels that exist spread over the spans that the level uncovers, and what
//! they do not reach starts a new label. The spans are sorted into levels once, and a span leaves
//! the working list as soon as it has a label.

use alloc::vec::Vec;

use super::spread::{Band, Claim, IDLE};
use super::{BORDER, Labels, paint_border};
use crate::buffer::resize;
use crate::compact::Spans;
use crate::lattice::turn;
use crate::parallel::{for_each_if, map_parts, ranges};
use crate::{BuildError, CompactHeightfield, RecastContext};

/// How many cells a label spreads at one level, before the rest may start labels of their own.
const SPREAD_PER_LEVEL: usize = 8;

/// Recast sorts its spans again after this many levels, which decides where labels start.
const LEVELS_PER_SORT: usize = 8;

/// A step over fewer spans than this is done before another thread would wake.
const SHARED_STEP: usize = 1024;

#[derive(Default)]
pub(super) struct Watershed {
    claims: Vec<Claim>,
    bands: Vec<Band>,
    seeds: Vec<u64>,
    stack: Vec<u32>,
}

impl Watershed {
    /// Fills the regions of `field` with labels.
    pub(super) fn label(
        &mut self,
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
    ) -> Result<Labels, BuildError> {
        let levels = usize::from(field.max_distance.unwrap_or(0)).div_ceil(2);
        let levels = if field.frame.quirks.skips_narrow_ground() { levels } else { levels.max(1) };
        let (mut labels, parts) = (Labels::after_border(field), ctx.threads(field.len(), 4096));
        self.prepare(field, levels, parts);
        for (turn, level) in (0..levels).rev().enumerate() {
            self.bands.iter_mut().for_each(|band| band.uncover(level));
            self.spread(&field.spans, level);
            self.find_seeds(&field.spans, level + turn % LEVELS_PER_SORT);
            self.start_labels(&field.spans, level, &mut labels)?;
        }
        self.spread(&field.spans, 0);
        if !field.frame.reuses_memory() {
            self.bands = Vec::new();
        }
        resize(&mut field.spans.regions, self.claims.len());
        map_parts(&mut field.spans.regions, parts, |first, regions| {
            regions
                .iter_mut()
                .zip(&self.claims[first..])
                .for_each(|(region, &claim)| *region = claim as u16);
        });
        Ok(labels)
    }

    fn prepare(&mut self, field: &CompactHeightfield, levels: usize, parts: usize) {
        resize(&mut self.claims, field.len());
        map_parts(&mut self.claims, parts, |_, claims| claims.fill(IDLE));
        paint_border(field, |span, region| self.claims[span] = IDLE | Claim::from(region));
        let shares = ranges(field.len(), parts);
        self.bands.resize_with(shares.clone().count(), Band::default);
        self.bands
            .iter_mut()
            .zip(shares.clone())
            .for_each(|(band, share)| band.reserve(share.len()));
        for_each_if(parts > 1, self.bands.iter_mut().zip(shares), |(band, share)| {
            band.sort(&field.spans, &self.claims, share, levels);
        });
    }

    fn spread(&mut self, spans: &Spans, level: usize) {
        let share = self.bands[0].len();
        for _ in 0..if level > 0 { SPREAD_PER_LEVEL } else { usize::MAX } {
            let shared = self.bands.len() > 1
                && self.bands.iter().map(|band| band.open().len()).sum::<usize>() > SHARED_STEP;
            // Only the lowest level lies on the edge of an area.
            let compete = if level > 0 { Band::compete::<false> } else { Band::compete::<true> };
            for_each_if(shared, &mut self.bands, |band| compete(band, spans, &self.claims));
            if !self.bands.iter().any(Band::has_wins) {
                break;
            }
            for_each_if(
                shared,
                self.bands.iter().zip(self.claims.chunks_mut(share)),
                |(band, claims)| band.award(claims),
            );
        }
    }

    /// Lists the open spans in Recast's order: the newest level first, and those of `last_sorted`
    /// and above as one.
    fn find_seeds(&mut self, spans: &Spans, last_sorted: usize) {
        let level =
            |span: u32| usize::from(spans.distances[span as usize] / 2).min(last_sorted) as u64;
        self.seeds.clear();
        self.seeds.extend(
            self.bands.iter().flat_map(Band::open).map(|&span| level(span) << 32 | u64::from(span)),
        );
        self.seeds.sort_unstable();
    }

    fn start_labels(
        &mut self,
        spans: &Spans,
        level: usize,
        labels: &mut Labels,
    ) -> Result<(), BuildError> {
        for at in 0..self.seeds.len() {
            let seed = self.seeds[at] as u32;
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
