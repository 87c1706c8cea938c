//! Triangles in, spans out, with no clipping: eight triangles are swept across the rows at once.
//!
//! By the separating axis theorem, the heights that a triangle has over a cell are bounded by its plane
//! and by its shadows along x and along z (Schwarz and Seidel, "Fast parallel surface and solid
//! voxelization on GPUs", 2010).
//!
//! 1. [`batch`] puts a triangle in each SIMD lane, in the coordinates of the [`grid`].
//! 2. [`strips`] finds the columns and the heights that each has in each row: its shadow along x.
//! 3. [`profile`] narrows those heights for sixteen columns at once, by the plane and the other shadow.
//!
//! Spans join their columns with the same result in any order.

mod batch;
mod grid;
mod profile;
mod strips;

use alloc::vec::Vec;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Areas;
use crate::heightfield::{BLOCK, Band, Row, Spans};
use crate::input::Triangles;
use crate::lanes::LANES;
use crate::simd::simd_level;
use batch::Batch;
use grid::Grid;
use profile::Profiles;
use strips::{Strips, Sweep};

pub(super) fn fill(band: Band, triangles: Triangles, areas: Areas, merge_threshold: u16) {
    let grid = Grid::new(band.frame, band.range());
    let mut rasterizer = Rasterizer {
        grid: &grid,
        rows: band.rows,
        triangles,
        areas,
        merge_threshold,
        strips: Strips::default(),
    };
    // A span that belongs under a tall stack moves all of it, so once there is such a stack the
    // triangles go bottom up.
    let (mut done, count) = (0, triangles.len());
    while done < count && !rasterizer.rows.iter().any(Row::is_tall) {
        let end = count.min(4 * done + 128);
        rasterizer.add(done..end);
        done = end;
    }
    rasterizer.add(bottom_up(triangles, done));
}

/// The numbers of the triangles from `first` on, in the order of their lowest corners.
fn bottom_up(triangles: Triangles, first: usize) -> impl Iterator<Item = usize> {
    let rest = triangles.subset(&triangles.indices[first..]);
    let mut order: Vec<_> =
        rest.iter().map(|[a, b, c]| a.y.min(b.y).min(c.y)).zip(first..).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    order.into_iter().map(|(_, number)| number)
}

struct Rasterizer<'a> {
    grid: &'a Grid,
    rows: &'a mut [Row],
    triangles: Triangles<'a>,
    areas: Areas<'a>,
    merge_threshold: u16,
    strips: Strips,
}

impl Rasterizer<'_> {
    /// Adds the triangles that have these numbers.
    fn add(&mut self, mut numbers: impl Iterator<Item = usize>) {
        let mut batch = Batch::default();
        while batch.refill(self.grid, self.triangles, self.areas, &mut numbers) {
            self.add_batch(&batch);
        }
    }

    #[inline(never)]
    fn add_batch(&mut self, batch: &Batch) {
        dispatch!(simd_level(), simd => self.sweep(simd, batch));
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, batch: &Batch) {
        let areas = batch.areas(simd, self.areas);
        let corners = batch.corners(simd, self.grid);
        let profiles = Profiles::new(simd, &corners);
        let mut sweep = Sweep::new(simd, self.grid, &corners, batch.len());
        while let Some(found) = sweep.next_strips(simd, self.grid, &mut self.strips) {
            self.add_strips::<S, false>(simd, found.uniform, &profiles, &areas);
            self.add_strips::<S, true>(simd, found.sloped, &profiles, &areas);
        }
    }

    /// `wanted` has a bit for each strip to add.
    #[inline(always)]
    fn add_strips<S: Simd, const SLOPED: bool>(
        &mut self,
        simd: S,
        mut wanted: u64,
        profiles: &Profiles,
        areas: &[u8; LANES],
    ) {
        while wanted != 0 {
            let number = wanted.trailing_zeros() as usize;
            wanted &= wanted - 1;
            let (strip, lane) = (self.strips.get(number), number % LANES);
            let row = &mut self.rows[strip.row];
            row.open(self.grid.width);
            let (first, end) = (usize::from(strip.columns.start), usize::from(strip.columns.end));
            for block in first / BLOCK..end.div_ceil(BLOCK) {
                let heights = match SLOPED {
                    true => profiles.heights(simd, self.grid, lane, &strip, block),
                    false => strip.uniform_heights(simd),
                };
                let spans = Spans::new(simd, block, strip.columns.clone(), heights, areas[lane]);
                row.add::<S, false>(simd, block, spans, self.merge_threshold);
            }
        }
    }
}
