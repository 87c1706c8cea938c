//! A bake of some tiles of a changed level in, the mesh that a whole bake would give out.
//!
//! A small island is dropped from all the tiles that share it, and comes back in all of them once an
//! edit has joined it to more ground. So the tiles around those that were baked may change too.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::TiledBake;

use super::bake::{params_of, tile_of, tiles_of};
use super::cell_map::Cell;
use crate::{
    DetourError, Effect, IslandFilter, Label, MAX_AREAS, Marking, MeshTile, NavMesh, PolyFlags,
    Result, TileData, TileRef,
};

/// What a bake has in each of some cells of the grid.
type Baked = BTreeMap<Cell, Option<TileData>>;

impl NavMesh {
    /// Runs a bake of the changed level, usually narrowed by [`TiledBake::touching`], and replaces
    /// the tiles that it covers. A tile beside those is replaced too if it gains or loses a small
    /// island. On an error nothing changes.
    ///
    /// Off-mesh connections stay, and so do gates and the flags that were set on polygons, but not areas. Each area id gets the flags
    /// that the last bake gave it or, in a mesh from a file, those that most of its open polygons have.
    ///
    /// The bake must have this mesh's grid, so fix the config's bounds if an edit can move the
    /// level's minimum corner.
    pub fn rebake(&mut self, bake: &TiledBake<'_>) -> Result<Vec<TileRef>> {
        let area_flags = self.area_flags();
        self.rebake_with(bake, |area| area_flags[usize::from(area)])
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
        // An island on which a link ends stays, and only the filter below knows of links.
        let keeping = (self.0.connections.len() > 0).then(|| bake.keeping_small_islands());
        let min_area = bake.config().min_island_area();
        let bake = keeping.as_ref().filter(|_| min_area > 0.0).unwrap_or(bake);
        let area_flags = self.area_flags();
        let mut baked: Baked = bake.tiles().map(|cell| (cell, None)).collect();
        for tile in tiles_of(bake, &flags_of)? {
            baked.insert(tile.header().cell(), self.with_flags_set_here(tile, &area_flags)?);
        }
        let due = BTreeSet::from_iter(bake.tiles());
        if min_area > 0.0 {
            self.bake_dropped_parts(bake, &flags_of, &mut baked)?;
            baked = self.without_small_islands(&baked, &due, min_area)?;
        }
        let tiles =
            self.replace_ground(baked.keys().copied(), baked.values().flatten().cloned())?;
        self.remember_area_flags(&flags_of);
        Ok(tiles)
    }

    pub(super) fn remember_area_flags(&mut self, flags_of: &dyn Fn(u8) -> PolyFlags) {
        let table = core::array::from_fn(|area| flags_of(area as u8));
        Arc::make_mut(&mut self.0).area_flags = Some(Arc::new(table));
    }

    fn area_flags(&self) -> Arc<[PolyFlags; MAX_AREAS]> {
        self.0.area_flags.clone().unwrap_or_else(|| {
            let mut counts = BTreeMap::<(u8, u16), usize>::new();
            self.polys().for_each(|poly| {
                *counts.entry((poly.area(), poly.flags().bits())).or_default() += 1;
            });
            Arc::new(core::array::from_fn(|area| {
                let of_area = counts.range((area as u8, 0)..=(area as u8, u16::MAX));
                // Closed polygons were more likely locked than baked so.
                let is_open = |bits: u16| bits != 0 && bits & PolyFlags::DISABLED.bits() == 0;
                let commonest = of_area
                    .filter(|&(&(_, bits), _)| is_open(bits))
                    .rev()
                    .max_by_key(|&(_, count)| count);
                commonest
                    .map_or(PolyFlags::WALK, |(&(_, bits), _)| PolyFlags::from_bits_retain(bits))
            }))
        })
    }

    /// `tile`, with the gates of the polygons in its cell, and the flags that differ from those of their areas.
    fn with_flags_set_here(
        &self,
        tile: TileData,
        area_flags: &[PolyFlags; MAX_AREAS],
    ) -> Result<Option<TileData>> {
        let polys = self.0.column(tile.header().cell()).flat_map(MeshTile::polys);
        let set = polys.clone().filter(|poly| poly.flags() != area_flags[usize::from(poly.area())]);
        let labels: Vec<_> = set.map(|poly| (poly, Label::Flags(poly.flags()))).collect();
        let mut cuts = Vec::new();
        for marking in Marking::of_each(&labels) {
            cuts.extend(marking.cuts(0)?);
        }
        let gated = polys.filter(|poly| !poly.gates().is_empty());
        let labels: Vec<_> = gated.map(|poly| (poly, Label::Flags(poly.flags()))).collect();
        for (marking, (poly, _)) in Marking::of_each(&labels).iter().zip(&labels) {
            for cut in marking.cuts(0)? {
                let outline = cut.with_effect(Effect::Block);
                cuts.extend(poly.gates().iter().map(|&gate| outline.clone().with_gate(gate)));
            }
        }
        tile.cut(&cuts)
    }

    /// Where baked ground leads into a tile that lacks it, bakes that tile too. The result counts only
    /// if it adds small islands and nothing else, since the tile may have been streamed out. The islands of the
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
        let mut tried: BTreeSet<Cell> = baked.keys().copied().collect();
        let min_area = bake.config().min_island_area();
        for _ in 0..STEPS {
            let lacking =
                |tile: &TileData| tile.cells_that_lack_its_ground(|cell| self.data_at(cell));
            for cell @ [x, z] in
                core::mem::take(&mut latest).iter().flat_map(lacking).filter(is_in_grid)
            {
                if tried.insert(cell)
                    && let Some(tile) = bake.build_tile(x, z)?
                    && let Some(tile) =
                        tile_of(&tile, flags_of)?.into_restored(self.data_at(cell).next(), min_area)
                {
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
        let tiles_at = |cell| match baked.get(&cell) {
            Some(tile) => Vec::from_iter(tile),
            None => self.data_at(cell).collect(),
        };
        let mut changes: Baked = due.iter().map(|&cell| (cell, None)).collect();
        for cell in IslandFilter::cells_around(due.iter().copied()) {
            let [tile] = tiles_at(cell)[..] else { continue };
            let filter = IslandFilter::for_cell(min_area, self, cell);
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
