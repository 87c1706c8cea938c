//! What version 4 of JSON and postcard stores after all of version 3: the speeds of areas, the
//! capacities of connections and the costs of breaking gates.
//!
//! A mesh without any of them is written as an earlier version. These types are the format, and
//! postcard depends on the order of their fields.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{NavMesh, Result};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Traversal {
    /// The areas whose speed is not 1.
    area_speeds: Vec<(u8, f32)>,
    /// By the connection's slot.
    capacities: BTreeMap<u32, u32>,
    /// Each breakable gate with its cost.
    break_costs: Vec<(u64, f32)>,
}

impl Traversal {
    /// `None` if the mesh has none of it.
    pub(super) fn of(mesh: &NavMesh) -> Option<Self> {
        let capacities = mesh
            .off_mesh_connections()
            .filter_map(|(poly, connection)| Some((poly.index() as u32, connection.capacity?)));
        let traversal = Self {
            area_speeds: mesh.areas_with_a_speed().collect(),
            capacities: capacities.collect(),
            break_costs: mesh.breakables().collect(),
        };
        (traversal != Self::default()).then_some(traversal)
    }

    pub(super) fn restore_tables(&self, mesh: &mut NavMesh) -> Result<()> {
        self.area_speeds.iter().try_for_each(|&(area, speed)| mesh.set_area_speed(area, speed))?;
        self.break_costs.iter().try_for_each(|&(gate, cost)| mesh.set_break_cost(gate, cost))
    }

    pub(super) fn capacity_of(&self, slot: u32) -> Option<u32> {
        self.capacities.get(&slot).copied()
    }
}
