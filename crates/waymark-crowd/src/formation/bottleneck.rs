//! From a halted leader's trail to the narrow places that its followers should not stand beyond.
//!
//! The width of the ground is measured across the trail by a ray to each side.
//!
//! ```text
//! ########|#######
//!         |      #     The rear gate is the last narrow place before the ground opened out.
//!   . . . : . L  #     A front gate stands before a leader whom nobody has room to pass.
//!         |      #
//! ########|#######
//! ```

use landmark_common::Vec2;

use super::terrain::{Place, Terrain};
use super::trail::Trail;
use crate::Result;
use crate::flat::flat;

/// Ground is narrow if it is no wider than this many times the distance between two who stand.
const NARROW: f32 = 3.0;

/// Widths that differ by less than this share of that distance are the same, as along a passage.
const SAME_WIDTH: f32 = 0.05;

/// A line across the trail, from wall to wall.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gate {
    pub center: Vec2,
    pub level: f32,
    /// The way that the leader went through.
    pub course: Vec2,
    pub width: f32,
}

impl Gate {
    /// No ray goes further than `range`.
    pub(super) fn across(
        terrain: &mut Terrain<'_>,
        place: Place,
        course: Vec2,
        range: f32,
    ) -> Result<Self> {
        let (here, sideways) = (flat(place.point), course.perp() * range);
        let right = flat(terrain.cast(place, here + sideways)?.point);
        let left = flat(terrain.cast(place, here - sideways)?.point);
        let (center, width) = (left.midpoint(right), left.distance(right));
        Ok(Self { center, level: place.point.y, course, width })
    }

    /// Whether a straight way passes through the gate, or within `margin` of either end.
    pub(super) fn is_crossed(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        let [before, after] = [from, to].map(|end| (end - self.center).dot(self.course));
        (before < 0.0) != (after < 0.0) && {
            let crossing = from.lerp(to, before / (before - after));
            crossing.distance(self.center) <= 0.5 * self.width + margin
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Bottlenecks {
    pub front: Option<Gate>,
    pub rear: Option<Gate>,
    /// The length of the trail since the rear gate; infinite without one.
    pub open_length: f32,
}

impl Bottlenecks {
    /// `pitch` is the distance between two who stand side by side.
    pub(super) fn find(trail: &Trail, terrain: &mut Terrain<'_>, pitch: f32) -> Result<Self> {
        let mut found = Self { front: None, rear: None, open_length: f32::INFINITY };
        let Some(head) = trail.head() else { return Ok(found) };
        let mut widest = None;
        // The oldest crumb has no way that led to it.
        for crumb in trail.crumbs().take(trail.crumbs().len() - 1) {
            let behind = (head.mileage - crumb.mileage) as f32;
            // From one crumb to the next, a leader that is jostled may have gone any way.
            let chord = trail.point((pitch - behind).min(0.0)).zip(trail.point(-pitch - behind));
            let course = chord.and_then(|(to, from)| (to.position - from.position).try_normalize());
            let (Some(course), Some(place)) = (course, terrain.locate(crumb)) else { continue };
            let gate = Gate::across(terrain, place, course, 3.0 * NARROW * pitch)?;
            if widest.is_none() && gate.width < pitch {
                found.front = Some(Gate { center: gate.center + course * (0.25 * pitch), ..gate });
            }
            let widest = widest.insert(gate.width.max(widest.unwrap_or(0.0)));
            // A gate in the mouth of a door can reach into the room, so it goes on to the narrowest.
            let is_narrower = match found.rear {
                Some(rear) => gate.width < rear.width - SAME_WIDTH * pitch,
                None => gate.width <= NARROW * pitch && *widest > 2.0 * gate.width + pitch,
            };
            if is_narrower {
                (found.rear, found.open_length) = (Some(gate), found.open_length.min(behind));
            } else if found.rear.is_some() {
                break;
            }
        }
        Ok(found)
    }
}
