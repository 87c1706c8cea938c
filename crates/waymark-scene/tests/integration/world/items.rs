//! Adding, moving and removing items.

use std::sync::atomic::{AtomicBool, Ordering};

use super::game::{Game, PROFILES, level, seeds};
use super::*;

#[test]
fn every_profile_follows_each_kind_of_item() {
    let mut world = yard(60.0, 20.0);
    let (west, east) = (at(3.0, 10.0), at(57.0, 10.0));
    let (min, max) = (Vec3::new(30.0, -0.1, -1.0), Vec3::new(31.0, 3.0, 21.0));
    let barriers: [Item; 4] = [
        Geometry::cuboid(min, max).into(),
        Obstacle::new(min, max).into(),
        Area::new("pit", min, max).with_blocked(true).into(),
        Area::new("gate", min, max).with_key("red").into(),
    ];
    for barrier in barriers {
        let open = |world: &mut World| {
            world.update().unwrap();
            PROFILES.map(|profile| connects(world, profile, west, east))
        };
        let barrier = world.add(barrier).unwrap();
        assert!(connects(&world, "human", west, east), "it shows before the update");
        assert_eq!(open(&mut world), [false, false]);
        // That leaves a gap of 0.95 at the floor's edge.
        world.set_transform(barrier, Transform::at([0.0, 0.0, 1.95])).unwrap();
        assert_eq!(open(&mut world), [true, false]);
        world.set_transform(barrier, Transform::default()).unwrap();
        let vault = world.add(Link::new("vault", at(28.0, 5.0), at(33.0, 5.0))).unwrap();
        assert_eq!(open(&mut world), [true, true]);
        world.set_transform(vault, Transform::at([10.0, 0.0, 0.0])).unwrap();
        assert_eq!(open(&mut world), [false, false]);
        world.remove(vault).and_then(|()| world.remove(barrier)).unwrap();
        assert_eq!(open(&mut world), [true, true]);
    }
}

#[test]
fn after_any_edits_the_meshes_are_those_of_a_scene_with_the_same_items() {
    for seed in seeds(6) {
        let (mut game, mut world) = Game::start(seed);
        for _ in 0..120 {
            game.frame(&mut world);
            world.step(FRAME).unwrap();
        }
        match seed % 2 {
            0 => world.update().unwrap(),
            _ => _ = settle(&mut world, |_| {}),
        }
        let (navigator, mut scene) = (world.navigator(), level());
        navigator.set_link_enabled("vault", true).unwrap();
        navigator.set_locked("toll", true).unwrap();
        for id in navigator.items() {
            _ = navigator.set_locked(id, true);
            scene = match navigator.item(id).unwrap().kind {
                ItemKind::Bounds(bounds) => scene.with_bounds(bounds),
                ItemKind::Geometry(geometry) => scene.with_geometry(geometry),
                ItemKind::Obstacle(obstacle) => scene.with_obstacle(obstacle),
                ItemKind::Area(area) => scene.with_area(Area { name: id.to_string(), ..area }),
                ItemKind::Link(link) => scene.with_link(link),
                _ => unreachable!(),
            };
        }
        let expected = baked(&scene);
        for profile in PROFILES {
            let [ours, theirs] = [navigator, &expected]
                .map(|one| described(one.profile(profile).unwrap().nav_mesh()));
            let only_in = |these: &[String], others: &[String]| {
                Vec::from_iter(these.iter().filter(|one| !others.contains(one)).cloned())
            };
            assert!(
                ours == theirs,
                "seed {seed}, {profile}: {:#?} for {:#?}",
                only_in(&ours, &theirs),
                only_in(&theirs, &ours)
            );
        }
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut world = yard(30.0, 20.0);
    let gone = world.add(wall(10.0, 0.0, 5.0)).unwrap();
    let cart = world.add(Obstacle::cylinder(at(20.0, 10.0), 1.0, 1.0)).unwrap();
    let room = world.add(strip("room", 0.0, 9.0)).unwrap();
    world.add(Link::new("vault", at(3.0, 3.0), at(9.0, 9.0))).unwrap();
    world.remove(gone).and_then(|()| world.update()).unwrap();
    let before = world.to_bytes().unwrap();

    assert_says(world.remove(gone), &["no item"]);
    assert_says(world.set_transform(gone, Transform::default()), &["no item"]);
    assert_says(world.navigator().item(ItemId::from_bits(u64::MAX)), &["no item"]);
    assert_says(world.set_locked(cart, false), &["not a gate"]);
    assert_says(world.set_locked("vault", false), &["not a gate"]);
    assert_says(world.add_agent("troll", at(5.0, 5.0)), &["troll", "human"]);
    assert_says(world.add_agent("human", at(500.0, 5.0)), &["no ground"]);
    assert_says(world.add(Bounds::everywhere("human")), &["has this name"]);
    assert_says(world.add(Link::new("vault", at(1.0, 3.0), at(9.0, 9.0))), &["has this name"]);
    assert_says(world.set_transform(room, Transform::default().with_yaw(30.0)), &["rotation"]);
    assert_says(world.set_config(WorldConfig::default().with_rebuild_budget(0)), &["1 or more"]);
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let (point, good) = (Vec3::new(bad, 0.0, 0.0), Vec3::ONE);
        let items: [Item; 5] = [
            Bounds::new("far", point, good).into(),
            Geometry::cuboid(point, good).into(),
            Obstacle::new(point, good).into(),
            Area::new("mud", point, good).into(),
            Link::new("leap", point, good).into(),
        ];
        items.into_iter().for_each(|item| assert!(world.add(item).is_err(), "{bad}"));
        assert_says(world.set_transform(cart, Transform::at(point)), &["finite"]);
        assert_says(world.step(bad), &["dt"]);
    }
    assert!(world.to_bytes().unwrap() == before);
}

