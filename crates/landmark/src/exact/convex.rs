//! Planes, lines and convex polygons, which are clipped one side at a time (Sutherland and Hodgman, 1974).

use alloc::vec::Vec;

use glam::{DVec2, DVec3};

/// A height for every point of the plan.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plane {
    pub(super) gradient: DVec2,
    pub(super) at_origin: f64,
}

impl Plane {
    pub(super) fn level(height: f64) -> Self {
        Self { gradient: DVec2::ZERO, at_origin: height }
    }

    #[inline]
    pub(super) fn through(point: DVec3, gradient: DVec2) -> Self {
        Self { gradient, at_origin: point.z - gradient.dot(point.truncate()) }
    }

    #[inline]
    pub(super) fn height(&self, at: DVec2) -> f64 {
        self.at_origin + self.gradient.dot(at)
    }

    /// How far it rises from the middle of a square to the highest corner.
    #[inline]
    pub(super) fn spread(&self, half_side: f64) -> f64 {
        self.gradient.abs().element_sum() * half_side
    }

    /// How far `point` lies above it.
    #[inline]
    pub(super) fn gap(&self, point: DVec3) -> f64 {
        point.z - self.height(point.truncate())
    }

    /// The least and the greatest gap of some points.
    #[inline]
    pub(super) fn gaps(&self, points: &[DVec3]) -> [f64; 2] {
        extremes(points.iter().map(|&point| self.gap(point)))
    }
}

/// The least and the greatest of values that are all numbers.
#[inline]
pub(super) fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[least, most], value| {
        [lesser(value, least), greater(value, most)]
    })
}

/// A directed line in the plan.
#[derive(Clone, Copy)]
pub(super) struct Line {
    /// Of length 1, to the right of the line.
    pub(super) normal: DVec2,
    pub(super) offset: f64,
}

impl Line {
    /// Between equal points, it has every point on it.
    #[inline]
    pub(super) fn through(from: DVec2, to: DVec2) -> Self {
        let normal = (from - to).perp().normalize_or_zero();
        Self { normal, offset: normal.dot(from) }
    }

    /// How far `point` lies to its right, which is outside a polygon that has it for an edge.
    #[inline]
    pub(super) fn outside(&self, point: DVec3) -> f64 {
        self.normal.dot(point.truncate()) - self.offset
    }
}

/// Each corner of a ring with the one after it.
#[inline]
pub(super) fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    let after = move |index: usize| if index + 1 == ring.len() { 0 } else { index + 1 };
    (0..ring.len()).map(move |index| [ring[index], ring[after(index)]])
}

/// The lowest and the highest corner of the box round some points in the plan.
#[inline(always)]
pub(super) fn bounds(corners: &[DVec3]) -> [DVec2; 2] {
    let [west, east] = extremes(corners.iter().map(|corner| corner.x));
    let [south, north] = extremes(corners.iter().map(|corner| corner.y));
    [DVec2::new(west, south), DVec2::new(east, north)]
}

/// The area of a convex polygon in the plan.
#[inline]
pub(super) fn area(corners: &[DVec3]) -> f64 {
    let from_first = |corner: DVec3| (corner - corners[0]).truncate();
    corners.windows(2).map(|edge| from_first(edge[0]).perp_dot(from_first(edge[1]))).sum::<f64>()
        / 2.0
}

/// The mean of the corners, which lies inside.
#[inline]
pub(super) fn middle(corners: &[DVec3]) -> DVec3 {
    corners.iter().sum::<DVec3>() / corners.len() as f64
}

#[inline]
pub(super) fn distance_to_segment(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let (offset, along) = (point - from, to - from);
    let share = offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    offset.distance(along * share.clamp(0.0, 1.0))
}

/// `f64::min` also looks for what is not a number, and takes three times as long.
#[inline]
pub(super) fn lesser(one: f64, other: f64) -> f64 {
    if one < other { one } else { other }
}

