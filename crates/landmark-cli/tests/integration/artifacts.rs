//! `validate`, and artifacts in the commands that take a mesh.

use serde_json::json;

use crate::bake::SCENE;
use crate::workshop::{Workshop, assert_near, floor};

const ZIPLINE: &str =
    "[[links]]\nid = 'zipline'\nstart = [5, 0, 5]\nend = [55, 0, 5]\nbidirectional = false\n";

fn baked(shop: Workshop, toml: &str) -> Workshop {
    shop.write("scene.toml", toml);
    shop.run("bake scene.toml").succeeds();
    shop
}

fn two_islands(more: &str) -> Workshop {
    let level = floor(10.0, 10.0).floor([50.0, 0.0], [60.0, 10.0], 0.0);
    baked(Workshop::with(level), &format!("{SCENE}{more}"))
}

#[test]
fn find_path_info_render_and_convert_take_an_artifact() {
    let shop = two_islands(ZIPLINE);
    std::fs::rename(shop.path("generated/human.nav"), shop.path("mesh")).unwrap();
    let path =
        shop.run("find-path --mesh mesh --start 3,0,5 --end 57,0,5 --json").succeeds().json();
    assert_eq!((&path["links"], &path["length"]), (&json!(["zipline"]), &json!(54.0)));
    shop.run("find-path --mesh mesh --start 57,0,5 --end 3,0,5").exits(3).says(&["one-way"]);

    let info = shop.run("info --mesh mesh --json").succeeds().json();
    assert_eq!((&info["format"], &info["links"]), (&json!("artifact"), &json!(1)));
    shop.run("render --mesh mesh --output a.svg --start 3,0,5 --end 57,0,5")
        .succeeds()
        .says_nothing();
    assert!(shop.text("a.svg").contains("<svg"));
    let converted = shop.run("convert --input mesh --output a.json --json").succeeds().json();
    assert_eq!(converted["area"], info["area"]);
    shop.run("convert --input a.json --output a.postcard").succeeds().says_nothing();
    let path = shop.run("find-path --mesh a.postcard --start 3,0,5 --end 57,0,5 --json");
    assert_eq!(path.succeeds().json()["links"], json!(["zipline"]));
}

#[test]
fn an_artifacts_costs_are_never_dropped_unasked() {
    let mud = "[[areas]]\nname = 'mud'\nmin = [24, -1, 0]\nmax = [36, 1, 6]\ncost = 100";
    let shop = baked(Workshop::with(floor(60.0, 10.0)), &format!("{SCENE}{mud}"));
    let (convert, before) =
        ("convert --input generated/human.nav", shop.read("generated/human.nav"));
    let length = |mesh: &str| {
        let line = format!("find-path --mesh {mesh} --start 20,0,2 --end 40,0,2 --json");
        shop.run(&line).succeeds().json()["length"].clone()
    };
    for output in ["a.postcard", "a.json"] {
        shop.run(&format!("{convert} --output {output}")).succeeds().says_nothing();
        assert_near(&length(output), 12.0 + 2.0 * 4f64.hypot(4.0), 0.7);
    }
    shop.run(&format!("{convert} --output a.bin")).refuses(&["cost 100", "--lossy"]);
    shop.run(&format!("{convert} --output a.bin --lossy")).succeeds().says(&["cost 100"]);
    assert_near(&length("a.bin"), 20.0, 0.01);
    shop.run(&format!("{convert} --output generated/human.nav --lossy")).refuses(&["an input"]);
    assert_eq!(shop.read("generated/human.nav"), before);
}

#[test]
fn every_method_pays_an_artifacts_costs() {
    let mud = "[[areas]]\nname = 'mud'\nmin = [24, -1, 0]\nmax = [36, 1, 6]\ncost = 9";
    let shop = baked(Workshop::with(floor(60.0, 10.0)), &format!("{SCENE}{mud}"));
    for method in ["shortest", "detour", "fast"] {
        let line = "find-path --mesh generated/human.nav --start 20,0,2 --end 40,0,2 --json";
        let path = shop.run(&format!("{line} --method {method}")).succeeds().json();
        assert_near(&path["length"], 12.0 + 2.0 * 4f64.hypot(4.0), 0.7);
    }
}

#[test]
fn the_artifacts_of_one_profile_are_joined() {
    let bounds = |name, from, more| {
        format!(
            "[[bounds]]\nname = '{name}'\nmin = [{from}, -5, 0]\nmax = [99, 5, 10]\noutput = '{name}'\n{more}\n"
        )
    };
    let toml = [SCENE.into(), bounds("east", 60, ""), bounds("rat", 0, "agent = { radius = 0.3 }")];
    let shop = baked(Workshop::with(floor(99.0, 10.0)), &toml.concat());
    let path =
        shop.run("find-path --mesh generated/human.nav east --start 3,0,5 --end 93,0,5 --json");
    assert_near(&path.succeeds().json()["length"], 90.0, 1e-3);
    shop.run("info --mesh east rat").refuses(&["rat", "another agent"]);
    shop.run("info --mesh east level.obj").refuses(&["level.obj", "not an artifact"]);
}

#[test]
fn validate_passes_a_sound_artifact_and_names_what_fails_in_another() {
    let sound = two_islands(ZIPLINE).run("validate generated/human.nav --json").succeeds().json();
    assert_eq!(
        (&sound["ok"], &sound["links"], &sound["samples"]),
        (&json!(true), &json!(1), &json!(1))
    );
    assert_eq!(sound["components"].as_array().unwrap().len(), 1);

    let shop = two_islands(ZIPLINE);
    shop.write("scene.toml", SCENE.to_owned() + &ZIPLINE.replace("55", "40"));
    shop.run("bake scene.toml --skip-validation").succeeds();
    let run = shop.run("validate generated/human.nav");
    assert!(run.stdout.contains("2 components stay disconnected"), "{}", run.stdout);
    run.exits(1).says(&["human.nav: link \"zipline\": its end", "sample \"across\": no full path"]);
}

#[test]
fn a_damaged_artifact_is_refused_everywhere() {
    let shop = two_islands(ZIPLINE);
    let mut bytes = shop.read("generated/human.nav");
    bytes[200] ^= 1;
    shop.write("bad.nav", bytes);
    shop.run("validate bad.nav").refuses(&["bad.nav", "hash"]);
    shop.run("info --mesh bad.nav").refuses(&["bad.nav", "hash"]);
    shop.run("validate none.nav").refuses(&["none.nav"]);
}
