//! Closed outlines.

use landmark_common::{Vec2, Vec3};

/// Each corner with the one before it, as (before, corner), starting with the edge into the first.
#[inline]
pub(crate) fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    corners.last().into_iter().chain(corners).copied().zip(corners.iter().copied())
}

/// The x of each place where the outline crosses the line at `z`.
#[inline]
pub(crate) fn crossings(outline: &[Vec3], z: f32) -> impl Iterator<Item = f32> {
    let crossing = edges(outline).filter(move |(from, to)| (from.z > z) != (to.z > z));
    crossing.map(move |(from, to)| (from.x - to.x) * (z - to.z) / (from.z - to.z) + to.x)
}

/// The index after `index` in a ring of `len`.
#[inline]
pub(crate) fn after(index: usize, len: usize) -> usize {
    if index + 1 < len { index + 1 } else { 0 }
}

/// The index before `index` in a ring of `len`.
#[inline]
pub(crate) fn before(index: usize, len: usize) -> usize {
    if index > 0 { index - 1 } else { len - 1 }
}

/// The squared distance from `point` to the segment from `from` to `to`, rounded as Recast rounds.
#[inline]
pub(crate) fn squared_distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let part = nearest_part(along.dot(point - from), along.length_squared());
    (from + along * part - point).length_squared()
}

/// How far along a segment a point is nearest, from 0 to 1.
#[inline]
pub(crate) fn nearest_part(projection: f32, length_squared: f32) -> f32 {
    (if length_squared > 0.0 { projection / length_squared } else { projection }).clamp(0.0, 1.0)
}
