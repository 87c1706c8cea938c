//! What a crowd is told of a platform, and what it tells of one.

use alloc::vec::Vec;

use landmark_common::Transform;
use serde::{Deserialize, Serialize};

use crate::{Dock, MeshId};

/// A ship, a lift or a train, for [`Crowd::set_platform`](crate::Crowd::set_platform).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlatformParams {
    /// Where it is now.
    #[serde(with = "crate::save::pose")]
    pub pose: Transform,
    /// One for each of the crowd's meshes whose agents can ride it.
    pub decks: Vec<Deck>,
    /// Where it joins the ground. Events name them by their index.
    pub docks: Vec<Dock>,
    /// How many may board it. Default: as many as find room.
    pub capacity: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A platform's mesh for one size of agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deck {
    /// The mesh on which those agents walk ashore.
    pub ground: MeshId,
    /// The deck, in the platform's own coordinates.
    pub mesh: MeshId,
}

/// What a game needs to know to drive a platform.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlatformStatus {
    /// How many agents it carries, with those who are on a gangway to it.
    pub riders: usize,
    /// One for each of its docks.
    pub docks: Vec<DockStatus>,
}

/// Who has business at one dock. The counts are those of the last update.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DockStatus {
    /// Whether the platform is there.
    pub is_open: bool,
    /// How many want to board there, and have no place yet. While it is open, those have found no room,
    /// or let the others off first.
    pub waiting: usize,
    /// How many have a place, and are walking up to the gangway.
    pub boarding: usize,
    /// How many riders want to get off there.
    pub leaving: usize,
    /// How many are on the gangway, in either direction.
    pub on_gangway: usize,
}

impl DockStatus {
    /// Whether the platform should stay, or come: somebody is getting on or off, or wants to get off.
    pub fn is_busy(&self) -> bool {
        self.boarding + self.leaving + self.on_gangway > 0
    }
}
