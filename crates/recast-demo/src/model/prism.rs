//! The one shape that obstacles, volumes and agents are drawn and clicked on as.

use landmark_common::Vec3;
use landmark_common::geometry::{bounds, convex_hull_xz};
use waymark_tilecache::Obstacle;

/// An upright convex solid.
#[derive(Debug, Clone, PartialEq)]
pub struct Prism {
    /// Its corners from above, wound to face up. Their heights do not count.
    pub outline: Vec<Vec3>,
    /// Its bottom.
    pub min_y: f32,
    /// Its top.
    pub max_y: f32,
}

impl Prism {
    /// The prism over the convex hull of some points.
    pub fn around(points: &[Vec3], min_y: f32, max_y: f32) -> Self {
        Self { outline: convex_hull_xz(points), min_y, max_y }
    }

    /// A cylinder, as a prism of many sides.
    pub fn round(base: Vec3, radius: f32, height: f32) -> Self {
        let corner = |step: u8| {
            let (sin, cos) = (f32::from(step) * std::f32::consts::TAU / 16.0).sin_cos();
            base + Vec3::new(sin, 0.0, cos) * radius
        };
        Self { outline: (0..16).map(corner).collect(), min_y: base.y, max_y: base.y + height }
    }

    /// The space that an obstacle takes.
    pub fn of_obstacle(obstacle: &Obstacle) -> Self {
        Self::of_corners(&obstacle.corners())
    }

    pub(super) fn of_corners(corners: &[Vec3]) -> Self {
        let (low, high) = bounds(corners).unwrap_or_default();
        Self::around(corners, low.y, high.y)
    }

    /// The corners of the bottom, each with the next.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let next = self.outline.iter().cycle().skip(1);
        self.outline.iter().zip(next).map(|(a, b)| [a, b].map(|p| p.with_y(self.min_y)))
    }

    /// The triangles of the sides and the top, facing out.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.edges().flat_map(|[a, b]| {
            let [over_a, over_b, first] = [a, b, self.outline[0]].map(|p| p.with_y(self.max_y));
            [[a, b, over_b], [a, over_b, over_a], [first, over_a, over_b]]
        })
    }

    /// Whether a point is inside, or within a hand's width of it.
    pub fn holds(&self, point: Vec3) -> bool {
        const MARGIN: f32 = 0.1;
        let is_within =
            |[a, b]: [Vec3; 2]| (b - a).normalize_or_zero().cross(point - a).y > -MARGIN;
        (self.min_y - MARGIN..=self.max_y + MARGIN).contains(&point.y)
            && self.edges().all(is_within)
    }
}
