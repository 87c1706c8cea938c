//! Reads one Detour tile (DNAV), in the layouts of C++ and of recast4j.
//!
//! Stored links are skipped. Off-mesh connections, which the file keeps as polygons after the
//! ground's, are taken out of the polygon list.

use alloc::vec::Vec;

use super::bytes::{Reader, wrong_magic};
use crate::flags::Tag;
use crate::tile::{Across, DetailMesh, MAX_CORNERS, Polygon, Side, TileParts};
use crate::{BVNode, DetourError, OffMeshConnection, PolyFlags, Result, TileData, TileHeader};

pub(super) const MAGIC: [u8; 4] = *b"DNAV";
pub(super) const VERSION: u32 = 7;
pub(super) const DEFAULT_CORNERS: u32 = 6;
pub(super) const PORTAL: u16 = 0x8000;
pub(super) const OFF_MESH_TYPE: u8 = 1 << 6;

struct Counts {
    polygons: u32,
    vertices: u32,
    links: u32,
    detail_meshes: u32,
    detail_vertices: u32,
    detail_triangles: u32,
    bv_nodes: u32,
    connections: u32,
    ground: u32,
}

/// What differs between versions.
struct Layout {
    has_links: bool,
    first_link: usize,
    corners: usize,
    detail_mesh: usize,
    bv_node: usize,
}

pub(super) fn read(bytes: &[u8], corners: u32) -> Result<TileData> {
    let mut file =
        Reader::with_magic(bytes, MAGIC).ok_or_else(|| wrong_magic("a Detour tile", bytes))?;
    let mut fields = file.take("a tile's header", 100)?;
    let layout = Layout::of(fields.skip(4).u32(), corners)?;
    let (header, counts) = header(fields)?;
    let mut parts = TileParts { header, ..TileParts::default() };

    parts.vertices =
        file.records("a tile's vertices", counts.vertices, 12)?.map(|mut r| r.vec3()).collect();
    let records = file.records(
        "a tile's polygons",
        counts.polygons,
        layout.first_link + 4 * layout.corners + 4,
    )?;
    let polygons =
        records.zip(0..).map(|(record, index)| layout.polygon(record, index >= counts.ground));
    (parts.polygons, parts.tags) = polygons.collect::<Result<(Vec<_>, Vec<_>)>>()?;
    file.take("a tile's links", layout.link_bytes(&counts, file.rest.len())?)?;
    parts.detail_meshes = file
        .records("a tile's detail meshes", counts.detail_meshes, layout.detail_mesh)?
        .map(detail_mesh)
        .collect();
    parts.detail_vertices = file
        .records("a tile's detail vertices", counts.detail_vertices, 12)?
        .map(|mut r| r.vec3())
        .collect();
    let triangles = file.records("a tile's detail triangles", counts.detail_triangles, 4)?;
    parts.detail_triangles = triangles.map(|mut r| [r.u8(), r.u8(), r.u8(), r.u8()]).collect();
    parts.bv_nodes =
        file.records("a tile's BV tree", counts.bv_nodes, layout.bv_node)?.map(bv_node).collect();
    let records = file.records("a tile's off-mesh connections", counts.connections, 36)?;
    let is_swapped_cpp = layout.has_links && file.is_big_endian();
    parts.connections = records
        .map(|record| connection(record, &parts.tags, counts.ground, is_swapped_cpp))
        .collect::<Result<_>>()?;

    drop_off_mesh_polygons(&mut parts, counts.ground as usize);
    Ok(parts.validate().map_err(DetourError::blaming_the_data)?.into())
}

