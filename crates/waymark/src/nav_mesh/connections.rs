//! Off-mesh connections in a mesh: adding and removing them, and finding the ground at their ends.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::World;
use super::link::Target;
use super::slots::Place;
use super::spatial::Nearest;
use super::tile_connections::Origin;
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::lanes::Lanes;
use crate::poly_ref::OFF_MESH_SLOT;
use crate::tile::{Outline, Side, TileHeader};
use crate::{
    Link, MeshTile, NavMesh, OffMeshConnection, Poly, PolyRef, Result, Vec3, encode_poly_ref, plan,
};

/// The polygon under an end of a connection, and the point on it.
pub(crate) type Footing = Option<(PolyRef, Vec3)>;

/// A connection in a mesh, or one of its `pieces`.
#[derive(Debug, Clone)]
pub(crate) struct LiveConnection {
    pub reference: PolyRef,
    pub node: u32,
    pub connection: OffMeshConnection,
    /// Whether its gate is.
    pub is_locked: bool,
    /// `None` for one that the caller added.
    pub origin: Option<Origin>,
    /// Of a wide one, those of the piece's middle lane.
    pub footings: [Footing; 2],
    /// From the start to the end; `None` unless it is wide and has ground.
    pub lanes: Option<Lanes>,
    pub outline: Outline,
    /// To the ground at the end and at the start; empty unless both have ground.
    pub links: Vec<Link>,
    /// In the first piece, all the others.
    pub further: Vec<Self>,
}

impl LiveConnection {
    pub(super) fn new(
        place: Place,
        connection: OffMeshConnection,
        origin: Option<Origin>,
        is_locked: bool,
    ) -> Self {
        Self {
            reference: encode_poly_ref(place.salt.into(), OFF_MESH_SLOT, place.slot),
            node: place.first_node,
            outline: Outline::of_segment([connection.start, connection.end]),
            connection,
            is_locked,
            origin,
            footings: [None; 2],
            lanes: None,
            links: Vec::new(),
            further: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        Tag { flags: self.connection.flags, area: self.connection.area, is_locked: self.is_locked }
    }

    /// Where its start and its end stand, if that is on the same polygon.
    pub(crate) fn ends_within_one_polygon(&self) -> Option<[Vec3; 2]> {
        let [Some((first, start)), Some((second, end))] = self.footings else { return None };
        (first == second).then_some([start, end])
    }

    /// Both ends' ground, if both have some.
    pub(crate) fn ground<'a>(&self, world: &'a World) -> Option<[Ground<'a>; 2]> {
        let [start, end] = self.footings.map(|footing| {
            let (poly, point) = footing?;
            Some(Ground { tile: world.tile(poly.tile())?, polygon: poly.index(), point })
        });
        Some([start?, end?])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub tile: &'a MeshTile,
    pub polygon: usize,
    pub point: Vec3,
}

impl World {
    pub(super) fn footing(&self, point: Vec3, radius: f32) -> Footing {
        // Most ends have ground close by, so a wide radius is searched in growing circles.
        let mut limit = self.snap_reach.get()?.sideways.max(plan::slack(point));
        loop {
            let nearest = self.ground_in_reach(point, radius.min(limit), limit);
            if radius <= limit || (nearest.found.is_some() && nearest.score <= limit * limit) {
                return nearest.found;
            }
            limit = radius.min(4.0 * limit);
        }
    }

    /// The nearest ground within `radius` or its tile's reach, neither of which exceeds `limit`.
    fn ground_in_reach(&self, point: Vec3, radius: f32, limit: f32) -> Nearest {
        let (mut best, slack) = (Nearest::NONE, plan::slack(point));
        let _ =
            self.tiles_within::<()>(&Bounds::around(point, Vec3::splat(limit + slack)), |tile| {
                let reach = tile.header().link_reach();
                let radius = radius.max(reach.sideways).max(slack);
                let area = Bounds::around(point, Vec3::new(radius, reach.vertical, radius));
                tile.geometry().tree.touching(&area, &mut |polygon| {
                    let offset = tile.geometry().surface(polygon).closest_point(point).0 - point;
                    if plan::dot(offset, offset) <= radius * radius {
                        best.consider(tile, polygon, point);
                    }
                    ControlFlow::Continue(())
                })
            });
        best
    }

