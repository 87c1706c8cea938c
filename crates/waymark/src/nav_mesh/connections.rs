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
use crate::poly_ref::OFF_MESH_SLOT;
use crate::tile::{Outline, Side, TileHeader};
use crate::{
    DetourError, Link, MeshTile, NavMesh, OffMeshConnection, Poly, PolyRef, Result, Vec3,
    encode_poly_ref, plan,
};

/// The polygon under an end of a connection, and the point on it.
pub(crate) type Footing = Option<(PolyRef, Vec3)>;

#[derive(Debug, Clone)]
pub(crate) struct LiveConnection {
    pub reference: PolyRef,
    pub node: u32,
    pub connection: OffMeshConnection,
    /// Whether its gate is.
    pub is_locked: bool,
    /// `None` for one that the caller added.
    pub origin: Option<Origin>,
    pub footings: [Footing; 2],
    pub outline: Outline,
    /// To the ground at the end and at the start; empty unless both have ground.
    pub links: Vec<Link>,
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
            outline: outline([connection.start, connection.end]),
            connection,
            is_locked,
            origin,
            footings: [None; 2],
            links: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        Tag { flags: self.connection.flags, area: self.connection.area, is_locked: self.is_locked }
    }

    /// The same connection, standing on the ground that the world has now.
    pub(super) fn grounded(&self, world: &World) -> Self {
        let ends = [self.connection.start, self.connection.end];
        let footings = ends.map(|end| world.footing(end, self.connection.radius));
        let outline =
            outline([0, 1].map(|end| footings[end].map_or(ends[end], |(_, point)| point)));
        let mut live = Self { footings, outline, links: Vec::new(), ..*self };
        if let Some([start, end]) = live.ground(world) {
            let side = Side::between(start.tile.header().cell(), end.tile.header().cell());
            live.links = [(end, side), (start, None)]
                .map(|(end, side)| Link::at_point(end.point, side, end.tile.target(end.polygon)))
                .into();
        }
        live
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

fn outline(ends: [Vec3; 2]) -> Outline {
    Outline::of_segment(ends)
}

impl World {
    fn footing(&self, point: Vec3, radius: f32) -> Footing {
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
    /// connection, 0 for its start or 1 for its end, and the point. No link leads to where a one-way connection
    /// lands, so they are looked up by position.
    pub(crate) fn link_ends_on(
        &self,
        poly: Poly<'_>,
    ) -> impl Iterator<Item = (&LiveConnection, usize, Vec3)> {
        let (bounds, reference) = (poly.outline().bounds_of_corners(), poly.reference());
        let near = poly.tile().map(|tile| self.connections_near(&bounds, tile.header()));
        let near = near.into_iter().flatten().filter_map(|slot| self.connections.get(slot));
        near.filter(|live| !live.links.is_empty()).flat_map(move |live| {
            let on_poly = move |which: usize| {
                let (_, point) = live.footings[which].filter(|footing| footing.0 == reference)?;
                Some((live, which, point))
            };
            (0..2).filter_map(on_poly)
        })
    }

    /// The links that lead from a tile's polygons onto connections, each with its polygon.
    pub(super) fn links_onto_connections(&self, tile: &MeshTile) -> Vec<(u32, Link)> {
        let mut links = Vec::new();
        for slot in self.connections_near(&tile.geometry().bounds, tile.header()) {
            let Some(live) = self.connections.get(slot) else { continue };
            let Some([start, end]) = live.ground(self) else { continue };
            let target = Target { reference: live.reference, node: live.node, tag: live.tag() };
            let back = Side::between(end.tile.header().cell(), start.tile.header().cell());
            for (entry, side, open) in
                [(start, None, true), (end, back, live.connection.bidirectional)]
            {
                if open && entry.tile.reference == tile.reference {
                    links.push((entry.polygon as u32, Link::at_point(entry.point, side, target)));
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

    /// Every connection, usable or not. [`Poly::links`] is empty for one that lacks ground.
    pub fn off_mesh_connections(
        &self,
    ) -> impl Iterator<Item = (PolyRef, &OffMeshConnection)> + Clone {
        self.0.connections.iter().map(|live| (live.reference, &live.connection))
    }

    /// Where one enters and leaves a connection when coming from the polygon `from`.
    #[doc(alias = "getOffMeshConnectionPolyEndPoints")]
    pub fn off_mesh_end_points(&self, from: PolyRef, connection: PolyRef) -> Result<(Vec3, Vec3)> {
        let live =
            self.0.connection(connection).ok_or_else(|| super::stale("connection", connection))?;
        let (start, end) = Poly::off_mesh(live).outline().edge(0);
        match live.footings.map(|footing| footing.is_some_and(|(poly, _)| poly == from)) {
            [true, _] => Ok((start, end)),
            [_, true] => Ok((end, start)),
            _ => Err(DetourError::invalid(
                "from",
                format_args!("is {from:?}, at neither end of {connection:?}"),
            )),
        }
    }
}
