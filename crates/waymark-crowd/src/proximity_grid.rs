//! Finds the points near a place, by a counting sort into a grid that wraps round.
//!
//! The grid has a few cells for each point however large the world is, and the cells of a row lie
//! side by side in memory, so a query reads one short run for each row.

use alloc::vec::Vec;

use landmark_common::Vec2;

use crate::flat::flat;
use crate::{IntoVec3, Result, check};

/// Numbered points, sorted by where they are as seen from above.
///
/// ```
/// let mut grid = waymark_crowd::ProximityGrid::new(4.0)?;
/// grid.rebuild([(7, [1.0, 0.0, 1.0]), (8, [30.0, 0.0, 1.0])]);
/// let mut near = Vec::new();
/// grid.for_each_within([0.0, 0.0, 0.0], 5.0, |id, _| near.push(id));
/// assert_eq!(near, [7]);
/// # Ok::<(), waymark_crowd::CrowdError>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "dtProximityGrid")]
pub struct ProximityGrid {
    cells_per_unit: f32,
    /// The cells along each side: a power of two.
    side: usize,
    /// Where each cell's points start, and where the last cell's end.
    starts: Vec<u32>,
    points: Vec<Point>,
    unsorted: Vec<(u32, Point)>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Point {
    position: Vec2,
    id: u32,
}

impl Default for ProximityGrid {
    /// A grid with cells of 4 units.
    fn default() -> Self {
        let (points, unsorted) = Default::default();
        Self { cells_per_unit: 0.25, side: 1, starts: alloc::vec![0; 2], points, unsorted }
    }
}

impl ProximityGrid {
    /// An empty grid. Cells about as wide as the radius of a query work best.
    pub fn new(cell_size: f32) -> Result<Self> {
        let cells_per_unit = 1.0 / check::positive("cell_size", cell_size)?;
        Ok(Self { cells_per_unit, ..Self::default() })
    }

    /// Replaces the contents, and keeps the memory.
    pub fn rebuild(&mut self, points: impl IntoIterator<Item = (u32, impl IntoVec3)>) {
        points.into_iter().for_each(|(id, point)| self.stage(id, flat(point.into_vec3())));
        self.sort(self.cells_per_unit);
    }

    /// Calls `visit` with the id and the squared distance of each point within `radius` of `center`.
    #[doc(alias = "queryItems")]
    pub fn for_each_within(&self, center: impl IntoVec3, radius: f32, visit: impl FnMut(u32, f32)) {
        self.visit(flat(center.into_vec3()), radius, visit);
    }

    /// Adds a point for the next [`sort`](Self::sort).
    #[inline]
    pub(crate) fn stage(&mut self, id: u32, position: Vec2) {
        self.unsorted.push((0, Point { position, id }));
    }

    /// Replaces the contents with the points that were staged.
    pub(crate) fn sort(&mut self, cells_per_unit: f32) {
        self.cells_per_unit = cells_per_unit;
        self.side = (self.unsorted.len() * 2).isqrt().next_power_of_two();
        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        for (cell, point) in &mut self.unsorted {
            let [x, z] =
                cell_of(point.position * cells_per_unit).map(|at| at as usize & (self.side - 1));
            *cell = (z * self.side + x) as u32;
            self.starts[*cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.points.resize(self.unsorted.len(), Point::default());
        for (cell, point) in self.unsorted.drain(..) {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.points[*start as usize] = point;
        }
    }

    /// The points in the cell of `center`, if there are more than could stand side by side. Each `seed`
    /// starts at another of them.
    #[inline]
    pub(crate) fn heap_at(&self, center: Vec2, seed: u32) -> impl Iterator<Item = u32> {
        const HEAP: usize = 64;
        let [x, z] = cell_of(center * self.cells_per_unit).map(|at| at as usize & (self.side - 1));
        let cell = z * self.side + x;
        let points = &self.points[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let (before, after) = match points.len() {
            ..HEAP => Default::default(),
            len => points.split_at(seed.wrapping_mul(0x9E37_79B9) as usize % len),
        };
        after.iter().chain(before).map(|point| point.id)
    }

    #[inline]
    pub(crate) fn visit(&self, center: Vec2, radius: f32, mut visit: impl FnMut(u32, f32)) {
        let [low, high] = [-radius, radius].map(|to| cell_of((center + to) * self.cells_per_unit));
        let count = |axis: usize| {
            (i64::from(high[axis]) - i64::from(low[axis]) + 1).clamp(0, self.side as i64) as usize
        };
        let first = low[0] as usize & (self.side - 1);
        let end = first + count(0);
        let mut scan = |from: usize, to: usize| {
            for point in &self.points[self.starts[from] as usize..self.starts[to] as usize] {
                let distance_squared = point.position.distance_squared(center);
                if distance_squared <= radius * radius {
                    visit(point.id, distance_squared);
                }
            }
        };
        for z in 0..count(1) {
            let row = ((low[1] as usize).wrapping_add(z) & (self.side - 1)) * self.side;
            scan(row + first, row + end.min(self.side));
            if end > self.side {
                scan(row, row + end - self.side);
            }
        }
    }
}

/// Rounding towards zero makes the cells on the axes twice as wide, which is harmless and cheap.
#[inline]
fn cell_of(scaled: Vec2) -> [i32; 2] {
    [scaled.x as i32, scaled.y as i32]
}
