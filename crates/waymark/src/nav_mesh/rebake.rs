//! A bake of some tiles of a changed level in, the mesh that a whole bake would give out.
//!
//! A small island is dropped from all the tiles that share it, and comes back in all of them once an
//! edit has joined it to more ground. So the tiles around those that were baked may change too.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use landmark::TiledBake;

use super::bake::{params_of, tile_of, tiles_of};
use super::cell_map::Cell;
use crate::{DetourError, IslandFilter, NavMesh, PolyFlags, Result, TileData, TileRef};

/// What a bake has in each of some cells of the grid.
type Baked = BTreeMap<Cell, Option<TileData>>;

impl NavMesh {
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
        let mut baked: Baked = bake.tiles().map(|cell| (cell, None)).collect();
        for tile in tiles_of(bake, &flags_of)? {
            baked.insert(tile.header().cell(), Some(tile));
        }
        let (due, min_area) = (BTreeSet::from_iter(bake.tiles()), bake.config().min_island_area());
        if min_area > 0.0 {
            self.bake_dropped_parts(bake, &flags_of, &mut baked)?;
            baked = self.without_small_islands(&baked, &due, min_area)?;
        }
        self.replace_ground(baked.keys().copied(), baked.values().flatten().cloned())
    }

    /// Where baked ground leads into a tile that lacks it, bakes that tile too. The islands of the
    /// next ring of tiles must be whole as well, and one that is dropped spans two tiles each way.
    fn bake_dropped_parts(
        &self,
        bake: &TiledBake<'_>,
        flags_of: &dyn Fn(u8) -> PolyFlags,
        baked: &mut Baked,
    ) -> Result<()> {
        const STEPS: usize = 3;
        let (grid, mut latest) = (bake.grid(), Vec::from_iter(baked.values().flatten().cloned()));
        let is_in_grid =
            |&[x, z]: &Cell| (0..grid.tiles_x()).contains(&x) && (0..grid.tiles_z()).contains(&z);
        for _ in 0..STEPS {
            let lacking =
                |tile: &TileData| tile.cells_that_lack_its_ground(|cell| self.data_at(cell));
            for cell @ [x, z] in
                core::mem::take(&mut latest).iter().flat_map(lacking).filter(is_in_grid)
            {
                if !baked.contains_key(&cell)
                    && let Some(tile) = bake.build_tile(x, z)?
                {
                    let tile = tile_of(&tile, flags_of)?;
                    latest.push(tile.clone());
                    baked.insert(cell, Some(tile));
                }
            }
        }
        Ok(())
    }

    /// What is left in the cells that are `due`, and in those around them that gain or lose an island.
    fn without_small_islands(
        &self,
        baked: &Baked,
        due: &BTreeSet<Cell>,
        min_area: f32,
    ) -> Result<Baked> {
        let link_ends = self.off_mesh_connections().flat_map(|(_, link)| [link.start, link.end]);
        let filter = IslandFilter::new(min_area, link_ends);
        let tiles_at = |cell| match baked.get(&cell) {
            Some(tile) => Vec::from_iter(tile),
            None => self.data_at(cell).collect(),
        };
        let mut changes: Baked = due.iter().map(|&cell| (cell, None)).collect();
        for cell in IslandFilter::cells_around(due.iter().copied()) {
            let [tile] = tiles_at(cell)[..] else { continue };
            if due.contains(&cell) {
                changes.insert(cell, filter.apply(tile, tiles_at)?);
            } else if !tile.geometry.border.is_empty() {
                let left = filter.apply(tile, tiles_at)?;
                let present: usize = self.data_at(cell).map(TileData::poly_count).sum();
                if left.as_ref().map_or(0, TileData::poly_count) != present {
                    changes.insert(cell, left);
                }
            }
        }
        Ok(changes)
    }

    fn data_at(&self, cell: Cell) -> impl Iterator<Item = &TileData> {
        self.0.column(cell).map(|tile| tile.data())
    }
}
