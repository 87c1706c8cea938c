//! What a step promises.

use super::game::{Game, PROFILES};
use super::*;

/// Where a path from west to east crosses the wall at x = 30, if it does.
fn crossing(world: &World, profile: &str, z: f32) -> Option<f32> {
    let path = way(world.navigator(), &Request::for_profile(profile), at(25.0, z), at(36.0, z));
    let leg = path.points.windows(2).find(|leg| leg[0].x <= 30.5 && 30.5 < leg[1].x)?;
    Some(leg[0].lerp(leg[1], (30.5 - leg[0].x) / (leg[1].x - leg[0].x)).z)
}

#[test]
fn a_wall_that_becomes_a_doorway_never_shows_a_hole() {
    for config in [
        WorldConfig::default().with_rebuild_budget(1),
        WorldConfig::default().with_bakes_in_background(true),
    ] {
        let mut world = yard(40.0, 100.0);
        let old = world.add(wall(30.0, -1.0, 101.0)).unwrap();
        world.update().and_then(|()| world.set_config(config)).unwrap();
        world.remove(old).unwrap();
        world.add(wall(30.0, -1.0, 48.0)).and_then(|_| world.add(wall(30.0, 52.0, 101.0))).unwrap();
        let frames = settle(&mut world, |world| {
            let is_in = world.navigator().is_up_to_date();
            for (profile, z) in
                PROFILES.into_iter().flat_map(|one| [5.0, 50.0, 95.0].map(|z| (one, z)))
            {
                let crossing = crossing(world, profile, z);
                assert_eq!(crossing.is_some(), is_in);
                assert!(crossing.is_none_or(|z| (48.0..52.0).contains(&z)), "{crossing:?}");
            }
            // The frames of a game take time, in which another thread can bake.
            config
                .bakes_in_background
                .then(|| std::thread::sleep(std::time::Duration::from_millis(5)));
        });
        assert!(frames > if config.bakes_in_background { 1 } else { 8 * WorldConfig::BAKE_WORK });
    }
}

#[test]
fn whatever_waits_for_its_turn_blocks_already() {
    let sheet = geometry(Shapes::new().wall([30.0, 0.0, -1.0], [30.0, 0.0, 61.0], 3.0));
    let (min, max) = ([30.0, -0.1, -1.0], [31.0, 3.0, 61.0]);
    let barriers: [Item; 5] = [
        wall(30.0, -1.0, 61.0).into(),
        sheet.into(),
        Obstacle::new(min, max).into(),
        Area::new("pit", min, max).with_blocked(true).into(),
        Area::new("gate", min, max).with_key("red").into(),
    ];
    for barrier in barriers {
        let mut world = with_budget(yard(40.0, 60.0), 2);
        world.add(barrier).and_then(|_| world.add(wall(5.0, 5.0, 6.0))).unwrap();
        let frames = settle(&mut world, |world| {
            assert_eq!(PROFILES.map(|profile| crossing(world, profile, 30.0)), [None, None]);
        });
        assert!(frames > 4);
    }
}

#[test]
fn a_floor_that_waits_for_its_bake_is_in_nobodys_way() {
    let mut world = with_budget(yard(20.0, 20.0), 1);
    let agents =
        [at(19.0, 10.0), at(10.0, 10.0)].map(|place| world.add_agent("human", place).unwrap());
    let before = agents.map(|agent| position(&world, agent).with_y(0.0));
    world.add(slab(20.0, 20.0).with_transform(Transform::at([20.0, 0.0, 0.0]))).unwrap();
    world.add(Geometry::cuboid([8.0, 0.0, 8.0], [12.0, 0.1, 12.0])).unwrap();
    settle(&mut world, |world| {
        assert_eq!(agents.map(|agent| position(world, agent).with_y(0.0)), before);
    });
    assert!(connects(&world, "human", at(3.0, 3.0), at(37.0, 3.0)));
}

#[test]
fn a_wall_that_is_built_on_an_agent_puts_it_outside() {
    let mut world = with_budget(yard(30.0, 20.0), 1);
    let agent = world.add_agent("human", at(14.0, 10.0)).unwrap();
    world.add(Geometry::cuboid([12.0, 0.0, 6.0], [20.0, 3.0, 14.0])).unwrap();
    settle(&mut world, |world| assert!(position(world, agent).x < 12.0));
    world.crowd_mut().move_to(agent, at(27.0, 10.0)).unwrap();
    run(&mut world, 15);
    assert!(position(&world, agent).distance(at(27.0, 10.0)) < 0.3);
}

