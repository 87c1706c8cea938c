//! An inflow and an edge in, one window that stands for all of the inflow's ways to that edge out.
//!
//! Part of an edge is usually seen from the source and part lies round a corner, which makes two or three
//! windows. A search that wants only costs can do with one, whose source is wherever gives the same costs at
//! both ends of the edge and about the same curve between them (Surazhsky and others, 2005, merge windows
//! likewise). No cost beyond the edge is then wrong by more than one on the edge is.

use core::cmp::Reverse;

use glam::{Vec2, Vec4};

use super::faces::{Edge, Sample};
use super::window::Window;
use super::{Front, Label, Wavefront};
use crate::ranked::Ranked;

/// Where windows are merged an edge has so many samples, which are handled in one vector.
pub(super) const LANES: usize = 4;

/// Where those are, as shares of its length.
const SHARES: Vec4 = Vec4::new(0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0);

/// The merged window may be wrong by this share of the cost at a sample.
const TOLERANCE: f32 = 0.003;

/// Between the samples, it may be in doubt by this share.
const MAX_DIP: f32 = 0.02;

/// A way takes a sample from another only if it costs less than this times as much. A smaller gain is mostly
/// the error of merging.
const GAIN: f32 = 0.998;

/// A face is twisted between two edges if unfolding it shortens one to less than this share of its length.
const UNTWISTED: f32 = 0.99;

impl Wavefront {
    /// Offers the ways through `window`, which lies on the edge `frame`, to another edge of the same face.
    /// Returns false, and does nothing, if one window cannot stand for them.
    #[inline(always)]
    pub(super) fn reach_edge_merged(
        &mut self,
        (window, frame): (&Window, &Edge),
        entry: u32,
        index: u32,
    ) -> bool {
        let edge = &self.ground.edges[index as usize];
        let Some(samples) = lanes_of(&mut self.ground.samples, edge) else { return false };
        let [x, y] = frame.unfold_samples_of(edge);
        let costs = window.costs_to(x, y);
        let wins = costs.cmplt(costs_of(samples) * GAIN).bitmask();
        if wins == 0 {
            return true;
        }
        let merged = window.fitted(costs, edge.length);
        let errors = (merged.costs_along(SHARES * edge.length) - costs).abs();
        let (least, dip) = (costs.min_element(), dip_between(costs));
        let is_close = errors.cmple(costs * TOLERANCE).all() && dip <= MAX_DIP * least;
        // Separate windows are better only if the face can be unfolded.
        let is_untwisted = || Vec2::new(x.w - x.x, y.w - y.x).length() >= UNTWISTED * edge.length;
        if !is_close && is_untwisted() {
            return false;
        }
        let label = self.labels.len() as u32;
        take(samples, wins, costs, label);
        // This bound does not wait for the merged window, which the processor works out meanwhile.
        let bound = if least > dip { least - dip } else { 0.0 };
        self.open.push(Reverse(Ranked::new(bound, label)));
        self.labels.push(Label { front: Front::Window { edge: index, window: merged }, entry });
        true
    }

    /// Like `bar_return`. Returns false, and does nothing, unless the edge has a sample for each lane.
    #[inline(always)]
    pub(super) fn bar_return_merged(&mut self, window: &Window, edge: u32) -> bool {
        let edge = &self.ground.edges[edge as usize];
        let Some(samples) = lanes_of(&mut self.ground.samples, edge) else { return false };
        let places = SHARES * edge.length;
        let seen = window.clamp_all(places);
        let costs = window.costs_along(seen) + window.rate * (places - seen).abs();
        take(samples, costs.cmplt(costs_of(samples)).bitmask(), costs, super::NONE);
        true
    }
}

#[inline(always)]
fn lanes_of<'a>(samples: &'a mut [Sample], edge: &Edge) -> Option<&'a mut [Sample; LANES]> {
    samples.get_mut(edge.samples.start as usize..edge.samples.end as usize)?.try_into().ok()
}

/// How far a convex function with these values can dip below the chords between the samples.
#[inline(always)]
fn dip_between(costs: Vec4) -> f32 {
    let [a, b, c, d] = costs.to_array();
    0.5 * (a + c - 2.0 * b).max(b + d - 2.0 * c)
}

