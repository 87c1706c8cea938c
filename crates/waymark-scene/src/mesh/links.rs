//! The links of a profile's bounds in, one off-mesh connection for each out.
//!
//! A link between two bounds is in both artifacts. The copy that came last counts, and the connection
//! stays until the last copy goes.

use std::collections::{BTreeMap, BTreeSet};

use waymark::{NavMesh, OffMeshConnection, PolyFlags, PolyRef};

use crate::artifact::BakedLink;
use crate::{Link, Result};

#[derive(Default)]
pub(super) struct Links {
    by_id: BTreeMap<String, Named>,
    /// The numbers below `by_id.len() + free_numbers.len()` that no id has.
    free_numbers: BTreeSet<u32>,
}

/// The links with one id. Two scenes may well both have a `ladder`, so there can be several.
struct Named {
    /// What the mesh knows them by.
    number: u32,
    /// Each bounds that has one, with its copy. The latest is last.
    copies: Vec<(String, Link)>,
    /// Those that are in the mesh.
    connections: Vec<(Link, PolyRef)>,
}

impl Links {
    /// Gives a bounds the links `new` in the place of `old`. Both are in the order of their ids.
    pub(super) fn exchange(
        &mut self,
        mesh: &mut NavMesh,
        bounds: &str,
        old: &[BakedLink],
        new: &[BakedLink],
    ) -> Result<()> {
        let mut changed = BTreeSet::new();
        for link in only_in(old, new) {
            if let Some(named) = self.by_id.get_mut(&link.id) {
                named.copies.retain(|(owner, _)| owner != bounds);
                changed.insert(link.id.as_str());
            }
        }
        for link in only_in(new, old) {
            let count = self.by_id.len() as u32;
            let named = self.by_id.entry(link.id.clone()).or_insert_with(|| {
                let number = self.free_numbers.pop_first().unwrap_or(count);
                mesh.set_connection_name(number, &link.id);
                Named { number, copies: Vec::new(), connections: Vec::new() }
            });
            named.copies.push((bounds.into(), link.link()));
            changed.insert(link.id.as_str());
        }
        self.update_mesh(mesh, changed)
    }

    pub(super) fn with_id(&self, id: &str) -> &[(String, Link)] {
        self.by_id.get(id).map_or(&[], |named| &named.copies)
    }

    /// Each connection with this id, and the flags that it should have.
    pub(super) fn flags(
        &self,
        id: &str,
        is_open: impl Fn(&Link) -> bool,
    ) -> impl Iterator<Item = (PolyRef, PolyFlags)> {
        let connections = self.by_id.get(id).into_iter().flat_map(|named| &named.connections);
        connections.map(move |(link, connection)| (*connection, flags(is_open(link))))
    }

    /// All at once, so that each tile is relinked once.
    fn update_mesh(&mut self, mesh: &mut NavMesh, ids: BTreeSet<&str>) -> Result<()> {
        let (mut outdated, mut missing) = (Vec::new(), Vec::new());
        for id in ids {
            let Some(named) = self.by_id.get_mut(id) else { continue };
            let mut wanted = named.copies_that_count();
            let gone = named.connections.extract_if(.., |(link, _)| !wanted.contains(link));
            outdated.extend(gone.map(|(_, connection)| connection));
            wanted.retain(|link| named.connections.iter().all(|(present, _)| present != link));
            missing.extend(wanted.into_iter().map(|link| (named.number, link)));
            if named.copies.is_empty() {
                mesh.remove_connection_name(named.number);
                self.free_numbers.insert(named.number);
                self.by_id.remove(id);
            }
        }
        mesh.remove_off_mesh_connections(outdated)?;
        let connections = missing.iter().map(|(number, link)| connection(*number, link));
        let added = mesh.add_off_mesh_connections(connections)?;
        for ((_, link), connection) in missing.into_iter().zip(added) {
            if let Some(named) = self.by_id.get_mut(&link.id) {
                named.connections.push((link, connection));
            }
        }
        Ok(())
    }
}

impl Named {
    /// The latest for each pair of ends.
    fn copies_that_count(&self) -> Vec<Link> {
        let ends = |link: &Link| [link.start, link.end].map(|end| end.to_array().map(f32::to_bits));
        let by_ends: BTreeMap<_, _> =
            self.copies.iter().map(|(_, link)| (ends(link), link)).collect();
        by_ends.into_values().cloned().collect()
    }
}

fn only_in<'a>(
    these: &'a [BakedLink],
    others: &'a [BakedLink],
) -> impl Iterator<Item = &'a BakedLink> {
    these.iter().filter(|link| {
        let same_id = others.binary_search_by(|other| other.id.cmp(&link.id));
        !same_id.is_ok_and(|index| others[index] == **link)
    })
}

fn connection(number: u32, link: &Link) -> OffMeshConnection {
    OffMeshConnection {
        id: number,
        // The agent's own reach is all that it gets.
        radius: 0.0,
        bidirectional: link.bidirectional,
        cost: link.cost,
        flags: flags(link.enabled),
        ..OffMeshConnection::new(link.start, link.end)
    }
}

fn flags(enabled: bool) -> PolyFlags {
    if enabled { PolyFlags::WALK } else { PolyFlags::WALK | PolyFlags::DISABLED }
}