#[test]
fn edits_of_one_step_appear_together_however_far_apart() {
    let mut world = yard(200.0, 10.0);
    let crate_at = |x: f32| Obstacle::cylinder(at(x, 5.0), 1.0, 1.0);
    let crates: Vec<_> = (1..19).map(|n| world.add(crate_at(10.0 * n as f32)).unwrap()).collect();
    world.update().unwrap();
    let mut world = with_budget(world, 1);
    crates
        .iter()
        .for_each(|&one| world.set_transform(one, Transform::at([0.0, 0.0, 30.0])).unwrap());
    world.add(slab(20.0, 10.0).with_transform(Transform::at([200.0, 0.0, 0.0]))).unwrap();
    let frames = settle(&mut world, |world| {
        let places = (1..19).map(|n| at(10.0 * n as f32, 5.0)).chain([at(210.0, 5.0)]);
        let is_in = world.navigator().is_up_to_date();
        assert!(
            places
                .into_iter()
                .all(|place| PROFILES.map(|one| has_ground(world, one, place)) == [is_in; 2])
        );
    });
    assert!(frames > 8);
}

#[test]
fn a_later_edit_never_overtakes_one_that_it_builds_on() {
    let mut world = yard(20.0, 10.0);
    let span = |x: f32, z: f32| slab(20.0, 5.0).with_transform(Transform::at([x, 0.0, z]));
    let old = world.add(span(20.0, 0.0)).unwrap();
    world.add(span(40.0, 2.5)).and_then(|_| world.update()).unwrap();
    let mut world = with_budget(world, 1);
    // The agent makes the old bridge more urgent than the new one.
    world.add_agent("human", at(30.0, 1.0)).unwrap();
    world.add(span(300.0, 0.0)).and_then(|_| world.step(FRAME)).unwrap();
    world.add(span(20.0, 5.0)).and_then(|_| world.step(FRAME)).unwrap();
    world.remove(old).unwrap();
    settle(&mut world, |world| assert!(connects(world, "human", at(3.0, 5.0), at(57.0, 5.0))));
    assert!(!has_ground(&world, "human", at(30.0, 2.0)));
}

#[test]
fn a_wall_that_is_removed_while_it_is_baked_goes_once_and_leaves_nothing() {
    let mut world = with_budget(yard(40.0, 20.0), 1);
    let barrier = world.add(wall(30.0, -1.0, 21.0)).unwrap();
    world.step(FRAME).and_then(|()| world.remove(barrier)).unwrap();
    settle(&mut world, |world| {
        let is_gone = world.navigator().is_up_to_date();
        assert!(PROFILES.iter().all(|profile| crossing(world, profile, 10.0).is_some() == is_gone));
    });
}

fn applied(world: &World) -> impl Iterator<Item = ItemId> + use<> {
    world.events().filter_map(|event| match event {
        WorldEvent::ItemApplied { item, .. } => Some(item),
        _ => None,
    })
}

#[test]
fn what_is_nearest_to_an_agent_is_baked_first() {
    for (agent_at, expected) in [(195.0, [0, 3, 2, 1]), (100.0, [0, 1, 2, 3])] {
        let mut world = with_budget(yard(200.0, 10.0), 1);
        world.add_agent("human", at(agent_at, 5.0)).unwrap();
        let walls = [10.0, 110.0, 150.0, 190.0].map(|x| {
            let item = world.add(wall(x, 2.0, 4.0)).unwrap();
            world.step(FRAME).map(|()| item).unwrap()
        });
        let mut order = Vec::new();
        settle(&mut world, |world| order.extend(applied(world)));
        assert_eq!(order, expected.map(|index| walls[index]));
    }
}

#[test]
fn moving_obstacles_keep_to_the_budget_and_none_starves() {
    let mut world = yard(200.0, 10.0);
    world.add_agent("human", at(2.0, 2.0)).unwrap();
    let cart = || Obstacle::cylinder(Vec3::ZERO, 0.3, 1.0);
    let carts: Vec<_> = (0..19).map(|_| world.add(cart()).unwrap()).collect();
    world.update().unwrap();
    let (mut world, mut turns) = (with_budget(world, 4), [0; 19]);
    let mut barrier = None;
    for frame in 0..600 {
        for (&cart, x) in carts.iter().zip(1..) {
            let place = at(10.0 * x as f32, 5.0 + (frame as f32 / 50.0).sin());
            world.set_transform(cart, Transform::at(place)).unwrap();
        }
        if frame == 100 {
            barrier = world.add(wall(195.0, 1.0, 3.0)).ok();
        }
        world.step(FRAME).unwrap();
        let tiles = world.events().map(|event| match event {
            WorldEvent::TilesChanged { tiles, .. } => tiles.len(),
            _ => 0,
        });
        // The last one that is taken may lie on two tiles of each profile.
        let is_wall_changing = frame == 100 || applied(&world).any(|item| Some(item) == barrier);
        assert!(frame == 0 || is_wall_changing || tiles.sum::<usize>() < 4 + 4, "{frame}");
        barrier = barrier.filter(|&barrier| applied(&world).all(|item| item != barrier));
        for (turns, cart) in turns.iter_mut().zip(&carts) {
            *turns += applied(&world).filter(|item| item == cart).count();
        }
    }
    assert!(barrier.is_none() && turns[18] > 2 && turns[0] > 4 * turns[18], "{turns:?}");
}

