//! The `.voxels` files of recast4j and DotRecast, and their way into and out of a mesh.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::{DynamicError, DynamicNavMesh, DynamicNavMeshConfig, Result, VoxelTile};

/// Each tile is rebuilt with a border of the agent's radius, which no file may make huge.
const MAX_RADIUS_CELLS: i32 = 100;

/// A world's static voxels and settings, in the `.voxels` format (VOXL) of recast4j and DotRecast.
///
/// The format has no place for colliders, links or area flags.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct VoxelFile {
    /// The world and the agent. It can be changed before the file becomes a mesh, but for the
    /// cells and the x and z of `world_min`. A larger radius than the voxels' border was made for
    /// leaves gaps between tiles.
    pub config: DynamicNavMeshConfig,
    /// A tile's cells on x and z, without its border.
    pub tile_size: [i32; 2],
    /// The turn that an exporter noted. The voxels are used as they are.
    pub rotation: [f32; 3],
    /// The tiles that hold anything.
    pub tiles: Vec<VoxelTile>,
}

#[cfg(feature = "std")]
impl VoxelFile {
    /// Loads what [`from_bytes`](Self::from_bytes) reads.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_bytes(&waymark::files::read(path)?)
    }

    /// Saves [`to_bytes`](Self::to_bytes), whole or not at all.
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        Ok(waymark::files::write(path, &self.to_bytes()?)?)
    }
}

impl DynamicNavMesh {
    /// The settings and the static voxels.
    pub fn to_voxel_file(&self) -> VoxelFile {
        let (config, tile_size) = (self.config().clone(), self.world.tile_size);
        VoxelFile {
            config,
            tile_size,
            rotation: [0.0; 3],
            tiles: self.ground.values().cloned().collect(),
        }
    }

    /// A world of the file's voxels, ready for queries.
    pub fn from_voxel_file(file: &VoxelFile) -> Result<Self> {
        let mut mesh = Self::with_tile_size(file.config.clone(), file.tile_size)?;
        let (world, mut ground) = (&mesh.world, BTreeMap::new());
        if world.recast.walkable_radius > MAX_RADIUS_CELLS {
            return Err(DynamicError::invalid("walkable_radius", "is above 100 cells"));
        }
        for tile in &file.tiles {
            let (place @ [x, z], shape) = (tile.tile(), tile.shape);
            let covers = |axis: usize| shape.size[axis] as i32 + 1 >= file.tile_size[axis];
            if [shape.cs, shape.ch] != [world.recast.cs, world.recast.ch]
                || !covers(0)
                || !covers(1)
            {
                return Err(DynamicError::bad_spans(
                    place,
                    "its cells or its size differ from the file's",
                ));
            }
            let mut field = world.grid.heightfield(x, z)?;
            tile.add_shifted_to(&mut field)?;
            if ground
                .insert(place, VoxelTile::of(place, world.recast.tile_border(), &field))
                .is_some()
            {
                return Err(DynamicError::bad_spans(place, "the file has it twice"));
            }
        }
        mesh.set_ground(Arc::new(ground));
        mesh.update()?;
        Ok(mesh)
    }
}
