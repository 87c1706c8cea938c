//! Groups polygons into clusters, and keeps the groups in step with the mesh.
//!
//! The world is cut into square blocks. A cluster is a connected piece of the polygons whose centres
//! lie in one block and that pass the filter; an off-mesh connection is a cluster of its own. An
//! update compares two snapshots and redoes only the blocks in which something differs. Clones share
//! all the rest, so an update costs the same in any size of world.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::math::floor;

use crate::bounds::Bounds;
use crate::nav_mesh::{CellMap, SharedTable, World};
use crate::{MeshTile, Poly, PolyFilter, PolyRef, Vec3};

type Block = [i32; 2];

/// A connected group of nearby polygons.
#[derive(Debug, Clone)]
pub struct Cluster {
    pub(super) id: u32,
    pub(super) polys: Vec<PolyRef>,
    pub(super) bounds: Bounds,
    pub(super) portals: Vec<Portal>,
    /// For each polygon and then each portal, the way to that portal. Only a pathfinder fills it.
    pub(super) ways: Vec<Way>,
    /// A bit for each area id whose cost those depend on.
    pub(super) areas: u64,
}

/// The way out of one cluster into another: of all their shared edges, the most central.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Portal {
    /// Where it is.
    pub position: Vec3,
    /// The polygon before it.
    pub from: PolyRef,
    /// The polygon behind it.
    pub to: PolyRef,
    /// The [`id`](Cluster::id) of the cluster behind it.
    pub cluster: u32,
    /// The place of `to` in that cluster.
    pub(super) entry: u32,
}

/// Where to leave a polygon for a portal, and the cost from there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Way {
    pub exit: Vec3,
    pub cost: f32,
}

/// A polygon's cluster, and its place among that cluster's polygons.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClusterIndex {
    pub cluster: u32,
    pub place: u32,
}

impl Cluster {
    /// Its number, which an update may give to another.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its polygons.
    pub fn polys(&self) -> &[PolyRef] {
        &self.polys
    }

    /// The minimum and maximum of their corners.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.bounds.min, self.bounds.max)
    }

    /// One way out for each cluster that can be entered from it.
    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }
}

/// What an id that is not in use stands for.
static VACANT: Cluster = Cluster {
    id: u32::MAX,
    polys: Vec::new(),
    bounds: Bounds::EMPTY,
    portals: Vec::new(),
    ways: Vec::new(),
    areas: 0,
};

#[derive(Clone)]
pub(super) struct Clusters {
    size: f32,
    by_id: SharedTable<Option<Arc<Cluster>>>,
    /// Every id is below this.
    pub id_limit: u32,
    vacant: BTreeSet<u32>,
    blocks: CellMap<u32>,
    /// By node number.
    indices: SharedTable<Option<ClusterIndex>>,
}

/// The ids of the clusters that an update has touched. One id can be dissolved and grown again.
#[derive(Default)]
pub(super) struct Changes {
    pub dissolved: Vec<u32>,
    pub grown: Vec<u32>,
    /// Those that stay, and have or had a portal to or from any of the others.
    pub beside: Vec<u32>,
}

impl Clusters {
    pub(super) fn new(size: f32) -> Self {
        let (by_id, vacant, indices) = Default::default();
        Self { size, by_id, id_limit: 0, vacant, blocks: CellMap::new(), indices }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> &Cluster {
        self.by_id.get(id as usize).and_then(Option::as_deref).unwrap_or(&VACANT)
    }

    pub(super) fn get_mut(&mut self, id: u32) -> Option<&mut Cluster> {
        self.by_id.get_mut(id as usize).as_mut().map(Arc::make_mut)
    }

    /// In the order of their ids.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Cluster> + Clone {
        self.by_id.iter().filter_map(Option::as_deref)
    }

    #[inline]
    pub(super) fn index_of(&self, node: u32) -> Option<ClusterIndex> {
        *self.indices.get(node as usize)?
    }

    fn block_of(&self, poly: Poly<'_>) -> Block {
        let center = poly.center();
        [center.x, center.z].map(|at| floor(at / self.size) as i32)
    }

