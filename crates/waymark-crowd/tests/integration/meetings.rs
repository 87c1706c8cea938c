use std::f32::consts::TAU;

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use waymark::NavMesh;
use waymark_crowd::{AgentParams, CrowdEventKind, MoveState, Vec3};

use crate::support::*;

#[test]
fn two_agents_exactly_head_on_pass_without_touching() {
    let swap = [[at(5.0, 10.0), at(25.0, 10.0)], [at(25.0, 10.0), at(5.0, 10.0)]];
    for mut crowd in with_each_method(crowd_on(&bake(floor(30.0, 20.0), 0), &swap)) {
        assert!(run_until_all_arrive(&mut crowd, 7.0) < 0.01);
    }
}

#[test]
fn a_hundred_agents_swap_places_on_a_circle() {
    let place = |i: usize| {
        let (sin, cos) = (i as f32 * TAU / 100.0).sin_cos();
        at(30.0 + 25.0 * cos, 30.0 + 25.0 * sin)
    };
    let swap: Vec<_> = (0..100).map(|i| [place(i), place(i + 50)]).collect();
    for mut crowd in with_each_method(crowd_on(&bake(floor(60.0, 60.0), 0), &swap)) {
        let deepest = run_until_all_arrive(&mut crowd, 60.0);
        assert!(deepest < 0.3, "{deepest}");
        assert!(crowd.agents().zip(&swap).all(|(agent, trip)| gap(agent.get_pos(), trip[1]) < 1.2));
    }
}

