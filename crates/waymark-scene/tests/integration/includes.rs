//! Scenes within scenes.

use crate::worlds::*;

const STONE: &str = "
[[geometry]]
file = 'stone.obj'
[[links]]
id = 'hop'
start = [8, 0, 5]
end = [22, 0, 5]
[[bounds]]
name = 'preview'";
const STONE_OBJ: &str = "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4";

#[test]
fn a_prefab_placed_many_times_is_read_once_and_prefixes_its_links() {
    let place = |x: u8, more| {
        format!("[[include]]\nfile = 'kit/stone.toml'\ntranslation = [{x}, 0, 0]\n{more}\n")
    };
    let toml = [place(0, ""), place(20, "prefix = 'mid'"), place(40, ""), place(60, "")].concat();
    let mut asked = Vec::new();
    let scene = Scene::from_toml("main.toml", toml + "[[bounds]]\nname = 'all'", |path| {
        asked.push(path.to_owned());
        Some(if path.ends_with("toml") { STONE } else { STONE_OBJ }.into())
    });
    assert_eq!(asked, ["kit/stone.toml", "kit/stone.obj"]);
    let navigator = baked(&scene.unwrap());
    let links = path(&navigator, at(3.0, 5.0), at(65.0, 5.0)).links;
    assert_eq!(links, ["stone/hop", "mid/hop", "stone#2/hop"]);
    assert!(!navigator.is_baked("preview"));
}

#[test]
fn nested_transforms_apply_from_the_inside_out_to_everything() {
    let (min, max) = ([0.0, -1.0, 0.0], [4.0, 1.0, 2.0]);
    let inner = Scene::new()
        .with_obstacle(Obstacle::new(min, max))
        .with_area(
            Area::new("pit", min, max)
                .with_blocked(true)
                .with_transform(Transform::at(at(0.0, 6.0))),
        )
        .with_link(Link::new("hop", Vec3::ZERO, Vec3::X));
    let place = |name, scene, to| {
        Include::new(name, scene).with_transform(Transform::at(to).with_yaw(90.0))
    };
    let middle = Scene::new().with_include(place("b", inner, at(5.0, 0.0)));
    let scene = scene_of(floor(30.0, 30.0)).with_include(place("a", middle, at(20.0, 20.0)));

    let link = scene.flattened().unwrap().links.remove(0);
    assert_eq!((&link.id[..], link.start, link.end), ("a/b/hop", at(20.0, 15.0), at(19.0, 15.0)));
    let navigator = baked(&scene);
    let has_mesh = [14.0, 11.0, 8.0].map(|z| is_on_mesh(&navigator, at(18.0, z)));
    assert_eq!(has_mesh, [false, true, false]);
}

#[test]
fn a_cycle_is_an_error_that_names_its_files() {
    let files = [
        ("a/b.toml", "[[include]]\nfile = 'c.toml'"),
        ("a/c.toml", "\n[[include]]\nfile = '../a/b.toml'"),
    ];
    let cycle = read("[[include]]\nfile = 'a/b.toml'", &files);
    assert_says(cycle, &["c.toml, line 2", "cycle", "b.toml -> a", "c.toml -> a"]);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("me.toml"), "[[include]]\nfile = './me.toml'").unwrap();
    assert_says(Scene::load(folder.path().join("me.toml")), &["cycle"]);
}

#[test]
fn includes_that_double_at_every_level_are_refused_before_they_are_expanded() {
    let doubling = |path: &str| {
        let next = path.parse::<u8>().unwrap() + 1;
        Some(format!("[[include]]\nfile = '{next}'\n").repeat(if next > 50 { 0 } else { 2 }).into())
    };
    assert_says(Scene::from_toml("0", doubling("0").unwrap(), doubling), &["items"]);
    let endless = |_: &str| Some("[[include]]\nfile = 'a/b'".into());
    assert_says(Scene::from_toml("b", endless("").unwrap(), endless), &["deep"]);
}