    /// Goes from describing `old` to describing `new`.
    pub(super) fn update(&mut self, old: &World, new: &World, filter: &impl PolyFilter) -> Changes {
        let (gone, arrived) = changed_polys(old, new);
        let blocks: BTreeSet<Block> =
            gone.iter().chain(&arrived).map(|&poly| self.block_of(poly)).collect();
        let entries =
            blocks.iter().flat_map(|&block| self.blocks.at(block).map(move |id| (block, id)));
        let entries: Vec<(Block, u32)> = entries.collect();
        let dissolved: Vec<u32> = entries.iter().map(|&(_, id)| id).collect();
        let mut beside: BTreeSet<u32> =
            dissolved.iter().flat_map(|&id| self.neighbors(old, id)).collect();
        self.blocks.remove(entries);

        let gone: BTreeSet<PolyRef> = gone.iter().map(Poly::reference).collect();
        let mut loose = arrived;
        for &id in &dissolved {
            for &poly in
                self.by_id.get_mut(id as usize).take().iter().flat_map(|cluster| &cluster.polys)
            {
                if let Some(poly) = old.poly(poly) {
                    *self.indices.get_mut(poly.node() as usize) = None;
                }
                loose.extend(new.poly(poly).filter(|_| !gone.contains(&poly)));
            }
            beside.remove(&id);
            self.vacant.insert(id);
        }
        loose.sort_unstable_by_key(Poly::reference);
        let mut entries = Vec::new();
        for poly in loose {
            if self.index_of(poly.node()).is_none() && filter.passes(poly.info()) {
                entries.push((self.block_of(poly), self.grow(new, poly, filter)));
            }
        }
        let grown: Vec<u32> = entries.iter().map(|&(_, id)| id).collect();
        self.blocks.insert(entries);
        grown.iter().chain(&beside).for_each(|&id| self.find_portals(new, id));
        // A new connection that goes one way changes nothing in the cluster where it lands.
        beside.extend(
            grown.iter().flat_map(|&id| self.get(id).portals.iter().map(|portal| portal.cluster)),
        );
        grown.iter().for_each(|id| _ = beside.remove(id));
        Changes { dissolved, grown, beside: beside.into_iter().collect() }
    }

    /// All the clusters that have a portal to or from one, and perhaps a few more.
    fn neighbors(&self, world: &World, id: u32) -> Vec<u32> {
        let cluster = self.get(id);
        // Only off-mesh connections make portals that have none back.
        let (mut tiles, mut arriving) = (BTreeSet::new(), Vec::new());
        for &poly in cluster.polys.iter().filter(|_| world.connections.len() > 0) {
            if let Some(live) = world.connection(poly) {
                arriving.extend(
                    live.footings.iter().flatten().filter_map(|&(poly, _)| world.poly(poly)),
                );
            } else if let Some(tile) = world.tile(poly.tile()).filter(|_| tiles.insert(poly.slot()))
            {
                let near =
                    world.connections_near(&tile.geometry().bounds, tile.header()).into_iter();
                arriving.extend(
                    near.filter_map(|slot| world.connections.get(slot)).map(Poly::off_mesh),
                );
            }
        }
        let arriving = arriving.iter().filter_map(|poly| Some(self.index_of(poly.node())?.cluster));
        cluster.portals.iter().map(|portal| portal.cluster).chain(arriving).collect()
    }

