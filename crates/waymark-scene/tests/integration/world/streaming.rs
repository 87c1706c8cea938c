//! A level whose bounds come and go under the game's items and agents.

use super::game::level;
use super::*;

#[test]
fn a_bounds_that_is_loaded_under_an_item_has_its_ground_when_that_goes() {
    let (artifact, mut world) = (level().bake("human").unwrap(), World::new());
    let flood = Area::new("flood", [-5.0, -1.0, -5.0], [55.0, 5.0, 55.0]).with_blocked(true);
    let flood = world.add(flood).unwrap();
    world.update().and_then(|()| world.navigator().load(&artifact)).unwrap();
    world.remove(flood).and_then(|()| world.update()).unwrap();
    assert!(has_ground(&world, "human", at(4.0, 4.0)));
}

#[test]
fn a_gate_can_be_locked_again_while_its_bounds_is_away() {
    let mut world = World::from_scene(&level()).unwrap();
    let artifact = world.navigator().artifact("human").unwrap();
    world.set_locked("toll", false).and_then(|()| world.navigator().clear("human")).unwrap();
    world.set_locked("toll", true).and_then(|()| world.navigator().load(&artifact)).unwrap();
    assert!(!has_ground(&world, "human", at(24.0, 35.0)));
}

#[test]
fn agents_of_a_save_go_on_when_their_bounds_is_loaded_after_it() {
    let mut world = World::from_scene(&level()).unwrap();
    let agent = world.add_agent("human", at(4.0, 4.0)).unwrap();
    world.crowd_mut().move_to(agent, at(14.0, 4.0)).unwrap();
    let mut patched = level();
    patched.bounds[0].agent.radius = 0.45;
    for scene in [level(), patched] {
        let mut loaded = World::new();
        loaded.load_progress(&world.progress_to_bytes().unwrap()).unwrap();
        run(&mut loaded, 1);
        // What they wait for is saved too.
        let mut loaded = World::from_bytes(&loaded.to_bytes().unwrap()).unwrap();
        loaded.navigator().load(&scene.bake("human").unwrap()).unwrap();
        run(&mut loaded, 6);
        assert!(position(&loaded, agent).distance(at(14.0, 4.0)) < 0.3);
    }
}

/// The bounds `a` and `b` both have the ground from x = 10 to 50.
fn overlapping() -> Scene {
    let bounds = [strip("a", 0.0, 50.0), strip("b", 10.0, 60.0)];
    let scene = Scene::new().with_geometry(slab(60.0, 20.0));
    bounds.into_iter().fold(scene, |scene, one| scene.with_bounds(one.with_agent(human())))
}

#[test]
fn a_save_keeps_whose_copy_of_shared_ground_shows() {
    let world = World::from_scene(&overlapping()).unwrap();
    let patched = overlapping().with_obstacle(Obstacle::cylinder(at(32.0, 6.0), 2.0, 2.0));
    world.navigator().bake(&patched, "a").into_result().unwrap();
    let loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    assert!([world, loaded].iter().all(|one| !has_ground(one, "a", at(32.0, 6.0))));
}

#[test]
fn a_bounds_that_is_made_again_as_it_was_changes_no_tile() {
    let scene = overlapping().with_obstacle(Obstacle::cylinder(at(32.0, 6.0), 2.0, 2.0));
    let mut world = World::from_scene(&scene).unwrap();
    let handles = |world: &World| world.navigator().profiles()[0].nav_mesh().handles();
    let (before, bytes) = (handles(&world), self::bytes(&scene, "a"));
    let copies = [(); 2].map(|()| Artifact::from_bytes(&bytes).unwrap());
    world.navigator().load(&copies[0]).unwrap();
    let patched = overlapping().with_obstacle(Obstacle::cylinder(at(32.0, 6.0), 1.0, 2.0));
    world.navigator().bake(&patched, "b").into_result().unwrap();
    world.update().unwrap();
    let latest = handles(&world);
    world.navigator().load(&copies[1]).unwrap();
    assert!(before != latest && handles(&world) == latest);
}
