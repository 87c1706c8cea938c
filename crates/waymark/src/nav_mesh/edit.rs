//! A batch of changes that takes effect whole or not at all.
//!
//! It works on a [`Draft`] of the world, and notes what it disturbs. At the end the disturbed
//! connections find their ground again, and each disturbed tile is relinked once.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem::take;

use super::cell_map::Cell;
use super::connection_index::Entries;
use super::draft::Draft;
use super::gates::Membership;
use super::params::Grid;
use super::relinking::Relinking;
use super::tile_connections::{Origin, TilePlace};
use super::{LiveConnection, World, connect, stale};
use crate::flags::Tag;
use crate::tile::{Side, TileGeometry};
use crate::{
    DetourError, MeshTile, NavMesh, OffMeshConnection, PolyRef, Result, TileData, TileRef, check,
};

/// Every layer of a cell is compared with every other.
const MAX_LAYERS: usize = 256;

pub(crate) struct Edit<'a> {
    world: &'a mut World,
    was_empty: bool,
    /// What the tiles that were added say about their places' connections.
    listed_connections: Vec<(TilePlace, Vec<OffMeshConnection>)>,
    /// The places whose tile must be told which connections it has.
    relisted_places: Vec<TilePlace>,
    /// The connections that the index has yet to hear of. None is both.
    added: Entries,
    removed: Entries,
    disturbed_tiles: Vec<u32>,
    /// The tiles on which a connection has found or lost its footing.
    tiles_under_connections: Vec<u32>,
    disturbed_connections: Vec<u32>,
    /// The tiles that came or went, by which the two lists above are completed.
    moved: Vec<Arc<TileGeometry>>,
    has_stray_tile_gone: bool,
    /// They are recorded once the edit is sure to be kept.
    memberships: Vec<Membership>,
}

impl NavMesh {
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        let mut draft = Draft::of(self);
        let world = draft.world();
        let mut edit = Edit {
            was_empty: world.tiles.len() == 0 && world.connections.len() == 0,
            world,
            listed_connections: Vec::new(),
            relisted_places: Vec::new(),
            added: Entries::default(),
            removed: Entries::default(),
            disturbed_tiles: Vec::with_capacity(16),
            tiles_under_connections: Vec::new(),
            disturbed_connections: Vec::new(),
            moved: Vec::new(),
            has_stray_tile_gone: false,
            memberships: Vec::new(),
        };
        let outcome = change(&mut edit)?;
        let memberships = take(&mut edit.memberships);
        let relinking = edit.finish()?;
        draft.keep();
        let has_shrunk = self.0.index.has_outgrown(self.poly_count());
        let world = Arc::make_mut(&mut self.0);
        if has_shrunk {
            world.index = Arc::default();
        }
        relinking.store(world);
        world.gates.record(memberships);
        Ok(outcome)
    }
}

