//! The parts of a wide link's edge that each stand on one polygon, and which of them to keep.

use alloc::vec::Vec;

use crate::{PolyRef, Vec3, plan};

/// A part of an edge that stands on one polygon.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stretch {
    pub poly: PolyRef,
    /// Where along the edge it begins and ends, from 0 to 1.
    pub shares: [f32; 2],
    /// The ground there.
    pub points: [Vec3; 2],
    /// How far that is from the edge. Heights within the agent's climb do not count.
    pub gaps: [f32; 2],
    /// How much further off than another it may be, by the cells of the polygon's tile.
    pub setback: f32,
    /// How far from that tile's walls the real ledge is.
    pub to_ledge: f32,
}

impl Stretch {
    /// The ground at a share of the whole edge. Its height is only roughly right.
    pub(super) fn point_at(&self, share: f32) -> Vec3 {
        plan::lerp(self.points[0], self.points[1], self.fraction_at(share))
    }

    fn gap_at(&self, share: f32) -> f32 {
        self.gaps[0] + (self.gaps[1] - self.gaps[0]) * self.fraction_at(share)
    }

    fn fraction_at(&self, share: f32) -> f32 {
        ((share - self.shares[0]) / (self.shares[1] - self.shares[0])).clamp(0.0, 1.0)
    }

    pub(super) fn least_gap(&self) -> f32 {
        self.gaps[0].min(self.gaps[1])
    }

    /// The part between two fractions of its own length, if that has any.
    pub(super) fn fraction(&self, fractions: [f32; 2]) -> Option<Self> {
        let shares = fractions.map(|at| self.shares[0] * (1.0 - at) + self.shares[1] * at);
        (shares[0] < shares[1]).then(|| self.part(shares))
    }

    fn part(&self, shares: [f32; 2]) -> Self {
        let (points, gaps) = (shares.map(|at| self.point_at(at)), shares.map(|at| self.gap_at(at)));
        Self { shares, points, gaps, ..*self }
    }
}

/// Keeps the stretches that are about as near as the nearest, and those that carry on from them, for as
/// long as they are no further off than the real ledge. A simplified wall can slant into a notch gently.
pub(super) fn drop_notches(stretches: &mut Vec<Stretch>) {
    let nearest = stretches.iter().map(Stretch::least_gap).fold(f32::MAX, f32::min);
    if stretches.iter().all(|one| one.gaps[0].max(one.gaps[1]) <= nearest + one.setback) {
        return;
    }
    let is_near = |one: &Stretch| one.least_gap() <= nearest + one.setback;
    let carries_on = |last: &Stretch, next: &Stretch| {
        plan::distance(last.points[1], next.points[0]) <= next.setback
            && (last.gaps[1] - next.gaps[0]).abs() <= next.setback
    };
    let runs = stretches.chunk_by(carries_on).filter(|run| run.iter().any(is_near));
    let near_part = |one: &Stretch| {
        let limit = nearest.max(one.to_ledge) + one.setback;
        one.fraction(where_not_negative(one.gaps.map(|gap| limit - gap))?)
    };
    *stretches = runs.flatten().filter_map(near_part).collect();
}

/// Where stretches overlap, the nearest has the edge. The earliest in the list wins a tie.
pub(super) fn nearest_of(mut found: Vec<Stretch>) -> Vec<Stretch> {
    found.sort_by(|a, b| a.shares[0].total_cmp(&b.shares[0]));
    if found.windows(2).all(|pair| pair[0].shares[1] <= pair[1].shares[0]) {
        return found;
    }
    let mut cuts: Vec<f32> = found.iter().flat_map(|one| one.shares).collect();
    cuts.sort_unstable_by(f32::total_cmp);
    cuts.dedup();
    let (mut waiting, mut active) = ((0..found.len()).peekable(), Vec::new());
    let mut winners: Vec<(usize, [f32; 2])> = Vec::new();
    for (&low, &high) in cuts.iter().zip(&cuts[1..]) {
        active.extend(core::iter::from_fn(|| waiting.next_if(|&at| found[at].shares[0] <= low)));
        active.retain(|&at| found[at].shares[1] > low);
        let gap = |at: usize| found[at].gap_at(0.5 * (low + high));
        let Some(&winner) = active.iter().min_by(|&&a, &&b| gap(a).total_cmp(&gap(b))) else {
            continue;
        };
        match winners.last_mut() {
            Some((last, shares)) if *last == winner => shares[1] = high,
            _ => winners.push((winner, [low, high])),
        }
    }
    winners.into_iter().map(|(winner, shares)| found[winner].part(shares)).collect()
}

/// The part, from 0 to 1, on which a linear function with these values at its ends is not negative.
pub(super) fn where_not_negative([first, last]: [f32; 2]) -> Option<[f32; 2]> {
    match (first >= 0.0, last >= 0.0) {
        (true, true) => Some([0.0, 1.0]),
        (true, false) => Some([0.0, first / (first - last)]),
        (false, true) => Some([first / (first - last), 1.0]),
        (false, false) => None,
    }
}

/// What two ranges have in common, if that has any length.
pub(super) fn overlap(a: [f32; 2], b: [f32; 2]) -> Option<[f32; 2]> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[low, high]| low < high)
}
