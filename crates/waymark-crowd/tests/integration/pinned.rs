//! Pinned agents are never pushed and never passed through, so others have to find a way round.

use waymark_crowd::{CrowdConfig, CrowdEventKind, MoveState};

use crate::support::*;

#[test]
fn a_pinned_agent_near_a_wall_is_passed_on_the_open_side() {
    for from_wall in [1.1, 1.3, 1.5, 1.7, 1.9] {
        for mut crowd in with_each_method(empty_crowd(&bake(floor(40.0, 30.0), 32))) {
            pin(&mut crowd, at(20.0, from_wall), 0.6);
            send(&mut crowd, at(5.0, 1.0), at(35.0, 1.0));
            let events = watch(&mut crowd, 13.0, |crowd| assert!(overlap(crowd) < 0.02));
            assert_eq!(events, [CrowdEventKind::Arrived]);
        }
    }
}

#[test]
fn a_gate_that_pinned_agents_hold_is_left_for_another() {
    let wall = [[0.0, 8.0], [12.0, 18.0], [22.0, 30.0]];
    let level = wall.iter().fold(floor(40.0, 30.0), |level, &[from, to]| {
        level.cuboid([19.5, 0.0, from], [20.5, 1.5, to])
    });
    for tile_size in [0, 24] {
        for mut crowd in with_each_method(empty_crowd(&bake(level.clone(), tile_size))) {
            for z in [9.3, 10.7] {
                pin(&mut crowd, at(20.0, z), 0.6);
            }
            let walkers = [8.0, 10.0, 12.0].map(|z| send(&mut crowd, at(5.0, z), at(35.0, z)));
            run(&mut crowd, 25.0);
            for (id, z) in walkers.into_iter().zip([8.0, 10.0, 12.0]) {
                assert_at(&crowd, id, at(35.0, z), 0.6);
            }
        }
    }
}

#[test]
fn a_pinned_agent_of_any_size_is_walked_round() {
    for (walker, pinned) in [(0.2, 3.0), (3.0, 0.2), (0.2, 10.0), (0.05, 3.0)] {
        let mut crowd = empty_crowd(&rectangle(80.0, 60.0));
        pin(&mut crowd, at(40.0, 0.8 * pinned), pinned);
        let id = send_with(&mut crowd, at(20.0, 0.1), at(60.0, 0.1), sized(walker));
        watch(&mut crowd, 30.0, |crowd| assert!(overlap(crowd) < 0.1 * walker));
        assert_at(&crowd, id, at(60.0, 0.1), walker);
    }
}

#[test]
fn a_detour_ends_when_the_pinned_agent_leaves() {
    let wall = floor(60.0, 80.0).cuboid([29.0, 0.0, 0.0], [31.0, 3.0, 9.0]);
    let mut crowd = empty_crowd(&bake(wall.cuboid([29.0, 0.0, 11.4], [31.0, 3.0, 70.0]), 32));
    let (guard, id) =
        (pin(&mut crowd, at(30.0, 10.2), 0.6), send(&mut crowd, at(20.0, 10.0), at(40.0, 10.0)));
    run(&mut crowd, 6.0);
    assert!(position(&crowd, id).z > 13.0, "it has set out for the far end of the wall");
    crowd.remove_agent(guard).unwrap();
    assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Arrived]);
}

#[test]
fn a_detour_gets_round_the_hairpins_of_a_town() {
    for trip in trips(small_town(), 1_500, 20.0).into_iter().filter(|trip| trip[1].y > 5.0) {
        let mut crowd = crowd_on(small_town(), &[trip]);
        let (id, mut ahead) = (crowd.agents().next().unwrap().id(), crowd.clone());
        ahead.update(3.0).unwrap();
        let guard = pin(&mut crowd, position(&ahead, id), 0.6);
        crowd.update(60.0).unwrap();
        let is_still_blocked = gap(position(&crowd, id), position(&crowd, guard)) < 2.0;
        assert!(state(&crowd, id) == MoveState::Arrived || is_still_blocked, "{trip:?}");
    }
}

#[test]
fn no_step_is_long_enough_to_pass_through_a_pinned_agent() {
    for (radius, speed, step) in [(0.2, 3.5, 1.0), (0.6, 30.0, 1.0), (0.2, 50.0, 0.05)] {
        for start in [1.0, 1.7, 2.3] {
            let mut crowd = empty_crowd(&rectangle(200.0, 0.1));
            crowd.set_config(CrowdConfig::default().with_max_step(step)).unwrap();
            pin(&mut crowd, at(100.0, 0.05), radius);
            let params = sized(radius).with_max_speed(speed).with_max_acceleration(2.0 * speed);
            let id = send_with(&mut crowd, at(start, 0.05), at(199.0, 0.05), params);
            crowd.update(60.0).unwrap();
            assert!(position(&crowd, id).x < 100.0);
        }
    }
}

#[test]
fn one_who_rests_against_a_pinned_agent_reports_its_next_arrival_too() {
    let mut crowd = empty_crowd(&rectangle(40.0, 40.0));
    pin(&mut crowd, at(20.0, 20.0), 0.6);
    let id = send(&mut crowd, at(10.0, 20.0), at(20.0, 20.0));
    assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Arrived]);
    crowd.move_to(id, at(20.0, 23.0)).unwrap();
    assert_eq!(state(&crowd, id), MoveState::Moving);
    assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Arrived]);
}
