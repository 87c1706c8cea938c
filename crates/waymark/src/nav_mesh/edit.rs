//! A batch of changes that takes effect whole or not at all.
//!
//! It works on a [`Draft`] of the world, and notes what it disturbs. At the end the disturbed
//! connections find their ground again, and each disturbed tile is relinked once.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::cell_map::Cell;
use super::draft::Draft;
use super::{FloorPlan, LiveConnection, World, connect, stale};
use crate::flags::Tag;
use crate::prefetch::{prefetch, prefetch_small};
use crate::tile::{Side, TileGeometry};
use crate::{
    DetourError, MeshTile, NavMesh, OffMeshConnection, PolyRef, Result, TileData, TileRef, check,
};

/// Every layer of a cell is compared with every other.
const MAX_LAYERS: usize = 256;

pub(crate) struct Edit<'a> {
    world: &'a mut World,
    was_empty: bool,
    /// The slots of the connections that this edit has added.
    new_connections: BTreeSet<u32>,
    disturbed_tiles: Vec<u32>,
    disturbed_connections: Vec<u32>,
    /// The tiles that came or went, by which the two lists above are completed.
    moved: Vec<Arc<TileGeometry>>,
    removed_cheap_connection: bool,
}

impl NavMesh {
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        let mut draft = Draft::of(self);
        let world = draft.world();
        let mut edit = Edit {
            was_empty: world.tiles.len() == 0 && world.connections.len() == 0,
            world,
            new_connections: BTreeSet::new(),
            disturbed_tiles: Vec::new(),
            disturbed_connections: Vec::new(),
            moved: Vec::new(),
            removed_cheap_connection: false,
        };
        let outcome = change(&mut edit)?;
        edit.finish()?;
        draft.keep();
        Ok(outcome)
    }
}

