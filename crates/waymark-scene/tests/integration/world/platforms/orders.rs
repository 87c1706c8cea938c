//! Orders to and from a deck, orders that change on the way, and those that go on by themselves.

use super::*;

/// A human who is on the way east, in the middle of the water.
fn in_mid_ride() -> (Harbour, AgentId) {
    let mut harbour = Harbour::new();
    let id = harbour.send("human", at(15.0, 10.0), at(60.0, 10.0));
    harbour.run(11.0);
    assert_eq!(harbour.agent(id).move_state(), MoveState::Riding);
    (harbour, id)
}

#[test]
fn to_a_point_on_a_deck_that_is_away_and_back_ashore() {
    let mut harbour = Harbour::new();
    harbour.run(11.0);
    let (ferry, spot) = (harbour.ferry(), at(2.0, -1.5));
    let id = harbour.send("human", at(65.0, 3.0), harbour.pose(ferry).apply(spot));
    harbour.run_until(20.0, |now| {
        assert!(now.agent(id).target().unwrap().distance(now.pose(ferry).apply(spot)) < 1e-3);
        now.agent(id).move_state() == MoveState::Arrived
    });
    // It stays aboard at both docks.
    harbour.run(30.0);
    assert!(harbour.agent(id).get_pos().distance(harbour.pose(ferry).apply(spot)) < 0.1);
    harbour.world.crowd_mut().move_to(id, at(5.0, 5.0)).unwrap();
    harbour.assert_all_arrive(&[(id, at(5.0, 5.0))], 40.0);
    assert_eq!(harbour.story(id), ["waits 1", "boards", "Arrived", "leaves", "Arrived"]);
}

#[test]
fn one_who_is_called_back_in_mid_ride_stays_aboard_for_the_return() {
    let (mut harbour, id) = in_mid_ride();
    harbour.world.crowd_mut().move_to(id, at(5.0, 5.0)).unwrap();
    harbour.assert_all_arrive(&[(id, at(5.0, 5.0))], 30.0);
    assert_eq!(harbour.story(id), ["boards", "leaves", "Arrived"]);
}

#[test]
fn one_who_is_stopped_in_mid_ride_stays_aboard() {
    let (mut harbour, id) = in_mid_ride();
    harbour.world.crowd_mut().reset_move_target(id).unwrap();
    harbour.run(30.0);
    assert_eq!(
        (harbour.agent(id).move_state(), harbour.agent(id).target()),
        (MoveState::Idle, None)
    );
    assert_eq!(harbour.story(id), ["boards"]);
}

#[test]
fn one_who_waits_takes_new_orders() {
    let mut harbour = Harbour::new();
    harbour.run(9.0);
    let [stays, turns] = [8.0, 12.0].map(|z| harbour.send("human", at(15.0, z), at(60.0, z)));
    harbour.run(3.0);
    harbour.world.crowd_mut().move_to(stays, at(68.0, 2.0)).unwrap();
    harbour.world.crowd_mut().move_to(turns, at(2.0, 18.0)).unwrap();
    harbour.assert_all_arrive(&[(stays, at(68.0, 2.0)), (turns, at(2.0, 18.0))], 45.0);
    assert_eq!(harbour.story(stays), ["waits 0", "boards", "leaves", "Arrived"]);
    assert_eq!(harbour.story(turns), ["waits 0", "Arrived"]);
}

#[test]
fn the_same_order_and_parameters_in_every_frame_change_nothing() {
    let [mut once, mut always] = [(); 2].map(|()| Harbour::new());
    let id = once.send("human", at(5.0, 5.0), at(65.0, 5.0));
    always.send("human", at(5.0, 5.0), at(65.0, 5.0));
    let params = always.world.agent_params("human").unwrap();
    for _ in 0..500 {
        always.world.crowd_mut().move_to(id, at(65.0, 5.0)).unwrap();
        always.world.crowd_mut().set_agent_params(id, params).unwrap();
        [&mut once, &mut always].into_iter().for_each(Harbour::step);
        assert_eq!(once.agent(id).get_pos(), always.agent(id).get_pos());
    }
    assert_eq!(always.story(id), ["boards", "leaves", "Arrived"]);
}

#[test]
fn a_teleport_changes_the_frame_and_keeps_the_order() {
    let (mut harbour, id) = in_mid_ride();
    harbour.world.crowd_mut().teleport_agent(id, at(5.0, 5.0)).unwrap();
    assert_eq!(harbour.world.platform_of(id), None);
    harbour.run_until_state(id, MoveState::WaitingForPlatform);
    let aboard = harbour.pose(harbour.ferry()).translation;
    harbour.world.crowd_mut().teleport_agent(id, aboard).unwrap();
    harbour.assert_all_arrive(&[(id, at(60.0, 10.0))], 40.0);
    assert_eq!(harbour.story(id), ["boards", "leaves", "waits 0", "boards", "leaves", "Arrived"]);
}

#[test]
fn patrols_go_over_the_water_and_round_a_deck() {
    let mut harbour = Harbour::new();
    let (ferry, [envoy, sentry]) = (
        harbour.ferry(),
        [at(10.0, 10.0), at(10.0, 14.0)].map(|at| harbour.world.add_agent("human", at).unwrap()),
    );
    harbour.world.crowd_mut().patrol(envoy, [at(55.0, 10.0), at(15.0, 10.0)]).unwrap();
    let round = [at(-2.0, 1.8), at(2.0, 1.8)].map(|point| harbour.pose(ferry).apply(point));
    harbour.world.crowd_mut().patrol(sentry, round).unwrap();
    let mixed = harbour.world.crowd_mut().patrol(sentry, [round[0], at(5.0, 5.0)]);
    assert!(mixed.unwrap_err().to_string().contains("waypoints"));
    harbour.run(62.0);
    assert!(
        harbour.count(envoy, "PassedWaypoint(0)") >= 2
            && harbour.count(envoy, "PassedWaypoint(1)") >= 2
    );
    assert!(harbour.count(sentry, "PassedWaypoint(1)") > 8);
    assert_eq!((harbour.count(sentry, "boards"), harbour.count(sentry, "leaves")), (1, 0));
}

