//! Finding platforms, moving them, and looking at their decks.

use landmark_common::{Color, DebugDraw, Placement};

use super::edits::State;
use crate::{ItemId, NavMesh, Navigator, Platform, Profile, Result, SceneError, Transform};

impl Navigator {
    /// The id of the platform with this name, whether the game has added it or the level has it.
    /// An included one's name starts with its prefix.
    ///
    /// # Errors
    /// [`SceneError::UnknownPlatform`].
    pub fn platform(&self, name: &str) -> Result<ItemId> {
        self.state().platform_named(name).ok_or_else(|| SceneError::UnknownPlatform(name.into()))
    }

    /// The ids of all platforms: the game's, oldest first, and then the level's.
    pub fn platforms(&self) -> Vec<ItemId> {
        let state = self.state();
        let of_game = state.inventory.entries.iter().filter(|(_, it)| it.item.platform().is_some());
        of_game.map(|(&id, _)| id).chain(state.registry.platforms_of_level()).collect()
    }

    /// The mesh of a platform's deck, in the platform's own coordinates.
    ///
    /// # Errors
    /// The profile has no mesh, or the meshes show no such platform.
    pub fn deck(&self, platform: ItemId, profile: impl Into<Profile>) -> Result<NavMesh> {
        let deck = self.profile(profile)?.decks.get(&platform).map(|deck| deck.mesh.clone());
        deck.ok_or(SceneError::UnknownItem(platform))
    }

    /// Draws each platform: a profile's deck where that is now, its name, and its gangways.
    ///
    /// # Errors
    /// The profile has no mesh.
    pub fn draw_platforms(&self, profile: impl Into<Profile>, draw: &mut DebugDraw) -> Result<()> {
        let (profile, state) = (self.profile(profile)?, self.state());
        for (id, deck) in profile.decks.iter() {
            let Platform { name, docks, transform, .. } = &*deck.platform;
            let pose = state.registry.poses.get(id).unwrap_or(transform);
            draw.placed(&deck.mesh, &Placement::of(pose));
            docks.iter().for_each(|dock| dock.debug_draw_at(pose, draw));
            if let Some((min, max)) = deck.mesh.bounds() {
                draw.text(pose.apply(min.midpoint(max)), name, Color::BLACK);
            }
        }
        Ok(())
    }
}

impl State {
    /// As it was added or loaded, wherever it has been moved since.
    pub(crate) fn platform(&self, id: ItemId) -> Option<&Platform> {
        let of_game = self.inventory.get(id).and_then(|item| item.platform());
        of_game.or_else(|| self.registry.platform_of_level(id))
    }

    pub(super) fn platform_named(&self, name: &str) -> Option<ItemId> {
        let of_game = self.inventory.named(name).find(|(_, item)| item.platform().is_some());
        let of_level =
            || Some(ItemId::of_level_platform(name)).filter(|&id| self.platform(id).is_some());
        of_game.map(|(id, _)| id).or_else(of_level)
    }

    /// Returns whether the item is a platform.
    pub(crate) fn set_transform(&mut self, id: ItemId, transform: Transform) -> Result<bool> {
        if self.platform(id).is_none() {
            return self.inventory.set_transform(id, transform).map(|()| false);
        }
        transform.validate().map_err(|problem| SceneError::invalid("transform", problem))?;
        self.registry.poses.insert(id, transform);
        Ok(true)
    }
}
