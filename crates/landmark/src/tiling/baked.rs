//! What a bake gives for one tile.

use crate::{ExactMesh, PolyMesh, PolyMeshDetail};

/// The mesh of one tile. `waymark::TileData::try_from` takes it, whatever its precision.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakedTile {
    /// Its place in the grid on x.
    pub x: i32,
    /// Its place in the grid on z.
    pub z: i32,
    /// Its polygons and their heights.
    pub mesh: TileMesh,
}

/// Polygons and their heights, in the form of the [`Precision`](crate::Precision) that made them.
#[derive(Clone, Debug, PartialEq)]
pub enum TileMesh {
    /// True to the triangles.
    Exact(ExactMesh),
    /// In whole cells, from Recast's stages.
    Voxel(PolyMesh, PolyMeshDetail),
}

impl BakedTile {
    /// The two meshes of a voxel bake; `None` if it is exact.
    pub fn voxel_meshes(&self) -> Option<(&PolyMesh, &PolyMeshDetail)> {
        match &self.mesh {
            TileMesh::Exact(_) => None,
            TileMesh::Voxel(polygons, detail) => Some((polygons, detail)),
        }
    }

    /// `None` if there are no polygons.
    pub(crate) fn of_voxels((polygons, detail): (PolyMesh, PolyMeshDetail)) -> Option<Self> {
        let [x, z] = polygons.tile();
        (!polygons.is_empty()).then_some(Self { x, z, mesh: TileMesh::Voxel(polygons, detail) })
    }

    /// `None` if there are no polygons.
    pub(crate) fn of_exact(mesh: ExactMesh) -> Option<Self> {
        let ([x, z], is_empty) = (mesh.tile(), mesh.vertices().is_empty());
        (!is_empty).then_some(Self { x, z, mesh: TileMesh::Exact(mesh) })
    }
}
