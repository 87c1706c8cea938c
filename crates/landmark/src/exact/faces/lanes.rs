//! Eight faces side by side, one a SIMD lane, as seen from one point of the plan.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};
use glam::Vec2;

use crate::exact::face::{Face, Kind, field};
use crate::lanes::{Floats, LANES, Mask, Points, lanes_in};
use crate::simd::Extremum;

/// Their fields, with x and z measured from that point. The lanes that are not `present` hold any face.
#[derive(Clone, Copy)]
pub(in crate::exact) struct FaceLanes {
    fields: [[u32; LANES]; 16],
    pub(in crate::exact) numbers: [u32; LANES],
    pub(in crate::exact) present: u64,
}

/// How the faces meet a square round the point.
pub(in crate::exact) struct Overlap<S: Simd> {
    pub(in crate::exact) is_some: Mask<S>,
    /// Which of their edges leave some of the square outside.
    pub(in crate::exact) crossing: [Mask<S>; 3],
}

impl FaceLanes {
    /// `faces` must have all the `numbers`.
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        simd: S,
        faces: &[Face],
        numbers: [u32; LANES],
        count: usize,
        origin: Vec2,
    ) -> Self {
        let mut rows = [u32x16::splat(simd, 0); LANES];
        for (row, number) in rows.iter_mut().zip(numbers) {
            *row = u32x16::load_array_ref(simd, &faces[number as usize].0);
        }
        for _ in 0..3 {
            let before = rows;
            for at in 0..LANES / 2 {
                (rows[2 * at], rows[2 * at + 1]) = before[at].interleave(before[at + LANES / 2]);
            }
        }
        let mut fields = [u32x8::splat(simd, 0); 16];
        for (pair, row) in fields.as_chunks_mut::<2>().0.iter_mut().zip(rows) {
            (pair[0], pair[1]) = row.split();
        }
        for first in [0, 3, 6] {
            for (axis, origin) in [(0, origin.x), (2, origin.y)] {
                let values = &mut fields[field::CORNERS + first + axis];
                *values = (Floats::from_bits(*values) - origin).to_bits();
            }
        }
        let mut lanes = Self { fields: [[0; LANES]; 16], numbers, present: (1 << count) - 1 };
        for (stored, values) in lanes.fields.iter_mut().zip(fields) {
            *stored = values.to_array();
        }
        lanes
    }

    #[inline(always)]
    fn floats<S: Simd>(&self, simd: S, field: usize) -> Floats<S> {
        Floats::from_bits(u32x8::load_array_ref(simd, &self.fields[field]))
    }

    #[inline(always)]
    pub(in crate::exact) fn corners<S: Simd>(&self, simd: S) -> [Points<S>; 3] {
        [self.corner(simd, 0), self.corner(simd, 1), self.corner(simd, 2)]
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, corner: usize) -> Points<S> {
        let first = field::CORNERS + 3 * corner;
        Points {
            x: self.floats(simd, first),
            y: self.floats(simd, first + 1),
            z: self.floats(simd, first + 2),
        }
    }

    /// A bit for each that is present, but for the face with this number.
    #[inline(always)]
    pub(in crate::exact) fn other_than<S: Simd>(&self, simd: S, number: u32) -> u64 {
        self.present & u32x8::load_array_ref(simd, &self.numbers).simd_ne(number).to_bitmask()
    }

    /// Their lowest and their highest points.
    #[inline(always)]
    pub(in crate::exact) fn heights<S: Simd>(&self, simd: S) -> [Floats<S>; 2] {
        [self.floats(simd, field::BOTTOM), self.floats(simd, field::TOP)]
    }

    /// For those that face up.
    #[inline(always)]
    pub(in crate::exact) fn planes<S: Simd>(&self, simd: S) -> Planes<S> {
        let (along_x, along_z) =
            (self.floats(simd, field::GRADIENT), self.floats(simd, field::GRADIENT + 1));
        let first = self.corner(simd, 0);
        Planes { height: first.y - (along_x * first.x + along_z * first.z), along_x, along_z }
    }

    /// Which have any of some [flags](field::FLAGS).
    #[inline(always)]
    pub(in crate::exact) fn have<S: Simd>(&self, simd: S, flags: u32) -> Mask<S> {
        (u32x8::load_array_ref(simd, &self.fields[field::FLAGS]) & flags).simd_ne(0)
    }

    #[inline(always)]
    pub(in crate::exact) fn are<S: Simd>(&self, simd: S, kind: Kind) -> Mask<S> {
        self.have(simd, kind as u32)
    }

    /// An edge gives the two faces that share it exactly opposite results, so no point slips between them.
    #[inline(always)]
    pub(in crate::exact) fn overlap<S: Simd>(&self, simd: S, half_side: f32) -> Overlap<S> {
        let [a, b, c] = self.corners(simd);
        let nearest = a.x.lesser(b.x).lesser(c.x).greater(a.z.lesser(b.z).lesser(c.z));
        let farthest = a.x.greater(b.x).greater(c.x).lesser(a.z.greater(b.z).greater(c.z));
        let mut is_some = Mask::from_bitmask(simd, self.present)
            & nearest.simd_le(half_side)
            & farthest.simd_ge(-half_side);
        let mut crossing = [is_some; 3];
        for (crossing, [from, to]) in crossing.iter_mut().zip([[a, b], [b, c], [c, a]]) {
            let inside = from.x * to.z - from.z * to.x;
            let reach = ((to.x - from.x).abs() + (to.z - from.z).abs()) * half_side;
            is_some &= inside.simd_ge(-reach);
            *crossing = inside.simd_lt(reach);
        }
        Overlap { is_some, crossing }
    }
}

