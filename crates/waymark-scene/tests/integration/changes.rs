//! A world that keeps changing: what an edit touches, what outlives it, and what it leaves behind.

use recast_test_levels::Random;

use crate::worlds::*;

/// Hills of 60 by 30, in two bounds that overlap, one above them, and one for a small agent.
fn hills() -> Scene {
    let height = |x: f32, z: f32| 0.6 * (x / 7.0).sin() * (z / 5.0).cos();
    Scene::new()
        .with_geometry(geometry(Shapes::new().terrain([0.0; 2], [60.0, 30.0], 3.0, height)))
        .with_bounds(Bounds::new("west", [0.0, -5.0, 0.0], [35.0, 2.0, 30.0]))
        .with_bounds(Bounds::new("east", [25.0, -5.0, 0.0], [60.0, 20.0, 30.0]))
        .with_bounds(Bounds::new("roofs", [0.0, 2.0, 0.0], [30.0, 20.0, 30.0]))
        .with_bounds(strip("rat", 20.0, 35.0).with_agent(small()))
}

fn remove_any<T>(items: &mut Vec<T>, keep: usize, random: &mut Random) -> Option<T> {
    (items.len() > keep).then(|| items.remove(keep + random.below(items.len() - keep)))
}

fn edit(scene: &mut Scene, random: &mut Random) {
    let spot = Vec3::new(random.range(0.0, 55.0), -1.0, random.range(0.0, 25.0));
    let size = Vec3::new(random.range(0.5, 9.0), random.range(1.0, 5.0), random.range(0.5, 9.0));
    let place = Transform::at(spot).with_yaw(random.range(0.0, 90.0));
    let shape = match random.below(3) {
        0 => Shape::Box { min: Vec3::ZERO, max: size },
        1 => Shape::Cylinder { base: Vec3::ZERO, radius: size.x / 3.0, height: size.y },
        _ => Shape::prism([Vec3::ZERO, at(size.x, 0.0), at(0.0, size.z)], 0.0, size.y),
    };
    let area = Area::of_shape("", shape.clone()).with_transform(place);
    match random.below(11) {
        0 => scene.obstacles.push(Obstacle::from(shape).with_transform(place)),
        1 => scene.areas.push(area.with_blocked(true)),
        2 | 3 => {
            let index = random.below(scene.areas.len() + 1);
            scene.areas.insert(index, area.with_cost(random.below(4) as f32));
        }
        4 | 5 => {
            let house = geometry(Shapes::new().cuboid([0.0; 3], size.into()));
            scene.geometry.push(house.with_transform(place).with_solid(random.chance(0.5)));
        }
        6 => {
            let link = Link::new(random.next_u64().to_string(), spot.with_y(0.0), at(30.0, 3.0));
            scene.links.push(link.with_enabled(random.chance(0.7)));
        }
        7 => drop(remove_any(&mut scene.obstacles, 0, random)),
        8 => drop(remove_any(&mut scene.areas, 0, random)),
        9 => drop(remove_any(&mut scene.links, 0, random)),
        _ => drop(remove_any(&mut scene.geometry, 1, random)),
    }
}

fn meshes(navigator: &Navigator) -> [Vec<String>; 2] {
    [AgentProfile::default(), small()]
        .map(|agent| described(navigator.profile(agent).unwrap().nav_mesh()))
}

