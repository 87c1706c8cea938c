//! The rebuild of one tile: a pure function, which every driver calls.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{Heightfield, Rebaker};
use waymark::TileData;

use super::tiles::Version;
use super::{Place, Space};
use crate::colliders::Canvas;
use crate::{DynamicError, DynamicNavMesh, Result, VoxelQuery, VoxelTile};

/// One tile's voxels and colliders at one moment. It is cheap to clone, and later edits leave it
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
    pub(super) data: Option<TileData>,
}

impl RebuiltTile {
    /// Its polygons before obstacles are cut from them; `None` if nothing in the tile is walkable.
    pub fn data(&self) -> Option<&TileData> {
        self.data.as_ref()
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
        let data =
            self.polygons(rebaker).map_err(|error| DynamicError::rebuild(self.place, error))?;
        Ok(RebuiltTile { source: self.clone(), data })
    }

    /// The tile's static voxels with its colliders on top, border included.
    pub fn heightfield(&self) -> Result<Heightfield> {
        let (contents, [x, z]) = (&self.version.contents, self.place);
        let grid = self.space.grid_of_tile(self.place, self.heights())?;
        let mut field = grid.heightfield(x, z)?;
        contents.ground.iter().try_for_each(|ground| ground.add_to(&mut field))?;
        let mut canvas = Canvas::new(&self.space.recast, grid, self.place, field);
        let mut colliders = contents.colliders.values();
        colliders.try_for_each(|placed| canvas.draw(&*placed.collider, placed.offset))?;
        canvas.finish()
    }

    /// The bottom of the lowest cell that its contents need, and their top.
    fn heights(&self) -> [f32; 2] {
        let (contents, recast) = (&self.version.contents, &self.space.recast);
        let ground =
            contents.ground.iter().map(|ground| [ground.bounds().0.y, ground.bounds().1.y]);
        let colliders = contents.colliders.values().map(|placed| {
            let (min, max) = placed.bounds;
            [recast.floor_at(min.y).saturating_sub(1) as f32 * recast.ch, max.y]
        });
        ground.chain(colliders).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// The same, packed; `None` if the tile holds nothing.
    pub(crate) fn voxel_tile(&self) -> Result<Option<VoxelTile>> {
        let contents = &self.version.contents;
        if contents.colliders.is_empty() {
            return Ok(contents.ground.clone());
        }
        let field = self.heightfield().map_err(|error| DynamicError::rebuild(self.place, error))?;
        Ok(Some(VoxelTile::of(self.place, self.space.recast.tile_border(), &field)))
    }

    /// [`heightfield`](Self::heightfield), kept until the tile changes.
    pub(crate) fn kept_heightfield(&self) -> Option<&Heightfield> {
        self.version.contents.voxels.get_or_try_init(|| self.heightfield().map(Box::new)).ok()
    }

    fn polygons(&self, rebaker: &mut Rebaker) -> Result<Option<TileData>> {
        let Some(baked) = rebaker.bake_voxels(&self.space.recast, self.heightfield()?)? else {
            return Ok(None);
        };
        let flags_of = |area| self.space.config.area_flags[usize::from(area)];
        Ok(Some(TileData::try_from(&baked)?.with_area_flags(flags_of)))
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

    /// Rays against the static voxels and the colliders as they are now, updated or not. Making
    /// one takes a pointer to each tile.
    pub fn voxel_query(&self) -> VoxelQuery {
        VoxelQuery::of_snapshots(&self.space.grid, self.all_snapshots())
    }

    fn snapshot(&self, (place, version): (Place, &Version)) -> TileSnapshot {
        TileSnapshot { space: self.space.clone(), place, version: version.clone() }
    }
}
