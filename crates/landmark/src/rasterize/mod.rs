//! Triangles in, spans out: each cell gets the heights of the part of a triangle that lies over it.
//!
//! The default method is [`sweep`]. It takes every height from the triangle itself, in the level's own
//! cell coordinates, so a cell gets the same span in whichever tile it lies. `compat` needs the rounding
//! of Recast's polygon clipping, which depends on where the grid starts, and [`recast`] repeats that.

mod recast;
mod sweep;

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use glam::Vec3A;

use crate::heightfield::{Band, cells, check_area};
use crate::input::Triangles;
use crate::lanes::{Floats, Mask, Points};
use crate::{BuildError, Heightfield, NULL_AREA, RecastContext, TimerCategory, WALKABLE_AREA};

/// The area of each triangle: [`WALKABLE_AREA`] where it faces up and is less steep than
/// `walkable_slope_angle` degrees, else [`NULL_AREA`].
///
/// # Errors
/// The arrays do not describe triangles.
#[doc(alias = "rcMarkWalkableTriangles")]
pub fn mark_walkable_triangles(
    walkable_slope_angle: f32,
    vertices: &[f32],
    indices: &[u32],
) -> Result<Vec<u8>, BuildError> {
    let (triangles, slope) =
        (Triangles::new(vertices, indices)?, SlopeLimit::new(walkable_slope_angle));
    Ok(triangles.iter().map(|corners| slope.area(corners)).collect())
}

/// Adds triangles to `field`, each with its entry of `areas`.
///
/// Where spans join, the result is walkable if a walkable top lies within `merge_threshold` cells
/// of its top. That is usually the agent's climb.
///
/// # Errors
/// The arrays do not describe triangles, or `areas` does not hold an id up to 63 for each.
#[doc(alias = "rcRasterizeTriangles")]
pub fn rasterize_triangles(
    ctx: &RecastContext,
    field: &mut Heightfield,
    vertices: &[f32],
    indices: &[u32],
    areas: &[u8],
    merge_threshold: i32,
) -> Result<(), BuildError> {
    let triangles = Triangles::new(vertices, indices)?;
    if areas.len() != triangles.len() {
        return Err(BuildError::AreaCountMismatch {
            areas: areas.len(),
            triangles: triangles.len(),
        });
    }
    check_area(areas.iter().copied().max().unwrap_or(NULL_AREA))?;
    let band = Band { frame: &field.frame, first_row: 0, rows: &mut field.rows };
    rasterize(ctx, band, triangles, Areas::Given(areas), merge_threshold);
    Ok(())
}

#[derive(Clone, Copy)]
pub(crate) enum Areas<'a> {
    Given(&'a [u8]),
    BySlope(SlopeLimit),
}

/// The least upward part of a walkable triangle's unit normal.
#[derive(Clone, Copy)]
pub(crate) struct SlopeLimit(f32);

impl SlopeLimit {
    pub(crate) fn new(degrees: f32) -> Self {
        Self(libm::cos(f64::from(degrees / 180.0 * core::f32::consts::PI)) as f32)
    }

    #[inline]
    pub(crate) fn area(self, [a, b, c]: [Vec3A; 3]) -> u8 {
        let normal = (b - a).cross(c - a);
        let squares = normal * normal;
        let scale = 1.0 / landmark_common::math::sqrt(squares.x + squares.y + squares.z);
        if normal.y * scale > self.0 { WALKABLE_AREA } else { NULL_AREA }
    }

    /// Which lanes have a walkable triangle. It rounds as [`area`](Self::area) does.
    #[inline(always)]
    pub(crate) fn allows<S: Simd>(self, simd: S, [a, b, c]: [Points<S>; 3]) -> Mask<S> {
        let Points { x, y, z } = b.minus(a).cross(c.minus(a));
        (y * (Floats::splat(simd, 1.0) / (x * x + y * y + z * z).sqrt())).simd_gt(self.0)
    }
}

/// Adds `triangles` to `band`. See [`rasterize_triangles`] for `merge_threshold`.
pub(crate) fn rasterize(
    ctx: &RecastContext,
    band: Band,
    triangles: Triangles,
    areas: Areas,
    merge_threshold: i32,
) {
    let fill = if band.frame.quirks.clips_incrementally() { recast::fill } else { sweep::fill };
    // Every part looks at every triangle, so there are fewer than usual.
    let parts = ctx.parts(band.cell_count(), 4096).div_ceil(2);
    ctx.timed(TimerCategory::Rasterize, || {
        band.for_each_part(parts, |part| fill(part, triangles, areas, cells(merge_threshold)));
    });
}
