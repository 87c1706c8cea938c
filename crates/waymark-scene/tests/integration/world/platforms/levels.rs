//! Platforms of the level: in scene files, in artifacts, and while bounds come and go.

use super::*;

const DECK_OBJ: &str = "v -4 0 -2.5\nv -4 0 2.5\nv 4 0 2.5\nv 4 0 -2.5\nf 1 2 3 4";
const QUAY_OBJ: &str = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4";
const HARBOUR: &str = include_str!("../../../samples/harbour.toml");

fn read_harbour(toml: &str) -> Result<Scene> {
    read(toml, &[("deck.obj", DECK_OBJ), ("quay.obj", QUAY_OBJ), ("harbour.toml", HARBOUR)])
}

fn assert_ferries(world: World) {
    let mut harbour = Harbour::around(world);
    let id = harbour.send("west", at(15.0, 10.0), at(60.0, 10.0));
    harbour.assert_all_arrive(&[(id, at(60.0, 10.0))], 25.0);
}

#[test]
fn a_scene_file_has_platforms_and_is_written_back() {
    let scene = read_harbour(HARBOUR).unwrap();
    let [platform] = &scene.platforms[..] else { panic!() };
    assert_eq!((platform.cost, platform.capacity, platform.obstacles.len()), (2.0, Some(12), 1));
    assert_eq!(
        platform.docks,
        [ferry().docks[0], ferry().docks[1].with_tolerance(0.5).with_max_angle(10.0)]
    );
    let written = scene.to_toml().unwrap();
    assert!(written.starts_with("version = 6"));
    assert_eq!(read_harbour(&written).unwrap(), scene);
    assert!(
        Scene { platforms: Vec::new(), ..scene.clone() }
            .to_toml()
            .unwrap()
            .starts_with("version = 1")
    );
    assert_ferries(World::from_scene(&scene).unwrap());
}

#[test]
fn an_include_places_its_platforms_and_their_docks() {
    let include = "[[include]]\nfile = 'harbour.toml'\ntranslation = [100, 5, 0]\nrotation = 90\n";
    let bounds = "[[bounds]]\nname = 'human'\nagent = { radius = 0.4 }\n";
    let scene = read_harbour(&[include, bounds].concat()).unwrap();
    let (mut world, outer) =
        (World::from_scene(&scene).unwrap(), Transform::at([100.0, 5.0, 0.0]).with_yaw(90.0));
    let (ferry, goal) = (world.platform("harbour/ferry").unwrap(), outer.apply(at(60.0, 10.0)));
    let id = world.add_agent("human", outer.apply(at(15.0, 10.0))).unwrap();
    world.crowd_mut().move_to(id, goal).unwrap();
    run(&mut world, 6);
    assert_eq!(world.platform_of(id), Some(ferry));
    world.set_transform(ferry, outer.after(&super::ferry().docks[1].pose)).unwrap();
    run(&mut world, 8);
    assert!(position(&world, id).distance(goal) < 0.1);
    let twice = format!("{include}prefix = 'a'\n{include}prefix = 'a'\n");
    assert_says(read_harbour(&twice), &["platform \"a/ferry\"", "rename"]);
}

#[test]
fn slips_in_a_file_are_refused_with_their_line() {
    for (right, wrong, words) in [
        ("cost = 2", "scale = 2", "unknown key `scale`"),
        ("tolerance = 0.5", "tolerance = -1", "dock 1"),
        ("max_angle = 10", "rotation = [0, 0, 0, 2]", "length 1"),
        ("on_deck = [3.5, 0, 0]", "", "missing key `on_deck`"),
        ("deck.obj", "wreck.obj", "wreck.obj"),
    ] {
        assert_says(read_harbour(&HARBOUR.replace(right, wrong)), &["main.toml, line", words]);
    }
}

#[test]
fn artifacts_hold_them_for_as_long_as_any_is_loaded() {
    let scene = read_harbour(HARBOUR).unwrap();
    let [west, east] =
        ["west", "east"].map(|name| Artifact::from_bytes(&bytes(&scene, name)).unwrap());
    assert_eq!(west.freshness(&scene).unwrap(), Freshness::Fresh);
    let dearer = read_harbour(&HARBOUR.replace("cost = 2", "cost = 3")).unwrap();
    assert_eq!(west.freshness(&dearer).unwrap(), Freshness::Stale);
    let report = validate(&[west.clone(), east.clone()]).unwrap();
    assert_eq!((report.failures, report.platforms, report.components.len()), (Vec::new(), 1, 1));

    let mut world = World::new();
    world.navigator().load(&west).unwrap();
    let (ferry, at_sea) = (world.platform("ferry").unwrap(), Transform::at(at(35.0, 10.0)));
    world.set_transform(ferry, at_sea).unwrap();
    world.navigator().clear("west").unwrap();
    assert_eq!(world.navigator().platforms(), []);
    [&east, &west].into_iter().for_each(|artifact| world.navigator().load(artifact).unwrap());
    assert_eq!(
        Harbour::around(World::from_bytes(&world.to_bytes().unwrap()).unwrap()).pose(ferry),
        at_sea
    );
    assert_ferries(world);
}

#[test]
fn the_sample_of_schema_7_loads() {
    let artifact = Artifact::from_bytes(include_bytes!("../../../samples/harbour-v7.nav")).unwrap();
    assert_eq!(artifact.platforms(), read_harbour(HARBOUR).unwrap().platforms);
}

#[test]
fn a_bake_adds_changes_and_drops_them_and_the_game_can_remove_one() {
    let (scene, mut world) = (read_harbour(HARBOUR).unwrap(), World::new());
    let bake = |world: &World, scene: &Scene| {
        for name in ["west", "east"] {
            assert!(world.navigator().bake(scene, name).into_result().unwrap());
        }
        connects(world, "west", at(5.0, 10.0), at(60.0, 10.0))
    };
    assert!(bake(&world, &scene));
    let (ferry, sailor) =
        (world.platform("ferry").unwrap(), world.add_agent("west", at(22.0, 9.0)).unwrap());
    assert_says(world.add(super::ferry()), &["the level has one too"]);
    let mut walled = scene.clone();
    walled.platforms[0].obstacles = vec![Obstacle::new(at(0.0, -3.0), [1.0, 2.0, 3.0])];
    assert!(!bake(&world, &walled));
    run(&mut world, 1);
    assert_eq!((world.platform_of(sailor), position(&world, sailor)), (Some(ferry), at(22.0, 9.0)));
    assert!(!bake(&world, &Scene { platforms: Vec::new(), ..scene.clone() }));
    assert!(bake(&world, &scene));
    world.remove(ferry).unwrap();
    assert!(!bake(&world, &scene));
    let mut again = World::from_scene(&scene).unwrap();
    again.load_progress(&world.progress_to_bytes().unwrap()).unwrap();
    assert_eq!(again.navigator().platforms(), []);
}

#[test]
fn a_dock_that_reaches_no_ground_fails_validation() {
    let scene = read_harbour(&HARBOUR.replace("[50.5, 0, 10]", "[45, 0, 10]")).unwrap();
    let report = validate(&["west", "east"].map(|name| scene.bake(name).unwrap())).unwrap();
    let [failure] = &report.failures[..] else { panic!("{:?}", report.failures) };
    assert!(
        failure
            .to_string()
            .starts_with("platform \"ferry\": dock 1 reaches no ground at [45, 0, 10]")
    );
    assert_says(World::from_scene(&scene), &["platform \"ferry\"", "dock 1 reaches no ground"]);
}
