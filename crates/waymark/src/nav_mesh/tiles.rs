//! Adding, replacing and removing tiles.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::edit::Edit;
use super::tile_connections::TilePlace;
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
    /// neighbours.
    ///
    /// The mesh takes over its off-mesh connections, except those that it has already. Those that
    /// came with an earlier tile at that place, and that this one lacks, are removed.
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

    /// Removes a tile and returns it, with the flags and areas that its polygons had last.
    ///
    /// Off-mesh connections stay in the mesh, and wait for ground to return.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, tile: TileRef) -> Result<TileData> {
        self.edit(|edit| Ok(edit.remove_tile(tile)?.data.clone()))
    }

    /// Removes every layer of the grid cells in `cleared`, and whatever else is in the way of
    /// `tiles`; then adds those as [`add_tile`](Self::add_tile) does. On an error the mesh stays as
    /// it was.
    pub fn replace_tiles(
        &mut self,
        cleared: impl IntoIterator<Item = [i32; 2]>,
        tiles: impl IntoIterator<Item = TileData>,
    ) -> Result<Vec<TileRef>> {
        let tiles: Vec<_> = tiles.into_iter().collect();
        let refilled: BTreeSet<_> = tiles.iter().map(|tile| tile.header().cell()).collect();
        self.edit(|edit| {
            // The new version of a cell may have fewer layers, and so lack their connections.
            for place in edit.clear_cells(cleared)? {
                if refilled.contains(&place.cell) {
                    edit.list_connections(place, Vec::new());
                }
            }
            let replace = |tile| edit.make_room_for(&tile).and_then(|()| edit.add_tile(tile, None));
            tiles.into_iter().map(replace).collect()
        })
    }

    /// Like [`replace_tiles`](Self::replace_tiles) for ground that was baked again, which says
    /// nothing of off-mesh connections: the mesh keeps all that it has, and takes none from `tiles`.
    pub fn replace_ground(
        &mut self,
        cleared: impl IntoIterator<Item = [i32; 2]>,
        tiles: impl IntoIterator<Item = TileData>,
    ) -> Result<Vec<TileRef>> {
        self.edit(|edit| {
            edit.clear_cells(cleared)?;
            let replace =
                |tile| edit.make_room_for(&tile).and_then(|()| edit.add_ground(tile, None));
            tiles.into_iter().map(replace).collect()
        })
    }

    /// Removes some tiles and adds others, in one edit that keeps every off-mesh connection.
    pub fn exchange_ground(
        &mut self,
        removed: impl IntoIterator<Item = TileRef>,
        added: impl IntoIterator<Item = TileData>,
    ) -> Result<Vec<TileRef>> {
        self.edit(|edit| {
            removed.into_iter().try_for_each(|tile| edit.remove_tile(tile).map(drop))?;
            added.into_iter().map(|tile| edit.add_ground(tile, None)).collect()
        })
    }
}

impl Edit<'_> {
    /// Returns the places of the tiles that it removed.
    fn clear_cells(&mut self, cells: impl IntoIterator<Item = [i32; 2]>) -> Result<Vec<TilePlace>> {
        let mut places = Vec::new();
        for cell in cells {
            let old: Vec<_> = self.world().column(cell).map(|tile| tile.reference).collect();
            for tile in old {
                places.push(TilePlace::of(self.remove_tile(tile)?.header()));
            }
        }
        Ok(places)
    }

    fn make_room_for(&mut self, tile: &TileData) -> Result<()> {
        let TilePlace { cell, layer } = TilePlace::of(tile.header());
        let old = self.world().column(cell).find(|old| old.header().layer == layer);
        old.map(|old| old.reference).map_or(Ok(()), |old| self.remove_tile(old).map(drop))
    }
}
