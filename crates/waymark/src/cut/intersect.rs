//! The part of a convex face that lies inside a footprint, before anything is changed.
//!
//! It is clipped by one side after the other, and each corner remembers where it came from.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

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
}

impl Intersection {
    pub(super) fn new() -> Self {
        Self { corners: Vec::with_capacity(20), spare: Vec::with_capacity(20) }
    }

    /// Returns whether any of the face is inside all of `sides`, by more than the snapping distance.
    pub(super) fn find(&mut self, ground: &Subdivision, face: usize, sides: &[HalfPlane]) -> bool {
        let corner =
            |edge| Corner { at: ground.start(edge), site: Site::Vertex(edge), follows: Some(edge) };
        self.corners.clear();
        for edge in ground.ring_from(ground.faces[face].edge.unwrap_or_default()) {
            self.corners.push(corner(edge));
        }
        sides.iter().all(|side| self.clip(side, ground.precision.snap))
    }

    /// Returns whether anything is left. A corner within `snap` of the line counts as on it.
    fn clip(&mut self, side: &HalfPlane, snap: f64) -> bool {
        let (corners, spare) = (&self.corners[..], &mut self.spare);
        let distance = |at: usize| side.distance(corners[at].at);
        let (mut least, mut most, mut outside) = (0.0, 0.0, 0);
        for at in 0..corners.len() {
            let distance = distance(at);
            outside = select_unpredictable(distance > most, at, outside);
            least = if distance < least { distance } else { least };
            most = if distance > most { distance } else { most };
        }
        if most <= snap || least >= -snap {
            return most <= snap;
        }
        // Only the one run of corners around `outside` goes, so the outline stays a single ring.
        let count = corners.len();
        let before = |at: usize| at.checked_sub(1).unwrap_or(count - 1);
        let after = |at: usize| if at + 1 == count { 0 } else { at + 1 };
        let (mut last_kept, mut first_kept) = (before(outside), after(outside));
        while distance(last_kept) > snap {
            last_kept = before(last_kept);
        }
        while distance(first_kept) > snap {
            first_kept = after(first_kept);
        }
        let crossing = |from: usize| {
            let (start, end) = (corners[from], corners[after(from)]);
            let share = distance(from) / (distance(from) - distance(after(from)));
            let site = start.follows.map_or(Site::Interior, Site::OnEdge);
            Corner { at: start.at + (end.at - start.at) * share, site, follows: start.follows }
        };
        spare.clear();
        if distance(first_kept) < -snap {
            spare.push(crossing(before(first_kept)));
        }
        if first_kept <= last_kept {
            spare.extend_from_slice(&corners[first_kept..=last_kept]);
        } else {
            spare.extend_from_slice(&corners[first_kept..]);
            spare.extend_from_slice(&corners[..=last_kept]);
        }
        if distance(last_kept) < -snap {
            spare.push(crossing(last_kept));
        }
        if let Some(last) = spare.last_mut() {
            last.follows = None;
        }
        core::mem::swap(&mut self.corners, &mut self.spare);
        true
    }
}
