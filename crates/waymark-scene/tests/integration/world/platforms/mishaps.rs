//! Platforms that leave, go or are blocked at the worst moment, and bad input.

use super::*;

#[test]
fn one_who_is_on_the_gangway_when_it_leaves_finishes_the_walk() {
    for (dock, ends_aboard) in [(0, true), (1, false)] {
        let mut harbour = Harbour::new();
        let id = harbour.send("human", at(15.0, 10.0), at(60.0, 10.0));
        let ferry = harbour.ferry();
        harbour.run_until(30.0, |now| {
            now.world.platform_status(ferry).unwrap().docks[dock].on_gangway == 1
        });
        let service = harbour.take_the_helm();
        for frame in 1..=40_u8 {
            let away = service.poses[dock].translation + Vec3::Z * (0.3 * f32::from(frame));
            harbour.world.set_transform(ferry, Transform::at(away)).unwrap();
            harbour.step();
        }
        assert_eq!(harbour.agent(id).get_state(), AgentState::Walking);
        assert_eq!(harbour.world.platform_of(id).is_some(), ends_aboard);
        harbour.world.set_transform(ferry, service.poses[1]).unwrap();
        harbour.assert_all_arrive(&[(id, at(60.0, 10.0))], 15.0);
        assert_eq!(harbour.story(id), ["boards", "leaves", "Arrived"]);
    }
}

#[test]
fn a_dock_is_open_only_within_its_tolerances() {
    let mut harbour = Harbour::new();
    let (ferry, docked) = (harbour.ferry(), harbour.take_the_helm().poses[0].translation);
    // A turn about the middle of the deck moves the head of the gangway too, so this one is about that.
    let about_head = |degrees: f32| {
        let head = at(-3.5, 0.0);
        Transform::at(docked + head - Transform::default().with_yaw(degrees).apply(head))
            .with_yaw(degrees)
    };
    for (pose, is_open) in [
        (Transform::at(docked + Vec3::Y * 0.24), true),
        (Transform::at(docked + Vec3::Z * 0.26), false),
        (about_head(-4.9), true),
        (about_head(5.1), false),
        (about_head(360.0), true),
    ] {
        harbour.world.set_transform(ferry, pose).unwrap();
        assert_eq!(
            harbour.world.platform_status(ferry).unwrap().docks[0].is_open,
            is_open,
            "{pose:?}"
        );
    }
}

#[test]
fn when_it_is_removed_riders_lose_their_ground_and_the_others_their_way() {
    let mut harbour = Harbour::new();
    let rider = harbour.send("human", at(15.0, 10.0), at(60.0, 10.0));
    harbour.run(9.0);
    let waiter = harbour.send("human", at(15.0, 8.0), at(60.0, 8.0));
    let visitor = harbour.send("human", at(15.0, 12.0), harbour.pose(harbour.ferry()).translation);
    harbour.run(2.0);
    let (there, meshes) =
        (harbour.agent(rider).get_pos(), harbour.world.crowd().nav_meshes().len());
    let ferry = harbour.take_the_helm().platform;
    harbour.world.remove(ferry).unwrap();
    harbour.run(3.0);
    assert_eq!(harbour.story(rider), ["boards", "leaves", "LostGround"]);
    assert_eq!(
        (harbour.agent(rider).get_pos(), harbour.agent(rider).get_state()),
        (there, AgentState::Invalid)
    );
    assert_eq!(harbour.story(waiter), ["waits 0", "Unreachable"]);
    assert_eq!(harbour.story(visitor), ["waits 0", "LostTarget"]);
    assert_says(harbour.world.set_transform(ferry, Transform::default()), &["there is no item"]);

    harbour.world.add(super::ferry()).unwrap();
    harbour.world.crowd_mut().teleport_agent(rider, at(52.0, 15.0)).unwrap();
    harbour = Harbour::around(harbour.world);
    harbour.assert_all_arrive(&[(rider, at(60.0, 10.0)), (waiter, at(60.0, 8.0))], 30.0);
    assert_eq!(harbour.world.crowd().nav_meshes().len(), meshes);
}

#[test]
fn a_rider_of_one_that_is_removed_over_ground_stands_on_that() {
    let cart =
        Platform::new("cart", deck(at(2.0, 2.0))).with_transform(Transform::at([10.0, 0.3, 10.0]));
    let mut world = yard(20.0, 20.0);
    let cart = world.add(cart).unwrap();
    world.update().unwrap();
    let id = world.add_agent("human", [10.0, 0.3, 10.0]).unwrap();
    assert_eq!(world.platform_of(id), Some(cart));
    world.remove(cart).unwrap();
    world.step(FRAME).unwrap();
    assert!(position(&world, id).distance(at(10.0, 10.0)) < 0.01);
    assert_eq!(world.crowd().get_agent(id).unwrap().get_state(), AgentState::Walking);
}

