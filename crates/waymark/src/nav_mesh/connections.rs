//! Off-mesh connections in a mesh: adding and removing them, and finding the ground at their ends.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::World;
use super::link::Target;
use super::slots::Place;
use super::spatial::Nearest;
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::poly_ref::OFF_MESH_SLOT;
use crate::tile::{Outline, Side};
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
    pub footings: [Footing; 2],
    pub outline: Outline,
    /// To the ground at the end and at the start; empty unless both have ground.
    pub links: Vec<Link>,
}

impl LiveConnection {
    pub(super) fn new(place: Place, connection: OffMeshConnection) -> Self {
        Self {
            reference: encode_poly_ref(place.salt.into(), OFF_MESH_SLOT, place.slot),
            node: place.first_node,
            outline: outline([connection.start, connection.end]),
            connection,
            footings: [None; 2],
            links: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        Tag { flags: self.connection.flags, area: self.connection.area }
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
    Outline::new(ends.into_iter(), [ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y)])
}

impl World {
    fn footing(&self, point: Vec3, radius: f32) -> Footing {
        let radius = radius.max(plan::slack(point));
        let mut best = Nearest::NONE;
        let _ = self.tiles_within::<()>(&Bounds::around(point, Vec3::splat(radius)), |tile| {
            // Detour searches boxes that are rounded outwards by up to three cells, and connections
            // that were placed for it rely on that.
            let header = tile.header();
            let height = header.walkable_climb + 3.0 / header.bv_quant_factor.max(1.0);
            let area = Bounds::around(point, Vec3::new(radius, height, radius));
            tile.geometry().tree.touching(&area, &mut |polygon| {
                let offset = tile.geometry().surface(polygon).closest_point(point).0 - point;
                if plan::dot(offset, offset) <= radius * radius {
                    best.consider(tile, polygon, point);
                }
                ControlFlow::Continue(())
            })
        });
        best.found
    }

    /// The slots of the connections that can have an end on polygons within `area`, ascending.
    pub(crate) fn connections_near(&self, area: &Bounds) -> Vec<u32> {
        let mut slots = Vec::new();
        let reach = self.widest_connection + plan::slack(area.min).max(plan::slack(area.max));
        let _ = self.connection_ends.within::<()>(self.grid.range(&area.grown(reach)), |slot| {
            slots.push(slot);
            ControlFlow::Continue(())
        });
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// The links that lead from a tile's polygons onto connections, each with its polygon.
    pub(super) fn links_onto_connections(&self, tile: &MeshTile) -> Vec<(u32, Link)> {
        let mut links = Vec::new();
        for slot in self.connections_near(&tile.geometry().bounds) {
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
        self.edit(|edit| edit.add_connection(connection, None))
    }

    /// Adds all of the connections, or none if one is invalid. Each tile is relinked once.
    pub fn add_off_mesh_connections(
        &mut self,
        connections: impl IntoIterator<Item = OffMeshConnection>,
    ) -> Result<Vec<PolyRef>> {
        self.edit(|edit| connections.into_iter().map(|c| edit.add_connection(c, None)).collect())
    }

    /// Removes a connection and returns it.
    pub fn remove_off_mesh_connection(&mut self, connection: PolyRef) -> Result<OffMeshConnection> {
        self.edit(|edit| edit.remove_connection(connection))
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
