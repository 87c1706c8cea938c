//! The grid on which a cache's tiles lie.

use landmark::RecastConfig;
use waymark::{NavMeshParams, TileHeader};

use crate::{Result, Scope, TileCacheError};

/// A cache's grid, as the header of a RecastDemo file holds it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "dtTileCacheParams")]
pub struct TileCacheParams {
    /// The minimum corner of the tile at (0, 0). Default: the world's origin.
    pub origin: [f32; 3],
    /// The width of a cell, in world units. Default: 0.3.
    pub cs: f32,
    /// The height of a cell, in world units. Default: 0.2.
    pub ch: f32,
    /// A tile's cells on x, from 1 to 30,000. Default: 48.
    pub width: i32,
    /// A tile's cells on z, from 1 to 30,000. Default: 48.
    pub height: i32,
    /// The obstacles that C++ makes room for. It never limits this cache. Default: 128.
    pub max_obstacles: i32,
}

impl Default for TileCacheParams {
    fn default() -> Self {
        Self { origin: [0.0; 3], cs: 0.3, ch: 0.2, width: 48, height: 48, max_obstacles: 128 }
    }
}

impl TileCacheParams {
    pub(crate) const MAX_CELLS: i32 = 30_000;

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        RecastConfig { cs: self.cs, ch: self.ch, ..RecastConfig::default() }.validate()?;
        for (name, cells) in [("params.width", self.width), ("params.height", self.height)] {
            if !(1..=Self::MAX_CELLS).contains(&cells) {
                let problem = format_args!("is {cells}; a tile's side has 1 to 30,000 cells");
                return Err(TileCacheError::invalid(name, problem));
            }
        }
        if self.max_obstacles < 0 {
            let problem = format_args!("is {}; it must be 0 or more", self.max_obstacles);
            return Err(TileCacheError::invalid("params.max_obstacles", problem));
        }
        Ok(self.nav_mesh_params().validate()?)
    }

    /// The grid of a navigation mesh that can hold the cache's tiles.
    pub fn nav_mesh_params(&self) -> NavMeshParams {
        let [tile_width, tile_height] = self.tile_sides();
        NavMeshParams { origin: self.origin, tile_width, tile_height, ..NavMeshParams::default() }
    }

    pub(crate) fn tile_sides(&self) -> [f32; 2] {
        [self.width, self.height].map(|cells| cells as f32 * self.cs)
    }

    /// Checks that a tile lies on this grid, without which it would not meet its neighbours. With a scope
    /// other than the world's, it may fill only part of its cell.
    pub fn check_tile(&self, tile: &TileHeader, scope: Scope) -> Result<()> {
        let [width, depth] = self.tile_sides();
        let corner = |x: f32, z: f32| [self.origin[0] + x * width, self.origin[2] + z * depth];
        let (x, z) = (tile.x as f32, tile.z as f32);
        let ours = [corner(x, z), corner(x + 1.0, z + 1.0)];
        let theirs = [tile.bmin, tile.bmax].map(|corner| [corner.x, corner.z]);
        let rounding = 1e-6 * self.origin[0].abs().max(self.origin[2].abs()) + self.cs / 100.0;
        let fits = |side: usize, axis: usize| {
            let nearest = match scope {
                Scope::WORLD => ours[side][axis],
                _ => theirs[side][axis].max(ours[0][axis]).min(ours[1][axis]),
            };
            (nearest - theirs[side][axis]).abs() <= rounding + 1e-6 * nearest.abs()
        };
        if (0..2).all(|side| fits(side, 0) && fits(side, 1)) {
            return Ok(());
        }
        let problem = format_args!(
            "has one whose tile ({x}, {z}) spans x and z {theirs:?}, but the cache's spans {ours:?}; \
             make layers with this cache's `build_layers`"
        );
        Err(TileCacheError::invalid("layers", problem))
    }
}
