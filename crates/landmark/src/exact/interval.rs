//! Parts of segments, which are clipped without making points.

use glam::{DVec2, DVec3};

use super::convex::{greater, lesser};

/// A part of a segment, which runs from 0 to 1. A quantity that is linear along the segment is given by
/// its values at those two ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Interval {
    start: f64,
    end: f64,
}

impl Interval {
    pub(super) const WHOLE: Self = Self { start: 0.0, end: 1.0 };
    pub(super) const NONE: Self = Self { start: f64::MAX, end: f64::MIN };

    #[inline]
    pub(super) fn new(start: f64, end: f64) -> Self {
        Self { start, end }
    }

    #[inline]
    pub(super) fn ends_as_f32(self) -> [f32; 2] {
        [self.start as f32, self.end as f32]
    }

    /// The values of x in the part of a convex polygon that lies between two values of z.
    #[inline(always)]
    pub(super) fn across(corners: &[DVec3], [low, high]: [f64; 2]) -> Self {
        let mut covered = Self::NONE;
        let Some(mut from) = corners.last().map(|corner| corner.truncate()) else { return covered };
        for to in corners.iter().map(|corner| corner.truncate()) {
            let rise = to.y - from.y;
            let slope = (to.x - from.x) / (rise + f64::from(u8::from(rise == 0.0)));
            let moved = |end: DVec2| end.x + (lesser(greater(end.y, low), high) - end.y) * slope;
            // Arithmetic in place of a branch that cannot be predicted.
            let misses = (greater(from.y, to.y) < low) | (lesser(from.y, to.y) > high);
            let (one, other, away) = (moved(from), moved(to), f64::from(u8::from(misses)) * 1e100);
            covered.start = lesser(covered.start, lesser(one, other) + away);
            covered.end = greater(covered.end, greater(one, other) - away);
            from = to;
        }
        covered
    }

    #[inline]
    pub(super) fn grown(self, margin: f64) -> Self {
        Self { start: self.start - margin, end: self.end + margin }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.start > self.end
    }

    #[inline]
    pub(super) fn ends(self) -> [f64; 2] {
        [self.start, self.end]
    }

    #[inline]
    pub(super) fn middle(self) -> f64 {
        (self.start + self.end) / 2.0
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self { start: greater(self.start, other.start), end: lesser(self.end, other.end) }
    }

    /// Without all of its ends that some chain of `covers` reaches from there.
    #[inline]
    pub(super) fn trimmed_by_all(mut self, covers: &[Self]) -> Self {
        loop {
            let before = self;
            for cover in covers {
                let reaches = |at: f64| (cover.start <= at) & (at <= cover.end);
                self = match [reaches(self.start), reaches(self.end)] {
                    [true, true] => return Self::NONE,
                    [true, false] => Self { start: cover.end, ..self },
                    [false, true] => Self { end: cover.start, ..self },
                    [false, false] => self,
                };
            }
            if self == before {
                return self;
            }
        }
    }

    #[inline]
    pub(super) fn between(self, [first, last]: [f64; 2], [low, high]: [f64; 2]) -> Self {
        if first == last {
            return if low <= first && first <= high { self } else { Self::NONE };
        }
        let [one, other] = ((DVec2::new(low, high) - first) / (last - first)).to_array();
        self.and(Self { start: lesser(one, other), end: greater(one, other) })
    }
}
