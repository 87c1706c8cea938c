//! Dissolves the clusters that an edit has touched, and grows new ones from their polygons.
//!
//! Two snapshots go in. A cluster always grows from its lowest handle, so it does not depend on the
//! edits that led to it.

use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::{Block, Cluster, ClusterIndex, Clusters, have_same_locks, is_locked};
use crate::bounds::Bounds;
use crate::keys::Unlocked;
use crate::nav_mesh::{LiveConnection, World};
use crate::{MeshTile, Poly, PolyFilter};

/// What an edit has done to the clusters. One id can be dissolved and grown again.
pub(in crate::hierarchy) struct Regrouping {
    /// As they were, in the order of their ids.
    pub dissolved: Vec<Arc<Cluster>>,
    /// The ids of the new ones, in order. They have no portals yet.
    pub grown: Vec<u32>,
}

impl Regrouping {
    /// The place of a cluster in `dissolved`.
    pub(in crate::hierarchy) fn find_dissolved(&self, id: u32) -> Option<usize> {
        self.dissolved.binary_search_by_key(&id, |cluster| cluster.id).ok()
    }

    pub(in crate::hierarchy) fn has_grown(&self, id: u32) -> bool {
        self.grown.binary_search(&id).is_ok()
    }
}

impl Clusters {
    /// Goes from grouping the polygons of `old` to grouping those of `new`.
    pub(in crate::hierarchy) fn regroup(
        &mut self,
        [old, new]: [&World; 2],
        filter: &impl PolyFilter,
    ) -> Regrouping {
        let (gone, mut loose) = changed_polys(old, new);
        loose.retain(|poly| Unlocked(filter).admits(poly.info()));
        let mut dissolved = Vec::new();
        for poly in gone {
            dissolved.extend(self.dissolve(old, poly.node()));
        }
        // New ground can also extend a cluster that has lost nothing.
        for &poly in &loose {
            for link in poly.links() {
                if self.index_of(link.node()).is_some()
                    && new
                        .poly(link.target)
                        .is_some_and(|other| self.belong_together(poly, other, filter))
                {
                    dissolved.extend(self.dissolve(old, link.node()));
                }
            }
        }
        dissolved.sort_unstable_by_key(|cluster| cluster.id);
        self.blocks.remove(dissolved.iter().filter_map(|one| Some((one.block?, one.id))).collect());

        let former = dissolved.iter().flat_map(|cluster| &cluster.polys);
        loose.extend(former.filter_map(|&poly| new.poly(poly)));
        loose.sort_unstable_by_key(Poly::reference);
        let (mut grown, mut members) = (Vec::new(), Vec::new());
        for poly in loose {
            if self.index_of(poly.node()).is_none() && Unlocked(filter).admits(poly.info()) {
                grown.push(self.grow(new, poly, filter, &mut members));
            }
        }
        let entries = grown.iter().filter_map(|&id| Some((self.get(id).block?, id)));
        self.blocks.insert(entries.collect());
        Regrouping { dissolved, grown }
    }

    /// Takes away the cluster of a node of `old`, if it has one.
    fn dissolve(&mut self, old: &World, node: u32) -> Option<Arc<Cluster>> {
        let id = self.index_of(node)?.cluster;
        let cluster = self.by_id.get_mut(id as usize).take()?;
        for poly in cluster.polys.iter().filter_map(|&poly| old.poly(poly)) {
            *self.indices.get_mut(poly.node() as usize) = None;
        }
        self.vacant.insert(id);
        Some(cluster)
    }

    /// Whether two polygons that are linked are in one cluster.
    fn belong_together(&self, a: Poly<'_>, b: Poly<'_>, filter: &impl PolyFilter) -> bool {
        let block = self.block_of(a);
        block.is_some() && block == self.block_of(b) && have_same_locks(a, b, filter)
    }

    /// Ids come in rising order. `members` is memory to work in.
    fn grow<'a>(
        &mut self,
        world: &'a World,
        seed: Poly<'a>,
        filter: &impl PolyFilter,
        members: &mut Vec<Poly<'a>>,
    ) -> u32 {
        let id = self.vacant.pop_first().unwrap_or(self.id_limit);
        self.id_limit = self.id_limit.max(id + 1);
        let block = self.block_of(seed);
        members.clear();
        members.push(seed);
        *self.indices.get_mut(seed.node() as usize) = Some(ClusterIndex { cluster: id, place: 0 });
        let (mut next, mut bounds, mut areas) = (0, Bounds::EMPTY, 0);
        while let Some(&poly) = members.get(next) {
            for link in poly.links() {
                if link.edge().is_some()
                    && self.index_of(link.node()).is_none()
                    && Unlocked(filter).admits(link.info())
                    && let Some(neighbor) = world.poly(link.target)
                    && self.block_of(neighbor) == block
                    && have_same_locks(seed, neighbor, filter)
                {
                    *self.indices.get_mut(link.node() as usize) =
                        Some(ClusterIndex { cluster: id, place: members.len() as u32 });
                    members.push(neighbor);
                }
            }
            bounds = bounds.union(poly.outline().bounds_of_corners());
            areas |= 1 << poly.area();
            next += 1;
        }
        self.overhang = self.overhang.max(block.map_or(0, |block| self.overhang_of(block, bounds)));
        let cluster = Cluster {
            id,
            polys: members.iter().map(Poly::reference).collect(),
            bounds,
            portals: Vec::new(),
            onward_portals: 0,
            ways: OnceBox::new(),
            areas,
            is_locked: is_locked(seed, filter),
            block,
        };
        *self.by_id.get_mut(id as usize) = Some(Arc::new(cluster));
        id
    }

    fn overhang_of(&self, [x, z]: Block, bounds: Bounds) -> u32 {
        let corners = [bounds.min, bounds.max].map(|corner| self.block_at(corner));
        corners.iter().fold(0, |most, at| most.max(at[0].abs_diff(x)).max(at[1].abs_diff(z)))
    }
}

/// The polygons of `old` and of `new` that the other lacks, or has with other flags, area or locks.
fn changed_polys<'a>(old: &'a World, new: &'a World) -> (Vec<Poly<'a>>, Vec<Poly<'a>>) {
    let (mut gone, mut arrived) = (Vec::new(), Vec::new());
    let identity = |tile: &MeshTile| (tile.reference, tile.first_node);
    for [before, after] in old.tiles.differences(&new.tiles) {
        let is_kept =
            |(a, b): &(&MeshTile, &MeshTile)| identity(a) == identity(b) && a.has_same_geometry(b);
        let Some((before, after)) = before.zip(after).filter(is_kept) else {
            gone.extend(before.into_iter().flat_map(MeshTile::polys));
            arrived.extend(after.into_iter().flat_map(MeshTile::polys));
            continue;
        };
        for (a, b) in before.polys().zip(after.polys()) {
            if a.tag() != b.tag() || (a.tag().is_locked && a.gates() != b.gates()) {
                gone.push(a);
                arrived.push(b);
            }
        }
    }
    for [before, after] in old.connections.differences(&new.connections) {
        gone.extend(before.into_iter().flat_map(LiveConnection::pieces).map(Poly::off_mesh));
        arrived.extend(after.into_iter().flat_map(LiveConnection::pieces).map(Poly::off_mesh));
    }
    (gone, arrived)
}
