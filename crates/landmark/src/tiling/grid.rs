//! How a level is cut into tiles.

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::math::floor;
use landmark_common::{IntoVec3, Vec3};

use crate::frame::Frame;
use crate::{BuildError, ConfigError, Heightfield, RecastConfig};

/// The index of triangles by tile takes four bytes for each, even if it is empty.
const MAX_TILES: u64 = 1 << 24;

/// Beyond this, an `f32` is too coarse to place a cell.
const FARTHEST_CELL: f32 = (1 << 22) as f32;

/// The tile size of a level in one piece.
const WHOLE: [i32; 2] = [0, 0];

/// The tiles of a level. Tile (0, 0) starts at the lowest x and z of its bounds, unless the grid is
/// a part of the [endless](Self::endless) one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileGrid {
    level: Frame,
    /// The lowest corner of the bounds. The cells start a little below it.
    origin: Vec3,
    tile_size: [i32; 2],
    pub(super) border: i32,
    /// The lowest x and z of its tiles.
    pub(super) first: [i32; 2],
    pub(super) counts: [i32; 2],
    is_endless: bool,
    /// The least and the greatest corner of the cells to which its tiles are cut down.
    window: Option<[[i32; 2]; 2]>,
}

impl TileGrid {
    /// Cuts the bounds of `config` into tiles of `tile_size` cells on x and z, whatever the config's
    /// own `tile_size` says.
    ///
    /// # Errors
    /// Bad settings, no bounds, or a level or tile above the limits.
    pub fn new(config: &RecastConfig, tile_size: [i32; 2]) -> Result<Self, ConfigError> {
        config.validate()?;
        if !config.has_bounds() {
            return Err(ConfigError::MissingBounds);
        }
        if let Some(&cells) = tile_size.iter().find(|cells| !(1..=30_000).contains(*cells)) {
            let (value, range) = (cells as f32, "from 1 to 30,000 cells");
            return Err(ConfigError::OutOfRange { name: "a tile's side", value, range });
        }
        Self::of_level(config, tile_size)
    }

    /// Of the endless grid whose tile (0, 0) starts at the world's origin, the tiles that anything
    /// between `min` and `max` can affect, with cells for those heights. The config's own bounds are
    /// not used.
    ///
    /// # Errors
    /// Bad settings, or the box is above the limits for a level or too far from the origin.
    pub fn endless(
        config: &RecastConfig,
        tile_size: [i32; 2],
        min: impl IntoVec3,
        max: impl IntoVec3,
    ) -> Result<Self, ConfigError> {
        let (min, max, cs) = (min.into_vec3(), max.into_vec3(), config.cs);
        let cells = min.abs().max(max.abs()).with_y(0.0).max_element() / cs;
        if !(0.0..=FARTHEST_CELL).contains(&cells) {
            let (name, range) = ("the distance from the origin", "at most 4,194,304 cells");
            return Err(ConfigError::OutOfRange { name, value: cells, range });
        }
        let one_cell = config.clone().with_bounds(Vec3::Y * min.y, Vec3::new(cs, max.y, cs));
        let grid = Self::new(&one_cell, tile_size)?;
        let size = (max - min) / cs;
        config.limits.check_level(size.x as u32, size.z as u32)?;
        let pad = (grid.border + 2) as f32 * cs;
        let tile = |at: Vec3| [0, 2].map(|axis| floor(at[axis] / grid.side(axis)) as i32);
        let (first, last) = (tile(min - pad), tile(max + pad));
        let counts = [0, 1].map(|axis| (last[axis] - first[axis] + 1).max(1));
        match counts[0] as u64 * counts[1] as u64 {
            ..=MAX_TILES => Ok(Self { first, counts, is_endless: true, ..grid }),
            count => Err(ConfigError::TooManyTiles { count, max: MAX_TILES }),
        }
    }

    pub(crate) fn of_level(
        config: &RecastConfig,
        tile_size: [i32; 2],
    ) -> Result<Self, ConfigError> {
        let level = Frame::level(config)?;
        let (cells, origin) = ([level.width as u32, level.height as u32], config.bmin);
        if tile_size == WHOLE {
            config.limits.check_heightfield(cells[0], cells[1])?;
            return Ok(Self {
                level,
                origin,
                tile_size,
                border: config.border_size,
                first: [0, 0],
                counts: [1, 1],
                is_endless: false,
                window: None,
            });
        }
        config.limits.check_level(cells[0], cells[1])?;
        let border = config.tile_border();
        let [width, height] = tile_size.map(|cells| (cells + 2 * border) as u32);
        config.limits.check_heightfield(width, height)?;
        let counts = [0, 1].map(|axis| cells[axis].div_ceil(tile_size[axis] as u32));
        match u64::from(counts[0]) * u64::from(counts[1]) {
            ..=MAX_TILES => Ok(Self {
                level,
                origin,
                tile_size,
                border,
                first: [0, 0],
                counts: counts.map(|count| count as i32),
                is_endless: false,
                window: None,
            }),
            count => Err(ConfigError::TooManyTiles { count, max: MAX_TILES }),
        }
    }

    /// The same tiles, with cells that start exactly at `bottom` and end at `top`. It suits spans that
    /// were made elsewhere.
    ///
    /// # Errors
    /// The heights are not in order, or are too far apart for the cells of `config`.
    pub fn between(
        self,
        config: &RecastConfig,
        bottom: f32,
        top: f32,
    ) -> Result<Self, ConfigError> {
        let (bmin, bmax) = (self.level.bmin.with_y(bottom), self.level.bmax.with_y(top));
        let config = RecastConfig { bmin, bmax, ..config.clone() };
        config.validate()?;
        Ok(Self { level: Frame::at_bounds(&config)?, ..self })
    }

