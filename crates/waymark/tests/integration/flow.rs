use waymark::{DetourError, FlowField, NavMeshQuery, QueryFilter, Vec3};

use crate::connections::{two_islands, zip_line};
use crate::support::*;

#[test]
fn following_the_directions_leads_to_a_goal_within_the_distance_given() {
    for mesh in towns() {
        let (mut query, filter, goals) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), spots(mesh, 3, 1));
        let field = FlowField::new(mesh, &goals, &filter).unwrap();
        // The way goes through the middles of edges, and in a goal's polygon to that goal.
        let diagonal = |poly: waymark::Poly| {
            let (min, max) = landmark_common::geometry::bounds(poly.corners().iter()).unwrap();
            min.distance(max)
        };
        let widest = mesh.polys().map(diagonal).fold(0.0, f32::max);
        for (mut poly, mut position) in spots(mesh, 150, 2) {
            let paths = goals.iter().map(|goal| {
                query.find_shortest_path(poly, goal.0, position, goal.1, &filter).unwrap()
            });
            let best = paths
                .filter(|path| !path.is_partial())
                .map(|path| plan_length(path.straight()))
                .fold(f32::INFINITY, f32::min);
            let Ok(distance) = field.distance(poly, position) else {
                assert!(best.is_infinite());
                continue;
            };
            assert!(
                best - 0.05 <= distance && distance <= 1.5 * best + widest,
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
