//! Geometry in plan view, where a point's height is carried along and not compared.

use glam::{DVec3, Vec3Swizzles};

/// The edges of a polygon, each from a corner to the next.
pub(super) fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
    (0..corners.len()).map(|i| (corners[i], corners[(i + 1) % corners.len()]))
}

pub(super) fn distance(a: DVec3, b: DVec3) -> f64 {
    a.xz().distance(b.xz())
}

/// Positive if the triangle faces up.
pub(super) fn triangle_area(a: DVec3, b: DVec3, c: DVec3) -> f64 {
    0.5 * ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z))
}

/// Positive if the polygon faces up.
pub(super) fn area(corners: &[DVec3]) -> f64 {
    edges(corners).map(|(a, b)| triangle_area(corners[0], a, b)).sum()
}

/// How far a point is on the inner side of an edge of a polygon that faces up.
pub(super) fn depth(a: DVec3, b: DVec3, point: DVec3) -> f64 {
    2.0 * triangle_area(a, b, point) / distance(a, b).max(f64::MIN_POSITIVE)
}

/// The point of a triangle over or under `point`, if there is one.
pub(super) fn project([a, b, c]: [DVec3; 3], point: DVec3) -> Option<DVec3> {
    let whole = triangle_area(a, b, c);
    if whole.abs() < 1e-12 {
        return None;
    }
    let (of_a, of_b) = (triangle_area(point, b, c) / whole, triangle_area(a, point, c) / whole);
    let of_c = 1.0 - of_a - of_b;
    (of_a.min(of_b).min(of_c) >= -1e-10).then(|| point.with_y(of_a * a.y + of_b * b.y + of_c * c.y))
}

/// The nearest point of a flat convex polygon, which may face any way or stand upright.
pub(super) fn nearest(corners: &[DVec3], point: DVec3) -> Option<DVec3> {
    let on_edge = |(a, b): (DVec3, DVec3)| {
        let along = (b - a).xz();
        let share = (point - a).xz().dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        a.lerp(b, share.clamp(0.0, 1.0))
    };
    (2..corners.len())
        .find_map(|i| project([corners[0], corners[i - 1], corners[i]], point))
        .or_else(|| nearest_of(edges(corners).map(on_edge), point))
}

pub(super) fn nearest_of(points: impl Iterator<Item = DVec3>, to: DVec3) -> Option<DVec3> {
    points.min_by(|a, b| distance(*a, to).total_cmp(&distance(*b, to)))
}

/// 0 inside the convex polygon.
pub(crate) fn distance_to_polygon(corners: &[DVec3], point: DVec3) -> f64 {
    nearest(corners, point).map_or(f64::INFINITY, |near| distance(near, point))
}

/// The part of a convex polygon where the linear function `keep` is not negative.
pub(super) fn clip(corners: &[DVec3], keep: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (a, b) in edges(corners) {
        let (at_a, at_b) = (keep(a), keep(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if (at_a >= 0.0) != (at_b >= 0.0) {
            kept.push(a.lerp(b, at_a / (at_a - at_b)));
        }
    }
    kept
}

/// Level unit vectors, evenly spread round the circle from `first`.
pub(super) fn directions(first: DVec3, count: u32) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |i| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(i) / f64::from(count)).sin_cos();
        DVec3::new(first.x * cos - first.z * sin, 0.0, first.x * sin + first.z * cos)
    })
}

/// The lowest and the highest corner of the box round some points.
pub(super) fn bounds(points: &[DVec3]) -> [DVec3; 2] {
    let grow = |[min, max]: [DVec3; 2], point: &DVec3| [min.min(*point), max.max(*point)];
    points.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], grow)
}
