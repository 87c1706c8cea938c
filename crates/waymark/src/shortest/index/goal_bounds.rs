//! The landmark bound of Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph
//! Theory", 2005: by the triangle inequality, two points are at least as far apart as their distances
//! from a landmark differ.
//!
//! The index has those distances for corners. A goal's own follow from those of the corners that it sees.

use super::{COLUMNS, Landmarks, Row, Sightings};

/// Covers the rounding of two rows and of a length.
const MARGIN: u16 = 4;

pub(in crate::shortest) struct GoalBounds<'a> {
    landmarks: &'a Landmarks,
    /// The goal is at least so far from each landmark.
    least_from: Row,
    /// Each landmark is at most so far from the goal.
    most_to: Row,
}

impl<'a> GoalBounds<'a> {
    pub(in crate::shortest) fn new(landmarks: &'a Landmarks, in_sight: &Sightings) -> Self {
        let [mut by_nearest, mut most_to] = [[u16::MAX; COLUMNS]; 2];
        let mut by_furthest = [0; COLUMNS];
        for arc in &in_sight.arcs {
            let Some([from, to]) = landmarks.rows(arc.to()) else { continue };
            let units = (arc.length / landmarks.unit) as u16;
            for column in 0..COLUMNS {
                by_nearest[column] = by_nearest[column].min(from[column].saturating_add(units));
                by_furthest[column] = by_furthest[column].max(from[column].saturating_sub(units));
                most_to[column] = most_to[column].min(to[column].saturating_add(units));
            }
        }
        // If these are all the corners in sight, then every path comes by one of them.
        let least_from = if in_sight.is_complete { by_nearest } else { by_furthest };
        Self {
            landmarks,
            least_from: least_from.map(|units| units.saturating_sub(MARGIN)),
            most_to: most_to.map(|units| units.saturating_add(MARGIN)),
        }
    }

    /// A lower bound on the way from the corner of a row to the goal; 0 if there is no such row.
    #[inline(always)]
    pub(in crate::shortest) fn remaining(&self, row: u32) -> f32 {
        let Some([from, to]) = self.landmarks.rows(row) else { return 0.0 };
        let bound = |column: usize| {
            let behind = self.least_from[column].saturating_sub(from[column]);
            behind.max(to[column].saturating_sub(self.most_to[column]))
        };
        f32::from((0..COLUMNS).map(bound).fold(0, u16::max)) * self.landmarks.unit
    }
}

/// The distances of a point that is no corner from the landmarks, and to them.
#[derive(Clone, Copy)]
pub(super) struct Bearings {
    from: Row,
    to: Row,
}

impl Bearings {
    /// `None` unless all the corners in sight are known.
    pub(super) fn new(landmarks: &Landmarks, in_sight: &Sightings) -> Option<Self> {
        let GoalBounds { least_from, most_to, .. } =
            in_sight.is_complete.then(|| GoalBounds::new(landmarks, in_sight))?;
        Some(Self { from: least_from, to: most_to })
    }

    /// A lower bound on the way to another point.
    #[inline]
    pub(super) fn least_way_to(&self, other: &Self, landmarks: &Landmarks) -> f32 {
        let bound = |column: usize| {
            let behind = other.from[column].saturating_sub(self.from[column]);
            behind.max(self.to[column].saturating_sub(other.to[column]))
        };
        let units = (0..COLUMNS).map(bound).fold(0, u16::max);
        f32::from(units.saturating_sub(2 * MARGIN)) * landmarks.unit
    }
}
