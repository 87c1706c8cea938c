//! Version 1 of what JSON and postcard store.
//!
//! These types are the format: they are separate from the mesh's own, so that those can change.
//! Postcard depends on the order of their fields.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::gates::SavedGates;
use super::link_forms::LinkForms;
use super::traversal::Traversal;
use crate::flags::Tag;
use crate::nav_mesh::Origin;
use crate::tile::{Across, DetailMesh, MAX_CORNERS, Polygon, Side, TileParts};
use crate::{
    BVNode, DetourError, MeshTile, NavMesh, NavMeshParams, OffMeshConnection, PolyFlags, Result,
    TileHeader, TileRef, Vec3, encode_poly_ref,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    origin: [f32; 3],
    tile_size: [f32; 2],
    max_tiles: i32,
    max_polys_per_tile: i32,
    tiles: Vec<Tile>,
    off_mesh_connections: Vec<Connection>,
}

#[derive(Serialize, Deserialize)]
struct Tile {
    slot: u32,
    salt: u16,
    x: i32,
    z: i32,
    layer: i32,
    user_id: u32,
    agent_height: f32,
    agent_radius: f32,
    agent_climb: f32,
    bounds: [[f32; 3]; 2],
    bv_quant_factor: f32,
    vertices: Vec<[f32; 3]>,
    polygons: Vec<Face>,
    detail_vertices: Vec<[f32; 3]>,
    detail_triangles: Vec<[u8; 4]>,
    bv_nodes: Vec<([u16; 3], [u16; 3], i32)>,
}

#[derive(Serialize, Deserialize)]
struct Face {
    vertices: Vec<u32>,
    /// 0 is a wall, `n + 1` is polygon `n`, and `-1 - s` is the tile's side `s`.
    neighbors: Vec<i32>,
    flags: u16,
    area: u8,
    /// The first and the count.
    detail_vertices: (u32, u8),
    detail_triangles: (u32, u8),
}

#[derive(Serialize, Deserialize)]
struct Connection {
    slot: u32,
    salt: u16,
    id: u32,
    start: [f32; 3],
    end: [f32; 3],
    radius: f32,
    bidirectional: bool,
    cost: f32,
    flags: u16,
    area: u8,
}

impl Document {
    pub(super) fn of(mesh: &NavMesh) -> Self {
        let NavMeshParams { origin, tile_width, tile_height, max_tiles, max_polys_per_tile } =
            *mesh.params();
        let connections = mesh.off_mesh_connections().map(|(reference, c)| Connection {
            slot: reference.index() as u32,
            salt: reference.salt(),
            id: c.id,
            start: c.start.into(),
            end: c.end.into(),
            radius: c.radius,
            bidirectional: c.bidirectional,
            cost: c.cost,
            flags: c.flags.bits(),
            area: c.area,
        });
        Self {
            origin,
            tile_size: [tile_width, tile_height],
            max_tiles,
            max_polys_per_tile,
            tiles: mesh.tiles().map(Tile::of).collect(),
            off_mesh_connections: connections.collect(),
        }
    }

    /// `origins` names, by slot, the connections that came with a tile.
    pub(super) fn into_mesh(
        self,
        origins: &BTreeMap<u32, Origin>,
        gates: &SavedGates,
        traversal: &Traversal,
        forms: &LinkForms,
    ) -> Result<NavMesh> {
        let Self {
            origin,
            tile_size: [tile_width, tile_height],
            max_tiles,
            max_polys_per_tile,
            ..
        } = self;
        let params =
            NavMeshParams { origin, tile_width, tile_height, max_tiles, max_polys_per_tile };
        let mut mesh = NavMesh::new(params).map_err(DetourError::blaming_the_data)?;
        gates.restore_table(&mut mesh).map_err(DetourError::blaming_the_data)?;
        traversal.restore_tables(&mut mesh).map_err(DetourError::blaming_the_data)?;
        let loaded = mesh.edit(|edit| {
            for tile in self.tiles {
                let reference = TileRef::new(tile.salt, tile.slot);
                let data = gates.restore_tile(tile.slot, tile.into_parts()?.validate()?.into())?;
                edit.add_ground(data, Some(reference))?;
            }
            for c in self.off_mesh_connections {
                let Connection { id, radius, bidirectional, cost, area, .. } = c;
                let base = OffMeshConnection::new(c.start, c.end)
                    .with_flags(PolyFlags::from_bits_retain(c.flags));
                let (gate, capacity) = (gates.of_connection(c.slot), traversal.capacity_of(c.slot));
                let connection = OffMeshConnection {
                    id,
                    radius,
                    bidirectional,
                    cost,
                    area,
                    gate,
                    capacity,
                    ..base
                };
                let connection = forms.restore(c.slot, connection);
                let reference = encode_poly_ref(c.salt.into(), 0, c.slot);
                edit.add_connection(connection, Some(reference), origins.get(&c.slot).copied())?;
            }
            Ok(())
        });
        loaded.map_err(DetourError::blaming_the_data).map(|()| mesh)
    }
}

