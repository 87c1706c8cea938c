//! Traces, projections, walls and random points.

use crate::worlds::*;

#[test]
fn a_trace_is_reached_blocked_or_off_the_mesh() {
    let navigator = baked(&scene_of(floor(30.0, 30.0).floor([0.0; 2], [30.0; 2], 5.0)));
    let trace = |start, goal| navigator.trace(start, goal, &Request::default()).unwrap();
    let start = at(15.0, 15.0);
    assert_eq!(trace(start, Vec3::new(5.0, 1.0, 5.0)), Trace::Reached { position: at(5.0, 5.0) });
    assert_eq!(trace(at(-9.0, 0.0), start), Trace::NotOnNavMesh);

    let Trace::Blocked { position, normal } = trace(start, at(45.0, 15.0)) else { panic!() };
    assert!(position.abs_diff_eq(at(29.4, 15.0), 0.02) && normal.abs_diff_eq(Vec3::NEG_X, 1e-5));
    let upstairs = trace(start, Vec3::new(5.0, 5.0, 5.0));
    assert_eq!(upstairs, Trace::Blocked { position: at(5.0, 5.0), normal: Vec3::NEG_Y });
}

#[test]
fn the_snap_box_comes_from_the_profile_unless_the_request_has_one() {
    let scene =
        scene_of(floor(30.0, 30.0)).with_bounds(Bounds::everywhere("rat").with_agent(small()));
    let navigator = baked(&scene);
    let project = |request| navigator.project_point([15.0, 1.5, 15.0], &request).unwrap();
    assert_eq!(project(Request::for_profile("all")), Some(at(15.0, 15.0)));
    assert_eq!(project(Request::for_profile("rat")), None);
    assert_eq!(
        project(Request::for_profile("rat").with_snap_extents([2.0; 3])),
        Some(at(15.0, 15.0))
    );

    // The smaller agent's mesh comes nearer to the rim.
    let nearest = navigator.project_point(at(0.0, 15.0), &Request::any_profile()).unwrap();
    assert_near(nearest.unwrap().x, 0.4, 0.1);
}

#[test]
fn the_nearest_wall_has_a_distance_and_a_normal_and_seams_are_no_walls() {
    let bounds = vec![strip("west", 0.0, 30.0), strip("east", 30.0, 60.0)];
    let navigator = baked(&Scene { bounds, ..scene_of(floor(60.0, 30.0)) });
    let wall = |reach| navigator.distance_to_wall(at(30.5, 6.0), reach, &Request::default());
    let hit = wall(f32::INFINITY).unwrap().unwrap();
    assert_near(hit.distance, 5.4, 0.02);
    assert!(hit.normal.abs_diff_eq(Vec3::Z, 1e-5));
    assert_eq!(wall(4.0).unwrap(), None);
    assert_says(wall(-1.0), &["max_distance"]);
}

#[test]
fn random_points_follow_their_seed_and_spread_by_area() {
    let navigator = baked(&scene_of(floor(30.0, 20.0).floor([40.0, 0.0], [50.0, 20.0], 0.0)));
    let point = |seed| navigator.random_point(seed, &Request::default()).unwrap();
    assert!(point(1) == point(1) && point(1) != point(2));
    assert!((0..100).all(|seed| is_on_mesh(&navigator, point(seed))));
    let on_small_floor = (0..2000).filter(|&seed| point(seed).x > 35.0).count();
    assert_near(on_small_floor as f32 / 2000.0, 8.2 / (8.2 + 28.2), 0.03);
}

#[test]
fn random_points_around_a_circle_are_inside_it_and_can_be_reached() {
    let navigator = baked(&three_islands());
    let points = |center, seed| {
        navigator.random_points_around_circle(center, 14.0, 200, seed, &Request::default()).unwrap()
    };
    let center = at(9.0, 5.0);
    let found = points(center, 7);
    assert!(found.len() == 200 && found == points(center, 7) && found != points(center, 8));
    assert!(found.iter().all(|&point| point.x < 10.0 && is_on_mesh(&navigator, point)));
    assert!(points(at(15.0, 5.0), 7).is_empty());

    let close = navigator.random_points_around_circle(center, 2.0, 200, 7, &Request::default());
    assert!(close.unwrap().iter().all(|point| point.distance(center) <= 2.001));
}
