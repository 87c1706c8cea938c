//! The first program that users write, call for call, from outside the crates.

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::{TriMesh, Vec3};
use waymark::{NavMesh, NavMeshFlags, NavMeshParams, NavMeshQuery, QueryFilter};

#[test]
#[expect(clippy::needless_borrows_for_generic_args, reason = "points may be passed by reference")]
fn a_level_file_becomes_a_path() -> Result<(), Box<dyn std::error::Error>> {
    let from = Vec3::new(10.0, 0.0, 32.0);
    let mesh =
        TriMesh::from_obj(concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj"))?;
    let (bmin, bmax) = mesh.calculate_bounds();
    let mut config = RecastConfig::default();
    config.calculate_grid_size(bmin, bmax);
    let (poly_mesh, detail) =
        RecastBuilder::new(config).build_mesh(&mesh.vertices, &mesh.indices)?;
    let nav_mesh = NavMesh::build_from_recast(
        NavMeshParams::default(),
        &poly_mesh,
        &detail,
        NavMeshFlags::empty(),
    )?;

    let mut query = NavMeshQuery::new(&nav_mesh);
    let filter = QueryFilter::default();
    let (start_ref, start) = query.find_nearest_poly(from, Vec3::new(2.0, 4.0, 2.0), &filter)?;
    let (end_ref, end) = query.find_nearest_poly(&[20.0, 0.0, 15.0], &[2.0, 4.0, 2.0], &filter)?;
    let path = query.find_path(start_ref, end_ref, start, end, &filter)?;
    let waypoints = query.find_straight_path(start, end, &path)?;

    assert!(!path.is_partial());
    assert_eq!((path.first(), path.last()), (Some(&start_ref), Some(&end_ref)));
    assert_eq!(
        (waypoints.waypoints().first(), waypoints.waypoints().last()),
        (Some(&start), Some(&end))
    );
    assert!((1.0..2.0).contains(&(waypoints.length() / start.distance(end))));
    Ok(())
}
