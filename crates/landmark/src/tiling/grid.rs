//! How a level is cut into tiles.

use core::ops::Range;

use landmark_common::Vec3;
use landmark_common::math::floor;

use crate::frame::Frame;
use crate::{ConfigError, RecastConfig};

/// The index of triangles by tile takes four bytes for each, even if it is empty.
const MAX_TILES: u64 = 1 << 24;

/// The tiles of a level. Tile (0, 0) starts at the level's lowest corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileGrid {
    level: Frame,
    /// 0 for a level in one tile.
    tile_size: i32,
    pub(super) border: i32,
    pub(super) counts: [i32; 2],
}

impl TileGrid {
    pub(super) fn new(level: Frame, config: &RecastConfig) -> Result<Self, ConfigError> {
        let (tile_size, cells) = (config.tile_size, [level.width as u32, level.height as u32]);
        if tile_size == 0 {
            config.limits.check_heightfield(cells[0], cells[1])?;
            return Ok(Self { level, tile_size, border: config.border_size, counts: [1, 1] });
        }
        config.limits.check_level(cells[0], cells[1])?;
        let border = config.tile_border();
        let side = (tile_size + 2 * border) as u32;
        config.limits.check_heightfield(side, side)?;
        let counts = cells.map(|cells| cells.div_ceil(tile_size as u32));
        match u64::from(counts[0]) * u64::from(counts[1]) {
            ..=MAX_TILES => {
                Ok(Self { level, tile_size, border, counts: counts.map(|count| count as i32) })
            }
            count => Err(ConfigError::TooManyTiles { count, max: MAX_TILES }),
        }
    }

    /// The lowest corner of tile (0, 0).
    pub fn origin(&self) -> Vec3 {
        self.level.bmin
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

    fn side(&self, axis: usize) -> f32 {
        match self.tile_size {
            0 => (self.level.bmax[axis] - self.level.bmin[axis]).max(self.level.lattice.cs),
            cells => cells as f32 * self.level.lattice.cs,
        }
    }

    pub(super) fn frame(&self, tile: [i32; 2]) -> Frame {
        if self.tile_size == 0 {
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
        let per_side = if self.tile_size == 0 { 0.0 } else { 1.0 / self.side(0) };
        move |min, max| {
            [(0, counts[0]), (2, counts[1])].map(|(axis, count)| {
                let tile = |at: f32| floor((at - origin[axis]) * per_side) as i32;
                tile(min[axis] - pad).clamp(0, count)
                    ..tile(max[axis] + pad).clamp(-1, count - 1) + 1
            })
        }
    }
}
