//! Everything that a bake reads, in world space, and the part of it that is near some box.

use landmark::{ConvexVolume, NULL_AREA};
use landmark_common::Sides;
use landmark_common::geometry::{bounds, convex_hull_xz};

use super::grid::{FARTHEST_CELL, Grid};
use crate::scene::{Flat, Placement};
use crate::{Geometry, Vec3};

/// Within this many cells of the origin, rounding loses only what is far thinner than a cell.
const EXACT_CELLS: f32 = 1e5;

pub(super) struct Triangle {
    pub(super) corners: [Vec3; 3],
    /// The bottom of the solid that it belongs to; infinite if it belongs to none.
    pub(super) solid_from: f32,
    /// It is double-sided and has been turned to face up, so its solid's outside is at its back.
    pub(super) is_reversed: bool,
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

/// An obstacle, an area or a `.gset`'s volume, as the upright prism around the floors that it claims.
pub(super) struct Mark {
    pub(super) outline: Vec<Vec3>,
    pub(super) extent: (Vec3, Vec3),
    pub(super) effect: Effect,
}

/// What a mark does to its ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    /// Gives it a cost, unless a later mark gives another.
    Cost(f32),
    /// Takes it away.
    Block,
    /// Takes it away, unless a later mark reopens it: a `.gset`'s Jump volume.
    Close,
    /// A `.gset`'s volume that can be crossed, and comes after one that closes.
    Reopen,
}

impl Effect {
    pub(super) fn cost(self) -> Option<f32> {
        if let Self::Cost(cost) = self { Some(cost) } else { None }
    }

    pub(super) fn takes_ground(self) -> bool {
        matches!(self, Self::Block | Self::Close)
    }
}

impl Mark {
    /// Cells are marked by their centres, so a shape that blocks grows to claim all that it touches.
    fn of(
        grid: &Grid,
        corners: impl IntoIterator<Item = Vec3, IntoIter: Clone>,
        effect: Effect,
    ) -> Self {
        let growth = if effect.cost().is_some() { 0.0 } else { 0.499 * grid.config.cs };
        let grown = corners.into_iter().flat_map(|corner| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
                .map(|[x, z]| corner + Vec3::new(x, 0.0, z) * growth)
        });
        let extent = bounds(grown.clone()).unwrap_or_default();
        Self { outline: convex_hull_xz(grown), extent, effect }
    }

    /// The floors of its bottom and its top, in cell heights.
    fn floors(&self, grid: &Grid) -> [i32; 2] {
        [self.extent.0.y, self.extent.1.y].map(|y| grid.floor_of(y))
    }

    /// Claims the floors that are inside it.
    fn on_own_floors(self, grid: &Grid) -> Self {
        let floors = self.floors(grid);
        self.on_floors(grid, floors)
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
            let all = geometry.faces().map(|(corners, sides)| {
                let is_reversed = geometry.solid && sides == Sides::BothReversed;
                Triangle { corners, solid_from, is_reversed }
            });
            for triangle in all.filter(|triangle| triangle.bears_on(area)) {
                triangles.try_reserve(1).map_err(
                    |_| "its triangles do not fit in memory; divide the world among smaller bounds",
                )?;
                triangles.push(triangle);
            }
        }
        let obstacles = flat.obstacles.iter().map(|obstacle| {
            let corners = Placement::of(&obstacle.transform).corners(obstacle.min, obstacle.max);
            let mark = Mark::of(grid, corners, Effect::Block);
            // An agent's head can meet it, and a deck that lies on top of it is free.
            let [bottom, top] = mark.floors(grid);
            let lowest = bottom.saturating_sub(grid.config.walkable_height - 1);
            mark.on_floors(grid, [lowest, top.saturating_sub(1).max(bottom)])
        });
        let areas = flat.areas.iter().map(|area| {
            let effect = if area.blocked { Effect::Block } else { Effect::Cost(area.cost) };
            let corners = Placement::of(&area.transform).corners(area.min, area.max);
            Mark::of(grid, corners, effect).on_own_floors(grid)
        });
        let volumes = flat.geometry.iter().flat_map(|geometry| volume_marks(geometry, grid));
        let marks = obstacles.chain(areas).chain(volumes);
        let marks: Vec<_> = marks.filter(|mark| overlap(mark.extent, area)).collect();
        marks.iter().try_for_each(|mark| mark.check(grid))?;
        Ok(Self { triangles, marks })
    }

    pub(super) fn all(&self) -> Near<'_> {
        Near { triangles: self.triangles.iter().collect(), marks: self.marks.iter().collect() }
    }
}

/// A scene has no flags, so of a `.gset`'s volume only this is left: whether paths may cross it.
fn volume_marks(geometry: &Geometry, grid: &Grid) -> impl Iterator<Item = Mark> {
    let mut has_closed = false;
    geometry.volumes().filter_map(move |volume| {
        let effect = match volume.is_open() {
            true => has_closed.then_some(Effect::Reopen)?,
            false if volume.area == NULL_AREA => Effect::Block,
            false => Effect::Close,
        };
        has_closed |= effect == Effect::Close;
        let ends = |corner: &Vec3| [volume.min_y, volume.max_y].map(|y| corner.with_y(y));
        Some(Mark::of(grid, volume.outline.iter().flat_map(ends), effect).on_own_floors(grid))
    })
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

    /// The vertices and indices of the triangles.
    pub(super) fn soup(&self) -> (Vec<f32>, Vec<u32>) {
        let corners = self.triangles.iter().flat_map(|triangle| triangle.corners);
        let vertices = corners.flat_map(|corner| corner.to_array()).collect();
        (vertices, (0..).take(3 * self.triangles.len()).collect())
    }
}

pub(super) fn overlap(a: (Vec3, Vec3), b: (Vec3, Vec3)) -> bool {
    a.0.cmple(b.1).all() && b.0.cmple(a.1).all()
}
