//! One step's share of the rebuilds. Work is counted in tiles, so a replay gives the same frames.

use std::sync::Arc;

use super::{Bake, State};
use crate::item::Extent;
use crate::navigator::registry::{Edit, Plan};
use crate::{ItemId, WorldConfig};

/// An item keeps moving if it is moved again within this many steps.
const STILL_AFTER: u64 = 60;

impl State {
    /// `delay` gives the steps by which an edit in some box may be put off.
    pub(crate) fn step(&mut self, config: &WorldConfig, delay: &mut dyn FnMut(Extent) -> u64) {
        self.queue.step += 1;
        let edited = self.take_edited();
        let (moving, others): (Vec<_>, _) = edited.iter().partition(|&&id| self.keeps_moving(id));
        moving.into_iter().for_each(|id| self.enqueue_move(id, delay));
        self.enqueue(others, delay);

        let budget = config.rebuild_budget;
        let has_bakes =
            self.rebuild.is_some() || self.queue.changes.iter().any(|one| one.needs_bake);
        let reserved =
            if has_bakes && !config.bakes_in_background { budget.div_ceil(2) } else { 0 };
        let mut spent = self.apply_changes_without_bakes();
        spent += self.apply_moves((budget - reserved).saturating_sub(spent));
        match config.bakes_in_background {
            true => self.bake_in_background(),
            false => self.bake_within(budget.saturating_sub(spent).max(reserved)),
        }
        self.apply_changes_without_bakes();
        self.raise_stand_ins(&edited);
    }

    /// Notes the step of an item's move, if its edit is one.
    fn keeps_moving(&mut self, id: ItemId) -> bool {
        let (step, entry) = (self.queue.step, self.inventory.entries.get_mut(&id));
        let is_movable = self.registry.items.get(&id).is_some_and(|item| !item.needs_bake());
        let earlier = entry.filter(|_| is_movable).and_then(|entry| entry.moved_at.replace(step));
        earlier.is_some_and(|earlier| step.saturating_sub(earlier) <= STILL_AFTER)
    }

    fn enqueue_move(&mut self, id: ItemId, delay: &mut dyn FnMut(Extent) -> u64) {
        if self.queue.moves.contains_key(&id) {
            return;
        }
        // The rebuild would put it back where it was when that began.
        if let Some(rebuild) = &mut self.rebuild
            && rebuild.change.items.remove(&id)
        {
            rebuild.edits.retain(|edit| edit.id != id);
        }
        let extent = self.inventory.get(id).and_then(|item| item.extent());
        self.queue.push_move(id, self.queue.step + extent.map_or(0, delay));
    }

    /// They have to appear whole, so waiting would not make them any cheaper. Returns the work done.
    fn apply_changes_without_bakes(&mut self) -> usize {
        let mut spent = 0;
        while let Some(change) = self.queue.pop(|change| {
            !change.needs_bake
                && self.rebuild.as_ref().is_none_or(|one| !one.change.bears_on(change))
        }) {
            let edits = self.latest_of(&change);
            spent += self.cut(&edits);
        }
        spent
    }

    /// Applies at least one. Returns the work done.
    fn apply_moves(&mut self, budget: usize) -> usize {
        let mut edits = Vec::new();
        while let Some(id) = self.queue.pop_move() {
            let edit = self.latest(id);
            // Staging tells how many tiles it takes. An error comes again at the commit.
            let is_staged = self.registry.stage(&edit).is_ok();
            edits.push(edit);
            if !is_staged || self.registry.pending_tiles() >= budget {
                break;
            }
        }
        if edits.is_empty() { 0 } else { self.cut(&edits) }
    }

    fn cut(&mut self, edits: &[Edit]) -> usize {
        let before = self.registry.tiles_rebuilt;
        self.apply(edits, Ok(&Plan::new()));
        self.registry.tiles_rebuilt.wrapping_sub(before)
    }

    /// A tile costs more than is left of most budgets, so the next steps pay for the rest of it.
    fn bake_within(&mut self, budget: usize) {
        let mut credit = budget.saturating_sub(self.debt);
        self.debt = self.debt.saturating_sub(budget);
        while credit > 0
            && let Some(bake) = self.next_bake()
            && let Some(rebuild) = &mut self.rebuild
        {
            let mut outcome = Ok(());
            while credit > 0 && rebuild.progress < bake.len() && outcome.is_ok() {
                outcome = bake.run_tile(rebuild.progress, &mut self.rebaker);
                rebuild.progress += 1;
                self.debt = WorldConfig::BAKE_WORK.saturating_sub(credit);
                credit = credit.saturating_sub(WorldConfig::BAKE_WORK);
            }
            if rebuild.progress >= bake.len() || outcome.is_err() {
                self.end_rebuild(outcome.map(|()| &bake.plan));
                credit = credit.saturating_sub(bake.len().max(1));
            }
        }
    }

    fn bake_in_background(&mut self) {
        while let Some(bake) = self.next_bake()
            && let Some(rebuild) = &mut self.rebuild
        {
            if !std::mem::replace(&mut rebuild.is_in_background, true) {
                launch(&bake);
            }
            let Some(outcome) = bake.outcome() else { return };
            self.end_rebuild(outcome.map(|()| &bake.plan));
        }
    }

    /// That of the rebuild, or else of the most urgent change, which becomes the rebuild.
    fn next_bake(&mut self) -> Option<Arc<Bake>> {
        loop {
            if self.rebuild.is_none() {
                let change = self.queue.pop(|_| true)?;
                self.begin_rebuild(change);
            }
            if let Some(bake) = self.planned_bake() {
                return Some(bake);
            }
        }
    }

    /// Whatever was edited for this step and still waits, blocks already.
    fn raise_stand_ins(&mut self, edited: &[ItemId]) {
        let stand_in = |&id: &ItemId| {
            // One that is removed while it is being baked will show once more, so it goes on blocking.
            let in_rebuild = self.rebuild.as_ref().and_then(|rebuild| rebuild.version_of(id));
            let coming = Edit { id, item: self.inventory.get(id).or(in_rebuild).cloned() };
            let waits =
                !coming.gives(self.registry.items.get(&id)) && !self.queue.moves.contains_key(&id);
            let stand_in = Edit { id, item: coming.item.filter(|_| waits) };
            (!stand_in.gives(self.registry.stand_ins.get(&id))).then_some(stand_in)
        };
        let stand_ins: Vec<_> = edited.iter().filter_map(stand_in).collect();
        if !stand_ins.is_empty() && self.show_stand_ins(stand_ins.iter().cloned()).is_err() {
            // A tile cannot hold them. Whether it can hold the items themselves, their turn will tell.
            _ = self.show_stand_ins(stand_ins.iter().map(|one| Edit { id: one.id, item: None }));
        }
    }

    fn show_stand_ins(&mut self, mut stand_ins: impl Iterator<Item = Edit>) -> crate::Result<()> {
        stand_ins.try_for_each(|stand_in| self.registry.stage_stand_in(&stand_in))?;
        self.registry.show(&[], &Plan::new())
    }
}

/// Where there are no threads to be had, as on the web, the bake is done when this returns.
fn launch(bake: &Arc<Bake>) {
    let shared = bake.clone();
    let work = move || landmark::in_background_pool(|| shared.run());
    if bake.len() == 0
        || std::thread::Builder::new().name("navmesh bake".into()).spawn(work).is_err()
    {
        bake.run();
    }
}
