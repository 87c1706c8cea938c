//! Every query and the corridor treat a locked gate as closed ground, unless the request has its key.

use crate::paths::pillared_hall;
use crate::worlds::*;

/// A floor of 40 by 10, and across it from x 18 to 24 a gate for the red key.
fn gatehouse() -> Navigator {
    let gate = Area::new("gate", [18.0, -1.0, -1.0], [24.0, 2.0, 11.0]).with_key("red");
    baked(&Scene { areas: vec![gate], ..scene_of(floor(40.0, 10.0)) })
}

fn holding(key: &str) -> Request {
    Request::default().with_keys([key])
}

#[test]
fn every_query_honours_the_keys() {
    let (navigator, start, goal) = (gatehouse(), at(16.0, 5.0), at(35.0, 5.0));
    for (request, has_key) in
        [(Request::default(), false), (holding("blue"), false), (holding("red"), true)]
    {
        let end = if has_key { goal.x } else { 18.0 };
        let path = navigator.find_path(start, goal, &request).unwrap();
        assert_eq!(path.status == PathStatus::Full, has_key);
        assert_near(path.points.last().unwrap().x, end, 1e-3);
        match navigator.trace(start, goal, &request).unwrap() {
            Trace::Reached { position } | Trace::Blocked { position, .. } => {
                assert_near(position.x, end, 1e-3);
            }
            Trace::NotOnNavMesh => panic!("the start is on the floor"),
        }
        let inside = at(21.0, 5.0);
        assert_eq!(navigator.project_point(inside, &request).unwrap().is_some(), has_key);
        for [from, to] in [[start, inside], [inside, goal]] {
            let status = navigator.find_path(from, to, &request).unwrap().status;
            assert_eq!(status, if has_key { PathStatus::Full } else { PathStatus::NoPath });
        }
        assert_eq!(navigator.distance_to_wall(start, 3.0, &request).unwrap().is_none(), has_key);
        let is_in_gate = |point: Vec3| (point.x - 21.0).abs() < 2.99;
        let mut anywhere = (0..200).map(|seed| navigator.random_point(seed, &request).unwrap());
        assert_eq!(anywhere.any(is_in_gate), has_key);
        let around = navigator.random_points_around_circle(start, 15.0, 100, 1, &request).unwrap();
        assert_eq!(around.iter().any(|point| point.x > 18.01), has_key);

        let mut corridor = NavCorridor::new(&navigator, start, &request).unwrap();
        assert_eq!(corridor.find_path(goal).unwrap(), path.status);
        assert_near(corridor.move_position(inside).unwrap().x, end.min(inside.x), 1e-3);
    }
}

#[test]
fn a_corridor_that_is_locked_out_is_invalid_and_does_not_plan_from_the_gate() {
    let navigator = gatehouse();
    navigator.set_locked("gate", false).unwrap();
    let mut corridors = [holding("red"), holding("blue")].map(|request| {
        let mut corridor = NavCorridor::new(&navigator, at(19.0, 5.0), &request).unwrap();
        assert_eq!(corridor.find_path(at(35.0, 5.0)).unwrap(), PathStatus::Full);
        corridor
    });
    navigator.set_locked("gate", true).unwrap();
    assert_eq!(corridors.each_ref().map(NavCorridor::is_valid), [true, false]);
    let statuses = corridors.each_mut().map(|one| one.find_path(at(35.0, 5.0)).unwrap());
    assert_eq!(statuses, [PathStatus::Full, PathStatus::Partial]);
}

#[test]
fn on_a_large_mesh_near_and_far_goals_need_the_keys_of_all_gates_on_the_way() {
    let band =
        |x: f32, key: &str| Area::new(key, [x, -1.0, -1.0], [x + 2.0, 2.0, 241.0]).with_key(key);
    let areas = vec![band(187.0, "red"), band(192.0, "blue")];
    let navigator = baked(&Scene { areas, ..pillared_hall() });
    for is_locked in [true, false, true] {
        navigator.set_locked("blue", is_locked).unwrap();
        for keys in [&[][..], &["red"], &["blue"], &["red", "blue"]] {
            let is_open = keys.contains(&"red") && (!is_locked || keys.contains(&"blue"));
            for start in [at(183.5, 203.5), at(3.5, 3.5)] {
                let request = Request::default().with_keys(keys);
                let path = navigator.find_path(start, at(203.5, 203.5), &request).unwrap();
                assert_eq!(path.status == PathStatus::Full, is_open, "{keys:?} from {start}");
            }
        }
    }
}
