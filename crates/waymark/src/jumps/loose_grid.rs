//! Finds things by their boxes, whatever their size: a loose quadtree (Ulrich, 2000) in a sorted map.
//!
//! Each level's cells are twice as wide as those below. A thing is filed once, under its least corner,
//! at the lowest level at which it reaches no further than the next cell.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Vec3;
use crate::bounds::Bounds;

/// Up to this many columns of cells are each looked up. More are read in one pass.
const LOOKED_UP_COLUMNS: i64 = 32;

/// A cell's index along an axis is within this of 0, so that the level and both fit one number.
const FARTHEST_CELL: i64 = (1 << 28) - 2;

/// The cells of the top level hold whatever is left.
const TOP_LEVEL: u32 = 29;

pub(super) struct LooseGrid<T> {
    /// The cells of level 0 in one unit of the world.
    cells_per_unit: f64,
    /// By [`key`].
    cells: BTreeMap<u64, Cell<T>>,
    /// A bit for each level that has ever held something.
    levels: u32,
}

struct Cell<T> {
    /// Around all that it has ever held.
    bounds: Bounds,
    things: Vec<(Bounds, T)>,
}

impl<T> LooseGrid<T> {
    /// `cell_size` is that of level 0.
    pub(super) fn new(cell_size: f32) -> Self {
        Self { cells_per_unit: 1.0 / f64::from(cell_size), cells: BTreeMap::new(), levels: 0 }
    }

    pub(super) fn insert(&mut self, bounds: Bounds, thing: T) {
        let (level, home) = self.home_of(&bounds);
        self.levels |= 1 << level;
        let cell = self.cells.entry(home).or_insert(Cell { bounds, things: Vec::new() });
        cell.bounds = cell.bounds.union(bounds);
        cell.things.push((bounds, thing));
    }

    /// Takes out one thing for each of these, which was filed with those bounds and has that name. Each cell
    /// is gone through once, however much it loses.
    pub(super) fn remove_each<Name: Ord>(
        &mut self,
        gone: impl IntoIterator<Item = (Bounds, Name)>,
        name_of: impl Fn(&T) -> Name,
    ) {
        let mut by_cell = BTreeMap::<u64, BTreeMap<Name, usize>>::new();
        for (bounds, name) in gone {
            *by_cell.entry(self.home_of(&bounds).1).or_default().entry(name).or_default() += 1;
        }
        for (home, mut counts) in by_cell {
            let Some(Cell { things, .. }) = self.cells.get_mut(&home) else { continue };
            things.retain(|(_, thing)| {
                let owed = counts.get_mut(&name_of(thing)).filter(|count| **count > 0);
                owed.map(|count| *count -= 1).is_none()
            });
            if things.is_empty() {
                self.cells.remove(&home);
            }
        }
    }

    /// Visits the things whose boxes touch `area`, in an order that nothing may depend on.
    pub(super) fn touching<'a>(&'a self, area: &Bounds, mut visit: impl FnMut(&'a T)) {
        let mut read = |first: u64, last: u64| {
            let cells = self.cells.range(first..).take_while(|&(&key, _)| key <= last);
            for (_, cell) in cells.filter(|(_, cell)| touch(&cell.bounds, area)) {
                let near = cell.things.iter().filter(|(bounds, _)| touch(bounds, area));
                near.for_each(|(_, thing)| visit(thing));
            }
        };
        let corners = [area.min, area.max].map(|corner| self.cell_at(corner));
        for level in (0..=TOP_LEVEL).filter(|level| self.levels >> level & 1 == 1) {
            let [[west, south], [east, north]] =
                corners.map(|cell| cell.map(|index| index >> level));
            // What is filed in a cell can reach into the next.
            let (west, south) = (west - 1, south - 1);
            if east - west <= LOOKED_UP_COLUMNS {
                (west..=east).for_each(|x| read(key(level, [x, south]), key(level, [x, north])));
            } else {
                read(key(level, [west, south]), key(level, [east, north]));
            }
        }
    }

    /// The level and the key of its cell.
    fn home_of(&self, bounds: &Bounds) -> (u32, u64) {
        let [first, last] = [bounds.min, bounds.max].map(|corner| self.cell_at(corner));
        let fits =
            |&level: &u32| (0..2).all(|axis| (last[axis] >> level) - (first[axis] >> level) <= 1);
        let level = (0..TOP_LEVEL).find(fits).unwrap_or(TOP_LEVEL);
        (level, key(level, first.map(|index| index >> level)))
    }

    /// At level 0.
    fn cell_at(&self, point: Vec3) -> [i64; 2] {
        [point.x, point.z].map(|at| {
            let cells = f64::from(at) * self.cells_per_unit;
            (cells as i64).saturating_sub((cells < 0.0).into()).clamp(-FARTHEST_CELL, FARTHEST_CELL)
        })
    }
}

/// Keys are in the order of the level, then of x, and then of z.
fn key(level: u32, cell: [i64; 2]) -> u64 {
    let [x, z] = cell.map(|index| (index + FARTHEST_CELL + 1) as u64);
    u64::from(level) << 58 | x << 29 | z
}

#[inline]
pub(super) fn touch(a: &Bounds, b: &Bounds) -> bool {
    // One branch for all six sides: which of them fails cannot be predicted.
    let apart = |low: Vec3, high: Vec3| {
        u8::from(low.x > high.x) | u8::from(low.y > high.y) | u8::from(low.z > high.z)
    };
    apart(a.min, b.max) | apart(b.min, a.max) == 0
}
