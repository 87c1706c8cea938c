//! Both kinds of save.

use super::game::{Game, PROFILES, level, seeds};
use super::*;

#[test]
fn a_world_that_is_loaded_before_every_few_steps_goes_on_bit_for_bit() {
    let mut saves_in_mid_bake = 0;
    for seed in seeds(4) {
        let (mut game, mut world) = Game::start(seed);
        let (mut twin_game, mut twin) = Game::start(seed);
        for frame in 0..150 {
            game.frame(&mut world);
            twin_game.frame(&mut twin);
            if frame % 50 == 49 {
                // The crowd has not heard of this when it is saved.
                [&world, &twin].iter().for_each(|one| one.navigator().update().unwrap());
            }
            if frame % 3 == 1 {
                let bytes = twin.to_bytes().unwrap();
                saves_in_mid_bake +=
                    usize::from(!bytes.windows(14).any(|part| part == b"\"rebuild\":null"));
                twin = World::from_bytes(&bytes).unwrap();
            }
            world.step(0.05).and_then(|()| twin.step(0.05)).unwrap();
            assert_eq!(
                world.crowd().state_hash(),
                twin.crowd().state_hash(),
                "seed {seed}, frame {frame}"
            );
            assert!(
                frame % 50 == 49 || world.events().eq(twin.events()),
                "seed {seed}, frame {frame}"
            );
        }
    }
    assert!(saves_in_mid_bake > 20, "{saves_in_mid_bake}");
}

#[test]
fn an_empty_world_loads_and_can_be_filled() {
    let mut world = World::from_bytes(&World::new().to_bytes().unwrap()).unwrap();
    world.step(FRAME).and_then(|()| world.add(Bounds::everywhere("human"))).unwrap();
    world.update().unwrap();
    assert_eq!(path(world.navigator(), at(1.0, 1.0), at(5.0, 5.0)).status, PathStatus::NoPath);
    world.add(slab(10.0, 10.0)).unwrap();
    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    world.update().unwrap();
    world.crowd_mut().add_agent(at(5.0, 5.0), AgentParams::default()).unwrap();
}

/// What a player has done in the middle of a game. The ids are 1 to 5, in this order.
fn played() -> World {
    let mut world = World::from_scene(&level()).unwrap();
    world.add(Bounds::everywhere("ogre").with_agent(ogre())).unwrap();
    world.add(Item::from(wall(36.0, -1.0, 44.0)).with_user_data(u64::MAX)).unwrap();
    world.add(Area::new("door", [36.0, -1.0, 43.0], [37.0, 2.0, 49.0]).with_key("blue")).unwrap();
    world.add(Link::new("tunnel", at(34.0, 4.0), at(40.0, 4.0))).unwrap();
    world.navigator().set_link_enabled("tunnel", false).and_then(|()| world.update()).unwrap();
    world
        .set_locked("toll", false)
        .and_then(|()| world.navigator().set_link_enabled("vault", false))
        .unwrap();
    for (profile, z) in PROFILES.into_iter().zip([4.0, 20.0]) {
        let agent = world.add_agent(profile, at(4.0, z)).unwrap();
        world.crowd_mut().move_to(agent, at(44.0, z)).unwrap();
    }
    let human = world.crowd().agents().next().unwrap().id();
    world.crowd_mut().set_keys(human, ["blue"]).unwrap();
    run(&mut world, 2);
    world.add(wall(42.0, 8.0, 30.0)).and_then(|_| world.step(FRAME)).unwrap();
    assert!(!world.navigator().is_up_to_date());
    world
}

