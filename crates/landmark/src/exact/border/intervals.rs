//! Parts of eight lines, one a SIMD lane, which are clipped without making points.

use fearless_simd::prelude::*;

use crate::lanes::{Floats, LANES, Mask};
use crate::simd::Extremum;

/// From `start` to `end` along each line. It is empty if those are in the wrong order.
#[derive(Clone, Copy)]
pub(super) struct Intervals<S: Simd> {
    pub(super) start: Floats<S>,
    pub(super) end: Floats<S>,
}

impl<S: Simd> Intervals<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, [start, end]: [f32; 2]) -> Self {
        Self { start: Floats::splat(simd, start), end: Floats::splat(simd, end) }
    }

    /// What each triangle covers of its line with its part between two values. Each corner has its place
    /// along the line and its value.
    #[inline(always)]
    pub(super) fn of_triangles(
        simd: S,
        [a, b, c]: [[Floats<S>; 2]; 3],
        [low, high]: [Floats<S>; 2],
    ) -> Self {
        let mut covered = Self::splat(simd, [f32::MAX, f32::MIN]);
        for [[first, first_value], [last, last_value]] in [[a, b], [b, c], [c, a]] {
            let rise = last_value - first_value;
            let slope =
                rise.abs().simd_gt(1e-12).select((last - first) / rise, Floats::splat(simd, 0.0));
            let one = first + (first_value.greater(low).lesser(high) - first_value) * slope;
            let other = last + (last_value.greater(low).lesser(high) - last_value) * slope;
            let reaches = first_value.greater(last_value).simd_ge(low)
                & first_value.lesser(last_value).simd_le(high);
            covered.start = reaches.select(covered.start.lesser(one.lesser(other)), covered.start);
            covered.end = reaches.select(covered.end.greater(one.greater(other)), covered.end);
        }
        covered
    }

    #[inline(always)]
    pub(super) fn are_some(self) -> Mask<S> {
        self.start.simd_le(self.end)
    }

    #[inline(always)]
    pub(super) fn and(self, [start, end]: [f32; 2]) -> Self {
        Self { start: self.start.greater(start), end: self.end.lesser(end) }
    }

    #[inline(always)]
    pub(super) fn grown(self, margin: f32) -> Self {
        Self { start: self.start - margin, end: self.end + margin }
    }

    /// The parts where a quantity is not positive that has some `value` at 0, and grows at a `rate`.
    #[inline(always)]
    pub(super) fn where_not_positive(self, simd: S, value: Floats<S>, rate: Floats<S>) -> Self {
        let (zero_at, is_none) = (-value / rate, rate.simd_eq(0.0) & value.simd_gt(0.0));
        let end = rate.simd_gt(0.0).select(self.end.lesser(zero_at), self.end);
        Self {
            start: rate.simd_lt(0.0).select(self.start.greater(zero_at), self.start),
            end: is_none.select(Floats::splat(simd, f32::NEG_INFINITY), end),
        }
    }

    /// The starts and the ends.
    #[inline(always)]
    pub(super) fn to_arrays(self) -> [[f32; LANES]; 2] {
        [self.start.to_array(), self.end.to_array()]
    }
}