#[inline]
pub(super) fn greater(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

/// A convex polygon in an [`Arena`]. It may have no area, as an upright triangle has none.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Convex {
    start: u32,
    end: u32,
}

/// Holds the corners of polygons. Clipping one makes another, and leaves the first as it was.
#[derive(Default)]
pub(super) struct Arena {
    corners: Vec<DVec3>,
}

impl core::ops::Index<Convex> for Arena {
    type Output = [DVec3];

    #[inline]
    fn index(&self, polygon: Convex) -> &[DVec3] {
        &self.corners[polygon.start as usize..polygon.end as usize]
    }
}

impl Arena {
    /// A mark for [`truncate`](Self::truncate).
    pub(super) fn len(&self) -> usize {
        self.corners.len()
    }

    /// Forgets the polygons that were made since it had this length.
    pub(super) fn truncate(&mut self, len: usize) {
        self.corners.truncate(len);
    }

    #[inline]
    pub(super) fn add(&mut self, corners: impl IntoIterator<Item = DVec3>) -> Convex {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        Convex { start, end: self.corners.len() as u32 }
    }

    /// The part of `polygon` where `outside`, which is linear, is not positive.
    #[inline]
    pub(super) fn clip(&mut self, polygon: Convex, outside: impl Fn(DVec3) -> f64) -> Convex {
        let [least, most] = extremes(self[polygon].iter().map(|&corner| outside(corner)));
        if most <= 0.0 {
            return polygon;
        }
        if least > 0.0 {
            return Convex::default();
        }
        let start = self.corners.len() as u32;
        let mut from = self.corners[polygon.end as usize - 1];
        let mut here = outside(from);
        for index in polygon.start..polygon.end {
            let to = self.corners[index as usize];
            let there = outside(to);
            if here * there < 0.0 {
                self.corners.push(from + (to - from) * (here / (here - there)));
            }
            if there <= 0.0 {
                self.corners.push(to);
            }
            (from, here) = (to, there);
        }
        Convex { start, end: self.corners.len() as u32 }
    }

    /// Adds the part of a triangle that is to the left of some lines, of which there are at most 32.
    #[inline]
    pub(super) fn add_inside(&mut self, triangle: &[DVec3; 3], sides: &[Line]) -> Convex {
        let (mut crossing, mut is_outside) = (0_u32, false);
        for (index, side) in sides.iter().enumerate() {
            let [a, b, c] = triangle.map(|corner| side.outside(corner) > 0.0);
            crossing |= u32::from(a | b | c) << index;
            is_outside |= a & b & c;
        }
        if is_outside {
            return Convex::default();
        }
        let mut part = self.add(*triangle);
        while crossing != 0 {
            let side = sides[crossing.trailing_zeros() as usize];
            part = self.clip(part, |at| side.outside(at));
            crossing &= crossing - 1;
        }
        part
    }

    #[inline]
    pub(super) fn clip_to_square(&mut self, polygon: Convex, [min, max]: [DVec2; 2]) -> Convex {
        // Small faces seldom cross more than one side.
        let ([low, high], mut part) = (bounds(&self[polygon]), polygon);
        for axis in 0..2 {
            if low[axis] < min[axis] {
                part = self.clip(part, |corner| min[axis] - corner[axis]);
            }
            if high[axis] > max[axis] {
                part = self.clip(part, |corner| corner[axis] - max[axis]);
            }
        }
        part
    }

    /// The parts to the left and to the right of a line. A polygon that reaches no more than `slack`
    /// across it stays whole.
    #[inline]
    pub(super) fn split(&mut self, polygon: Convex, line: Line, slack: f64) -> [Convex; 2] {
        match extremes(self[polygon].iter().map(|&corner| line.outside(corner))) {
            [_, most] if most <= slack => [polygon, Convex::default()],
            [least, _] if least >= -slack => [Convex::default(), polygon],
            _ => [
                self.clip(polygon, |corner| line.outside(corner)),
                self.clip(polygon, |corner| -line.outside(corner)),
            ],
        }
    }
}
