//! Eight triangles side by side, one a SIMD lane. Each lane does the float operations of scalar code
//! in the same order, so the results are the same at any SIMD width.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::grid::Grid;
use crate::input::Triangles;
use crate::rasterize::{Areas, SlopeLimit};
use crate::{NULL_AREA, WALKABLE_AREA};

pub(super) const LANES: usize = 8;

pub(super) type Floats<S> = f32x8<S>;
pub(super) type Mask<S> = mask32x8<S>;

/// A point or a direction in each lane.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub(super) x: Floats<S>,
    pub(super) y: Floats<S>,
    pub(super) z: Floats<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// These points, with those of `other` in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn replaced(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            x: mask.select(other.x, self.x),
            y: mask.select(other.y, self.y),
            z: mask.select(other.z, self.z),
        }
    }
}

/// The corners of each lane in the order of their z, or else of their x.
#[inline(always)]
pub(super) fn sorted<S: Simd, const BY_Z: bool>(&[a, b, c]: &[Points<S>; 3]) -> [Points<S>; 3] {
    let [a, b] = in_order::<S, BY_Z>(a, b);
    let [b, c] = in_order::<S, BY_Z>(b, c);
    let [a, b] = in_order::<S, BY_Z>(a, b);
    [a, b, c]
}

#[inline(always)]
fn in_order<S: Simd, const BY_Z: bool>(one: Points<S>, other: Points<S>) -> [Points<S>; 2] {
    let swaps = if BY_Z { one.z.simd_gt(other.z) } else { one.x.simd_gt(other.x) };
    [one.replaced(swaps, other), other.replaced(swaps, one)]
}

/// The triangles in hand, in world units.
#[derive(Default)]
pub(super) struct Batch {
    /// By corner, axis and lane.
    coordinates: [[[f32; LANES]; 3]; 3],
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
            for ([x, y, z], corner) in self.coordinates.iter_mut().zip(corners) {
                (x[lane], y[lane], z[lane]) = (corner.x, corner.y, corner.z);
            }
            if let Areas::Given(areas) = areas {
                self.given_areas[lane] = areas[number];
            }
            lane += 1;
        }
        self.len = lane;
        lane > 0
    }

    /// By slope, it rounds as [`SlopeLimit::area`] does.
    #[inline(always)]
    pub(super) fn areas<S: Simd>(&self, simd: S, areas: Areas) -> [u8; LANES] {
        let Areas::BySlope(SlopeLimit(least)) = areas else { return self.given_areas };
        let (a, b, c) = (self.corner(simd, 0), self.corner(simd, 1), self.corner(simd, 2));
        let Points { x, y, z } = b.minus(a).cross(c.minus(a));
        let scale = Floats::splat(simd, 1.0) / (x * x + y * y + z * z).sqrt();
        let walkable = (y * scale).simd_gt(least).to_bitmask() as u8;
        let mut areas = [NULL_AREA; LANES];
        for (lane, area) in areas.iter_mut().enumerate() {
            *area = if walkable & 1 << lane != 0 { WALKABLE_AREA } else { NULL_AREA };
        }
        areas
    }

    /// In the grid's coordinates.
    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, simd: S, grid: &Grid) -> [Points<S>; 3] {
        let mut corners = [self.corner(simd, 0), self.corner(simd, 1), self.corner(simd, 2)];
        for Points { x, y, z } in &mut corners {
            *x = (*x - grid.origin.x) * grid.cells_per_unit.x;
            *y = (*y - grid.origin.y) * grid.cells_per_unit.y;
            *z = (*z - grid.origin.z) * grid.cells_per_unit.z;
        }
        corners
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, corner: usize) -> Points<S> {
        let [x, y, z] = &self.coordinates[corner];
        Points {
            x: Floats::load_array_ref(simd, x),
            y: Floats::load_array_ref(simd, y),
            z: Floats::load_array_ref(simd, z),
        }
    }
}
