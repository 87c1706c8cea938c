//! The part of a convex face that lies inside a footprint, before anything is changed.
//!
//! It is clipped by one side after the other, and each corner remembers where it came from.

use alloc::vec::Vec;

use glam::DVec2;

use super::plane::HalfPlane;
use super::subdivision::Subdivision;

/// A corner of the intersection.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub at: DVec2,
    pub site: Site,
    /// The half-edge that the intersection's outline follows from here; `None` if it crosses the face.
    pub follows: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    /// Where this half-edge starts.
    Vertex(usize),
    /// Between the ends of this half-edge.
    OnEdge(usize),
    Interior,
}

pub(super) struct Intersection {
    pub corners: Vec<Corner>,
    spare: Vec<Corner>,
    distances: Vec<f64>,
}

impl Intersection {
    pub(super) fn new() -> Self {
        Self {
            corners: Vec::with_capacity(24),
            spare: Vec::with_capacity(24),
            distances: Vec::with_capacity(24),
        }
    }

    /// Returns whether any of the face is inside all of `sides`, by more than the snapping distance.
    pub(super) fn find(&mut self, ground: &Subdivision, face: usize, sides: &[HalfPlane]) -> bool {
        let corner =
            |edge| Corner { at: ground.start(edge), site: Site::Vertex(edge), follows: Some(edge) };
        self.corners.clear();
        self.corners
            .extend(ground.ring_from(ground.faces[face].edge.unwrap_or_default()).map(corner));
        sides.iter().all(|side| self.clip(side, ground.precision.snap))
    }

    /// Returns whether anything is left. A corner within `snap` of the line counts as on it.
    fn clip(&mut self, side: &HalfPlane, snap: f64) -> bool {
        let Self { corners, spare, distances } = self;
        distances.clear();
        distances.extend(corners.iter().map(|corner| side.distance(corner.at)));
        let (mut least, mut most, mut outside) = (0.0, 0.0, 0);
        for (at, &distance) in distances.iter().enumerate() {
            if distance > most {
                (most, outside) = (distance, at);
            } else if distance < least {
                least = distance;
            }
        }
        if most <= snap || least >= -snap {
            return most <= snap;
        }
        // Only the one run of corners around `outside` goes, so the outline stays a single ring.
        let count = corners.len();
        let before = |at: usize| at.checked_sub(1).unwrap_or(count - 1);
        let after = |at: usize| if at + 1 == count { 0 } else { at + 1 };
        let (mut last_kept, mut first_kept) = (outside, outside);
        while distances[last_kept] > snap {
            last_kept = before(last_kept);
        }
        while distances[first_kept] > snap {
            first_kept = after(first_kept);
        }
        let crossing = |from: usize| {
            let (start, end) = (corners[from], corners[after(from)]);
            let share = distances[from] / (distances[from] - distances[after(from)]);
            let site = start.follows.map_or(Site::Interior, Site::OnEdge);
            Corner { at: start.at + (end.at - start.at) * share, site, follows: start.follows }
        };
        spare.clear();
        spare.extend((distances[first_kept] < -snap).then(|| crossing(before(first_kept))));
        if first_kept <= last_kept {
            spare.extend_from_slice(&corners[first_kept..=last_kept]);
        } else {
            spare.extend_from_slice(&corners[first_kept..]);
            spare.extend_from_slice(&corners[..=last_kept]);
        }
        spare.extend((distances[last_kept] < -snap).then(|| crossing(last_kept)));
        if let Some(last) = spare.last_mut() {
            last.follows = None;
        }
        core::mem::swap(corners, spare);
        true
    }
}
