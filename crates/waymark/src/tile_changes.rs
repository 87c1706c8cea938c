//! The report of an update, for the crates that keep a mesh up to date with a changing world.

use alloc::vec::Vec;

/// What an update of a tile cache or of a dynamic mesh did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TileChanges {
    tiles: Vec<[i32; 2]>,
    pending: usize,
}

impl TileChanges {
    /// A report on these tiles, which may be repeated and in any order.
    pub fn new(mut tiles: Vec<[i32; 2]>, pending: usize) -> Self {
        tiles.sort_unstable();
        tiles.dedup();
        Self { tiles, pending }
    }

    /// The x and z of each tile whose polygons were replaced, added or removed, in order. Handles
    /// of polygons elsewhere stay valid.
    pub fn tiles(&self) -> &[[i32; 2]] {
        &self.tiles
    }

    /// How many tiles still wait, because of a budget or of edits that came meanwhile.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// Whether the mesh now shows every edit.
    pub fn is_up_to_date(&self) -> bool {
        self.pending == 0
    }
}
