use waymark::{NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, PolyFlags, QueryFilter};
use waymark_crowd::{AgentParams, CrowdEventKind, DebugDraw, MoveState, UpdateFlags, Vec3};

use crate::support::*;

#[test]
fn a_lone_agent_takes_the_time_that_its_speed_and_acceleration_allow() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 20.0), 32));
    let id = send(&mut crowd, at(5.0, 5.0), at(53.0, 19.0));
    let (mut seconds, mut last) = (0.0, Vec3::ZERO);
    let events = watch(&mut crowd, 17.0, |crowd| {
        let velocity = crowd.get_agent(id).unwrap().get_vel();
        assert!(velocity.length() < 3.501 && velocity.distance(last) < 8.01 * DT);
        seconds += if state(crowd, id) == MoveState::Arrived { 0.0 } else { DT };
        last = velocity;
    });
    assert!((seconds - (50.0 / 3.5 + 3.5 / 8.0)).abs() < 0.3, "{seconds}");
    assert_eq!((events, last), (vec![CrowdEventKind::Arrived], Vec3::ZERO));
    assert_at(&crowd, id, at(53.0, 19.0), 0.1);
}

#[test]
fn a_goal_overhead_that_is_set_again_every_frame_is_reached() {
    let deck = floor(70.0, 60.0).floor([0.0, 0.0], [50.0, 10.0], 5.0);
    let mesh = bake(deck.ramp([50.0, 5.0, 2.0], [58.0, 0.0, 2.0], 4.0), 16);
    let (poly, goal) =
        NavMeshQuery::new(&mesh).snap([5.0, 5.0, 5.0], &QueryFilter::default()).unwrap();
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, at(5.0, 5.0));
    let events =
        watch(&mut crowd, 36.0, |crowd| crowd.request_move_target(id, poly, goal).unwrap());
    assert_eq!(events, [CrowdEventKind::Arrived]);
    assert_at(&crowd, id, goal, 0.1);
}

#[test]
fn long_updates_settle_at_the_goal() {
    let mut crowd = empty_crowd(&bake(floor(20.0, 20.0), 0));
    let id = send(&mut crowd, at(5.0, 10.0), at(10.0, 10.0));
    crowd.update(2.0).unwrap();
    for _ in 0..5 {
        crowd.update(2.0).unwrap();
        assert_at(&crowd, id, at(10.0, 10.0), 0.1);
    }
}

#[test]
fn an_agent_stops_at_its_arrival_radius() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 20.0), 0));
    let archer = AgentParams::builder().arrival_radius(6.0).build().unwrap();
    let id = send_with(&mut crowd, at(3.0, 10.0), at(25.0, 10.0), archer);
    assert_eq!(run(&mut crowd, 8.0), [CrowdEventKind::Arrived]);
    assert_at(&crowd, id, at(19.1, 10.0), 0.1);
}

#[test]
fn an_unreachable_goal_is_reported_once_and_approached() {
    let mut crowd = empty_crowd(&bake(two_rooms(0.0), 32));
    let id = send(&mut crowd, at(5.0, 15.0), at(50.0, 15.0));
    assert_eq!(run(&mut crowd, 12.0), [CrowdEventKind::Unreachable]);
    assert!(crowd.get_agent(id).unwrap().is_partial());
    assert_eq!(state(&crowd, id), MoveState::Unreachable);
    assert_at(&crowd, id, at(28.2, 15.0), 0.5);
}

#[test]
fn a_moving_target_is_chased_round_a_block() {
    let mut crowd =
        empty_crowd(&bake(floor(40.0, 40.0).cuboid([15.0, 0.0, 15.0], [25.0, 1.5, 25.0]), 24));
    let (id, mut angle) = (stand(&mut crowd, at(3.0, 3.0)), 0.0_f32);
    let prey = |angle: f32| at(20.0 + 12.0 * angle.cos(), 20.0 + 12.0 * angle.sin());
    watch(&mut crowd, 25.0, |crowd| {
        angle += 2.0 / 12.0 * DT;
        crowd.move_to(id, prey(angle)).unwrap();
    });
    assert_at(&crowd, id, prey(angle), 0.6);
}

#[test]
fn a_requested_velocity_is_kept_until_a_wall_or_a_reset() {
    for mut crowd in with_each_method(empty_crowd(&bake(floor(30.0, 20.0), 32))) {
        let id = stand(&mut crowd, at(3.0, 10.0));
        crowd.request_move_velocity(id, [2.0, 0.0, 0.0]).unwrap();
        run(&mut crowd, 2.0);
        assert!(crowd.get_agent(id).unwrap().get_vel().distance(at(2.0, 0.0)) < 1e-3);
        crowd.reset_move_target(id).unwrap();
        run(&mut crowd, 1.0);
        assert_at(&crowd, id, at(7.0, 10.0), 0.1);
        crowd.request_move_velocity(id, [50.0, 0.0, 0.0]).unwrap();
        watch(&mut crowd, 8.0, |crowd| assert_on_mesh(crowd));
        assert_at(&crowd, id, at(29.0, 10.0), 0.6);
    }
}

#[test]
fn a_teleported_agent_goes_on_from_where_it_lands() {
    let mut crowd = empty_crowd(&bake(two_rooms(4.0), 32));
    let id = send(&mut crowd, at(5.0, 5.0), at(20.0, 5.0));
    run(&mut crowd, 1.0);
    crowd.teleport_agent(id, at(40.0, 5.0)).unwrap();
    assert_at(&crowd, id, at(40.0, 5.0), 1e-4);
    run_until_all_arrive(&mut crowd, 11.0);
    assert_at(&crowd, id, at(20.0, 5.0), 0.15);
}

