//! `waymark`: queries.

use rand_pcg::Pcg32;
use waymark::*;

use super::{Outcome, floor_mesh, is_owned};

const EXTENTS: [f32; 3] = [2.0, 4.0, 2.0];

#[test]
fn a_query_answers_on_an_open_floor() -> Outcome {
    let (mut query, filter) = (NavMeshQuery::owned(floor_mesh()?), QueryFilter::default());
    is_owned(&query);
    query.set_query_extent(EXTENTS);
    let (from, start) = query.find_nearest_poly([3.0, 0.0, 10.0], &EXTENTS, &filter)?;
    let (to, end) = query.find_nearest_poly(&Vec3::new(17.0, 0.0, 10.0), EXTENTS, &filter)?;
    let nowhere = query.find_nearest_poly([99.0; 3], EXTENTS, &filter);
    assert!(matches!(nowhere, Err(DetourError::NotFound)));

    let path: PolyPath = query.find_path(from, to, start, end, &filter)?;
    let polygons: &[PolyRef] = &path;
    let straight: StraightPath = query.find_straight_path(start, end, polygons)?;
    assert!(!path.is_partial() && (straight.length() - 14.0).abs() < 0.01);
    assert_eq!(straight.waypoints(), [start, end]);
    assert_eq!((straight.flags().len(), straight.polygons().len()), (2, 2));

    assert!(query.raycast(from, start, end, &filter)?.reached_goal());
    assert!(!query.find_polys_around_circle(from, start, 5.0, &filter)?.is_empty());
    assert!(query.find_distance_to_wall(from, start, 5.0, &filter)?.is_some());
    let (poly, _) = query.find_random_point(&filter, &mut Pcg32::new(1, 1))?;
    assert!(query.is_valid_poly_ref(poly, &filter));
    let moved: MoveAlongSurfaceResult = query.move_along_surface(from, start, end, &filter)?;
    assert!(moved.position().distance(end) < 0.01);
    Ok(())
}

#[test]
fn the_other_searches_reach_the_same_goal() -> Outcome {
    let (mesh, filter) = (floor_mesh()?, QueryFilter::default());
    let mut query = NavMeshQuery::new(&mesh);
    let (from, start) = query.find_nearest_poly([3.0, 0.0, 3.0], EXTENTS, &filter)?;
    let (to, end) = query.find_nearest_poly([17.0, 0.0, 17.0], EXTENTS, &filter)?;

    let mut sliced = SlicedPathfindingQuery::new();
    sliced.init_sliced_find_path(&query, from, to, start, end, &filter)?;
    let status: Status = sliced.update_sliced_find_path(&query, 100)?;
    let path: PolyPath = sliced.finalize_sliced_find_path(&query)?;
    assert!(status.is_complete() && path.last() == Some(&to));
    is_owned(&sliced);

    let mut hierarchy = HierarchicalPathfinder::new(&mesh, &filter, HierarchicalConfig::default())?;
    assert_eq!(hierarchy.find_path(&mut query, from, to, start, end)?.last(), Some(&to));
    // The floor is smaller than one cluster, so there is no way out of that.
    let portals: Vec<&[Portal]> = hierarchy.clusters().map(Cluster::portals).collect();
    let connections: Vec<ClusterConnection> = hierarchy.connections().collect();
    assert_eq!((portals, connections.len()), (vec![&[][..]], 0));
    let mut corridor = PathCorridor::new(from, start)?;
    corridor.set_corridor(end, &path)?;
    assert_eq!(corridor.find_corners(&query, 4)?.last(), Some(&end));
    Ok(())
}
