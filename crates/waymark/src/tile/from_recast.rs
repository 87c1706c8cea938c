//! A bake's polygon and detail meshes, in cells, become a tile's parts, in world units.

use alloc::vec::Vec;

use landmark::{Direction, Neighbor, PolyMesh, PolyMeshDetail, WALKABLE_AREA};

use super::{Across, DetailMesh, MAX_CORNERS, Polygon, Side, TileHeader, TileParts};
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::{DetourError, PolyFlags, Result};

/// The parts, and the bounds of each polygon for the BV tree.
pub(super) fn convert(
    mesh: &PolyMesh,
    detail: &PolyMeshDetail,
) -> Result<(TileParts, Vec<Bounds>)> {
    let count = mesh.poly_count();
    if detail.mesh_count() != count {
        let problem = format_args!(
            "has {} sub-meshes for {count} polygons; pass the two results of one bake",
            detail.mesh_count()
        );
        return Err(DetourError::invalid("detail", problem));
    }
    let mut parts = TileParts {
        header: header(mesh),
        vertices: (0..mesh.vert_count()).map(|vertex| mesh.position(vertex)).collect(),
        polygons: Vec::with_capacity(count),
        tags: Vec::with_capacity(count),
        detail_meshes: Vec::with_capacity(count),
        detail_triangles: Vec::with_capacity(detail.tri_count()),
        ..TileParts::default()
    };
    let mut bounds = Vec::with_capacity(count);
    for (source, surface) in mesh.polygons().zip(detail.sub_meshes()) {
        let area = if source.area() == WALKABLE_AREA { 0 } else { source.area() };
        parts.tags.push(Tag::new(PolyFlags::WALK, area));
        parts.polygons.push(polygon(&source)?);
        let samples = surface.vertices.get(source.vertices().len()..).unwrap_or(&[]);
        parts.detail_meshes.push(DetailMesh {
            first_vertex: parts.detail_vertices.len() as u32,
            first_triangle: parts.detail_triangles.len() as u32,
            vertex_count: detail_count(samples.len())?,
            triangle_count: detail_count(surface.triangles.len())?,
        });
        parts.detail_vertices.extend_from_slice(samples);
        parts.detail_triangles.extend_from_slice(surface.triangles);
        bounds.push(Bounds::of(surface.vertices.iter().copied()));
    }
    Ok((parts, bounds))
}

fn header(mesh: &PolyMesh) -> TileHeader {
    let ([x, z], (bmin, bmax), agent) = (mesh.tile(), mesh.bounds(), mesh.agent());
    TileHeader {
        x,
        z,
        walkable_height: agent.height,
        walkable_radius: agent.radius,
        walkable_climb: agent.climb,
        bmin,
        bmax,
        bv_quant_factor: 1.0 / mesh.cs(),
        ..TileHeader::default()
    }
}

fn polygon(source: &landmark::Polygon<'_>) -> Result<Polygon> {
    let len = source.vertices().len();
    if len > MAX_CORNERS {
        let problem = format_args!(
            "has a polygon with {len} corners; bake with `max_vertices_per_polygon` of 6 or less"
        );
        return Err(DetourError::invalid("poly_mesh", problem));
    }
    let mut polygon = Polygon { len: len as u8, ..Polygon::default() };
    for (corner, (&vertex, neighbor)) in
        source.vertices().iter().zip(source.neighbors()).enumerate()
    {
        polygon.vertices[corner] = vertex.into();
        polygon.across[corner] = match neighbor {
            Neighbor::Wall => Across::Wall,
            Neighbor::Polygon(index) => Across::Polygon(index.into()),
            Neighbor::Portal(Direction::PosX) => Across::Border(Side::POS_X),
            Neighbor::Portal(Direction::PosZ) => Across::Border(Side::POS_Z),
            Neighbor::Portal(Direction::NegX) => Across::Border(Side::NEG_X),
            Neighbor::Portal(Direction::NegZ) => Across::Border(Side::NEG_Z),
        };
    }
    Ok(polygon)
}

fn detail_count(count: usize) -> Result<u8> {
    let remedy = "raise `detail_sample_dist` or `detail_sample_max_error`";
    crate::check::limit(
        "detail vertices or triangles in a polygon",
        count,
        u8::MAX.into(),
        remedy,
    )?;
    Ok(count as u8)
}
