//! Finds things by their boxes, whatever their size: a loose quadtree (Ulrich, 2000) in a sorted map.
//!
//! Each level's cells are twice as wide as those below. A thing is filed once, under its least corner,
//! at the lowest level whose cells are as wide as it is.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Vec3;
use crate::bounds::Bounds;

/// Up to this many columns of cells are each looked up. More are read in one pass.
const LOOKED_UP_COLUMNS: i64 = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    level: u32,
    x: i64,
    z: i64,
}

pub(super) struct LooseGrid<T> {
    /// The width of a cell of level 0.
    unit: f64,
    cells: BTreeMap<Cell, Vec<(Bounds, T)>>,
    /// A bit for each level that has ever held something.
    levels: u64,
}

impl<T> LooseGrid<T> {
    pub(super) fn new(unit: f32) -> Self {
        Self { unit: unit.into(), cells: BTreeMap::new(), levels: 0 }
    }

    pub(super) fn insert(&mut self, bounds: Bounds, thing: T) {
        let cell = self.home_of(&bounds);
        self.levels |= 1 << cell.level;
        self.cells.entry(cell).or_default().push((bounds, thing));
    }

    /// Takes out one thing that was filed with these bounds and is equal to this one.
    pub(super) fn remove(&mut self, bounds: &Bounds, thing: &T)
    where
        T: PartialEq,
    {
        let cell = self.home_of(bounds);
        let Some(things) = self.cells.get_mut(&cell) else { return };
        if let Some(at) = things.iter().position(|filed| (&filed.0, &filed.1) == (bounds, thing)) {
            things.swap_remove(at);
        }
        if things.is_empty() {
            self.cells.remove(&cell);
        }
    }

    /// Visits the things whose boxes touch `area`, in an order that nothing may depend on.
    pub(super) fn touching<'a>(&'a self, area: &Bounds, mut visit: impl FnMut(&'a T)) {
        for level in (0..u64::BITS).filter(|level| self.levels >> level & 1 == 1) {
            let [first, last] = [area.min, area.max].map(|at| self.cell_at(level, at.x, at.z));
            let first = Cell { level, x: first.x - 1, z: first.z - 1 };
            let mut read = |from: Cell, to: Cell| {
                let cells = self.cells.range(from..).take_while(|(cell, _)| **cell <= to);
                for (_, things) in cells.filter(|(cell, _)| (first.z..=last.z).contains(&cell.z)) {
                    let is_near = |(bounds, _): &&(Bounds, T)| touch(bounds, area);
                    things.iter().filter(is_near).for_each(|(_, thing)| visit(thing));
                }
            };
            match last.x - first.x <= LOOKED_UP_COLUMNS {
                true => {
                    (first.x..=last.x).for_each(|x| read(Cell { x, ..first }, Cell { x, ..last }));
                }
                false => read(first, last),
            }
        }
    }

    fn home_of(&self, bounds: &Bounds) -> Cell {
        let size = bounds.max - bounds.min;
        // The margin allows for the rounding of the size.
        let units = (1.001 * f64::from(size.x.max(size.z)) / self.unit) as u64;
        let level = (u64::BITS - units.leading_zeros()).min(62);
        self.cell_at(level, bounds.min.x, bounds.min.z)
    }

    fn cell_at(&self, level: u32, x: f32, z: f32) -> Cell {
        let index = |at: f32| {
            let units = (f64::from(at) / self.unit).clamp(-1e18, 1e18);
            (units as i64 - i64::from(units < 0.0)) >> level
        };
        Cell { level, x: index(x), z: index(z) }
    }
}

#[inline]
pub(super) fn touch(a: &Bounds, b: &Bounds) -> bool {
    // One branch for all six sides: which of them fails cannot be predicted.
    let apart = |low: Vec3, high: Vec3| {
        u8::from(low.x > high.x) | u8::from(low.y > high.y) | u8::from(low.z > high.z)
    };
    apart(a.min, b.max) | apart(b.min, a.max) == 0
}
