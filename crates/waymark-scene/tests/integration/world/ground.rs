//! Speeds, capacities and break costs, by every route: items, scene files, artifacts and saves.

use super::*;

const FIFTH_VERSION: &str = include_str!("../../samples/scene-v5.toml");
/// It was baked from that.
const FIFTH_SCHEMA: &[u8] = include_bytes!("../../samples/human-v5.nav");
/// The progress of the `played` world. Neither sample must ever be written again.
const PROGRESS: &[u8] = include_bytes!("../../samples/progress-v1-ground.bin");

fn sample() -> Scene {
    read(FIFTH_VERSION, &[]).unwrap()
}

fn cost_and_speed(navigator: &Navigator, x: f32) -> [f32; 2] {
    let mesh = navigator.profiles()[0].nav_mesh().clone();
    let (poly, _) =
        waymark::NavMeshQuery::new(&mesh).snap(at(x, 5.0), &QueryFilter::default()).unwrap();
    let area = usize::from(mesh.poly(poly).unwrap().area());
    [mesh.area_costs()[area], mesh.area_speeds()[area]]
}

#[track_caller]
fn assert_shows_the_sample(navigator: &Navigator) {
    let ground = [5.0, 12.0, 42.0].map(|x| cost_and_speed(navigator, x));
    assert_eq!(ground, [[1.0, 1.0], [4.0, 0.5], [1.0, 2.0]]);
    let mesh = navigator.profiles()[0].nav_mesh().clone();
    assert!(mesh.off_mesh_connections().map(|(_, link)| link.capacity).eq([Some(2)]));
    assert!(mesh.breakables().map(|(_, cost)| cost).eq([12.5]));
}

#[test]
fn a_scene_file_holds_them_from_its_fifth_version_on() {
    let scene = sample();
    assert_eq!(
        scene.obstacles,
        [Obstacle::new([30.0, 0.0, -1.0], [31.0, 2.0, 11.0]).with_break_cost(12.5)]
    );
    assert_eq!(
        scene.areas[1],
        Area::new("road", [40.0, -1.0, -1.0], [44.0, 1.0, 11.0]).with_speed(2.0)
    );
    assert_eq!(scene.links, [Link::new("ladder", at(2.0, 1.0), at(2.0, 9.0)).with_capacity(2)]);
    let written = scene.to_toml().unwrap();
    assert!(written.starts_with("version = 5"));
    assert_eq!(read(written, &[]).unwrap(), scene);
    let outer = "[[include]]\nfile = 'inner.toml'\n[[bounds]]\nname = 'all'";
    assert_shows_the_sample(&baked(&read(outer, &[("inner.toml", FIFTH_VERSION)]).unwrap()));
}

#[test]
fn values_that_cannot_work_are_refused_with_their_lines() {
    let mistakes = [
        ("speed = 2", "speed = 0", "0.01 to 100"),
        ("speed = 2", "speed = nan", "0.01 to 100"),
        ("speed = 2", "speed = 2\nblocked = true", "keep one"),
        ("speed = 2", "break_cost = 2", "[[obstacles]]"),
        ("break_cost = 12.5", "break_cost = -1", "break_cost"),
        ("break_cost = 12.5", "break_cost = inf", "break_cost"),
        ("break_cost = 12.5", "speed = 2", "[[areas]]"),
        ("capacity = 2", "capacity = 0", "1 or more"),
        ("capacity = 2", "capacity = 1.5", "1.5"),
    ];
    for (old, new, cause) in mistakes {
        assert_says(read(FIFTH_VERSION.replacen(old, new, 1), &[]), &["main.toml, line", cause]);
    }
}

