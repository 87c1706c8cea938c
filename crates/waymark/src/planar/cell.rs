//! The two things that a cell mesh is made of.

use alloc::vec::Vec;

use glam::DVec2;

use super::geometry::{Segment, edges};
use super::{IntoVec2, Vec2};

/// A convex piece of walkable ground.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    id: u64,
    corners: Vec<Vec2>,
}

impl Cell {
    /// A cell with a number of your own, and its corners in either winding.
    pub fn new(id: u64, corners: impl IntoIterator<Item = impl IntoVec2>) -> Self {
        Self { id, corners: corners.into_iter().map(IntoVec2::into_vec2).collect() }
    }

    /// Your number for the cell. Portals and queries use its index in the mesh instead.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The corners, as they were given.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    /// Whether a point is inside or on the boundary.
    pub fn contains(&self, point: impl IntoVec2) -> bool {
        let point = point.into_vec2().as_dvec2();
        let passes_on_the_right = |edge: &Segment| {
            let rises = edge.to.y > point.y;
            rises != (edge.from.y > point.y) && rises == (edge.side(point) > 0.0)
        };
        let is_inside = || edges(&self.corners).filter(passes_on_the_right).count() % 2 == 1;
        point.is_finite() && self.is_polygon() && (is_inside() || self.has_on_boundary(point))
    }

    pub(super) fn is_polygon(&self) -> bool {
        self.corners.len() >= 3 && self.corners.iter().all(|corner| corner.is_finite())
    }

    pub(super) fn has_on_boundary(&self, point: DVec2) -> bool {
        let tolerance = self.tolerance();
        edges(&self.corners).any(|edge| edge.distance(point) <= tolerance)
    }

    /// How far off an edge a point may be and still count as on it. Most points of a slanted edge
    /// have no `f32` coordinates, so this covers a few roundings at the size of the cell's.
    pub(super) fn tolerance(&self) -> f64 {
        let reach = self.corners.iter().fold(0f32, |most, c| most.max(c.abs().max_element()));
        f64::from(1e-5 + 2.0 * f32::EPSILON * reach)
    }

    /// A point inside, if the cell is convex.
    pub(super) fn centre(&self) -> DVec2 {
        self.corners.iter().map(|corner| corner.as_dvec2()).sum::<DVec2>()
            / self.corners.len() as f64
    }
}

/// An opening between two cells, which can be crossed both ways: all or part of an edge they share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CellPortal {
    cells: [usize; 2],
    ends: [Vec2; 2],
}

impl CellPortal {
    /// The segment from `a` to `b`, between the cells at two indices of the mesh.
    pub fn new(cell: usize, other_cell: usize, a: impl IntoVec2, b: impl IntoVec2) -> Self {
        Self { cells: [cell, other_cell], ends: [a.into_vec2(), b.into_vec2()] }
    }

    /// The indices of its two cells.
    pub fn cells(&self) -> [usize; 2] {
        self.cells
    }

    /// Its two ends.
    pub fn ends(&self) -> [Vec2; 2] {
        self.ends
    }

    /// The cell across the portal from one of its two.
    pub(super) fn across_from(&self, cell: usize) -> usize {
        self.cells[usize::from(self.cells[0] == cell)]
    }

    pub(super) fn segment(&self) -> Segment {
        Segment::new(self.ends[0], self.ends[1])
    }
}