    /// The slots, ascending, of the connections that can have an end within `area` of a tile.
    pub(crate) fn connections_near(&self, area: &Bounds, tile: &TileHeader) -> Vec<u32> {
        if self.connections.len() == 0 {
            return Vec::new();
        }
        let reach = tile.link_reach().sideways + plan::slack(area.min).max(plan::slack(area.max));
        self.connection_index.touching(self.grid.range(&area.grown(reach)))
    }

    /// The ends of usable connections that stand on a ground polygon, in the order of their slots: each
    /// piece, and 0 for its start or 1 for its end. No link leads to where a one-way connection
    /// lands, so they are looked up by position.
    pub(crate) fn link_ends_on(
        &self,
        poly: Poly<'_>,
    ) -> impl Iterator<Item = (&LiveConnection, usize)> {
        let (bounds, reference) = (poly.outline().bounds_of_corners(), poly.reference());
        let near = poly.tile().map(|tile| self.connections_near(&bounds, tile.header()));
        let near = self.pieces_in(near.unwrap_or_default());
        near.filter(|live| !live.links.is_empty()).flat_map(move |live| {
            let is_on_poly =
                move |&end: &usize| live.footings[end].is_some_and(|at| at.0 == reference);
            (0..2).filter(is_on_poly).map(move |end| (live, end))
        })
    }

    /// The links that lead from a tile's polygons onto connections, each with its polygon.
    pub(super) fn links_onto_connections(&self, tile: &MeshTile) -> Vec<(u32, Link)> {
        let mut links = Vec::new();
        for live in self.pieces_in(self.connections_near(&tile.geometry().bounds, tile.header())) {
            let Some([start, end]) = live.ground(self) else { continue };
            let target = Target { reference: live.reference, node: live.node, tag: live.tag() };
            let back = Side::between(end.tile.header().cell(), start.tile.header().cell());
            for (which, entry, side) in [(0, start, None), (1, end, back)] {
                let is_open = which == 0 || live.connection.bidirectional;
                if is_open && entry.tile.reference == tile.reference {
                    let link = Link::at_point(entry.point, side, target);
                    let link = if live.lanes.is_some() { link.onto_edge(which) } else { link };
                    links.push((entry.polygon as u32, link));
                }
            }
        }
        links
    }
}

impl NavMesh {
    /// Adds a connection and returns its handle, which corridors that use it will hold.
    ///
    /// Its ends need no ground yet: it becomes usable when their tiles arrive.
    pub fn add_off_mesh_connection(&mut self, connection: OffMeshConnection) -> Result<PolyRef> {
        self.edit(|edit| edit.add_connection(connection, None, None))
    }

    /// Adds all of the connections, or none if one is invalid. Each tile is relinked once.
    pub fn add_off_mesh_connections(
        &mut self,
        connections: impl IntoIterator<Item = OffMeshConnection>,
    ) -> Result<Vec<PolyRef>> {
        self.edit(|edit| {
            connections.into_iter().map(|c| edit.add_connection(c, None, None)).collect()
        })
    }

    /// Removes a connection and returns it.
    pub fn remove_off_mesh_connection(&mut self, connection: PolyRef) -> Result<OffMeshConnection> {
        self.edit(|edit| edit.remove_connection(connection))
    }

    /// Removes all of the connections, or none if a handle is stale. Each tile is relinked once.
    pub fn remove_off_mesh_connections(
        &mut self,
        connections: impl IntoIterator<Item = PolyRef>,
    ) -> Result<()> {
        self.edit(|edit| {
            connections.into_iter().try_for_each(|c| edit.remove_connection(c).map(drop))
        })
    }

    /// Every connection, usable or not, and a wide one once. [`Poly::links`] is empty for one that lacks ground.
    pub fn off_mesh_connections(
        &self,
    ) -> impl Iterator<Item = (PolyRef, &OffMeshConnection)> + Clone {
        self.0.connections.iter().map(|live| (live.reference, &live.connection))
    }

    /// Where one enters and leaves a connection when coming from the polygon `from`. Of a wide one it is
    /// the middle lane of the [piece](PolyRef::whole); see [`off_mesh_crossing`](Self::off_mesh_crossing).
    #[doc(alias = "getOffMeshConnectionPolyEndPoints")]
    pub fn off_mesh_end_points(&self, from: PolyRef, connection: PolyRef) -> Result<(Vec3, Vec3)> {
        let live =
            self.0.connection(connection).ok_or_else(|| super::stale("connection", connection))?;
        let (start, end) = Poly::off_mesh(live).outline().edge(0);
        Ok(if live.end_on(from)? == 0 { (start, end) } else { (end, start) })
    }
}
