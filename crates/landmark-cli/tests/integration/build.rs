use landmark::{Partition, Precision, RecastBuilder, RecastConfig};
use recast_test_levels::{TriMesh, mesh_path};
use waymark::NavMesh;

use crate::workshop::{Run, Workshop, assert_near, floor};

#[test]
fn the_village_has_the_counts_that_recast_gives() {
    let json = Workshop::with_file("village.obj")
        .build("--compat --json --threads 3")
        .says_nothing()
        .json();
    let counts =
        ["triangles", "tiles", "grid_width", "grid_height", "polygons", "vertices", "threads"];
    assert_eq!(counts.map(|key| json[key].as_u64().unwrap()), [9260, 1, 333, 200, 255, 473, 3]);
    let stages = json["stage_ms"].as_object().unwrap();
    assert!(json["bake_ms"].is_f64() && stages.len() > 5 && stages.values().all(|ms| ms.is_f64()));
}

#[test]
fn a_flat_floor_has_no_detail_beyond_its_corners() {
    let json = Workshop::with(floor(9.0, 9.0)).build("--json").json();
    let counts = ["polygons", "vertices", "detail_vertices", "detail_triangles"];
    assert_eq!(counts.map(|key| json[key].as_u64().unwrap()), [1, 4, 4, 2]);
}

#[test]
fn the_summary_gives_area_polygons_islands_and_time() {
    let run = Workshop::with(floor(9.0, 9.0).floor([12.0, 0.0], [21.0, 9.0], 0.0))
        .build("")
        .says_nothing();
    for part in ["4 triangles", " ms", "mesh.bin", "2 polygons", "2 islands", "area 121."] {
        assert!(run.stdout.contains(part), "{part} in {}", run.stdout);
    }
}

#[test]
fn each_flag_reaches_its_setting() {
    let default = || RecastConfig::default().with_precision(Precision::Voxel);
    let cases = [
        (
            "--ch 0.1",
            default().with_cell_height(0.1).with_walkable_height(20).with_walkable_climb(9),
        ),
        ("--cs 0.2", default().with_cell_size(0.2).with_walkable_radius(3)),
        ("--walkable-slope-angle 20", default().with_walkable_slope_angle(20.0)),
        ("--walkable-height 20", default().with_walkable_height(20)),
        ("--walkable-climb 2", default().with_walkable_climb(2)),
        ("--walkable-radius 4", default().with_walkable_radius(4)),
        ("--agent-height 3.9", default().with_walkable_height(20)),
        ("--agent-climb 0.3", default().with_walkable_climb(2)),
        ("--agent-radius 1", default().with_walkable_radius(4)),
        ("--max-edge-len 10", default().with_max_edge_len(10)),
        ("--max-simplification-error 0.5", default().with_max_simplification_error(0.5)),
        ("--min-region-area 3000", default().with_min_region_area(3000)),
        ("--merge-region-area 9000", default().with_merge_region_area(9000)),
        ("--max-vertices-per-polygon 3", default().with_max_vertices_per_polygon(3)),
        ("--detail-sample-dist 0", default().with_detail_sample_dist(0.0)),
        ("--detail-sample-max-error 9", default().with_detail_sample_max_error(9.0)),
        ("--partition monotone", default().with_partition(Partition::Monotone)),
        ("--partition layers", default().with_partition(Partition::Layers)),
        ("--tile-size 32", default().with_tile_size(32)),
        ("--tile-size 32 --compat", default().with_tile_size(32).with_compat(true)),
    ];
    let mut level = TriMesh::from_obj(mesh_path("bridge.obj")).unwrap();
    let hillock = |x: f32, z: f32| (x * 0.3).sin() * (z * 0.3).cos() * 2.0;
    level.append(&floor(1.0, 1.0).terrain([0.0, 22.0], [12.0, 34.0], 1.0, hillock).build());
    let shop = Workshop::with_mesh(&level);
    let bake = |config| {
        let mesh = NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices);
        mesh.unwrap().to_binary_bytes().unwrap()
    };
    let plain = bake(default());
    for (flags, config) in cases {
        shop.build(&format!("--precision voxel {flags}")).succeeds();
        assert!(shop.read("mesh.bin") == bake(config), "{flags}");
        assert!(shop.read("mesh.bin") != plain, "{flags} changes nothing in this level");
    }
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    for tiles in ["", "--tile-size 32"] {
        let shop = Workshop::with_file("village.obj");
        let [one, four] = [1, 4].map(|threads| {
            shop.build(&format!("{tiles} --threads {threads}")).succeeds();
            shop.read("mesh.bin")
        });
        assert!(one == four);
    }
}

#[test]
fn a_strip_of_25_km_is_tiled_with_a_note_and_walkable_to_its_end() {
    let shop = Workshop::with(floor(25_000.0, 6.0));
    shop.build("--tile-size 0").refuses(&["level.obj", "8192", "--tile-size", "--max-axis-cells"]);
    shop.build("").succeeds().says(&["note:", "25000 x 6", "--tile-size"]);
    let path =
        shop.run("find-path --mesh mesh.bin --start 3,0,3 --end 24997,0,3 --json").succeeds();
    assert_near(&path.json()["length"], 24_994.0, 0.5);
}

#[test]
fn each_limit_can_be_changed() {
    let shop = Workshop::with(floor(60.0, 60.0));
    assert_eq!(shop.build("--max-cells 40000 --json").says_nothing().json()["tiles"], 1);
    assert_eq!(shop.build("--max-cells 39999 --json").says(&["note:"]).json()["tiles"], 4);
    assert_eq!(shop.build("--max-axis-cells 199 --json").says(&["note:"]).json()["tiles"], 4);
    shop.build("--tile-size 64 --max-level-cells 39999").refuses(&["39999", "--max-level-cells"]);
}