#[test]
fn hunters_follow_their_quarry_aboard_and_ashore() {
    let (mut harbour, quarry) = in_mid_ride();
    harbour.world.crowd_mut().reset_move_target(quarry).unwrap();
    let [hunter, guard] =
        [5.0, 15.0].map(|z| harbour.world.add_agent("human", at(10.0, z)).unwrap());
    harbour.world.crowd_mut().chase(hunter, quarry).unwrap();
    harbour.world.crowd_mut().surround(guard, quarry, 1.5).unwrap();
    let are_near = |now: &Harbour| {
        let gap = |id| now.agent(id).get_pos().distance(now.agent(quarry).get_pos());
        gap(hunter) < 1.2 && (gap(guard) - 1.5).abs() < 0.3
    };
    harbour.run_until(30.0, are_near);
    assert_eq!(harbour.world.platform_of(hunter), Some(harbour.ferry()));
    harbour.world.crowd_mut().move_to(quarry, at(65.0, 5.0)).unwrap();
    harbour.run_until(50.0, |now| now.agent(quarry).get_pos().x > 64.0 && are_near(now));
}

#[test]
fn a_formation_breaks_ranks_for_the_crossing_and_forms_again() {
    for loses_its_leader in [false, true] {
        let mut harbour = Harbour::with(ferry().with_capacity(3));
        let (formation, goal) =
            (Formation::new().with_shape(FormationShape::Column), at(66.0, 10.0));
        let mut members = Vec::from_iter(
            [12.0, 10.0, 8.0, 6.0, 4.0]
                .map(|x| harbour.world.add_agent("human", at(x, 10.0)).unwrap()),
        );
        members
            .iter()
            .for_each(|&id| harbour.world.crowd_mut().assign_formation(id, &formation).unwrap());
        harbour.world.crowd_mut().move_formation_to(&formation, goal).unwrap();
        harbour.run(11.0);
        if loses_its_leader {
            harbour.world.crowd_mut().remove_agent(members.remove(0)).unwrap();
        }
        harbour.run(70.0);
        assert_eq!(harbour.world.crowd().formation_members(&formation), members);
        assert!(harbour.agent(members[0]).get_pos().distance(goal) < 1.0);
        for &id in &members {
            assert!(harbour.agent(id).get_pos().distance(goal) < 12.0);
            assert_eq!((harbour.count(id, "boards"), harbour.count(id, "leaves")), (1, 1));
        }
    }
}

#[test]
fn a_body_that_the_game_moves_is_steered_across() {
    let mut harbour = Harbour::new();
    let params = harbour.world.agent_params("human").unwrap().with_manual_movement(true);
    let mut body = at(10.0, 6.0);
    let id = harbour.world.crowd_mut().add_agent(body, params).unwrap();
    harbour.world.crowd_mut().move_to(id, at(60.0, 6.0)).unwrap();
    for _ in 0..500 {
        harbour.step();
        body += harbour.agent(id).steering_velocity() * DT;
        harbour.world.crowd_mut().report_position(id, body).unwrap();
    }
    assert!(body.distance(at(60.0, 6.0)) < 0.2, "{body}");
    assert_eq!(harbour.story(id), ["boards", "leaves", "Arrived"]);
}

#[test]
fn a_player_steps_aboard_anywhere() {
    let mut harbour = Harbour::new();
    let params = harbour.world.agent_params("human").unwrap().with_pinned(true);
    let id = harbour.world.crowd_mut().add_agent(at(18.0, 11.5), params).unwrap();
    for stride in 0..=60_u8 {
        harbour
            .world
            .crowd_mut()
            .report_position(id, at(18.0 + 0.1 * f32::from(stride), 11.5))
            .unwrap();
        harbour.step();
    }
    harbour.run(12.0);
    assert_eq!(harbour.story(id), ["boards"]);
    assert!(harbour.agent(id).get_pos().distance(at(45.6, 11.5)) < 0.01);
}

#[test]
fn on_a_deck_in_two_parts_each_has_its_own_gangway() {
    let bulkhead = Obstacle::new(at(-0.2, -3.0), [0.2, 2.0, 3.0]);
    let bridge = Geometry::cuboid([19.0, -1.0, 16.0], [51.0, 0.0, 20.0]);
    let mut harbour =
        Harbour::of([quay(0.0), quay(50.0), bridge], vec![ferry().with_obstacle(bulkhead)]);
    let (in_the_stern, in_the_bow) = (at(22.0, 10.0), at(26.5, 10.0));
    let leaver = harbour.send("human", in_the_stern, at(60.0, 10.0));
    let visitor = harbour.send("human", at(15.0, 10.0), in_the_bow);
    harbour.assert_all_arrive(&[(leaver, at(60.0, 10.0))], 30.0);
    assert_eq!(harbour.story(leaver), ["leaves", "Arrived"]);
    harbour.run_until_state(visitor, MoveState::Arrived);
    assert!(
        harbour
            .agent(visitor)
            .get_pos()
            .distance(harbour.pose(harbour.ferry()).apply(at(2.3, 0.0)))
            < 0.1
    );
}
