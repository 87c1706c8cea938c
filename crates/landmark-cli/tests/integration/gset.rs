use serde_json::json;

use crate::workshop::{Workshop, assert_near, floor};

const SETTINGS: &str = "s 0.25 0.2 2 0.5 0.9 45 8 20 12 1.3 6.000000 6 1 0 0 -1 0 24 5 10 0\n";
const ACROSS: &str = "find-path --mesh mesh.postcard --start 3,0,5 --end 21,0,5 --json";

fn set(scene: recast_test_levels::Scene, markup: &str, flags: &str) -> Workshop {
    let shop = Workshop::with(scene);
    shop.write("level.gset", format!("f Meshes/level.obj\n{SETTINGS}{markup}"));
    shop.run(&format!("build --input level.gset --output mesh.postcard {flags}")).succeeds();
    shop
}

#[test]
fn its_settings_and_bounds_apply_unless_a_flag_replaces_them() {
    let shop = set(floor(50.0, 10.0), "", "");
    let build =
        |flags| shop.run(&format!("build --input level.gset --output m --json {flags}")).json();
    assert_eq!([&build("")["grid_width"], &build("--cs 0.5")["grid_width"]], [96, 48]);
    // Each side loses the radius, and up to 2 cm more.
    assert_near(&build("")["area"], 22.98 * 8.98, 0.65);
    assert_near(&build("--agent-radius 1")["area"], 21.98 * 7.98, 0.65);
}

#[test]
fn a_one_way_link_is_taken_forwards_and_blamed_backwards() {
    let islands = floor(10.0, 10.0).floor([14.0, 0.0], [24.0, 10.0], 0.0);
    let shop = set(islands, "c 8 0 5 16 0 5 0.6 0 5 8\n", "");
    let found = shop.run(ACROSS).succeeds().json();
    assert_eq!(found["links"], json!([1000]));
    assert_near(&found["length"], 18.0, 0.1);
    let back = shop.run("find-path --mesh mesh.postcard --start 21,0,5 --end 3,0,5");
    back.exits(3).says(&["one-way link"]);
}

#[test]
fn a_volume_of_water_blocks_those_who_do_not_swim() {
    let shop = set(floor(24.0, 10.0), "v 4 1 -1 2\n10 0 -1\n10 0 11\n14 0 11\n14 0 -1\n", "");
    shop.run(ACROSS).succeeds();
    shop.run(&format!("{ACROSS} --exclude-flags 0x2")).exits(3).says(&["--exclude-flags"]);
    shop.run(&format!("{ACROSS} --include-flags 1")).exits(3).says(&["--include-flags"]);
    shop.run(&format!("{ACROSS} --include-flags 3")).succeeds();
}

#[test]
fn no_path_crosses_a_jump_volume_but_its_link_can_be_taken() {
    let jump = "v 4 5 -1 2\n10 0 -1\n10 0 11\n14 0 11\n14 0 -1\n";
    assert_eq!(set(floor(24.0, 10.0), jump, "").run(ACROSS).exits(3).json()["status"], "partial");
    let shop = set(floor(24.0, 10.0), &format!("{jump}c 8 0 5 16 0 5 0.6 0 5 8\n"), "");
    assert_eq!(shop.run(ACROSS).succeeds().json()["links"], json!([1000]));
}

#[test]
fn a_mesh_outside_the_sets_folder_is_read_only_with_the_flag() {
    let shop = Workshop::with(floor(24.0, 10.0));
    std::fs::create_dir(shop.path("sets")).unwrap();
    shop.write("sets/level.gset", "f ../level.obj");
    let build = "build --input sets/level.gset --output mesh.bin";
    shop.run(build).refuses(&["../level.obj", "outside", "--allow-outside-files"]);
    shop.run(&format!("{build} --allow-outside-files")).succeeds();
}

#[test]
fn a_link_in_the_air_gets_a_warning() {
    let shop = set(floor(24.0, 10.0), "c 8 0 5 16 4 5 0.6 1 5 8\n", "");
    shop.run("info --mesh mesh.postcard").succeeds().says(&["warning:", "1 off-mesh link"]);
}

#[test]
fn each_link_ends_up_once_in_merged_shards() {
    let links = "c 3 0 3 9 0 3 0.6 1 5 8\nc 20 0 8 14 0 7 0.6 1 5 8\n";
    let shop = set(floor(24.0, 10.0), links, "--tile-size 32");
    for k in 1..=3 {
        let line =
            format!("build --input level.gset --tile-size 32 --shard {k}/3 --output {k}.bin");
        shop.run(&line).succeeds().says_nothing();
    }
    let merged = shop.run("convert --input 1.bin 2.bin 3.bin --output all.bin --json");
    assert_eq!(merged.says_nothing().json()["links"], 2);
}

#[test]
fn a_link_too_long_for_a_cpp_set_is_left_out_only_on_request() {
    let shop = set(floor(24.0, 10.0), "c 2 0 5 22 0 5 0.6 1 5 8\n", "--tile-size 16");
    let convert = "convert --input mesh.postcard --output mesh.bin";
    shop.run(convert).refuses(&["mesh.bin", "1000"]);
    assert!(!shop.path("mesh.bin").exists());
    shop.run(&format!("{convert} --lossy")).succeeds().says(&["warning:", "1000"]);
    assert_eq!(shop.run("info --mesh mesh.bin --json").json()["links"], 0);
    assert_eq!(shop.run(&format!("{convert} --lossy --json")).json()["links"], 0);
}