#[test]
fn a_cart_does_not_wait_for_a_long_bake_around_it() {
    let mut world = yard(100.0, 100.0);
    let cart = world.add(Obstacle::cylinder(Vec3::ZERO, 1.0, 1.0)).unwrap();
    world.update().and_then(|()| world.set_transform(cart, Transform::at(at(5.0, 50.0)))).unwrap();
    world
        .add(Geometry::cuboid([0.0; 3], [100.0, 0.1, 100.0]))
        .and_then(|_| world.step(FRAME))
        .unwrap();
    let mut x = 5.0;
    world.set_transform(cart, Transform::at(at(x, 51.0))).unwrap();
    while x < 45.0 {
        x += 2.0;
        world
            .set_transform(cart, Transform::at(at(x, 50.0)))
            .and_then(|()| world.step(FRAME))
            .unwrap();
        assert!(
            !has_ground(&world, "human", at(x, 50.0))
                && has_ground(&world, "human", at(x - 2.0, 50.0))
        );
    }
    assert!(settle(&mut world, |_| {}) > 10);
    assert!(
        !has_ground(&world, "human", at(x, 50.0)) && has_ground(&world, "human", at(5.0, 50.0))
    );
}

#[test]
fn a_wall_that_moves_in_every_step_is_baked_all_the_same() {
    let mut world = with_budget(yard(60.0, 20.0), 4);
    let (barrier, mut bakes) = (world.add(wall(10.0, -1.0, 21.0)).unwrap(), 0);
    for frame in 0..100 {
        world.set_transform(barrier, Transform::at([0.4 * frame as f32, 0.0, 0.0])).unwrap();
        world.step(FRAME).unwrap();
        assert!(!has_ground(&world, "human", at(10.5 + 0.4 * frame as f32, 10.0)));
        bakes += applied(&world).count();
    }
    assert!(bakes > 3 && has_ground(&world, "human", at(10.5, 10.0)), "{bakes}");
}

#[test]
fn a_handler_of_events_can_edit_and_give_orders() {
    let mut world = yard(40.0, 10.0);
    let guard = world.add_agent("ogre", at(3.0, 5.0)).unwrap();
    let bridge = slab(20.0, 10.0).with_transform(Transform::at([40.0, 0.0, 0.0]));
    let bridge = world.add(Item::from(bridge).with_user_data(9)).unwrap();
    let mut told = Vec::new();
    for _ in 0..600 {
        world.step(0.05).unwrap();
        for event in world.events() {
            match event {
                WorldEvent::ItemApplied { user_data: 9, .. } => {
                    world.crowd_mut().move_to(guard, at(55.0, 5.0)).unwrap();
                }
                WorldEvent::Crowd(CrowdEvent { kind: CrowdEventKind::Arrived, .. }) => {
                    world.remove(bridge).unwrap();
                }
                _ => {}
            }
            told.push(format!("{event:?}"));
        }
    }
    told.retain(|event| !event.starts_with("Tiles"));
    let expected = ["ItemApplied", "Arrived", "ItemRemoved", "Displaced", "Unreachable"];
    assert!(
        told.len() == 5 && told.iter().zip(expected).all(|(event, word)| event.contains(word)),
        "{told:?}"
    );
    assert!(position(&world, guard).x < 40.0, "it is put back on the ground that is left");
}

#[test]
fn a_replay_gives_the_same_frames_on_any_number_of_threads() {
    let replay = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let (mut game, mut world) = Game::start(5);
            let frame = |_| {
                game.frame(&mut world);
                world.step(0.05).unwrap();
                (world.crowd().state_hash(), Vec::from_iter(world.events()))
            };
            Vec::from_iter((0..150).map(frame))
        })
    };
    assert!(replay(1) == replay(3));
}