impl Edit<'_> {
    pub(crate) fn world(&self) -> &World {
        self.world
    }

    pub(crate) fn add_tile(
        &mut self,
        mut data: TileData,
        wanted: Option<TileRef>,
    ) -> Result<TileRef> {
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
        let connections = core::mem::take(&mut data.connections);
        let wanted = wanted.map(|tile| (tile.slot(), tile.salt()));
        let place =
            world.tiles.insert(wanted, data.poly_count(), &mut world.node_count, |place| {
                MeshTile::new(place, data)
            })?;
        world.columns.insert(cell, (Reverse(layer), place.slot));
        world.grid.admit(cell, &geometry.bounds);
        self.moved.push(geometry);
        self.disturbed_tiles.push(place.slot);
        for connection in connections {
            self.adopt_connection(connection)?;
        }
        Ok(TileRef::new(place.salt, place.slot))
    }

    pub(crate) fn remove_tile(&mut self, reference: TileRef) -> Result<TileData> {
        let data = self.world.tile(reference).ok_or_else(|| stale("tile", reference))?.data.clone();
        self.world.tiles.remove(reference.slot());
        *self.world.plans.get_mut(reference.slot() as usize) = None;
        self.world
            .columns
            .remove(data.header().cell(), (Reverse(data.header().layer), reference.slot()));
        data.tags.iter().for_each(|&tag| self.world.count(tag, -1));
        self.moved.push(data.geometry.clone());
        Ok(data)
    }

    /// Adds a connection unless the mesh had it before, as when a tile streams in a second time.
    fn adopt_connection(&mut self, connection: OffMeshConnection) -> Result<()> {
        let cell = self.world.grid.cell(connection.start);
        let identity = |c: &OffMeshConnection| (c.id, c.start, c.end, c.bidirectional);
        let known = |live: &LiveConnection| identity(&live.connection) == identity(&connection);
        let is_known = |slot| {
            !self.new_connections.contains(&slot)
                && self.world.connections.get(slot).is_some_and(known)
        };
        if !self.was_empty && self.world.connection_ends.at(cell).any(is_known) {
            return Ok(());
        }
        self.add_connection(connection, None).map(drop)
    }

    pub(crate) fn add_connection(
        &mut self,
        connection: OffMeshConnection,
        wanted: Option<PolyRef>,
    ) -> Result<PolyRef> {
        connection.validate()?;
        let world = &mut *self.world;
        let wanted = wanted.map(|poly| (poly.index() as u32, poly.salt()));
        let mut reference = PolyRef::NULL;
        let place = world.connections.insert(wanted, 1, &mut world.node_count, |place| {
            let live = LiveConnection::new(place, connection);
            reference = live.reference;
            live
        })?;
        for end in [connection.start, connection.end] {
            world.connection_ends.insert(world.grid.cell(end), place.slot);
        }
        world.count(Tag { flags: connection.flags, area: connection.area }, 1);
        world.widest_connection = world.widest_connection.max(connection.radius);
        world.cheapest_connection = world.cheapest_connection.min(connection.cost);
        self.disturbed_connections.push(place.slot);
        self.new_connections.insert(place.slot);
        Ok(reference)
    }

    pub(crate) fn remove_connection(&mut self, reference: PolyRef) -> Result<OffMeshConnection> {
        let (world, slot) = (&mut *self.world, reference.index() as u32);
        let live =
            world.connection(reference).ok_or_else(|| stale("connection", reference))?.clone();
        world.connections.remove(slot);
        for end in [live.connection.start, live.connection.end] {
            world.connection_ends.remove(world.grid.cell(end), slot);
        }
        world.count(live.tag(), -1);
        self.removed_cheap_connection |= live.connection.cost < 1.0;
        self.disturbed_tiles.extend(live.footings.iter().flatten().map(|(poly, _)| poly.slot()));
        Ok(live.connection)
    }

    fn finish(mut self) -> Result<()> {
        self.disturb_surroundings();
        self.ground_connections();
        let changed = distinct(self.moved.iter().map(|geometry| geometry.header.cell()).collect());
        for slot in distinct(self.disturbed_tiles) {
            let Some(tile) = self.world.tiles.get(slot) else { continue };
            let (links, heads) = connect::links_of(self.world, tile, &changed)?;
            let tile = tile.relinked(links.into(), heads.into());
            let plan = self.world.plans.get_mut(slot as usize);
            *plan = Some(FloorPlan::new(&tile, plan.as_ref()));
            self.world.tiles.set(slot, tile);
        }
        if self.removed_cheap_connection {
            let costs = self.world.connections.iter().map(|live| live.connection.cost);
            self.world.cheapest_connection = costs.fold(1.0, f32::min);
        }
        Ok(())
    }

    fn disturb_surroundings(&mut self) {
        // In a mesh that was empty, everything is new and the connections are all listed already.
        if self.was_empty {
            return;
        }
        for geometry in &self.moved {
            let cell = geometry.header.cell();
            self.world.prefetch_neighbors(cell);
            for side in
                Side::STRAIGHT.into_iter().filter(|&side| !geometry.border_on(side).is_empty())
            {
                let near = side
                    .of(cell)
                    .into_iter()
                    .chain([cell])
                    .flat_map(|cell| self.world.column(cell));
                for other in near {
                    // A tile that is replaced comes up twice, and mostly touches the same others.
                    let slot = other.reference.slot();
                    let is_listed = self.disturbed_tiles.iter().rev().take(16).any(|&s| s == slot);
                    if !is_listed && connect::touch(geometry, other.geometry(), side) {
                        self.disturbed_tiles.push(slot);
                    }
                }
            }
            self.disturbed_connections.extend(self.world.connections_near(&geometry.bounds));
        }
    }

    fn ground_connections(&mut self) {
        for slot in distinct(core::mem::take(&mut self.disturbed_connections)) {
            let Some(old) = self.world.connections.get(slot) else { continue };
            let new = old.grounded(self.world);
            if (new.footings, &new.links) == (old.footings, &old.links) {
                continue;
            }
            let footings = old.footings.iter().chain(&new.footings).flatten();
            self.disturbed_tiles.extend(footings.map(|(poly, _)| poly.slot()));
            if let Some(live) = self.world.connections.get_mut(slot) {
                *live = new;
            }
        }
    }
}

impl World {
    /// Starts loading what relinking the tiles beside a cell reads, so that it waits once.
    fn prefetch_neighbors(&self, cell: Cell) {
        let cells = Side::STRAIGHT.into_iter().filter_map(|side| side.of(cell));
        let tiles = cells.flat_map(|cell| self.column(cell));
        tiles.clone().for_each(|tile| prefetch(Some(&tile.geometry().border)));
        for tile in tiles {
            prefetch_small(&tile.geometry().border);
            prefetch_small(&tile.heads);
            prefetch_small(&tile.links);
            self.plan(tile.reference.slot())
                .into_iter()
                .for_each(|plan| prefetch_small(&plan.faces));
        }
    }

    /// Counts a polygon with this tag in or out.
    pub(super) fn count(&mut self, tag: Tag, change: i32) {
        let count = &mut self.area_counts[usize::from(tag.area)];
        *count = count.saturating_add_signed(change);
        self.areas_in_use =
            self.areas_in_use & !(1 << tag.area) | u64::from(*count > 0) << tag.area;
    }
}

fn distinct<T: Ord>(mut slots: Vec<T>) -> Vec<T> {
    slots.sort_unstable();
    slots.dedup();
    slots
}