#[inline(always)]
fn costs_of(samples: &[Sample; LANES]) -> Vec4 {
    Vec4::from_array(samples.map(|sample| sample.cost))
}

/// Gives a label the samples whose bits are set. Which those are cannot be predicted, so this has no branch.
#[inline(always)]
fn take(samples: &mut [Sample; LANES], bits: u32, costs: Vec4, label: u32) {
    for (lane, (sample, cost)) in samples.iter_mut().zip(costs.to_array()).enumerate() {
        *sample = core::hint::select_unpredictable(
            bits >> lane & 1 == 1,
            Sample { cost, label },
            *sample,
        );
    }
}

impl Edge {
    /// The samples of another edge in this one's frame, as [`unfold`](Self::unfold) gives them.
    #[inline(always)]
    fn unfold_samples_of(&self, other: &Self) -> [Vec4; 2] {
        let (offset, places) = (other.start - self.start, SHARES * other.length);
        let [x, y, z] = [0, 1, 2].map(|axis| offset[axis] + other.direction[axis] * places);
        let along = x * self.direction.x + y * self.direction.y + z * self.direction.z;
        let aside = |all: Vec4, share: f32| (all - along * share) * (all - along * share);
        let squared =
            aside(x, self.direction.x) + aside(y, self.direction.y) + aside(z, self.direction.z);
        [along, squared.sqrt()]
    }
}

impl Window {
    /// A NaN becomes the start of the span, on every platform.
    #[inline(always)]
    fn clamp_all(&self, x: Vec4) -> Vec4 {
        let [low, high] = self.span.map(Vec4::splat);
        let x = Vec4::select(x.cmpgt(low), x, low);
        Vec4::select(x.cmplt(high), x, high)
    }

    /// [`cost_at`](Self::cost_at) four places.
    #[inline(always)]
    fn costs_along(&self, x: Vec4) -> Vec4 {
        let along = x - self.source.x;
        self.cost_at_source + self.rate * (along * along + self.source.y * self.source.y).sqrt()
    }

    /// The costs of the cheapest ways to four points beyond the edge, at the window's own rate.
    #[inline(always)]
    fn costs_to(&self, x: Vec4, y: Vec4) -> Vec4 {
        let depth = y - self.source.y;
        let share = Vec4::select(depth.cmpgt(Vec4::ZERO), -self.source.y / depth, Vec4::ZERO);
        let crossing = self.clamp_all(self.source.x + (x - self.source.x) * share);
        let rest = x - crossing;
        self.costs_along(crossing) + self.rate * (rest * rest + y * y).sqrt()
    }

    /// The window over a whole edge that has about these costs at its samples. Its source is no further back
    /// than this one's.
    #[inline(always)]
    fn fitted(&self, costs: Vec4, length: f32) -> Self {
        let mean = 0.5 * (costs.x + costs.w);
        let [a, b, c, d] = ((costs - mean) * self.rate.recip()).to_array();
        // The squared distance from a source is a parabola along the edge, whatever the source is. That fixes
        // the sum of its distances from the two ends.
        let (curvature, squares) = ((a - b) + (d - c), (a * a - b * b) + (d * d - c * c));
        let furthest = 2.0 * (mean - self.cost_at_source) / self.rate;
        let sum = (4.0 / 9.0 * length * length - squares) / curvature;
        let sum = if curvature > 0.0 && sum < furthest { sum } else { furthest }.max(length);
        // The source is the apex of a triangle on the edge, whose height follows from Heron's formula.
        let cosine = ((a - d) / length).clamp(-1.0, 1.0);
        let height_squared = (sum - length) * (sum + length) * (1.0 - cosine * cosine);
        let source = Vec2::new(cosine * sum + length, -landmark_common::math::sqrt(height_squared));
        let cost_at_source = (mean - 0.5 * self.rate * sum).max(0.0);
        Self { source: 0.5 * source, cost_at_source, rate: self.rate, span: [0.0, length] }
    }
}
