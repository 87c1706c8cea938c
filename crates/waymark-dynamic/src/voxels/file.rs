//! The `.voxels` files of recast4j and DotRecast, and their way into and out of a mesh.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{RecastConfig, TileGrid};
use landmark_common::math::{ceil, round};
use waymark::{MAX_AREAS, OffMeshConnection};

use crate::{DynamicError, DynamicNavMesh, DynamicNavMeshConfig, Result, VoxelTile};

/// Each tile is rebuilt with a border of the agent's radius. Above this many cells the file must
/// hold that border, so that a small file cannot ask for huge tiles.
const MAX_RADIUS_WITHOUT_BORDER: i32 = 100;

/// A world's static voxels and settings, in the `.voxels` format (VOXL) of recast4j and DotRecast.
///
/// It holds no colliders. Links and the areas' flags and costs follow the last tile, where those
/// ports do not look.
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
    /// The off-mesh connections.
    pub connections: Vec<OffMeshConnection>,
    /// What a unit of distance costs in the mesh, by area id.
    pub area_costs: [f32; MAX_AREAS],
}

impl VoxelFile {
    /// Our cell heights count from y = 0. Those of other ports, and of older files, count from the
    /// world's bottom, and then the grid moves to them so that no span is rounded again.
    fn grid(&self) -> Result<TileGrid> {
        let recast = self.config.in_cells()?;
        let grid = TileGrid::new(&recast, self.tile_size)?;
        let bottoms = self.tiles.iter().map(|tile| tile.bounds().0.y);
        let Some(theirs) = bottoms.reduce(f32::min) else { return Ok(grid) };
        let cells_below = (theirs - grid.bottom()) / recast.ch;
        if cells_below > -0.5 && (cells_below - round(cells_below)).abs() < 0.01 {
            return Ok(grid);
        }
        let bottom = theirs - ceil(cells_below).max(0.0) * recast.ch;
        Ok(grid.between(&recast, bottom, recast.bmax.y)?)
    }

    /// Whether the tiles suit the settings. A file is checked when it is written and when it is used.
    pub(super) fn check_tiles(&self, recast: &RecastConfig) -> Result<()> {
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
    /// The settings, the static voxels, the off-mesh connections and the areas' costs.
    pub fn to_voxel_file(&self) -> VoxelFile {
        let (config, tile_size) = (self.config().clone(), self.world.tile_size);
        VoxelFile {
            config,
            tile_size,
            rotation: [0.0; 3],
            tiles: self.ground.values().cloned().collect(),
            connections: self.nav_mesh().off_mesh_connections().map(|(_, link)| *link).collect(),
            area_costs: *self.nav_mesh().area_costs(),
        }
    }

    /// A world of the file's voxels, ready for queries.
    pub fn from_voxel_file(file: &VoxelFile) -> Result<Self> {
        let mut mesh = Self::on_grid(file.config.clone(), file.tile_size, file.grid()?)?;
        let (world, mut ground) = (&mesh.world, BTreeMap::new());
        file.check_tiles(&world.recast)?;
        for tile in &file.tiles {
            let place @ [x, z] = tile.tile();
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
        mesh.nav_mesh_mut().add_off_mesh_connections(file.connections.iter().copied())?;
        mesh.nav_mesh_mut().set_area_costs(file.area_costs)?;
        Ok(mesh)
    }
}