#[test]
fn an_item_that_fails_is_told_and_holds_up_no_other() {
    for is_stepped in [false, true] {
        let mut world = yard(30.0, 20.0);
        let hut = world.add(wall(5.0, 0.0, 5.0)).unwrap();
        world.update().unwrap();
        world.add(wall(15.0, -1.0, 21.0)).unwrap();
        let plain = world.add(Item::from(slab(90_000.0, 90_000.0)).with_user_data(7)).unwrap();
        world.set_transform(hut, Transform::at([1e8, 0.0, 0.0])).unwrap();
        match is_stepped {
            true => world.step(FRAME).unwrap(),
            false => assert_says(world.update(), &["could not be applied", "budget"]),
        }
        let failed = world.events().filter_map(|event| match event {
            WorldEvent::ItemFailed { item, user_data, .. } => Some((item, user_data)),
            _ => None,
        });
        assert_eq!(Vec::from_iter(failed), [(hut, 0), (plain, 7)]);
        assert!(world.navigator().is_up_to_date() && world.navigator().item(plain).is_err());
        assert_eq!(world.navigator().item(hut).unwrap(), wall(5.0, 0.0, 5.0).into());
        assert!(!has_ground(&world, "human", at(5.5, 2.0)));
        assert!(!connects(&world, "human", at(10.0, 10.0), at(25.0, 10.0)));
    }
}

#[test]
fn the_last_cost_that_fits_is_taken_and_the_next_is_refused() {
    let mut world = yard(70.0, 8.0);
    let patch = |n: usize| {
        Area::new("mud", [n as f32, -1.0, 0.0], [n as f32 + 1.0, 1.0, 8.0]).with_cost(n as f32)
    };
    let first = world.add(patch(2)).unwrap();
    (3..64).for_each(|n| _ = world.add(patch(n)).unwrap());
    world.update().unwrap();
    assert_says(world.add(patch(64)), &["62 costs"]);
    world.remove(first).and_then(|()| world.add(patch(64))).and_then(|_| world.update()).unwrap();
    assert_eq!(area_that_costs(world.navigator(), 2.0), 0.0);
    assert_near(area_that_costs(world.navigator(), 64.0), 7.0, 0.5);
}

#[test]
fn items_stay_through_changes_of_the_level() {
    let scene = scene_of(floor(60.0, 20.0));
    let mut world = World::from_scene(&scene).unwrap();
    world.add(Bounds::everywhere("ogre").with_agent(ogre())).unwrap();
    world.add(wall(30.0, -1.0, 21.0)).and_then(|_| world.update()).unwrap();
    assert!(connects(&world, "ogre", at(5.0, 10.0), at(25.0, 10.0)));

    let patched = scene.with_geometry(wall(15.0, -1.0, 21.0));
    assert!(world.navigator().bake(&patched, "all").into_result().unwrap());
    world.update().unwrap();
    for profile in ["all", "ogre"] {
        assert!(!connects(&world, profile, at(5.0, 10.0), at(25.0, 10.0)));
        assert!(!connects(&world, profile, at(35.0, 10.0), at(25.0, 10.0)));
        assert!(connects(&world, profile, at(35.0, 10.0), at(55.0, 10.0)));
    }
    let artifact = world.navigator().artifact("all").unwrap();
    assert!(artifact.to_bytes().unwrap() == bytes(&patched, "all"));
    assert_says(world.navigator().clear("ogre"), &["remove"]);
}

#[test]
fn a_wall_blocks_a_level_that_came_without_triangles() {
    let artifact = Artifact::from_bytes(&bytes(&scene_of(floor(60.0, 20.0)), "all")).unwrap();
    for is_wall_first in [false, true] {
        let mut world = World::new();
        (!is_wall_first).then(|| world.navigator().load(&artifact).unwrap());
        let barrier = world.add(wall(30.0, -1.0, 21.0)).unwrap();
        world.update().unwrap();
        is_wall_first.then(|| world.navigator().load(&artifact).unwrap());
        let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
        assert!(!connects(&world, "all", at(5.0, 10.0), at(55.0, 10.0)));
        world.remove(barrier).and_then(|()| world.update()).unwrap();
        assert!(connects(&world, "all", at(5.0, 10.0), at(55.0, 10.0)));
    }
}