/// A plane for each lane.
#[derive(Clone, Copy)]
pub(in crate::exact) struct Planes<S: Simd> {
    /// At the point from which the faces are seen.
    pub(in crate::exact) height: Floats<S>,
    pub(in crate::exact) along_x: Floats<S>,
    pub(in crate::exact) along_z: Floats<S>,
}

impl<S: Simd> Planes<S> {
    /// How far they rise over an `offset`.
    #[inline(always)]
    pub(in crate::exact) fn rise(self, offset: Vec2) -> Floats<S> {
        self.along_x * offset.x + self.along_z * offset.y
    }

    /// How far they rise from the middle of a square to its highest corner.
    #[inline(always)]
    pub(in crate::exact) fn spread(self, half_side: f32) -> Floats<S> {
        (self.along_x.abs() + self.along_z.abs()) * half_side
    }
}

/// Finds the face with the highest rank. Of equals it takes the one with the highest key.
#[derive(Clone, Copy)]
pub(in crate::exact) struct Best {
    rank: (f32, u32),
    pub(in crate::exact) number: Option<u32>,
}

impl Best {
    pub(in crate::exact) const NONE: Self = Self { rank: (f32::MIN, 0), number: None };

    #[inline(always)]
    pub(in crate::exact) fn offer<S: Simd>(
        &mut self,
        faces: &FaceLanes,
        offered: Mask<S>,
        ranks: Floats<S>,
    ) {
        let ranks = ranks.to_array();
        for lane in lanes_in(offered.to_bitmask()) {
            let rank = (ranks[lane], faces.fields[field::KEY][lane]);
            if rank > self.rank {
                *self = Self { rank, number: Some(faces.numbers[lane]) };
            }
        }
    }

    /// Offers the faces in a square whose heights there can lie in a range, and ranks them by those.
    #[inline(always)]
    pub(in crate::exact) fn offer_highest<S: Simd>(
        &mut self,
        simd: S,
        faces: &FaceLanes,
        in_square: Mask<S>,
        half_side: f32,
        [low, high]: [f32; 2],
    ) {
        // A face that has only a corner of the square must not count with its height elsewhere.
        let planes = faces.planes(simd);
        let height = planes.height.lesser(faces.heights(simd)[1]);
        let fits = height.simd_ge(low) & (height - planes.spread(half_side)).simd_le(high);
        self.offer(faces, in_square & fits, height);
    }
}