#[test]
fn an_artifact_keeps_them_and_is_stale_when_one_changes() {
    let (scene, stored) = (sample(), Artifact::from_bytes(FIFTH_SCHEMA).unwrap());
    assert_eq!(stored.to_bytes().unwrap(), FIFTH_SCHEMA);
    let navigator = Navigator::new();
    navigator.load(&stored).unwrap();
    assert_shows_the_sample(&navigator);

    let artifact = Artifact::from_bytes(&bytes(&scene, "human")).unwrap();
    assert_eq!(artifact.freshness(&scene).unwrap(), Freshness::Fresh);
    let edits: [fn(&mut Scene); 6] = [
        |scene| scene.areas[0].speed = 0.6,
        |scene| scene.areas[1].speed = 1.0,
        |scene| scene.links[0].capacity = Some(3),
        |scene| scene.links[0].capacity = None,
        |scene| scene.obstacles[0] = scene.obstacles[0].clone().with_break_cost(1.0),
        |scene| scene.areas[0].name = "bog".into(),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let mut edited = scene.clone();
        edit(&mut edited);
        assert_eq!(artifact.freshness(&edited).unwrap(), Freshness::Stale, "edit {number}");
    }
}

#[test]
fn areas_of_one_cost_and_different_speeds_get_different_ids_until_those_run_out() {
    let mut world = yard(80.0, 10.0);
    let strip = |index: u8| {
        let x = f32::from(index) + 1.0;
        Area::new("strip", [x, -1.0, 0.0], [x + 1.0, 1.0, 10.0]).with_cost(2.0).with_speed(x)
    };
    let first = (0..62).map(|index| world.add(strip(index)).unwrap()).min().unwrap();
    assert_says(world.add(strip(62)), &["62 costs and speeds"]);
    world.remove(first).and(world.add(strip(62))).and(world.update()).unwrap();
    let loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    for x in 2..64_u8 {
        assert_eq!(cost_and_speed(loaded.navigator(), f32::from(x) + 0.5), [2.0, x.into()]);
    }
    let speeds = |world: &World| *world.navigator().profiles()[0].nav_mesh().area_speeds();
    assert_eq!(speeds(&loaded), speeds(&world));
}

/// The sample's floor, with a breakable crate in its level.
fn bare_level() -> World {
    let Scene { geometry, bounds, .. } = sample();
    let level = Scene { geometry, bounds, ..Scene::new() };
    World::from_scene(
        &level.with_obstacle(Obstacle::cylinder(at(50.0, 5.0), 1.0, 1.0).with_break_cost(1.0)),
    )
    .unwrap()
}

/// The crate is broken, the sample's markup has come as items, and an agent stands in the mud.
fn played() -> World {
    let (mut world, Scene { obstacles, areas, links, .. }) = (bare_level(), sample());
    let (gate, _) = world.navigator().profiles()[0].nav_mesh().breakables().next().unwrap();
    world.remove(ItemId::from_bits(gate)).unwrap();
    let items = obstacles.into_iter().map(Item::from).chain(areas.into_iter().map(Item::from));
    items.chain(links.into_iter().map(Item::from)).for_each(|item| _ = world.add(item).unwrap());
    world.update().unwrap();
    world.add_agent("human", at(12.0, 5.0)).unwrap();
    world.step(FRAME).unwrap();
    world
}

#[test]
fn both_kinds_of_save_keep_them() {
    let world = played();
    let progressed = [&world.progress_to_bytes().unwrap()[..], PROGRESS].map(|bytes| {
        let mut loaded = bare_level();
        loaded.load_progress(bytes).map(|()| loaded).unwrap()
    });
    let whole = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    for mut one in progressed.into_iter().chain([whole, world]) {
        assert_shows_the_sample(one.navigator());
        assert!(has_ground(&one, "human", at(50.0, 5.0)));
        one.step(FRAME).unwrap();
        assert!(!one.events().any(|event| matches!(event, WorldEvent::EnteredArea { .. })));
        one.remove(ItemId::from_bits(2)).and(one.step(FRAME)).unwrap();
        assert!(
            one.events()
                .any(|event| matches!(event, WorldEvent::LeftArea { name, .. } if name == "mud"))
        );
    }
    let of_level = World::from_scene(&sample()).unwrap().to_bytes().unwrap();
    assert_shows_the_sample(World::from_bytes(&of_level).unwrap().navigator());
}