fn header(mut r: Reader<'_>) -> Result<(TileHeader, Counts)> {
    let (x, z, layer, user_id) = (r.i32(), r.i32(), r.i32(), r.u32());
    let [
        polygons,
        vertices,
        links,
        detail_meshes,
        detail_vertices,
        detail_triangles,
        bv_nodes,
        connections,
        ground,
    ] = core::array::from_fn(|_| r.u32());
    if ground.checked_add(connections) != Some(polygons) {
        return Err(DetourError::corrupt(format_args!(
            "tile ({x}, {z}) has {polygons} polygons, but {ground} on the ground and {connections} off it"
        )));
    }
    let (walkable_height, walkable_radius, walkable_climb) = (r.f32(), r.f32(), r.f32());
    let (bmin, bmax, bv_quant_factor) = (r.vec3(), r.vec3(), r.f32());
    Ok((
        TileHeader {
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
        Counts {
            polygons,
            vertices,
            links,
            detail_meshes,
            detail_vertices,
            detail_triangles,
            bv_nodes,
            connections,
            ground,
        },
    ))
}

impl Layout {
    fn of(version: u32, corners: u32) -> Result<Self> {
        if !(3..=u32::from(u8::MAX)).contains(&corners) {
            return Err(DetourError::corrupt(format_args!(
                "the set has room for {corners} corners in a polygon"
            )));
        }
        let (has_links, first_link, detail_mesh, bv_node) = match version {
            VERSION => (true, 4, 12, 16),
            0x8807 => (false, 4, 10, 16),
            0x8808 => (false, 0, 10, 16),
            0x8809 => (false, 0, 10, 28),
            found => {
                return Err(DetourError::WrongVersion {
                    format: "Detour tile",
                    found,
                    supported: "7 and 0x8807 to 0x8809",
                });
            }
        };
        Ok(Self { has_links, first_link, corners: corners as usize, detail_mesh, bv_node })
    }

    /// No field says whether a link has 12 bytes or 16, so they are what the other sections leave.
    fn link_bytes(&self, counts: &Counts, available: usize) -> Result<u64> {
        let sections = [
            (counts.detail_meshes, self.detail_mesh),
            (counts.detail_vertices, 12),
            (counts.detail_triangles, 4),
            (counts.bv_nodes, self.bv_node),
            (counts.connections, 36),
        ];
        let others: u64 =
            sections.iter().map(|&(count, size)| u64::from(count) * size as u64).sum();
        let links = if self.has_links { u64::from(counts.links) } else { 0 };
        let [narrow, wide] = [12, 16].map(|size| others + links * size);
        match available as u64 {
            size if size == narrow || size == wide => Ok(size - others),
            size if size < narrow => Err(DetourError::BufferTooSmall {
                what: "the rest of a tile",
                needed: narrow,
                available,
            }),
            size => Err(DetourError::corrupt(format_args!(
                "a tile has {size} bytes after its polygons, but its counts call for {narrow} or {wide}"
            ))),
        }
    }

    fn polygon(&self, mut r: Reader<'_>, is_off_mesh: bool) -> Result<(Polygon, Tag)> {
        let mut vertices = *r.skip(self.first_link);
        let mut neighbors = *r.skip(2 * self.corners);
        let (flags, len, kind) = (r.skip(2 * self.corners).u16(), r.u8(), r.u8());
        if usize::from(len) > self.corners.min(MAX_CORNERS) {
            return Err(DetourError::corrupt(format_args!(
                "a polygon has {len} corners, and at most 6 are supported"
            )));
        }
        if (kind >= OFF_MESH_TYPE) != is_off_mesh {
            return Err(DetourError::corrupt(
                "a tile mixes its off-mesh connections among its polygons",
            ));
        }
        let mut polygon = Polygon { len, ..Polygon::default() };
        for corner in 0..usize::from(len) {
            polygon.vertices[corner] = vertices.u16().into();
            polygon.across[corner] = match neighbors.u16() {
                0 => Across::Wall,
                code @ PORTAL.. => Across::Border(Side(code as u8)),
                code => Across::Polygon(u32::from(code) - 1),
            };
        }
        Ok((polygon, Tag::new(PolyFlags::from_bits_retain(flags), kind % OFF_MESH_TYPE)))
    }
}

fn detail_mesh(mut r: Reader<'_>) -> DetailMesh {
    DetailMesh {
        first_vertex: r.u32(),
        first_triangle: r.u32(),
        vertex_count: r.u8(),
        triangle_count: r.u8(),
    }
}

fn bv_node(mut r: Reader<'_>) -> BVNode {
    let is_wide = r.rest.len() > 16;
    let mut corner = || {
        [(); 3].map(|()| if is_wide { r.i32().clamp(0, u16::MAX.into()) as u16 } else { r.u16() })
    };
    BVNode { min: corner(), max: corner(), index: r.i32() }
}

fn connection(
    mut r: Reader<'_>,
    tags: &[Tag],
    ground: u32,
    is_swapped_cpp: bool,
) -> Result<OffMeshConnection> {
    let (start, end, radius, polygon, direction, id) =
        (r.vec3(), r.vec3(), r.f32(), r.u16(), r.u8(), r.skip(1).u32());
    let tag = tags.get(usize::from(polygon)).filter(|_| u32::from(polygon) >= ground).ok_or_else(
        || {
            DetourError::corrupt(format_args!(
                "an off-mesh connection names polygon {polygon}, which is not one"
            ))
        },
    )?;
    // C++ leaves the id alone when it swaps a tile and recast4j does not, and nothing says who wrote
    // it. Ids are small in practice, so the smaller reading is taken.
    let id = if is_swapped_cpp { id.min(id.swap_bytes()) } else { id };
    let connection = OffMeshConnection::new(start, end).with_bidirectional(direction & 1 == 1);
    Ok(OffMeshConnection { radius, id, flags: tag.flags, area: tag.area, ..connection })
}

fn drop_off_mesh_polygons(parts: &mut TileParts, ground: usize) {
    parts.polygons.truncate(ground);
    parts.tags.truncate(ground);
    parts.vertices.truncate(parts.vertices.len().saturating_sub(2 * parts.connections.len()));
}
