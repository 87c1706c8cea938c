//! A cell and the heights of an agent's feet in, the faces out that can matter to it there, in lanes.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::probe::{Probe, Sizes};
use crate::exact::face::{Kind, field};
use crate::exact::faces::{Class, FaceLanes};
use crate::lanes::LANES;

/// What is looked at in a cell.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Everything,
    /// The voxels show that nothing stands on the ground.
    OnlyGround,
}

/// Walkable faces in the cell, or within a crack's width of it. The masks have a bit for each lane.
pub(super) struct Floors {
    pub(super) faces: FaceLanes,
    pub(super) in_cell: u64,
    /// For the edge from each corner, where it is open and may pass through the cell.
    pub(super) open_edges: [u64; 3],
    /// Those that the agent may be able to step onto.
    pub(super) treads: u64,
    /// Bounds on their heights above the ground beside the cell.
    pub(super) gaps: [[f32; LANES]; 2],
}

/// Faces that are not walkable.
pub(super) struct Others {
    pub(super) faces: FaceLanes,
    pub(super) in_cell: u64,
    /// Those of them that are steep.
    pub(super) steep: u64,
}

impl Probe<'_> {
    /// The heights between which faces can matter to an agent whose `feet` are between two.
    #[inline(always)]
    fn heights_that_matter(&self, feet: [f32; 2], scope: Scope) -> [f32; 2] {
        let Sizes { climb, slope, height, .. } = self.sizes;
        let above = if matches!(scope, Scope::Everything) { climb + slope + height } else { climb };
        [feet[0] - climb - 2.0 * slope, feet[1] + above]
    }

    /// A ledge is tested a little way beyond itself.
    #[inline(always)]
    fn widest_half_side(&self) -> f32 {
        self.sizes.half_side + 2.0 * self.sizes.crack
    }

    #[inline(never)]
    pub(super) fn gather_floors(&mut self, cell: IVec2, feet: [f32; 2], scope: Scope) {
        self.floors.clear();
        dispatch!(self.level, simd => {
            let heights = self.heights_that_matter(feet, scope);
            let mut near = self.faces.in_cell(cell, Class::Walkable, heights, self.centre.as_vec2());
            while let Some(faces) = near.next(simd) {
                let (overlap, mut open_edges) = (faces.overlap(simd, self.widest_half_side()), [0; 3]);
                for (edge, open) in open_edges.iter_mut().enumerate() {
                    *open = (overlap.crossing[edge] & faces.have(simd, field::OPEN_EDGE << edge)).to_bitmask();
                }
                let in_cell = overlap.is_some.to_bitmask();
                self.floors.push(Floors { faces, in_cell, open_edges, treads: 0, gaps: [[0.0; LANES]; 2] });
            }
        });
    }

    #[inline(never)]
    pub(super) fn gather_others(&mut self, cell: IVec2, feet: [f32; 2], scope: Scope) {
        let class = match scope {
            Scope::Everything => Class::Unwalkable {
                lowest_wall: feet[0] + self.sizes.climb - 1.5 * self.sizes.slope,
            },
            Scope::OnlyGround => Class::Hindrance,
        };
        self.others.clear();
        dispatch!(self.level, simd => {
            let mut near = self.faces.in_cell(cell, class, self.heights_that_matter(feet, scope), self.centre.as_vec2());
            while let Some(faces) = near.next(simd) {
                let in_cell = faces.overlap(simd, self.widest_half_side()).is_some.to_bitmask();
                if in_cell != 0 {
                    let steep = in_cell & faces.are(simd, Kind::Steep).to_bitmask();
                    self.others.push(Others { faces, in_cell, steep });
                }
            }
        });
    }

    /// Whether one of the floors covers the cell, with its highest point there between two heights.
    #[inline(always)]
    pub(super) fn is_on_one_face<S: Simd>(&self, simd: S, [low, high]: [f32; 2]) -> bool {
        let mut is_covered = false;
        for Floors { faces, .. } in &self.floors {
            let (planes, overlap) =
                (faces.planes(simd), faces.overlap(simd, 0.5 - self.sizes.crack));
            let (top, [ab, bc, ca]) = (planes.height + planes.spread(0.5), overlap.crossing);
            let is_at_floor = top.simd_ge(low - 0.01) & top.simd_le(high + 0.01);
            is_covered |= (overlap.is_some & is_at_floor & !(ab | bc | ca)).any_true();
        }
        is_covered
    }
}
