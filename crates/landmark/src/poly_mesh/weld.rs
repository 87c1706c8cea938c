//! Finds the vertex that a corner shares with corners before it.

use alloc::vec::Vec;

use crate::buffer::refill;

const END: u32 = u32::MAX;

/// A hash table by x and z, chained with the newest vertex first.
#[derive(Default)]
pub(super) struct Welder {
    newest: Vec<u32>,
    older: Vec<u32>,
    height: u16,
}

impl Welder {
    /// Makes room for `count` corners, which are one vertex if at most `height` apart on y.
    pub(super) fn reset(&mut self, count: usize, height: u16) {
        refill(&mut self.newest, count.next_power_of_two(), END);
        self.older.clear();
        self.height = height;
    }

    /// The index of `corner` in `vertices`, to which it is added if it is new.
    pub(super) fn add(&mut self, vertices: &mut Vec<[u16; 3]>, corner: [u16; 3]) -> u16 {
        let [x, y, z] = corner;
        let hash = (u64::from(x) << 16 | u64::from(z)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let bucket = hash as usize & (self.newest.len() - 1);
        let mut index = self.newest[bucket];
        while let Some(&[other_x, other_y, other_z]) = vertices.get(index as usize) {
            if (other_x, other_z) == (x, z) && other_y.abs_diff(y) <= self.height {
                return index as u16;
            }
            index = self.older[index as usize];
        }
        self.older.push(core::mem::replace(&mut self.newest[bucket], vertices.len() as u32));
        vertices.push(corner);
        (vertices.len() - 1) as u16
    }
}