#[test]
fn after_any_edits_saves_and_loads_the_mesh_is_that_of_a_fresh_bake() {
    for seed in 0..u64::from(cases(6).cases) {
        let (mut scene, mut random) = (hills(), Random::new(seed));
        let navigator = baked(&scene);
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(1 + seed as usize % 4).build().unwrap();
        for round in 0..10 {
            (0..4).for_each(|_| edit(&mut scene, &mut random));
            let first = random.below(scene.bounds.len());
            for Bounds { name, .. } in scene.bounds[first..].iter().chain(&scene.bounds[..first]) {
                threads.install(|| navigator.bake(&scene, name)).into_result().unwrap();
                if let Some(artifact) = navigator.artifact(name).filter(|_| random.chance(0.2)) {
                    navigator.clear(name).unwrap();
                    navigator
                        .load(&Artifact::from_bytes(&artifact.to_bytes().unwrap()).unwrap())
                        .unwrap();
                }
            }
            assert!(meshes(&navigator) == meshes(&baked(&scene)), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn an_edit_changes_its_own_tile_and_a_bake_without_one_changes_nothing() {
    let plain = scene_of(floor(200.0, 200.0));
    let (min, max) = (Vec3::new(105.0, -1.0, 105.0), Vec3::new(107.0, 2.0, 106.0));
    let edited = [
        plain.clone().with_geometry(geometry(Shapes::new().cuboid(min.into(), max.into()))),
        plain.clone().with_obstacle(Obstacle::new(min, max)),
        plain.clone().with_area(Area::new("mud", min, max).with_cost(3.0)),
    ];
    let navigator = baked(&plain);
    for scene in edited.iter().flat_map(|scene| [scene, &plain]) {
        assert!(matches!(navigator.bake(scene, "all"), BakeOutcome::Baked { changed_tiles: 1 }));
        let before = navigator.profile("all").unwrap();
        assert!(matches!(navigator.bake(scene, "all"), BakeOutcome::Baked { changed_tiles: 0 }));
        assert!(navigator.profile("all").unwrap().nav_mesh().is_same_snapshot(before.nav_mesh()));
    }
}

#[test]
fn the_bounds_of_two_scenes_are_both_there_even_in_one_tile() {
    let named = |name: &str, shapes: Shapes| Scene {
        bounds: vec![Bounds::everywhere(name)],
        ..scene_of(shapes)
    };
    for (x, y) in [(12.0, 0.0), (0.0, 10.0)] {
        let other = named("other", Shapes::new().floor([x, 0.0], [x + 7.0, 10.0], y));
        let navigator = baked(&named("first", floor(10.0, 10.0)));
        navigator.load(&Artifact::from_bytes(&bytes(&other, "other")).unwrap()).unwrap();
        let floors = [at(4.0, 5.0), Vec3::new(x + 4.0, y, 5.0)];
        assert_eq!(floors.map(|point| is_on_mesh(&navigator, point)), [true, true]);
        navigator.clear("first").unwrap();
        assert_eq!(floors.map(|point| is_on_mesh(&navigator, point)), [false, true]);
    }
}

#[test]
fn an_obstacle_stays_with_the_ground_of_its_own_scene() {
    let wall = Obstacle::new([5.0, 0.0, -1.0], [40.0, 2.0, 3.0]);
    let navigator = baked(&scene_of(floor(10.0, 10.0)).with_obstacle(wall));
    let other = Scene { bounds: vec![strip("other", 12.0, 19.0)], ..scene_of(floor(19.0, 10.0)) };
    navigator.bake(&other, "other").into_result().unwrap();
    assert_eq!([7.0, 15.0].map(|x| is_on_mesh(&navigator, at(x, 2.0))), [false, true]);
}

#[test]
fn a_closed_link_stays_closed_until_a_bake_changes_it() {
    let mut scene = three_islands().with_link(Link::new("bridge", at(8.0, 5.0), at(22.0, 5.0)));
    let navigator = baked(&scene);
    let is_open = |bounds: &str| {
        let found = navigator.find_path(at(3.0, 5.0), at(25.0, 5.0), &Request::for_profile(bounds));
        found.unwrap().status == PathStatus::Full
    };
    navigator.set_link_enabled("bridge", false).unwrap();
    let artifact = navigator.artifact("all").unwrap();
    navigator.clear("all").and(navigator.load(&artifact)).unwrap();
    assert!(!is_open("all"));

    scene.bounds.push(Bounds::everywhere("rat").with_agent(small()));
    scene.obstacles.push(Obstacle::cylinder(at(8.0, 2.0), 0.5, 1.0));
    for bounds in ["rat", "all"] {
        navigator.bake(&scene, bounds).into_result().unwrap();
        assert!(!is_open(bounds));
    }
    scene.links[0].end.x += 1.0;
    navigator.bake(&scene, "all").into_result().unwrap();
    assert!(is_open("all"));
}

#[test]
fn a_closed_link_stays_closed_whatever_other_bounds_do_with_its_id() {
    let is_closed = |navigator: &Navigator, z: f32| {
        let mesh = navigator.profiles()[0].nav_mesh().clone();
        let (_, link) = mesh.off_mesh_connections().find(|(_, link)| link.start.z == z).unwrap();
        link.flags.contains(waymark::PolyFlags::DISABLED)
    };
    let bridge = |z: f32| Link::new("bridge", at(8.0, z), at(22.0, z));
    let halves = vec![strip("west", 0.0, 15.0), strip("east", 15.0, 50.0)];
    let mut scene = Scene { bounds: halves, ..three_islands().with_link(bridge(5.0)) };
    let navigator = baked(&scene);
    scene.links[0].cost = 2.0;
    navigator.bake(&scene, "west").into_result().unwrap();
    navigator.set_link_enabled("bridge", false).unwrap();
    let west = navigator.artifact("west").unwrap();
    navigator.clear("west").unwrap();
    assert!(is_closed(&navigator, 5.0));

    let other =
        scene_of(Shapes::new().floor([0.0, 200.0], [30.0, 210.0], 0.0)).with_link(bridge(205.0));
    navigator.bake(&other, "all").into_result().unwrap();
    navigator.clear("east").and(navigator.load(&west)).unwrap();
    assert_eq!([5.0, 205.0].map(|z| is_closed(&navigator, z)), [true, false]);
}

#[test]
fn fresh_ids_names_and_profiles_leave_nothing_behind() {
    let (plain, navigator) = (scene_of(floor(10.0, 10.0)), Navigator::new());
    navigator.bake(&plain, "all").into_result().unwrap();
    let mut corridor = NavCorridor::new(&navigator, at(2.0, 2.0), &Request::default()).unwrap();
    corridor.find_path(at(8.0, 8.0)).unwrap();
    navigator.clear("all").unwrap();
    let mut first_mesh = None;
    for turn in 0..50 {
        let (name, agent) = (format!("bounds {turn}"), small().with_height(1.0 + turn as f32));
        let mut scene =
            Scene { bounds: vec![Bounds::everywhere(&name).with_agent(agent)], ..plain.clone() };
        for id in 0..5 {
            scene.links = vec![Link::new(format!("{turn}/{id}"), at(2.0, 2.0), at(8.0, 8.0))];
            navigator.bake(&scene, &name).into_result().unwrap();
        }
        let profile = navigator.profile(name.as_str()).unwrap();
        let names: Vec<_> = profile.nav_mesh().connection_names().collect();
        assert!(matches!(names[..], [(0 | 1, _)]), "{names:?}");
        navigator.clear(&name).unwrap();
        first_mesh.get_or_insert_with(|| std::sync::Arc::downgrade(&profile));
    }
    assert!(!corridor.is_valid() && first_mesh.unwrap().upgrade().is_none());
    // The corridor has kept its own profile's place.
    navigator.bake(&plain, "all").into_result().unwrap();
    assert_near(corridor.distance_to_goal().unwrap(), 72f32.sqrt(), 0.01);
}

#[test]
fn bakes_that_share_one_pool_of_threads_all_end() {
    use rayon::prelude::*;

    let strips =
        (0..24u8).map(|at| strip(&at.to_string(), f32::from(at) * 5.0, f32::from(at + 1) * 5.0));
    let scene = Scene { bounds: strips.collect(), ..scene_of(floor(120.0, 90.0)) };
    let (navigator, pool) =
        (Navigator::new(), rayon::ThreadPoolBuilder::new().num_threads(4).build());
    let bake = |bounds: &Bounds| navigator.bake(&scene, &bounds.name).into_result().unwrap();
    assert!(pool.unwrap().install(|| scene.bounds.par_iter().with_max_len(1).all(bake)));
    assert_near(path(&navigator, at(2.0, 45.0), at(118.0, 45.0)).length, 116.0, 0.01);
}

#[test]
fn an_edit_to_a_scenes_fields_is_seen_after_any_check() {
    let mut scene = scene_of(floor(20.0, 20.0)).with_include(Include::new("hut", Scene::new()));
    let before = scene.fingerprint("all").unwrap();
    let hut = std::sync::Arc::make_mut(&mut scene.includes[0].scene);
    hut.obstacles.push(Obstacle::cylinder(at(5.0, 5.0), 1.0, 1.0));
    assert_ne!(scene.fingerprint("all").unwrap(), before);
    scene.geometry[0].scale.x = 0.0;
    assert_says(scene.validate(), &["scale"]);
}
