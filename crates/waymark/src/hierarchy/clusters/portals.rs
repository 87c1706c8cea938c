//! Finds the portals out of new clusters, and those that lead into them.
//!
//! Links between polygons of ground go both ways. So the exits of the new clusters name the few
//! polygons around them that have to be looked at, and all other portals stay as they are.

use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::{Clusters, Portal, Regrouping, have_same_locks, is_locked};
use crate::nav_mesh::World;
use crate::{Link, Poly, PolyFilter, Vec3};

/// A link from one cluster into another.
#[derive(Clone, Copy)]
struct Exit<'a> {
    poly: Poly<'a>,
    link: &'a Link,
    cluster: u32,
    entry: u32,
}

/// A polygon of a cluster that stays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bystander {
    cluster: u32,
    place: u32,
}

impl Clusters {
    /// `sources` are the clusters that had a portal into a dissolved one, and perhaps none back.
    /// Returns the clusters that stay and may have other portals now.
    pub(in crate::hierarchy) fn connect(
        &mut self,
        world: &World,
        change: &Regrouping,
        sources: &[u32],
        filter: &impl PolyFilter,
    ) -> Vec<u32> {
        // Only a connection, which is the one polygon of its cluster, can lack a portal back.
        let former = change.dissolved.iter().flat_map(|cluster| &cluster.portals);
        let former = former.map(|portal| portal.cluster).chain(sources.iter().copied());
        let former = former.filter(|&id| change.find_dissolved(id).is_none());
        let mut bystanders: Vec<_> =
            former.map(|cluster| Bystander { cluster, place: 0 }).collect();

        let mut exits = Vec::new();
        for &id in &change.grown {
            self.find_exits(world, id, 0..self.get(id).polys.len(), &mut exits);
            let outward = exits.iter().filter(|exit| !change.has_grown(exit.cluster));
            bystanders
                .extend(outward.map(|exit| Bystander { cluster: exit.cluster, place: exit.entry }));
            self.set_portals(id, self.choose_portals(world, &mut exits, filter).collect());
        }
        bystanders.sort_unstable();
        bystanders.dedup();

        let mut beside = Vec::new();
        for rim in bystanders.chunk_by(|a, b| a.cluster == b.cluster) {
            let id = rim[0].cluster;
            self.find_exits(world, id, rim.iter().map(|one| one.place as usize), &mut exits);
            exits.retain(|exit| change.has_grown(exit.cluster));
            let kept = self.get(id).portals.iter().copied();
            let kept = kept.filter(|portal| change.find_dissolved(portal.cluster).is_none());
            self.set_portals(
                id,
                kept.chain(self.choose_portals(world, &mut exits, filter)).collect(),
            );
            beside.push(id);
        }
        beside
    }

    /// Replaces `exits` with those from the polygons at some places of a cluster.
    fn find_exits<'a>(
        &self,
        world: &'a World,
        id: u32,
        places: impl Iterator<Item = usize>,
        exits: &mut Vec<Exit<'a>>,
    ) {
        let polys = &self.get(id).polys;
        exits.clear();
        for poly in places.filter_map(|place| world.poly(*polys.get(place)?)) {
            for link in poly.links() {
                if let Some(to) = self.index_of(link.node()).filter(|to| to.cluster != id) {
                    exits.push(Exit { poly, link, cluster: to.cluster, entry: to.place });
                }
            }
        }
    }

    /// The most central of the exits into each cluster.
    fn choose_portals(
        &self,
        world: &World,
        exits: &mut [Exit<'_>],
        filter: &impl PolyFilter,
    ) -> impl Iterator<Item = Portal> {
        exits.sort_by_key(|exit| exit.cluster);
        exits.chunk_by(|a, b| a.cluster == b.cluster).filter_map(move |group| {
            let sum: Vec3 = group.iter().map(|exit| exit.link.midpoint).sum();
            let middle = sum / group.len() as f32;
            let offset = |exit: &Exit<'_>| exit.link.midpoint.distance_squared(middle);
            let Exit { poly, link, cluster, entry } =
                *group.iter().min_by(|a, b| offset(a).total_cmp(&offset(b)))?;
            let behind = world.poly(link.target)?;
            Some(Portal {
                position: link.midpoint,
                from: poly.reference(),
                to: link.target,
                cluster,
                entry,
                is_locked: is_locked(behind, filter),
                is_free: have_same_locks(poly, behind, filter)
                    && self.has_way_back(world, poly, cluster),
                only_leads_back: self.lands_in_own_cluster(world, poly, link).unwrap_or(false),
            })
        })
    }

    /// Whether a cluster that `poly` leads into also leads to it.
    fn has_way_back(&self, world: &World, poly: Poly<'_>, cluster: u32) -> bool {
        world.connection(poly.reference()).is_none_or(|live| {
            let start = live.footings[0].and_then(|(start, _)| world.poly(start));
            let start = start.and_then(|start| self.index_of(start.node()));
            live.connection.bidirectional || start.is_some_and(|start| start.cluster == cluster)
        })
    }

    /// `None` unless the link leads onto a wide connection.
    fn lands_in_own_cluster(&self, world: &World, poly: Poly<'_>, link: &Link) -> Option<bool> {
        let end = link.wide_end()?;
        let landing = world.connection(link.target)?.links.get(end)?;
        Some(self.index_of(landing.node())?.cluster == self.index_of(poly.node())?.cluster)
    }

    /// If the portals lie where the old ones did, the ways to them are kept.
    fn set_portals(&mut self, id: u32, mut portals: Vec<Portal>) {
        let site = |portal: &Portal| (portal.from, portal.position.to_array().map(f32::to_bits));
        portals.sort_unstable_by_key(|portal| (portal.only_leads_back, site(portal), portal.to));
        let onward = portals.partition_point(|portal| !portal.only_leads_back);
        if let Some(cluster) = self.get_mut(id) {
            if !cluster.onward_portals().iter().map(site).eq(portals[..onward].iter().map(site)) {
                cluster.ways = OnceBox::new();
            }
            (cluster.portals, cluster.onward_portals) = (portals, onward);
        }
    }
}
