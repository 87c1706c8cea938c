//! Edits of the game's items in, the meshes of all profiles out: wholly or not at all.

use std::sync::Arc;

use super::{Plan, Registry, Slot};
use crate::solids::Version;
use crate::{Item, ItemId, Result, SceneError};

/// The state that one item is to have in the meshes.
#[derive(Clone)]
pub(crate) struct Edit {
    pub(crate) id: ItemId,
    /// `None` removes it.
    pub(crate) item: Option<Arc<Item>>,
}

impl Edit {
    /// Whether that is this very version of the item, or both have none.
    pub(crate) fn gives(&self, item: Option<&Arc<Item>>) -> bool {
        self.item.as_ref().map(Arc::as_ptr) == item.map(Arc::as_ptr)
    }
}

impl Registry {
    /// `plan` is that of these edits. Whatever of it is not baked yet is baked now.
    pub(crate) fn commit(&mut self, edits: &[Edit], plan: &Plan) -> Result<()> {
        let earlier_bounds: Plan =
            plan.keys().map(|name| (name.clone(), self.bounds.get(name).cloned())).collect();
        let shown = self.show(edits, plan);
        let checked =
            shown.and_then(|()| edits.iter().try_for_each(|edit| self.check_docks_of(edit)));
        if let Err(error) = checked {
            let earlier =
                |edit: &Edit| Edit { id: edit.id, item: self.items.get(&edit.id).cloned() };
            let earlier: Vec<_> = edits.iter().map(earlier).collect();
            return self.show(&earlier, &earlier_bounds).and(Err(error));
        }
        for Edit { id, item } in edits {
            match item {
                Some(item) => {
                    self.items.insert(*id, item.clone());
                    self.solid_changes.items.push((*id, Version::Shown));
                }
                None => self.forget(*id),
            }
        }
        Ok(())
    }

    pub(crate) fn forget(&mut self, item: ItemId) {
        self.items.remove(&item);
        self.access.forget(item);
        self.poses.remove(&item);
        self.solid_changes.items.push((item, Version::Shown));
    }

    /// Items that go come before the others, since they may free the id of a cost.
    pub(crate) fn show(&mut self, edits: &[Edit], plan: &Plan) -> Result<()> {
        let (removals, others): (Vec<_>, Vec<_>) =
            edits.iter().partition(|edit| edit.item.is_none());
        plan.iter().try_for_each(|(name, held)| self.stage_bounds(name, held.as_ref()))?;
        removals.into_iter().chain(others).try_for_each(|edit| self.stage(edit))?;
        self.update_meshes().map(drop).map_err(|why| SceneError::invalid("a tile", why))
    }

    /// It must be followed by a [`commit`](Self::commit) that has this edit.
    pub(crate) fn stage(&mut self, Edit { id, item }: &Edit) -> Result<()> {
        for slot in &mut self.slots {
            slot.mesh.set_item(*id, item.as_ref())?;
            item.as_ref()
                .map(|item| self.access.apply_to_item(&mut slot.mesh, *id, item))
                .transpose()?;
        }
        self.stage_platform(*id, item.as_ref().and_then(|item| item.platform()))
    }

    pub(super) fn stage_all_items(&self, slot: &mut Slot) -> Result<()> {
        self.platforms
            .iter()
            .try_for_each(|(&id, platform)| slot.set_platform(id, Some(platform)))?;
        let mesh = &mut slot.mesh;
        for (&id, item) in &self.items {
            mesh.set_item(id, Some(item))?;
            self.access.apply_to_item(mesh, id, item)?;
        }
        for (&id, item) in &self.stand_ins {
            mesh.set_stand_in(id, Some(item))?;
            self.access.apply_to_gate(mesh, id)?;
        }
        Ok(())
    }

    /// Sets or clears what stands in for an item. It shows after the next commit.
    pub(crate) fn stage_stand_in(&mut self, edit @ Edit { id, item }: &Edit) -> Result<()> {
        if edit.gives(self.stand_ins.get(id)) {
            return Ok(());
        }
        match item {
            Some(item) => self.stand_ins.insert(*id, item.clone()),
            None => self.stand_ins.remove(id),
        };
        self.solid_changes.items.push((*id, Version::StandIn));
        for slot in &mut self.slots {
            slot.mesh.set_stand_in(*id, item.as_deref())?;
            self.access.apply_to_gate(&mut slot.mesh, *id)?;
        }
        Ok(())
    }
}
