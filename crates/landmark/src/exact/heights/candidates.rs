//! A convex polygon in, the faces out that face up and have some of it, in an order of their own.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use glam::DVec3;

use crate::exact::convex::Line;
use crate::exact::faces::{Faces, Neighbourhood};
use crate::lanes::{Floats, LANES, Mask, lanes_in};
use crate::simd::Extremum;
use crate::simd::simd_level;

/// The most by which single precision misjudges a distance, as a share of the coordinates.
const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Its place in the plan above its key. So the order of the input does not matter, and each is near the last.
    rank: u64,
    pub(super) face: u32,
    /// A bit for each side of the polygon that may cut it.
    pub(super) cuts: u32,
}

#[derive(Default)]
pub(super) struct Candidates {
    neighbourhood: Neighbourhood,
    found: Vec<Candidate>,
}

impl Candidates {
    /// Those that reach between two `heights`. Of faces with the same corners, only one is given.
    pub(super) fn find(
        &mut self,
        faces: &Faces,
        polygon: &[DVec3],
        sides: &[Line],
        heights: [f64; 2],
    ) -> &[Candidate] {
        let near = faces.facing_up_at(polygon, heights, &mut self.neighbourhood);
        self.found.clear();
        dispatch!(simd_level(), simd => {
            for some in near.chunks(LANES) {
                add_overlapping(simd, faces, some, polygon[0], sides, &mut self.found);
            }
        });
        self.found.sort_unstable_by_key(|one| one.rank);
        self.found
            .dedup_by(|a, b| a.rank == b.rank && faces[a.face].has_corners_of(&faces[b.face]));
        &self.found
    }
}

#[inline(always)]
fn add_overlapping<S: Simd>(
    simd: S,
    faces: &Faces,
    some: &[u32],
    near: DVec3,
    sides: &[Line],
    found: &mut Vec<Candidate>,
) {
    let origin = near.truncate().as_vec2();
    let lanes = faces.lanes(simd, some, origin);
    let corners @ [a, b, c] = lanes.corners(simd);
    let size = a.x.abs() + a.z.abs() + b.x.abs() + b.z.abs() + c.x.abs() + c.z.abs();
    let (mut cuts, mut is_outside) = (u32x8::splat(simd, 0), Mask::splat(simd, false));
    for (index, side) in sides.iter().enumerate() {
        let (normal, at_origin) =
            (side.normal.as_vec2(), side.outside(origin.as_dvec2().extend(0.0)) as f32);
        let (mut least, mut most) = (Floats::splat(simd, f32::MAX), Floats::splat(simd, f32::MIN));
        for corner in corners {
            let outside = corner.x * normal.x + corner.z * normal.y + at_origin;
            (least, most) = (least.lesser(outside), most.greater(outside));
        }
        cuts = most.simd_gt(size * -ROUNDING).select(cuts | 1 << index, cuts);
        is_outside |= least.simd_gt(size * ROUNDING);
    }
    let middle = [
        (a.x + b.x + c.x) * (1.0 / 3.0) + origin.x,
        (a.z + b.z + c.z) * (1.0 / 12.0) + origin.y / 4.0,
    ];
    let [x, z] = [
        middle[0].greater(0.0).lesser(65_535.0).to_int::<u32x8<S>>(),
        middle[1].greater(0.0).lesser(65_535.0).to_int::<u32x8<S>>(),
    ];
    // Back and forth, as a field is ploughed.
    let places = z << 16 | (z & 1).simd_eq(0).select(x, x ^ 0xffff);
    for lane in lanes_in(lanes.present & !is_outside.to_bitmask()) {
        let face = lanes.numbers[lane];
        found.push(Candidate {
            rank: u64::from(places[lane]) << 32 | u64::from(faces[face].key()),
            face,
            cuts: cuts[lane],
        });
    }
}
