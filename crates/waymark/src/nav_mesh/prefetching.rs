//! Asks for the memory that replacing a tile reads, which in a large mesh is not in cache.
//!
//! A neighbour's links lie at the end of a chain of seven pointers. Each step here is taken for all
//! neighbours before the next, so that an edit waits once a step and not once a pointer.

use super::World;
use super::cell_map::Cell;
use crate::MeshTile;
use crate::prefetch::{prefetch, prefetch_small};
use crate::tile::Side;

impl World {
    /// What removing the tile changes or frees, and the first steps to its neighbours.
    pub(super) fn prefetch_for_removal(&self, tile: &MeshTile) {
        let (slot, cell) = (tile.reference.slot(), tile.header().cell());
        self.tiles.prefetch(slot);
        self.raycast_caches.prefetch(slot as usize);
        self.columns.prefetch_entry(cell);
        cells_beside(cell).for_each(|cell| self.columns.prefetch_entry(cell));
        prefetch(tile.links.first());
        prefetch(tile.heads.first());
        if let Some(cache) = self.raycast_cache(slot) {
            prefetch(cache.faces.first());
            prefetch(cache.border_links.first());
        }
        self.columns.prefetch_bucket(cell);
        cells_beside(cell).for_each(|cell| self.columns.prefetch_bucket(cell));
    }

    pub(super) fn prefetch_tiles_beside(&self, cell: Cell) {
        for cell in cells_beside(cell) {
            for (_, slot) in self.columns.at(cell) {
                self.tiles.prefetch(slot);
                self.raycast_caches.prefetch(slot as usize);
            }
        }
    }

    /// Each tile comes with the side on which a changed tile has it.
    pub(super) fn prefetch_for_relinking(&self, tiles: &[(Side, &MeshTile)]) {
        for (_, tile) in tiles {
            prefetch(Some(&tile.geometry().border));
            prefetch(Some(tile.header()));
            prefetch(tile.data.tags.first());
            prefetch_small(&tile.heads);
            prefetch(
                self.raycast_cache(tile.reference.slot())
                    .and_then(|cache| cache.border_links.first()),
            );
        }
        for (side, tile) in tiles {
            prefetch_small(tile.geometry().border.on(side.opposite()));
        }
        for (side, tile) in tiles {
            let faces =
                self.raycast_cache(tile.reference.slot()).map_or(&[][..], |cache| &cache.faces);
            for edge in tile.geometry().border.on(side.opposite()) {
                prefetch(faces.get(edge.polygon as usize));
                prefetch(tile.links_of(edge.polygon as usize).first());
                prefetch(tile.links_of(edge.polygon as usize).last());
            }
        }
    }
}

fn cells_beside(cell: Cell) -> impl Iterator<Item = Cell> {
    Side::STRAIGHT.into_iter().filter_map(move |side| side.of(cell))
}
