//! Where an agent has room beyond doubt, by brute force: here every doubt counts against the place.

use std::collections::{BTreeSet, VecDeque};

use glam::DVec3;

use super::level::Level;
use super::{HEIGHT_SLACK, plan};

/// A door is open once it leaves this much on each side of the agent.
const MARGIN: f64 = 0.05;
/// The spacing of the points that a flood visits.
pub(super) const FLOOD_STEP: f64 = 0.125;

/// What a flood does at a point.
pub(super) enum Visit {
    Stop,
    Cross,
    CrossIfRoomy,
}

impl Level {
    /// Whether the agent and a margin fit at a point on the ground.
    pub(crate) fn has_room(&self, foot: DVec3) -> bool {
        // The least reach keeps a flood from stepping through a wall of no thickness.
        let reach = (self.radius + MARGIN + self.rounding).max(FLOOD_STEP);
        let (climb, strides) = (self.climb - HEIGHT_SLACK, (reach / self.stride()).ceil());
        let mut highest = foot.y;
        for way in plan::directions(DVec3::X, 24) {
            let mut last = foot.y;
            for i in 0..=strides as u32 {
                match self.ground(foot + way * reach * f64::from(i) / strides) {
                    Some(ground) if ground.is_walkable && (ground.height - last).abs() <= climb => {
                        last = ground.height;
                    }
                    _ => return false,
                }
                highest = highest.max(last);
            }
        }
        let band = [foot.y + climb, highest + self.height + HEIGHT_SLACK];
        self.in_band(foot, reach, band).next().is_none()
            && self.solid_at(foot.with_y(band[0])).is_none()
    }

    /// Spreads over the ground from a point on it, and returns where `visit` stopped it.
    pub(super) fn flood(
        &self,
        from: DVec3,
        mut visit: impl FnMut(DVec3) -> Visit,
    ) -> Option<DVec3> {
        let key = |point: DVec3| {
            let place = (point - from) / DVec3::new(FLOOD_STEP, self.height / 2.0, FLOOD_STEP);
            place.round().to_array().map(|value| value as i32)
        };
        let (mut open, mut seen) = (VecDeque::from([from]), BTreeSet::from([key(from)]));
        while let Some(foot) = open.pop_front() {
            match visit(foot) {
                Visit::Stop => return Some(foot),
                Visit::CrossIfRoomy if !self.has_room(foot) => continue,
                Visit::Cross | Visit::CrossIfRoomy => {}
            }
            for way in [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z] {
                let next = foot + way * FLOOD_STEP;
                let next = self.ground(next).map(|ground| next.with_y(ground.height));
                open.extend(next.filter(|&next| seen.insert(key(next))));
            }
        }
        None
    }
}
