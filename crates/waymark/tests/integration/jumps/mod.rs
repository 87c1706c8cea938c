//! Generated links. Expected values come from the geometry, or from an oracle that reads the triangles.

mod edits;
mod levels;
mod oracle;
mod shapes;

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use waymark::{NavMesh, NavMeshQuery, OffMeshConnection, QueryFilter, Vec3};

fn athlete() -> AgentProfile {
    AgentProfile::default().with_jump_distance(3.0).with_drop_height(4.0).with_climb_height(1.5)
}

fn bake_without_links(level: &TriMesh, agent: AgentProfile, tile_size: i32) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig::for_agent(agent).with_tile_size(tile_size));
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}

fn bake(level: &TriMesh, agent: AgentProfile, tile_size: i32) -> NavMesh {
    let mut mesh = bake_without_links(level, agent, tile_size);
    mesh.generate_links(&agent, &level.vertices, &level.indices).unwrap();
    mesh
}

/// In an order that follows from where they are.
fn links_of(mesh: &NavMesh) -> Vec<OffMeshConnection> {
    let mut links: Vec<_> = mesh.off_mesh_connections().map(|(_, link)| *link).collect();
    links.sort_by_key(|link| [link.start, link.end].map(|end| end.to_array().map(f32::to_bits)));
    links
}

fn triangles_of(level: &TriMesh) -> Vec<[Vec3; 3]> {
    let vertices = level.vertices.as_chunks::<3>().0;
    let corners = |triangle: &[u32; 3]| triangle.map(|index| Vec3::from(vertices[index as usize]));
    level.indices.as_chunks().0.iter().map(corners).collect()
}

/// The length, in plan view, of the shortest way between two points of the mesh.
fn shortest_way(query: &mut NavMeshQuery<'_>, start: Vec3, end: Vec3) -> Option<f32> {
    let filter = QueryFilter::default();
    let ((from, start), (to, end)) =
        (query.snap(start, &filter).ok()?, query.snap(end, &filter).ok()?);
    let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
    let legs = path.straight().windows(2).map(|leg| (leg[1] - leg[0]).with_y(0.0).length());
    (!path.is_partial()).then(|| legs.sum())
}
