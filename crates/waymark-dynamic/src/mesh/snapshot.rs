//! The rebuild of one tile: a pure function, which every driver calls.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{Heightfield, Rebaker};
use waymark::TileData;
use waymark_tilecache::{BaseTile, Scope};

use super::tiles::{Contents, Version};
use super::zones::ZonePart;
use super::{Place, Space, StaticGround};
use crate::solids::Solids;
use crate::zone::{colliders_beside, is_same_ground};
use crate::{DynamicError, DynamicNavMesh, Result, VoxelQuery, VoxelTile};

/// That of ground which colliders make beside the zones of a tile. No zone's obstacle acts on it.
const BETWEEN_ZONES: Scope = Scope(u64::MAX);

/// One tile's voxels, triangles and colliders at one moment. It is cheap to clone, and later edits leave it
/// as it is.
#[derive(Debug, Clone)]
pub struct TileSnapshot {
    pub(super) space: Arc<Space>,
    pub(super) place: Place,
    pub(super) version: Version,
}

/// The polygons of a [`TileSnapshot`], for [`DynamicNavMesh::apply`].
#[derive(Debug, Clone)]
pub struct RebuiltTile {
    pub(super) source: TileSnapshot,
    pub(super) base: Vec<BaseTile>,
}

impl RebuiltTile {
    /// Its polygons before obstacles are cut from them: one tile, or one for each piece of a zone. There
    /// is none if nothing in the tile is walkable.
    pub fn data(&self) -> impl Iterator<Item = &TileData> {
        self.base.iter().map(|base| &base.tile)
    }
}

impl TileSnapshot {
    /// The tile's x and z.
    pub fn tile(&self) -> [i32; 2] {
        self.place
    }

    /// Builds the tile's polygons. The result depends on nothing but the snapshot.
    pub fn rebuild(&self) -> Result<RebuiltTile> {
        self.rebuild_with(&mut Rebaker::new())
    }

    /// Like [`rebuild`](Self::rebuild), in memory that is reused.
    pub fn rebuild_with(&self, rebaker: &mut Rebaker) -> Result<RebuiltTile> {
        let base =
            self.base_tiles(rebaker).map_err(|error| DynamicError::rebuild(self.place, error))?;
        Ok(RebuiltTile { source: self.clone(), base })
    }

    /// The tile's static voxels and triangles with its colliders on top, border included.
    pub fn heightfield(&self) -> Result<Heightfield> {
        let (mut solids, config) = (self.solids(), &self.space.recast);
        solids
            .corners
            .extend(self.version.contents.zones.iter().flat_map(|part| part.tile.corners()));
        let grid = self.space.grid_of_tile(self.place, solids.heights(config))?;
        solids.heightfield(config, grid, self.place, &mut Rebaker::new())
    }

    /// Its static ground and its colliders.
    fn solids(&self) -> Solids<'_> {
        let Contents { ground, colliders, .. } = &*self.version.contents;
        Solids {
            corners: ground.iter().flat_map(StaticGround::corners).copied().collect(),
            filled: ground.as_ref().map_or(&[], StaticGround::solids),
            barriers: Vec::new(),
            volumes: Vec::new(),
            voxels: ground.as_ref().and_then(StaticGround::voxels),
            colliders,
        }
    }

    /// Its [`heightfield`](Self::heightfield), packed; `None` if the tile holds nothing.
    pub(crate) fn voxel_tile(&self) -> Result<Option<VoxelTile>> {
        let contents = &self.version.contents;
        if contents.colliders.is_empty() {
            match &contents.ground {
                None => return Ok(None),
                Some(StaticGround::Voxels(voxels)) => return Ok(Some(voxels.clone())),
                Some(StaticGround::Triangles { .. }) => {}
            }
        }
        let field = self.heightfield().map_err(|error| DynamicError::rebuild(self.place, error))?;
        Ok(Some(VoxelTile::of(self.place, self.space.recast.tile_border(), &field)))
    }

    /// [`heightfield`](Self::heightfield), kept until the tile changes.
    pub(crate) fn kept_heightfield(&self) -> Option<&Heightfield> {
        self.version.contents.voxels.get_or_try_init(|| self.heightfield().map(Box::new)).ok()
    }

    /// Colliders are baked into each zone that has triangles here, and with the static ground. Where
    /// there are neither, they are baked by themselves.
    fn base_tiles(&self, rebaker: &mut Rebaker) -> Result<Vec<BaseTile>> {
        let Contents { ground, zones, colliders, .. } = &*self.version.contents;
        let mut base = Vec::<BaseTile>::new();
        for part in zones.iter().rev() {
            for tile in part.tile.polygons(&part.grid, self.place, colliders, rebaker)? {
                if !base.iter().any(|later| is_same_ground(&part.grid, &later.tile, &tile)) {
                    let ZonePart { scope, keeps_small_islands, .. } = *part;
                    base.push(BaseTile { scope, keeps_small_islands, ..tile.into() });
                }
            }
        }
        if ground.is_none() && colliders.is_empty() {
            return Ok(base);
        }
        if let (None, Some(ZonePart { grid, .. })) = (ground, zones.first()) {
            let taken = zones.iter().map(|part| &*part.tile);
            let tiles = colliders_beside(taken, grid, self.place, colliders, rebaker)?;
            base.extend(
                tiles.into_iter().map(|tile| BaseTile { scope: BETWEEN_ZONES, ..tile.into() }),
            );
        } else {
            let (solids, config) = (self.solids(), &self.space.recast);
            let grid = self.space.grid_of_tile(self.place, solids.heights(config))?;
            if let Some(baked) = solids.bake(config, grid, self.place, rebaker, |_| ())? {
                let flags_of = |area| self.space.config.area_flags[usize::from(area)];
                base.push(TileData::try_from(&baked)?.with_area_flags(flags_of).into());
            }
        }
        Ok(base)
    }
}

impl DynamicNavMesh {
    /// The tiles that need a bake, those that have waited longest first. They stay pending until their
    /// results are [applied](Self::apply), so dropping one loses nothing.
    pub fn snapshots(&self) -> impl ExactSizeIterator<Item = TileSnapshot> + use<> {
        self.snapshots_at(self.cache.pending()).into_iter()
    }

    /// Of those of these tiles that need a bake.
    pub(crate) fn snapshots_at(&self, places: impl Iterator<Item = Place>) -> Vec<TileSnapshot> {
        places
            .filter_map(|place| Some(self.snapshot((place, self.tiles.unbaked(place)?))))
            .collect()
    }

    pub(crate) fn all_snapshots(&self) -> impl Iterator<Item = TileSnapshot> {
        self.tiles.all().map(|tile| self.snapshot(tile))
    }

    /// Rays against the voxels of the static ground, the zones' triangles and the colliders as they are now, updated or not. Making
    /// one takes a pointer to each tile.
    pub fn voxel_query(&self) -> VoxelQuery {
        VoxelQuery::of_snapshots(&self.space.grid, self.all_snapshots())
    }

    fn snapshot(&self, (place, version): (Place, &Version)) -> TileSnapshot {
        TileSnapshot { space: self.space.clone(), place, version: version.clone() }
    }
}
