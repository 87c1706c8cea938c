//! The eight triangles in hand.

use fearless_simd::prelude::*;

use super::grid::Grid;
use crate::input::Triangles;
use crate::lanes::{LANES, Points, TriangleLanes};
use crate::rasterize::Areas;
use crate::{NULL_AREA, WALKABLE_AREA};

#[derive(Default)]
pub(super) struct Batch {
    triangles: TriangleLanes,
    given_areas: [u8; LANES],
    len: usize,
}

impl Batch {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Takes the next triangles that come near the grid, and returns whether there were any.
    #[inline(always)]
    pub(super) fn refill(
        &mut self,
        grid: &Grid,
        triangles: Triangles,
        areas: Areas,
        numbers: &mut impl Iterator<Item = usize>,
    ) -> bool {
        let mut lane = 0;
        while lane < LANES
            && let Some(number) = numbers.next()
        {
            let corners = triangles.get(number);
            if !grid.may_hold(corners) {
                continue;
            }
            self.triangles.set(lane, corners);
            if let Areas::Given(areas) = areas {
                self.given_areas[lane] = areas[number];
            }
            lane += 1;
        }
        self.len = lane;
        lane > 0
    }

    #[inline(always)]
    pub(super) fn areas<S: Simd>(&self, simd: S, areas: Areas) -> [u8; LANES] {
        let Areas::BySlope(limit) = areas else { return self.given_areas };
        let walkable = limit.allows(simd, self.triangles.load(simd)).to_bitmask() as u8;
        let mut areas = [NULL_AREA; LANES];
        for (lane, area) in areas.iter_mut().enumerate() {
            *area = if walkable & 1 << lane != 0 { WALKABLE_AREA } else { NULL_AREA };
        }
        areas
    }

    /// In the grid's coordinates.
    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, simd: S, grid: &Grid) -> [Points<S>; 3] {
        let mut corners = self.triangles.load(simd);
        for corner in &mut corners {
            *corner = corner.measured(grid.origin, grid.cells_per_unit);
        }
        corners
    }
}
