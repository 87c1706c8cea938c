//! The sets of gates that the faces of a subdivision belong to. Equal sets get one number, so a face
//! stays small and two faces are compared at once.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// The number of a set. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct GateSet(u32);

#[derive(Default)]
pub(super) struct GateSets {
    /// By number, from 1. Each is sorted.
    sets: Vec<Vec<u64>>,
    numbers: BTreeMap<Vec<u64>, GateSet>,
}

impl GateSets {
    pub(super) fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub(super) fn gates(&self, set: GateSet) -> &[u64] {
        set.0.checked_sub(1).map_or(&[], |index| &self.sets[index as usize])
    }

    /// `set` with one more gate.
    pub(super) fn adding(&mut self, set: GateSet, gate: u64) -> GateSet {
        let Err(at) = self.gates(set).binary_search(&gate) else { return set };
        let mut gates = self.gates(set).to_vec();
        gates.insert(at, gate);
        *self.numbers.entry(gates).or_insert_with_key(|gates| {
            self.sets.push(gates.clone());
            GateSet(self.sets.len() as u32)
        })
    }
}