#[test]
fn added_bounds_join_those_that_they_overlap() {
    let scene = Scene::new().with_geometry(slab(90.0, 10.0)).with_bounds(strip("west", 0.0, 33.0));
    let mut world = World::from_scene(&scene).unwrap();
    let middle = world.add(strip("middle", 25.0, 62.0)).unwrap();
    world.add(strip("east", 55.0, 90.0)).and_then(|_| world.update()).unwrap();
    let whole =
        scene.with_bounds(strip("middle", 25.0, 62.0)).with_bounds(strip("east", 55.0, 90.0));
    let mesh = |navigator: &Navigator| described(navigator.profiles()[0].nav_mesh());
    assert!(mesh(world.navigator()) == mesh(&baked(&whole)));
    assert!(connects(&world, "west", at(3.0, 5.0), at(87.0, 5.0)));
    world
        .set_transform(middle, Transform::at([15.0, 0.0, 0.0]))
        .and_then(|()| world.update())
        .unwrap();
    assert!(!has_ground(&world, "west", at(36.0, 5.0)));
    assert!(connects(&world, "west", at(43.0, 5.0), at(87.0, 5.0)));
}

#[test]
fn a_pinned_navigator_keeps_its_moment() {
    let mut world = yard(60.0, 20.0);
    let (then, request) = (world.navigator().pinned(), Request::for_profile("human"));
    world.add(Bounds::everywhere("default")).unwrap();
    world.add(wall(30.0, -1.0, 21.0)).and_then(|_| world.update()).unwrap();
    for _ in 0..2 {
        assert_eq!(way(&then, &request, at(3.0, 3.0), at(57.0, 3.0)).status, PathStatus::Full);
        assert!(!connects(&world, "human", at(3.0, 3.0), at(57.0, 3.0)));
    }
    assert!(world.navigator().is_baked("default") && !then.is_baked("default"));
}

#[test]
fn other_threads_never_see_half_of_an_update() {
    let mut world = yard(60.0, 20.0);
    let mut barrier = world.add(wall(10.0, -1.0, 21.0)).unwrap();
    world.update().unwrap();
    let (navigator, is_over) = (world.navigator().clone(), AtomicBool::new(false));
    let most_open = std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let request = Request::for_profile("human");
            let statuses = std::iter::repeat_with(|| {
                way(&navigator, &request, at(3.0, 3.0), at(57.0, 3.0)).status
            });
            let mut statuses = statuses.take_while(|_| !is_over.load(Ordering::Relaxed));
            statuses.find(|&status| status != PathStatus::Partial)
        });
        for x in [50.0, 20.0, 40.0, 10.0].repeat(3) {
            world.remove(barrier).unwrap();
            barrier = world.add(wall(x, -1.0, 21.0)).unwrap();
            world.update().unwrap();
        }
        is_over.store(true, Ordering::Relaxed);
        watcher.join().unwrap()
    });
    assert_eq!(most_open, None);
}

#[test]
fn what_is_removed_gives_its_memory_back() {
    let (mut world, mut count) = (with_budget(yard(24.0, 24.0), 1_000), 0);
    let mut play = |rounds: usize| {
        for _ in 0..rounds {
            count += 1;
            let (name, min, max) = (format!("{count}"), [5.0, -0.1, 5.0], [7.0, 2.0, 7.0]);
            let items: [Item; 4] = [
                Geometry::cuboid([9.0, 0.0, 5.0], [10.0, 2.0, 9.0]).into(),
                Obstacle::cylinder(at(3.0, 3.0), 1.0, 1.0).into(),
                Area::new(&name, min, max).with_key(&name).with_cost(count as f32).into(),
                Link::new(&name, at(2.0, 9.0), at(9.0, 2.0)).with_key(&name).into(),
            ];
            let ids = items.map(|item| world.add(item).unwrap());
            world.set_locked(&*name, false).and_then(|()| world.step(FRAME)).unwrap();
            ids.into_iter().for_each(|id| world.remove(id).unwrap());
            let brief = world.add(Area::new(&name, min, max).with_key(&name)).unwrap();
            world.set_locked(brief, false).and_then(|()| world.remove(brief)).unwrap();
            world.step(FRAME).unwrap();
        }
    };
    landmark::on_this_thread(|| {
        play(20);
        let growth = allocation_counter::measure(|| play(200)).bytes_current;
        assert!(growth < 1_600, "{growth} bytes, which is 8 for each round or more");
    });
}
