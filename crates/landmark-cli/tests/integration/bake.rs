//! `bake`.

use std::fs;

use crate::workshop::{Workshop, floor};

pub(crate) const SCENE: &str = r#"
[[geometry]]
file = "level.obj"

[[bounds]]
name = "human"
min = [0, -5, 0]
max = [60, 20, 10]
output = "generated/human.nav"
samples = [{ name = "across", start = [3, 0, 5], end = [57, 0, 5] }]
"#;
const NAV: &str = "generated/human.nav";

/// A floor 60 by 10 as `level.obj`, and [`SCENE`] with `more` as `scene.toml`.
fn shop(more: &str) -> Workshop {
    let shop = Workshop::with(floor(60.0, 10.0));
    shop.write("scene.toml", format!("{SCENE}{more}"));
    shop
}

fn statuses(shop: &Workshop, line: &str) -> Vec<String> {
    let report = shop.run(&format!("{line} --json")).succeeds().json();
    let rows = report["artifacts"].as_array().unwrap();
    rows.iter().map(|row| row["status"].as_str().unwrap().into()).collect()
}

fn obstacle(x: u8) -> String {
    format!("[[obstacles]]\nmin = [{x}, 0, 1]\nmax = [{x}.5, 3, 2]\n")
}

#[test]
fn what_is_fresh_is_skipped_and_a_distant_edit_leaves_it_so() {
    let shop = shop("");
    assert_eq!(statuses(&shop, "bake scene.toml"), ["baked"]);
    let first = shop.read(NAV);
    shop.write("scene.toml", SCENE.to_owned() + &obstacle(200));
    assert_eq!(statuses(&shop, "bake scene.toml"), ["fresh"]);
    assert_eq!(statuses(&shop, "bake scene.toml --force --threads 1"), ["baked"]);
    assert_eq!(shop.read(NAV), first);

    shop.write("scene.toml", SCENE.to_owned() + &obstacle(20));
    assert_eq!(statuses(&shop, "bake scene.toml"), ["baked"]);
    assert_ne!(shop.read(NAV), first);
    shop.run("bake scene.toml --check").succeeds().says_nothing();
}

#[test]
fn a_folder_is_searched_and_prefabs_and_other_toml_are_passed_over() {
    let shop = shop("[[include]]\nfile = 'prefab.toml'");
    shop.write("prefab.toml", "[[geometry]]\nfile = 'level.obj'");
    shop.write("Cargo.toml", "[package]\ninclude = ['src']");
    fs::create_dir(shop.path("more")).unwrap();
    shop.write("more/other.TOML", SCENE.replace("level.obj", "../level.obj"));
    assert_eq!(statuses(&shop, "bake . scene.toml"), ["baked", "baked"]);
    assert!(shop.path("more").join(NAV).is_file() && shop.path(NAV).is_file());
    shop.run("bake prefab.toml").refuses(&["prefab.toml", "[[bounds]]"]);
    shop.run("bake generated").refuses(&["nothing to bake"]);
}

/// The hash is at 44, and covers all else.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let hash = blake3::Hasher::new().update(&bytes[..44]).update(&bytes[76..]).finalize();
    bytes[44..76].copy_from_slice(hash.as_bytes());
    bytes
}

#[test]
fn check_names_the_artifact_and_the_reason_and_never_writes() {
    let shop = shop(&obstacle(20));
    shop.run("bake scene.toml --check").exits(1).says(&["human.nav: missing"]);
    assert!(!shop.path("generated").exists());
    shop.run("bake scene.toml").succeeds();
    let stale = shop.read(NAV);
    shop.write("scene.toml", SCENE);
    shop.run("bake scene.toml").succeeds();
    let fresh = shop.read(NAV);

    let cases = [
        ("malformed", fresh[..fresh.len() - 1].to_vec()),
        ("from another generator", resealed([&fresh[..8], &[0; 4], &fresh[12..]].concat())),
        ("different from a fresh bake", resealed([&fresh[..44], &stale[44..]].concat())),
        ("stale", stale),
    ];
    for (reason, bytes) in cases {
        shop.write(NAV, &bytes);
        shop.run("bake scene.toml --check").exits(1).says(&[&format!("human.nav: {reason}")]);
        assert_eq!(shop.read(NAV), bytes);
        let force = if reason.starts_with("different") { "--force" } else { "" };
        shop.run(&format!("bake scene.toml {force}")).succeeds();
        assert_eq!(shop.read(NAV), fresh);
    }
}

