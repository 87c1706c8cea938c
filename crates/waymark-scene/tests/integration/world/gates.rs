//! Areas and links that take a key.

use super::*;

fn gate(name: &str, x: f32, key: &str) -> Area {
    Area::new(name, [x, -1.0, -1.0], [x + 1.0, 2.0, 21.0]).with_key(key)
}

fn passes(world: &World, keys: &[&str], to: f32) -> bool {
    let request = Request::for_profile("human").with_keys(keys);
    way(world.navigator(), &request, at(2.0, 10.0), at(to, 10.0)).status == PathStatus::Full
}

fn handles(world: &World) -> Vec<u64> {
    let profile = world.navigator().profile("human").unwrap();
    profile.nav_mesh().polys().map(|poly| poly.reference().to_bits()).collect()
}

#[test]
fn a_gate_admits_those_with_its_key_until_it_is_unlocked_for_all() {
    let scene = Scene::new()
        .with_geometry(slab(60.0, 20.0))
        .with_bounds(Bounds::everywhere("human").with_agent(human()));
    let leap = Link::new("gate", at(28.0, 10.0), at(33.0, 10.0)).with_key("red");
    let walled = scene.clone().with_geometry(wall(30.0, -1.0, 21.0));
    let cases: [(Scene, Option<Item>); 4] = [
        (scene.clone(), Some(gate("gate", 30.0, "red").into())),
        (scene.with_area(gate("gate", 30.0, "red")), None),
        (walled.clone(), Some(leap.clone().into())),
        (walled.with_link(leap), None),
    ];
    for (scene, item) in cases {
        let mut world = World::from_scene(&scene).unwrap();
        let name = item.map_or("gate".into(), |item| GateName::Item(world.add(item).unwrap()));
        world.update().unwrap();
        let (before, all_keys) = (handles(&world), [&[][..], &["blue"], &["blue", "red"]]);
        assert_eq!(all_keys.map(|keys| passes(&world, keys, 57.0)), [false, false, true]);
        let [guard, thief] = [8.0, 12.0].map(|z| world.add_agent("human", at(20.0, z)).unwrap());
        world.crowd_mut().set_keys(guard, ["red"]).unwrap();
        world.crowd_mut().move_to(guard, at(40.0, 8.0)).unwrap();
        world.crowd_mut().move_to(thief, at(40.0, 14.0)).unwrap();
        run(&mut world, 12);
        assert!(position(&world, guard).x > 39.5 && position(&world, thief).x <= 30.01);

        world.set_locked(name, false).unwrap();
        assert_eq!(all_keys.map(|keys| passes(&world, keys, 57.0)), [true; 3]);
        run(&mut world, 12);
        assert!(position(&world, thief).x > 39.5);
        world.set_locked("gate", true).unwrap();
        assert_eq!(all_keys.map(|keys| passes(&world, keys, 57.0)), [false, false, true]);
        assert!(handles(&world) == before, "a tile was rebuilt");
    }
}

#[test]
fn a_gate_stays_as_it_is_whatever_happens_on_top_of_it() {
    for is_locked in [true, false] {
        let mut world = yard(60.0, 20.0);
        let door = world.add(gate("gate", 30.0, "red")).unwrap();
        let plug = world.add(Geometry::cuboid([25.0, 0.0, 5.0], [36.0, 3.0, 15.0])).unwrap();
        world.update().and_then(|()| world.set_locked(door, is_locked)).unwrap();
        world.add(Area::new("mud", [20.0, -1.0, -1.0], [40.0, 2.0, 21.0]).with_cost(2.0)).unwrap();
        world.add(Obstacle::cylinder(at(30.0, 3.0), 1.0, 1.0)).unwrap();
        world.add(Bounds::everywhere("default")).unwrap();
        world
            .remove(plug)
            .and_then(|()| world.set_transform(door, Transform::at([0.5, 0.0, 0.0])))
            .unwrap();
        settle(&mut world, |world| assert!(!is_locked || !passes(world, &[], 57.0)));
        assert_eq!(passes(&world, &[], 57.0), !is_locked);
        assert_eq!(connects(&world, "default", at(2.0, 10.0), at(57.0, 10.0)), !is_locked);
        assert!(passes(&world, &["red"], 57.0));
    }
}

#[test]
fn each_of_many_gates_needs_its_own_key_also_where_they_overlap() {
    let mut world = yard(80.0, 20.0);
    let keys: Vec<String> = (0..140).map(|n| format!("key {n}")).collect();
    for (key, n) in keys.iter().zip(0..) {
        world.add(gate("gate", 5.0 + 0.5 * n as f32, key)).unwrap();
    }
    world.update().unwrap();
    let all: Vec<&str> = keys.iter().map(String::as_str).collect();
    assert!(passes(&world, &all, 78.0));
    for missing in [0, 63, 64, 65, 139] {
        let held = [&all[..missing], &all[missing + 1..]].concat();
        assert!(!passes(&world, &held, 78.0) && passes(&world, &held, 4.9 + 0.5 * missing as f32));
    }
}

#[test]
fn a_closed_link_stays_closed_to_its_key_and_when_it_moves() {
    let mut world = yard(60.0, 20.0);
    world.add(wall(30.0, -1.0, 21.0)).unwrap();
    let leap =
        world.add(Link::new("leap", at(28.0, 10.0), at(33.0, 10.0)).with_key("red")).unwrap();
    world.navigator().set_link_enabled("leap", false).and_then(|()| world.update()).unwrap();
    assert!(!passes(&world, &["red"], 57.0));
    world
        .set_locked(leap, false)
        .and_then(|()| world.set_transform(leap, Transform::at([0.0, 0.0, 4.0])))
        .unwrap();
    world.update().unwrap();
    assert!(!passes(&world, &["red"], 57.0));
    world
        .set_locked(leap, true)
        .and_then(|()| world.navigator().set_link_enabled("leap", true))
        .unwrap();
    assert!(passes(&world, &["red"], 57.0) && !passes(&world, &[], 57.0));
}

#[test]
fn a_gate_of_the_level_stays_unlocked_while_its_bounds_is_away() {
    let scene = Scene::new().with_geometry(slab(60.0, 20.0)).with_area(gate("gate", 30.0, "red"));
    let scene = scene.with_bounds(Bounds::everywhere("human").with_agent(human()));
    let artifact = Artifact::from_bytes(&bytes(&scene, "human")).unwrap();
    let mut world = World::new();
    world.navigator().load(&artifact).unwrap();
    assert!(!passes(&world, &[], 57.0) && passes(&world, &["red"], 57.0));
    world.set_locked("gate", false).unwrap();
    assert!(world.navigator().clear("human").unwrap());
    world.navigator().load(&artifact).unwrap();
    assert!(passes(&world, &[], 57.0));
}
