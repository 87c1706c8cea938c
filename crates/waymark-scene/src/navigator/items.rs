//! Adding, moving and removing the game's items, and opening and shutting ways.

use crate::{GateName, Item, ItemId, Navigator, Result, SceneError, Transform, WorldEvent};

impl Navigator {
    /// Adds a [`Bounds`](crate::Bounds), [`Geometry`](crate::Geometry), [`Obstacle`](crate::Obstacle),
    /// [`Area`](crate::Area), [`Link`](crate::Link) or [`Platform`](crate::Platform) for every profile. Queries see it after the next
    /// [`update`](Self::update).
    ///
    /// # Errors
    /// It is not valid, or another of its kind has its name. Nothing then changes.
    pub fn add(&self, item: impl Into<Item>) -> Result<ItemId> {
        let item = item.into();
        item.check()?;
        let mut state = self.state();
        if let Some(bounds) =
            item.bounds().filter(|one| state.registry.artifact(&one.name).is_some())
        {
            return Err(SceneError::in_bounds(&bounds.name, "the level has one too; rename it"));
        }
        if let Some(platform) = item.platform()
            && state.platform(ItemId::of_level_platform(&platform.name)).is_some()
        {
            return Err(SceneError::in_platform(
                &platform.name,
                "the level has one too; rename it",
            ));
        }
        state.inventory.add(item)
    }

    /// Replaces an item's transform. A link's ends and a bounds' corners count from where they were
    /// when it was added. A platform, also one of the level, moves at once and rebuilds nothing.
    ///
    /// # Errors
    /// [`SceneError::UnknownItem`], the transform is not finite, or it turns a bounds. Nothing then changes.
    pub fn set_transform(&self, item: ItemId, transform: Transform) -> Result<()> {
        self.state().set_transform(item, transform).map(drop)
    }

    /// Removes an item, or a platform of the level or an obstacle of it that
    /// [can be broken](crate::Obstacle::with_break_cost). One of the level goes at once, and stays away through later bakes, loads and saves.
    ///
    /// # Errors
    /// [`SceneError::UnknownItem`].
    pub fn remove(&self, item: ItemId) -> Result<()> {
        if item.to_bits() < ItemId::FIRST_OF_LEVEL {
            return self.state().remove(item);
        }
        self.change(|state| {
            if state.registry.breakable(item).is_none() && state.platform(item).is_none() {
                return Err(SceneError::UnknownItem(item));
            }
            state.registry.break_obstacles([item])?;
            state.tell([WorldEvent::ItemRemoved { item, user_data: 0 }]);
            Ok(())
        })
    }

    /// An item as it was last edited, or a platform of the level or an obstacle of it that can be broken.
    ///
    /// # Errors
    /// [`SceneError::UnknownItem`].
    pub fn item(&self, item: ItemId) -> Result<Item> {
        let state = self.state();
        let of_level = || state.registry.breakable(item).cloned().map(Item::from);
        let of_game = state.inventory.get(item).map(|item| Item::clone(item));
        let platform = || state.platform(item).cloned().map(Item::from);
        let found =
            of_game.or_else(platform).or_else(of_level).ok_or(SceneError::UnknownItem(item))?;
        match state.registry.poses.get(&item) {
            Some(&pose) => found.placed(pose, None),
            None => Ok(found),
        }
    }

    /// The ids of all items, oldest first.
    pub fn items(&self) -> Vec<ItemId> {
        self.state().inventory.entries.keys().copied().collect()
    }

    /// Brings the meshes up to date with every edit so far, on all cores. Other threads go on querying
    /// and editing meanwhile, and see the edits appear together.
    ///
    /// # Errors
    /// [`SceneError::ItemFailed`], for the first item that the meshes could not take. Each such item is
    /// as it was before its edit, or gone if it was new. All other edits are in.
    pub fn update(&self) -> Result<()> {
        let number = self.state().begin_update();
        while let Some(bake) = self.change(|state| Ok(state.continue_update(number)))? {
            bake.run();
        }
        self.state().failure.take().map_or(Ok(()), Err)
    }

    /// Whether the meshes show every edit.
    pub fn is_up_to_date(&self) -> bool {
        self.state().is_up_to_date()
    }

    /// Locks a gate, which is an area or a link with a key, or unlocks it for everybody. Gates start
    /// out locked. It takes effect at once, and rebuilds nothing.
    ///
    /// # Errors
    /// [`SceneError::UnknownGate`].
    pub fn set_locked(&self, gate: impl Into<GateName>, is_locked: bool) -> Result<()> {
        let asked = gate.into();
        self.change(|state| {
            let items: Vec<_> = match &asked {
                GateName::Item(id) => {
                    Vec::from_iter(state.inventory.get(*id).map(|item| (*id, &**item)))
                }
                GateName::Named(name) => state.inventory.named(name).collect(),
            };
            let with_keys = items.into_iter().filter(|(_, item)| item.gate().is_some());
            let mut gates: Vec<_> = with_keys.map(|(id, _)| GateName::Item(id)).collect();
            if matches!(asked, GateName::Named(_)) && state.registry.has_gate(&asked) {
                gates.push(asked.clone());
            }
            if gates.is_empty() {
                return Err(SceneError::UnknownGate(asked));
            }
            gates.iter().try_for_each(|gate| state.registry.set_locked(gate, is_locked))
        })
    }

    /// Opens or closes a link for every profile, also for those that are baked later. One of the level
    /// stays so while its bounds is cleared and loaded, until a bake changes that link.
    ///
    /// # Errors
    /// [`SceneError::UnknownLink`].
    pub fn set_link_enabled(&self, id: &str, enabled: bool) -> Result<()> {
        self.change(|state| {
            let item = state.inventory.named(id).find(|(_, item)| item.link().is_some());
            match state.registry.set_link_enabled(id, item.map(|(item, _)| item), enabled)? {
                true => Ok(()),
                false => Err(SceneError::UnknownLink(id.into())),
            }
        })
    }
}
