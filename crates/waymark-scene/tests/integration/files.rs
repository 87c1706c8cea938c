//! Scene files: as they are saved, typed and written.

use proptest::prelude::*;

use crate::worlds::*;

#[test]
fn the_sample_file_is_the_scene_that_the_same_code_makes() {
    let gatehouse = Scene::new()
        .with_obstacle(Obstacle::new([-1.0, 0.0, -2.0], [1.0, 3.0, 2.0]))
        .with_link(Link::new("ladder", at(-2.5, 0.0), at(2.5, 0.0)));
    let place = Transform::at(at(30.0, 5.0)).with_yaw(30.0);
    let across = Sample::new("across", at(3.0, 5.0), at(57.0, 5.0));
    let zipline = Link::new("zipline", at(5.0, 5.0), at(55.0, 5.0));
    let in_code = Scene::new()
        .with_geometry(Geometry::new(TriMesh::from_obj_str(FLOOR_OBJ).unwrap()))
        .with_include(Include::new("gatehouse", gatehouse).with_transform(place))
        .with_bounds(Bounds::new("human", [0.0, -5.0, 0.0], [60.0, 20.0, 10.0]).with_sample(across))
        .with_obstacle(Obstacle::new([4.0, 0.0, 1.0], [5.0, 3.0, 2.0]))
        .with_area(Area::new("mud", [52.0, -1.0, 0.0], [54.0, 1.0, 4.0]).with_cost(5.0))
        .with_link(zipline.with_bidirectional(false).with_cost(0.5));
    let on_disk = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/scene-v1.toml"));
    assert_eq!(bytes(&on_disk.unwrap(), "human"), bytes(&in_code, "human"));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_artifact() {
    let windows = SAMPLE
        .replace('\n', "\r\n")
        .replace("\"floor.obj\"", r"'.\new\..\floor.obj'")
        .replace("generated/", r"generated\\");
    let utf16 = format!("\u{FEFF}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 3] = [format!("\u{FEFF}{windows}").into(), windows.into(), utf16];
    let clean = read_sample(SAMPLE).unwrap();
    for variant in variants {
        let scene = read_sample(variant).unwrap();
        assert_eq!(scene.bounds[0].output, clean.bounds[0].output);
        assert_eq!(bytes(&scene, "human"), bytes(&clean, "human"));
    }
}

#[test]
fn an_escape_in_a_path_means_what_toml_says() {
    for (written, name) in [
        (r#""caf\u00e9.obj""#, "café.obj"),
        (r#""\U0001F3F0.obj""#, "🏰.obj"),
        (r#""a\"b.obj""#, "a\"b.obj"),
        (r#""a\tb.obj""#, "a\tb.obj"),
        (r"'caf\u00e9.obj'", "caf/u00e9.obj"),
        ("\"\"\"\nlong\\\n  name.obj\"\"\"", "longname.obj"),
        ("'\u{FFFD}.obj'", "\u{FFFD}.obj"),
    ] {
        let scene = read(format!("[[geometry]]\nfile = {written}"), &[(name, FLOOR_OBJ)]).unwrap();
        assert_eq!(read(scene.to_toml().unwrap(), &[(name, FLOOR_OBJ)]).unwrap(), scene);
    }
    let scene = read(r#"bounds = [{ name = "a", output = "caf\u00e9.nav" }]"#, &[]).unwrap();
    assert_eq!(scene.bounds[0].output.as_deref(), Some("café.nav"));
}

#[test]
fn strings_are_left_as_they_are() {
    let id = "id = \"True .5 \u{201C}a\u{201D} \\\" # \u{2013}\"";
    let scene = read_sample(SAMPLE.replace("id = \"zipline\"", id)).unwrap();
    assert_eq!(scene.links[0].id, "True .5 \u{201C}a\u{201D} \" # \u{2013}");
}

#[test]
fn geometry_takes_an_up_axis_a_scale_and_a_rotation_in_three_forms() {
    let level = [("z.obj", "v 0 0 0\nv 100 0 0\nv 0 200 300\nf 1 2 3")];
    for rotation in ["90", "[0, 90.0, 0]", "[0, 0.70710678, 0, 0.70710678]"] {
        let toml = format!(
            "[[geometry]]\nfile = 'z.obj'\nup = 'Z'\nscale = 0.01\nsolid = true\n\
             translation = [10, 0, 0]\nrotation = {rotation}"
        );
        let geometry = read(toml, &level).unwrap().geometry.remove(0);
        let [_, b, c] = geometry.triangles().next().unwrap();
        assert!(geometry.solid && b.abs_diff_eq(at(10.0, -1.0), 1e-6));
        assert!(c.abs_diff_eq(Vec3::new(8.0, 3.0, 0.0), 1e-6));
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let mut scene = read_sample(SAMPLE).unwrap();
    let tilt = Transform {
        rotation: Rotation::Degrees(Vec3::new(0.1, 2.0, 3.0)),
        ..Transform::at(Vec3::ONE)
    };
    scene
        .geometry
        .push(scene.geometry[0].clone().with_scale(Vec3::new(0.1, 1.0, -2.0)).with_solid(true));
    let sample = Sample::new("\"off\"", Vec3::ZERO, Vec3::ONE).with_enabled(false);
    let scene = scene
        .with_bounds(
            Bounds::everywhere("r\\at")
                .with_agent(small())
                .with_sample(sample)
                .with_max_cells(1 << 20),
        )
        .with_area(Area::new("pit", Vec3::ZERO, Vec3::ONE).with_blocked(true).with_transform(tilt))
        .with_link(
            Link::new("it's", Vec3::ZERO, Vec3::ONE).with_enabled(false).with_max_radius(0.4),
        );
    let text = scene.to_toml().unwrap();
    assert_eq!(read_sample(&text).unwrap(), scene);
    assert!(text.contains("scale = [0.1, 1.0, -2.0]") && text.contains("radius = 0.3\n"), "{text}");
    assert_says(three_islands().to_toml(), &["with_file"]);
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_scene_lists_each_file_that_it_read_at_any_depth() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("main.toml", "[[include]]\nfile = 'inner.toml'\n[[include]]\nfile = 'inner.toml'"),
        ("inner.toml", "[[geometry]]\nfile = 'a.gset'\n[[geometry]]\nfile = 'floor.obj'"),
        ("a.gset", "f floor.obj"),
        ("floor.obj", FLOOR_OBJ),
    ];
    let paths = files.map(|(name, _)| folder.path().join(name));
    paths.iter().zip(files).for_each(|(path, (_, text))| std::fs::write(path, text).unwrap());
    let scene = Scene::load(&paths[0]).unwrap();
    assert_eq!(scene.files(), paths);
    assert_eq!(Scene::from_level(&paths[2]).unwrap().files(), &paths[2..]);
    assert_eq!(scene, read(files[0].1, &files).unwrap());
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn a_damaged_file_is_a_valid_scene_or_an_error_that_names_a_file(
        place in 0..SAMPLE.len(),
        cut in 0usize..6,
        text in "(\"|'|\\\\|\u{201C}|\u{2019}|\\PC|\n|nan|1e39|-|\\.|\\[|#|\"\"\"){0,3}",
    ) {
        let damaged = [&SAMPLE[..place], &text, &SAMPLE[SAMPLE.len().min(place + cut)..]].concat();
        match read_sample(damaged) {
            Ok(scene) => prop_assert!(scene.validate().is_ok()),
            Err(error) => prop_assert!(matches!(error, SceneError::InFile { .. }), "{}", error),
        }
    }
}
