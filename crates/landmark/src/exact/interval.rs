//! Parts of segments, which are clipped without making points.

use glam::DVec2;

use super::convex::{edges, greater, lesser};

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

    /// What a triangle covers of the segment's line with its part between two values. Each corner has its
    /// place along the line and its value.
    #[inline]
    pub(super) fn of_triangle(corners: [[f64; 2]; 3], values: [f64; 2]) -> Self {
        let mut covered = Self::NONE;
        for [[first, first_value], [last, last_value]] in edges(&corners) {
            let edge = Self::WHOLE.between([first_value, last_value], values);
            if !edge.is_empty() {
                covered = covered
                    .with(first + (last - first) * edge.start)
                    .with(first + (last - first) * edge.end);
            }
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

    /// Grown to hold a point.
    #[inline]
    pub(super) fn with(self, at: f64) -> Self {
        Self { start: lesser(self.start, at), end: greater(self.end, at) }
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self { start: greater(self.start, other.start), end: lesser(self.end, other.end) }
    }

    /// Without as much of either end as `other` covers.
    #[inline]
    pub(super) fn trimmed_by(self, other: Self) -> Self {
        let covers = |at: f64| other.start <= at && at <= other.end;
        match self.ends().map(covers) {
            [true, true] => Self::NONE,
            [true, false] => Self { start: other.end, ..self },
            [false, true] => Self { end: other.start, ..self },
            [false, false] => self,
        }
    }

    #[inline]
    pub(super) fn where_not_positive(self, [first, last]: [f64; 2]) -> Self {
        match [first > 0.0, last > 0.0] {
            [false, false] => self,
            [true, true] => Self::NONE,
            [true, false] => Self { start: greater(self.start, first / (first - last)), ..self },
            [false, true] => Self { end: lesser(self.end, first / (first - last)), ..self },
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

    #[inline]
    pub(super) fn within_box(self, [from, to]: [DVec2; 2], [min, max]: [DVec2; 2]) -> Self {
        self.between([from.x, to.x], [min.x, max.x]).between([from.y, to.y], [min.y, max.y])
    }
}