    fn grow(&mut self, world: &World, seed: Poly<'_>, filter: &impl PolyFilter) -> u32 {
        let id = self.vacant.pop_first().unwrap_or(self.id_limit);
        self.id_limit = self.id_limit.max(id + 1);
        let (block, mut members) = (self.block_of(seed), alloc::vec![seed]);
        *self.indices.get_mut(seed.node() as usize) = Some(ClusterIndex { cluster: id, place: 0 });
        let mut next = 0;
        while let Some(&poly) = members.get(next) {
            for link in poly
                .links()
                .iter()
                .filter(|link| link.edge().is_some() && filter.passes(link.info()))
            {
                let unassigned =
                    world.poly(link.target).filter(|_| self.index_of(link.node()).is_none());
                if let Some(neighbor) =
                    unassigned.filter(|&neighbor| self.block_of(neighbor) == block)
                {
                    *self.indices.get_mut(link.node() as usize) =
                        Some(ClusterIndex { cluster: id, place: members.len() as u32 });
                    members.push(neighbor);
                }
            }
            next += 1;
        }
        let bounds = members
            .iter()
            .fold(Bounds::EMPTY, |all, poly| all.union(Bounds::of(poly.corners().iter().copied())));
        let polys = members.iter().map(Poly::reference).collect();
        let cluster =
            Cluster { id, polys, bounds, portals: Vec::new(), ways: Vec::new(), areas: 0 };
        *self.by_id.get_mut(id as usize) = Some(Arc::new(cluster));
        id
    }

    fn find_portals(&mut self, world: &World, id: u32) {
        let mut exits = Vec::new();
        for poly in self.get(id).polys.iter().filter_map(|&poly| world.poly(poly)) {
            let outward = poly.links().iter().filter_map(|link| {
                Some((link, self.index_of(link.node()).filter(|index| index.cluster != id)?))
            });
            exits.extend(outward.map(|(link, index)| Portal {
                position: link.midpoint,
                from: poly.reference(),
                to: link.target,
                cluster: index.cluster,
                entry: index.place,
            }));
        }
        exits.sort_by_key(|exit| exit.cluster);
        let most_central = |group: &[Portal]| {
            let middle = group.iter().map(|exit| exit.position).sum::<Vec3>() / group.len() as f32;
            group.iter().copied().min_by(|a, b| {
                a.position.distance_squared(middle).total_cmp(&b.position.distance_squared(middle))
            })
        };
        let portals =
            exits.chunk_by(|a, b| a.cluster == b.cluster).filter_map(most_central).collect();
        if let Some(cluster) = self.get_mut(id) {
            cluster.set_portals(portals);
        }
    }
}

impl Cluster {
    /// If the portals lie where the old ones did, the ways to them are kept. Otherwise those are
    /// dropped, to be measured again.
    fn set_portals(&mut self, portals: Vec<Portal>) {
        let column_of = |new: &Portal| {
            self.portals.iter().position(|old| (old.from, old.position) == (new.from, new.position))
        };
        let columns: Option<Vec<usize>> = portals.iter().map(column_of).collect();
        let rows = self.ways.chunks(self.portals.len().max(1));
        let kept = rows.flat_map(|row| columns.iter().flatten().map(|&column| row[column]));
        (self.ways, self.portals) = (kept.collect(), portals);
    }

    pub(super) fn is_measured(&self) -> bool {
        self.ways.len() == self.polys.len() * self.portals.len()
    }
}

/// The polygons of `old` and of `new` that the other lacks, or has with other flags, area or links.
fn changed_polys<'a>(old: &'a World, new: &'a World) -> (Vec<Poly<'a>>, Vec<Poly<'a>>) {
    let (mut gone, mut arrived) = (Vec::new(), Vec::new());
    let identity = |tile: &MeshTile| (tile.reference, tile.first_node);
    for [before, after] in old.tiles.differences(&new.tiles) {
        match before
            .zip(after)
            .filter(|(a, b)| identity(a) == identity(b) && a.has_same_geometry(b))
        {
            Some((before, after)) => {
                for (a, b) in before
                    .polys()
                    .zip(after.polys())
                    .filter(|(a, b)| a.tag() != b.tag() || a.links() != b.links())
                {
                    gone.push(a);
                    arrived.push(b);
                }
            }
            None => {
                gone.extend(before.into_iter().flat_map(MeshTile::polys));
                arrived.extend(after.into_iter().flat_map(MeshTile::polys));
            }
        }
    }
    for [before, after] in old.connections.differences(&new.connections) {
        gone.extend(before.map(Poly::off_mesh));
        arrived.extend(after.map(Poly::off_mesh));
    }
    (gone, arrived)
}
