//! A bake's polygons and detail meshes become a tile's parts.

use alloc::vec::Vec;

use landmark::{
    BakedTile, ConvexVolume, Direction, ExactMesh, Neighbor, PolyMesh, PolyMeshDetail, TileMesh,
    WALKABLE_AREA,
};

use super::{
    Across, DetailMesh, MAX_CORNERS, Polygon, Side, TileData, TileHeader, TileParts, bv_tree,
};
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::{Cut, DetourError, Effect, PolyFlags, Result, Vec3};

/// Every polygon gets `WALK`.
impl TryFrom<&BakedTile> for TileData {
    type Error = DetourError;

    fn try_from(tile: &BakedTile) -> Result<Self> {
        match &tile.mesh {
            TileMesh::Exact(mesh) => of_exact(mesh),
            TileMesh::Voxel(polygons, detail) => Self::from_recast(polygons, detail),
        }
    }
}

fn of_exact(mesh: &ExactMesh) -> Result<TileData> {
    let header = header(mesh.tile(), mesh.bounds(), mesh.agent(), mesh.cs());
    let polygons = mesh.polygons().map(|source| {
        Ok((polygon(source.vertices, source.neighbors.iter().copied())?, WALKABLE_AREA))
    });
    let (mut parts, bounds) = parts(header, mesh.vertices().to_vec(), polygons, mesh.detail())?;
    parts.bv_nodes = bv_tree::build(&parts.header, &bounds);
    let tile = TileData::from(parts.validate()?);
    if mesh.volumes().is_empty() {
        return Ok(tile);
    }
    let mark = |(volume, priority): (&ConvexVolume, u64)| {
        let ((min, max), area) = (volume.bounds(), Some(area_id(volume.area())));
        // Ground that lies on the volume's top or bottom is inside it, however it was rounded.
        let slack = mesh.agent().height / 400.0;
        let cut = Cut::new(volume.vertices())?.between(min.y - slack, max.y + slack);
        Ok(cut.with_effect(Effect::Mark { area, flags: None, priority }))
    };
    let marks = mesh.volumes().iter().zip(0..).map(mark).collect::<Result<Vec<_>>>()?;
    // The marked tile is a base tile, and not one that was cut from another.
    Ok(TileData { provenance: None, ..tile.cut(&marks)?.unwrap_or(tile) })
}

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
    let header = header(mesh.tile(), mesh.bounds(), mesh.agent(), mesh.cs());
    let vertices = (0..mesh.vert_count()).map(|vertex| mesh.position(vertex)).collect();
    let polygons = mesh.polygons();
    let polygons = polygons.map(|one| Ok((polygon(one.vertices(), one.neighbors())?, one.area())));
    parts(header, vertices, polygons, detail)
}

/// Each polygon comes with its area.
fn parts(
    header: TileHeader,
    vertices: Vec<Vec3>,
    polygons: impl Iterator<Item = Result<(Polygon, u8)>>,
    detail: &PolyMeshDetail,
) -> Result<(TileParts, Vec<Bounds>)> {
    let count = detail.mesh_count();
    let mut parts = TileParts {
        header,
        vertices,
        polygons: Vec::with_capacity(count),
        tags: Vec::with_capacity(count),
        detail_meshes: Vec::with_capacity(count),
        detail_triangles: Vec::with_capacity(detail.tri_count()),
        ..TileParts::default()
    };
    let mut bounds = Vec::with_capacity(count);
    for (source, surface) in polygons.zip(detail.sub_meshes()) {
        let (polygon, area) = source?;
        parts.tags.push(Tag::new(PolyFlags::WALK, area_id(area)));
        parts.polygons.push(polygon);
        let samples = surface.vertices.get(polygon.len.into()..).unwrap_or(&[]);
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
    parts.detail_vertices.shrink_to_fit();
    Ok((parts, bounds))
}

/// A mesh's id for an area of the bake.
fn area_id(area: u8) -> u8 {
    if area == WALKABLE_AREA { 0 } else { area }
}

fn header(
    [x, z]: [i32; 2],
    (bmin, bmax): (Vec3, Vec3),
    agent: landmark::AgentSize,
    cell_size: f32,
) -> TileHeader {
    TileHeader {
        x,
        z,
        walkable_height: agent.height,
        walkable_radius: agent.radius,
        walkable_climb: agent.climb,
        bmin,
        bmax,
        bv_quant_factor: 1.0 / cell_size,
        ..TileHeader::default()
    }
}

fn polygon(vertices: &[u16], neighbors: impl Iterator<Item = Neighbor>) -> Result<Polygon> {
    let len = vertices.len();
    if len > MAX_CORNERS {
        let problem = format_args!(
            "has a polygon with {len} corners; bake with `max_vertices_per_polygon` of 6 or less"
        );
        return Err(DetourError::invalid("poly_mesh", problem));
    }
    let mut polygon = Polygon { len: len as u8, ..Polygon::default() };
    for (corner, (&vertex, neighbor)) in vertices.iter().zip(neighbors).enumerate() {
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
