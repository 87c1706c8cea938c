//! A crowd as bytes, in two parts under one version and checksum.
//!
//! The `description` is what the game has said: settings, agents, orders and formations. Every later
//! release reads it. The `working_state` is what the crowd has worked out from that, such as routes and
//! queues. It is used only by a release with the same layout and on the same meshes, and the crowd then
//! goes on bit for bit. Otherwise the agents are put down where they were, and plan again.

pub(crate) mod corridor;
mod description;
mod hash;
mod order;
mod platforms;
pub mod pose;
mod working_state;

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::file_kit::Envelope;
use waymark::{DetourError, NavMesh};

use crate::{Crowd, CrowdError, Result, SavedBehavior, SteeringBehavior};
use description::Description;
use working_state::WorkingState;

const ENVELOPE: Envelope = Envelope {
    name: "waymark-crowd",
    magic: *b"WMCR",
    newest: 2,
    supported: "1 and 2",
    as_json: "saved crowd",
    as_postcard: "a saved crowd",
};

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    /// JSON, so that settings can be added without a new version.
    description: &'a str,
    mesh_hashes: Vec<u64>,
    working_state_layout: u32,
    /// Postcard.
    working_state: &'a [u8],
}

impl Crowd {
    /// The crowd without its meshes and its last events, for [`from_bytes`](Self::from_bytes).
    ///
    /// # Errors
    /// A behaviour of your own does not implement [`SteeringBehavior::save`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let state = postcard::to_allocvec(&WorkingState::of(self)).map_err(unusable)?;
        self.save(self.meshes.iter().map(hash::of_mesh).collect(), working_state::LAYOUT, &state)
    }

    /// A smaller save, of only the settings, agents, orders and formations. On any mesh,
    /// [`from_bytes`](Self::from_bytes) puts each agent on the nearest ground and lets it plan again.
    /// One that finds none is kept, without ground.
    ///
    /// # Errors
    /// As for [`to_bytes`](Self::to_bytes).
    pub fn to_bytes_without_routes(&self) -> Result<Vec<u8>> {
        // The hashes only count the meshes here, so none needs to be read.
        self.save(alloc::vec![0; self.meshes.len()], working_state::NO_LAYOUT, &[])
    }

    fn save(&self, mesh_hashes: Vec<u64>, layout: u32, working_state: &[u8]) -> Result<Vec<u8>> {
        let description = Description::of(self, |behavior| {
            let problem = format_args!(
                "has the behaviour {behavior:?}; implement `SteeringBehavior::save` for it"
            );
            Err(CrowdError::invalid("crowd", problem))
        })?;
        let document = Document {
            description: &serde_json::to_string(&description).map_err(unusable)?,
            mesh_hashes,
            working_state_layout: layout,
            working_state,
        };
        // Version 2 adds platforms. A release that knows none must not take their decks for ground.
        let version = if self.platforms.is_empty() { 1 } else { 2 };
        Ok(ENVELOPE.to_postcard(version, &document)?)
    }

    /// Loads a saved crowd onto its meshes, given in the order in which it got them. Agents keep their
    /// ids, and [`formation_of`](Self::formation_of) gives the formations back.
    ///
    /// On the same meshes, or on ones that were saved and loaded with it, it goes on bit for bit. On
    /// others, such as a patched level, each agent is put on the nearest ground and plans again.
    ///
    /// # Errors
    /// The bytes are damaged or of a later version, the number of meshes is another, or an agent has a
    /// behaviour of your own.
    pub fn from_bytes<'a>(
        bytes: &[u8],
        meshes: impl IntoIterator<Item = &'a NavMesh>,
    ) -> Result<Self> {
        Self::from_bytes_with(bytes, meshes, |_| None)
    }

    /// Like [`from_bytes`](Self::from_bytes). `load` makes your own behaviours from what they saved,
    /// and returns `None` for one that it does not know.
    pub fn from_bytes_with<'a>(
        bytes: &[u8],
        meshes: impl IntoIterator<Item = &'a NavMesh>,
        mut load: impl FnMut(&SavedBehavior) -> Option<Box<dyn SteeringBehavior>>,
    ) -> Result<Self> {
        Self::load(bytes, &meshes.into_iter().collect::<Vec<_>>(), &mut load)
    }

    fn load(bytes: &[u8], meshes: &[&NavMesh], load: &mut description::Loader<'_>) -> Result<Self> {
        let (_, body) = ENVELOPE.open_postcard(bytes)?;
        let document: Document<'_> = postcard::from_bytes(body).map_err(unusable)?;
        if meshes.len() != document.mesh_hashes.len() {
            let problem = format_args!(
                "holds {}, and the crowd was saved with {}",
                meshes.len(),
                document.mesh_hashes.len()
            );
            return Err(CrowdError::invalid("meshes", problem));
        }
        let description: Description =
            serde_json::from_str(document.description).map_err(unusable)?;
        let mut crowd = description.crowd(meshes, load)?;
        let hashes = meshes.iter().map(|mesh| hash::of_mesh(mesh));
        if document.working_state_layout == working_state::LAYOUT && hashes.eq(document.mesh_hashes)
        {
            WorkingState::from_bytes(document.working_state)?.restore(&mut crowd)?;
        } else {
            description.put_agents_down(&mut crowd)?;
        }
        crowd.planner.restore(&crowd.meshes, &crowd.filters, crowd.agents.len())?;
        crowd.squads.restore(&mut crowd.agents)?;
        crowd.restore_slot_sets();
        Ok(crowd)
    }
}

fn unusable(problem: impl core::fmt::Display) -> CrowdError {
    DetourError::Serialization(alloc::format!("not a usable saved crowd: {problem}")).into()
}

fn require(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(unusable(problem)) }
}
