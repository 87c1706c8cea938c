//! What a world has to tell after a step or an update.

use crate::{AgentId, AgentProfile, CrowdEvent, ItemId};

/// Something that happened in a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldEvent {
    /// The meshes now show an item that was added or moved.
    ItemApplied {
        /// Which.
        item: ItemId,
        /// Its [`user_data`](crate::Item::user_data).
        user_data: u64,
    },
    /// An item that the meshes showed has left them.
    ItemRemoved {
        /// Which.
        item: ItemId,
        /// Its [`user_data`](crate::Item::user_data).
        user_data: u64,
    },
    /// The meshes could not take an edit. The item is as it was before, or gone if it was new.
    ItemFailed {
        /// Which.
        item: ItemId,
        /// Its [`user_data`](crate::Item::user_data).
        user_data: u64,
        /// The cause and the remedy.
        reason: String,
    },
    /// Tiles of one profile's mesh were replaced, added or removed.
    TilesChanged {
        /// Whose mesh.
        profile: AgentProfile,
        /// The x and z of each, in order.
        tiles: Vec<[i32; 2]>,
    },
    /// Something happened to an agent. What the crowd tells of areas, breaking and platforms comes as the
    /// events below instead.
    Crowd(CrowdEvent),
    /// An agent has come into an [`Area`](crate::Area), or was added in one, or one has come over it.
    EnteredArea {
        /// Who.
        agent: AgentId,
        /// The area's name.
        name: String,
        /// The area; `None` for one of the level.
        item: Option<ItemId>,
    },
    /// An agent has gone out of an area that it had entered, or that has moved off it or is gone.
    LeftArea {
        /// Who.
        agent: AgentId,
        /// The area's name.
        name: String,
        /// The area; `None` for one of the level.
        item: Option<ItemId>,
    },
    /// An agent that [may break](crate::AgentParams::may_break) things stands before an obstacle on its
    /// route. It goes on once that is [removed](crate::World::remove).
    MustBreak {
        /// Who.
        agent: AgentId,
        /// The obstacle. One of the level has an id too.
        item: ItemId,
        /// Its [`user_data`](crate::Item::user_data); 0 for one of the level.
        user_data: u64,
    },
    /// An agent has come to a dock, and cannot board yet. Told once for each wait.
    WaitingForPlatform {
        /// Who.
        agent: AgentId,
        /// For which.
        platform: ItemId,
        /// The index of the dock among the platform's.
        dock: usize,
    },
    /// An agent has come onto a deck.
    BoardedPlatform {
        /// Who.
        agent: AgentId,
        /// Which.
        platform: ItemId,
    },
    /// An agent has come off a deck, or that has been removed.
    LeftPlatform {
        /// Who.
        agent: AgentId,
        /// Which.
        platform: ItemId,
    },
}
