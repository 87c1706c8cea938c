//! The places that are given out, in a sparse grid that tells whether another would overlap one.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::Vec3;
use crate::flat::flat;

/// The room that a standing agent takes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cylinder {
    pub base: Vec3,
    pub radius: f32,
    pub height: f32,
}

#[derive(Debug, Clone)]
pub(super) struct Occupancy {
    cell_size: f32,
    cells: BTreeMap<[i64; 2], Vec<Cylinder>>,
}

impl Occupancy {
    /// No two radii and a gap may add up to more than `reach`.
    pub(super) fn new(reach: f32) -> Self {
        Self { cell_size: reach, cells: BTreeMap::new() }
    }

    /// Takes the room, unless that leaves less than `gap` to another on the same floor.
    pub(super) fn claim(&mut self, new: Cylinder, gap: f32) -> bool {
        let [x, z] = [new.base.x, new.base.z].map(|at| (at / self.cell_size) as i64);
        let rows = (x - 1..=x + 1).flat_map(|x| self.cells.range([x, z - 1]..=[x, z + 1]));
        let is_free = rows.flat_map(|(_, cell)| cell).all(|old| {
            let offset = old.base - new.base;
            flat(offset).length() >= old.radius + new.radius + gap
                || offset.y >= new.height
                || -offset.y >= old.height
        });
        if is_free {
            self.cells.entry([x, z]).or_default().push(new);
        }
        is_free
    }
}