#[test]
fn a_blocked_dock_keeps_riders_aboard_and_others_ashore_until_it_is_clear() {
    let mut harbour = Harbour::new();
    let rider = harbour.send("human", at(15.0, 10.0), at(60.0, 10.0));
    harbour.run(9.0);
    let waiter = harbour.send("human", at(15.0, 8.0), at(60.0, 8.0));
    harbour.run(1.0);
    let crates = harbour.world.add(Obstacle::new(at(49.0, 7.0), [53.0, 2.0, 13.0])).unwrap();
    harbour.run(45.0);
    assert!(!connects(&harbour.world, "human", at(5.0, 5.0), at(60.0, 5.0)));
    assert_eq!(harbour.story(rider), ["boards", "Unreachable"]);
    assert_eq!(harbour.story(waiter), ["waits 0", "Unreachable"]);
    assert_eq!(harbour.agent(rider).move_state(), MoveState::Unreachable);
    harbour.world.remove(crates).unwrap();
    harbour.assert_all_arrive(&[(rider, at(60.0, 10.0)), (waiter, at(60.0, 8.0))], 50.0);
}

#[test]
fn a_gate_on_a_dock_lets_only_those_with_its_key_aboard() {
    let mut harbour = Harbour::new();
    harbour
        .world
        .add(Area::new("toll", [14.0, -1.0, 4.0], [21.0, 2.0, 16.0]).with_key("ticket"))
        .unwrap();
    let aboard = harbour.pose(harbour.ferry()).translation;
    let id = harbour.send("human", at(5.0, 10.0), aboard);
    harbour.world.update().unwrap();
    harbour.run(10.0);
    assert_eq!(harbour.story(id), ["Unreachable"]);
    harbour.world.crowd_mut().set_keys(id, ["ticket"]).unwrap();
    harbour.run_until_state(id, MoveState::Arrived);
    assert_eq!(harbour.world.platform_of(id), Some(harbour.ferry()));
}

#[test]
fn one_who_is_paused_or_stands_on_the_gangway_holds_nobody_up() {
    let mut harbour = Harbour::new();
    let stunned = harbour.send("human", at(17.0, 10.0), at(60.0, 12.0));
    let sentry = harbour.world.agent_params("human").unwrap().with_pinned(true);
    harbour.world.crowd_mut().add_agent(at(19.5, 10.0), sentry).unwrap();
    let id = harbour.send("human", at(15.0, 9.0), at(60.0, 8.0));
    harbour.run(11.0);
    harbour.world.crowd_mut().set_paused(stunned, true).unwrap();
    let other = harbour.send("human", at(55.0, 10.0), at(5.0, 10.0));
    harbour.assert_all_arrive(&[(id, at(60.0, 8.0)), (other, at(5.0, 10.0))], 30.0);
    assert_eq!(harbour.story(stunned), ["boards"]);
}

#[test]
fn bad_platforms_and_poses_are_refused() {
    let mut world = Harbour::new().world;
    let (id, dock) = (world.platform("ferry").unwrap(), ferry().docks[0]);
    let other = || ferry_from("other", 20.0, HALF_DECK);
    let scaled = Transform { rotation: Rotation::Quaternion([0.0, 0.0, 0.0, 2.0]), ..dock.pose };
    for (pose, word) in [
        (Transform::at([f32::NAN; 3]), "translation"),
        (dock.pose.with_yaw(f32::INFINITY), "finite angles"),
        (scaled, "length 1"),
    ] {
        assert_says(world.set_transform(id, pose), &[word]);
        assert_says(world.add(other().with_transform(pose)), &["platform \"other\"", word]);
        assert_says(world.add(other().with_dock(Dock { pose, ..dock })), &["dock 2", word]);
    }
    assert_says(world.add(ferry()), &["\"ferry\"", "rename"]);
    assert_says(world.add(other().with_capacity(0)), &["capacity"]);
    assert_says(world.add(other().with_cost(-1.0)), &["cost"]);
    assert_says(world.add(other().with_dock(dock.with_tolerance(f32::NAN))), &["tolerance"]);
    assert_says(world.add(Platform { docks: vec![dock; 129], ..other() }), &["128 at most"]);
    assert_says(world.add(Platform { geometry: Vec::new(), ..other() }), &["no triangles"]);
    assert_says(world.platform("ark"), &["no platform \"ark\""]);
    for (dock, words) in [
        (Dock { on_ground: at(35.0, 10.0), ..dock }, "dock 2 reaches no ground"),
        (Dock { on_deck: dock.on_ground, ..dock }, "dock 2 reaches no deck"),
    ] {
        world.add(other().with_dock(dock)).unwrap();
        assert_says(world.update(), &["platform \"other\"", words]);
        assert_eq!(world.navigator().platforms(), [id]);
    }
    // What only an obstacle blocks may work later.
    world.add(Obstacle::new(at(17.0, 7.0), [21.0, 2.0, 13.0])).unwrap();
    world.add(other()).unwrap();
    world.update().unwrap();
}
