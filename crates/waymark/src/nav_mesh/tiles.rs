//! Adding, replacing and removing tiles.

use alloc::vec::Vec;

use crate::{NavMesh, NavMeshParams, Result, TileData, TileRef};

impl NavMesh {
    /// A mesh of one tile, with a grid that fits it.
    pub fn from_tile(tile: impl Into<TileData>) -> Result<Self> {
        let tile = tile.into();
        let mut mesh = Self::new(NavMeshParams::fitted_to(tile.header(), tile.poly_count()))?;
        mesh.add_tile(tile)?;
        Ok(mesh)
    }

    /// Adds a tile at the place that its header names, which must be free, and joins it to its
    /// neighbours. The mesh takes over its off-mesh connections, except those that it has already.
    #[doc(alias = "addTile")]
    pub fn add_tile(&mut self, tile: impl Into<TileData>) -> Result<TileRef> {
        self.edit(|edit| edit.add_tile(tile.into(), None))
    }

    /// Adds a tile under the handle that it had before, so that saved polygon handles work again.
    #[doc(alias = "lastRef")]
    pub fn add_tile_as(
        &mut self,
        tile: impl Into<TileData>,
        reference: TileRef,
    ) -> Result<TileRef> {
        self.edit(|edit| edit.add_tile(tile.into(), Some(reference)))
    }

    /// Adds all of the tiles, or none if one fails. This is faster than adding them one by one.
    pub fn add_tiles(&mut self, tiles: impl IntoIterator<Item = TileData>) -> Result<Vec<TileRef>> {
        self.edit(|edit| tiles.into_iter().map(|tile| edit.add_tile(tile, None)).collect())
    }

    /// Removes a tile and returns it, with the flags and areas that it had last.
    ///
    /// Off-mesh connections stay in the mesh, and wait for ground to return.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, tile: TileRef) -> Result<TileData> {
        self.edit(|edit| edit.remove_tile(tile))
    }

    /// Removes every layer of the grid cells in `cleared`, and whatever else is in the way of
    /// `tiles`; then adds those. On an error the mesh stays as it was.
    pub fn replace_tiles(
        &mut self,
        cleared: impl IntoIterator<Item = [i32; 2]>,
        tiles: impl IntoIterator<Item = TileData>,
    ) -> Result<Vec<TileRef>> {
        self.edit(|edit| {
            for cell in cleared {
                let old: Vec<_> = edit.world().column(cell).map(|tile| tile.reference).collect();
                old.into_iter().try_for_each(|tile| edit.remove_tile(tile).map(drop))?;
            }
            let replace = |tile: TileData| {
                let header = tile.header();
                let old = edit
                    .world()
                    .column(header.cell())
                    .find(|old| old.header().layer == header.layer);
                old.map(|old| old.reference).map(|old| edit.remove_tile(old)).transpose()?;
                edit.add_tile(tile, None)
            };
            tiles.into_iter().map(replace).collect()
        })
    }
}
