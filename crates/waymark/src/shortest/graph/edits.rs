//! Keeps a graph true to a mesh that is edited, at a cost that follows the edit.

use super::{Graph, NONE, SIDES};
use crate::nav_mesh::World;
use crate::{MeshTile, Poly};

/// After a larger edit it is quicker to begin again.
const MAX_CHANGES: usize = 1024;

/// So many outdated entries are tolerated even in a small graph.
const LEAST_WASTE: usize = 4096;

impl Graph {
    /// Goes from describing `old` to describing `new`.
    pub(in crate::shortest) fn follow(&mut self, old: &World, new: &World) {
        if self.polygons.is_empty() {
            return;
        }
        let mut tiles = old.tiles.differences(&new.tiles);
        for [before, after] in tiles.by_ref().take(MAX_CHANGES) {
            let polys = before.into_iter().flat_map(MeshTile::polys);
            for poly in polys.filter(|&poly| after.is_none_or(|after| has_changed(poly, after))) {
                self.forget_polygon(poly.node());
            }
        }
        for live in old.connections.differences(&new.connections).flatten().flatten() {
            let footings = live.pieces().flat_map(|piece| piece.footings).flatten();
            for poly in footings.filter_map(|footing| old.poly(footing.0)) {
                self.forget_polygon(poly.node());
            }
        }
        let entries = self.polygons.len() + self.vertices.len();
        if tiles.next().is_some() || 3 * self.outdated > 2 * entries + LEAST_WASTE {
            *self = Self::with_rows_from(self.index.take());
        } else {
            self.by_node.resize(self.by_node.len().max(new.node_count as usize), 0);
        }
    }

    /// The polygons that touch it stay listed, and are surveyed again.
    fn forget_polygon(&mut self, node: u32) {
        let Some(polygon) = self.known(node) else { return };
        self.by_node[node as usize] = 0;
        self.outdated += 1;
        for portal in self.polygons[polygon as usize].portals() {
            for side in SIDES {
                self.forget_vertex(self.portals[portal as usize].vertices[side]);
            }
            self.part_from_reverse(portal as usize);
        }
    }

    fn forget_vertex(&mut self, vertex: u32) {
        if vertex == NONE {
            return;
        }
        self.outdated += 1;
        let [first, end] = self.vertices[vertex as usize].fan;
        for end in &self.fans[first as usize..end as usize] {
            self.portals[end.portal()].vertices[end.side()] = NONE;
            self.polygons[self.sources[end.portal()].owner as usize].is_surveyed = false;
        }
    }

    fn part_from_reverse(&mut self, portal: usize) {
        let reverse = self.portals[portal].reverse as usize;
        if let Some(back) = self.portals.get_mut(reverse) {
            back.reverse = NONE;
        }
    }
}

/// Whether a polygon is gone from its tile's slot, or has other flags or neighbours there.
fn has_changed(poly: Poly<'_>, now: &MeshTile) -> bool {
    let index = poly.reference().index();
    // Two meshes that were edited apart can give one tile the same handle and other node numbers.
    let is_same_tile = poly.tile().is_some_and(|then| {
        (then.reference, then.first_node) == (now.reference, now.first_node)
            && then.has_same_geometry(now)
    });
    !is_same_tile || poly.tag() != now.tag(index) || poly.links() != now.links_of(index)
}
