//! The links of a profile's bounds and items in, one off-mesh connection for each out.
//!
//! A link between two bounds is in both artifacts. The copy that came last counts, and the connection
//! stays until the last copy goes.

use std::collections::{BTreeMap, BTreeSet};

use waymark::{NavMesh, OffMeshConnection, PolyFlags, PolyRef};

use super::gates::Gate;
use crate::artifact::BakedLink;
use crate::{ItemId, Link, Result, SceneError};

/// A mesh holds no more connections than this.
const MAX_NUMBER: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct Links {
    by_id: BTreeMap<String, Named>,
    /// The numbers below `by_id.len() + free_numbers.len()` that no id has.
    free_numbers: BTreeSet<u32>,
}

/// Who has brought a link into the mesh.
#[derive(Clone, PartialEq)]
pub(crate) enum Owner {
    Bounds(String),
    Item(ItemId),
}

/// The links with one id. Two scenes may well both have a `ladder`, so there can be several.
#[derive(Default)]
struct Named {
    /// What the mesh knows them by.
    number: u32,
    /// Each owner that has one, with its copy. The latest is last.
    copies: Vec<(Owner, Link)>,
    /// Those that are in the mesh.
    connections: Vec<Connection>,
}

struct Connection {
    wanted: Wanted,
    handle: PolyRef,
    is_open: bool,
}

/// A link that gets a connection. Which of the bounds that share it has brought it makes no difference.
#[derive(Clone, PartialEq)]
pub(crate) struct Wanted {
    pub(crate) item: Option<ItemId>,
    pub(crate) link: Link,
}

impl Links {
    /// No links, but these ids get these numbers when they come.
    pub(super) fn reserved_for(mesh: &mut NavMesh, numbers: &[(String, u32)]) -> Result<Self> {
        let limit = numbers.iter().map(|(_, number)| number.saturating_add(1)).max().unwrap_or(0);
        let mut links = Self::default();
        links.free_numbers.extend(0..limit.min(MAX_NUMBER));
        for &(ref id, number) in numbers {
            let twin = links.by_id.insert(id.clone(), Named { number, ..Named::default() });
            if twin.is_some() || !links.free_numbers.remove(&number) {
                return Err(SceneError::invalid(format_args!("link {id:?}"), "has a wrong number"));
            }
            mesh.set_connection_name(number, id);
        }
        Ok(links)
    }

    pub(super) fn reservations(&self) -> Vec<(String, u32)> {
        self.by_id.iter().map(|(id, named)| (id.clone(), named.number)).collect()
    }

    /// An owner's links with one id go together.
    pub(super) fn exchange(
        &mut self,
        mesh: &mut NavMesh,
        owner: &Owner,
        gone: impl IntoIterator<Item = Link>,
        come: impl IntoIterator<Item = Link>,
    ) -> Result<()> {
        let mut changed = BTreeSet::new();
        for link in gone {
            if let Some(named) = self.by_id.get_mut(&link.id) {
                named.copies.retain(|(other, _)| other != owner);
                changed.insert(link.id);
            }
        }
        for link in come {
            let count = self.by_id.len() as u32;
            let named = self.by_id.entry(link.id.clone()).or_insert_with(|| {
                let number = self.free_numbers.pop_first().unwrap_or(count);
                mesh.set_connection_name(number, &link.id);
                Named { number, ..Named::default() }
            });
            changed.insert(link.id.clone());
            named.copies.push((owner.clone(), link));
        }
        self.update_mesh(mesh, changed)
    }

    pub(super) fn with_id(&self, id: &str) -> &[(Owner, Link)] {
        self.by_id.get(id).map_or(&[], |named| &named.copies)
    }

    /// Opens and closes the connections with this id.
    pub(super) fn open(
        &mut self,
        mesh: &mut NavMesh,
        id: &str,
        is_open: impl Fn(&Wanted) -> bool,
    ) -> Result<()> {
        for one in self.by_id.get_mut(id).into_iter().flat_map(|named| &mut named.connections) {
            if one.is_open != is_open(&one.wanted) {
                one.is_open = !one.is_open;
                mesh.set_poly_flags(one.handle, flags(one.is_open))?;
            }
        }
        Ok(())
    }

