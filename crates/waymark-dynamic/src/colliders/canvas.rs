//! What colliders draw on: one tile, in their own coordinates.
//!
//! Spans are gathered first and joined to the tile at the end: those that can be walked on, as static
//! triangles are, and then those that only block. Spans of one kind join alike in any order, so the
//! order of colliders never matters.

use alloc::vec::Vec;

use landmark::{
    Heightfield, NULL_AREA, RecastConfig, RecastContext, Span, TileGrid, WALKABLE_AREA,
    filter_low_steep_faces, mark_walkable_triangles, rasterize_triangles,
};
use landmark_common::Vec2;
use landmark_common::math::ceil;

use super::{Collider, Surface};
use crate::{Result, Vec3};

/// What a solid fills of one cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Column {
    /// Its lowest point there.
    pub bottom: f32,
    /// Its highest point there.
    pub top: f32,
    /// The y of the unit normal at its top: 1 where that is level.
    pub normal_y: f32,
}

#[derive(Debug)]
struct Fragment {
    cell: [i32; 2],
    span: Span,
    surface: Surface,
}

/// One tile that a [`Collider`] draws into.
#[derive(Debug)]
pub struct Canvas<'a> {
    config: &'a RecastConfig,
    grid: TileGrid,
    tile: [i32; 2],
    field: Heightfield,
    /// How far the collider in hand was moved.
    offset: Vec3,
    fragments: Vec<Fragment>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        config: &'a RecastConfig,
        grid: TileGrid,
        tile: [i32; 2],
        field: Heightfield,
    ) -> Self {
        Self { config, grid, tile, field, offset: Vec3::ZERO, fragments: Vec::new() }
    }

    pub(crate) fn draw(&mut self, collider: &(impl Collider + ?Sized), offset: Vec3) -> Result<()> {
        self.offset = offset;
        collider.rasterize(self)
    }

    /// What was drawn, each with its cell, and not joined to anything.
    pub(super) fn into_spans(self) -> impl Iterator<Item = ([i32; 2], Span, Surface)> {
        self.fragments.into_iter().map(|Fragment { cell, span, surface }| (cell, span, surface))
    }

    pub(crate) fn finish(mut self) -> Result<Heightfield> {
        self.fragments.sort_by_key(|fragment| fragment.surface.only_blocks());
        for &Fragment { cell: cell @ [x, z], span, surface } in &self.fragments {
            let span = if surface.only_blocks() { self.down_to_ground(cell, span) } else { span };
            self.field.add_span(x, z, span, self.step_onto(surface))?;
        }
        self.fragments.retain(|fragment| !matches!(fragment.span.area, NULL_AREA | WALKABLE_AREA));
        self.fragments.sort_by_key(|fragment| (fragment.span.max, fragment.span.area));
        for fragment in core::mem::take(&mut self.fragments) {
            self.mark_ground_above(fragment)?;
        }
        Ok(self.field)
    }

    /// A span that only blocks, grown down to any ground from which its top is within a step. If it
    /// floated over that, the filters would take it for a kerb.
    fn down_to_ground(&self, cell: [i32; 2], span: Span) -> Span {
        let is_near = |below: &Span| {
            i32::from(span.max) - i32::from(below.max) <= self.config.climb_in_cells()
        };
        let below = self
            .field
            .column(cell[0] as usize, cell[1] as usize)
            .take_while(|below| below.max < span.min);
        let ground = below.filter(is_near).find(|below| below.area != NULL_AREA);
        ground.map_or(span, |ground| Span { min: ground.max, ..span })
    }

    /// Gives a collider's area to the walkable ground that is level with its top, or hardly higher.
    fn mark_ground_above(&mut self, Fragment { cell, span, surface }: Fragment) -> Result<()> {
        let [x, z] = cell.map(|at| at as usize);
        let reach = (surface.flag_merge_threshold / self.config.ch + 1e-3) as i32;
        let reach = reach.min(self.config.climb_in_cells());
        let joined = self.field.column(x, z).find(|joined| joined.max >= span.max);
        match joined.filter(|top| top.area != NULL_AREA && i32::from(top.max - span.max) <= reach) {
            Some(top) => Ok(self.field.set_area(x, z, top.max, span.area)?),
            None => Ok(()),
        }
    }

    /// The width of a cell.
    pub fn cell_size(&self) -> f32 {
        self.config.cs
    }

    /// Whether any of a box lies over or under the tile.
    pub fn reaches(&self, (min, max): (Vec3, Vec3)) -> bool {
        let ((low, high), cs) = (self.field.bounds(), self.cell_size());
        let (min, max) = (min + self.offset - cs, max + self.offset + cs);
        min.x <= high.x && max.x >= low.x && min.z <= high.z && max.z >= low.z
    }

    /// Draws a solid within `bounds` from what `column` says of each cell, given the lowest and the
    /// highest x and z of it.
    pub fn columns(
        &mut self,
        bounds: (Vec3, Vec3),
        surface: Surface,
        column: impl Fn(Vec2, Vec2) -> Option<Column>,
    ) {
        let (lattice, offset) = (self.field.lattice(), self.offset);
        let least_normal_y = libm::cosf(self.config.walkable_slope_angle.to_radians());
        let corner = |x, z| lattice.position(x, 0, z) - offset;
        for [x, z] in self.cells(bounds) {
            let [low, high] = [corner(x, z), corner(x + 1, z + 1)];
            if let Some(column) = column(Vec2::new(low.x, low.z), Vec2::new(high.x, high.z)) {
                let floor_at = |y: f32| self.config.floor_at(y - low.y);
                let heights = [floor_at(column.bottom).saturating_sub(1), floor_at(column.top)];
                self.add([x, z], heights, column.normal_y > least_normal_y, surface);
            }
        }
    }

    /// Draws triangles as they are, with nothing behind them. Each is walkable from the side on
    /// which its corners run anticlockwise.
    pub fn triangles(
        &mut self,
        triangles: impl IntoIterator<Item = [Vec3; 3]>,
        surface: Surface,
    ) -> Result<()> {
        self.hull(triangles, surface, false)
    }

    /// Draws the convex solid whose faces these are, wound to face outwards.
    pub fn convex_solid(
        &mut self,
        faces: impl IntoIterator<Item = [Vec3; 3]>,
        surface: Surface,
    ) -> Result<()> {
        self.hull(faces, surface, true)
    }

    fn hull(
        &mut self,
        faces: impl IntoIterator<Item = [Vec3; 3]>,
        surface: Surface,
        is_filled: bool,
    ) -> Result<()> {
        let is_near = |&[a, b, c]: &[Vec3; 3]| self.reaches((a.min(b).min(c), a.max(b).max(c)));
        let corners: Vec<Vec3> = faces.into_iter().filter(is_near).flatten().collect();
        let Some(bounds) = landmark_common::geometry::bounds(&corners) else { return Ok(()) };
        let (shell, sunk) = self.shell(&corners, bounds, surface)?;
        for cell @ [x, z] in self.cells(bounds) {
            let mut spans = shell.column(x as usize, z as usize);
            while let Some(lowest) = spans.next() {
                let highest = is_filled.then(|| spans.by_ref().last()).flatten().unwrap_or(lowest);
                let heights = [lowest.min, highest.max].map(|height| i32::from(height) - sunk);
                self.add(cell, heights, highest.area != NULL_AREA, surface);
            }
        }
        Ok(())
    }

    /// The triangles in a heightfield of their own, and how many cells below the tile's that starts.
    /// It is tall enough for all of them, or a solid that leaves the world would lose its inside.
    fn shell(
        &self,
        corners: &[Vec3],
        (min, max): (Vec3, Vec3),
        surface: Surface,
    ) -> Result<(Heightfield, i32)> {
        let config = self.config;
        let floor = self.field.bounds().0.y;
        let sunk = ceil((floor - min.y - self.offset.y) / config.ch + 1.0).max(0.0);
        let (bottom, top) = (floor - sunk * config.ch, max.y + self.offset.y + config.ch);
        let tall = self.grid.between(config, bottom, top.max(bottom))?;
        let mut shell = tall.heightfield(self.tile[0], self.tile[1])?;
        let vertices: Vec<f32> =
            corners.iter().flat_map(|corner| (corner + self.offset).to_array()).collect();
        let indices: Vec<u32> = (0..corners.len() as u32).collect();
        let areas = mark_walkable_triangles(config.walkable_slope_angle, &vertices, &indices)?;
        let (ctx, step) = (RecastContext::new(), self.step_onto(surface));
        rasterize_triangles(&ctx, &mut shell, &vertices, &indices, &areas, step)?;
        filter_low_steep_faces(&ctx, &mut shell, step);
        Ok((shell, sunk as i32))
    }

    /// The tile's cells under a box, and a few more.
    fn cells(&self, (min, max): (Vec3, Vec3)) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [min, max] =
            [min, max].map(|at| (at + self.offset - self.field.bounds().0) / self.cell_size());
        let range = |from: f32, to: f32, count: usize| {
            (from - 1.0).max(0.0) as i32..(to + 2.0).min(count as f32) as i32
        };
        let (xs, zs) =
            (range(min.x, max.x, self.field.width()), range(min.z, max.z, self.field.height()));
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z]))
    }

    /// How many cells a steep part of a collider may rise above walkable ground, and be a step.
    fn step_onto(&self, surface: Surface) -> i32 {
        if surface.only_blocks() { 0 } else { self.config.climb_in_cells() }
    }

    /// Keeps what lies within the world's height. A top that was cut off is not walkable.
    fn add(&mut self, cell: [i32; 2], [bottom, top]: [i32; 2], is_flat: bool, surface: Surface) {
        // The cell more allows for a floor that lies on the world's ceiling.
        let (low, high) = self.field.bounds();
        let ceiling = ceil((high.y - low.y) / self.config.ch) as i32 + 1;
        if top < 0 || bottom >= ceiling {
            return;
        }
        let area = if is_flat && top <= ceiling { surface.area } else { NULL_AREA };
        let min = bottom.max(0);
        let span = Span { min: min as u16, max: top.clamp(min + 1, ceiling) as u16, area };
        self.fragments.push(Fragment { cell, span, surface });
    }
}
