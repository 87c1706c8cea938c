//! Finds the boxes near a box, in plan view, whatever their sizes and however many lie elsewhere.
//!
//! It is a stack of grids, each with cells twice as wide as the one below. A box is listed once: at
//! its lowest corner, in the finest grid whose cells are as wide as it is.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::Vec3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    level: i32,
    x: i64,
    z: i64,
}

#[derive(Clone)]
pub(super) struct BoxIndex<K> {
    /// The width of the finest cells.
    unit: f64,
    cells: BTreeMap<Cell, BTreeSet<K>>,
}

impl<K: Copy + Ord> BoxIndex<K> {
    pub(super) fn new(unit: f32) -> Self {
        Self { unit: unit.into(), cells: BTreeMap::new() }
    }

    pub(super) fn insert(&mut self, key: K, bounds: (Vec3, Vec3)) {
        self.cells.entry(self.home(bounds)).or_default().insert(key);
    }

    /// `bounds` are those that it was inserted with.
    pub(super) fn remove(&mut self, key: K, bounds: (Vec3, Vec3)) {
        let home = self.home(bounds);
        if self.cells.get_mut(&home).is_some_and(|keys| keys.remove(&key) && keys.is_empty()) {
            self.cells.remove(&home);
        }
    }

    /// The keys of all boxes that touch this one, and of some more that are near it.
    pub(super) fn near(&self, (min, max): (Vec3, Vec3)) -> Vec<K> {
        let (mut keys, mut from) = (Vec::new(), Cell { level: 0, x: i64::MIN, z: i64::MIN });
        // Only columns that hold something are visited, since the box can be of any size.
        while let Some((&Cell { level, x, .. }, _)) = self.cells.range(from..).next() {
            let [low, high] = [min, max].map(|corner| self.cell(level, corner));
            let (west, south) = (low.x.saturating_sub(1), low.z.saturating_sub(1));
            if (west..=high.x).contains(&x) && south <= high.z {
                let column = Cell { level, x, z: south }..=Cell { level, x, z: high.z };
                keys.extend(self.cells.range(column).flat_map(|(_, keys)| keys));
            }
            from = match x < high.x {
                true => Cell { level, x: west.max(x + 1), z: i64::MIN },
                false => Cell { level: level + 1, x: i64::MIN, z: i64::MIN },
            };
        }
        keys
    }

    fn home(&self, (min, max): (Vec3, Vec3)) -> Cell {
        let size = f64::from((max - min).with_y(0.0).max_element()) / self.unit;
        self.cell(libm::frexp(size).1.max(0), min)
    }

    fn cell(&self, level: i32, point: Vec3) -> Cell {
        let width = libm::ldexp(self.unit, level);
        let [x, z] = [point.x, point.z].map(|at| libm::floor(f64::from(at) / width) as i64);
        Cell { level, x, z }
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
