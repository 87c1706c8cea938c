//! Walkable faces in, their *open* edges out: those along which no other runs the opposite way. Only
//! an open edge can be a ledge.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::exact::face::{Face, field};

#[derive(Default)]
pub(super) struct OpenEdges {
    /// Each face's number and the keys of its edges. A key is the difference between the hashes of an
    /// edge's ends, so the opposite edge has its negative.
    faces: Vec<(u32, [u64; 3])>,
}

impl OpenEdges {
    #[inline]
    pub(super) fn add(&mut self, face: u32, [a, b, c]: [u64; 3]) {
        self.faces.push((face, [b.wrapping_sub(a), c.wrapping_sub(b), a.wrapping_sub(c)]));
    }

    /// Tells the faces that have been added, and puts surplus copies of one out of the reach of any search.
    pub(super) fn mark(self, faces: &mut [Face]) {
        // A hash set of all keys. An empty slot holds 0.
        let mut slots = alloc::vec![0; (6 * self.faces.len() + 1).next_power_of_two()];
        let mut repeats = BTreeSet::new();
        for &(face, keys) in &self.faces {
            let mut is_repeat = true;
            for key in keys {
                let slot = slot_of(&slots, key);
                is_repeat &= core::mem::replace(&mut slots[slot], key) != 0;
            }
            // Each copy of a face would be tested against every other, so two are enough.
            if is_repeat && !repeats.insert(keys) {
                faces[face as usize].0[field::BOTTOM] = f32::INFINITY.to_bits();
            }
        }
        for (face, [ab, bc, ca]) in self.faces {
            let is_open = |key: u64| u32::from(slots[slot_of(&slots, key.wrapping_neg())] == 0);
            let open_edges = is_open(ab) | is_open(bc) << 1 | is_open(ca) << 2;
            faces[face as usize].0[field::FLAGS] |= open_edges * field::OPEN_EDGE;
        }
    }
}

/// Where a key is, or else the empty slot where it belongs.
#[inline(always)]
fn slot_of(slots: &[u64], key: u64) -> usize {
    let mask = slots.len() - 1;
    let mut slot = key as usize & mask;
    while (slots[slot] != key) & (slots[slot] != 0) {
        slot = (slot + 1) & mask;
    }
    slot
}