    /// Looks its connections up again, after the mesh has given them other handles.
    pub(super) fn renew_handles(&mut self, mesh: &NavMesh) {
        let present = mesh.off_mesh_connections();
        let handles: BTreeMap<_, _> =
            present.map(|(handle, one)| ((one.id, bits(one)), handle)).collect();
        for named in self.by_id.values_mut() {
            for Connection { wanted: Wanted { link, .. }, handle, .. } in &mut named.connections {
                let found = handles.get(&(named.number, bits(&link.bare_connection())));
                *handle = found.copied().unwrap_or(*handle);
            }
        }
    }

    /// All at once, so that each tile is relinked once.
    fn update_mesh(&mut self, mesh: &mut NavMesh, ids: BTreeSet<String>) -> Result<()> {
        let (mut outdated, mut missing) = (Vec::new(), Vec::new());
        for id in ids {
            let Some(named) = self.by_id.get_mut(&id) else { continue };
            let mut wanted = named.copies_that_count();
            let gone = named.connections.extract_if(.., |one| !wanted.contains(&one.wanted));
            outdated.extend(gone.map(|one| one.handle));
            wanted.retain(|link| named.connections.iter().all(|one| one.wanted != *link));
            missing.extend(wanted.into_iter().map(|link| (named.number, link)));
            if named.copies.is_empty() {
                mesh.remove_connection_name(named.number);
                self.free_numbers.insert(named.number);
                self.by_id.remove(&id);
            }
        }
        mesh.remove_off_mesh_connections(outdated)?;
        let connections = missing.iter().map(|(number, wanted)| wanted.connection(*number));
        let added = mesh.add_off_mesh_connections(connections)?;
        for ((_, wanted), handle) in missing.into_iter().zip(added) {
            if let Some(named) = self.by_id.get_mut(&wanted.link.id) {
                named.connections.push(Connection { is_open: wanted.link.enabled, wanted, handle });
            }
        }
        Ok(())
    }
}

impl Named {
    /// The latest for each pair of ends. An item's wins over that of a bounds.
    fn copies_that_count(&self) -> Vec<Wanted> {
        let wanted = |(owner, link): &(Owner, Link)| Wanted {
            item: if let Owner::Item(item) = *owner { Some(item) } else { None },
            link: link.clone(),
        };
        let mut copies: Vec<_> = self.copies.iter().map(wanted).collect();
        copies.sort_by_key(|copy| copy.item);
        let by_ends = copies.into_iter().map(|copy| (bits(&copy.link.bare_connection()), copy));
        by_ends.collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

impl Wanted {
    fn connection(&self, number: u32) -> OffMeshConnection {
        let Self { item, link } = self;
        let connection = OffMeshConnection {
            id: number,
            // The agent's own reach is all that it gets.
            radius: 0.0,
            bidirectional: link.bidirectional,
            cost: link.cost,
            capacity: link.capacity,
            flags: flags(link.enabled),
            ..link.bare_connection()
        };
        let Some(key) = &link.key else { return connection };
        let gate = item.map_or_else(|| Gate::new(&*link.id, key), |item| Gate::new(item, key));
        connection.with_gate(gate.number())
    }
}

/// Both are in the order of their ids.
pub(super) fn only_in(these: &[BakedLink], others: &[BakedLink]) -> Vec<Link> {
    let is_missing = |link: &&BakedLink| {
        let same_id = others.binary_search_by(|other| other.id.cmp(&link.id));
        !same_id.is_ok_and(|index| others[index] == **link)
    };
    these.iter().filter(is_missing).map(BakedLink::link).collect()
}

fn bits(connection: &OffMeshConnection) -> [[u32; 3]; 2] {
    [connection.start, connection.end].map(|end| end.to_array().map(f32::to_bits))
}

fn flags(enabled: bool) -> PolyFlags {
    if enabled { PolyFlags::WALK } else { PolyFlags::WALK | PolyFlags::DISABLED }
}
