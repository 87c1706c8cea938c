//! What a world has to tell after a step or an update.

use crate::{AgentProfile, CrowdEvent, ItemId};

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
    /// Something happened to an agent.
    Crowd(CrowdEvent),
}
