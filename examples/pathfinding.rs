//! The three searches side by side, and what a filter does to them.

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use waymark::{HierarchicalPathfinder, NavMesh, NavMeshQuery, PolyFlags, QueryFilter};

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = TriMesh::from_obj(LEVEL)?;
    let mut mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)?;
    let (mut query, filter) = (NavMeshQuery::owned(mesh.clone()), QueryFilter::default());
    let (from, start) = query.snap([10.0, 0.0, 32.0], &filter)?;
    let (to, end) = query.snap([80.0, 6.0, 15.0], &filter)?;

    let shortest = query.find_shortest_path(from, to, start, end, &filter)?;
    println!("shortest: {:.1} m", shortest.straight().length());

    let corridor = query.find_path(from, to, start, end, &filter)?;
    println!("Detour's: {:.1} m", query.find_straight_path(start, end, &corridor)?.length());

    let mut pathfinder = HierarchicalPathfinder::new(&mesh, &filter, Default::default())?;
    let corridor = pathfinder.find_path(&mut query, from, to, start, end)?;
    println!("fast:     {:.1} m", query.find_straight_path(start, end, &corridor)?.length());

    // The default filter keeps out of disabled polygons. A query sees the edit once it is told.
    let closed = shortest.corridor()[shortest.corridor().len() / 2];
    mesh.set_poly_flags(closed, PolyFlags::DISABLED)?;
    query.set_nav_mesh(&mesh);
    let detour = query.find_shortest_path(from, to, start, end, &filter)?;
    assert!(!detour.corridor().contains(&closed));
    let outcome = if detour.is_partial() { "stops after" } else { "takes" };
    println!("with a polygon closed, the path {outcome} {:.1} m", detour.straight().length());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
