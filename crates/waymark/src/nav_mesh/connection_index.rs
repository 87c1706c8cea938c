//! Finds off-mesh connections by where their ends can land, and by the tile that brought them.
//!
//! The ends are in a hierarchical grid. Level 0 has the mesh's cells, and each level's cells are
//! twice as wide as those below. An end is listed at the lowest level at which its radius covers at
//! most two cells each way, so a wide connection costs nothing to the places that it cannot reach.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::LiveConnection;
use super::cell_map::{Cell, CellMap, CellRange};
use super::params::Grid;
use super::table::Revocable;
use super::tile_connections::TilePlace;
use crate::Vec3;

#[derive(Clone)]
pub(crate) struct ConnectionIndex {
    /// By level, the connections' slots.
    ends: Vec<CellMap<u32>>,
    /// Under the cell of the tile that brought it, that tile's layer and the connection's slot.
    by_tile: CellMap<(i32, u32)>,
    /// The number of levels before the current edit.
    saved_levels: usize,
}

/// The index's entries for some connections, gathered so that they come or go all at once.
#[derive(Default)]
pub(super) struct Entries {
    ends: Vec<Vec<(Cell, u32)>>,
    by_tile: Vec<(Cell, (i32, u32))>,
}

impl Entries {
    pub(super) fn push(&mut self, live: &LiveConnection, grid: &Grid) {
        let (slot, radius) = (live.reference.index() as u32, Vec3::splat(live.connection.radius));
        let lanes = live.connection.lanes();
        let [start, end] = [lanes.entry, lanes.exit].map(|[first, last]| {
            coarsened([grid.cell(first.min(last) - radius), grid.cell(first.max(last) + radius)])
        });
        for (level, [low, high]) in
            [Some(start), (end != start).then_some(end)].into_iter().flatten()
        {
            self.ends.resize_with(self.ends.len().max(level + 1), Vec::new);
            let cells = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |z| [x, z]));
            self.ends[level].extend(cells.map(|cell| (cell, slot)));
        }
        let place = live.origin.map(|origin| origin.place);
        self.by_tile.extend(place.map(|place| (place.cell, (place.layer, slot))));
    }
}

/// The lowest level at which a range is at most two cells wide, and the range there.
fn coarsened(range: CellRange) -> (usize, CellRange) {
    let fits = |&level: &usize| {
        let [low, high] = at_level(range, level);
        (0..2).all(|axis| high[axis].abs_diff(low[axis]) <= 1)
    };
    // At this level only the sign of a cell is left.
    const TOP: usize = i32::BITS as usize - 1;
    let level = (0..TOP).find(fits).unwrap_or(TOP);
    (level, at_level(range, level))
}

fn at_level(range: CellRange, level: usize) -> CellRange {
    range.map(|cell| cell.map(|coordinate| coordinate >> level))
}

impl ConnectionIndex {
    pub(super) fn new() -> Self {
        Self { ends: Vec::new(), by_tile: CellMap::new(), saved_levels: 0 }
    }

    pub(super) fn insert(&mut self, entries: Entries) {
        self.ends.resize_with(self.ends.len().max(entries.ends.len()), CellMap::new);
        self.ends.iter_mut().zip(entries.ends).for_each(|(level, added)| level.insert(added));
        self.by_tile.insert(entries.by_tile);
    }

    pub(super) fn remove(&mut self, entries: Entries) {
        self.ends.iter_mut().zip(entries.ends).for_each(|(level, gone)| level.remove(gone));
        self.by_tile.remove(entries.by_tile);
    }

    /// The slots, ascending, of the connections with an end whose radius may touch these cells.
    pub(crate) fn touching(&self, range: CellRange) -> Vec<u32> {
        let mut slots = Vec::new();
        for (level, ends) in self.ends.iter().enumerate().filter(|(_, ends)| !ends.is_empty()) {
            let _ = ends.within::<()>(at_level(range, level), |slot| {
                slots.push(slot);
                ControlFlow::Continue(())
            });
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// The slots, ascending, of the connections that came with the tile at this place.
    pub(super) fn brought_by(&self, place: TilePlace) -> impl Iterator<Item = u32> {
        let in_cell = self.by_tile.at(place.cell);
        in_cell.filter(move |&(layer, _)| layer == place.layer).map(|(_, slot)| slot)
    }
}

impl Revocable for ConnectionIndex {
    fn begin(&mut self) {
        self.saved_levels = self.ends.len();
        self.ends.iter_mut().for_each(Revocable::begin);
        self.by_tile.begin();
    }

    fn end(&mut self, keep: bool) {
        if !keep {
            self.ends.truncate(self.saved_levels);
        }
        self.ends.iter_mut().for_each(|level| level.end(keep));
        self.by_tile.end(keep);
    }
}
