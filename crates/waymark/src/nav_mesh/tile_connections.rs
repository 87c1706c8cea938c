//! The off-mesh connections that come inside tiles.
//!
//! They pass to the mesh, and each remembers the place of its tile. They stay while that place is
//! empty, so streaming costs them nothing. The next tile there says which of them still exist.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::cell_map::Cell;
use super::edit::Edit;
use super::{LiveConnection, World};
use crate::flags::Tag;
use crate::{OffMeshConnection, PolyRef, Result, TileHeader};

/// Where in the grid a tile is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TilePlace {
    pub cell: Cell,
    pub layer: i32,
}

impl TilePlace {
    pub(super) fn of(header: &TileHeader) -> Self {
        Self { cell: header.cell(), layer: header.layer }
    }
}

/// The tile that a connection came with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    pub place: TilePlace,
    /// The connection's flags and area there. The game may have set others since, which last for
    /// as long as the tile comes back with these.
    pub tag: Tag,
}

impl LiveConnection {
    fn as_its_tile_had_it(&self) -> OffMeshConnection {
        let Tag { flags, area, .. } = self.origin.map_or(self.tag(), |origin| origin.tag);
        OffMeshConnection { flags, area, ..self.connection }
    }
}

impl World {
    pub(super) fn connections_of_tile(&self, place: TilePlace) -> Vec<OffMeshConnection> {
        self.brought_by(place).map(LiveConnection::as_its_tile_had_it).collect()
    }

    fn brought_by(&self, place: TilePlace) -> impl Iterator<Item = &LiveConnection> {
        self.connection_index.brought_by(place).filter_map(|slot| self.connections.get(slot))
    }
}

impl Edit<'_> {
    /// Makes the connections of each place those that are listed for it last.
    pub(super) fn renew_tile_connections(
        &mut self,
        mut lists: Vec<(TilePlace, Vec<OffMeshConnection>)>,
    ) -> Result<()> {
        let mut seen = BTreeSet::new();
        lists.reverse();
        lists.retain(|(place, _)| seen.insert(*place));
        lists.reverse();
        for (place, listed) in &mut lists {
            for outdated in self.strike_unchanged(*place, listed) {
                self.remove_connection(outdated)?;
            }
        }
        let known = self.identities_near(lists.iter().flat_map(|(_, listed)| listed));
        for (place, listed) in lists {
            for connection in listed.into_iter().filter(|new| !known.contains(&new.identity())) {
                let tag = Tag::new(connection.flags, connection.area);
                self.add_connection(connection, None, Some(Origin { place, tag }))?;
            }
        }
        Ok(())
    }

    /// Takes what the place has already out of `listed`, and returns the rest of what it has.
    fn strike_unchanged(
        &self,
        place: TilePlace,
        listed: &mut Vec<OffMeshConnection>,
    ) -> Vec<PolyRef> {
        let key = |c: &OffMeshConnection| {
            let sizes = [c.radius, c.cost].map(f32::to_bits);
            (c.identity(), sizes, c.flags.bits(), c.area, c.gate, c.capacity, c.arc_bits())
        };
        let mut present = BTreeMap::<_, Vec<_>>::new();
        for live in self.world().brought_by(place) {
            present.entry(key(&live.as_its_tile_had_it())).or_default().push(live.reference);
        }
        listed.retain(|new| present.get_mut(&key(new)).and_then(Vec::pop).is_none());
        present.into_values().flatten().collect()
    }

    /// Of the mesh's connections, at least those that start where one of these does. A tile may
    /// list one that the caller or another tile has added, and must not double it.
    fn identities_near<'c>(
        &self,
        connections: impl Iterator<Item = &'c OffMeshConnection>,
    ) -> BTreeSet<crate::off_mesh::Identity> {
        let world = self.world();
        let cells: BTreeSet<Cell> = connections.map(|new| world.grid.cell(new.start)).collect();
        let slots = cells.into_iter().flat_map(|cell| world.connection_index.touching([cell; 2]));
        slots.filter_map(|slot| Some(world.connections.get(slot)?.connection.identity())).collect()
    }
}
