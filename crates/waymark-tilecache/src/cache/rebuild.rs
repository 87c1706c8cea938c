//! A tile's layers and obstacles in, its new polygons out. Nothing here changes the cache.

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{BakedTile, Rebaker};
use waymark::{NavMeshCreateParamsBuilder, Result, TileData};

use super::tiles::{Layer, Tile};
use crate::TileCacheBuilder;
use crate::obstacle::Placed;

/// A layer that needs other polygons than it has.
pub(super) struct Rebuilt {
    pub(super) number: usize,
    pub(super) carved_by: Vec<Arc<Placed>>,
    /// `None` if no ground is left.
    pub(super) polygons: Option<TileData>,
}

pub(super) fn rebuild(
    rebaker: &mut Rebaker,
    settings: &TileCacheBuilder,
    tile: &Tile,
) -> Result<Vec<Rebuilt>> {
    let mut rebuilt = Vec::new();
    for (number, layer) in tile.layers.iter().enumerate() {
        if layer.is_disturbed || !tile.is_in_mesh {
            let job = Job { settings, layer, number, is_in_mesh: tile.is_in_mesh };
            rebuilt.extend(job.run(rebaker)?);
        }
    }
    Ok(rebuilt)
}

struct Job<'a> {
    settings: &'a TileCacheBuilder,
    layer: &'a Layer,
    number: usize,
    is_in_mesh: bool,
}

impl Job<'_> {
    fn run(&self, rebaker: &mut Rebaker) -> Result<Option<Rebuilt>> {
        let Self { layer, number, .. } = *self;
        if layer.obstacles.is_empty() && layer.untouched.is_some() {
            return Ok(self.restored());
        }
        let (mut ground, mut carved_by) = (rebaker.open(&layer.stored.0)?, Vec::new());
        // Blocked ground stays blocked, and otherwise the last mark wins.
        let mut obstacles: Vec<_> = layer.obstacles.iter().collect();
        obstacles.sort_unstable_by_key(|(handle, placed)| (placed.obstacle.area, *handle));
        for (_, obstacle) in obstacles {
            if obstacle.carve(&layer.stored.0, &mut ground)? {
                carved_by.push(obstacle.clone());
            }
        }
        if carved_by.is_empty() && layer.untouched.is_some() {
            return Ok(self.restored());
        }
        if self.is_in_mesh && carved_by == layer.carved_by {
            return Ok(None);
        }
        let baked = ground.bake(&self.settings.config)?;
        let polygons = baked.map(|baked| self.tile_data(&baked)).transpose()?;
        Ok(Some(Rebuilt { number, carved_by, polygons }))
    }

    /// The layer as it was before any obstacle, unless the mesh has that already.
    fn restored(&self) -> Option<Rebuilt> {
        let Self { layer, number, .. } = *self;
        (!self.is_in_mesh || !layer.carved_by.is_empty()).then(|| Rebuilt {
            number,
            carved_by: Vec::new(),
            polygons: layer.untouched.clone(),
        })
    }

    /// Like Detour's, these tiles go without its bounding-volume tree, which only files hold.
    fn tile_data(&self, baked: &BakedTile) -> Result<TileData> {
        NavMeshCreateParamsBuilder::from_recast(&baked.poly_mesh, &baked.detail)
            .with_tile(baked.x, baked.z, self.number as i32)
            .with_area_flags(|area| self.settings.area_flags[usize::from(area)])
            .with_bv_tree(false)
            .build()
            .map(TileData::from)
    }
}
