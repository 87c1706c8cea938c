//! A world as bytes, in two kinds. Each has a version and a checksum.
//!
//! Both hold the game's `progress` and its crowd. A whole save adds the `situation`, with the level and
//! its `ground`. Triangles and polygons are binary. All else is JSON, so that a setting can be added
//! without a new version.

mod ground;
mod progress;
mod records;
mod situation;

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark::file_kit::Envelope;
use waymark_dynamic::GeometryTable;

use super::areas::{AreaWatch, TrackRecord};
use super::meshes::{CrowdMeshes, Follower};
use crate::navigator::edits::Inventory;
use crate::{
    BakedProfile, Crowd, ItemId, MeshId, NavMesh, Navigator, Result, SavedBehavior, SceneError,
    SteeringBehavior, World,
};
use progress::{MeshRecord, Progress};
use records::{ItemRecord, Reader, Writer};
use situation::Situation;

const WHOLE: Envelope = Envelope {
    name: "waymark-world",
    magic: *b"WMWO",
    newest: 2,
    supported: "1 and 2",
    as_json: "saved world",
    as_postcard: "a saved world",
};

const PROGRESS: Envelope = Envelope {
    name: "waymark-progress",
    magic: *b"WMWP",
    newest: 2,
    supported: "1 and 2",
    as_json: "world's saved progress",
    as_postcard: "a world's saved progress",
};

type Loader<'a> = dyn FnMut(&SavedBehavior) -> Option<Box<dyn SteeringBehavior>> + 'a;

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    /// A [`Description`] in JSON.
    description: &'a str,
    geometry: GeometryTable,
    #[serde(borrow)]
    artifacts: Vec<&'a [u8]>,
    crowd: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Description {
    items: Vec<ItemRecord>,
    progress: Progress,
    situation: Option<Situation>,
    /// Which areas the agents are in. `None` if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    tracks: Option<Vec<TrackRecord>>,
}

/// A save whose checksum and items are good.
struct Opened<'a> {
    reader: Reader<'a>,
    progress: Progress,
    situation: Option<Situation>,
    tracks: Option<Vec<TrackRecord>>,
    crowd: &'a [u8],
}