impl Edit<'_> {
    pub(crate) fn world(&self) -> &World {
        self.world
    }

    /// Adds a tile, whose connections take the place of those of the last tile there.
    pub(crate) fn add_tile(
        &mut self,
        mut data: TileData,
        wanted: Option<TileRef>,
    ) -> Result<TileRef> {
        self.list_connections(TilePlace::of(data.header()), take(&mut data.connections));
        self.add_ground(data, wanted)
    }

    /// Says which connections the tile at a place has from now on.
    pub(super) fn list_connections(&mut self, place: TilePlace, listed: Vec<OffMeshConnection>) {
        self.listed_connections.push((place, listed));
    }

    /// Adds a tile's polygons, and leaves all connections as they are.
    pub(crate) fn add_ground(
        &mut self,
        mut data: TileData,
        wanted: Option<TileRef>,
    ) -> Result<TileRef> {
        self.world.gates.apply_to(&mut data);
        let gates = data.gates.clone();
        let (geometry, world) = (data.geometry.clone(), &mut *self.world);
        let (cell, layer) = (geometry.header.cell(), geometry.header.layer);
        if world.columns.at(cell).any(|(other, _)| other.0 == layer) {
            let [x, z] = cell;
            let problem = format_args!(
                "belongs at ({x}, {z}) layer {layer}, where the mesh has a tile already"
            );
            return Err(DetourError::invalid("tile", problem));
        }
        check::limit(
            "layers in one cell",
            world.columns.at(cell).count() + 1,
            MAX_LAYERS,
            "use smaller tiles",
        )?;
        data.tags.iter().for_each(|&tag| world.count(tag, 1));
        let wanted = wanted.map(|tile| (tile.slot(), tile.salt()));
        let place =
            world.tiles.insert(wanted, data.poly_count(), &mut world.node_count, |place| {
                MeshTile::new(place, data)
            })?;
        world.columns.insert(vec![(cell, (Reverse(layer), place.slot))]);
        world.thin_walled_tiles += u32::from(geometry.has_thin_walls);
        world.snap_reach.insert(geometry.header.snap_reach());
        world.grid.admit(cell, &geometry.bounds);
        self.moved.push(geometry);
        self.disturbed_tiles.push(place.slot);
        self.relisted_places.push(TilePlace { cell, layer });
        let reference = TileRef::new(place.salt, place.slot);
        self.note_gates(gates.pairs().map(|(at, gate)| (reference.poly(at), gate)), true);
        Ok(reference)
    }

    fn note_gates(&mut self, members: impl IntoIterator<Item = (PolyRef, u64)>, is_added: bool) {
        let changes = members.into_iter().map(|(poly, gate)| Membership { gate, poly, is_added });
        self.memberships.extend(changes);
    }

    pub(crate) fn remove_tile(&mut self, reference: TileRef) -> Result<Arc<MeshTile>> {
        let tile = self.world.tile(reference).inspect(|tile| self.world.prefetch_for_removal(tile));
        let slot = tile.map(|tile| tile.reference.slot());
        let tile = slot.and_then(|slot| self.world.tiles.remove(slot));
        let tile = tile.ok_or_else(|| stale("tile", reference))?;
        let data = &tile.data;
        *self.world.raycast_caches.get_mut(reference.slot() as usize) = None;
        let TilePlace { cell, layer } = TilePlace::of(data.header());
        self.world.columns.remove(vec![(cell, (Reverse(layer), reference.slot()))]);
        self.world.thin_walled_tiles -= u32::from(data.geometry.has_thin_walls);
        self.world.snap_reach.remove(data.header().snap_reach());
        self.has_stray_tile_gone |= self.world.grid.overhang_of(cell, &data.geometry.bounds) > 1.0;
        data.tags.iter().for_each(|&tag| self.world.count(tag, -1));
        self.moved.push(data.geometry.clone());
        self.note_gates(data.gates.pairs().map(|(at, gate)| (reference.poly(at), gate)), false);
        Ok(tile)
    }

    pub(crate) fn add_connection(
        &mut self,
        connection: OffMeshConnection,
        wanted: Option<PolyRef>,
        origin: Option<Origin>,
    ) -> Result<PolyRef> {
        connection.validate()?;
        let world = &mut *self.world;
        let wanted = wanted.map(|poly| (poly.index() as u32, poly.salt()));
        let mut reference = PolyRef::NULL;
        let is_locked = world.gates.lock(connection.gate.as_slice());
        let place = world.connections.insert(wanted, 1, &mut world.node_count, |place| {
            let live = LiveConnection::new(place, connection, origin, is_locked);
            self.added.push(&live, &world.grid);
            reference = live.reference;
            live
        })?;
        world.count(Tag::new(connection.flags, connection.area), 1);
        world.cheapest_connection.insert(Reverse(connection.cost));
        self.disturbed_connections.push(place.slot);
        self.relisted_places.extend(origin.map(|origin| origin.place));
        self.note_gates(connection.gate.map(|gate| (reference, gate)), true);
        Ok(reference)
    }

    pub(crate) fn remove_connection(&mut self, reference: PolyRef) -> Result<OffMeshConnection> {
        let (world, slot) = (&mut *self.world, reference.index() as u32);
        let is_present = world.connection(reference).is_some();
        let live = is_present.then(|| world.connections.remove(slot)).flatten();
        let live = live.ok_or_else(|| stale("connection", reference))?;
        self.removed.push(&live, &world.grid);
        self.relisted_places.extend(live.origin.map(|origin| origin.place));
        world.count(live.tag(), -1);
        world.inner_connections -= u32::from(live.has_inner_piece());
        world.cheapest_connection.remove(Reverse(live.connection.cost));
        self.tiles_under_connections.extend(tiles_under(&live));
        self.note_gates(live.connection.gate.map(|gate| (live.reference, gate)), false);
        Ok(live.connection)
    }

    fn finish(mut self) -> Result<Relinking> {
        let listed = take(&mut self.listed_connections);
        if !listed.is_empty() {
            self.renew_tile_connections(listed)?;
        }
        self.update_indexes();
        self.disturb_surroundings();
        self.ground_connections()?;
        let changed = distinct(self.moved.iter().map(|geometry| geometry.header.cell()).collect());
        let under_connections = distinct(self.tiles_under_connections);
        self.disturbed_tiles.extend(&under_connections);
        Relinking::of(self.world, &distinct(self.disturbed_tiles), &changed, &under_connections)
    }

    /// Whatever was widened for a tile or a connection narrows again when that goes.
    fn update_indexes(&mut self) {
        let world = &mut *self.world;
        world.connection_index.remove(take(&mut self.removed));
        world.connection_index.insert(take(&mut self.added));
        let costs = world.connections.iter().map(|live| Reverse(live.connection.cost));
        world.cheapest_connection.refresh(costs);
        world.snap_reach.refresh(world.tiles.iter().map(|tile| tile.header().snap_reach()));
        if self.has_stray_tile_gone {
            world.grid = Grid::new(&world.params);
            for tile in world.tiles.iter() {
                world.grid.admit(tile.header().cell(), &tile.geometry().bounds);
            }
        }
        for place in distinct(take(&mut self.relisted_places)) {
            let connections = world.connections_of_tile(place);
            let tile = world.column(place.cell).find(|tile| tile.header().layer == place.layer);
            let outdated = tile.filter(|tile| tile.data.connections != connections);
            if let Some(slot) = outdated.map(|tile| tile.reference.slot())
                && let Some(tile) = world.tiles.get_mut(slot)
            {
                tile.data.connections = connections;
            }
        }
    }

    fn disturb_surroundings(&mut self) {
        // In a mesh that was empty, everything is new and the connections are all listed already.
        if self.was_empty {
            return;
        }
        let (world, mut beside) = (&*self.world, Vec::with_capacity(8));
        self.moved.sort_unstable_by_key(|geometry| geometry.header.cell());
        for moved in self.moved.chunk_by(|a, b| a.header.cell() == b.header.cell()) {
            world.prefetch_tiles_beside(moved[0].header.cell());
            world.list_linked_tiles_around(moved[0].header.cell(), &mut beside);
            world.prefetch_for_relinking(&beside);
            for &(side, other) in &beside {
                if moved.iter().any(|geometry| connect::touch(geometry, other.geometry(), side)) {
                    self.disturbed_tiles.push(other.reference.slot());
                }
            }
            for geometry in moved {
                let near = world.connections_near(&geometry.bounds, &geometry.header);
                self.disturbed_connections.extend(near);
            }
        }
    }

    fn ground_connections(&mut self) -> Result<()> {
        for slot in distinct(take(&mut self.disturbed_connections)) {
            let Some(old) = self.world.connections.get(slot) else { continue };
            let mut new = old.grounded(self.world);
            let has_same_links = old.pieces().zip(new.pieces()).all(|(a, b)| a.links == b.links);
            if new.stands_like(old) && has_same_links {
                continue;
            }
            self.tiles_under_connections.extend(tiles_under(old).chain(tiles_under(&new)));
            let [was_inner, is_inner] = [old, &new].map(|live| u32::from(live.has_inner_piece()));
            let World { connections, inner_connections, node_count, .. } = &mut *self.world;
            *inner_connections = *inner_connections - was_inner + is_inner;
            connections.replace(slot, new.pieces().count(), node_count, |first_node| {
                new.number_nodes(first_node);
                new
            })?;
        }
        Ok(())
    }
}

