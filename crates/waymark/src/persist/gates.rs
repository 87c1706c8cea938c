//! What version 3 of JSON and postcard stores after all of version 2: gates.
//!
//! A mesh without gates is written as an earlier version. These types are the format, and postcard
//! depends on the order of their fields.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{DetourError, NavMesh, Result, TileData};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedGates {
    table: Vec<SavedGate>,
    /// By the tile's slot, each polygon with each of its gates.
    tiles: BTreeMap<u32, Vec<(u32, u64)>>,
    /// By the connection's slot.
    connections: BTreeMap<u32, u64>,
}

#[derive(Serialize, Deserialize)]
struct SavedGate {
    gate: u64,
    key: String,
    is_locked: bool,
}

impl SavedGates {
    /// `None` if the mesh has none.
    pub(super) fn of(mesh: &NavMesh) -> Option<Self> {
        mesh.first_gate()?;
        let table = mesh.gates().map(|(gate, entry)| SavedGate {
            gate,
            key: entry.key().into(),
            is_locked: entry.is_locked(),
        });
        let tiles = mesh.tiles().filter(|tile| !tile.data.gates.is_empty()).map(|tile| {
            let pairs = tile.data.gates.pairs().map(|(polygon, gate)| (polygon as u32, gate));
            (tile.reference.slot(), pairs.collect())
        });
        let connections = mesh
            .off_mesh_connections()
            .filter_map(|(poly, connection)| Some((poly.index() as u32, connection.gate?)));
        Some(Self {
            table: table.collect(),
            tiles: tiles.collect(),
            connections: connections.collect(),
        })
    }

    pub(super) fn restore_table(&self, mesh: &mut NavMesh) -> Result<()> {
        self.table.iter().try_for_each(|one| mesh.set_gate(one.gate, &one.key, one.is_locked))
    }

    pub(super) fn restore_tile(&self, slot: u32, tile: TileData) -> Result<TileData> {
        let pairs = self.tiles.get(&slot).into_iter().flatten();
        let pairs = pairs.map(|&(polygon, gate)| (polygon as usize, gate));
        if let Some((polygon, gate)) = pairs.clone().find(|pair| pair.0 >= tile.poly_count()) {
            let problem = format_args!("gate {gate} has polygon {polygon}, which its tile lacks");
            return Err(DetourError::corrupt(problem));
        }
        Ok(tile.with_gates(pairs))
    }

    pub(super) fn of_connection(&self, slot: u32) -> Option<u64> {
        self.connections.get(&slot).copied()
    }
}
