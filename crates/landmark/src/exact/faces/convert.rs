//! Eight of the world's triangles in, their faces out.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x8, u32x16};

use crate::exact::face::{Face, Kind, field};
use crate::exact::space::Space;
use crate::lanes::{Floats, LANES, Mask, Points};
use crate::simd::Extremum;

/// A face that rises more than this over a cell is upright: too narrow to stand on or to lean.
const UPRIGHT: f32 = 30.0;

/// A face that is no wider than this in the plan counts as a line there.
const NO_WIDTH: f32 = 2e-3;

pub(super) struct Converted<S: Simd> {
    pub(super) faces: [Face; LANES],
    pub(super) corners: [Points<S>; 3],
    pub(super) is_walkable: Mask<S>,
    pub(super) faces_up: Mask<S>,
}

/// `markup` is the kind of them all, or else the level's own triangles are told apart by their slopes. The
/// world's triangles run the other way round, so a face has the first, the third and the second corner.
#[inline(always)]
pub(super) fn convert<S: Simd>(
    simd: S,
    space: &Space,
    world: [Points<S>; 3],
    is_gentle: Mask<S>,
    markup: Option<Kind>,
) -> Converted<S> {
    let corners @ [a, b, c] =
        [space.rounded(world[0]), space.rounded(world[2]), space.rounded(world[1])];
    let (normal, zero) = (upward_normal(corners), Floats::splat(simd, 0.0));
    let leans = (normal.y * normal.y.abs() * (UPRIGHT * UPRIGHT))
        .simd_gt(normal.x * normal.x + normal.z * normal.z);
    let faces_up = leans & Mask::splat(simd, markup.is_none());
    let (turned, longest) = longest_edge_first(corners, normal.y.simd_lt(0.0));
    let is_upright = !faces_up & (normal.y * normal.y).simd_le(longest * (NO_WIDTH * NO_WIDTH));

    let mut fields = [u32x8::splat(simd, 0); 16];
    for (index, (own, turned)) in corners.into_iter().zip(turned).enumerate() {
        let Points { x, y, z } = turned.replaced(faces_up, own);
        fields[field::CORNERS + 3 * index..][..3].copy_from_slice(&[
            x.to_bits(),
            y.to_bits(),
            z.to_bits(),
        ]);
    }
    fields[field::BOTTOM] = a.y.lesser(b.y).lesser(c.y).to_bits();
    fields[field::TOP] = a.y.greater(b.y).greater(c.y).to_bits();
    fields[field::GRADIENT] = faces_up.select(-normal.x / normal.y, zero).to_bits();
    fields[field::GRADIENT + 1] = faces_up.select(-normal.z / normal.y, zero).to_bits();
    fields[field::RESIDUE] = narrow(space.height(widen(world[0].y)) - widen(a.y)).to_bits();
    let upward_kind = is_gentle
        .select(u32x8::splat(simd, Kind::Walkable as u32), u32x8::splat(simd, Kind::Steep as u32));
    let other_kind = u32x8::splat(simd, markup.unwrap_or(Kind::Wall) as u32);
    fields[field::FLAGS] =
        faces_up.select(upward_kind, is_upright.select(other_kind | field::UPRIGHT, other_kind));
    Converted { faces: transpose(fields), corners, is_walkable: faces_up & is_gentle, faces_up }
}

/// In double precision, or that of a sliver would be mostly rounding.
#[inline(always)]
fn upward_normal<S: Simd>([a, b, c]: [Points<S>; 3]) -> Points<S> {
    let [x, y, z] = [widen(a.x), widen(a.y), widen(a.z)];
    let one = [widen(c.x) - x, widen(c.y) - y, widen(c.z) - z];
    let other = [widen(b.x) - x, widen(b.y) - y, widen(b.z) - z];
    Points {
        x: narrow(one[1] * other[2] - one[2] * other[1]),
        y: narrow(one[2] * other[0] - one[0] * other[2]),
        z: narrow(one[0] * other[1] - one[1] * other[0]),
    }
}

/// The corners counter-clockwise, and the square of the first edge's length in the plan.
#[inline(always)]
fn longest_edge_first<S: Simd>(
    [a, b, c]: [Points<S>; 3],
    is_clockwise: Mask<S>,
) -> ([Points<S>; 3], Floats<S>) {
    let [b, c] = [b.replaced(is_clockwise, c), c.replaced(is_clockwise, b)];
    let (mut best, mut longest) = ([a, b, c], length_squared(a, b));
    for other in [[b, c, a], [c, a, b]] {
        let length = length_squared(other[0], other[1]);
        let is_longer = length.simd_gt(longest);
        for (best, other) in best.iter_mut().zip(other) {
            *best = best.replaced(is_longer, other);
        }
        longest = longest.greater(length);
    }
    (best, longest)
}

#[inline(always)]
fn length_squared<S: Simd>(from: Points<S>, to: Points<S>) -> Floats<S> {
    let Points { x, z, .. } = to.minus(from);
    x * x + z * z
}

#[inline(always)]
fn widen<S: Simd>(values: Floats<S>) -> f64x8<S> {
    let (first, second) = values.widen();
    first.combine(second)
}

#[inline(always)]
fn narrow<S: Simd>(values: f64x8<S>) -> Floats<S> {
    let (first, second) = values.split();
    first.narrow(second)
}

/// Turns each field of eight faces into each face's fields.
#[inline(always)]
fn transpose<S: Simd>(fields: [u32x8<S>; 16]) -> [Face; LANES] {
    let mut rows: [u32x16<S>; LANES] = [fields[0].combine(fields[1]); LANES];
    for (row, pair) in rows.iter_mut().zip(fields.as_chunks::<2>().0) {
        *row = pair[0].combine(pair[1]);
    }
    for _ in 0..3 {
        let before = rows;
        for at in 0..LANES / 2 {
            (rows[at], rows[at + LANES / 2]) = before[2 * at].deinterleave(before[2 * at + 1]);
        }
    }
    let mut faces = [Face::default(); LANES];
    for (face, row) in faces.iter_mut().zip(rows) {
        face.0 = row.to_array();
    }
    faces
}
