//! Which items and bounds have changed in, a new version of what is solid out.

use super::Registry;
use crate::ItemId;
use crate::solids::{SolidScene, SolidSceneEditor, Version};

#[derive(Default)]
pub(super) struct SolidChanges {
    editor: SolidSceneEditor,
    pub(super) items: Vec<(ItemId, Version)>,
    pub(super) bounds: Vec<String>,
    /// Until the first version, items may have been put in place without a change, as a save's are.
    has_listed_items: bool,
}

impl Registry {
    /// What is solid now, unless that is as it was at the last call.
    pub(in crate::navigator) fn publish_solids(&mut self) -> Option<SolidScene> {
        let SolidChanges { editor, items, bounds, has_listed_items } = &mut self.solid_changes;
        if !std::mem::replace(has_listed_items, true) {
            items.extend(self.items.keys().map(|&id| (id, Version::Shown)));
            items.extend(self.stand_ins.keys().map(|&id| (id, Version::StandIn)));
        }
        for (id, version) in items.drain(..) {
            let all = if version == Version::Shown { &self.items } else { &self.stand_ins };
            editor.set_item(id, version, all.get(&id));
        }
        editor.set_level(self.level.as_ref());
        editor.set_broken(&self.access.broken);
        for name in bounds.drain(..) {
            editor.set_bounds(&name, self.bounds.get(&name).map(|held| &held.base));
        }
        editor.take_new_version()
    }
}
