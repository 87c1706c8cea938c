//! Where a mesh's tiles lie, and which heights their cells span.
//!
//! A world with bounds has one grid, and every tile spans all of its heights. An endless one has the
//! grid that starts at the origin, and each tile spans only the heights of what is in it.

use core::ops::Range;

use landmark::{RecastConfig, TileGrid};
use waymark_tilecache::TileCacheParams;

use super::Place;
use crate::{DynamicError, DynamicNavMeshConfig, Result, Vec3};

/// Heights have 16 bits, and the agent needs room on top.
const MAX_HEIGHT_CELLS: i32 = 65_500;

/// The most tiles that one collider lies on in an endless world: 7 km by 7 km at the default cells.
const MAX_TILES_UNDER_COLLIDER: usize = 1 << 18;

/// What never changes about a mesh. Snapshots share it, and it tells whose they are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) config: DynamicNavMeshConfig,
    pub(crate) recast: RecastConfig,
    pub(crate) tile_size: [i32; 2],
    /// Of an endless world, the tiles around the origin.
    pub(crate) grid: TileGrid,
}

impl Space {
    pub(crate) fn new(config: DynamicNavMeshConfig, tile_size: [i32; 2]) -> Result<Self> {
        let recast = config.in_cells()?;
        let grid = match config.is_endless() {
            true => TileGrid::endless(&recast, tile_size, Vec3::ZERO, Vec3::ZERO)?,
            false => TileGrid::new(&recast, tile_size)?,
        };
        Ok(Self { config, recast, tile_size, grid })
    }

    pub(crate) fn cache_params(&self) -> TileCacheParams {
        let [width, height] = self.tile_size;
        let (origin, cs, ch) = (self.grid.origin().to_array(), self.recast.cs, self.recast.ch);
        TileCacheParams { origin, cs, ch, width, height, ..TileCacheParams::default() }
    }

    /// A grid that holds whatever of this box is in the world.
    pub(crate) fn grid_around(&self, (min, max): (Vec3, Vec3)) -> Result<TileGrid> {
        match self.config.is_endless() {
            true => Ok(TileGrid::endless(&self.recast, self.tile_size, min, max)?),
            false => Ok(self.grid),
        }
    }

    /// A grid that holds one tile. In an endless world its cells span exactly `heights`.
    pub(crate) fn grid_of_tile(&self, [x, z]: Place, [bottom, top]: [f32; 2]) -> Result<TileGrid> {
        if !self.config.is_endless() {
            return Ok(self.grid);
        }
        let middle = Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5)
            * Vec3::new(self.grid.tile_width(), 0.0, self.grid.tile_depth());
        Ok(self.grid_around((middle, middle))?.between(&self.recast, bottom, top)?)
    }

    /// The tiles on x and z that a collider with these bounds bears on.
    pub(crate) fn tiles_under(&self, bounds @ (min, max): (Vec3, Vec3)) -> Result<[Range<i32>; 2]> {
        let RecastConfig { bmin, bmax, ch, walkable_height, .. } = self.recast;
        let is_endless = self.config.is_endless();
        if !is_endless && (min.y > bmax.y || max.y < bmin.y) {
            return Ok([0..0, 0..0]);
        }
        let limit = (MAX_HEIGHT_CELLS - walkable_height) as f32 * ch;
        if max.y - if is_endless { min.y } else { min.y.min(bmin.y) } > limit {
            let problem = format_args!(
                "reaches from y = {} to {}; with the world's floor it may span {limit:.0} at this cell height",
                min.y, max.y
            );
            return Err(DynamicError::invalid("collider", problem));
        }
        let tiles = self.grid_around(bounds).map(|grid| grid.touching(min, max));
        let fits = |[xs, zs]: &[Range<i32>; 2]| {
            !is_endless || xs.len() * zs.len() <= MAX_TILES_UNDER_COLLIDER
        };
        tiles.ok().filter(fits).ok_or_else(|| {
            let problem = format_args!(
                "reaches from {min} to {max}, which is too large or too far out for a world without \
                 bounds; shrink it, or set `world_min` and `world_max`"
            );
            DynamicError::invalid("collider", problem)
        })
    }
}