#[track_caller]
fn assert_plays_on(mut world: World) {
    let navigator = world.navigator().clone();
    assert_eq!(navigator.items(), Vec::from_iter((1..=5).map(ItemId::from_bits)));
    assert_eq!(navigator.item(ItemId::from_bits(2)).unwrap().user_data, u64::MAX);
    assert_eq!(world.add(Obstacle::cylinder(at(2.0, 46.0), 0.5, 1.0)).unwrap().to_bits(), 6);
    run(&mut world, 45);
    let agents: Vec<_> = world.crowd().agents().map(CrowdAgent::get_pos).collect();
    assert!(agents[0].distance(at(44.0, 4.0)) < 0.3 && agents[1].x <= 36.01, "{agents:?}");
    assert!(
        has_ground(&world, "human", at(24.0, 35.0)) && !has_ground(&world, "human", at(42.5, 20.0))
    );
    assert!(
        way(&navigator, &Request::for_profile("human"), at(22.0, 20.0), at(27.0, 20.0))
            .links
            .is_empty()
    );
}

#[test]
fn progress_opens_on_a_patched_level() {
    let world = played();
    let (whole, small) = (world.to_bytes().unwrap(), world.progress_to_bytes().unwrap());
    assert!(
        small.len() < 6_000 && 4 * small.len() < whole.len(),
        "{} of {}",
        small.len(),
        whole.len()
    );
    let mut patched = level().with_geometry(wall(15.0, -1.0, 25.0));
    patched.bounds[0].agent.radius = 0.45;
    patched.bounds.insert(0, Bounds::everywhere("default"));
    patched.links[0].start.z += 0.5;
    for bytes in [&small, &whole] {
        let mut loaded = World::from_scene(&patched).unwrap();
        loaded.load_progress(bytes).unwrap();
        for (agent, saved) in loaded.crowd().agents().zip(world.crowd().agents()) {
            assert!(agent.id() == saved.id() && agent.get_pos().distance(saved.get_pos()) < 0.3);
        }
        assert!(PROFILES.iter().all(|profile| !has_ground(&loaded, profile, at(15.5, 15.0))));
        assert_says(loaded.load_progress(bytes), &["only its level"]);
        assert_plays_on(loaded);
    }
    assert_says(World::from_bytes(&small), &["load_progress"]);
}

#[test]
fn agents_whose_profile_has_gone_are_kept_without_ground() {
    let mut renamed = level();
    renamed.bounds[0] = Bounds::everywhere("default");
    let mut world = World::from_scene(&renamed).unwrap();
    world.load_progress(&played().progress_to_bytes().unwrap()).unwrap();
    run(&mut world, 1);
    let states: Vec<_> = world.crowd().agents().map(CrowdAgent::get_state).collect();
    assert_eq!(states, [AgentState::Invalid, AgentState::Walking]);
}

/// They are what [`played`] saved in version 1, and are never written again.
#[test]
fn the_samples_of_version_1_load() {
    assert_plays_on(World::from_bytes(include_bytes!("../../samples/world-v1.bin")).unwrap());
    let mut world = World::from_scene(&level()).unwrap();
    world.load_progress(include_bytes!("../../samples/progress-v1.bin")).unwrap();
    assert_plays_on(world);
}

#[test]
fn a_heightmap_and_a_collider_are_saved_while_they_wait() {
    let mut world = with_budget(yard(20.0, 20.0), 1);
    let slope = Geometry::heightmap([0.0, 4.0, 0.0, 4.0], [2, 2], [20.0, 20.0]);
    world.add(slope.with_transform(Transform::at([20.0, 0.0, 0.0]))).unwrap();
    let boulder = colliders::BoxCollider::new([10.0, 1.0, 10.0], [2.0, 1.0, 2.0], 0, 0.0);
    world.add(Geometry::from_collider(&boulder).unwrap()).unwrap();
    world.step(FRAME).unwrap();
    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    assert!(settle(&mut world, |_| {}) > 1);
    assert!(connects(&world, "human", at(3.0, 10.0), Vec3::new(35.0, 3.0, 10.0)));
    // With area 0 it only blocks, so there is ground neither in it nor on it.
    assert!([0.0, 2.0].iter().all(|&y| !has_ground(&world, "human", Vec3::new(10.0, y, 10.0))));
}
