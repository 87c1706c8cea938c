//! Finds the boxes near a box, in plan view, whatever their sizes and however many lie elsewhere.
//!
//! It is a stack of grids, each with cells twice as wide as the one below. A box is listed once: at
//! its lowest corner, in the finest grid whose cells are as wide as it is.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Vec3;

/// The outermost cells reach on without end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    level: i32,
    x: i32,
    z: i32,
}

/// Boxes, each under a key.
#[derive(Clone, Debug)]
pub struct BoxIndex<K> {
    /// The width of the finest cells.
    unit: f64,
    /// Each key has its box, so that the caller need not fetch those that do not touch. No key is
    /// `None`, which is where a search for the start of a cell goes.
    cells: BTreeMap<(Cell, Option<K>), (Vec3, Vec3)>,
    /// The number of boxes in each grid that has any.
    levels: BTreeMap<i32, usize>,
}

impl<K: Copy + Ord> BoxIndex<K> {
    /// `unit` is the width of the finest cells, and above 0.
    pub fn new(unit: f32) -> Self {
        Self { unit: unit.into(), cells: BTreeMap::new(), levels: BTreeMap::new() }
    }

    /// Lists a box, given by its least and its greatest corner.
    pub fn insert(&mut self, key: K, bounds: (Vec3, Vec3)) {
        let home = self.home(bounds);
        if self.cells.insert((home, Some(key)), bounds).is_none() {
            *self.levels.entry(home.level).or_default() += 1;
        }
    }

    /// `bounds` are those that it was inserted with.
    pub fn remove(&mut self, key: K, bounds: (Vec3, Vec3)) {
        let home = self.home(bounds);
        if self.cells.remove(&(home, Some(key))).is_none() {
            return;
        }
        self.levels.retain(|&level, count| {
            *count -= usize::from(level == home.level);
            *count > 0
        });
    }

    /// The keys of all boxes that touch this one in plan view.
    pub fn near(&self, (min, max): (Vec3, Vec3)) -> Vec<K> {
        let mut keys = Vec::new();
        for &level in self.levels.keys() {
            let (low, high) = (self.cell(level, min), self.cell(level, max));
            let (west, south) = (low.x.saturating_sub(1), low.z.saturating_sub(1));
            // Only columns that hold something are visited, since the box can be of any size.
            let from_column = |x| self.cells.range((Cell { level, x, z: south }, None)..);
            let mut entries = from_column(west);
            while let Some((&(cell, key), (from, to))) = entries.next()
                && cell <= high
            {
                if !(south..=high.z).contains(&cell.z) {
                    entries = from_column(cell.x + i32::from(cell.z > high.z));
                } else if (from.x <= max.x) & (from.z <= max.z) & (min.x <= to.x) & (min.z <= to.z)
                {
                    keys.extend(key);
                }
            }
        }
        keys
    }

    fn home(&self, (min, max): (Vec3, Vec3)) -> Cell {
        let size = f64::from((max - min).with_y(0.0).max_element()) / self.unit;
        self.cell(libm::frexp(size).1.max(0), min)
    }

    fn cell(&self, level: i32, point: Vec3) -> Cell {
        let width = libm::ldexp(self.unit, level);
        let index = |at: f32| libm::floor(f64::from(at) / width) as i32;
        Cell { level, x: index(point.x), z: index(point.z) }
    }
}

#[cfg(test)]
mod tests {
    use recast_test_levels::Random;

    use super::*;

    #[test]
    fn it_finds_every_box_that_brute_force_does_and_few_others() {
        let mut random = Random::new(1);
        let mut any_box = |largest: f32| {
            let min = Vec3::new(random.range(-900.0, 900.0), 0.0, random.range(-900.0, 900.0));
            (min, min + libm::powf(largest, random.range(-0.2, 1.0)))
        };
        let boxes: Vec<_> = (0..2000).map(|at| any_box(if at < 20 { 1e9 } else { 60.0 })).collect();
        let mut index = BoxIndex::new(10.0);
        boxes.iter().enumerate().for_each(|(key, &bounds)| index.insert(key, bounds));
        for (min, max) in (0..300).map(|_| any_box(500.0)) {
            let touches = |&key: &usize| {
                let (low, high) = boxes[key];
                low.x <= max.x && low.z <= max.z && min.x <= high.x && min.z <= high.z
            };
            let (near, touching) = (index.near((min, max)), (0..boxes.len()).filter(touches));
            assert!(near.len() <= 2 * touching.clone().count() + 40);
            assert!({ touching }.all(|key| near.contains(&key)));
        }
        boxes.iter().enumerate().for_each(|(key, &bounds)| index.remove(key, bounds));
        assert!(index.cells.is_empty());
    }
}
