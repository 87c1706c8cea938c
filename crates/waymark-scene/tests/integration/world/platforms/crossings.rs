//! From shore to shore: waiting, boarding, riding and leaving.

use proptest::prelude::*;

use super::*;

#[test]
fn searches_know_the_way_wherever_the_ferry_is() {
    let mut harbour = Harbour::new();
    harbour.run(11.0);
    let (start, goal, request) = (at(5.0, 10.0), at(65.0, 10.0), Request::for_profile("human"));
    let path = way(harbour.world.navigator(), &request, start, goal);
    assert_eq!(path.status, PathStatus::Full);
    assert_near(path.length, 60.0, 0.01);
    assert_eq!(path.links, ["ferry"]);
    assert!(harbour.world.navigator().can_reach(start, goal, &request).unwrap());
    harbour.world.remove(harbour.ferry()).unwrap();
    harbour.world.update().unwrap();
    assert!(!connects(&harbour.world, "human", start, goal));
}

#[test]
fn one_waits_boards_rides_and_leaves() {
    let mut harbour = Harbour::new();
    harbour.services[0].spin = 360.0;
    harbour.run(9.0);
    let (goal, ferry) = (at(65.0, 4.0), harbour.ferry());
    let id = harbour.send("human", at(3.0, 3.0), goal);
    let mut states = Vec::new();
    while harbour.agent(id).move_state() != MoveState::Arrived {
        harbour.step();
        assert!(harbour.frame < 1500);
        let agent = harbour.agent(id);
        states.push(agent.move_state());
        assert_eq!(agent.target(), Some(goal));
        let x = agent.get_pos().x;
        let is_on_deck =
            agent.get_pos().distance(harbour.pose(ferry).translation) < HALF_DECK.length();
        match (agent.get_state(), harbour.world.platform_of(id)) {
            (AgentState::Walking, None) => assert!(!(20.0..50.0).contains(&x)),
            (AgentState::Walking, Some(_)) => assert!(is_on_deck),
            _ => assert!((x - 20.0).abs().min((x - 50.0).abs()) < 1.3),
        }
    }
    states.dedup();
    states.retain(|&state| state != MoveState::WaitingForPath);
    use MoveState::*;
    assert_eq!(states, [Moving, WaitingForPlatform, Moving, Riding, Moving, Arrived]);
    assert_eq!(harbour.story(id), ["waits 0", "boards", "leaves", "Arrived"]);
}

#[test]
fn a_bridge_is_taken_unless_the_ferry_is_cheaper() {
    let bridge = Geometry::cuboid([19.0, -1.0, 16.0], [51.0, 0.0, 20.0]);
    for (cost, rides) in [(1.0, 1), (3.0, 0)] {
        let ground = [quay(0.0), quay(50.0), bridge.clone()];
        let mut harbour = Harbour::of(ground, vec![ferry().with_cost(cost)]);
        let id = harbour.send("human", at(15.0, 8.0), at(55.0, 8.0));
        harbour.assert_all_arrive(&[(id, at(55.0, 8.0))], 40.0);
        assert_eq!(harbour.count(id, "boards"), rides);
    }
}

#[test]
fn those_who_do_not_fit_wait_for_the_next_trip_clear_of_the_gangway() {
    let mut harbour = Harbour::with(ferry_from("ferry", 20.0, at(2.0, 1.5)));
    let travellers = harbour.send_many(32, at(4.0, 3.0), at(58.0, 3.0));
    harbour.run(13.0);
    let status = harbour.world.platform_status(harbour.ferry()).unwrap();
    // Packed like a honeycomb, the deck holds four rows of five and four.
    assert!((6..=18).contains(&status.riders), "{status:?}");
    assert_eq!(status.docks[1].leaving, status.riders);
    harbour.run(13.0);
    let waiting = harbour
        .world
        .crowd()
        .agents()
        .filter(|it| it.move_state() == MoveState::WaitingForPlatform);
    assert_eq!(waiting.clone().count(), 32 - status.riders);
    for spot in waiting.map(CrowdAgent::get_pos) {
        assert!(spot.x < 17.0 || (spot.z - 10.0).abs() > 0.6, "{spot} is before the gangway");
    }
    harbour.assert_all_arrive(&travellers, 170.0);
    harbour.assert_smooth(&travellers);
    assert!(harbour.worst_overlap < 0.5, "{}", harbour.worst_overlap);
}

