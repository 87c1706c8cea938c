//! The convex faces that cells become on their way into a `NavMesh`, and their cutting into tiles.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::{Vec2, to_plane, to_world};
use crate::bounds::Bounds;
use crate::poly_ref::MAX_POLYS;
use crate::tile::{MAX_CORNERS, SquareGrid};

/// Few enough for the 16-bit indices of a C++ tile.
const POLYGONS_IN_A_TILE: usize = 1 << 14;
const MAX_TILES_ACROSS: f32 = 1024.0;

#[derive(Default)]
pub(super) struct Faces {
    pub(super) vertices: Vec<Vec2>,
    /// The vertices of one face after another, and where each face's end.
    corners: Vec<u32>,
    ends: Vec<usize>,
    /// The cell that each face is of.
    pub(super) cells: Vec<usize>,
}

impl Faces {
    /// One face, or with a `hub` a triangle for each edge.
    pub(super) fn push(&mut self, cell: usize, outline: Vec<Vec2>, hub: Option<Vec2>) {
        let (first, count) = (self.vertices.len() as u32, outline.len() as u32);
        if hub.is_none() {
            self.push_ring(cell, first..first + count);
        } else {
            (0..count).for_each(|i| {
                self.push_ring(cell, [first + i, first + (i + 1) % count, first + count]);
            });
        }
        self.vertices.extend(outline.into_iter().chain(hub));
    }

    fn push_ring(&mut self, cell: usize, ring: impl IntoIterator<Item = u32>) {
        self.corners.extend(ring);
        self.ends.push(self.corners.len());
        self.cells.push(cell);
    }

    pub(super) fn rings(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.corners[start..end])
    }

    /// `None` if one tile surely holds the polygons. Otherwise tiles are halved until none is crowded.
    pub(super) fn grid_if_needed(&self) -> Option<SquareGrid> {
        let most_polygons =
            |ring: &[u32]| if ring.len() > MAX_CORNERS { ring.len() - 2 } else { 1 };
        if self.rings().map(most_polygons).sum::<usize>() <= MAX_POLYS {
            return None;
        }
        let bounds = Bounds::of(self.vertices.iter().map(to_world));
        let size = (bounds.max - bounds.min).max_element();
        // A side that is a power of two keeps the lines exact, and along the edges of square cells.
        let side = libm::exp2f(libm::ceilf(libm::log2f(size)) - 1.0);
        let mut grid = SquareGrid { origin: bounds.min, side };
        loop {
            let mut counts = BTreeMap::<_, usize>::new();
            for ring in self.rings() {
                *counts.entry(grid.cell(to_world(self.vertices[ring[0] as usize]))).or_default() +=
                    most_polygons(ring);
            }
            let crowded = counts.into_values().max().unwrap_or(0);
            if crowded <= POLYGONS_IN_A_TILE || size / grid.side >= MAX_TILES_ACROSS {
                return Some(grid);
            }
            grid.side /= 2.0;
        }
    }

    /// The same ground in faces that cross no line of the grid.
    pub(super) fn cut_along(self, grid: SquareGrid) -> Self {
        let mut cut = Self::default();
        for (ring, &cell) in self.rings().zip(&self.cells) {
            let outline = ring.iter().map(|&vertex| self.vertices[vertex as usize]).collect();
            let strips = slices(outline, grid, 0).into_iter();
            strips
                .flat_map(|strip| slices(strip, grid, 1))
                .for_each(|piece| cut.push(cell, piece, None));
        }
        cut
    }
}

/// The parts of a convex outline between the grid's lines across one axis.
fn slices(mut rest: Vec<Vec2>, grid: SquareGrid, axis: usize) -> Vec<Vec<Vec2>> {
    let cells = rest.iter().map(|&point| grid.cell(to_world(point))[axis]);
    let (first, last) = (cells.clone().min().unwrap_or(0), cells.max().unwrap_or(0));
    let mut slices = vec![];
    for line in (first + 1..=last).map(|cell| to_plane(grid.corner([cell; 2]))[axis]) {
        if rest.iter().any(|point| point[axis] < line)
            && rest.iter().any(|point| point[axis] > line)
        {
            let [before, after] = split(&rest, axis, line);
            slices.push(before);
            rest = after;
        }
    }
    slices.push(rest);
    slices
}

fn split(outline: &[Vec2], axis: usize, line: f32) -> [Vec<Vec2>; 2] {
    let [mut before, mut after] = [vec![], vec![]];
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        before.extend((from[axis] <= line).then_some(from));
        after.extend((from[axis] >= line).then_some(from));
        // The face across this edge must get the same point, so both start from its lower end.
        let (low, high) = if from[axis] < to[axis] { (from, to) } else { (to, from) };
        if low[axis] < line && line < high[axis] {
            let mut crossing = low + (high - low) * ((line - low[axis]) / (high[axis] - low[axis]));
            crossing[axis] = line;
            before.push(crossing);
            after.push(crossing);
        }
    }
    [before, after]
}
