//! From `landmark` to a mesh in one call. Tiles are checked and indexed on the bake's workers.

use alloc::vec::Vec;

use landmark::{BakedTile, PolyMesh, PolyMeshDetail, RecastBuilder, TiledBake};

use crate::{
    DetourError, NavMesh, NavMeshCreateParamsBuilder, NavMeshFlags, NavMeshParams, PolyFlags,
    Result, TileData, TileRef,
};

impl NavMesh {
    /// Bakes triangles into a mesh: one tile, or tiles if the builder's `tile_size` is set.
    ///
    /// For progress, cancellation or shards, see [`from_tiled_bake`](Self::from_tiled_bake).
    pub fn bake(builder: &RecastBuilder, vertices: &[f32], indices: &[u32]) -> Result<Self> {
        Self::from_tiled_bake(&builder.tiled(vertices, indices)?)
    }

    /// Runs a prepared bake. Every polygon gets `WALK`.
    pub fn from_tiled_bake(bake: &TiledBake<'_>) -> Result<Self> {
        Self::from_tiled_bake_with(bake, |_| PolyFlags::WALK)
    }

    /// Runs a prepared bake, and gives each polygon the flags for its area id.
    pub fn from_tiled_bake_with(
        bake: &TiledBake<'_>,
        flags_of: impl Fn(u8) -> PolyFlags + Sync,
    ) -> Result<Self> {
        let mut mesh = Self::new(params_of(bake))?;
        mesh.add_tiles(tiles_of(bake, &flags_of)?)?;
        mesh.set_shard_label(bake.shard_label())?;
        Ok(mesh)
    }

    /// Runs a bake of changed geometry, usually narrowed by [`TiledBake::touching`], and replaces
    /// the tiles that it covers. Off-mesh connections stay. On an error nothing changes.
    ///
    /// The bake must have this mesh's grid, so fix the config's bounds if an edit can move the
    /// level's minimum corner.
    pub fn rebake(&mut self, bake: &TiledBake<'_>) -> Result<Vec<TileRef>> {
        self.rebake_with(bake, |_| PolyFlags::WALK)
    }

    /// Like [`rebake`](Self::rebake), and gives each polygon the flags for its area id.
    pub fn rebake_with(
        &mut self,
        bake: &TiledBake<'_>,
        flags_of: impl Fn(u8) -> PolyFlags + Sync,
    ) -> Result<Vec<TileRef>> {
        let [ours, theirs] = [*self.params(), params_of(bake)]
            .map(|p| [p.origin[0], p.origin[2], p.tile_width, p.tile_height]);
        if ours != theirs {
            let problem = format_args!(
                "has the grid origin x, z and tile size {theirs:?}, but the mesh has {ours:?}; \
                 give both bakes the same bounds, cell size and tile size"
            );
            return Err(DetourError::invalid("bake", problem));
        }
        self.replace_ground(bake.tiles(), tiles_of(bake, &flags_of)?)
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

fn params_of(bake: &TiledBake<'_>) -> NavMeshParams {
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

fn tiles_of(
    bake: &TiledBake<'_>,
    flags_of: &(dyn Fn(u8) -> PolyFlags + Sync),
) -> Result<Vec<TileData>> {
    bake.build_each(|tile: BakedTile| {
        let builder = NavMeshCreateParamsBuilder::from_recast(&tile.poly_mesh, &tile.detail);
        builder.with_area_flags(flags_of).build().map(TileData::from)
    })
}
