//! The grid on which a cache's tiles lie.

use landmark::{GroundLayer, RecastConfig};
use landmark_common::math::floor;
use waymark::NavMeshParams;

use crate::{Result, TileCacheError, Vec3};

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
    /// A tile's cells on x, from 1 to 2,000. Default: 48.
    pub width: i32,
    /// A tile's cells on z, from 1 to 2,000. Default: 48.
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
    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        RecastConfig { cs: self.cs, ch: self.ch, ..RecastConfig::default() }.validate()?;
        for (name, cells) in [("params.width", self.width), ("params.height", self.height)] {
            if !(1..=2000).contains(&cells) {
                let problem = format_args!("is {cells}; a tile's side has 1 to 2,000 cells");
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

    pub(crate) fn tile_at(&self, point: Vec3) -> [i32; 2] {
        let (from_origin, [width, depth]) = (point - Vec3::from(self.origin), self.tile_sides());
        [from_origin.x / width, from_origin.z / depth].map(|tiles| floor(tiles) as i32)
    }

    /// A layer of another grid would not meet its neighbours.
    pub(crate) fn check_layer(&self, layer: &GroundLayer) -> Result<()> {
        let (lattice, size) = (layer.lattice(), layer.tile_size().map(|cells| cells as i32));
        let ours = ([self.origin[0], self.origin[2]], self.cs, [self.width, self.height]);
        let theirs = ([lattice.origin().x, lattice.origin().z], lattice.cs(), size);
        let in_place = |axis: usize| {
            layer.tile()[axis].checked_mul(size[axis]) == Some(lattice.offset()[axis])
        };
        if ours == theirs && in_place(0) && in_place(1) {
            return Ok(());
        }
        let problem = format_args!(
            "has a layer with the origin x and z, cell size and tile size {theirs:?}, but the cache \
             has {ours:?}; make layers with this cache's `build_layers`"
        );
        Err(TileCacheError::invalid("layers", problem))
    }
}