#[test]
fn an_artifact_is_stale_when_an_area_is_renamed() {
    let mud = "[[areas]]\nname = 'mud'\nmin = [9, -1, 0]\nmax = [12, 1, 9]\ncost = 3";
    let shop = shop(mud);
    shop.run("bake scene.toml").succeeds();
    shop.write("scene.toml", format!("{SCENE}{}", mud.replace("mud", "bog")));
    shop.run("bake scene.toml --check").exits(1).says(&["human.nav: stale"]);
    shop.run("bake scene.toml").succeeds();
    shop.run("bake scene.toml --check").succeeds();
}

#[test]
fn a_mistake_in_any_scene_is_refused_before_anything_is_written() {
    let second = |old: &str, new: &str| SCENE.replace("human.nav", "b.nav").replace(old, new);
    let cases: [(String, &[&str]); 9] = [
        (SCENE.into(), &["human.nav", "clashes"]),
        (second("b.nav", "human.nav/b.nav"), &["clashes"]),
        (second("generated/b.nav", "../b.nav"), &["outside"]),
        (second("generated/b.nav", "level.obj"), &["also an input"]),
        (second("generated/b.nav", "level.obj/b.nav"), &["not a folder"]),
        (second("output", "#"), &["add output"]),
        (second("samples", "sample"), &["z.toml, line 10", "`sample`"]),
        (second("60, 20, 10", "60000, 20, 10000"), &["budget"]),
        (
            second("20, 10]", "30000, 10]")
                + "[[geometry]]\nfile = 'level.obj'\ntranslation = [0, 20000, 0]",
            &["z.toml", "20000"],
        ),
    ];
    for (toml, parts) in cases {
        let shop = shop("");
        shop.write("z.toml", toml);
        shop.run("bake scene.toml z.toml").refuses(parts);
        assert_eq!(shop.file_count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn an_output_cannot_leave_the_folder_through_a_link() {
    let (shop, outside) = (shop(""), Workshop::new());
    std::os::unix::fs::symlink(outside.path(""), shop.path("generated")).unwrap();
    shop.run("bake scene.toml").refuses(&["outside"]);
    assert_eq!(outside.file_count(), 0);
}

#[test]
fn empty_bounds_and_stray_links_are_warned_of() {
    let air = "[[bounds]]\nname = 'air'\nmin = [90, 0, 0]\nmax = [99, 9, 9]\noutput = 'air.nav'\n";
    let shop = shop(&format!("{air}[[links]]\nid = 'lost'\nstart = [0, 50, 0]\nend = [9, 50, 0]"));
    shop.run("bake scene.toml").succeeds().says(&["\"air\" is empty: no geometry", "\"lost\""]);
    assert_eq!(shop.run("info --mesh air.nav --json").succeeds().json()["polygons"], 0);
    shop.run("find-path --mesh air.nav --start 91,0,1 --end 92,0,2").exits(3);
    shop.run("validate air.nav generated/human.nav").succeeds().says(&["air.nav has no polygons"]);
    shop.run("validate air.nav").exits(1).says(&["error: air.nav has no polygons"]);
}

#[test]
fn a_bake_that_finds_no_ground_fails_with_the_cause_and_keeps_the_artifact() {
    let shop = Workshop::with(floor(20.0, 20.0));
    let scene = "[[bounds]]\nname = 'a'\noutput = 'a.nav'\n[[geometry]]\nfile = 'level.obj'\n";
    shop.write("scene.toml", scene);
    shop.run("bake scene.toml").succeeds();
    let good = shop.read("a.nav");
    shop.write("scene.toml", format!("{scene}flip = true"));
    for flags in ["", "--force", "--skip-validation"] {
        shop.run(&format!("bake scene.toml {flags}")).refuses(&["a.nav keeps", "down"]);
        assert_eq!(shop.read("a.nav"), good);
    }
    shop.run("bake scene.toml --check").exits(1).says(&["is empty", "down"]);
    fs::remove_file(shop.path("a.nav")).unwrap();
    shop.run("bake scene.toml").refuses(&["is empty", "down"]);
}

#[test]
fn a_sample_without_a_route_and_a_link_off_the_mesh_fail_the_bake_and_the_check() {
    let wall = "[[obstacles]]\nmin = [30, 0, -1]\nmax = [31, 3, 11]";
    let link = "[[links]]\nid = 'leap'\nstart = [5, 0, 5]\nend = [5, 0, 13]";
    for (more, name) in [(wall, "sample \"across\""), (link, "link \"leap\"")] {
        let shop = shop("");
        shop.run("bake scene.toml").succeeds();
        let good = shop.read(NAV);
        shop.write("scene.toml", format!("{SCENE}{more}"));
        shop.run("bake scene.toml").refuses(&["scene.toml", name]);
        assert_eq!(shop.read(NAV), good);

        shop.run("bake scene.toml --skip-validation").succeeds().says(&["warning", name]);
        shop.run("bake scene.toml").refuses(&[name]);
        let check = shop.run("bake scene.toml --check --json").exits(1).says(&[name]).json();
        assert_eq!((&check["fresh"], check["failures"].as_array().unwrap().len()), (&1.into(), 1));
    }
}

#[test]
fn a_sample_may_lead_into_the_next_scene_but_not_into_another_level() {
    let shop = shop("");
    shop.write("scene.toml", SCENE.replace("max = [60,", "max = [30,"));
    let east = SCENE.replace("human", "east").replace("samples", "#");
    shop.write("east.toml", east.replace("min = [0,", "min = [30,"));
    shop.run("bake scene.toml").refuses(&["sample \"across\""]);
    shop.run("bake .").succeeds().says_nothing();
    shop.write("east.toml", east);
    shop.run("bake .").refuses(&["sample \"across\""]);
}

#[test]
fn advice_is_in_the_keys_of_a_scene() {
    let shop = shop("");
    shop.write("scene.toml", SCENE.replace("samples", "agent = { max_climb = 2.5 }\nsamples"));
    let run = shop.run("bake scene.toml").succeeds().says(&["max_climb", "above height"]);
    assert!(!run.stderr.contains("walkable_"), "{}", run.stderr);
}

#[test]
fn the_precision_flag_stands_for_the_key_of_every_bounds() {
    let shop = Workshop::with(crate::workshop::floor(20.0, 20.0));
    let scene = "[[geometry]]\nfile = 'level.obj'\n[[bounds]]\nname = 'all'\noutput = 'all.nav'\n";
    shop.write("scene.toml", scene);
    shop.run("bake scene.toml --precision voxel").succeeds();
    shop.run("bake scene.toml --check").exits(1);
    shop.write("scene.toml", format!("{scene}agent = {{ precision = 'voxel' }}"));
    shop.run("bake scene.toml --check").succeeds();
}

#[test]
fn a_platform_is_baked_checked_and_drawn() {
    let lift = |foot| {
        format!(
            "[[platforms]]\nname = 'raft'\ntranslation = [10, 0, 30]\n\
             geometry = [{{ file = 'level.obj', scale = [0.2, 1, 0.5] }}]\n\
             docks = [{{ translation = [10, 0, 10], on_deck = [6, 0, 0.5], on_ground = [16, 0, {foot}] }}]\n"
        )
    };
    shop(&lift(14.0))
        .run("bake scene.toml")
        .refuses(&["platform \"raft\"", "dock 0 reaches no ground"]);
    let shop = shop(&lift(9.5));
    shop.run("bake scene.toml").succeeds();
    assert_eq!(shop.run(&format!("validate {NAV} --json")).succeeds().json()["platforms"], 1);
    shop.run(&format!("render --mesh {NAV} --output p.svg")).succeeds();
    assert!(shop.text("p.svg").contains(">raft</text>"));
    shop.run(&format!("render --mesh {NAV} --output p.obj")).succeeds();
    let overlay = landmark_common::TriMesh::from_obj(shop.path("p.obj")).unwrap();
    // The deck is 5 deep, and its mesh ends a radius before that.
    assert!((overlay.calculate_bounds().1.z - 34.4).abs() < 0.05);
    shop.run(&format!("convert --input {NAV} --output m.json"))
        .succeeds()
        .says(&["warning:", "platforms"]);
}
