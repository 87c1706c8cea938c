//! An area's shape and a straight move in, the part of the move that is inside it out.
//!
//! As for the cutter, a shape counts as the upright prism around it. That is convex, so the part is
//! one interval, which each side clips in turn.

use glam::{DVec2, Vec3Swizzles};
use landmark_common::Placement;
use landmark_common::geometry::convex_hull_xz;

use crate::item::Extent;
use crate::{Obstacle, Shape, Vec3};

pub(super) struct Outline {
    pub(super) extent: Extent,
    section: Section,
}

/// The shape in plan view.
enum Section {
    Circle { center: DVec2, radius: f64 },
    Polygon(Vec<Side>),
}

/// The inside is where `normal · point <= offset`.
struct Side {
    normal: DVec2,
    offset: f64,
}

/// Part of a move, in shares of it from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) first: f64,
    pub(super) last: f64,
}

/// How far from an outline's own faces the test is made.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub(super) inset: f32,
    pub(super) below: f32,
    pub(super) above: f32,
}

fn in_plan(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

impl Outline {
    pub(super) fn of(volume: &Obstacle) -> Self {
        let placement = Placement::of(&volume.transform);
        let section = match *volume.shape() {
            Shape::Cylinder { base, radius, .. } if placement.is_upright() => {
                Section::Circle { center: in_plan(placement.place(base)), radius: radius.into() }
            }
            _ => Section::Polygon(sides_around(volume.corners())),
        };
        Self { extent: volume.bounds(), section }
    }

    /// `None` if no part of the move is inside.
    #[inline]
    pub(super) fn clip(&self, from: Vec3, to: Vec3, margins: Margins) -> Option<Interval> {
        let (min, max) =
            (self.extent.0 - Vec3::Y * margins.below, self.extent.1 + Vec3::Y * margins.above);
        if from.max(to).cmplt(min).any() || from.min(to).cmpgt(max).any() {
            return None;
        }
        let [from_y, to_y, min_y, max_y] = [from.y, to.y, min.y, max.y].map(f64::from);
        let within_heights = Interval { first: 0.0, last: 1.0 }
            .where_not_positive(min_y - from_y, min_y - to_y)?
            .where_not_positive(from_y - max_y, to_y - max_y)?;
        let (from, to, inset) = (in_plan(from), in_plan(to), f64::from(margins.inset));
        match &self.section {
            Section::Circle { center, radius } => {
                within_heights.within_circle(from - center, to - center, radius - inset)
            }
            Section::Polygon(sides) => sides.iter().try_fold(within_heights, |part, side| {
                let [at_start, at_end] =
                    [from, to].map(|end| side.normal.dot(end) - side.offset + inset);
                part.where_not_positive(at_start, at_end)
            }),
        }
    }
}

fn sides_around(corners: Vec<Vec3>) -> Vec<Side> {
    let hull = Vec::from_iter(convex_hull_xz(corners).into_iter().map(in_plan));
    let middle = hull.iter().sum::<DVec2>() / hull.len() as f64;
    if hull.len() < 3 {
        // Nothing is inside a line.
        return vec![Side { normal: DVec2::ZERO, offset: -1.0 }];
    }
    let side = |(&start, &end): (&DVec2, &DVec2)| {
        let across = (end - start).perp().normalize_or_zero();
        let normal = if across.dot(middle - start) > 0.0 { -across } else { across };
        Side { normal, offset: normal.dot(start) }
    };
    hull.iter().zip(hull.iter().cycle().skip(1)).map(side).collect()
}

impl Interval {
    /// The part of it on which a linear function is 0 or less, given that at the move's ends.
    fn where_not_positive(self, at_start: f64, at_end: f64) -> Option<Self> {
        let zero = || at_start / (at_start - at_end);
        match (at_start > 0.0, at_end > 0.0) {
            (true, true) => None,
            (true, false) => self.overlap(zero(), 1.0),
            (false, true) => self.overlap(0.0, zero()),
            (false, false) => Some(self),
        }
    }

    /// The move's ends count from the circle's centre.
    fn within_circle(self, from: DVec2, to: DVec2, radius: f64) -> Option<Self> {
        let [starts_inside, ends_inside] = [from, to].map(|end| end.length() <= radius);
        if starts_inside && ends_inside {
            return Some(self);
        }
        let along = to - from;
        if radius <= 0.0 || along == DVec2::ZERO {
            return None;
        }
        let nearest = -from.dot(along) / along.length_squared();
        let depth = radius * radius - (from + along * nearest).length_squared();
        let half = (depth.max(0.0) / along.length_squared()).sqrt();
        // An end that is inside is so whatever the rounding.
        let first = if starts_inside { 0.0 } else { nearest - half };
        let last = if ends_inside { 1.0 } else { nearest + half };
        self.overlap(first, last).filter(|_| depth >= 0.0 || starts_inside || ends_inside)
    }

    fn overlap(self, first: f64, last: f64) -> Option<Self> {
        let (first, last) = (self.first.max(first), self.last.min(last));
        (first <= last).then_some(Self { first, last })
    }
}
