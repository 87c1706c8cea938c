use waymark::{Crossings, DetourError, FlowField, NavMeshQuery, QueryFilter, Vec3};

use crate::connections::{two_islands, zip_line};
use crate::support::*;

#[test]
fn following_the_directions_leads_to_a_goal_within_the_distance_given() {
    for mesh in towns() {
        let (mut query, filter, goals) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), spots(mesh, 3, 1));
        let field = FlowField::new(mesh, &goals, &filter).unwrap();
        for (mut poly, mut position) in spots(mesh, 150, 2) {
            let paths = Vec::from_iter(goals.iter().map(|goal| {
                query.find_shortest_path(poly, goal.0, position, goal.1, &filter).unwrap()
            }));
            let [in_plan, best] = paths
                .into_iter()
                .filter(|path| !path.is_partial())
                .map(|path| {
                    [
                        plan_length(path.straight()),
                        query.find_waypoints(&path, Crossings::Ground).unwrap().length(),
                    ]
                })
                .fold([f32::INFINITY; 2], |least, each| {
                    [least[0].min(each[0]), least[1].min(each[1])]
                });
            let Ok(distance) = field.distance(poly, position) else {
                assert!(best.is_infinite());
                continue;
            };
            assert!(
                0.97 * in_plan - 0.05 <= distance && distance <= 1.04 * best + 0.3,
                "{distance} against {best}"
            );
            let mut walked = 0.0;
            while goals.iter().all(|goal| goal.1.distance(position) > 0.3) {
                let step = position + field.direction(poly, position).unwrap() * 0.2;
                let moved = query.move_along_surface(poly, position, step, &filter).unwrap();
                (poly, position, walked) = (moved.poly(), moved.position(), walked + 0.2);
                assert!(walked <= distance + 2.0, "stuck at {position}");
            }
        }
    }
}

#[test]
fn a_one_way_connection_carries_the_field_one_way() {
    let (mut mesh, filter) = (two_islands(), QueryFilter::default());
    let line = mesh.add_off_mesh_connection(zip_line().with_bidirectional(false)).unwrap();
    let (near, far) = (snap(&mesh, at(3.0, 5.0)), snap(&mesh, at(57.0, 5.0)));
    let field = FlowField::new(&mesh, &[far], &filter).unwrap();
    let (path, goal) = field.path(near.0, near.1).unwrap();
    assert!(path.contains(&line) && goal == far.1);
    assert_near(
        NavMeshQuery::new(&mesh).find_straight_path(near.1, goal, &path).unwrap().length(),
        54.0,
        1e-3,
    );
    assert_eq!(field.direction(near.0, near.1).unwrap(), Vec3::X);
    assert_eq!(field.direction(far.0, far.1).unwrap(), Vec3::ZERO);
    assert!(matches!(
        FlowField::new(&mesh, &[near], &filter).unwrap().distance(far.0, far.1),
        Err(DetourError::PathNotFound)
    ));
}

#[test]
fn on_open_ground_it_leads_straight_to_the_nearest_goal() {
    for tile_size in [0, 32] {
        let mesh = bake(floor(60.0, 60.0), tile_size);
        let goals = [at(10.0, 34.0), at(54.0, 54.0)].map(|goal| snap(&mesh, goal));
        let field = FlowField::new(&mesh, &goals, &QueryFilter::default()).unwrap();
        assert_eq!(
            field.path(snap(&mesh, at(21.0, 40.0)).0, at(21.0, 40.0)).unwrap().1,
            goals[0].1
        );
        for (poly, point) in spots(&mesh, 500, 1) {
            let nearest = goals[0].1.distance(point).min(goals[1].1.distance(point));
            assert_near(field.distance(poly, point).unwrap(), nearest, 0.02 * nearest);
            assert!(field.path(poly, point).unwrap().1.distance(point) <= 1.02 * nearest);
        }
    }
}

#[test]
fn a_walker_that_oversteps_the_corners_of_dear_ground_arrives() {
    let (mut mesh, filter, mut random) =
        (towns()[1].clone(), QueryFilter::default(), recast_test_levels::Random::new(1));
    for poly in towns()[1].polys().filter(|_| random.chance(0.3)) {
        mesh.set_poly_area(poly.reference(), 1).unwrap();
    }
    mesh.set_area_cost(1, 3.0).unwrap();
    let (mut query, goal) = (NavMeshQuery::new(&mesh), spots(&mesh, 1, 1)[0]);
    let field = FlowField::new(&mesh, &[goal], &filter).unwrap();
    for (mut poly, mut position) in spots(&mesh, 150, 2) {
        let Ok(mut left) = field.distance(poly, position) else { continue };
        while goal.1.distance(position) > 0.3 {
            let step = position + field.direction(poly, position).unwrap() * 0.1;
            let moved = query.move_along_surface(poly, position, step, &filter).unwrap();
            (poly, position, left) = (moved.poly(), moved.position(), left - 0.1);
            assert!(left > -2.0, "stuck at {position}");
        }
    }
}
