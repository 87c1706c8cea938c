//! Everything that a bake reads, in world space, and the part of it that is near some box.

use landmark::{ConvexVolume, NULL_AREA};
use landmark_common::geometry::{bounds, convex_hull_xz};

use super::grid::{FARTHEST_CELL, Grid};
use crate::scene::{Flat, Placement};
use crate::{Transform, Vec3};

/// Within this many cells of the origin, rounding loses only what is far thinner than a cell.
const EXACT_CELLS: f32 = 1e5;

pub(super) struct Triangle {
    pub(super) corners: [Vec3; 3],
    /// The bottom of the solid that it belongs to; infinite if it belongs to none.
    pub(super) solid_from: f32,
}

impl Triangle {
    pub(super) fn extent(&self) -> (Vec3, Vec3) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c), a.max(b).max(c))
    }

    /// A solid's roof bears on the ground inside it, however high it is.
    fn bears_on(&self, area: (Vec3, Vec3)) -> bool {
        let (min, max) = self.extent();
        overlap((min.with_y(min.y.min(self.solid_from)), max), area)
    }
}

/// An obstacle or an area, as the upright prism around the floors that it claims.
pub(super) struct Mark {
    pub(super) outline: Vec<Vec3>,
    pub(super) extent: (Vec3, Vec3),
    /// `None` blocks the ground.
    pub(super) cost: Option<f32>,
}

impl Mark {
    /// Cells are marked by their centres, so a box that blocks grows to claim all that it touches.
    fn of(grid: &Grid, (min, max): (Vec3, Vec3), transform: &Transform, cost: Option<f32>) -> Self {
        let growth = if cost.is_some() { 0.0 } else { 0.499 * grid.config.cs };
        let grown = Placement::of(transform).corners(min, max).into_iter().flat_map(|corner| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
                .map(|[x, z]| corner + Vec3::new(x, 0.0, z) * growth)
        });
        let extent = bounds(grown.clone()).unwrap_or_default();
        Self { outline: convex_hull_xz(grown), extent, cost }
    }

    /// Claims the floors from `lowest` to `highest`, which are in cell heights.
    fn on_floors(mut self, grid: &Grid, [lowest, highest]: [i32; 2]) -> Self {
        let middle = |floor: i32| (floor as f32 + 0.5) * grid.config.ch;
        (self.extent.0.y, self.extent.1.y) = (middle(lowest), middle(highest));
        self
    }

    /// Refuses one that the rounding of its corners would move or lose. Sides along the axes stay
    /// where they are, however long.
    fn check(&self, grid: &Grid) -> Result<(), String> {
        let (min, max) = self.extent;
        let cells = min.abs().max(max.abs()).with_y(0.0).max_element() / grid.config.cs;
        let is_turned = self.outline.windows(2).any(|s| s[0].x != s[1].x && s[0].z != s[1].z);
        let is_moved = is_turned && cells > FARTHEST_CELL as f32;
        let is_lost = cells > EXACT_CELLS && self.volume(NULL_AREA).is_none();
        if !(is_moved || is_lost) {
            return Ok(());
        }
        Err(format!(
            "the obstacle or area from x = {:.1}, z = {:.1} to x = {:.1}, z = {:.1} has corners too \
             far from the origin to be placed; shorten it to the level, or raise cell_size",
            min.x, min.z, max.x, max.z
        ))
    }

    /// `None` if it is too small to hold a cell's centre.
    pub(super) fn volume(&self, area: u8) -> Option<ConvexVolume> {
        ConvexVolume::new(&self.outline, self.extent.0.y, self.extent.1.y, area).ok()
    }
}

pub(super) struct Inputs {
    triangles: Vec<Triangle>,
    marks: Vec<Mark>,
}

impl Inputs {
    pub(super) fn within(flat: &Flat, grid: &Grid, area: (Vec3, Vec3)) -> Result<Self, String> {
        let mut triangles = Vec::new();
        for geometry in &flat.geometry {
            let Some(extent) = geometry.extent().filter(|&e| overlap(e, area)) else { continue };
            let solid_from = if geometry.solid { extent.0.y } else { f32::INFINITY };
            let all = geometry.triangles().map(|corners| Triangle { corners, solid_from });
            triangles.extend(all.filter(|triangle| triangle.bears_on(area)));
        }
        let floors = |mark: &Mark| [mark.extent.0.y, mark.extent.1.y].map(|y| grid.floor_of(y));
        let obstacles = flat.obstacles.iter().map(|obstacle| {
            let mark = Mark::of(grid, (obstacle.min, obstacle.max), &obstacle.transform, None);
            // An agent's head can meet it, and a deck that lies on top of it is free.
            let [bottom, top] = floors(&mark);
            let lowest = bottom.saturating_sub(grid.config.walkable_height - 1);
            mark.on_floors(grid, [lowest, top.saturating_sub(1).max(bottom)])
        });
        let areas = flat.areas.iter().map(|area| {
            let cost = (!area.blocked).then_some(area.cost);
            let mark = Mark::of(grid, (area.min, area.max), &area.transform, cost);
            let floors = floors(&mark);
            mark.on_floors(grid, floors)
        });
        let marks: Vec<_> =
            obstacles.chain(areas).filter(|mark| overlap(mark.extent, area)).collect();
        marks.iter().try_for_each(|mark| mark.check(grid))?;
        Ok(Self { triangles, marks })
    }

    pub(super) fn all(&self) -> Near<'_> {
        Near { triangles: self.triangles.iter().collect(), marks: self.marks.iter().collect() }
    }
}

/// Some of the inputs, in their order.
pub(super) struct Near<'a> {
    pub(super) triangles: Vec<&'a Triangle>,
    pub(super) marks: Vec<&'a Mark>,
}

impl Near<'_> {
    pub(super) fn within(&self, area: (Vec3, Vec3)) -> Self {
        Self {
            triangles: self.triangles.iter().copied().filter(|t| t.bears_on(area)).collect(),
            marks: self.marks.iter().copied().filter(|mark| overlap(mark.extent, area)).collect(),
        }
    }

    /// The vertices and indices of the triangles, lowered by `sinking`.
    pub(super) fn soup(&self, sinking: f32) -> (Vec<f32>, Vec<u32>) {
        let corners = self.triangles.iter().flat_map(|triangle| triangle.corners);
        let vertices = corners.flat_map(|Vec3 { x, y, z }| [x, y - sinking, z]).collect();
        (vertices, (0..).take(3 * self.triangles.len()).collect())
    }
}

fn overlap(a: (Vec3, Vec3), b: (Vec3, Vec3)) -> bool {
    a.0.cmple(b.1).all() && b.0.cmple(a.1).all()
}
