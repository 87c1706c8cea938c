//! Groups polygons into clusters, and keeps the groups in step with the mesh.
//!
//! The world is cut into square blocks. A cluster is a connected piece of the polygons whose centres
//! lie in one block and that pass the filter; an off-mesh connection is a cluster of its own. An
//! update compares two snapshots and redoes only the blocks in which something differs.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use landmark_common::math::floor;

use crate::bounds::Bounds;
use crate::nav_mesh::World;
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
pub(super) struct Seat {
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

    fn vacant(id: u32) -> Self {
        Self { id, polys: Vec::new(), bounds: Bounds::EMPTY, portals: Vec::new(), ways: Vec::new() }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Clusters {
    size: f32,
    /// By id. A cluster without polygons is a vacant place.
    pub all: Vec<Cluster>,
    vacant: BTreeSet<u32>,
    blocks: BTreeMap<Block, Vec<u32>>,
    /// By node number.
    seats: Vec<Option<Seat>>,
}

impl Clusters {
    pub(super) fn new(size: f32) -> Self {
        Self {
            size,
            all: Vec::new(),
            vacant: BTreeSet::new(),
            blocks: BTreeMap::new(),
            seats: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn seat(&self, node: u32) -> Option<Seat> {
        *self.seats.get(node as usize)?
    }

    fn block_of(&self, poly: Poly<'_>) -> Block {
        let center = poly.center();
        [center.x, center.z].map(|at| floor(at / self.size) as i32)
    }

    /// Goes from describing `old` to describing `new`. Returns the clusters that have new portals.
    pub(super) fn update(
        &mut self,
        old: &World,
        new: &World,
        filter: &impl PolyFilter,
    ) -> Vec<u32> {
        let (gone, arrived) = changed_polys(old, new);
        let blocks: BTreeSet<Block> =
            gone.iter().chain(&arrived).map(|&poly| self.block_of(poly)).collect();
        let gone: BTreeSet<PolyRef> = gone.iter().map(Poly::reference).collect();
        let (mut loose, mut dissolved) = (arrived, BTreeSet::new());
        for id in blocks.iter().filter_map(|block| self.blocks.remove(block)).flatten() {
            for poly in core::mem::replace(&mut self.all[id as usize], Cluster::vacant(id)).polys {
                old.poly(poly).into_iter().for_each(|poly| self.seats[poly.node() as usize] = None);
                loose.extend(new.poly(poly).filter(|_| !gone.contains(&poly)));
            }
            dissolved.insert(id);
        }
        let leads_to_dissolved = |cluster: &&Cluster| {
            cluster.portals.iter().any(|portal| dissolved.contains(&portal.cluster))
        };
        let mut renewed: Vec<u32> =
            self.all.iter().filter(leads_to_dissolved).map(Cluster::id).collect();
        self.vacant.append(&mut dissolved);
        self.seats.resize(self.seats.len().max(new.node_count as usize), None);
        loose.sort_unstable_by_key(Poly::reference);
        for poly in loose {
            if self.seat(poly.node()).is_none() && filter.passes(poly.info()) {
                renewed.push(self.grow(new, poly, filter));
            }
        }
        renewed.iter().for_each(|&id| self.find_portals(new, id));
        renewed
    }

    fn grow(&mut self, world: &World, seed: Poly<'_>, filter: &impl PolyFilter) -> u32 {
        let id = self.vacant.pop_first().unwrap_or(self.all.len() as u32);
        let (block, mut members) = (self.block_of(seed), alloc::vec![seed]);
        self.seats[seed.node() as usize] = Some(Seat { cluster: id, place: 0 });
        let mut next = 0;
        while let Some(&poly) = members.get(next) {
            for link in poly
                .links()
                .iter()
                .filter(|link| link.edge().is_some() && filter.passes(link.info()))
            {
                let unseated = world.poly(link.target).filter(|_| self.seat(link.node()).is_none());
                if let Some(neighbor) =
                    unseated.filter(|&neighbor| self.block_of(neighbor) == block)
                {
                    self.seats[link.node() as usize] =
                        Some(Seat { cluster: id, place: members.len() as u32 });
                    members.push(neighbor);
                }
            }
            next += 1;
        }
        let bounds = members
            .iter()
            .fold(Bounds::EMPTY, |all, poly| all.union(Bounds::of(poly.corners().iter().copied())));
        let cluster = Cluster {
            polys: members.iter().map(Poly::reference).collect(),
            bounds,
            ..Cluster::vacant(id)
        };
        match self.all.get_mut(id as usize) {
            Some(place) => *place = cluster,
            None => self.all.push(cluster),
        }
        self.blocks.entry(block).or_default().push(id);
        id
    }

    fn find_portals(&mut self, world: &World, id: u32) {
        let mut exits = Vec::new();
        for poly in self.all[id as usize].polys.iter().filter_map(|&poly| world.poly(poly)) {
            let outward = poly.links().iter().filter_map(|link| {
                Some((link, self.seat(link.node()).filter(|seat| seat.cluster != id)?))
            });
            exits.extend(outward.map(|(link, seat)| Portal {
                position: link.midpoint,
                from: poly.reference(),
                to: link.target,
                cluster: seat.cluster,
                entry: seat.place,
            }));
        }
        exits.sort_by_key(|exit| exit.cluster);
        let most_central = |group: &[Portal]| {
            let middle = group.iter().map(|exit| exit.position).sum::<Vec3>() / group.len() as f32;
            group.iter().copied().min_by(|a, b| {
                a.position.distance_squared(middle).total_cmp(&b.position.distance_squared(middle))
            })
        };
        self.all[id as usize].portals =
            exits.chunk_by(|a, b| a.cluster == b.cluster).filter_map(most_central).collect();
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
