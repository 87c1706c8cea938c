//! Bakes a level and prints a path across it.

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use waymark::{NavMesh, NavMeshQuery, QueryFilter};

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = TriMesh::from_obj(LEVEL)?;
    let mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)?;

    let (mut query, filter, reach) =
        (NavMeshQuery::new(&mesh), QueryFilter::default(), [2.0, 4.0, 2.0]);
    let (from, start) = query.find_nearest_poly([10.0, 0.0, 32.0], reach, &filter)?;
    let (to, end) = query.find_nearest_poly([80.0, 6.0, 15.0], reach, &filter)?;
    let corridor = query.find_path(from, to, start, end, &filter)?;
    let path = query.find_straight_path(start, end, &corridor)?;

    println!("{:.1} m, by way of:", path.length());
    path.waypoints().iter().for_each(|point| println!("  {point:.2}"));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
