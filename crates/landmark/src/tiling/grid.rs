//! How a level is cut into tiles.

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::math::floor;
use landmark_common::{IntoVec3, Vec3};

use crate::frame::Frame;
use crate::{BuildError, ConfigError, Heightfield, RecastConfig};

/// The index of triangles by tile takes four bytes for each, even if it is empty.
const MAX_TILES: u64 = 1 << 24;

/// The tile size of a level in one piece.
const WHOLE: [i32; 2] = [0, 0];

/// The tiles of a level. Tile (0, 0) starts at the lowest x and z of its bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileGrid {
    level: Frame,
    /// The lowest corner of the bounds. The cells start a little below it.
    origin: Vec3,
    tile_size: [i32; 2],
    pub(super) border: i32,
    pub(super) counts: [i32; 2],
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
                counts: [1, 1],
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
                counts: counts.map(|count| count as i32),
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
            return self.counts.map(|count| 0..count);
        }
        self.reach()(a.min(b), a.max(b))
    }

    /// An empty heightfield for one tile and its border.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn heightfield(&self, x: i32, z: i32) -> Result<Heightfield, BuildError> {
        Ok(Heightfield::reusing(self.frame(self.check(x, z)?), Vec::new()))
    }

    pub(super) fn check(&self, x: i32, z: i32) -> Result<[i32; 2], BuildError> {
        let [tiles_x, tiles_z] = self.counts;
        let inside = (0..tiles_x).contains(&x) && (0..tiles_z).contains(&z);
        inside.then_some([x, z]).ok_or(BuildError::TileOutOfBounds { x, z, tiles_x, tiles_z })
    }

    fn side(&self, axis: usize) -> f32 {
        match self.tile_size[axis / 2] {
            0 => (self.level.bmax[axis] - self.level.bmin[axis]).max(self.level.lattice.cs),
            cells => cells as f32 * self.level.lattice.cs,
        }
    }

    pub(super) fn frame(&self, tile: [i32; 2]) -> Frame {
        if self.tile_size == WHOLE {
            self.level
        } else {
            self.level.tile(tile, self.tile_size, self.border)
        }
    }

    /// Maps a box to the tiles on x and z that may read from it, their borders included.
    pub(super) fn reach(&self) -> impl Fn(Vec3, Vec3) -> [Range<i32>; 2] + Copy + use<> {
        let (origin, counts) = (self.level.bmin, self.counts);
        // A cell and a few roundings to spare: the rasterizer drops what misses a tile after all.
        let rounding =
            self.level.bmin.abs().max(self.level.bmax.abs()).with_y(0.0).max_element() * 1e-6;
        let pad = (self.border + 1) as f32 * self.level.lattice.cs + rounding;
        let per_side =
            [0, 2].map(|axis| if self.tile_size == WHOLE { 0.0 } else { 1.0 / self.side(axis) });
        move |min, max| {
            [(0, counts[0]), (2, counts[1])].map(|(axis, count)| {
                let tile = |at: f32| floor((at - origin[axis]) * per_side[axis / 2]) as i32;
                tile(min[axis] - pad).clamp(0, count)
                    ..tile(max[axis] + pad).clamp(-1, count - 1) + 1
            })
        }
    }
}
