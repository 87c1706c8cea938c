//! Flags, areas and locks: the part of a polygon that changes without a new tile.
//!
//! Links repeat their target's flags and area, so a change is passed on to the links that lead in.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{LiveConnection, World};
use crate::binary_format::tile_state;
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::{Link, NavMesh, PolyFlags, PolyRef, Result, TileRef, check};

impl NavMesh {
    /// Sets the flags of a polygon or an off-mesh connection.
    #[doc(alias = "setPolyFlags")]
    pub fn set_poly_flags(&mut self, poly: PolyRef, flags: PolyFlags) -> Result<()> {
        self.set_tag(poly, Tag { flags, ..self.poly(poly)?.tag() });
        Ok(())
    }

    /// Sets the area id, below 64, of a polygon or an off-mesh connection.
    #[doc(alias = "setPolyArea")]
    pub fn set_poly_area(&mut self, poly: PolyRef, area: u8) -> Result<()> {
        self.set_tag(poly, Tag { area: check::area("area", area)?, ..self.poly(poly)?.tag() });
        Ok(())
    }

    /// The flags and areas of a tile's polygons, in the format of a 64-bit build of Detour.
    #[doc(alias = "storeTileState")]
    pub fn store_tile_state(&self, tile: TileRef) -> Result<Vec<u8>> {
        Ok(tile_state::write(self.tile(tile)?))
    }

    /// Restores what [`store_tile_state`](Self::store_tile_state) returned for the same handle.
    #[doc(alias = "restoreTileState")]
    pub fn restore_tile_state(&mut self, tile: TileRef, state: &[u8]) -> Result<()> {
        for (polygon, tag) in
            tile_state::read(state, self.tile(tile)?, self.params())?.into_iter().enumerate()
        {
            self.set_tag(tile.poly(polygon), tag);
        }
        Ok(())
    }

    fn set_tag(&mut self, reference: PolyRef, tag: Tag) {
        if self.0.poly(reference).is_some_and(|poly| poly.tag() != tag) {
            self.write_tag(reference, tag);
        }
    }

    pub(super) fn write_tag(&mut self, reference: PolyRef, tag: Tag) {
        let Some(old) = self.0.poly(reference).map(|poly| poly.tag()) else { return };
        let reference = reference.whole();
        let sources = self.0.sources_of(reference);
        let world = Arc::make_mut(&mut self.0);
        world.count(old, -1);
        world.count(tag, 1);
        world.store_tag(reference, tag);
        for source in sources {
            let links = world.links_mut(source).unwrap_or_default();
            links
                .iter_mut()
                .filter(|link| link.target.whole() == reference)
                .for_each(|link| link.tag = tag);
        }
    }
}

impl World {
    /// Whatever may have a link to `reference`.
    fn sources_of(&self, reference: PolyRef) -> Vec<PolyRef> {
        let Some(poly) = self.poly(reference) else { return Vec::new() };
        if let Some(live) = self.connection(reference) {
            return live.pieces().flat_map(|piece| &piece.links).map(Link::target).collect();
        }
        // Only the end of a one-way connection has a link without a reverse.
        let bounds = Bounds::of(poly.corners().iter().copied());
        let nearby = poly.tile().map(|tile| self.connections_near(&bounds, tile.header()));
        let arriving = self.pieces_in(nearby.unwrap_or_default());
        let arriving =
            arriving.filter(|live| live.links.iter().any(|link| link.target == reference));
        poly.links().iter().map(Link::target).chain(arriving.map(|live| live.reference)).collect()
    }

    fn store_tag(&mut self, reference: PolyRef, tag: Tag) {
        if reference.is_off_mesh() {
            let store = |piece: &mut LiveConnection| {
                (piece.connection.flags, piece.connection.area) = (tag.flags, tag.area);
                piece.is_locked = tag.is_locked;
            };
            if let Some(live) = self.connections.get_mut(reference.index() as u32) {
                store(live);
                live.further.iter_mut().for_each(store);
            }
        } else if let Some(tile) = self.tiles.get_mut(reference.slot()) {
            tile.data.tags[reference.index()] = tag;
            tile.heads[reference.index()].tag = tag;
            if let Some(cache) = self.raycast_caches.get_mut(reference.slot() as usize) {
                Arc::make_mut(&mut cache.faces)[reference.index()].tag = tag;
            }
        }
    }

    fn links_mut(&mut self, reference: PolyRef) -> Option<&mut [Link]> {
        if reference.is_off_mesh() {
            let live = self.connections.get_mut(reference.index() as u32)?;
            let further = live.further.iter_mut().find(|piece| piece.reference == reference);
            return Some(further.map_or(&mut live.links, |piece| &mut piece.links));
        }
        let tile = self.tiles.get_mut(reference.slot())?;
        let range = tile.link_range(reference.index());
        tile.links.get_mut(range)
    }
}