impl Tile {
    fn of(tile: &MeshTile) -> Self {
        let (geometry, header) = (tile.geometry(), tile.header());
        let face = |index| {
            Face::of(&geometry.polygons[index], tile.tag(index), geometry.detail_meshes[index])
        };
        Self {
            slot: tile.reference.slot(),
            salt: tile.reference.salt(),
            x: header.x,
            z: header.z,
            layer: header.layer,
            user_id: header.user_id,
            agent_height: header.walkable_height,
            agent_radius: header.walkable_radius,
            agent_climb: header.walkable_climb,
            bounds: [header.bmin.into(), header.bmax.into()],
            bv_quant_factor: header.bv_quant_factor,
            vertices: geometry.vertices.iter().map(Vec3::to_array).collect(),
            polygons: (0..tile.poly_count()).map(face).collect(),
            detail_vertices: geometry.detail_vertices.iter().map(Vec3::to_array).collect(),
            detail_triangles: geometry.detail_triangles.clone(),
            bv_nodes: geometry
                .bv_nodes
                .iter()
                .map(|node| (node.min, node.max, node.index))
                .collect(),
        }
    }

    fn into_parts(self) -> Result<TileParts> {
        let Self { x, z, layer, user_id, bv_quant_factor, .. } = self;
        let [bmin, bmax] = self.bounds.map(Vec3::from);
        let (walkable_height, walkable_radius, walkable_climb) =
            (self.agent_height, self.agent_radius, self.agent_climb);
        let (polygons, tags, detail_meshes) =
            self.polygons.iter().map(Face::split).collect::<Result<_>>()?;
        Ok(TileParts {
            header: TileHeader {
                x,
                z,
                layer,
                user_id,
                walkable_height,
                walkable_radius,
                walkable_climb,
                bmin,
                bmax,
                bv_quant_factor,
            },
            vertices: self.vertices.into_iter().map(Vec3::from).collect(),
            polygons,
            tags,
            detail_meshes,
            detail_vertices: self.detail_vertices.into_iter().map(Vec3::from).collect(),
            detail_triangles: self.detail_triangles,
            bv_nodes: self
                .bv_nodes
                .into_iter()
                .map(|(min, max, index)| BVNode { min, max, index })
                .collect(),
            connections: Vec::new(),
        })
    }
}

impl Face {
    fn of(polygon: &Polygon, tag: Tag, detail: DetailMesh) -> Self {
        let code = |across: &Across| match *across {
            Across::Wall => 0,
            Across::Polygon(index) => index as i32 + 1,
            Across::Border(side) => -1 - i32::from(side.0),
        };
        Self {
            vertices: polygon.vertices().to_vec(),
            neighbors: polygon.across().iter().map(code).collect(),
            flags: tag.flags.bits(),
            area: tag.area,
            detail_vertices: (detail.first_vertex, detail.vertex_count),
            detail_triangles: (detail.first_triangle, detail.triangle_count),
        }
    }

    fn split(&self) -> Result<(Polygon, Tag, DetailMesh)> {
        let (len, edges) = (self.vertices.len(), self.neighbors.len());
        if len > MAX_CORNERS || edges != len {
            return Err(DetourError::corrupt(format_args!(
                "a polygon has {len} corners and {edges} edges; it needs 3 to 6 of each"
            )));
        }
        let mut polygon = Polygon { len: len as u8, ..Polygon::default() };
        polygon.vertices[..len].copy_from_slice(&self.vertices);
        for (across, &code) in polygon.across.iter_mut().zip(&self.neighbors) {
            *across = match code {
                0 => Across::Wall,
                1.. => Across::Polygon(code as u32 - 1),
                _ => Across::Border(Side(u8::try_from(-1 - code).unwrap_or(u8::MAX))),
            };
        }
        let ((first_vertex, vertex_count), (first_triangle, triangle_count)) =
            (self.detail_vertices, self.detail_triangles);
        let tag = Tag::new(PolyFlags::from_bits_retain(self.flags), self.area);
        Ok((
            polygon,
            tag,
            DetailMesh { first_vertex, first_triangle, vertex_count, triangle_count },
        ))
    }
}