#[test]
fn nobody_is_stuck_at_the_back_of_a_long_queue() {
    let hinterland = Geometry::cuboid([-30.0, -1.0, 0.0], [1.0, 0.0, 20.0]);
    let mut harbour = Harbour::of([hinterland, quay(0.0), quay(50.0)], vec![ferry()]);
    let Service { platform, poses, .. } = harbour.take_the_helm();
    harbour.world.set_transform(platform, poses[1]).unwrap();
    let travellers = Vec::from_iter((0..240_u8).map(|index| {
        let start = at(-25.0, 2.0) + at(f32::from(index / 12), f32::from(index % 12)) * 1.4;
        harbour.send("human", start, at(60.0, 10.0))
    }));
    harbour.run(25.0);
    for id in travellers {
        assert_eq!(harbour.story(id), ["waits 0"]);
    }
}

#[test]
fn a_capacity_is_kept_and_the_first_to_come_go_first() {
    let mut harbour = Harbour::with(ferry().with_capacity(2));
    harbour.run(8.5);
    let mut travellers = Vec::new();
    for z in [4.0, 6.0, 8.0, 10.0, 12.0] {
        travellers.push((harbour.send("human", at(14.0, z), at(60.0, z)), at(60.0, z)));
        harbour.run(1.0);
    }
    for served in [2, 4, 5] {
        harbour.run_until(40.0, |now| {
            assert!(now.world.platform_status(now.ferry()).unwrap().riders <= 2);
            travellers[..served].iter().all(|&(id, _)| now.count(id, "Arrived") == 1)
        });
        assert!(travellers[served..].iter().all(|&(id, _)| harbour.count(id, "boards") == 0));
    }
}

#[test]
fn those_who_leave_go_before_those_who_board() {
    let mut harbour = Harbour::new();
    harbour.services[0].dwell = 14.0;
    let mut travellers = harbour.send_many(14, at(10.0, 3.0), at(64.0, 3.0));
    travellers.extend(harbour.send_many(14, at(56.0, 3.0), at(3.0, 3.0)));
    travellers.push((harbour.send("ogre", at(16.0, 17.0), at(54.0, 17.5)), at(54.0, 17.5)));
    travellers.push((harbour.send("ogre", at(53.0, 3.0), at(14.0, 3.0)), at(14.0, 3.0)));
    harbour.run_until(160.0, |now| {
        let on_gangway =
            now.world.crowd().agents().filter(|it| it.get_state() == AgentState::OffMesh);
        let directions = Vec::from_iter(on_gangway.map(CrowdAgent::platform));
        assert!(directions.windows(2).all(|pair| pair[0] == pair[1]));
        travellers.iter().all(|&(id, _)| now.count(id, "Arrived") == 1)
    });
    harbour.assert_smooth(&travellers);
}

#[test]
fn one_who_is_too_wide_for_the_deck_has_no_way() {
    let mut harbour = Harbour::with(ferry_from("punt", 20.0, at(2.0, 0.8)));
    let (start, goal) = (at(10.0, 10.0), at(60.0, 10.0));
    assert!(!connects(&harbour.world, "ogre", start, goal));
    let (ogre, human) =
        (harbour.send("ogre", at(10.0, 2.0), at(60.0, 2.0)), harbour.send("human", start, goal));
    harbour.assert_all_arrive(&[(human, goal)], 60.0);
    assert_eq!(harbour.story(ogre), ["Unreachable"]);
}

#[test]
fn nobody_leaves_a_lift_at_the_wrong_floor() {
    let (floors, lift) = tower();
    let mut harbour = Harbour::of(floors, vec![lift]);
    (harbour.services[0].dwell, harbour.services[0].travel) = (5.0, 2.0);
    let trips = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].into_iter().zip(0_u8..);
    let travellers = Vec::from_iter(trips.map(|((from, to), lane): ((u8, u8), _)| {
        let spot = |x, floor| Vec3::new(x, 4.0 * f32::from(floor), 3.0 + 2.5 * f32::from(lane));
        (harbour.send("human", spot(12.0, from), spot(4.0, to)), spot(4.0, to))
    }));
    harbour.assert_all_arrive(&travellers, 70.0);
    harbour.assert_smooth(&travellers);
}

