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
    Measures::of(corners).area
}

/// What one pass over the corners of a convex polygon finds.
#[derive(Clone, Copy)]
pub(super) struct Measures {
    /// In the plan.
    pub(super) area: f64,
    /// The mean of the corners, which lies inside.
    pub(super) middle: DVec3,
    /// The lowest and the highest corner.
    pub(super) heights: [f64; 2],
}

impl Measures {
    #[inline(always)]
    pub(super) fn of(corners: &[DVec3]) -> Self {
        let first = corners.first().copied().unwrap_or_default();
        let (mut area, mut sum, mut before) = (0.0, first, DVec2::ZERO);
        let (mut low, mut high) = (first.z, first.z);
        for &corner in corners.iter().skip(1) {
            let from_first = (corner - first).truncate();
            (area, sum, before) = (area + before.perp_dot(from_first), sum + corner, from_first);
            (low, high) = (lesser(low, corner.z), greater(high, corner.z));
        }
        Self { area: area / 2.0, middle: sum * (1.0 / corners.len() as f64), heights: [low, high] }
    }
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
    /// Those from `len` on are spare.
    corners: Vec<DVec3>,
    len: usize,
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
        self.len
    }

    /// Forgets the polygons that were made since it had this length.
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline]
    pub(super) fn add(&mut self, corners: &[DVec3]) -> Convex {
        self.make_room(corners.len());
        let start = self.len;
        self.len += corners.len();
        self.corners[start..self.len].copy_from_slice(corners);
        Convex { start: start as u32, end: self.len as u32 }
    }

    /// A copy of `polygon` that lies on a plane.
    pub(super) fn add_on_plane(&mut self, polygon: Convex, plane: Plane) -> Convex {
        let copy = self.cut(polygon, |_| -1.0);
        for corner in &mut self.corners[copy.start as usize..copy.end as usize] {
            corner.z = plane.height(corner.truncate());
        }
        copy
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
        self.cut(polygon, outside)
    }

    /// The same for a polygon that is known to be cut. Every corner and every crossing is written, and
    /// only those that count are kept, which needs no branch.
    #[inline]
    pub(super) fn cut(&mut self, polygon: Convex, outside: impl Fn(DVec3) -> f64) -> Convex {
        let start = self.len;
        self.make_room(2 * self[polygon].len() + 1);
        let (old, new) = self.corners.split_at_mut(start);
        let old = &old[polygon.start as usize..polygon.end as usize];
        let Some(&(mut from)) = old.last() else { return polygon };
        let (mut here, mut count) = (outside(from), 0);
        for &to in old {
            let there = outside(to);
            new[count] = from + (to - from) * (here / (here - there));
            count += usize::from(here * there < 0.0);
            new[count] = to;
            count += usize::from(there <= 0.0);
            (from, here) = (to, there);
        }
        self.len += count;
        Convex { start: start as u32, end: self.len as u32 }
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if self.corners.len() < self.len + count {
            self.corners.resize(2 * (self.len + count), DVec3::ZERO);
        }
    }

    /// Adds the part of a triangle that is to the left of some `sides`, given a bit for each that may cut it.
    #[inline]
    pub(super) fn add_inside(
        &mut self,
        triangle: &[DVec3; 3],
        sides: &[Line],
        mut cuts: u32,
    ) -> Convex {
        let mut part = self.add(triangle);
        while cuts != 0 {
            let side = sides[cuts.trailing_zeros() as usize];
            part = self.cut(part, |at| side.outside(at));
            cuts &= cuts - 1;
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
                self.cut(polygon, |corner| line.outside(corner)),
                self.cut(polygon, |corner| -line.outside(corner)),
            ],
        }
    }
}
