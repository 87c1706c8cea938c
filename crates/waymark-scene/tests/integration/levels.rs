//! What a level file brings into a scene beside its triangles, and how many of those it may bring.

use crate::worlds::*;

const FLOOR: &str = "v 0 0 0\nv 0 0 10\nv 23 0 10\nv 23 0 0\nf 1 2 3 4";
const LINK: &str = "c 8 0 5 15 0 5 0.6 0 5 8\n";

/// A volume across the floor, on x 10..13.
fn volume(area: u8) -> String {
    format!("v 4 {area} -1 3\n10 0 -1\n10 0 11\n13 0 11\n13 0 -1\n")
}

fn read_set(toml: &str, markup: &str) -> Result<Scene> {
    let set = format!("f Meshes/hall.obj\n{markup}");
    let prefab = "[[geometry]]\nfile = 'hall.gset'";
    let files = [("hall.gset", &*set), ("hall.obj", FLOOR), ("prefab.toml", prefab)];
    read(format!("{toml}\n[[bounds]]\nname = 'all'"), &files)
}

fn with_set(markup: &str) -> Scene {
    read_set("[[geometry]]\nfile = 'hall.gset'", markup).unwrap()
}

fn across(scene: &Scene) -> Path {
    path(&baked(scene), at(2.0, 5.0), at(20.0, 5.0))
}

#[test]
fn a_sets_volumes_block_the_paths_that_they_block_in_recast_demo() {
    let (unwalkable, water, road, door, jump) = (0, 1, 2, 3, 5);
    let cases: [(&[u8], PathStatus); 7] = [
        (&[unwalkable], PathStatus::Partial),
        (&[jump], PathStatus::Partial),
        (&[water], PathStatus::Full),
        (&[door], PathStatus::Full),
        // A later volume replaces an earlier one's area, but cannot bring back ground that is gone.
        (&[jump, road], PathStatus::Full),
        (&[road, jump], PathStatus::Partial),
        (&[unwalkable, road], PathStatus::Partial),
    ];
    for (areas, status) in cases {
        let scene = with_set(&areas.iter().map(|&area| volume(area)).collect::<String>());
        assert_eq!(across(&scene).status, status, "{areas:?}");
    }
}

#[test]
fn a_volume_keeps_its_outline_and_its_height() {
    let navigator =
        baked(&with_set("v 3 0 -1 3\n4 0 1\n4 0 9\n12 0 1\nv 3 0 1 3\n15 0 1\n15 0 9\n22 0 1"));
    let ground = [at(6.0, 3.0), at(11.0, 8.0), at(17.0, 3.0)].map(|p| is_on_mesh(&navigator, p));
    assert_eq!(ground, [false, true, true]);
    let dart =
        read_set("[[geometry]]\nfile = 'hall.gset'", "v 4 0 -1 3\n4 0 0\n0 0 0\n0 0 4\n1 0 1");
    assert_says(dart, &["hall.gset", "volume 1", "convex"]);
}

#[test]
fn only_markup_that_changes_the_bake_changes_the_fingerprint() {
    let fingerprint = |markup: &str| with_set(markup).fingerprint("all").unwrap();
    assert_eq!(fingerprint(&volume(1)), fingerprint(""));
    for markup in [volume(0), volume(5), LINK.into()] {
        assert_ne!(fingerprint(&markup), fingerprint(""));
    }
}

#[test]
fn a_sets_links_keep_their_direction_and_their_flags() {
    let scene = with_set(&(volume(0) + LINK));
    assert_eq!(across(&scene).links, ["hall.gset/1000"]);
    assert_eq!(path(&baked(&scene), at(20.0, 5.0), at(2.0, 5.0)).status, PathStatus::Partial);
    for flags in [" 0\n", " 16\n"] {
        let closed = with_set(&(volume(0) + &LINK.replace(" 8\n", flags)));
        assert_eq!(across(&closed).status, PathStatus::Partial);
    }
    let replaced = scene.with_link(Link::new("hall.gset/1000", at(2.0, 2.0), at(4.0, 2.0)));
    assert_eq!(across(&replaced).status, PathStatus::Partial);
}

#[test]
fn markup_is_placed_with_each_copy_and_survives_writing_and_flattening() {
    let toml = "[[geometry]]\nfile = 'hall.gset'
        [[geometry]]\nfile = 'hall.gset'\nscale = 2\ntranslation = [0, 0, 20]
        [[include]]\nfile = 'prefab.toml'\nrotation = 90\ntranslation = [-20, 0, 0]";
    let scene = read_set(toml, &(volume(0) + LINK)).unwrap();
    let navigator = baked(&scene);
    let routes = [
        (at(2.0, 5.0), at(20.0, 5.0), "hall.gset/1000"),
        (at(4.0, 30.0), at(40.0, 30.0), "hall.gset#2/1000"),
        (at(-15.0, -2.0), at(-15.0, -20.0), "prefab/hall.gset/1000"),
    ];
    for (start, goal, link) in routes {
        assert_eq!(path(&navigator, start, goal).links, [link]);
        assert_eq!(path(&navigator, goal, start).status, PathStatus::Partial);
    }
    let written = scene.to_toml().unwrap().replace("[[bounds]]\nname = \"all\"", "");
    assert_eq!(read_set(&written, &(volume(0) + LINK)).unwrap(), scene);
    let flattened = scene.flattened().unwrap();
    assert_eq!((flattened.links.len(), bytes(&flattened, "all")), (3, bytes(&scene, "all")));
}

