//! A mesh in, the small table that decides its handles out; and a mesh with the same content plus that
//! table in, the first mesh out.
//!
//! Links follow from the content and the slots, so the tiles and connections are simply added again,
//! each under its saved handle. The table's types are a file format: postcard depends on the order of
//! their fields.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::slots::{Slots, Vacancy};
use super::{LiveConnection, SharedTable};
use crate::off_mesh::Identity;
use crate::poly_ref::OFF_MESH_SLOT;
use crate::{DetourError, MeshTile, NavMesh, OffMeshConnection, Result, TileRef, encode_poly_ref};

/// Which handle each tile and off-mesh connection of a mesh has, and which ones it will issue next.
/// See [`NavMesh::restore_handles`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
pub struct MeshHandles {
    tiles: Table<TileKey>,
    connections: Table<ConnectionKey>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
struct Table<K> {
    /// In the order of their keys.
    occupants: Vec<(K, Handle)>,
    /// The free stack from the bottom up, with the salt that each slot's next occupant gets.
    free: Vec<Handle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
struct Handle {
    slot: u32,
    salt: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
struct TileKey {
    x: i32,
    z: i32,
    layer: i32,
    /// Of its polygons' corners, so that a handle never comes to name other ground.
    checksum: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
struct ConnectionKey {
    id: u32,
    /// The bits of its start and of its end.
    ends: [[u32; 3]; 2],
}

impl NavMesh {
    /// The table from which [`restore_handles`](Self::restore_handles) gives another mesh these
    /// handles. It takes about a dozen bytes for each tile.
    pub fn handles(&self) -> MeshHandles {
        let tiles = self.sorted_tiles().into_iter().map(|(key, MeshTile { reference, .. })| {
            (key, Handle { slot: reference.slot(), salt: reference.salt() })
        });
        let connections = self.sorted_connections().into_iter().map(|(key, live)| {
            (key, Handle { slot: live.reference.index() as u32, salt: live.reference.salt() })
        });
        MeshHandles {
            tiles: Table::new(tiles.collect(), &self.0.tiles),
            connections: Table::new(connections.collect(), &self.0.connections),
        }
    }

    /// Gives a mesh the [`handles`](Self::handles) of one that had the same tiles and off-mesh
    /// connections, in whatever order those came. It then has that one's links in the same order, and
    /// later edits issue the handles that they would there. Its own earlier handles mean nothing any more.
    ///
    /// # Errors
    /// The content differs, or the table is damaged. Nothing changes then.
    pub fn restore_handles(&mut self, handles: &MeshHandles) -> Result<()> {
        let (tiles, connections) = (self.sorted_tiles(), self.sorted_connections());
        handles.tiles.check("tiles", &tiles)?;
        handles.connections.check("off-mesh connections", &connections)?;

        let mut mesh = self.emptied()?;
        mesh.edit(|edit| {
            for ((_, tile), (_, handle)) in tiles.iter().zip(&handles.tiles.occupants) {
                edit.add_ground(tile.data.clone(), Some(TileRef::new(handle.salt, handle.slot)))?;
            }
            for ((_, live), (_, handle)) in connections.iter().zip(&handles.connections.occupants) {
                let reference = encode_poly_ref(handle.salt.into(), OFF_MESH_SLOT, handle.slot);
                edit.add_connection(live.connection, Some(reference), live.origin)?;
            }
            Ok(())
        })?;
        let world = Arc::make_mut(&mut mesh.0);
        handles.tiles.restore_free_stack(&mut world.tiles)?;
        handles.connections.restore_free_stack(&mut world.connections)?;
        *self = mesh;
        Ok(())
    }

    /// A mesh with the same settings, in which no slot has ever been used.
    fn emptied(&self) -> Result<Self> {
        let mut mesh = self.clone();
        mesh.edit(|edit| {
            for (connection, _) in self.off_mesh_connections() {
                edit.remove_connection(connection)?;
            }
            self.tiles().try_for_each(|tile| edit.remove_tile(tile.reference).map(drop))
        })?;
        let (world, unused) = (Arc::make_mut(&mut mesh.0), Self::new(*self.params())?);
        (world.tiles, world.connections) = (unused.0.tiles.clone(), unused.0.connections.clone());
        (world.raycast_caches, world.node_count) = (SharedTable::default(), 0);
        Ok(mesh)
    }

