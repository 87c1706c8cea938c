//! Keys in scene files and in artifacts.

use crate::worlds::*;

const THIRD_VERSION: &str = include_str!("../samples/scene-v3.toml");
/// It was baked from that.
const THIRD_SCHEMA: &[u8] = include_bytes!("../samples/human-v3.nav");

fn sample() -> Scene {
    read(THIRD_VERSION, &[]).unwrap()
}

#[test]
fn the_third_version_of_the_file_is_the_scene_that_the_same_code_makes() {
    let scene = sample();
    let gate = Area::new("gate", [30.0, -1.0, -1.0], [31.0, 2.0, 11.0]).with_key("red");
    let ford = Area::new("ford", [40.0, -1.0, 2.0], [44.0, 1.0, 6.0]).with_cost(4.0);
    assert_eq!(scene.areas, [gate, ford.with_key("waders")]);
    assert_eq!(scene.links, [Link::new("tunnel", at(5.0, 1.0), at(55.0, 1.0)).with_key("blue")]);
    let written = scene.to_toml().unwrap();
    assert!(written.starts_with("version = 3"));
    assert_eq!(read(written, &[]).unwrap(), scene);
}

#[test]
fn a_key_that_cannot_work_is_refused_with_its_line() {
    let mistakes = [
        ("key = \"red\"", "key = \"red\"\nblocked = true", "unblock it"),
        ("\"red\"", "\" \"", "one line of text"),
        ("\"blue\"", "\"blue\\ngreen\"", "one line of text"),
        ("\"blue\"", "[\"blue\", \"green\"]", "string"),
        ("[[areas]]\nname = \"gate\"", "[[obstacles]]", "to make a gate"),
    ];
    for (old, new, cause) in mistakes {
        assert_says(read(THIRD_VERSION.replacen(old, new, 1), &[]), &["main.toml, line", cause]);
    }
    let mut scene = sample();
    scene.areas[0].blocked = true;
    assert_says(scene.validate(), &["area \"gate\"", "unblock it"]);
}

#[test]
fn the_third_schema_keeps_its_keys() {
    let artifact = Artifact::from_bytes(THIRD_SCHEMA).unwrap();
    assert_eq!(artifact.links().collect::<Vec<_>>(), sample().links);
    let bytes = artifact.to_bytes().unwrap();
    assert_eq!(bytes, THIRD_SCHEMA);
    assert!(bytes.windows(9).any(|text| text == b"\x04gate\x03red"));
}

#[test]
fn only_an_artifact_with_a_key_needs_the_third_schema_and_each_key_is_in_its_fingerprint() {
    let mut open = sample();
    open.areas.iter_mut().for_each(|area| area.key = None);
    open.links[0].key = None;
    open.areas.iter_mut().for_each(|area| area.name.clear());
    let artifact = open.bake("human").unwrap();
    assert_eq!(artifact.to_bytes().unwrap()[4], 2);

    let edits: [fn(&mut Scene); 5] = [
        |scene| scene.areas[0].key = Some("red".into()),
        |scene| scene.areas[0].key = Some("green".into()),
        |scene| {
            scene.areas[0] = Area { name: "door".into(), ..scene.areas[0].clone() }.with_key("red");
        },
        |scene| scene.links[0].key = Some("red".into()),
        |scene| scene.links[0] = scene.links[0].clone().with_key("red").with_enabled(false),
    ];
    let mut fingerprints = vec![artifact.fingerprint()];
    for edit in edits {
        let mut scene = open.clone();
        edit(&mut scene);
        let bytes = bytes(&scene, "human");
        let loaded = Artifact::from_bytes(&bytes).unwrap();
        assert_eq!((bytes[4], loaded.links().collect()), (3, scene.links));
        assert!(!fingerprints.contains(&loaded.fingerprint()));
        fingerprints.push(loaded.fingerprint());
    }
}

#[test]
fn an_includes_prefix_goes_before_the_name_of_a_gate_and_not_before_its_key() {
    let prefab = Scene { areas: sample().areas, ..Scene::new() };
    let scene = scene_of(floor(60.0, 10.0)).with_include(Include::new("keep", prefab));
    assert!(bytes(&scene, "all").windows(14).any(|text| text == b"\x09keep/gate\x03red"));
}
