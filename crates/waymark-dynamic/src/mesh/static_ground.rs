//! The static triangles of a mesh in, what each tile keeps of them out.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{RecastBuilder, SolidFace};
use landmark_common::geometry::bounds;
use landmark_common::validate_triangles;

use super::{Place, Space};
use crate::{Result, Vec3, VoxelTile};

/// What never moves in one tile and its border. Clones share their data.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum StaticGround {
    /// For an exact mesh.
    Triangles {
        /// Three for each triangle.
        corners: Arc<[Vec3]>,
        /// Those of the triangles that bound closed solids.
        solids: Arc<[SolidFace]>,
    },
    /// From a voxel file, or for a mesh of voxel precision.
    Voxels(VoxelTile),
}

impl StaticGround {
    pub(super) fn by_tile(
        space: &Space,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<BTreeMap<Place, Self>> {
        validate_triangles(vertices, indices).map_err(landmark::BuildError::from)?;
        let (points, config) = (vertices.as_chunks::<3>().0, &space.recast);
        let extent =
            bounds(indices.iter().map(|&index| points[index as usize])).unwrap_or_default();
        let builder = RecastBuilder::new(config.clone());
        let bake = builder.tiled_on(space.grid_around(extent)?, vertices, indices)?;
        let tiles: Vec<_> = if config.is_exact() {
            bake.triangles_of_each(|place, triangles, solids| {
                (
                    place,
                    Self::Triangles {
                        corners: triangles.as_flattened().into(),
                        solids: solids.into(),
                    },
                )
            })?
        } else {
            bake.voxelize_each(|place, field| {
                (place, Self::Voxels(VoxelTile::of(place, config.tile_border(), field)))
            })?
        };
        Ok(tiles.into_iter().collect())
    }

    pub(super) fn corners(&self) -> &[Vec3] {
        match self {
            Self::Triangles { corners, .. } => corners,
            Self::Voxels(_) => &[],
        }
    }

    pub(super) fn solids(&self) -> &[SolidFace] {
        match self {
            Self::Triangles { solids, .. } => solids,
            Self::Voxels(_) => &[],
        }
    }

    pub(super) fn voxels(&self) -> Option<&VoxelTile> {
        match self {
            Self::Triangles { .. } => None,
            Self::Voxels(voxels) => Some(voxels),
        }
    }
}