impl World {
    /// The whole world: the level, items, ids, locks, the edits that wait, and the agents with their
    /// routes. Its last events are left out.
    ///
    /// # Errors
    /// The crowd has a mesh that is not the world's, or those of [`Crowd::to_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.write(WHOLE)
    }

    /// Loads what [`to_bytes`](Self::to_bytes) gave. It bakes only the decks of platforms, and goes on bit for bit as the
    /// saved world does.
    ///
    /// # Errors
    /// The bytes are damaged or of a later version, or an agent has a behaviour of your own.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, |_| None)
    }

    /// Like [`from_bytes`](Self::from_bytes), with the `load` of [`Crowd::from_bytes_with`].
    ///
    /// # Errors
    /// The bytes are damaged or of a later version, or `load` does not know a behaviour.
    pub fn from_bytes_with(
        bytes: &[u8],
        mut load: impl FnMut(&SavedBehavior) -> Option<Box<dyn SteeringBehavior>>,
    ) -> Result<Self> {
        if bytes.starts_with(&PROGRESS.magic) {
            return Err(malformed("it has no level; give it to `load_progress`"));
        }
        Self::read_whole(open(WHOLE, bytes)?, &mut load)
    }

    /// A small save, without the level: the game's items, what it has opened and unlocked, and the
    /// agents with their orders and keys.
    ///
    /// # Errors
    /// Those of [`to_bytes`](Self::to_bytes).
    pub fn progress_to_bytes(&self) -> Result<Vec<u8>> {
        self.write(PROGRESS)
    }

    /// Loads either kind of save onto this world's level, which may have been patched since. The items
    /// are baked in and keep their ids. Each agent is put on the nearest ground and plans again.
    ///
    /// An item that no longer fits is among the [`events`](Self::events), and an agent that finds no
    /// ground is kept until there is some.
    ///
    /// # Errors
    /// The world has items or agents already, or those of [`from_bytes`](Self::from_bytes). Nothing
    /// then changes.
    pub fn load_progress(&mut self, bytes: &[u8]) -> Result<()> {
        self.load_progress_with(bytes, |_| None)
    }

    /// Like [`load_progress`](Self::load_progress), with the `load` of [`Crowd::from_bytes_with`].
    ///
    /// # Errors
    /// The same, or `load` does not know a behaviour.
    pub fn load_progress_with(
        &mut self,
        bytes: &[u8],
        mut load: impl FnMut(&SavedBehavior) -> Option<Box<dyn SteeringBehavior>>,
    ) -> Result<()> {
        let kind = if bytes.starts_with(&WHOLE.magic) { WHOLE } else { PROGRESS };
        self.read_progress(open(kind, bytes)?, &mut load)
    }

    fn write(&self, kind: Envelope) -> Result<Vec<u8>> {
        if self.crowd.nav_meshes().len() != self.meshes.followers.len() {
            let problem = "it has a mesh that is not the world's; add a `Bounds` instead";
            return Err(SceneError::invalid("the crowd", problem));
        }
        let is_whole = kind.magic == WHOLE.magic;
        // With the lock, no other thread changes the meshes meanwhile.
        let (state, mut writer) = (self.navigator.state(), Writer::default());
        let (profiles, mut crowd, mut meshes) =
            (self.navigator.slots(), Cow::Borrowed(&self.crowd), self.meshes.clone());
        if !meshes.is_following(&crowd, &profiles) {
            meshes.follow(crowd.to_mut(), &profiles, &state.registry.poses)?;
        }
        let progress = Progress::of(
            &state,
            self.config,
            meshes.followers.iter().map(|one| MeshRecord::of(one, &profiles)).collect(),
            &mut writer,
        );
        let situation =
            is_whole.then(|| landmark::on_this_thread(|| Situation::of(&state, &mut writer)));
        // Version 2 adds platforms, jumps and the forms of links. A release that knows none of them must
        // not load a world without them.
        let needs_version_2 = crowd.platforms().next().is_some()
            || !state.registry.poses.is_empty()
            || writer.items.iter().any(ItemRecord::needs_version_2)
            || profiles.iter().any(|profile| profile.agent().generates_links());
        let description = Description {
            situation: situation.transpose()?,
            items: writer.items,
            progress,
            tracks: self.areas.records(&crowd),
        };
        drop(state);
        let document = Document {
            description: &serde_json::to_string(&description).map_err(malformed)?,
            geometry: writer.geometry,
            artifacts: writer.artifacts.iter().map(Vec::as_slice).collect(),
            crowd: &if is_whole { crowd.to_bytes()? } else { crowd.to_bytes_without_routes()? },
        };
        Ok(kind.to_postcard(if needs_version_2 { 2 } else { 1 }, &document)?)
    }

    fn read_whole(
        Opened { reader, progress, situation, tracks, crowd }: Opened<'_>,
        load: &mut Loader<'_>,
    ) -> Result<Self> {
        let (navigator, situation) =
            (Navigator::new(), situation.ok_or_else(|| malformed("it has no level"))?);
        let restored = navigator.change(|state| {
            (state.inventory, state.registry.access) =
                (progress.inventory(&reader)?, progress.access());
            state.registry.poses = progress.poses();
            situation.restore(state, &reader)
        });
        restored.map_err(|error| {
            if let SceneError::MalformedSave(_) = error { error } else { malformed(error) }
        })?;
        let mut world = Self::around(navigator);
        world.read_crowd(crowd, &progress.meshes, |record, _| Some(record.slot), load)?;
        world.areas = AreaWatch::restored(tracks, &world.crowd, true);
        world.config = progress.config;
        Ok(world)
    }

    fn read_progress(
        &mut self,
        Opened { reader, progress, tracks, crowd, .. }: Opened<'_>,
        load: &mut Loader<'_>,
    ) -> Result<()> {
        let (mut inventory, access) = (progress.inventory(&reader)?, progress.access());
        // Whatever can be wrong with the crowd shows on any meshes, and so before anything has changed.
        Crowd::from_bytes_with(
            crowd,
            vec![&NavMesh::default(); progress.meshes.len()],
            &mut *load,
        )?;
        self.navigator.change(|state| {
            if state.inventory.last_id > 0 || self.crowd.agent_count() > 0 {
                let problem =
                    "it has had items or has agents; load into one that has only its level";
                return Err(SceneError::invalid("the world", problem));
            }
            inventory.edited.extend(inventory.entries.keys());
            inventory.entries.values_mut().for_each(|entry| entry.moved_at = None);
            state.registry.take_access(access, |item| inventory.get(item).is_some())?;
            (state.inventory, state.registry.poses) = (inventory, progress.poses());
            Ok(())
        })?;
        match self.navigator.update() {
            Ok(()) | Err(SceneError::ItemFailed { .. }) => {
                self.events = self.take_navigator_events().into();
            }
            Err(error) => return Err(error),
        }
        self.read_crowd(
            crowd,
            &progress.meshes,
            |record, all| record.profile().slot_in(all),
            load,
        )?;
        self.areas = AreaWatch::restored(tracks, &self.crowd, false);
        self.config = progress.config;
        Ok(())
    }

    /// `slot_of` says which profile each of the crowd's meshes follows.
    fn read_crowd(
        &mut self,
        bytes: &[u8],
        records: &[Option<MeshRecord>],
        slot_of: impl Fn(&MeshRecord, &[Arc<BakedProfile>]) -> Option<usize>,
        load: &mut Loader<'_>,
    ) -> Result<()> {
        let (profiles, empty) = (self.navigator.slots(), NavMesh::default());
        let follower = |record: &MeshRecord| {
            let slot = slot_of(record, &profiles).filter(|&slot| slot < profiles.len());
            let awaited = (slot.is_none() && record.deck.is_none()).then(|| record.profile());
            Follower { slot, awaited, deck: record.deck, ..Follower::spare(MeshId::DEFAULT) }
        };
        let followers = records.iter().map(|record| record.as_ref().map(follower));
        let mut followers =
            Vec::from_iter(followers.map(|one| one.unwrap_or(Follower::spare(MeshId::DEFAULT))));
        let mesh_of = |follower: &Follower| {
            let profile = &profiles[follower.slot?];
            follower.deck.map_or(Some(profile.nav_mesh()), |id| Some(&profile.decks.get(&id)?.mesh))
        };
        let meshes = followers.iter().map(|follower| mesh_of(follower).unwrap_or(&empty));
        self.crowd = Crowd::from_bytes_with(bytes, meshes, load)?;
        followers.iter_mut().zip(self.crowd.nav_meshes()).for_each(|(one, (id, _))| one.mesh = id);
        self.meshes = CrowdMeshes::new(followers);
        self.meshes.follow(&mut self.crowd, &profiles, &self.navigator.state().registry.poses)
    }
}

fn open(kind: Envelope, bytes: &[u8]) -> Result<Opened<'_>> {
    let (_, body) = kind.open_postcard(bytes).map_err(malformed)?;
    let Document { description, geometry, artifacts, crowd } =
        postcard::from_bytes(body).map_err(malformed)?;
    let Description { items, progress, situation, tracks } =
        serde_json::from_str(description).map_err(malformed)?;
    progress.config.validate().map_err(malformed)?;
    Ok(Opened {
        reader: Reader::new(geometry, items, artifacts)?,
        progress,
        situation,
        tracks,
        crowd,
    })
}

fn checked_id(id: ItemId, inventory: &Inventory) -> Result<ItemId> {
    let is_given_out = (1..=inventory.last_id).contains(&id.to_bits());
    is_given_out.then_some(id).ok_or_else(|| malformed(format_args!("it never gave out {id}")))
}

fn malformed(problem: impl Display) -> SceneError {
    SceneError::MalformedSave(problem.to_string())
}
