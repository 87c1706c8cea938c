//! The `.voxels` files of recast4j and DotRecast, and their way into and out of a mesh.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{RecastConfig, TileGrid};
use landmark_common::math::{ceil, round};

use crate::mesh::{Space, StaticGround};
use crate::{DynamicError, DynamicNavMesh, DynamicNavMeshConfig, Result, VoxelTile};

/// Each tile is rebuilt with a border of the agent's radius. Above this many cells the file must
/// hold that border, so that a small file cannot ask for huge tiles.
const MAX_RADIUS_WITHOUT_BORDER: i32 = 100;

/// A world's voxels and settings, in the `.voxels` format (VOXL) of recast4j and DotRecast.
///
/// Colliders are in it as voxels, so they load as static ground. Obstacles, links, flags and costs
/// follow the last tile, where those ports do not look.
///
/// It holds no triangles, so its ground gives a mesh of [voxel precision](crate::Precision::Voxel), even
/// if the world that was saved had an exact one.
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
    /// What [`TileCache::edits_to_bytes`](crate::TileCache::edits_to_bytes) gave.
    pub(super) edits: Option<Vec<u8>>,
    /// Why it does not hold the whole world, and so cannot be written or used.
    pub(super) failure: Option<String>,
}

impl VoxelFile {
    /// Our cell heights count from y = 0. Those of other ports, and of older files, count from the
    /// world's bottom, and then the grid moves to them so that no span is rounded again.
    fn grid(&self, Space { recast, grid, .. }: &Space) -> Result<TileGrid> {
        let bottoms = self.tiles.iter().map(|tile| tile.bounds().0.y);
        let Some(theirs) = bottoms.reduce(f32::min).filter(|_| !self.config.is_endless()) else {
            return Ok(*grid);
        };
        let cells_below = (theirs - grid.bottom()) / recast.ch;
        if cells_below > -0.5 && (cells_below - round(cells_below)).abs() < 0.01 {
            return Ok(*grid);
        }
        let bottom = theirs - ceil(cells_below).max(0.0) * recast.ch;
        Ok(grid.between(recast, bottom, recast.bmax.y)?)
    }

    /// Whether the tiles suit the settings. A file is checked when it is written and when it is used.
    pub(super) fn check_tiles(&self, recast: &RecastConfig) -> Result<()> {
        if let Some(failure) = &self.failure {
            return Err(DynamicError::invalid(
                "file",
                format_args!("lacks part of its world: {failure}"),
            ));
        }
        let needs_border = recast.walkable_radius > MAX_RADIUS_WITHOUT_BORDER;
        for VoxelTile { shape, .. } in &self.tiles {
            let covers = |border: i32| {
                (0..2).all(|axis| {
                    shape.size[axis] as i64 + 1
                        >= i64::from(self.tile_size[axis]) + 2 * i64::from(border)
                })
            };
            if [shape.cs, shape.ch] != [recast.cs, recast.ch] || !covers(0) {
                let problem = "its cells or its size differ from the file's";
                return Err(DynamicError::bad_spans(shape.tile, problem));
            }
            if needs_border && !covers(recast.walkable_radius) {
                let problem = "is above 100 cells, and wider than the border of the file's tiles";
                return Err(DynamicError::invalid("walkable_radius", problem));
            }
        }
        Ok(())
    }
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
    /// The whole world, pending edits included. If it has a zone, or a collider fails to draw itself, the file says so
    /// when it is written or used.
    pub fn to_voxel_file(&self) -> VoxelFile {
        let contents = || -> Result<_> {
            if let Some(name) = self.zones.keys().next() {
                let problem = format_args!("has the zone {name:?}, and a voxel file holds none");
                return Err(DynamicError::invalid("mesh", problem));
            }
            let tiles = self.all_snapshots().filter_map(|tile| tile.voxel_tile().transpose());
            Ok((tiles.collect::<Result<_>>()?, self.cache.edits_to_bytes()?))
        };
        let (contents, config, tile_size) =
            (contents(), self.config().clone(), self.space.tile_size);
        let failure = contents.as_ref().err().map(ToString::to_string);
        let (tiles, edits) = contents.unwrap_or_default();
        VoxelFile { config, tile_size, rotation: [0.0; 3], tiles, edits, failure }
    }

    /// A world of the file's voxels, ready for queries.
    pub fn from_voxel_file(file: &VoxelFile) -> Result<Self> {
        let space = Space::new(file.config.clone(), file.tile_size)?;
        let mut mesh = Self::in_space(Space { grid: file.grid(&space)?, ..space })?;
        let (space, mut ground) = (&mesh.space, BTreeMap::new());
        file.check_tiles(&space.recast)?;
        for tile in &file.tiles {
            let (place @ [x, z], (min, max)) = (tile.tile(), tile.bounds());
            let mut field = space.grid_of_tile(place, [min.y, max.y])?.heightfield(x, z)?;
            tile.add_shifted_to(&mut field)?;
            let voxels = VoxelTile::of(place, space.recast.tile_border(), &field);
            if ground.insert(place, StaticGround::Voxels(voxels)).is_some() {
                return Err(DynamicError::bad_spans(place, "the file has it twice"));
            }
        }
        mesh.set_ground(Arc::new(ground));
        file.edits.iter().try_for_each(|edits| mesh.cache.restore_edits(edits))?;
        mesh.update().map(|_| mesh)
    }
}