impl World {
    /// The tiles from before this edit that a tile in `cell` may meet, each with that tile's side.
    fn list_linked_tiles_around<'a>(&'a self, cell: Cell, tiles: &mut Vec<(Side, &'a MeshTile)>) {
        tiles.clear();
        for side in Side::STRAIGHT {
            let Some(beyond) = side.of(cell) else { continue };
            self.column(beyond).for_each(|tile| tiles.push((side, tile)));
        }
        for layer in self.column(cell).filter(|layer| layer.is_linked()) {
            tiles.extend(Side::STRAIGHT.map(|side| (side, layer)));
        }
        tiles.retain(|(_, tile)| tile.is_linked());
    }

    /// Counts a polygon with this tag in or out.
    pub(super) fn count(&mut self, tag: Tag, change: i32) {
        let count = &mut self.area_counts[usize::from(tag.area)];
        *count = count.saturating_add_signed(change);
        self.areas_in_use =
            self.areas_in_use & !(1 << tag.area) | u64::from(*count > 0) << tag.area;
    }
}

/// Their slots, some more than once.
fn tiles_under(live: &LiveConnection) -> impl Iterator<Item = u32> {
    live.pieces().flat_map(|piece| piece.footings).flatten().map(|(poly, _)| poly.slot())
}

fn distinct<T: Ord>(mut slots: Vec<T>) -> Vec<T> {
    slots.sort_unstable();
    slots.dedup();
    slots
}
