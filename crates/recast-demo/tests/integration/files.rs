//! What is opened and what is saved.

use landmark_common::Vec3;
use recast_demo::model::{Demo, MeshFormat, Prism, SAMPLES, Source};
use recast_demo::tools::{Shape, Tool};
use waymark_scene::{Navigator, Request, Scene};
use waymark_tilecache::{Obstacle, TileCacheBuilder};

use crate::support::*;

#[test]
fn a_bad_file_is_a_message_and_the_level_stays() {
    let mut demo = on(FLOOR);
    click(&mut demo, Tool::Path, &[[5.0, 10.0], [35.0, 10.0]]);
    let before = world(&demo).mesh.clone();
    let saved = demo.mesh_file(MeshFormat::Detour).unwrap().bytes;
    for bad in [
        file("empty.obj", ""),
        file("short.bin", &saved[..saved.len() / 2]),
        file("header.bin", &saved[..6]),
        file("cache.bin", "TSET and no more"),
        file("mesh.json", "{}"),
        file("level.gset", "f absent.obj"),
        file("typo.toml", "[[geometri]]"),
        file("nothing.toml", ""),
        file("picture.png", *b"\x89PNG\r\n\x1a\n\0\0\0"),
        file("level.gltf", r#"{"asset": 1}"#),
        file("scene.toml", "[[geometry]]\nfile = 'absent.obj'"),
    ] {
        let name = bad.name.clone();
        demo.attempt(|demo| demo.open(&Source::from_files(vec![bad])?));
        let problem = demo.problem.clone().unwrap();
        assert!(problem.contains(&name), "{problem}");
        assert_eq!(problem.contains("together"), problem.contains("absent.obj"), "{problem}");
        assert!(demo.level.name == "floor.obj" && world(&demo).mesh.is_same_snapshot(&before));
        assert_near(length(&demo), 30.0, 0.01);
    }
}

#[test]
fn a_saved_mesh_opens_and_can_be_clicked_on() {
    let original = on(FLOOR);
    for format in [MeshFormat::Detour, MeshFormat::Json, MeshFormat::Postcard] {
        let mut demo = opened(vec![original.mesh_file(format).unwrap()]);
        assert!(demo.pick(Vec3::new(9.0, 5.0, 9.0), Vec3::NEG_Y).is_some() && demo.bake().is_err());
        click(&mut demo, Tool::Path, &[[5.0, 10.0], [35.0, 10.0]]);
        assert_near(length(&demo), 30.0, 0.01);
    }
}

#[test]
fn a_gltf_is_opened_with_the_buffer_that_was_chosen_beside_it() {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 20.0, 20.0, 0.0, 20.0];
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [20, 0, 20]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "data/corners.bin", "byteLength": 36}]}"#;
    let buffer = file("corners.bin", corners.map(f32::to_le_bytes).concat());
    let demo = opened(vec![buffer, file("level.gltf", gltf)]);
    assert!((120.0..200.0).contains(&world(&demo).summary.area));
}

#[test]
fn the_obstacles_of_a_saved_tile_cache_can_be_removed() {
    let level = on(FLOOR).level.triangles;
    let mut cache = TileCacheBuilder::default().build(&level.vertices, &level.indices).unwrap();
    cache.insert_obstacle(Obstacle::cylinder([20.0, -1.0, 10.0], 4.0, 3.0)).unwrap();
    cache.update().unwrap();
    let mut demo = opened(vec![file("cache.json", cache.to_json_bytes().unwrap())]);
    click(&mut demo, Tool::Path, &[[5.0, 10.0], [35.0, 10.0]]);
    assert!(length(&demo).unwrap() > 31.0);
    demo.tools.current = Tool::Obstacles;
    right_click(&mut demo, 20.0, 10.0);
    assert_near(length(&demo), 30.0, 0.01);
}

