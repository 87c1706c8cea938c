use recast_test_levels::Random;
use waymark::{DetourError, NavMesh, NavMeshParams, NavMeshQuery, Poly, QueryFilter, Vec3};

use crate::support::*;

#[test]
fn an_empty_box_finds_nothing_even_with_detours_spare_bv_node() {
    let config = landmark::RecastConfig { compat: true, ..Default::default() };
    let file = bake_mesh(&floor_with_block().build(), config).to_binary_bytes().unwrap();
    let mesh = NavMesh::from_binary_bytes(&file).unwrap();
    assert_eq!(mesh.tiles().next().unwrap().data().bv_nodes().len(), 2 * mesh.poly_count());
    let (query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    for center in [Vec3::ZERO, Vec3::new(5.0, 100.0, 5.0), Vec3::new(5.0, -100.0, 5.0)] {
        assert!(matches!(
            query.find_nearest_poly(center, [0.1; 3], &filter),
            Err(DetourError::NotFound)
        ));
    }
}

fn touches(poly: Poly<'_>, center: Vec3, extents: Vec3) -> bool {
    let points: Vec<_> = poly.detail_triangles().flatten().chain(poly.corners().to_vec()).collect();
    (0..3).all(|axis| {
        points.iter().any(|p| p[axis] <= center[axis] + extents[axis])
            && points.iter().any(|p| p[axis] >= center[axis] - extents[axis])
    })
}

#[test]
fn nearest_and_box_queries_equal_brute_force() {
    for mesh in towns() {
        let (query, filter, mut random) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), Random::new(1));
        for (_, point) in spots(mesh, 600, 1) {
            let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| random.range(-reach, reach)));
            let (center, extents) = (
                point + vector(1.0).round() * vector(6.0),
                vector(2.5).powf(2.0).abs().max(Vec3::ZERO),
            );
            let score = |poly| {
                let (closest, over) = query.closest_point_on_poly(poly, center).unwrap();
                let climb = mesh.tiles().next().unwrap().header().walkable_climb;
                if over {
                    ((closest.y - center.y).abs() - climb).max(0.0).powi(2)
                } else {
                    closest.distance_squared(center)
                }
            };
            let in_box: Vec<_> = mesh
                .polys()
                .filter(|&poly| touches(poly, center, extents))
                .map(|poly| poly.reference())
                .collect();
            let mut found = query.query_polygons(center, extents, &filter).unwrap();
            let first_best = found.iter().copied().min_by(|&a, &b| score(a).total_cmp(&score(b)));
            assert_eq!(
                query.find_nearest_poly(center, extents, &filter).ok().map(|found| found.0),
                first_best,
                "{center} {extents}"
            );
            found.sort();
            assert_eq!(found, in_box, "{center} {extents}");
        }
    }
}

/// A search that visited every cell in range would not finish.
#[test]
fn vast_extents_over_a_sparse_grid_find_the_nearest_tile() {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tiles([
        square_tile(-900_000, -900_000, 0, 0.0),
        square_tile(3, 0, 0, 0.0),
        square_tile(900_000, 900_000, 0, 0.0),
    ])
    .unwrap();
    let (query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    for (reach, count) in [(1e6, 1), (f32::MAX, 3)] {
        assert_eq!(
            query.find_nearest_poly(at(0.0, 5.0), [reach; 3], &filter).unwrap().1,
            at(96.0, 5.0)
        );
        assert_eq!(query.query_polygons(Vec3::ZERO, [reach; 3], &filter).unwrap().len(), count);
    }
}

#[test]
fn a_tile_that_lies_outside_its_cell_is_still_found() {
    let mut mesh =
        NavMesh::new(NavMeshParams { tile_width: 5.0, tile_height: 5.0, ..Default::default() })
            .unwrap();
    mesh.add_tile(square_tile(2, 1, 0, 0.0)).unwrap();
    assert_eq!(snap(&mesh, at(90.0, 60.0)).1, at(90.0, 60.0));
}

#[test]
fn a_snapped_point_is_valid_in_every_query() {
    for mesh in towns().iter().chain([&bake(floor(20.0, 20.0), 0)]) {
        let (mut query, filter, mut random) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), Random::new(2));
        for (_, near) in spots(mesh, 1_500, 2) {
            let (poly, point) =
                snap(mesh, near + at(random.range(-1.7, 1.7), random.range(-1.7, 1.7)));
            assert_near(query.get_poly_height(poly, point).unwrap(), point.y, 0.05);
            assert!(query.raycast(poly, point, point, &filter).unwrap().reached_goal());
            let middle =
                query.closest_point_on_poly(poly, mesh.poly(poly).unwrap().center()).unwrap().0;
            assert!(query.raycast(poly, point, middle, &filter).unwrap().reached_goal(), "{point}");
            assert!(query.raycast(poly, middle, point, &filter).unwrap().reached_goal(), "{point}");
            let stay = query.move_along_surface(poly, point, point, &filter).unwrap();
            assert!(flat(stay.position() - point).length() <= tolerance(point), "{point}");
        }
    }
}

#[test]
fn a_height_beside_the_polygon_is_an_error() {
    let mesh = NavMesh::from_tile(square_tile(0, 0, 0, 3.0)).unwrap();
    let (query, poly) = (NavMeshQuery::new(&mesh), snap(&mesh, at(5.0, 5.0).with_y(3.0)).0);
    for rim in [at(0.0, 9.0), at(32.0, 9.0), at(9.0, 0.0), at(9.0, 32.0), at(32.0, 32.0)] {
        assert_eq!(query.get_poly_height(poly, rim).unwrap(), 3.0);
    }
    assert_names(query.get_poly_height(poly, at(32.01, 9.0)), "position");
}

#[test]
fn snapping_uses_the_query_extent() {
    let mesh = NavMesh::from_tile(square_tile(0, 0, 0, 0.0)).unwrap();
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    assert!(matches!(query.snap(at(-5.0, 5.0), &filter), Err(DetourError::NotFound)));
    query.set_query_extent([6.0, 1.0, 6.0]);
    assert_eq!(query.snap(at(-5.0, 5.0), &filter).unwrap().1, at(0.0, 5.0));
}
