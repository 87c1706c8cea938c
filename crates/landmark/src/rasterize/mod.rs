//! Triangles in, spans out, by clipping each triangle to every cell that it crosses.
//!
//! A triangle is cut into strips, one a row ([`strips`]). Strips wait in a [`batch`] until eight can
//! be cut into cells at once ([`lanes`]). The cells' spans then join their columns in the order of
//! the input.
//!
//! The two modes differ in where a cut comes from. Recast cuts what the last cut left, so rounding
//! depends on where the grid starts, and `compat` repeats that to the bit. By default every cut is
//! taken from the triangle itself, in the level's own cell coordinates, so a cell gets the same
//! span in whichever tile it lies. The loops are compiled once for each: `INCREMENTAL` is Recast's.

mod batch;
mod clip;
mod corners;
mod lanes;
mod strips;
mod window;

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3A;

use crate::frame::Frame;
use crate::heightfield::{Row, cells, check_area};
use crate::input::Triangles;
use crate::parallel::map_parts;
use crate::{BuildError, Heightfield, NULL_AREA, RecastContext, TimerCategory, WALKABLE_AREA};
use batch::Batch;
use window::Window;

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
    rasterize(
        ctx,
        (&field.frame, 0, &mut field.rows),
        triangles,
        Areas::Given(areas),
        merge_threshold,
    );
    Ok(())
}

#[derive(Clone, Copy)]
pub(crate) enum Areas<'a> {
    Given(&'a [u8]),
    BySlope(SlopeLimit),
}

impl Areas<'_> {
    /// Those of the triangles from `first` on.
    fn from(self, first: usize) -> Self {
        match self {
            Self::Given(areas) => Self::Given(&areas[first..]),
            Self::BySlope(_) => self,
        }
    }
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
}

/// Fills `rows`, which are those of `frame` from row `z` on.
pub(crate) fn rasterize(
    ctx: &RecastContext,
    (frame, z, rows): (&Frame, usize, &mut [Row]),
    triangles: Triangles,
    areas: Areas,
    threshold: i32,
) {
    let fill =
        if frame.quirks.clips_incrementally() { fill_band::<true> } else { fill_band::<false> };
    let bands = ctx.parts(rows.len() * frame.width, 8192);
    ctx.timed(TimerCategory::Rasterize, || {
        map_parts(rows, bands, |first, rows| {
            let window = Window::new(frame, z + first..z + first + rows.len());
            fill(&window, rows, triangles, areas, cells(threshold));
        });
    });
}

fn fill_band<const INCREMENTAL: bool>(
    window: &Window,
    rows: &mut [Row],
    triangles: Triangles,
    areas: Areas,
    threshold: u16,
) {
    let mut batch = Batch::<INCREMENTAL>::new(window, rows, threshold);
    let (mut done, count) = (0, triangles.len());
    // A span that belongs under a tall stack moves all of it, so once there is such a stack the
    // triangles go bottom up. Recast's result depends on their order, and ours does not.
    while done < count && (INCREMENTAL || !batch.has_tall_stack()) {
        let end = count.min(2 * done + 32);
        add_triangles(
            &mut batch,
            triangles.subset(&triangles.indices[done..end]),
            areas.from(done),
        );
        done = end;
    }
    for index in bottom_up(triangles, done..count) {
        add_triangles(
            &mut batch,
            triangles.subset(&triangles.indices[index..=index]),
            areas.from(index),
        );
    }
    batch.flush();
}

#[inline(never)]
fn add_triangles<const INCREMENTAL: bool>(
    batch: &mut Batch<INCREMENTAL>,
    triangles: Triangles,
    areas: Areas,
) {
    let window = batch.window;
    for (index, corners) in triangles.iter().enumerate() {
        let Some(placed) = window.place::<INCREMENTAL>(corners) else { continue };
        let area = match areas {
            Areas::Given(areas) => areas[index],
            Areas::BySlope(limit) => limit.area(corners),
        };
        strips::cut(&placed, area, batch);
    }
}

/// The numbers of some triangles, in the order of their lowest corners.
fn bottom_up(triangles: Triangles, numbers: Range<usize>) -> impl Iterator<Item = usize> {
    let some = triangles.subset(&triangles.indices[numbers.clone()]);
    let mut order: Vec<_> =
        some.iter().map(|[a, b, c]| a.y.min(b.y).min(c.y)).zip(numbers).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    order.into_iter().map(|(_, number)| number)
}
