//! From `landmark` to a mesh in one call. Tiles are checked and indexed on the bake's workers.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use landmark::{BakedTile, PolyMesh, PolyMeshDetail, RecastBuilder, ShardLabel, TiledBake};

use crate::{
    DetourError, IslandFilter, NavMesh, NavMeshCreateParamsBuilder, NavMeshFlags, NavMeshParams,
    OffMeshConnection, PolyFlags, Result, TileData, Vec3,
};

impl NavMesh {
    /// Bakes triangles into a mesh: tiles if the builder's `tile_size` is set or if the level outgrows
    /// one tile, and else one tile.
    ///
    /// For progress, cancellation or shards, see [`from_tiled_bake`](Self::from_tiled_bake).
    pub fn bake(builder: &RecastBuilder, vertices: &[f32], indices: &[u32]) -> Result<Self> {
        let bake = |builder: &RecastBuilder| {
            // The bake's index of the triangles is freed before the tiles get their links.
            let tiles = BakedTiles::of(&builder.tiled(vertices, indices)?, &walk_only, &[])?;
            tiles.into_mesh(&walk_only)
        };
        match bake(builder) {
            Err(DetourError::Build(error))
                if error.needs_tiles() && builder.config().tile_size == 0 =>
            {
                bake(&builder.clone().with_tile_size(builder.config().automatic_tile_size()))
            }
            baked => baked,
        }
    }

    /// Runs a prepared bake. Every polygon gets `WALK`.
    pub fn from_tiled_bake(bake: &TiledBake<'_>) -> Result<Self> {
        Self::from_tiled_bake_with(bake, walk_only)
    }

    /// Runs a prepared bake, and gives each polygon the flags for its area id.
    pub fn from_tiled_bake_with(
        bake: &TiledBake<'_>,
        flags_of: impl Fn(u8) -> PolyFlags + Sync,
    ) -> Result<Self> {
        BakedTiles::of(bake, &flags_of, &[])?.into_mesh(&flags_of)
    }

    /// Like [`from_tiled_bake_with`](Self::from_tiled_bake_with), with the level's off-mesh
    /// connections. An island on which one ends stays, however small. A shard takes the connections
    /// that start in its tiles, so that each is in exactly one.
    pub fn from_tiled_bake_with_links(
        bake: &TiledBake<'_>,
        flags_of: impl Fn(u8) -> PolyFlags + Sync,
        links: &[OffMeshConnection],
    ) -> Result<Self> {
        let spares_islands = !links.is_empty() && bake.config().min_island_area() > 0.0;
        let keeping = spares_islands.then(|| bake.keeping_small_islands());
        let tiles = BakedTiles::of(keeping.as_ref().unwrap_or(bake), &flags_of, links)?;
        let mut mesh = tiles.into_mesh(&flags_of)?;
        let (grid, own_tiles) = (bake.grid(), BTreeSet::from_iter(bake.tiles()));
        let mut own_links = Vec::new();
        for link in links {
            let (x, z) = mesh.tile_coordinates(link.start)?;
            let home = [x.clamp(0, grid.tiles_x() - 1), z.clamp(0, grid.tiles_z() - 1)];
            own_links.extend(own_tiles.contains(&home).then_some(*link));
        }
        mesh.add_off_mesh_connections(own_links)?;
        let label = mesh.shard_label().cloned();
        mesh.set_shard_label(
            label.map(|label| label.also_made_from(format!("{links:?}").as_bytes())),
        )?;
        Ok(mesh)
    }

    /// A mesh of one tile from the result of [`RecastBuilder::build_mesh`].
    ///
    /// The origin and the tile size are fitted to the mesh. Of `params` only the capacities count,
    /// and they are raised to fit.
    pub fn build_from_recast(
        params: NavMeshParams,
        poly_mesh: &PolyMesh,
        detail: &PolyMeshDetail,
        flags: NavMeshFlags,
    ) -> Result<Self> {
        let tile = NavMeshCreateParamsBuilder::from_recast(poly_mesh, detail)
            .with_bv_tree(!flags.contains(NavMeshFlags::NO_BV_TREE))
            .build()?;
        let fitted = NavMeshParams::fitted_to(tile.header(), tile.poly_count());
        let mut mesh = Self::new(NavMeshParams {
            max_tiles: params.max_tiles.max(fitted.max_tiles),
            max_polys_per_tile: params.max_polys_per_tile.max(fitted.max_polys_per_tile),
            ..fitted
        })?;
        if tile.poly_count() > 0 {
            mesh.add_tile(tile)?;
        }
        Ok(mesh)
    }
}

/// What a bake gives, without its small islands and not yet linked.
struct BakedTiles {
    /// Empty, with the bake's grid.
    mesh: NavMesh,
    tiles: Vec<TileData>,
    label: Option<ShardLabel>,
}

impl BakedTiles {
    fn of(
        bake: &TiledBake<'_>,
        flags_of: &(dyn Fn(u8) -> PolyFlags + Sync),
        links: &[OffMeshConnection],
    ) -> Result<Self> {
        let (mesh, mut tiles) = (NavMesh::new(params_of(bake))?, tiles_of(bake, flags_of)?);
        let (label, grid) = (bake.shard_label(), bake.grid());
        // A lone tile has dropped its own small islands, and those of shards go at the merge.
        if label.is_none() && (grid.tiles_x() > 1 || grid.tiles_z() > 1 || !links.is_empty()) {
            let filter = IslandFilter::new(bake.config().min_island_area(), ends_of(links));
            tiles = filter.apply_to_all(&tiles)?.into_iter().flatten().collect();
        }
        Ok(Self { mesh, tiles, label })
    }

    fn into_mesh(self, flags_of: &(dyn Fn(u8) -> PolyFlags + Sync)) -> Result<NavMesh> {
        let Self { mut mesh, tiles, label } = self;
        mesh.add_tiles(tiles)?;
        mesh.remember_area_flags(flags_of);
        mesh.set_shard_label(label)?;
        Ok(mesh)
    }
}

fn walk_only(_area: u8) -> PolyFlags {
    PolyFlags::WALK
}

pub(super) fn params_of(bake: &TiledBake<'_>) -> NavMeshParams {
    let grid = bake.grid();
    let cells = grid.tiles_x() as i64 * grid.tiles_z() as i64;
    NavMeshParams {
        origin: grid.origin().to_array(),
        tile_width: grid.tile_width(),
        tile_height: grid.tile_depth(),
        max_tiles: i32::try_from(cells).unwrap_or(i32::MAX),
        ..NavMeshParams::default()
    }
}

pub(super) fn tiles_of(
    bake: &TiledBake<'_>,
    flags_of: &(dyn Fn(u8) -> PolyFlags + Sync),
) -> Result<Vec<TileData>> {
    bake.build_each(|tile| tile_of(&tile, flags_of))
}

pub(super) fn tile_of(tile: &BakedTile, flags_of: &dyn Fn(u8) -> PolyFlags) -> Result<TileData> {
    Ok(TileData::try_from(tile)?.with_area_flags(flags_of))
}

fn ends_of(links: &[OffMeshConnection]) -> impl Iterator<Item = Vec3> {
    links.iter().flat_map(|link| [link.start, link.end])
}