#[test]
fn a_small_lift_can_be_driven_by_its_calls() {
    let (floors, mut lift) = tower();
    lift.geometry = vec![Geometry::cuboid([-2.0, -0.2, -0.8], [-0.4, 0.0, 0.8])];
    let mut harbour = Harbour::of(floors, vec![lift]);
    let Service { platform, poses, .. } = harbour.take_the_helm();
    let goals = [Vec3::new(5.0, 0.0, 5.0), Vec3::new(5.0, 4.0, 8.0), Vec3::new(5.0, 0.0, 11.0)];
    let travellers = goals.map(|goal| (harbour.send("human", goal.with_y(8.0), goal), goal));
    for _ in 0..1600 {
        let (status, here) =
            (harbour.world.platform_status(platform).unwrap(), harbour.pose(platform));
        let first = |is_called: fn(&DockStatus) -> bool| status.docks.iter().position(is_called);
        let call = first(|dock| dock.is_open && dock.is_busy())
            .or(first(DockStatus::is_busy))
            .or(first(|dock| dock.waiting > 0));
        let aim = call.map_or(here, |dock| poses[dock]).translation;
        harbour
            .world
            .set_transform(platform, Transform::at(here.translation.move_towards(aim, 0.1)))
            .unwrap();
        harbour.step();
    }
    harbour.assert_smooth(&travellers);
}

#[test]
fn two_platforms_in_a_row() {
    let ferries = vec![ferry(), ferry_from("second", 70.0, HALF_DECK)];
    let mut harbour = Harbour::of([quay(0.0), quay(50.0), quay(100.0)], ferries);
    let second = harbour.services[1].platform;
    let through = harbour.send("human", at(10.0, 10.0), at(110.0, 10.0));
    // One goes from the first's deck to the second's, and one from the first quay.
    let aboard = harbour.pose(second).apply(at(1.0, 1.5));
    let changers = [at(24.0, 11.0), at(10.0, 5.0)].map(|from| harbour.send("human", from, aboard));
    harbour.assert_all_arrive(&[(through, at(110.0, 10.0))], 90.0);
    assert_eq!(
        harbour.story(through),
        ["boards", "leaves", "waits 0", "boards", "leaves", "Arrived"]
    );
    for id in changers {
        assert_eq!(
            (harbour.world.platform_of(id), harbour.count(id, "Arrived")),
            (Some(second), 1)
        );
        assert!(
            harbour.agent(id).get_pos().distance(harbour.pose(second).apply(at(1.0, 1.5))) < 1.3
        );
    }
}

#[test]
fn of_two_ferries_on_one_line_the_first_to_dock_is_taken() {
    let ferries = vec![ferry(), ferry_from("twin", 20.0, HALF_DECK)];
    let mut harbour = Harbour::of([quay(0.0), quay(50.0)], ferries);
    harbour.take_the_helm();
    harbour.world.set_transform(harbour.ferry(), Transform::at(at(35.0, 40.0))).unwrap();
    harbour.services[0].lead = 14.0;
    let id = harbour.send("human", at(10.0, 10.0), at(60.0, 10.0));
    harbour.assert_all_arrive(&[(id, at(60.0, 10.0))], 40.0);
}

#[test]
fn a_far_agent_rides_too() {
    let mut harbour = Harbour::new();
    let id = harbour.send("human", at(2.0, 2.0), at(68.0, 18.0));
    harbour.world.crowd_mut().set_far(id, true).unwrap();
    harbour.assert_all_arrive(&[(id, at(68.0, 18.0))], 60.0);
    harbour.assert_smooth(&[(id, at(68.0, 18.0))]);
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn everybody_gets_across_by_any_timetable(
        (dwell, travel, lead) in (3.0..10.0_f32, 1.0..8.0_f32, 0.0..20.0_f32),
        (length, width) in (2.0..4.0_f32, 1.5..2.5_f32),
        trips in proptest::collection::vec((any::<bool>(), 0..6_u8), 1..16),
    ) {
        let mut harbour = Harbour::with(ferry_from("ferry", 20.0, at(length, width)));
        harbour.services[0] = Service { dwell, travel, lead, spin: 360.0, ..harbour.services[0].clone() };
        let travellers = Vec::from_iter(trips.into_iter().zip(0_u8..).map(|((goes_east, size), index)| {
            let offset = at(f32::from(index / 4), f32::from(index % 4)) * 4.0;
            let [west, east] = [at(2.0, 4.0) + offset, at(68.0 - offset.x, 4.0 + offset.z)];
            let (from, to) = if goes_east { (west, east) } else { (east, west) };
            (harbour.send(if size == 0 { "ogre" } else { "human" }, from, to), to)
        }));
        harbour.run_until(400.0, |now| travellers.iter().all(|&(id, _)| now.count(id, "Arrived") == 1));
        harbour.assert_smooth(&travellers);
    }
}