    /// The same tiles, each cut down to its part of the `cells` on x and z, which count from the
    /// [`origin`](Self::origin). Ground that carries on beyond them ends in portals, so parts that touch
    /// join as whole tiles do. A tile that has none of them keeps the one cell that is nearest.
    #[must_use]
    pub fn cropped(self, [xs, zs]: [Range<i32>; 2]) -> Self {
        Self { window: Some([[xs.start, zs.start], [xs.end, zs.end]]), ..self }
    }

    /// The lowest corner of tile (0, 0).
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The height at which the cells start: up to a cell below the [`origin`](Self::origin).
    pub fn bottom(&self) -> f32 {
        self.level.bmin.y
    }

    /// A tile's size on x, in world units.
    pub fn tile_width(&self) -> f32 {
        self.side(0)
    }

    /// A tile's size on z, in world units.
    pub fn tile_depth(&self) -> f32 {
        self.side(2)
    }

    /// Tiles on x.
    pub fn tiles_x(&self) -> i32 {
        self.counts[0]
    }

    /// Tiles on z.
    pub fn tiles_z(&self) -> i32 {
        self.counts[1]
    }

    /// The level's cells on x.
    pub fn width(&self) -> usize {
        self.level.width
    }

    /// The level's cells on z.
    pub fn height(&self) -> usize {
        self.level.height
    }

    /// The tiles on x and on z that a change between `min` and `max` can affect.
    pub fn touching(&self, min: impl IntoVec3, max: impl IntoVec3) -> [Range<i32>; 2] {
        let (a, b) = (min.into_vec3(), max.into_vec3());
        if a.is_nan() || b.is_nan() {
            return self.ranges();
        }
        let [xs, zs] = self.reach()(a.min(b), a.max(b));
        [(xs, self.first[0]), (zs, self.first[1])]
            .map(|(tiles, by)| tiles.start + by..tiles.end + by)
    }

    pub(super) fn ranges(&self) -> [Range<i32>; 2] {
        [0, 1].map(|axis| self.first[axis]..self.first[axis] + self.counts[axis])
    }

    /// The box around the cells of one tile and its border.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn tile_bounds(&self, x: i32, z: i32) -> Result<(Vec3, Vec3), BuildError> {
        let frame = self.frame(self.check(x, z)?);
        Ok((frame.bmin, frame.bmax))
    }

    /// An empty heightfield for one tile and its border.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn heightfield(&self, x: i32, z: i32) -> Result<Heightfield, BuildError> {
        Ok(Heightfield::reusing(self.frame(self.check(x, z)?), Vec::new()))
    }

    pub(crate) fn check(&self, x: i32, z: i32) -> Result<[i32; 2], BuildError> {
        let ([tiles_x, tiles_z], [xs, zs]) = (self.counts, self.ranges());
        let inside = xs.contains(&x) && zs.contains(&z);
        inside.then_some([x, z]).ok_or(BuildError::TileOutOfBounds { x, z, tiles_x, tiles_z })
    }

    fn side(&self, axis: usize) -> f32 {
        match self.tile_size[axis / 2] {
            0 => (self.level.bmax[axis] - self.level.bmin[axis]).max(self.level.lattice.cs),
            cells => cells as f32 * self.level.lattice.cs,
        }
    }

    pub(crate) fn frame(&self, tile: [i32; 2]) -> Frame {
        if self.tile_size == WHOLE {
            return self.level;
        }
        let mut frame = self.level.tile(tile, self.tile_size, self.border);
        frame.voxel_rules.level_end.take_if(|_| self.is_endless);
        let Some([from, to]) = self.window else { return frame };
        let [xs, zs] = [0, 1].map(|axis| {
            let first = tile[axis] * self.tile_size[axis];
            let end = first + self.tile_size[axis];
            let start = from[axis].clamp(first, end - 1);
            start - self.border..to[axis].clamp(start + 1, end) + self.border
        });
        Frame { width: xs.len(), height: zs.len(), ..frame }.moved_to([xs.start, zs.start])
    }

    /// Maps a box to the tiles on x and z that may read from it, their borders included. They are
    /// counted from the grid's first.
    pub(super) fn reach(&self) -> impl Fn(Vec3, Vec3) -> [Range<i32>; 2] + Copy + use<> {
        let extent =
            |[x, z]: [i32; 2]| Vec3::new(x as f32 * self.side(0), 0.0, z as f32 * self.side(2));
        let (origin, counts) = (self.level.bmin + extent(self.first), self.counts);
        // A cell and a few roundings to spare: the rasterizer drops what misses a tile after all.
        let end = origin + extent(counts);
        let rounding = origin.abs().max(end.abs()).with_y(0.0).max_element() * 1e-6;
        let pad = (self.border + 1) as f32 * self.level.lattice.cs + rounding;
        let per_side =
            [0, 2].map(|axis| if self.tile_size == WHOLE { 0.0 } else { 1.0 / self.side(axis) });
        move |min, max| {
            [(0, counts[0]), (2, counts[1])].map(|(axis, count)| {
                // Rounding towards zero is quicker than `floor`, and differs only before the grid.
                let tile = |at: f32| {
                    let tiles = (at - origin[axis]) * per_side[axis / 2];
                    if tiles < 0.0 { -1 } else { tiles as i32 }
                };
                tile(min[axis] - pad).clamp(0, count)
                    ..tile(max[axis] + pad).clamp(-1, count - 1) + 1
            })
        }
    }
}
