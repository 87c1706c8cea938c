//! The way of an edit from the game into the meshes.
//!
//! ```text
//!   add, set_transform, remove --> inventory --> queue --> rebuild --> registry
//!                                   at once     each step   if it       all of a change
//!                                                           needs a bake    at once
//! ```
//!
//! A `step` drives that within a budget, and an update drives it to its end.

mod inventory;
mod queue;
mod rebuild;
mod step;

use std::sync::Arc;

use landmark::Rebaker;

use super::registry::{Edit, Plan, Registry};
use crate::item::Extent;
use crate::{Item, ItemId, Result, SceneError, Vec3, WorldEvent};
pub(crate) use inventory::{Entry, Inventory};
pub(crate) use queue::{Change, Queue};
pub(crate) use rebuild::{Bake, Rebuild};

/// All that is behind a navigator's lock.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) registry: Registry,
    pub(crate) inventory: Inventory,
    pub(crate) queue: Queue,
    pub(crate) rebuild: Option<Rebuild>,
    /// The work that bakes have done beyond their share of the budget so far.
    pub(crate) debt: usize,
    /// `None` unless a world reads them.
    pub(crate) events: Option<Vec<WorldEvent>>,
    /// The first since an update began.
    pub(super) failure: Option<SceneError>,
    rebaker: Rebaker,
}

impl State {
    pub(super) fn remove(&mut self, id: ItemId) -> Result<()> {
        self.inventory.take(id).ok_or(SceneError::UnknownItem(id))?;
        if id.to_bits() > self.queue.last_seen_id {
            self.inventory.edited.remove(&id);
            self.registry.forget(id);
        } else {
            self.inventory.edited.insert(id);
        }
        Ok(())
    }

    /// The game's bounds hold the level's geometry and join its bounds, so they are made again.
    pub(super) fn note_change_of_level(&mut self) {
        let added = self.registry.items.iter().filter(|(_, item)| item.bounds().is_some());
        self.inventory.edited.extend(added.map(|(&id, _)| id));
        self.rebuild.iter_mut().for_each(Rebuild::outdate);
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.inventory.edited.is_empty()
            && self.queue.changes.is_empty()
            && self.queue.moves.is_empty()
            && self.rebuild.is_none()
    }

    /// Makes one change of all that waits, and returns a number that no change up to it is above.
    pub(super) fn begin_update(&mut self) -> u64 {
        self.failure = None;
        let mut items = self.take_edited();
        items.extend(std::iter::from_fn(|| self.queue.pop_move()));
        self.enqueue(items, &mut |_| 0);
        self.queue.join_all();
        self.queue.last_number
    }

    /// Applies the changes up to `number`, until one has to be baked. It returns that bake.
    pub(super) fn continue_update(&mut self, number: u64) -> Option<Arc<Bake>> {
        loop {
            let is_due = |change: &Change| change.number <= number;
            if !self
                .queue
                .changes
                .iter()
                .chain(self.rebuild.as_ref().map(|one| &one.change))
                .any(is_due)
            {
                return None;
            }
            if self.rebuild.is_none() {
                let change = self.queue.pop(is_due)?;
                self.begin_rebuild(change);
            }
            let Some(bake) = self.planned_bake() else { continue };
            match bake.outcome().or((bake.len() == 0).then_some(Ok(()))) {
                Some(outcome) => self.end_rebuild(outcome.map(|()| &bake.plan)),
                None => return Some(bake),
            }
        }
    }

    fn take_edited(&mut self) -> Vec<ItemId> {
        self.queue.last_seen_id = self.inventory.last_id;
        std::mem::take(&mut self.inventory.edited).into_iter().collect()
    }

    /// Queues one change. `delay` gives the steps by which an edit in some box may be put off.
    fn enqueue(&mut self, items: Vec<ItemId>, delay: &mut dyn FnMut(Extent) -> u64) {
        if items.is_empty() {
            return;
        }
        items.iter().for_each(|&id| self.queue.cancel_move(id));
        let versions = || items.iter().flat_map(|&id| self.versions_of(id));
        let extents: Vec<_> = versions().filter_map(|item| item.extent()).collect();
        let needs_bake = versions().any(|item| item.needs_bake());
        let widest = self.registry.meshes().map(|(agent, _)| agent.radius.max(agent.height));
        let margin = Vec3::splat(widest.fold(0.0, f32::max));
        let extent = queue::around(extents.iter().copied());
        self.queue.last_number += 1;
        self.queue.push(Change {
            number: self.queue.last_number,
            due: self.queue.step + extents.iter().map(|&extent| delay(extent)).min().unwrap_or(0),
            extent: extent.map(|(min, max)| (min - margin, max + margin)),
            needs_bake,
            items: items.into_iter().collect(),
        });
    }

