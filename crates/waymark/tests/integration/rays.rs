use recast_test_levels::Random;
use waymark::{NavMeshQuery, QueryFilter, Vec3};

use crate::support::*;

#[test]
fn each_leg_of_a_path_is_clear_from_its_nearest_polygon() {
    for tile_size in [0, 16, 32] {
        let mesh = bake(floor_with_block(), tile_size);
        let (mut query, (_, straight)) =
            (NavMeshQuery::new(&mesh), route(&mesh, at(5.0, 14.0), at(25.0, 14.0)));
        assert!(straight.len() >= 4);
        for (from, to) in straight.windows(2).flat_map(|leg| [(leg[0], leg[1]), (leg[1], leg[0])]) {
            let hit =
                query.raycast(snap(&mesh, from).0, from, to, &QueryFilter::default()).unwrap();
            assert!(hit.reached_goal() && hit.t() == 1.0, "{hit:?}");
        }
    }
}

#[test]
fn a_wall_gives_its_place_and_normal() {
    let mesh = waymark::NavMesh::from_tile(square_tile(0, 0, 0, 0.0)).unwrap();
    let (mut query, filter, poly) = (
        NavMeshQuery::new(&mesh),
        QueryFilter::default().with_area_cost(0, 3.0).unwrap(),
        snap(&mesh, at(2.0, 2.0)).0,
    );
    let hit = query.raycast(poly, at(2.0, 8.0), at(42.0, 8.0), &filter).unwrap();
    assert_eq!(
        (hit.t(), hit.position(), hit.normal(), hit.reached_goal()),
        (0.75, at(32.0, 8.0), Some(Vec3::NEG_X), false)
    );
    assert_eq!(query.raycast_cost(&hit, &filter).unwrap(), 90.0);

    let into_corner = query.raycast(poly, at(16.0, 24.0), at(48.0, 40.0), &filter).unwrap();
    assert_eq!((into_corner.t(), into_corner.normal()), (0.5, Some(Vec3::NEG_X)));
    assert!(query.raycast(poly, at(32.0, 1.0), at(32.0, 30.0), &filter).unwrap().reached_goal());
    let from_outside = query.raycast(poly, at(-9.0, 8.0), at(-1.0, 8.0), &filter).unwrap();
    assert_eq!((from_outside.t(), from_outside.edge()), (0.0, None));
}

#[test]
fn a_ray_that_ends_a_storey_below_has_not_reached_its_goal() {
    let mesh = bake(floor_with_deck(), 0);
    let (mut query, (poly, start)) = (NavMeshQuery::new(&mesh), snap(&mesh, at(5.0, 15.0)));
    for (height, reached) in [(5.0, false), (0.0, true), (1.7, true), (-3.0, false)] {
        let hit = query.raycast(poly, start, [5.0, height, 5.0], &QueryFilter::default()).unwrap();
        assert_eq!(
            (hit.hit_wall(), hit.reached_goal()),
            (false, reached),
            "to a height of {height}"
        );
    }
}

/// Most of these rays are aimed through a corner, and many also start on one.
#[test]
fn a_ray_is_on_the_mesh_up_to_its_hit_and_off_it_just_after() {
    for mesh in towns() {
        let (mut query, filter, mut random) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), Random::new(1));
        for (poly, start) in spots(mesh, 3_000, 1) {
            let near = query.find_polys_around_circle(poly, start, 8.0, &filter).unwrap();
            let corners = mesh.poly(near[random.below(near.len())].poly).unwrap().corners();
            let end = start
                + (corners[random.below(corners.len())] - start) * [1.0, 2.0, 3.0][random.below(3)];
            let hit = query.raycast(poly, start, end, &filter).unwrap();
            for step in 0..=10 {
                let point = start + (hit.position() - start) * (step as f32 / 10.0);
                assert!(
                    distance_from(mesh, hit.path(), point) <= 0.03 + 2.0 * tolerance(point),
                    "{hit:?}"
                );
            }
            let Some(normal) = hit.normal() else { continue };
            assert!(normal.is_normalized() && hit.edge().is_some(), "{hit:?}");
            let (last, beyond) = (
                hit.path()[hit.path().len() - 1],
                hit.position() + flat(end - start).normalize() * 0.1,
            );
            let touching: Vec<_> = query
                .find_polys_around_circle(last, hit.position(), 0.05, &filter)
                .unwrap()
                .iter()
                .map(|near| near.poly)
                .collect();
            let is_blocked = |step: i32| {
                distance_from(
                    mesh,
                    &touching,
                    hit.position() + (beyond - hit.position()) * (step as f32 / 50.0),
                ) > 0.0
            };
            assert!((1..=50).any(is_blocked) || start.x > 1e4, "{hit:?}");
        }
    }
}
