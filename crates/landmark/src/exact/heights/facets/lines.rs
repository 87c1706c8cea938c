//! A piece that is not flat in, the line to split it along out.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u16x16};
use glam::DVec2;

use super::{Facets, Fragment, Piece, SLACK};
use crate::exact::convex::{Arena, Line, Plane, edges, extremes};
use crate::simd::Extremum;
use crate::simd::simd_level;

impl Facets<'_> {
    fn splits(&self, piece: &Piece, line: Line) -> bool {
        let [least, most] =
            extremes(self.arena[piece.polygon].iter().map(|&corner| line.outside(corner)));
        least < -10.0 * SLACK && most > 10.0 * SLACK
    }

    /// The edge of a fragment to split along, and that fragment's plane.
    pub(super) fn best_edge(&self, piece: &Piece) -> Option<(Line, Plane)> {
        let fragments = self.of(piece);
        let inner_edges = |fragment: Fragment| {
            let long =
                edges(&self.arena[fragment.polygon]).filter(|[a, b]| a.distance_squared(*b) > 1e-8);
            let lines = long.map(|[from, to]| Line::through(from.truncate(), to.truncate()));
            lines.filter(|&line| self.splits(piece, line)).map(move |line| (line, fragment.plane))
        };
        let nearest_but = |plane_id: Option<u32>| {
            let others = fragments.iter().filter(|one| Some(one.plane_id) != plane_id);
            others.min_by_key(|one| one.middle.distance_squared(piece.centre).to_bits()).copied()
        };
        let nearest = nearest_but(None)?;
        let sample = Sample::of(fragments, &self.arena, piece.centre);
        let likely = [Some(nearest), nearest_but(Some(nearest.plane_id))].into_iter().flatten();
        let best = likely.flat_map(inner_edges).min_by_key(|&(line, _)| sample.cost(line));
        best.or_else(|| fragments.iter().copied().flat_map(inner_edges).next())
    }

    /// The line on which another fragment comes up through the one on top.
    pub(super) fn crossing(&self, piece: &Piece, top: Fragment) -> Option<(Line, Plane)> {
        let lines = self.of(piece).iter().filter_map(|other| {
            let slope = other.plane.gradient - top.plane.gradient;
            let offset = (top.plane.at_origin - other.plane.at_origin) / slope.length();
            Some(Line { normal: slope.try_normalize()?, offset })
        });
        { lines }.find(|&line| self.splits(piece, line)).map(|line| (line, top.plane))
    }
}

const SAMPLES: usize = 16;

/// Some fragments of a piece, one a SIMD lane, by which to judge lines.
struct Sample {
    origin: DVec2,
    /// Up to five corners of each, on x and on z.
    corners: [[[f32; SAMPLES]; 2]; 5],
    in_use: u64,
    /// For each plane among them, a bit for each fragment in it.
    planes: [u16; SAMPLES],
    /// How many fragments each stands for.
    weight: u32,
}

impl Sample {
    fn of(fragments: &[Fragment], arena: &Arena, origin: DVec2) -> Self {
        let step = fragments.len().div_ceil(SAMPLES);
        let mut sample = Self {
            origin,
            corners: Default::default(),
            in_use: 0,
            planes: [0; SAMPLES],
            weight: step as u32,
        };
        let mut plane_ids = [0; SAMPLES];
        for (lane, fragment) in (0..SAMPLES).zip(fragments.iter().step_by(step)) {
            let corners = &arena[fragment.polygon];
            for (index, [x, z]) in sample.corners.iter_mut().enumerate() {
                let corner = (corners[index.min(corners.len() - 1)].truncate() - origin).as_vec2();
                (x[lane], z[lane]) = (corner.x, corner.y);
            }
            plane_ids[lane] = fragment.plane_id;
            let in_plane = (0..SAMPLES).fold(1 << lane, |bits, other| {
                bits | u32::from(plane_ids[other] == fragment.plane_id) << other
            });
            sample.planes[in_plane.trailing_zeros() as usize % SAMPLES] |= 1 << lane;
            sample.in_use |= 1 << lane;
        }
        sample
    }

    /// A guess at the work that is left after a split. A side in one plane has none.
    fn cost(&self, line: Line) -> u32 {
        const ON_LINE: f32 = 1e-3;
        let (normal, at_origin) =
            (line.normal.as_vec2(), line.outside(self.origin.extend(0.0)) as f32);
        dispatch!(simd_level(), simd => {
            let (mut least, mut most) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
            for [x, z] in &self.corners {
                let outside = f32x16::load_array_ref(simd, x) * normal.x + f32x16::load_array_ref(simd, z) * normal.y;
                (least, most) = (least.lesser(outside), most.greater(outside));
            }
            let mut cost = 0;
            for side in [least.simd_lt(-ON_LINE - at_origin), most.simd_gt(ON_LINE - at_origin)] {
                let fragments = side.to_bitmask() & self.in_use;
                let planes = (u16x16::load_array_ref(simd, &self.planes) & fragments as u16).simd_ne(0).to_bitmask();
                cost += planes.count_ones().saturating_sub(1) * (self.weight * fragments.count_ones() + 8);
            }
            cost
        })
    }
}