#[test]
fn everybody_in_a_town_arrives_and_stays_on_the_mesh() {
    for mut crowd in with_each_method(crowd_on(small_town(), &trips(small_town(), 200, 0.0))) {
        run_until_all_arrive(&mut crowd, 100.0);
        for agent in crowd.agents() {
            // Where goals are near each other, whoever comes first is in the way.
            let (goal, at) = (agent.target().unwrap(), agent.get_pos());
            let mut others =
                crowd.agents().map(|other| other.get_pos()).filter(|&other| other != at);
            let is_behind_another =
                others.any(|other| other.distance(goal) < 1.2 && other.distance(at) < 1.3);
            assert!(at.distance(goal) < 1.2 || is_behind_another, "{at} for {goal}");
        }
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn everybody_in_the_dungeon_arrives() {
    let path = format!("{}/levels/dungeon.obj", std::env::var("RECAST_DATA").unwrap());
    let mesh =
        bake_mesh(&TriMesh::from_obj_str(&std::fs::read_to_string(path).unwrap()).unwrap(), 0);
    for mut crowd in with_each_method(crowd_on(&mesh, &trips(&mesh, 20, 0.0))) {
        run_until_all_arrive(&mut crowd, 90.0);
    }
}

fn block(x: f32, count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |i| at(x + (i / 10) as f32 * 2.0, 6.0 + (i % 10) as f32 * 2.0))
}

#[test]
fn two_groups_get_through_one_door_in_opposite_directions() {
    let east = block(10.0, 20).zip(block(52.0, 20));
    let both: Vec<_> = east.chain(block(46.0, 20).zip(block(4.0, 20))).map(Into::into).collect();
    for door in [2.4, 4.0] {
        for mut crowd in with_each_method(crowd_on(&bake(two_rooms(door), 0), &both)) {
            run_until_all_arrive(&mut crowd, 120.0);
        }
    }
}

#[test]
fn a_throng_at_a_door_for_one_stays_on_the_mesh_and_passes_only_by_the_door() {
    let person = AgentParams::builder().radius(0.4).height(1.8).build().unwrap();
    let config =
        RecastConfig::for_agent(AgentProfile::default().with_radius(0.3).with_cell_size(0.1));
    let level = floor(60.0, 30.0).cuboid([30.0, 0.0, 0.0], [30.3, 3.0, 14.5]);
    let level = level.cuboid([30.0, 0.0, 15.5], [30.3, 3.0, 30.0]).build();
    let mesh = NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap();
    for mut crowd in with_each_method(empty_crowd(&mesh)) {
        let mut last: Vec<_> = block(16.0, 60).collect();
        for &start in &last {
            send_with(&mut crowd, start, at(50.0, 15.0), person);
        }
        watch(&mut crowd, 30.0, |crowd| {
            assert_on_mesh(crowd);
            for (agent, last) in crowd.agents().zip(&mut last) {
                let here = agent.get_pos();
                assert!(agent.is_active() && gap(here, *last) < person.radius, "{last} to {here}");
                assert!(
                    !(30.0..30.3).contains(&here.x) || (14.5..15.5).contains(&here.z),
                    "{here}"
                );
                *last = here;
            }
        });
        assert!(last.iter().any(|place| place.x > 31.0));
    }
}

#[test]
fn meetings_in_a_passage_for_one_end() {
    let passage = floor(60.0, 30.0).cuboid([20.0, 0.0, 0.0], [40.0, 1.5, 14.0]);
    let mesh = bake(passage.cuboid([20.0, 0.0, 16.0], [40.0, 1.5, 30.0]), 0);
    let (west, middle, east) = (at(5.0, 15.0), at(30.0, 15.0), at(55.0, 15.0));
    let files = [0.0, 3.0, 6.0]
        .map(|z| [[west, east], [east, west]].map(|trip| trip.map(|end| end + at(0.0, z))));
    for trips in
        [&[[west, east], [east, west]], &[[west, east], [middle, middle]], files.as_flattened()]
    {
        for mut crowd in with_each_method(crowd_on(&mesh, trips)) {
            run_until_all_arrive(&mut crowd, 60.0);
            assert!(
                crowd.agents().zip(trips).all(|(agent, trip)| gap(agent.get_pos(), trip[1]) < 1.2)
            );
        }
    }
}

#[test]
fn a_pinned_agent_stays_put_and_is_walked_round() {
    for mut crowd in with_each_method(empty_crowd(&bake(floor(30.0, 30.0), 0))) {
        let sentry =
            crowd.add_agent(at(15.0, 15.0), AgentParams::default().with_pinned(true)).unwrap();
        let (post, walker) =
            (position(&crowd, sentry), send(&mut crowd, at(5.0, 15.1), at(25.0, 15.0)));
        watch(&mut crowd, 8.0, |crowd| {
            assert!(position(crowd, sentry) == post && overlap(crowd) < 0.01);
        });
        assert_at(&crowd, walker, at(25.0, 15.0), 0.1);
    }
}

#[test]
fn a_door_that_a_pinned_agent_blocks_is_reported_and_never_forced() {
    for mut crowd in with_each_method(empty_crowd(&bake(two_rooms(2.4), 0))) {
        let sentry =
            crowd.add_agent(at(30.0, 15.0), AgentParams::default().with_pinned(true)).unwrap();
        let walker = send(&mut crowd, at(20.0, 15.0), at(40.0, 15.0));
        assert_eq!(run(&mut crowd, 20.0), [CrowdEventKind::Stuck]);
        assert!(position(&crowd, walker).x < 29.5);
        // One who merely stands there is pushed aside.
        crowd.set_agent_params(sentry, AgentParams::default()).unwrap();
        assert_eq!(run(&mut crowd, 12.0), [CrowdEventKind::Arrived]);
    }
}

#[test]
fn a_higher_priority_keeps_its_line() {
    for mut crowd in with_each_method(empty_crowd(&bake(floor(30.0, 20.0), 0))) {
        send(&mut crowd, at(25.0, 10.0), at(5.0, 10.0));
        let king = send_with(
            &mut crowd,
            at(5.0, 10.0),
            at(25.0, 10.0),
            AgentParams::default().with_priority(1),
        );
        let events = watch(&mut crowd, 8.0, |crowd| {
            assert!((position(crowd, king).z - 10.0).abs() < 0.01 && overlap(crowd) < 0.01);
        });
        assert_eq!(events, [CrowdEventKind::Arrived; 2]);
    }
}

#[test]
fn many_with_one_goal_gather_round_it_and_stand_still() {
    let gathering: Vec<_> = block(4.0, 50).map(|from| [from, at(40.0, 15.0)]).collect();
    for mut crowd in with_each_method(crowd_on(&bake(floor(60.0, 30.0), 32), &gathering)) {
        assert_eq!(run(&mut crowd, 40.0), [CrowdEventKind::Arrived; 50]);
        let before: Vec<_> = crowd.agents().map(|agent| agent.get_pos()).collect();
        run(&mut crowd, 3.0);
        assert!(crowd.agents().zip(before).all(|(agent, was)| gap(agent.get_pos(), was) < 1e-3));
        // Fifty discs that are packed tightly reach 4.2 from their middle.
        let furthest =
            crowd.agents().map(|agent| gap(agent.get_pos(), at(40.0, 15.0))).fold(0.0, f32::max);
        assert!(furthest < 2.0 * 4.2 && overlap(&crowd) < 0.02, "{furthest}");
    }
}

#[test]
fn agents_that_are_added_on_one_spot_step_apart() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 30.0), 0));
    for _ in 0..30 {
        stand(&mut crowd, at(15.0, 15.0));
    }
    run(&mut crowd, 4.0);
    assert!(overlap(&crowd) < 0.02, "{}", overlap(&crowd));
    assert!(crowd.agents().all(|agent| gap(agent.get_pos(), at(15.0, 15.0)) < 6.0));
}

#[test]
fn agents_on_different_storeys_ignore_each_other() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 20.0).floor([0.0, 0.0], [30.0, 20.0], 4.0), 0));
    send(&mut crowd, at(5.0, 10.0), at(25.0, 10.0));
    send(&mut crowd, at(25.0, 10.0).with_y(4.0), at(5.0, 10.0).with_y(4.0));
    watch(&mut crowd, 7.0, |crowd| {
        assert!(crowd.agents().all(|agent| (agent.get_pos().z - 10.0).abs() < 1e-3));
    });
    assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
}

#[test]
fn a_giant_and_many_small_agents_keep_their_distance() {
    let across: Vec<_> = block(46.0, 30).zip(block(4.0, 30)).map(Into::into).collect();
    for mut crowd in with_each_method(crowd_on(&bake(floor(60.0, 30.0), 0), &across)) {
        send_with(
            &mut crowd,
            at(15.0, 15.0),
            at(55.0, 15.0),
            AgentParams::builder().radius(3.0).build().unwrap(),
        );
        assert!(run_until_all_arrive(&mut crowd, 45.0) < 0.2);
    }
}
