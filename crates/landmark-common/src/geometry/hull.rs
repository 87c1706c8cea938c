//! The convex hull in plan view, by the monotone chain (Andrew, 1979).

use alloc::vec::Vec;

use glam::Vec3;

use super::upward_area2;
use crate::IntoVec3;

/// The corners of the smallest convex outline around some points as seen from above, wound to face
/// up and starting at the least x. Each keeps its height. Points that are not finite are ignored,
/// and points in one line give its two ends.
///
/// ```
/// let points = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 4.0]];
/// assert_eq!(landmark_common::geometry::convex_hull_xz(points).len(), 3);
/// ```
pub fn convex_hull_xz(points: impl IntoIterator<Item = impl IntoVec3>) -> Vec<Vec3> {
    // Adding zero turns negative zeros, which sort apart from their twins, into plain ones.
    let points = points.into_iter().map(|p| p.into_vec3() + 0.0);
    hull_of(points.filter(|p| p.is_finite()).collect())
}

fn hull_of(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
    points.dedup_by(|a, b| a.x == b.x && a.z == b.z);
    if points.len() < 3 {
        return points;
    }
    let mut hull = chain(points.iter());
    hull.append(&mut chain(points.iter().rev()));
    hull
}

/// One side of the hull, without its last corner, which starts the other side.
fn chain<'a>(sorted: impl Iterator<Item = &'a Vec3>) -> Vec<Vec3> {
    let mut side = Vec::new();
    for &point in sorted {
        while side.last_chunk().is_some_and(|&[a, b]| upward_area2([a, b, point]) <= 0.0) {
            side.pop();
        }
        side.push(point);
    }
    side.pop();
    side
}
