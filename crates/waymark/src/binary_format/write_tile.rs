//! Writes one Detour tile (DNAV version 7) with the bytes that `dtCreateNavMeshData` would give it.

use alloc::format;
use alloc::vec::Vec;

use super::RefWidth;
use super::bytes::Writer;
use super::export::{Exported, side_of_point};
use super::read_tile::{MAGIC, OFF_MESH_TYPE, PORTAL, VERSION};
use crate::flags::Tag;
use crate::tile::{Across, Polygon};
use crate::{DetourError, Result, TileData, TileHeader};

/// A neighbour is stored as its index plus one, in 15 bits.
const MAX_POLYGONS: usize = 0x7fff;
const MAX_VERTICES: usize = 0xffff;

/// A tile, and what it takes on for the file.
pub(super) struct TileFile<'a> {
    pub data: &'a TileData,
    pub connections: &'a [Exported],
    /// The ends of connections that lie in this tile, wherever those are stored.
    pub landings: usize,
    /// The links that it has in our mesh, which C++ will need room for.
    pub links_in_use: usize,
}

impl TileData {
    /// The tile as `dtNavMesh::addTile` takes it. [`RefWidth::Auto`] means 32 bits here.
    ///
    /// It fails if the tile has a gate, or if a connection that comes with it has a cost, a capacity, a width,
    /// a kind or an arc, or ends beyond the next tile.
    pub fn to_bytes(&self, refs: RefWidth) -> Result<Vec<u8>> {
        let header = self.header();
        let of_links = self.connections.iter().filter_map(|connection| connection.gate);
        let gate = self.gates.pairs().map(|(_, gate)| gate).chain(of_links).next();
        super::export::refuse(gate.map(super::ExportLoss::Gates).as_slice())?;
        let exported = self.connections.iter().map(|&connection| {
            super::export::check_fits_beside(&connection, header)?;
            Ok(Exported { connection, side: side_of_point(connection.end, header) })
        });
        let connections = exported.collect::<Result<Vec<_>>>()?;
        let landings = connections.len() + connections.iter().filter(|c| c.side.is_none()).count();
        let mut out = Writer::default();
        TileFile { data: self, connections: &connections, landings, links_in_use: 0 }
            .write(refs == RefWidth::Bits64, &mut out)?;
        Ok(out.0)
    }
}

impl TileFile<'_> {
    pub(super) fn poly_count(&self) -> usize {
        self.data.poly_count() + self.connections.len()
    }

    fn vertex_count(&self) -> usize {
        self.data.vertices().len() + 2 * self.connections.len()
    }

    fn link_capacity(&self) -> usize {
        let geometry = &self.data.geometry;
        let edges: usize = geometry.polygons.iter().map(|polygon| usize::from(polygon.len)).sum();
        let usual = edges + 2 * geometry.border.len() + 2 * self.landings;
        usual.max(self.links_in_use + 2 * self.connections.len()).max(1)
    }

    pub(super) fn write(&self, wide: bool, out: &mut Writer) -> Result<()> {
        self.check_size()?;
        let geometry = &*self.data.geometry;
        self.write_header(out);
        out.points(&geometry.vertices);
        for Exported { connection, .. } in self.connections {
            out.points(&[connection.start, connection.end]);
        }
        self.write_polygons(out);
        out.bytes(core::iter::repeat_n(0, self.link_capacity() * if wide { 16 } else { 12 }));
        for mesh in &geometry.detail_meshes {
            out.u32s([mesh.first_vertex, mesh.first_triangle]).bytes([
                mesh.vertex_count,
                mesh.triangle_count,
                0,
                0,
            ]);
        }
        out.points(&geometry.detail_vertices)
            .bytes(geometry.detail_triangles.as_flattened().iter().copied());
        for node in &geometry.bv_nodes {
            out.u16s(node.min).u16s(node.max).u32s([node.index as u32]);
        }
        for (index, Exported { connection, side }) in self.connections.iter().enumerate() {
            out.points(&[connection.start, connection.end]).f32s([connection.radius]);
            out.u16s([(self.data.poly_count() + index) as u16]);
            out.bytes([connection.bidirectional.into(), side.map_or(0xff, |side| side.0)])
                .u32s([connection.id]);
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let (polygons, vertices) = (self.poly_count(), self.vertex_count());
        if polygons <= MAX_POLYGONS && vertices <= MAX_VERTICES {
            return Ok(());
        }
        let TileHeader { x, z, .. } = self.data.header();
        Err(DetourError::Unrepresentable(format!(
            "tile ({x}, {z}) has {polygons} polygons and {vertices} vertices, but a Detour tile holds \
             {MAX_POLYGONS} and {MAX_VERTICES}; use smaller tiles, or save as JSON or postcard"
        )))
    }

    fn write_header(&self, out: &mut Writer) {
        let (geometry, header) = (&self.data.geometry, self.data.header());
        let counts = [
            self.poly_count(),
            self.vertex_count(),
            self.link_capacity(),
            geometry.detail_meshes.len(),
            geometry.detail_vertices.len(),
            geometry.detail_triangles.len(),
            geometry.bv_nodes.len(),
            self.connections.len(),
            geometry.polygons.len(),
        ];
        out.magic(MAGIC).u32s([
            VERSION,
            header.x as u32,
            header.z as u32,
            header.layer as u32,
            header.user_id,
        ]);
        out.u32s(counts.map(|count| count as u32));
        out.f32s([header.walkable_height, header.walkable_radius, header.walkable_climb]);
        out.points(&[header.bmin, header.bmax]).f32s([header.bv_quant_factor]);
    }

    fn write_polygons(&self, out: &mut Writer) {
        for (polygon, &tag) in self.data.geometry.polygons.iter().zip(&self.data.tags) {
            write_polygon(polygon, tag, 0, out);
        }
        for (index, Exported { connection, .. }) in self.connections.iter().enumerate() {
            let first = (self.data.vertices().len() + 2 * index) as u32;
            let polygon =
                Polygon { vertices: [first, first + 1, 0, 0, 0, 0], len: 2, ..Polygon::default() };
            write_polygon(
                &polygon,
                Tag::new(connection.flags, connection.area),
                OFF_MESH_TYPE,
                out,
            );
        }
    }
}

fn write_polygon(polygon: &Polygon, tag: Tag, kind: u8, out: &mut Writer) {
    let neighbors = polygon.across.map(|across| match across {
        Across::Wall => 0,
        Across::Polygon(index) => index as u16 + 1,
        Across::Border(side) => PORTAL | u16::from(side.0),
    });
    out.u32s([0]).u16s(polygon.vertices.map(|vertex| vertex as u16)).u16s(neighbors);
    out.u16s([tag.flags_for_detour().bits()]).bytes([polygon.len, tag.area | kind]);
}