#[test]
fn an_agent_that_the_game_moves_stops_at_walls_and_is_dodged() {
    let mut crowd = empty_crowd(&bake(two_rooms(0.0), 32));
    let player = crowd.add_agent(at(3.0, 15.0), AgentParams::default().with_pinned(true)).unwrap();
    let walker = send(&mut crowd, at(25.0, 15.0), at(3.0, 15.0));
    watch(&mut crowd, 4.0, |crowd| {
        crowd.move_agent(player, position(crowd, player) + at(5.0 * DT, 0.0)).unwrap();
        assert!(overlap(crowd) < 0.05);
    });
    assert!(crowd.get_agent(player).unwrap().get_vel().distance(at(5.0, 0.0)) < 0.01);
    assert_at(&crowd, player, at(23.0, 15.0), 0.01);
    assert!(crowd.move_agent(player, at(33.0, 15.0)).unwrap().x < 28.5);
    run(&mut crowd, 4.0);
    assert_eq!(crowd.get_agent(player).unwrap().get_vel(), Vec3::ZERO);
    assert_eq!(state(&crowd, walker), MoveState::Arrived);
}

/// A grid of 7 by 3 squares of 4 units, with a pond in the middle row.
fn pond() -> NavMesh {
    let corners = (0..32).map(|i| at((i % 8) as f32 * 4.0, (i / 8) as f32 * 4.0));
    let squares = (0..21_u32).map(|i| i / 7 * 8 + i % 7).map(|i| [i, i + 8, i + 9, i + 1]);
    let tile = NavMeshCreateParamsBuilder::from_polygons(corners, squares).build().unwrap();
    let mut mesh = NavMesh::from_tile(tile).unwrap();
    let wet = mesh.polys().filter(|poly| is_wet(poly.center())).map(|poly| poly.reference());
    for poly in wet.collect::<Vec<_>>() {
        mesh.set_poly_area(poly, 1).unwrap();
        mesh.set_poly_flags(poly, PolyFlags::WALK | PolyFlags::SWIM).unwrap();
    }
    mesh
}

fn is_wet(point: Vec3) -> bool {
    (9.0..19.0).contains(&point.x) && (4.6..7.4).contains(&point.z)
}

#[test]
fn each_agent_follows_its_own_filter_and_no_shortcut_overrules_it() {
    use CrowdEventKind::{Arrived, EnteredArea, LeftArea};
    let dry = QueryFilter::default().with_exclude_flags(PolyFlags::SWIM);
    let reluctant = QueryFilter::default().with_area_cost(1, 20.0).unwrap();
    for (filter, swims) in [(QueryFilter::default(), true), (dry, false), (reluctant, false)] {
        let mut crowd = empty_crowd(&pond());
        let params = AgentParams::default().with_filter(crowd.add_filter(filter).unwrap());
        let (id, mut got_wet) = (send_with(&mut crowd, at(1.0, 6.0), at(27.0, 6.0), params), false);
        let events = watch(&mut crowd, 10.0, |crowd| got_wet |= is_wet(position(crowd, id)));
        let through_pond = [LeftArea(0), EnteredArea(1), LeftArea(1), EnteredArea(0), Arrived];
        assert_eq!((&events[..], got_wet), (&through_pond[if swims { 0 } else { 4 }..], swims));
    }
}

/// The value is this crate's own. It holds every platform and instruction set to the same bits.
#[test]
fn a_run_has_the_same_hash_everywhere() {
    let swap = |i: u8| [at(1.0, 1.0 + 2.0 * f32::from(i)), at(27.0, 11.0 - 2.0 * f32::from(i))];
    let both: Vec<_> = (0..6).map(swap).flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    let hashes = with_each_method(crowd_on(&pond(), &both)).map(|mut crowd| {
        run(&mut crowd, 6.0);
        crowd.state_hash()
    });
    assert_eq!(hashes, [0xe935b1d89b13bbc5, 0x5fe80d37af16143c]);
}

#[test]
fn a_replaced_filter_changes_the_routes() {
    let mut crowd = empty_crowd(&pond());
    let id = send(&mut crowd, at(1.0, 6.0), at(27.0, 6.0));
    run(&mut crowd, 0.2);
    crowd
        .set_filter(Default::default(), QueryFilter::default().with_area_cost(1, 20.0).unwrap())
        .unwrap();
    let events = watch(&mut crowd, 10.0, |crowd| assert!(!is_wet(position(crowd, id))));
    assert_eq!(events, [CrowdEventKind::Arrived]);
}

#[test]
fn agents_arrive_with_any_one_part_of_steering() {
    for flags in UpdateFlags::all().iter().chain([UpdateFlags::empty()]) {
        let mut crowd = empty_crowd(small_town());
        for [from, to] in trips(small_town(), 20, 10.0) {
            send_with(&mut crowd, from, to, AgentParams::default().with_update_flags(flags));
        }
        run_until_all_arrive(&mut crowd, 70.0);
    }
}

#[test]
fn a_picture_shows_each_agent_and_its_route() {
    let mut crowd = empty_crowd(&bake(floor(30.0, 20.0), 0));
    send(&mut crowd, at(5.0, 10.0), at(25.0, 10.0));
    crowd.update(0.0).unwrap();
    let (min, max) = DebugDraw::of(&crowd).extent().unwrap();
    assert!(gap(min, at(4.4, 9.4)) < 0.05 && gap(max, at(25.0, 10.6)) < 0.05, "{min} {max}");
}
