//! The nearest wall to a point on the ground: what lies in the band from the climb to head height.
//!
//! Where the ground rises towards a triangle, the band's floor rises with it, so ramps and stairs
//! are no walls. Where it falls, the band's top falls, so neither is the ceiling over a staircase.

use glam::DVec3;

use super::level::Level;
use super::{HEIGHT_SLACK, plan};

#[derive(Clone, Copy)]
pub(crate) struct Wall {
    /// In plan view.
    pub distance: f64,
    pub triangle: usize,
}

impl Level {
    /// The nearest wall within `reach` of a point on the ground.
    pub(crate) fn nearest_wall(&self, foot: DVec3, reach: f64) -> Option<Wall> {
        let band = self.band(foot.y, foot.y);
        let mut candidates: Vec<_> = self.in_band(foot, reach, band).collect();
        candidates.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut nearest: Option<Wall> = None;
        for Wall { distance, triangle } in candidates {
            let reach = nearest.map_or(reach, |wall| wall.distance);
            // Following the ground only narrows the band, so no later candidate can be nearer.
            if distance >= reach && nearest.is_some() {
                break;
            }
            if let Some(distance) = self.distance_along_ground(foot, triangle, reach) {
                nearest = Some(Wall { distance, triangle });
            }
        }
        nearest
    }

    /// Every triangle that has a part within `reach` and between two heights.
    pub(super) fn in_band(
        &self,
        foot: DVec3,
        reach: f64,
        band @ [low, high]: [f64; 2],
    ) -> impl Iterator<Item = Wall> {
        let near = self.grid.touching([(foot - reach).with_y(low), (foot + reach).with_y(high)]);
        near.into_iter().filter_map(move |triangle| {
            let distance = plan::distance(self.nearest_in_band(foot, triangle, band)?, foot);
            (distance <= reach).then_some(Wall { distance, triangle })
        })
    }

    /// The heights that block an agent on either of two grounds, less what may be misjudged.
    fn band(&self, one: f64, other: f64) -> [f64; 2] {
        [one.max(other) + self.climb + HEIGHT_SLACK, one.min(other) + self.height - HEIGHT_SLACK]
    }

    fn nearest_in_band(&self, foot: DVec3, triangle: usize, band: [f64; 2]) -> Option<DVec3> {
        let above = plan::clip(&self.triangles[triangle].corners, |point| point.y - band[0]);
        plan::nearest(&plan::clip(&above, |point| band[1] - point.y), foot)
    }

    /// Narrows the band to suit the ground in front of the triangle, until that changes nothing.
    fn distance_along_ground(&self, foot: DVec3, triangle: usize, reach: f64) -> Option<f64> {
        const SHORT_OF_IT: f64 = 1e-3;
        let mut band = self.band(foot.y, foot.y);
        loop {
            let way = (self.nearest_in_band(foot, triangle, band)? - foot).with_y(0.0);
            let distance = way.length();
            if distance > reach {
                return None;
            }
            let walk = self.walk(foot, way.normalize_or_zero(), distance - SHORT_OF_IT);
            let [low, high] = self.band(foot.y, walk.height);
            if low < band[0] + 1e-3 && high > band[1] - 1e-3 {
                return Some(distance);
            }
            band = [low.max(band[0]), high.min(band[1])];
        }
    }
}
