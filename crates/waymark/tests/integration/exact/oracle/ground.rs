//! The true ground at a point, and what a straight walk from there meets: steps, slopes and drops.

use glam::DVec3;

use super::level::Level;
use super::{HEIGHT_SLACK, plan};

/// How closely a walk finds the end of the ground.
const PRECISION: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub height: f64,
    pub is_walkable: bool,
    pub triangle: usize,
}

pub(super) struct Walk {
    /// The height of the last walkable ground.
    pub height: f64,
    /// How far it was to a gap that is no crack. The walk ends there.
    pub drop: Option<f64>,
    /// How far it was to the first steep ground that is wider than a cell.
    pub steep: Option<f64>,
}

impl Level {
    /// The highest triangle that faces up within the climb of a point.
    pub(crate) fn ground(&self, point: DVec3) -> Option<Ground> {
        let mut highest: Option<Ground> = None;
        for &index in self.grid.column(point) {
            let triangle = &self.triangles[index];
            if triangle.faces_up
                && let Some(hit) = plan::project(triangle.corners, point)
                && (hit.y - point.y).abs() <= self.climb + HEIGHT_SLACK
                && highest.is_none_or(|ground| hit.y > ground.height)
            {
                let is_walkable = triangle.is_walkable;
                highest = Some(Ground { height: hit.y, is_walkable, triangle: index });
            }
        }
        highest
    }

    /// The point moved onto its ground. Over a crack or on a very edge, it is the ground beside it.
    pub(super) fn footing(&self, point: DVec3) -> Option<DVec3> {
        let beside = |way: DVec3, far: f64| self.ground(point + way * far);
        let on_edge = || {
            let far = super::CLEARANCE_SLACK + self.rounding;
            plan::directions(DVec3::X, 16).find_map(|way| beside(way, far))
        };
        let bank = |way| {
            (1..=16).find_map(|i| Some((i, beside(way, f64::from(i) * self.cell_size / 8.0)?)))
        };
        let over_crack = |way: DVec3| {
            let ((ahead, one), (behind, other)) = (bank(way)?, bank(-way)?);
            (ahead + behind <= 18).then_some(if one.height > other.height { one } else { other })
        };
        let ground = (self.ground(point).or_else(on_edge))
            .or_else(|| plan::directions(DVec3::X, 16).find_map(over_crack))?;
        Some(point.with_y(ground.height))
    }

    /// A stride short enough to miss neither a drop nor a tread.
    pub(super) fn stride(&self) -> f64 {
        (self.cell_size.min(self.climb) / 2.0).max(0.02)
    }

    /// Follows the ground from a point on it. Walls do not stop the walk.
    pub(super) fn walk(&self, from: DVec3, way: DVec3, length: f64) -> Walk {
        let mut walk = Walk { height: from.y, drop: None, steep: None };
        let (mut done, mut stride, mut steep_since) = (0.0, self.stride(), None);
        while done < length {
            let next = length.min(done + stride);
            let point = (from + way * next).with_y(walk.height);
            match self.ground(point) {
                Some(ground) if ground.is_walkable => {
                    (walk.height, steep_since) = (ground.height, None);
                }
                // A step is measured from the very foot of its riser.
                Some(_) if steep_since.is_none() && stride > PRECISION => {
                    stride /= 2.0;
                    continue;
                }
                Some(_) => {
                    let since = *steep_since.get_or_insert(next);
                    walk.steep = walk.steep.or((next - since >= self.cell_size).then_some(since));
                }
                None if stride > PRECISION => {
                    stride /= 2.0;
                    continue;
                }
                None if self.is_wide_gap(point, way) => return Walk { drop: Some(next), ..walk },
                None => {
                    (done, stride) = (next + self.stride(), self.stride());
                    continue;
                }
            }
            (done, stride) = (next, self.stride().min(2.0 * stride));
        }
        walk
    }

    /// Whether the gap that starts at `edge` has room for a disc two cells wide.
    fn is_wide_gap(&self, edge: DVec3, way: DVec3) -> bool {
        // From this far in, the disc also fits a square corner that is entered along its diagonal.
        let centre = edge + way * 1.5 * self.cell_size;
        let rim = plan::directions(way, 8).map(|out| centre + out * self.cell_size);
        rim.chain([centre]).all(|point| self.ground(point).is_none())
    }

    /// Walks in sixteen directions, starting with `first`.
    pub(super) fn walks(&self, from: DVec3, first: DVec3, far: f64) -> impl Iterator<Item = Walk> {
        plan::directions(first, 16).map(move |way| self.walk(from, way, far))
    }

    /// How far it is from a point on the ground to a drop deeper than the climb, if within `far`.
    pub(crate) fn nearest_drop(&self, from: DVec3, first: DVec3, far: f64) -> Option<f64> {
        self.walks(from, first, far).filter_map(|walk| walk.drop).reduce(f64::min)
    }
}
