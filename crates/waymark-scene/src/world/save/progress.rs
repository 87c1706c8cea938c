//! What the game has done to its level: its items as it last gave them, and what it has opened,
//! unlocked and broken. Both kinds of save hold this. The names of these fields are the format.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::records::{LinkRecord, ProfileRecord, Reader, Writer};
use super::{checked_id, malformed};
use crate::navigator::edits::{Entry, Inventory, State};
use crate::navigator::registry::{Access, Poses, Switch};
use crate::stored_platform::StoredPose;
use crate::world::meshes::{Follower, SavedProfile};
use crate::{BakedProfile, GateName, ItemId, Result, Vec3, WorldConfig};

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) config: WorldConfig,
    last_id: u64,
    entries: Vec<EntryRecord>,
    unlocked_items: Vec<ItemId>,
    unlocked_in_level: Vec<String>,
    item_links: Vec<(ItemId, bool)>,
    level_links: BTreeMap<String, SwitchRecord>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    broken_in_level: BTreeSet<ItemId>,
    /// Of the platforms that have been moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    poses: Vec<(ItemId, StoredPose)>,
    /// For each of the crowd's meshes, the profile that it follows.
    pub(super) meshes: Vec<Option<MeshRecord>>,
}

#[derive(Serialize, Deserialize)]
struct EntryRecord {
    id: ItemId,
    version: usize,
    origin: Option<Vec<Vec3>>,
    moved_at: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct SwitchRecord {
    enabled: bool,
    links: Vec<(String, LinkRecord)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MeshRecord {
    /// Its place in the navigator that was saved.
    pub(super) slot: usize,
    bounds: Vec<String>,
    agent: ProfileRecord,
    /// The platform whose deck it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) deck: Option<ItemId>,
}

impl MeshRecord {
    /// The `slot` of a profile that the navigator does not have. It fits 32 bits.
    const NO_SLOT: usize = u32::MAX as usize;

    pub(super) fn of(follower: &Follower, profiles: &[Arc<BakedProfile>]) -> Option<Self> {
        if let Some(SavedProfile { agent, bounds }) = follower.awaited.clone() {
            return Some(Self { slot: Self::NO_SLOT, bounds, agent: agent.into(), deck: None });
        }
        let slot = follower.slot?;
        let profile = profiles.get(slot)?;
        let bounds = profile.bounds().map(String::from).collect();
        Some(Self { slot, bounds, agent: profile.agent().into(), deck: follower.deck })
    }

    pub(super) fn profile(&self) -> SavedProfile {
        SavedProfile { agent: self.agent.into(), bounds: self.bounds.clone() }
    }
}

impl Progress {
    pub(super) fn of(
        state: &State,
        config: WorldConfig,
        meshes: Vec<Option<MeshRecord>>,
        writer: &mut Writer,
    ) -> Self {
        let (inventory, access) = (&state.inventory, &state.registry.access);
        let entry = |(&id, Entry { item, origin, moved_at }): (&ItemId, &Entry)| EntryRecord {
            id,
            version: writer.version(item),
            origin: origin.clone(),
            moved_at: *moved_at,
        };
        let switch = |(id, Switch { enabled, links }): (&String, &Switch)| {
            let links = links.iter().map(|(bounds, link)| (bounds.clone(), link.clone().into()));
            (id.clone(), SwitchRecord { enabled: *enabled, links: links.collect() })
        };
        let (mut unlocked_items, mut unlocked_in_level) = (Vec::new(), Vec::new());
        for gate in &access.unlocked {
            match gate {
                GateName::Item(item) => unlocked_items.push(*item),
                GateName::Named(name) => unlocked_in_level.push(name.clone()),
            }
        }
        // No step does more work than this, and a platform with 32 bits can hold it.
        let budget = config.rebuild_budget.min(u32::MAX as usize);
        Self {
            config: config.with_rebuild_budget(budget),
            last_id: inventory.last_id,
            entries: inventory.entries.iter().map(entry).collect(),
            unlocked_items,
            unlocked_in_level,
            item_links: access.item_links.iter().map(|(&item, &is_open)| (item, is_open)).collect(),
            level_links: access.level_links.0.iter().map(switch).collect(),
            broken_in_level: access.broken.clone(),
            poses: state.registry.poses.iter().map(|(&id, &pose)| (id, StoredPose(pose))).collect(),
            meshes,
        }
    }

    /// None of its items counts as edited.
    pub(super) fn inventory(&self, reader: &Reader<'_>) -> Result<Inventory> {
        let mut inventory = Inventory::default();
        if self.last_id >= ItemId::FIRST_OF_LEVEL {
            return Err(malformed("its ids are out of range"));
        }
        inventory.last_id = self.last_id;
        for &EntryRecord { id, version, ref origin, moved_at } in &self.entries {
            let item = reader.item(version)?;
            inventory.check_room_for(&item).map_err(malformed)?;
            inventory.insert(
                checked_id(id, &inventory)?,
                Entry { item, origin: origin.clone(), moved_at },
            );
        }
        Ok(inventory)
    }

    pub(super) fn poses(&self) -> Poses {
        self.poses.iter().map(|&(id, StoredPose(pose))| (id, pose)).collect()
    }

    pub(super) fn access(&self) -> Access {
        let mut access = Access { broken: self.broken_in_level.clone(), ..Access::default() };
        access.unlocked.extend(self.unlocked_items.iter().copied().map(GateName::Item));
        access.unlocked.extend(self.unlocked_in_level.iter().cloned().map(GateName::Named));
        access.item_links.extend(self.item_links.iter().copied());
        for (id, SwitchRecord { enabled, links }) in &self.level_links {
            let links = links.iter().map(|(bounds, link)| (bounds.clone(), link.clone().into()));
            access
                .level_links
                .0
                .insert(id.clone(), Switch { enabled: *enabled, links: links.collect() });
        }
        access
    }
}