fn authored() -> Demo {
    let mut demo = on(TWO_FLOORS);
    (demo.tools.obstacle.shape, demo.tools.obstacle.size) =
        (Shape::TurnedBox, Vec3::new(9.0, 2.0, 3.0));
    click(&mut demo, Tool::Obstacles, &[[20.0, 10.0]]);
    click(&mut demo, Tool::Volumes, &[[2.0, 2.0], [4.0, 0.0], [8.0, 4.0], [2.0, 2.0]]);
    click(&mut demo, Tool::Links, &[[38.0, 10.0], [52.0, 10.0]]);
    click(&mut demo, Tool::Path, &[[5.0, 10.0], [55.0, 10.0]]);
    demo
}

#[test]
fn a_saved_scene_bakes_to_the_path_that_the_demo_shows() {
    let demo = authored();
    let saved = &demo.scene_files(None).unwrap()[0];
    let scene = Scene::from_toml(&saved.name, &saved.bytes, |_| Some(TWO_FLOORS.into())).unwrap();
    let navigator = Navigator::from_scene(&scene).unwrap();
    let path = navigator.find_path(at(5.0, 10.0), at(55.0, 10.0), &Request::default()).unwrap();
    assert!(path.links == ["link1"] && path.length > 50.5);
    assert_near(length(&demo), path.length, 0.5);
}

#[test]
fn a_saved_scene_bakes_to_a_file_that_the_demo_opens() {
    let saved = &authored().scene_files(None).unwrap()[0];
    let scene = Scene::from_toml(&saved.name, &saved.bytes, |_| Some(TWO_FLOORS.into())).unwrap();
    assert_eq!(scene.bounds[0].output.as_deref(), Some("floor.nav"));
    let artifact = scene.bake(&scene.bounds[0].name).unwrap();
    let mut demo = opened(vec![file("floor.nav", artifact.to_bytes().unwrap())]);
    click(&mut demo, Tool::Path, &[[5.0, 10.0], [55.0, 10.0]]);
    assert!(length(&demo).unwrap() > 50.5);
}

#[test]
fn saving_a_scene_says_what_it_cannot_hold() {
    let mut demo = authored();
    demo.announce_scene("my scene.toml");
    let exact = "Saved the scene. Run: landmark-cli bake 'my scene.toml'";
    assert_eq!(demo.notice.as_deref(), Some(exact));
    click(&mut demo, Tool::Prune, &[[5.0, 10.0]]);
    demo.announce_scene("floor.toml");
    assert!(demo.notice.is_some_and(|text| text.contains("Pruning")));
}

#[test]
fn a_saved_scene_opens_with_its_shapes_where_they_were() {
    let before = authored();
    let saved = before.scene_files(None).unwrap().remove(0);
    let after = opened(vec![file("floor.obj", TWO_FLOORS), saved]);
    let prisms = |demo: &Demo| {
        [Prism::of_obstacle(&demo.markup.obstacles[0]), demo.markup.volumes[0].prism.clone()]
    };
    for (a, b) in prisms(&before).iter().zip(&prisms(&after)) {
        let is_kept = |p: &Vec3| b.outline.iter().any(|q| (*p - *q).with_y(0.0).length() < 0.01);
        assert!(a.outline.iter().all(is_kept) && (a.max_y - b.max_y).abs() < 0.01, "{a:?} {b:?}");
    }
    assert_eq!(
        (&after.markup.links, &after.markup.kinds),
        (&before.markup.links, &before.markup.kinds)
    );
    assert_eq!(after.markup.volumes[0].area, before.markup.volumes[0].area);
}

