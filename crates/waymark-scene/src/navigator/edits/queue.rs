//! The edits that wait for their turn. These types are part of a save.
//!
//! Those of one step make a [`Change`], which appears whole. It joins any waiting one that it shares an
//! item or a place with, so a later edit never overtakes an earlier one that it builds on. An item that
//! keeps moving would chain all changes together, so it waits by itself.
//!
//! Each has a step at which it is due: the one in which it came, put off by its distance from the
//! nearest agent. So near ones go first, and a far one is passed only for so long.

use std::collections::{BTreeMap, BTreeSet};

use landmark_common::geometry::boxes_touch;
use serde::{Deserialize, Serialize};

use crate::ItemId;
use crate::item::Extent;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Change {
    /// Rises with each new one. Those that join keep the lower.
    pub(crate) number: u64,
    pub(crate) due: u64,
    pub(crate) items: BTreeSet<ItemId>,
    /// Around where its items were and will be, with the room that an agent needs beside them.
    pub(crate) extent: Option<Extent>,
    pub(crate) needs_bake: bool,
}

impl Change {
    /// Whether the order of the two matters.
    pub(super) fn bears_on(&self, other: &Self) -> bool {
        self.extent.zip(other.extent).is_some_and(|(a, b)| boxes_touch(a, b))
            || !self.items.is_disjoint(&other.items)
    }

    fn join(&mut self, mut other: Self) {
        if other.items.len() > self.items.len() {
            std::mem::swap(&mut self.items, &mut other.items);
        }
        self.items.extend(other.items);
        (self.number, self.due) = (self.number.min(other.number), self.due.min(other.due));
        self.extent = around(self.extent.into_iter().chain(other.extent));
        self.needs_bake |= other.needs_bake;
    }
}

pub(super) fn around(extents: impl Iterator<Item = Extent>) -> Option<Extent> {
    extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Queue {
    /// The number of steps so far.
    pub(crate) step: u64,
    pub(crate) last_number: u64,
    /// The highest id that has been through the queue.
    pub(crate) last_seen_id: u64,
    pub(crate) changes: Vec<Change>,
    /// The items that keep moving, each with the step at which it is due.
    pub(crate) moves: BTreeMap<ItemId, u64>,
    /// The same, the most urgent first.
    #[serde(skip)]
    moves_by_due: BTreeSet<(u64, ItemId)>,
}

impl Queue {
    pub(super) fn push(&mut self, mut change: Change) {
        let earlier: Vec<_> =
            self.changes.extract_if(.., |other| other.bears_on(&change)).collect();
        earlier.into_iter().for_each(|other| change.join(other));
        self.changes.push(change);
    }

    pub(super) fn join_all(&mut self) {
        let all = self.changes.drain(..).reduce(|mut all, other| {
            all.join(other);
            all
        });
        self.changes.extend(all);
    }

    /// The most urgent change that `is_ready` accepts.
    pub(super) fn pop(&mut self, is_ready: impl Fn(&Change) -> bool) -> Option<Change> {
        let ready = self.changes.iter().enumerate().filter(|(_, change)| is_ready(change));
        let (index, _) = ready.min_by_key(|(_, change)| (change.due, change.number))?;
        Some(self.changes.remove(index))
    }

    /// It leaves any change that it was in.
    pub(super) fn push_move(&mut self, item: ItemId, due: u64) {
        self.changes.iter_mut().for_each(|change| _ = change.items.remove(&item));
        self.moves.insert(item, due);
        self.moves_by_due.insert((due, item));
    }

    pub(super) fn pop_move(&mut self) -> Option<ItemId> {
        let (_, item) = self.moves_by_due.pop_first()?;
        self.moves.remove(&item);
        Some(item)
    }

    pub(super) fn cancel_move(&mut self, item: ItemId) {
        if let Some(due) = self.moves.remove(&item) {
            self.moves_by_due.remove(&(due, item));
        }
    }

    /// Must follow deserializing.
    pub(crate) fn index_moves(&mut self) {
        self.moves_by_due = self.moves.iter().map(|(&item, &due)| (due, item)).collect();
    }
}