    fn sorted_tiles(&self) -> Vec<(TileKey, &MeshTile)> {
        let mut tiles: Vec<_> = self.tiles().map(|tile| (TileKey::of(tile), tile)).collect();
        tiles.sort_unstable_by_key(|&(key, _)| key);
        tiles
    }

    /// Those with the same key are told apart by their other fields.
    fn sorted_connections(&self) -> Vec<(ConnectionKey, &LiveConnection)> {
        let keyed = self.0.connections.iter().map(|live| {
            let Identity { id, ends, .. } = live.connection.identity();
            (ConnectionKey { id, ends }, live)
        });
        let mut connections: Vec<_> = keyed.collect();
        connections.sort_by_key(|&(key, live)| {
            let OffMeshConnection { bidirectional, radius, cost, area, flags, .. } =
                live.connection;
            let OffMeshConnection { gate, capacity, .. } = live.connection;
            let form = (live.connection.identity(), live.connection.arc_bits());
            let place = live.origin.map(|origin| origin.place);
            let sizes = [radius, cost].map(f32::to_bits);
            (key, bidirectional, sizes, area, flags.bits(), gate, place, capacity, form)
        });
        connections
    }
}

impl TileKey {
    /// The checksum is FNV-1a, a word at a time.
    fn of(tile: &MeshTile) -> Self {
        let mut checksum = 0x811c_9dc5_u32;
        for poly in tile.polys() {
            for number in poly.corners().iter().flat_map(|corner| corner.to_array()) {
                checksum = (checksum ^ (number + 0.0).to_bits()).wrapping_mul(0x0100_0193);
                // Round numbers differ only in their high bits, which a product never carries down.
                checksum = checksum.rotate_left(13);
            }
        }
        let header = tile.header();
        Self { x: header.x, z: header.z, layer: header.layer, checksum }
    }
}

impl<K: PartialEq> Table<K> {
    fn new<T: Clone>(occupants: Vec<(K, Handle)>, slots: &Slots<T>) -> Self {
        let free = slots.vacancies().map(|Vacancy { slot, salt }| Handle { slot, salt });
        Self { occupants, free: free.collect() }
    }

    /// A mesh issues slots without gaps, so none is beyond the number of those in use and those freed.
    fn check<T>(&self, what: &str, present: &[(K, T)]) -> Result<()> {
        if !self.occupants.iter().map(|(key, _)| key).eq(present.iter().map(|(key, _)| key)) {
            let problem = format_args!(
                "are those of a mesh with other {what}; give this one the same content, and update it"
            );
            return Err(DetourError::invalid("handles", problem));
        }
        let count = self.occupants.len() + self.free.len();
        let occupied = self.occupants.iter().map(|(_, handle)| handle);
        if are_distinct_below(occupied, count) && are_distinct_below(self.free.iter(), count) {
            return Ok(());
        }
        Err(DetourError::corrupt(format_args!(
            "a handle of the {what} is repeated or out of range"
        )))
    }

    fn restore_free_stack<T: Clone>(&self, slots: &mut Slots<T>) -> Result<()> {
        let mut vacancies = self.free.iter().map(|&Handle { slot, salt }| Vacancy { slot, salt });
        vacancies.try_for_each(|vacancy| slots.restore_vacancy(vacancy))
    }
}

/// No salt is 0 either, since that makes the null handle.
fn are_distinct_below<'a>(mut handles: impl Iterator<Item = &'a Handle>, count: usize) -> bool {
    let mut is_unused = vec![true; count];
    handles.all(|&Handle { slot, salt }| {
        salt != 0 && is_unused.get_mut(slot as usize).is_some_and(core::mem::take)
    })
}