#[test]
fn areas_are_saved_again_with_their_keys_and_speeds() {
    let saved = authored().scene_files(None).unwrap().remove(0);
    let area = "\n[[areas]]\nname = 'vault'\nmin = [1, -1, 1]\nmax = [3, 1, 3]\n";
    let more = format!("{area}key = 'brass'{area}speed = 0.5{area}cost = 2");
    let edited = file(&saved.name, [&saved.bytes[..], more.as_bytes()].concat());
    let demo = opened(vec![file("floor.obj", TWO_FLOORS), edited]);
    let again = &demo.scene_files(None).unwrap()[0];
    let scene = Scene::from_toml(&again.name, &again.bytes, |_| Some(TWO_FLOORS.into())).unwrap();
    let vaults = scene.areas.iter().filter(|area| area.name == "vault");
    let kept: Vec<_> = vaults.map(|area| (area.key.as_deref(), area.speed)).collect();
    assert_eq!(kept, [(Some("brass"), 1.0), (None, 0.5), (None, 1.0)]);
}

#[test]
fn a_scene_finds_its_level_from_any_folder() {
    let [home, elsewhere] = ["demo-home", "demo-elsewhere"].map(|name| {
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        folder
    });
    std::fs::write(home.join("floor.obj"), FLOOR).unwrap();
    let sources = [Source::read(&home.join("floor.obj")).unwrap(), Source::sample(SAMPLES[2])];
    for (source, folder) in
        sources.iter().flat_map(|source| [(source, &home), (source, &elsewhere)])
    {
        let mut demo = Demo::default();
        demo.open(source).unwrap();
        let files = demo.scene_files(Some(folder)).unwrap();
        files.iter().for_each(|file| std::fs::write(folder.join(&file.name), &file.bytes).unwrap());
        let scene = Scene::load(folder.join(&files[0].name)).unwrap();
        assert_eq!(scene.geometry[0].mesh(), &demo.level.triangles);
    }
}

#[test]
fn a_sets_jump_volume_and_closed_link_stop_a_path_alone_in_a_scene_and_once_saved() {
    let set =
        "f floor.obj\nv 4 5 -1 3\n18 0 -1\n18 0 41\n22 0 41\n22 0 -1\nc 16 0 10 24 0 10 0.6 1 5 16";
    let files = [
        file("floor.obj", FLOOR),
        file("level.gset", set),
        file("scene.toml", "[[geometry]]\nfile = 'level.gset'"),
    ];
    let saved = opened(files.to_vec()).scene_files(None).unwrap();
    for files in [&files[..2], &files[..], &saved[..]] {
        let mut demo = opened(files.to_vec());
        assert_eq!((demo.markup.volumes.len(), demo.markup.links.len()), (1, 1));
        click(&mut demo, Tool::Path, &[[5.0, 10.0], [35.0, 10.0]]);
        assert_eq!(length(&demo), None);
        click(&mut demo, Tool::Path, &[[5.0, 10.0], [15.0, 10.0]]);
        assert_near(length(&demo), 10.0, 0.01);
    }
}

#[test]
fn a_level_on_the_disk_reads_outside_its_folder_only_if_that_is_allowed() {
    let home = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside");
    std::fs::create_dir_all(home.join("sets")).unwrap();
    std::fs::write(home.join("floor.obj"), FLOOR).unwrap();
    std::fs::write(home.join("sets/a.gset"), "f ../floor.obj").unwrap();
    let (source, mut demo) = (Source::read(&home.join("sets/a.gset")).unwrap(), Demo::default());
    assert!(format!("{:#}", demo.open(&source).unwrap_err()).contains("--allow-outside-files"));
    demo.allow_outside_files = true;
    demo.open(&source).unwrap();
    assert!(demo.command_line().unwrap().ends_with("--allow-outside-files"));
}

#[test]
fn a_double_sided_floor_is_ground_after_a_flip() {
    let rooms = include_str!("../../../landmark-common/tests/samples/rooms_mirrored.gltf");
    let mut demo = opened(vec![file("rooms.gltf", rooms)]);
    demo.settings.import.flip = true;
    demo.bake().unwrap();
    let corners = demo.level.triangles.triangles();
    let upward: f32 = corners.map(|c| landmark_common::geometry::polygon_area_xz(&c)).sum();
    assert_eq!(upward, 4.0 * 100.0);
}