#[test]
fn settings_that_fight_each_other_get_a_warning_in_flags() {
    let run =
        Workshop::with(floor(20.0, 20.0)).build("--compat --walkable-slope-angle 80").succeeds();
    run.says(&["warning:", "--walkable-slope-angle", "--walkable-climb"]);
}

#[test]
fn a_bad_setting_is_named_by_its_flag() {
    let shop = Workshop::with(floor(20.0, 20.0));
    for setting in [
        "--cs 0",
        "--cs -1",
        "--cs NaN",
        "--cs 1e-6",
        "--ch inf",
        "--scale 0",
        "--agent-radius -1",
        "--agent-height 0",
        "--agent-climb NaN",
        "--walkable-radius -1",
        "--walkable-slope-angle 91",
        "--max-vertices-per-polygon 2",
        "--max-vertices-per-polygon 7",
        "--tile-size -4",
    ] {
        shop.build(setting).refuses(&[setting.split(' ').next().unwrap()]);
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let shop = Workshop::with(floor(20.0, 20.0));
    for flags in [
        "--shard 0/4",
        "--shard 5/4",
        "--threads 0",
        "--up x",
        "--precision fine",
        "--compat --precision exact",
        "--agent-radius 1 --walkable-radius 2",
    ] {
        shop.build(flags).exits(2).says(&[flags.split(' ').next().unwrap()]);
    }
    shop.run("build --input level.obj").exits(2).says(&["--output"]);
}

#[test]
fn a_fault_in_the_level_is_given_with_its_file_and_line() {
    let shop = Workshop::new();
    shop.build("").refuses(&["level.obj", "--input"]);
    shop.write("level.obj", "v 0 0 0\nv 0 NaN 9\nv 9 0 0\nf 1 2 3\n");
    shop.build("--json").refuses(&["level.obj: line 2:", "vertex 2"]);
}

#[test]
fn a_node_of_a_gltf_scene_is_baked_alone() {
    let shop = Workshop::new();
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 20.0, 20.0, 0.0, 0.0];
    shop.write("corners.bin", corners.map(f32::to_le_bytes).as_flattened());
    shop.write(
        "level.gltf",
        r#"{"asset":{"version":"2.0"},"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "nodes":[{"name":"a","mesh":0},{"name":"b","mesh":0,"translation":[30,0,0]},
                 {"name":"c","mesh":0,"translation":[60,0,0]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
        "bufferViews":[{"buffer":0,"byteLength":36}],
        "buffers":[{"byteLength":36,"uri":"corners.bin"}]}"#,
    );
    let build = |flags| shop.run(&format!("build --input level.gltf --output m --json {flags}"));
    for (flags, islands) in [("", 3), ("--node b", 1), ("--node a --node c", 2)] {
        assert_eq!(build(flags).succeeds().json()["islands"], islands, "{flags}");
    }
    build("--node d").refuses(&["level.gltf", "a, b, c"]);
}

#[test]
fn advice_names_flags_that_go_with_those_given() {
    let shop = Workshop::with(floor(20.0, 20.0));
    // A slope of 45 degrees rises by 0.6 over two cells.
    let run = shop.build("--compat --agent-climb 0.3").succeeds().says(&["--agent-climb to 0.6,"]);
    assert!(!run.stderr.contains("--walkable-climb"), "{}", run.stderr);
    shop.build("--compat --agent-climb 0.6").succeeds().says_nothing();
    shop.build("--walkable-radius 60").refuses(&["(--walkable-radius)"]);
}

#[test]
fn the_tool_works_on_its_own_thread_where_no_other_can_start() {
    let shop = Workshop::with(floor(40.0, 40.0)).baked("--tile-size 32");
    let mut build = shop.command("build --input level.obj --tile-size 32 --output one.bin --json");
    // No system has room for such a stack.
    let run = Run::of(build.env("RUST_MIN_STACK", (usize::MAX / 2).to_string()));
    assert_eq!(run.succeeds().json()["threads"], 1);
    assert!(shop.read("one.bin") == shop.read("mesh.bin"));
}

#[test]
fn flags_that_only_a_voxel_mesh_uses_get_one_note_if_the_mesh_is_exact() {
    let shop = Workshop::with(floor(20.0, 20.0));
    let flags = "--partition monotone --merge-region-area 9 --max-simplification-error 1 \
                 --detail-sample-dist 3 --detail-sample-max-error 2";
    let names: Vec<_> = flags.split_whitespace().step_by(2).collect();
    let run = shop.build(flags).succeeds().says(&["note:", "--precision voxel"]).says(&names);
    assert_eq!(run.stderr.lines().count(), 1);
    for voxel in ["--precision voxel", "--compat", "--compat --precision voxel"] {
        shop.build(&format!("{voxel} {flags}")).succeeds().says_nothing();
    }
    shop.build("--precision exact").succeeds().says_nothing();
}

#[test]
fn only_a_voxel_mesh_is_warned_of_its_simplification_error() {
    let shop = Workshop::with(floor(20.0, 20.0));
    let flags = "--max-simplification-error 5";
    shop.build(&format!("--precision voxel {flags}")).succeeds().says(&["warning:"]);
    assert!(!shop.build(flags).succeeds().stderr.contains("warning:"));
}

#[test]
fn shards_of_different_precision_are_not_merged() {
    let shop = Workshop::with(floor(40.0, 40.0));
    for (shard, precision) in [(1, "exact"), (2, "voxel")] {
        let flags = format!("--tile-size 32 --shard {shard}/2 --precision {precision}");
        shop.run(&format!("build --input level.obj --output {shard}.bin {flags}")).succeeds();
    }
    shop.run("convert --input 1.bin --input 2.bin --output all.bin").refuses(&["settings"]);
}
