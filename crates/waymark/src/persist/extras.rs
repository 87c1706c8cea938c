//! What version 2 of JSON and postcard stores after the document of version 1.
//!
//! A mesh that has none of it is written as version 1, so its bytes do not change between releases.
//! These types are the format, and postcard depends on the order of their fields.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::flags::Tag;
use crate::nav_mesh::{LiveConnection, Origin, TilePlace, Vacancy};
use crate::{DetourError, NavMesh, PolyFlags, Result, ShardLabel, check};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Extras {
    /// The slots that were given up, oldest first. Without their salts, stale handles would name
    /// whatever moves in next.
    free_tile_slots: Vec<FreeSlot>,
    free_connection_slots: Vec<FreeSlot>,
    shard: Option<Shard>,
    connection_names: Vec<(u32, String)>,
    tile_connections: Vec<TileConnection>,
    /// The areas whose cost is not 1.
    area_costs: Vec<(u8, f32)>,
}

/// A connection that came with a tile: where that was, and the flags and area that it gave.
#[derive(PartialEq, Serialize, Deserialize)]
struct TileConnection {
    slot: u32,
    x: i32,
    z: i32,
    layer: i32,
    flags: u16,
    area: u8,
}

impl TileConnection {
    fn of(live: &LiveConnection) -> Option<Self> {
        let Origin { place: TilePlace { cell: [x, z], layer }, tag } = live.origin?;
        let slot = live.reference.index() as u32;
        Some(Self { slot, x, z, layer, flags: tag.flags.bits(), area: tag.area })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct FreeSlot {
    slot: u32,
    salt: u16,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Shard {
    held: Vec<u32>,
    count: u32,
    /// The hashes are bytes, since many readers of JSON round numbers of 64 bits.
    level: [u8; 8],
    settings: [u8; 8],
    min_island_area: f32,
}

impl Extras {
    /// `None` if version 1 holds the whole mesh.
    pub(super) fn of(mesh: &NavMesh) -> Option<Self> {
        let free = |Vacancy { slot, salt }| FreeSlot { slot, salt };
        let extras = Self {
            free_tile_slots: mesh.0.tiles.vacancies().map(free).collect(),
            free_connection_slots: mesh.0.connections.vacancies().map(free).collect(),
            shard: mesh.shard_label().map(|label| Shard {
                held: label.held.iter().copied().collect(),
                count: label.count,
                level: label.level.to_le_bytes(),
                settings: label.settings.to_le_bytes(),
                min_island_area: label.min_island_area,
            }),
            connection_names: mesh.connection_names().map(|(id, name)| (id, name.into())).collect(),
            tile_connections: mesh.0.connections.iter().filter_map(TileConnection::of).collect(),
            area_costs: mesh.priced_areas().collect(),
        };
        (extras != Self::default()).then_some(extras)
    }

    /// By the connections' slots.
    pub(super) fn origins(&self) -> Result<BTreeMap<u32, Origin>> {
        let origin = |&TileConnection { slot, x, z, layer, flags, area }| {
            let area = check::area("a connection's area", area).map_err(DetourError::corrupt)?;
            let tag = Tag::new(PolyFlags::from_bits_retain(flags), area);
            Ok((slot, Origin { place: TilePlace { cell: [x, z], layer }, tag }))
        };
        self.tile_connections.iter().map(origin).collect()
    }

    pub(super) fn restore(self, mesh: &mut NavMesh) -> Result<()> {
        let world = Arc::make_mut(&mut mesh.0);
        for FreeSlot { slot, salt } in self.free_tile_slots {
            world.tiles.restore_vacancy(Vacancy { slot, salt })?;
        }
        for FreeSlot { slot, salt } in self.free_connection_slots {
            world.connections.restore_vacancy(Vacancy { slot, salt })?;
        }
        for (id, name) in self.connection_names {
            mesh.set_connection_name(id, name);
        }
        for (area, cost) in self.area_costs {
            mesh.set_area_cost(area, cost).map_err(DetourError::blaming_the_data)?;
        }
        let label = self.shard.map(|shard| ShardLabel {
            held: shard.held.into_iter().collect(),
            count: shard.count,
            level: u64::from_le_bytes(shard.level),
            settings: u64::from_le_bytes(shard.settings),
            min_island_area: shard.min_island_area,
        });
        mesh.set_shard_label(label).map_err(DetourError::blaming_the_data)
    }
}
