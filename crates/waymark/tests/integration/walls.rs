use recast_test_levels::Random;
use waymark::{
    NavMesh, NavMeshCreateParamsBuilder, NavMeshParams, NavMeshQuery, QueryFilter, Vec3,
};

use crate::support::*;

#[test]
fn a_point_on_a_wall_gets_the_walls_normal() {
    let mesh = bake(floor(20.0, 20.0), 0);
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    for (outside, normal) in
        [(at(-0.5, 10.0), Vec3::X), (at(20.5, 10.0), Vec3::NEG_X), (at(10.0, 20.5), Vec3::NEG_Z)]
    {
        let (poly, point) = snap(&mesh, outside);
        let wall = query.find_distance_to_wall(poly, point, 5.0, &filter).unwrap().unwrap();
        assert!(wall.distance < 1e-4 && wall.normal.distance(normal) < 1e-4, "{wall:?}");
        assert_near(query.get_poly_height(poly, point).unwrap(), 0.2, 0.25);
    }
    let (poly, middle) = snap(&mesh, at(10.0, 10.0));
    assert_eq!(query.find_distance_to_wall(poly, middle, 5.0, &filter).unwrap(), None);
}

/// A square of 32, and beside it a passage that takes up z from 8 to 16 of their common border.
fn room_with_narrow_exit() -> NavMesh {
    let corners = [at(32.0, 8.0), at(32.0, 16.0), at(60.0, 16.0), at(60.0, 8.0)];
    let passage = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]])
        .with_tile(1, 0, 0)
        .with_bounds(at(32.0, 0.0), at(64.0, 32.0));
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tiles([square_tile(0, 0, 0, 0.0), passage.build().unwrap().into()]).unwrap();
    mesh
}

#[test]
fn the_closed_part_of_a_half_open_edge_is_a_wall() {
    let mesh = room_with_narrow_exit();
    let (mut query, filter, (poly, start)) =
        (NavMeshQuery::new(&mesh), QueryFilter::default(), snap(&mesh, at(31.0, 22.0)));
    assert_eq!(
        query.find_distance_to_wall(poly, start, 5.0, &filter).unwrap().unwrap().distance,
        1.0
    );
    assert!(
        query
            .move_along_surface(poly, start, at(33.0, 22.0), &filter)
            .unwrap()
            .position()
            .distance(at(32.0, 22.0))
            < 1e-4
    );
    assert_eq!(query.raycast(poly, start, at(33.0, 22.0), &filter).unwrap().t(), 0.5);
    assert!(query.raycast(poly, at(31.0, 8.01), at(40.0, 8.01), &filter).unwrap().reached_goal());

    let segments = query.get_poly_wall_segments(poly, &filter).unwrap();
    let length = |open: bool| {
        segments
            .iter()
            .filter(|s| s.neighbor.is_some() == open)
            .map(|s| s.start.distance(s.end))
            .sum::<f32>()
    };
    assert_near(length(true), 8.0, 0.13);
    assert_near(length(false), 120.0, 0.13);
}

#[test]
fn the_nearest_wall_equals_brute_force_on_one_floor() {
    let mesh = bake(
        floor(40.0, 40.0)
            .cuboid([10.0, 0.0, 10.0], [12.0, 1.5, 30.0])
            .cuboid([20.0, 0.0, 18.0], [33.0, 1.5, 20.0]),
        20,
    );
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    let segments = mesh
        .polys()
        .filter(|poly| poly.center().y < 1.0)
        .flat_map(|poly| query.get_poly_wall_segments(poly.reference(), &filter).unwrap());
    let walls: Vec<_> = segments
        .filter(|segment| segment.neighbor.is_none())
        .map(|wall| (flat(wall.start), flat(wall.end)))
        .collect();
    for (poly, point) in spots(&mesh, 500, 1).into_iter().filter(|spot| spot.1.y < 1.0) {
        let distance = |&(a, b): &(Vec3, Vec3)| {
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
                .distance(flat(point))
        };
        let wall = query.find_distance_to_wall(poly, point, 100.0, &filter).unwrap().unwrap();
        assert_near(wall.distance, walls.iter().map(distance).fold(f32::MAX, f32::min), 1e-3);
    }
}

#[test]
fn a_move_ends_on_the_surface_and_never_further_from_its_goal() {
    for mesh in towns() {
        let (mut query, filter, mut random) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), Random::new(2));
        for (poly, start) in spots(mesh, 3_000, 2) {
            let reach = [0.1, 3.0, 60.0][random.below(3)];
            let end = start + at(random.range(-reach, reach), random.range(-reach, reach));
            let moved = query.move_along_surface(poly, start, end, &filter).unwrap();
            assert_near(
                query.get_poly_height(moved.poly(), moved.position()).unwrap(),
                moved.position().y,
                0.05,
            );
            assert!(
                flat(moved.position() - end).length()
                    <= flat(start - end).length() + tolerance(start),
                "{start} to {end}: {moved:?}"
            );
            assert!(
                moved.visited()[0] == poly
                    && query.find_straight_path(start, end, moved.visited()).is_ok()
            );
        }
    }
}

#[test]
fn a_move_onto_a_tile_seam_or_a_corner_arrives() {
    let mesh = bake(floor(40.0, 40.0), 20);
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    for poly in mesh.polys() {
        for &corner in &*poly.corners() {
            let moved =
                query.move_along_surface(poly.reference(), poly.center(), corner, &filter).unwrap();
            assert!(moved.position().distance(corner) < 1e-3, "{corner}: {moved:?}");
        }
    }
}

#[test]
fn a_local_neighbourhood_keeps_to_one_storey() {
    let mesh = bake(floor_with_deck(), 0);
    let (mut query, filter, (poly, start)) =
        (NavMeshQuery::new(&mesh), QueryFilter::default(), snap(&mesh, at(10.0, 7.0)));
    let deck = snap(&mesh, Vec3::new(10.0, 5.0, 7.0)).0;
    let around = query.find_polys_around_circle(poly, start, 50.0, &filter).unwrap();
    assert!(around.windows(2).all(|pair| pair[0].cost <= pair[1].cost));
    assert!(
        query.find_straight_path(start, start, &around.path_to(deck).unwrap()).unwrap().length()
            > 40.0
    );
    let local = query.find_local_neighbourhood(poly, start, 50.0, &filter).unwrap();
    assert!(local.len() > 1 && local.path_to(deck).is_none());
}

#[test]
fn a_shape_of_either_winding_finds_the_polygons_under_it() {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tiles((0..16).map(|i| square_tile(i % 4, i / 4, 0, 0.0))).unwrap();
    let (mut query, poly) = (NavMeshQuery::new(&mesh), snap(&mesh, at(10.0, 40.0)).0);
    let mut shape = [at(5.0, 36.0), at(90.0, 36.0), at(90.0, 60.0), at(5.0, 60.0)];
    for _ in 0..2 {
        let found = query.find_polys_around_shape(poly, &shape, &QueryFilter::default()).unwrap();
        let cells: Vec<_> = found
            .iter()
            .map(|near| mesh.tile(near.poly.tile()).unwrap().header())
            .map(|h| (h.x, h.z))
            .collect();
        assert_eq!(cells, [(0, 1), (1, 1), (2, 1)]);
        shape.reverse();
    }
}
