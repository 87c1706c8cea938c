//! The rebuild of one tile: a pure function, which every driver calls.

use alloc::boxed::Box;
use alloc::sync::Arc;

use landmark::{Heightfield, Rebaker};
use waymark::{NavMeshCreateParamsBuilder, TileData};

use super::tiles::Version;
use super::{Place, World};
use crate::colliders::Canvas;
use crate::{DynamicError, DynamicNavMesh, Result, VoxelQuery};

/// One tile's voxels and colliders at one moment. It is cheap to clone, and later edits leave it
/// as it is.
#[derive(Debug, Clone)]
pub struct TileSnapshot {
    pub(super) world: Arc<World>,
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
    /// `None` if nothing in the tile is walkable.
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
        let [x, z] = self.place;
        let data = self.polygons(rebaker).map_err(|error| DynamicError::Rebuild {
            x,
            z,
            error: Box::new(error),
        })?;
        Ok(RebuiltTile { source: self.clone(), data })
    }

    /// The tile's static voxels with its colliders on top, border included.
    pub fn heightfield(&self) -> Result<Heightfield> {
        let (contents, [x, z]) = (&self.version.contents, self.place);
        let mut field = self.world.grid.heightfield(x, z)?;
        contents.ground.iter().try_for_each(|ground| ground.add_to(&mut field))?;
        let mut canvas = Canvas::new(&self.world, self.place, field);
        contents
            .colliders
            .iter()
            .try_for_each(|placed| canvas.draw(&*placed.collider, placed.offset))?;
        canvas.finish()
    }

    /// [`heightfield`](Self::heightfield), kept until the tile changes.
    pub(crate) fn kept_heightfield(&self) -> Option<&Heightfield> {
        self.version.contents.voxels.get_or_try_init(|| self.heightfield().map(Box::new)).ok()
    }

    fn polygons(&self, rebaker: &mut Rebaker) -> Result<Option<TileData>> {
        let Some(baked) = rebaker.bake_voxels(&self.world.recast, self.heightfield()?)? else {
            return Ok(None);
        };
        let tile = NavMeshCreateParamsBuilder::from_recast(&baked.poly_mesh, &baked.detail)
            .with_area_flags(|area| self.world.config.area_flags[usize::from(area)]);
        Ok(Some(tile.build()?.into()))
    }
}

impl DynamicNavMesh {
    /// The tiles that the mesh is behind on, those that have waited longest first. They stay
    /// pending until their results are [applied](Self::apply), so dropping one loses nothing.
    pub fn snapshots(&self) -> impl ExactSizeIterator<Item = TileSnapshot> {
        self.tiles.pending().map(|tile| self.snapshot(tile))
    }

    /// Rays against the static voxels and the colliders as they are now, updated or not. Making
    /// one takes a pointer to each tile.
    pub fn voxel_query(&self) -> VoxelQuery {
        VoxelQuery::of_snapshots(&self.world.grid, self.tiles.all().map(|tile| self.snapshot(tile)))
    }

    fn snapshot(&self, (place, version): (Place, Version)) -> TileSnapshot {
        TileSnapshot { world: self.world.clone(), place, version }
    }
}
