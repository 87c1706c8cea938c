//! Tiles in the order in which they came, each at most once.

use alloc::collections::BTreeMap;

use super::Place;

#[derive(Clone, Default)]
pub(super) struct Queue {
    by_turn: BTreeMap<u64, Place>,
    turns: BTreeMap<Place, u64>,
    last_turn: u64,
}

impl Queue {
    /// A tile that waits already keeps its turn.
    pub(super) fn push(&mut self, place: Place) {
        self.turns.entry(place).or_insert_with(|| {
            self.last_turn += 1;
            self.by_turn.insert(self.last_turn, place);
            self.last_turn
        });
    }

    pub(super) fn remove(&mut self, place: Place) {
        if let Some(turn) = self.turns.remove(&place) {
            self.by_turn.remove(&turn);
        }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Place> {
        self.by_turn.values().copied()
    }
}
