use waymark::{DetourError, NavMesh, NavMeshParams, NavMeshQuery, PolyFlags, QueryFilter};

use crate::support::*;

#[test]
fn points_around_a_circle_fill_it_evenly() {
    let mesh = bake(floor(50.0, 50.0), 0);
    let (mut query, mut rng, (poly, center)) =
        (NavMeshQuery::new(&mesh), rng(1), snap(&mesh, at(25.0, 25.0)));
    let mut draw = |radius| {
        flat(
            query
                .find_random_point_around_circle(
                    poly,
                    center,
                    radius,
                    &QueryFilter::default(),
                    &mut rng,
                )
                .unwrap()
                .1
                - center,
        )
    };
    let points: Vec<_> = (0..4_000).map(|_| draw(2.0)).collect();
    assert!(points.iter().all(|point| point.length() <= 2.0));
    // Half the radius holds a quarter of the area, and so does a quadrant.
    assert_near(points.iter().filter(|point| point.length() < 1.0).count() as f32, 1_000.0, 100.0);
    assert_near(
        points.iter().filter(|point| point.x > 0.0 && point.z > 0.0).count() as f32,
        1_000.0,
        100.0,
    );
    assert_eq!(draw(0.0).length(), 0.0);
}

#[test]
fn points_around_a_circle_are_on_the_mesh_and_in_the_circle_anywhere() {
    for mesh in towns() {
        let (mut query, mut rng) = (NavMeshQuery::new(mesh), rng(2));
        for ((poly, center), radius) in
            spots(mesh, 900, 2).into_iter().zip([0.05, 3.0, 1e9].into_iter().cycle())
        {
            let (found, point) = query
                .find_random_point_around_circle(
                    poly,
                    center,
                    radius,
                    &QueryFilter::default(),
                    &mut rng,
                )
                .unwrap();
            assert!(flat(point - center).length() <= radius + tolerance(center));
            assert_near(query.get_poly_height(found, point).unwrap(), point.y, 1e-3);
        }
    }
}

#[test]
fn points_anywhere_go_by_area_and_not_by_tile() {
    let mesh = bake(floor(9.6, 9.6).floor([20.0, 2.0], [24.5, 6.5], 0.0), 32);
    let (mut query, mut rng) = (NavMeshQuery::new(&mesh), rng(3));
    let on_small = (0..10_000)
        .filter(|_| query.find_random_point(&QueryFilter::default(), &mut rng).unwrap().1.x > 15.0)
        .count();
    // Less the agent's radius and the ledge, the floors are squares of 3 and 7.8.
    assert_near(on_small as f32 / 10_000.0, 9.0 / (9.0 + 7.8 * 7.8), 0.012);
}

#[test]
fn the_only_polygon_that_passes_is_found_and_none_is_an_error() {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    let (swimmer, mut rng) = (QueryFilter::default().with_include_flags(PolyFlags::SWIM), rng(4));
    let mut query = NavMeshQuery::owned(mesh.clone());
    assert!(matches!(query.find_random_point(&swimmer, &mut rng), Err(DetourError::NotFound)));
    mesh.add_tiles((0..900).map(|i| square_tile(i % 30, i / 30, 0, 0.0))).unwrap();
    query.set_nav_mesh(&mesh);
    assert!(matches!(query.find_random_point(&swimmer, &mut rng), Err(DetourError::NotFound)));
    let pond = snap(&mesh, at(500.0, 500.0)).0;
    mesh.set_poly_flags(pond, PolyFlags::SWIM).unwrap();
    query.set_nav_mesh(&mesh);
    assert!((0..20).all(|_| query.find_random_point(&swimmer, &mut rng).unwrap().0 == pond));
}