#[test]
fn a_set_alone_is_a_scene_with_its_markup_its_agent_and_its_bounds() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hall.obj"), FLOOR).unwrap();
    let load = |markup: &str| {
        std::fs::write(folder.path().join("hall.gset"), format!("f hall.obj\n{markup}")).unwrap();
        Scene::from_level(folder.path().join("hall.gset")).unwrap()
    };
    assert_eq!(across(&load(&volume(0))).status, PathStatus::Partial);
    assert_eq!(across(&load(&(volume(0) + LINK))).status, PathStatus::Full);

    let saved = |max_x| format!("s 0.2 0.2 2 0.4 0.9 45 8 20 12 1.3 6 6 1 0 0 0 0 {max_x} 0 10 0");
    let whole = load(&saved(23));
    assert_eq!((whole.bounds[0].agent.radius, whole.bounds[0].extent), (0.4, None));
    let half = baked(&load(&saved(12)));
    assert_eq!([10.0, 14.0].map(|x| is_on_mesh(&half, at(x, 5.0))), [true, false]);
}

#[test]
fn a_level_reads_outside_its_folder_only_if_the_scene_allows_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sets")).unwrap();
    let files = [("sets/a.gset", "f ../hall.obj"), ("hall.obj", FLOOR)];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let both_ways = |toml: &str| {
        std::fs::write(folder.path().join("main.toml"), toml).unwrap();
        [Scene::load(folder.path().join("main.toml")), read(toml, &files)]
    };
    let toml = "[[geometry]]\nfile = 'sets/a.gset'\n";
    for refused in both_ways(toml) {
        assert_says(refused, &["line 1", "../hall.obj", "outside", "allow_outside_files"]);
    }
    for scene in both_ways(&format!("{toml}allow_outside_files = true")) {
        assert!(scene.unwrap().to_toml().unwrap().contains("allow_outside_files = true"));
    }
}

/// Two closed, double-sided rooms of 10 by 3 by 10 that face inwards, on x 0..10 and 20..30.
#[cfg(feature = "gltf")]
fn rooms(keys: &str) -> Scene {
    let level = include_str!("../../../landmark-common/tests/samples/rooms_mirrored.gltf");
    let toml = format!("[[geometry]]\nfile = 'rooms.gltf'\n{keys}\n[[bounds]]\nname = 'all'");
    read(toml, &[("rooms.gltf", level)]).unwrap()
}

#[test]
#[cfg(feature = "gltf")]
fn a_double_sided_face_is_ground_however_the_scene_turns_it() {
    for keys in [
        "",
        "flip = true",
        "scale = [1, -1, 1]\ntranslation = [0, 3, 0]",
        "rotation = [180, 0, 0]\ntranslation = [0, 3, 10]",
    ] {
        let navigator = baked(&rooms(keys));
        for point in [at(5.0, 5.0), at(25.0, 5.0), Vec3::new(5.0, 3.0, 5.0)] {
            assert!(is_on_mesh(&navigator, point), "{keys}: {point}");
        }
    }
}

#[test]
#[cfg(feature = "gltf")]
fn a_double_sided_solid_is_filled_but_the_ground_below_it_is_not() {
    // Turned on their side, one room stands on the floor and the other hovers above it.
    let keys =
        "solid = true\nrotation = [0, 0, 90]\nscale = [0.5, 3, 1]\ntranslation = [19, 0, 10]";
    let navigator = baked(&rooms(keys).with_geometry(geometry(floor(30.0, 30.0))));
    let ground = [0.0, 5.0, 10.0, 15.0].map(|y| is_on_mesh(&navigator, Vec3::new(15.0, y, 15.0)));
    assert_eq!(ground, [false, true, false, true]);
}

/// Each of `depth` scenes includes the next twice, and the last holds the village.
fn doubling(depth: usize, first: &str) -> Result<Scene> {
    let village = std::fs::read(recast_test_levels::mesh_path("village.obj")).unwrap();
    let scene = |level: usize| match level == depth {
        true => "[[geometry]]\nfile = 'village.obj'\n".into(),
        false => format!("[[include]]\nfile = '{}'\n", level + 1).repeat(2),
    };
    Scene::from_toml("0", scene(0) + first, |path| {
        Some(path.parse().map_or_else(|_| village.clone(), |level| scene(level).into()))
    })
}

#[test]
fn more_triangles_than_a_bake_can_hold_are_refused_on_reading() {
    let limit = Bounds::MAX_TRIANGLES.to_string();
    let near = "[[bounds]]\nname = 'near'\nmin = [0, 0, 0]\nmax = [9, 9, 9]";
    assert_says(doubling(14, ""), &["the scene", "triangles", &limit]);
    assert_says(doubling(14, "[[bounds]]\nname = 'all'"), &["\"all\"", "triangles", &limit]);
    assert_says(doubling(14, near), &["\"near\"", "triangles", &limit]);
}

#[test]
fn the_limit_on_triangles_is_for_each_bounds_and_not_for_the_world() {
    let tile = Geometry::new(TriMesh::new(vec![0.0; 3], vec![0; 3 << 20]).unwrap());
    let mut scene = Scene::new();
    for number in 0..40_u8 {
        let x = f32::from(number) * 100.0;
        scene.geometry.push(tile.clone().with_transform(Transform::at(at(x, 0.0))));
        scene.bounds.push(strip(&number.to_string(), x - 50.0, x + 50.0));
    }
    scene.validate().unwrap();
    assert_says(scene.with_bounds(Bounds::everywhere("all")).bake("all"), &["41943040 triangles"]);
}
