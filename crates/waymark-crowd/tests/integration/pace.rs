//! How fast an agent goes: round turns, towards its end, on slopes and far from the origin.

use recast_test_levels::Scene;
use waymark::{NavMesh, NavMeshCreateParamsBuilder};
use waymark_crowd::CrowdEventKind::{Arrived, Stuck};
use waymark_crowd::{AgentId, AgentParams, Crowd, MoveState};

use crate::support::*;

/// The way from (3, 20) to (38, 13) turns back round the end of a wall.
fn hairpin() -> NavMesh {
    let level = Scene::new().floor([0.0, 0.0], [80.0, 40.0], 0.0);
    bake(level.cuboid([-1.0, 0.0, 15.0], [40.0, 1.5, 19.0]), 0)
}

fn left_to_walk(crowd: &Crowd, id: AgentId) -> f32 {
    let corridor = crowd.get_agent(id).unwrap().corridor();
    let query = waymark::NavMeshQuery::new(crowd.nav_mesh());
    query
        .find_straight_path(corridor.position(), corridor.target(), corridor.path())
        .unwrap()
        .length()
}

#[test]
fn a_fast_agent_brakes_for_a_turn() {
    for (speed, acceleration) in [(10.0, 4.0), (20.0, 2.0), (3.5, 8.0), (10.0, 50.0)] {
        let mut crowd = empty_crowd(&hairpin());
        let params =
            AgentParams::default().with_max_speed(speed).with_max_acceleration(acceleration);
        let id = send_with(&mut crowd, at(3.0, 20.0), at(38.0, 13.0), params);
        crowd.update(0.0).unwrap();
        let (shortest, mut walked) = (left_to_walk(&crowd, id), 0.0);
        let events = watch(&mut crowd, 20.0, |crowd| {
            walked += crowd.get_agent(id).unwrap().get_vel().length() * DT;
            assert!(position(crowd, id).x < 43.0, "{}", position(crowd, id));
        });
        assert!(events == [Arrived] && walked < shortest + 2.0, "{events:?} {walked} {shortest}");
    }
}

#[test]
fn the_arrival_radius_holds_round_corners() {
    for radius in [5.0, 10.0, 15.0, 30.0] {
        let mut crowd = empty_crowd(&hairpin());
        let params = AgentParams::default().with_arrival_radius(radius);
        let id = send_with(&mut crowd, at(3.0, 20.0), at(38.0, 13.0), params);
        assert_eq!(run(&mut crowd, 20.0), [Arrived]);
        assert!((left_to_walk(&crowd, id) - radius).abs() < 0.3, "{}", left_to_walk(&crowd, id));
    }
}

#[test]
fn speed_is_along_the_ground() {
    let top = 20.0 * 44_f32.to_radians().tan();
    let corners =
        [at(0.0, 0.0), at(0.0, 8.0), at(20.0, 8.0).with_y(top), at(20.0, 0.0).with_y(top)];
    let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build().unwrap();
    let mesh = NavMesh::from_tile(tile).unwrap();
    let on_ramp = |x: f32, z: f32| at(x, z).with_y(top * x / 20.0);
    // Up, down, along the edge, and on a slant.
    for [x0, z0, x1, z1] in
        [[1.0, 4.0, 19.0, 4.0], [19.0, 4.0, 1.0, 4.0], [1.0, 0.0, 19.0, 0.0], [3.0, 0.5, 12.0, 7.5]]
    {
        let mut crowd = empty_crowd(&mesh);
        let id = send(&mut crowd, on_ramp(x0, z0), on_ramp(x1, z1));
        run(&mut crowd, 1.0);
        let before = position(&crowd, id);
        run(&mut crowd, 2.0);
        let speed = position(&crowd, id).distance(before) / 2.0;
        assert!((speed - 3.5).abs() < 0.02, "{speed}");
    }
}

#[test]
fn a_faster_chaser_catches_a_target_that_runs() {
    for (speed, steps_between_orders) in [(8.0, 1), (12.0, 1), (8.0, 6)] {
        let mut crowd = empty_crowd(&bake(floor(120.0, 10.0), 64));
        let id =
            crowd.add_agent(at(2.0, 5.0), AgentParams::default().with_max_speed(speed)).unwrap();
        let (mut steps, mut nearest, mut ordered) = (0, f32::MAX, at(10.0, 5.0));
        watch(&mut crowd, 12.0, |crowd| {
            steps += 1;
            nearest = nearest.min(gap(position(crowd, id), ordered));
            if steps % steps_between_orders == 0 {
                ordered = at(10.0 + 6.0 * steps as f32 * DT, 5.0);
                crowd.move_to(id, ordered).unwrap();
            }
        });
        assert!(nearest < 0.15, "{nearest}");
        run(&mut crowd, 4.0);
        assert_at(&crowd, id, ordered, 0.6);
    }
}

#[test]
fn a_slow_agent_keeps_its_speed_far_from_the_origin() {
    for (far, speed) in [(100_000.0, 0.2), (100_000.0, 0.7), (17_000.0, 0.2)] {
        let corners = [at(0.0, 0.0), at(0.0, 40.0), at(40.0, 40.0), at(40.0, 0.0)];
        let tile = NavMeshCreateParamsBuilder::from_polygons(
            corners.map(|corner| corner + at(far, far)),
            [[0, 1, 2, 3]],
        );
        let mut crowd = empty_crowd(&NavMesh::from_tile(tile.build().unwrap()).unwrap());
        let (start, params) =
            (at(far + 5.0, far + 5.0), AgentParams::default().with_max_speed(speed));
        let id = send_with(&mut crowd, start, start + at(24.0, 7.0), params);
        assert_eq!(run(&mut crowd, 10.0), []);
        assert_at(&crowd, id, start + at(24.0, 7.0) * (10.0 * speed / 25.0), 0.04);
    }
}

#[test]
fn an_agent_that_the_game_keeps_putting_back_is_stuck() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 10.0), 0));
    let id = send(&mut crowd, at(5.0, 5.0), at(25.0, 5.0));
    let put_back = |crowd: &mut Crowd| _ = crowd.move_agent(id, at(5.0, 5.0)).unwrap();
    assert_eq!(watch(&mut crowd, 5.0, put_back), [Stuck]);
    assert_eq!(run(&mut crowd, 8.0), [Arrived]);
    assert_eq!(state(&crowd, id), MoveState::Arrived);
}
