//! Gives a polygon its portals and the ends of its off-mesh connections.

use alloc::vec;

use super::{Graph, LANE_DENSITY, LinkEnd, NONE, Polygon, Portal, PortalSource, Vertex};
use crate::nav_mesh::World;
use crate::tile::SEAM_TOLERANCE;
use crate::{Poly, PolyRef, plan};

impl Graph {
    /// The index of a ground polygon.
    pub(super) fn list(&mut self, world: &World, reference: PolyRef) -> Option<u32> {
        let poly = world.poly(reference)?;
        if self.by_node.is_empty() {
            self.by_node = vec![0; world.node_count as usize];
        }
        if let Some(known) = self.known(poly.node()) {
            return Some(known);
        }
        let index = self.polygons.len() as u32;
        let (first_portal, first_end) = (self.portals.len() as u32, self.link_ends.len() as u32);
        self.list_portals(world, poly, index);
        if world.connections.len() > 0 {
            self.list_link_ends(world, poly);
        }
        self.polygons.push(Polygon {
            reference,
            portals: [first_portal, self.portals.len() as u32],
            link_ends: [first_end, self.link_ends.len() as u32],
            climb: -1.0,
            is_surveyed: false,
            is_bent: false,
        });
        self.by_node[poly.node() as usize] = index + 1;
        Some(index)
    }

    fn list_portals(&mut self, world: &World, poly: Poly<'_>, owner: u32) {
        for link in poly.links() {
            let (Some(edge), Some((left, right))) = (link.edge(), world.exact_portal(poly, link))
            else {
                continue;
            };
            let ends = [left, right].map(|end| [end.x, end.z]);
            let on_seam = (2.0 * plan::slack(left)).max(SEAM_TOLERANCE);
            self.sources.push(PortalSource {
                ends,
                owner,
                edges: [edge as u8, link.target_edge() as u8],
                tolerance: if link.crosses_border { on_seam } else { 0.0 },
            });
            self.portals.push(Portal {
                ends,
                vertices: [NONE; 2],
                behind: NONE,
                reverse: NONE,
                target: link.target,
                tag: link.tag,
                touches_wall: [true; 2],
                is_dead_end: false,
            });
        }
    }

    /// They come in the order of their `rank`.
    fn list_link_ends(&mut self, world: &World, poly: Poly<'_>) {
        for (live, which) in world.link_ends_on(poly) {
            let Some((far_polygon, _)) = live.footings[1 - which] else { continue };
            let rows = self.index.as_ref().and_then(|index| index.rows_of_piece(world, live));
            for (share, lane) in live.sample_lanes(world, LANE_DENSITY).zip(0..) {
                let ends = live.lane_on_ground(world, share);
                self.link_ends.push(LinkEnd {
                    vertex: self.vertices.len() as u32,
                    connection: Poly::off_mesh(live).info(),
                    which,
                    lane,
                    position: ends[which],
                    far: [ends[1 - which].x, ends[1 - which].z],
                    far_polygon,
                    length: ends[0].distance(ends[1]) * live.connection.cost,
                    is_entrance: which == 0 || live.connection.bidirectional,
                    is_exit: which == 1 || live.connection.bidirectional,
                });
                let row = rows.map_or(NONE, |rows| rows[which] + u32::from(lane));
                self.vertices.push(Vertex { row, fan: [0, 0] });
            }
        }
    }
}