    /// The one that the meshes show, the one that is being baked, and the latest.
    fn versions_of(&self, id: ItemId) -> impl Iterator<Item = &Arc<Item>> {
        let in_rebuild = self.rebuild.as_ref().and_then(|rebuild| rebuild.version_of(id));
        [self.registry.items.get(&id), in_rebuild, self.inventory.get(id)].into_iter().flatten()
    }

    fn latest(&self, id: ItemId) -> Edit {
        Edit { id, item: self.inventory.get(id).cloned() }
    }

    fn latest_of(&self, change: &Change) -> Vec<Edit> {
        change.items.iter().map(|&id| self.latest(id)).collect()
    }

    fn begin_rebuild(&mut self, change: Change) {
        let edits = self.latest_of(&change);
        self.rebuild = Some(Rebuild::new(change, edits, 0));
    }

    /// `None` if there is no rebuild, or it cannot be planned and has ended.
    fn planned_bake(&mut self) -> Option<Arc<Bake>> {
        let planned = self.rebuild.as_mut()?.planned(&self.registry);
        planned.map_err(|error| self.end_rebuild(Err(error))).ok()
    }

    fn end_rebuild(&mut self, plan: Result<&Plan>) {
        if let Some(Rebuild { edits, .. }) = self.rebuild.take() {
            self.apply(&edits, plan);
        }
    }

    /// If these edits fail together, each half is tried by itself, down to those that are to blame.
    fn apply(&mut self, edits: &[Edit], plan: Result<&Plan>) {
        let Err(error) = plan.and_then(|plan| self.commit(edits, plan)) else { return };
        match edits {
            [] => {}
            [edit] => self.reject(edit, error),
            _ => {
                for half in edits.chunks(edits.len().div_ceil(2)) {
                    match self.registry.plan(half) {
                        Ok(plan) => self.apply(half, Ok(&plan)),
                        Err(error) => self.apply(half, Err(error)),
                    }
                }
            }
        }
    }

    fn commit(&mut self, edits: &[Edit], plan: &Plan) -> Result<()> {
        edits.iter().try_for_each(|edit| self.dismiss_stand_in(edit))?;
        let event = |edit: &Edit| {
            let (item, shown) = (edit.id, self.registry.items.get(&edit.id));
            match (&edit.item, shown) {
                _ if edit.gives(shown) => None,
                (Some(new), _) => Some(WorldEvent::ItemApplied { item, user_data: new.user_data }),
                (None, old) => Some(WorldEvent::ItemRemoved { item, user_data: old?.user_data }),
            }
        };
        let events: Vec<_> = edits.iter().filter_map(event).collect();
        self.registry.commit(edits, plan)?;
        self.tell(events);
        Ok(())
    }

    /// It stays if it stands for a later version than the edit's.
    fn dismiss_stand_in(&mut self, edit: &Edit) -> Result<()> {
        match edit.gives(self.inventory.get(edit.id)) {
            true => self.registry.stage_stand_in(&Edit { id: edit.id, item: None }),
            false => Ok(()),
        }
    }

    /// The item goes back to what the meshes show, unless it has been edited again.
    fn reject(&mut self, edit @ &Edit { id, .. }: &Edit, error: SceneError) {
        // Taking an obstacle away cannot fail where the tile was whole with it.
        _ = self.dismiss_stand_in(edit).and_then(|()| self.registry.commit(&[], &Plan::new()));
        let shown = self.registry.items.get(&id).cloned();
        let user_data = edit.item.as_ref().or(shown.as_ref()).map_or(0, |item| item.user_data);
        if edit.gives(self.inventory.get(id)) {
            match (shown, self.inventory.take(id)) {
                (Some(item), Some(entry)) => self.inventory.insert(id, Entry { item, ..entry }),
                (Some(item), None) => self.inventory.insert(id, Entry::new(item)),
                (None, _) => self.registry.forget(id),
            }
        }
        self.tell([WorldEvent::ItemFailed { item: id, user_data, reason: error.to_string() }]);
        self.failure.get_or_insert(SceneError::ItemFailed { item: id, error: Box::new(error) });
    }

    pub(super) fn tell(&mut self, events: impl IntoIterator<Item = WorldEvent>) {
        if let Some(told) = &mut self.events {
            told.extend(events);
        }
    }
}
