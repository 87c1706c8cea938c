//! Distances across the spans, by a chamfer transform: a step costs 2 and a diagonal 3.
//!
//! One sweep goes up the spans and one goes down (Borgefors, "Distance transformations in digital
//! images", 1986). Both start from 0 on the boundary and [`FAR`](CompactHeightfield::FAR) elsewhere.

use alloc::vec::Vec;
use core::ops::Range;

use super::CompactHeightfield;
use crate::RecastContext;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, turn_back};
use crate::parallel::{map, take};

const BEHIND: [usize; 2] = [NEG_X, NEG_Z];
const AHEAD: [usize; 2] = [POS_X, POS_Z];

impl CompactHeightfield {
    pub(crate) const FAR: u16 = u16::MAX;

    /// Lets every span take its distance from the spans that the sweep has passed.
    ///
    /// Bands of rows are swept apart. What they miss from each other reaches only as far as the
    /// widest open space, so the rows after a seam are swept again until one stays as it is.
    pub(crate) fn chamfer(&self, ctx: &RecastContext, distances: &mut [u16]) {
        let bands: Vec<_> = self.bands(ctx).collect();
        distances[0] = Self::FAR;
        if bands.len() == 1 {
            sweep_in_whole::<false>(&self.spans.links, 1..self.len(), distances);
            return sweep_in_whole::<true>(&self.spans.links, 1..self.len(), distances);
        }
        self.sweep_bands::<false>(&bands, distances);
        for band in &bands[1..] {
            self.sweep_until_settled::<false>(band.start..self.height(), distances);
        }
        self.sweep_bands::<true>(&bands, distances);
        for band in bands[1..].iter().rev() {
            self.sweep_until_settled::<true>((0..band.start).rev(), distances);
        }
    }

    fn sweep_bands<const BACK: bool>(&self, bands: &[Range<usize>], distances: &mut [u16]) {
        let mut rest = &mut distances[1..];
        let jobs = bands
            .iter()
            .map(|band| self.rows(band.clone()))
            .map(|spans| (take(&mut rest, spans.len()), spans));
        map(jobs, |(distances, spans)| {
            sweep::<BACK>(&self.spans.links, spans.clone(), distances, spans.start);
        });
    }

    fn sweep_until_settled<const BACK: bool>(
        &self,
        rows: impl Iterator<Item = usize>,
        distances: &mut [u16],
    ) {
        for spans in rows.map(|z| self.rows(z..z + 1)) {
            let before = distances[spans.clone()].to_vec();
            sweep_in_whole::<BACK>(&self.spans.links, spans.clone(), distances);
            if before == distances[spans] {
                break;
            }
        }
    }

    /// Sweeps only `spans`, whose `distances` these are, and is right only below `limit`.
    ///
    /// Spans hand their distance on instead of asking for it, so open ground costs one comparison.
    pub(crate) fn chamfer_below(&self, spans: Range<usize>, distances: &mut [u16], limit: u16) {
        let (links, reach, first) = (&self.spans.links[..], limit.saturating_sub(2), spans.start);
        if !self.two_way {
            sweep::<false>(links, spans.clone(), distances, first);
            return sweep::<true>(links, spans, distances, first);
        }
        let mut next = 0;
        while let Some(skipped) = distances[next..].iter().position(|&distance| distance < reach) {
            push(links, distances, first, next + skipped, BEHIND);
            next += skipped + 1;
        }
        let mut end = distances.len();
        while let Some(at) = distances[..end].iter().rposition(|&distance| distance < reach) {
            push(links, distances, first, at, AHEAD);
            end = at;
        }
    }
}

/// Sweeps `spans` among the `distances` of all spans, where one bounds check serves both arrays.
fn sweep_in_whole<const BACK: bool>(
    links: &[[u32; 4]],
    spans: Range<usize>,
    distances: &mut [u16],
) {
    sweep::<BACK>(links, spans, &mut distances[..links.len()], 0);
}

/// Sweeps `spans`. `distances` starts at span `first`, and spans outside it count as far away.
#[inline(always)]
fn sweep<const BACK: bool>(
    links: &[[u32; 4]],
    spans: Range<usize>,
    distances: &mut [u16],
    first: usize,
) {
    let ([along_row, across_row], own) = (if BACK { AHEAD } else { BEHIND }, &links[spans.clone()]);
    for step in 0..own.len() {
        let at = if BACK { own.len() - 1 - step } else { step };
        let (sides, place) = (&own[at], spans.start + at - first);
        // Only a span on the boundary lacks a side, and it has nothing to gain.
        if distances[place] == 0 {
            continue;
        }
        let distance = |span: u32| {
            let known = distances.get((span as usize).wrapping_sub(first));
            known.map_or(CompactHeightfield::FAR.into(), |&distance| u32::from(distance))
        };
        let corner = |dir: usize| distance(links[sides[dir] as usize][turn_back(dir)]);
        let least = u32::from(distances[place])
            .min(corner(along_row).min(corner(across_row)) + 3)
            .min(distance(sides[across_row]).min(distance(sides[along_row])) + 2);
        distances[place] = least as u16;
    }
}

/// Gives the distance at `at` to each span that would take it from `sources`.
#[inline(always)]
fn push(links: &[[u32; 4]], distances: &mut [u16], first: usize, at: usize, sources: [usize; 2]) {
    let (own, sides) = (distances[at], links[first + at]);
    for dir in sources {
        let corner = links[sides[turn_back(dir) ^ 2] as usize][dir ^ 2];
        for (span, step) in [(sides[dir ^ 2], 2), (corner, 3)] {
            if let Some(distance) = distances.get_mut((span as usize).wrapping_sub(first)) {
                *distance = (*distance).min(own + step);
            }
        }
    }
}
