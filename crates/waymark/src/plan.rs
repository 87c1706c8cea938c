//! Geometry in plan view, that is, on x and z.
//!
//! Where Detour computes the same quantity, the float operations here come in the same order, so
//! that both libraries round alike and choose alike.

use crate::Vec3;

/// How far a point near `p` may lie from a line and still count as on it: a tenth of a millimetre,
/// plus a few steps of float precision at that distance from the origin.
#[inline]
pub(crate) fn slack(p: Vec3) -> f32 {
    let (x, z) = (p.x.abs(), p.z.abs());
    1e-4 + 3.0 * f32::EPSILON * if x > z { x } else { z }
}

#[inline]
pub(crate) fn lerp(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    a + (b - a) * t
}

/// Positive if `v` points to the right of `u`. A polygon lies to the right of its edges.
#[inline]
pub(crate) fn cross(u: Vec3, v: Vec3) -> f32 {
    u.z * v.x - u.x * v.z
}

#[inline]
pub(crate) fn dot(u: Vec3, v: Vec3) -> f32 {
    u.x * v.x + u.z * v.z
}

/// Twice the signed area of a triangle: positive if `c` is to the right of the line `a`, `b`.
#[inline]
pub(crate) fn turn(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    cross(b - a, c - a)
}

#[inline]
pub(crate) fn distance_squared(a: Vec3, b: Vec3) -> f32 {
    dot(b - a, b - a)
}

#[inline]
pub(crate) fn distance(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

/// The signed area of a polygon: positive if it faces up.
pub(crate) fn area(corners: &[Vec3]) -> f32 {
    let Some((&first, rest)) = corners.split_first() else { return 0.0 };
    rest.windows(2).map(|pair| turn(first, pair[0], pair[1])).sum::<f32>() / 2.0
}

/// The squared distance from `p` to the segment `a`, `b`, and where along it the nearest point is.
#[inline]
pub(crate) fn to_segment(p: Vec3, a: Vec3, b: Vec3) -> (f32, f32) {
    let along = b - a;
    let (length_squared, projection) = (dot(along, along), dot(along, p - a));
    let t = if length_squared > 0.0 { projection / length_squared } else { projection };
    let t = t.clamp(0.0, 1.0);
    (distance_squared(p, a + along * t), t)
}

/// Of several segments, the point nearest to `p`. The first wins a tie.
#[inline]
pub(crate) fn nearest_on(p: Vec3, segments: impl Iterator<Item = (Vec3, Vec3)>) -> Option<Vec3> {
    let mut best = (f32::MAX, None);
    segments.for_each(|(a, b)| {
        let (distance, t) = to_segment(p, a, b);
        if distance < best.0 {
            best = (distance, Some(lerp(a, b, t)));
        }
    });
    best.1
}

/// The unit normal of a polygon's edge that points into the polygon; zero if it has no length.
#[inline]
pub(crate) fn inward_normal(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(b.z - a.z, 0.0, a.x - b.x).normalize_or_zero()
}

/// The height of a triangle over or under `p`, if it covers `p`.
#[inline]
pub(crate) fn triangle_height(p: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (to_b, to_c, to_p) = (b - a, c - a, p - a);
    let whole = cross(to_b, to_c);
    let sign = 1f32.copysign(whole);
    let (whole, of_c, of_b) = (whole * sign, cross(to_b, to_p) * sign, cross(to_p, to_c) * sign);
    let covers = (whole >= 1e-6) & (of_c >= 0.0) & (of_b >= 0.0) & (of_c + of_b <= whole);
    covers.then(|| a.y + (to_c.y * of_c + to_b.y * of_b) / whole)
}

/// Where along `c`, `d` the line through `a` and `b` crosses; `None` if they are parallel.
pub(crate) fn crossing(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Option<f32> {
    let slant = cross(d - c, b - a);
    (slant.abs() >= 1e-6).then(|| cross(a - c, b - a) / slant)
}

/// The edges of a polygon, the closing one first.
pub(crate) fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + Clone {
    corners.last().into_iter().chain(corners).copied().zip(corners.iter().copied())
}

/// Whether the segment `a`, `b` touches a convex polygon that faces up.
pub(crate) fn segment_touches(a: Vec3, b: Vec3, corners: &[Vec3]) -> bool {
    segment_inside(a, b, corners).is_some()
}

/// Where along `a`, `b` the segment enters and leaves a convex polygon that faces up, from 0 to 1.
pub(crate) fn segment_inside(a: Vec3, b: Vec3, corners: &[Vec3]) -> Option<[f32; 2]> {
    let (mut enter, mut leave) = (0f32, 1f32);
    for (from, to) in edges(corners) {
        let (depth, outward) = (turn(from, to, a), cross(b - a, to - from));
        if outward.abs() < 1e-6 {
            if depth < 0.0 {
                return None;
            }
        } else if outward < 0.0 {
            enter = enter.max(depth / outward);
        } else {
            leave = leave.min(depth / outward);
        }
    }
    (enter <= leave).then_some([enter, leave])
}

/// Where along a segment it enters and leaves a circle, from 0 to 1, if it has any length inside.
pub(crate) fn segment_in_circle([a, b]: [Vec3; 2], center: Vec3, radius: f32) -> Option<[f32; 2]> {
    let (direction, length) = (b - a).with_y(0.0).normalize_and_length();
    let (along, aside) = (dot(direction, center - a), cross(direction, center - a).abs());
    if aside >= radius || length == 0.0 {
        return None;
    }
    let half = landmark_common::math::sqrt((radius - aside) * (radius + aside));
    let [enter, leave] = [((along - half) / length).max(0.0), ((along + half) / length).min(1.0)];
    (enter < leave).then_some([enter, leave])
}

/// Whether two convex polygons share more than an edge, by the separating-axis test.
pub(crate) fn polygons_overlap(a: &[Vec3], b: &[Vec3]) -> bool {
    const MARGIN: f32 = 1e-4;
    edges(a).chain(edges(b)).all(|(from, to)| {
        // Measuring from the edge keeps the precision that distance from the origin would cost.
        let shadow = |corners: &[Vec3]| {
            let depths = corners.iter().map(|&corner| turn(from, to, corner));
            depths.fold((f32::MAX, f32::MIN), |(low, high), d| (low.min(d), high.max(d)))
        };
        let (a, b) = (shadow(a), shadow(b));
        a.0 + MARGIN <= b.1 && a.1 - MARGIN >= b.0
    })
}
