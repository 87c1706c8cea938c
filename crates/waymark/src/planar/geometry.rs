//! Segments in the plane. `f64` holds the products of `f32` coordinates, so the only uncertainty
//! is the rounding that the user's own points have suffered, which callers pass as a tolerance.

use glam::DVec2;

use super::Vec2;

#[derive(Debug, Clone, Copy)]
pub(super) struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub(super) fn new(from: Vec2, to: Vec2) -> Self {
        Self { from: from.as_dvec2(), to: to.as_dvec2() }
    }

    pub(super) fn vector(self) -> DVec2 {
        self.to - self.from
    }

    /// The length times the distance of `point` from the line: positive on the left.
    pub(super) fn side(self, point: DVec2) -> f64 {
        self.vector().perp_dot(point - self.from)
    }

    /// Where the point nearest to `point` is, from 0 to 1.
    pub(super) fn fraction_nearest(self, point: DVec2) -> f64 {
        let length_squared = self.vector().length_squared().max(f64::MIN_POSITIVE);
        (self.vector().dot(point - self.from) / length_squared).clamp(0.0, 1.0)
    }

    pub(super) fn distance(self, point: DVec2) -> f64 {
        point.distance(self.from + self.vector() * self.fraction_nearest(point))
    }

    /// The part of this segment, in fractions, that lies on `other` within a tolerance.
    pub(super) fn contact(self, other: Self, tolerance: f64) -> Option<(f64, f64)> {
        let along = other.vector().normalize_or(DVec2::X);
        let (mut first, mut last) = (0f64, 1f64);
        for (axis, extent) in [(along, other.vector().length()), (along.perp(), 0.0)] {
            let (start, rate) = (axis.dot(self.from - other.from), axis.dot(self.vector()));
            let (low, high) = (-tolerance - start, extent + tolerance - start);
            if rate != 0.0 {
                first = first.max((low / rate).min(high / rate));
                last = last.min((low / rate).max(high / rate));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (first <= last).then_some((first, last))
    }
}

/// The edges of an outline; edge `i` starts at corner `i`.
pub(super) fn edges(corners: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    let ends = corners.iter().skip(1).chain(corners.first());
    corners.iter().zip(ends).map(|(&from, &to)| Segment::new(from, to))
}
