use crate::workshop::{Run, Workshop, assert_near, floor};

#[test]
fn info_gives_the_counts_and_sizes_of_a_mesh() {
    let shop = Workshop::with(floor(9.0, 9.0).floor([0.0; 2], [9.0; 2], 10.0)).baked("");
    let info = shop.run("info --mesh mesh.bin --json").says_nothing().json();
    assert_eq!(
        ["tiles", "polygons", "vertices", "links", "islands"].map(|k| &info[k]),
        [1, 2, 8, 0, 2]
    );
    // Each side loses the agent's radius, and up to a centimetre more.
    assert_near(&info["area"], 2.0 * 7.79 * 7.79, 0.32);
    assert_near(&info["bounds"][0][0], 0.605, 0.006);
    assert_near(&info["bounds"][1][1], 10.0, 0.01);
    assert!(info["format"].as_str().unwrap().contains("32"));
    assert!(shop.run("info --mesh mesh.bin").stdout.contains("islands   2"));
}

#[test]
fn a_mesh_comes_back_the_same_through_every_format() {
    let shop = Workshop::with_file("two_storeys.obj").baked("--tile-size 32");
    let mut formats = Vec::new();
    for step in [
        "mesh.bin --output a.json",
        "a.json --output b.postcard",
        "b.postcard --output c.bin --refs 64",
        "c.bin --output d.bin --refs 32",
    ] {
        let info = shop.run(&format!("convert --json --input {step}")).says_nothing().json();
        assert!(!formats.contains(&info["format"]));
        formats.push(info["format"].clone());
    }
    assert!(shop.read("d.bin") == shop.read("mesh.bin"));
}

/// Bakes in `count` processes at once, and merges their files in reverse order.
fn merged_shards(shop: &Workshop, flags: &str, count: usize) -> Vec<u8> {
    let build = |k| format!("build --input level.obj {flags} --shard {k}/{count} --output {k}.bin");
    std::thread::scope(|scope| {
        for k in 1..=count {
            scope.spawn(move || shop.run(&build(k)).succeeds());
        }
    });
    let files: String = (1..=count).rev().map(|k| format!("{k}.bin ")).collect();
    shop.run(&format!("convert --input {files} --output all.bin")).succeeds();
    shop.read("all.bin")
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    for flags in ["--tile-size 48", "--tile-size 48 --compat", "--max-cells 30000"] {
        let shop = Workshop::with_file("village.obj").baked(flags);
        assert!(merged_shards(&shop, flags, 3) == shop.read("mesh.bin"), "{flags}");
        assert!((1..=3).all(|k| shop.read(&format!("{k}.bin")).len() < shop.read("all.bin").len()));
    }
}

#[test]
fn shards_with_nothing_to_do_still_merge() {
    for flags in ["--tile-size 64", ""] {
        let shop = Workshop::with_file("stairs.obj").baked(flags);
        assert!(merged_shards(&shop, flags, 6) == shop.read("mesh.bin"), "{flags}");
    }
}

#[test]
fn an_input_that_does_not_belong_is_named() {
    let shop = Workshop::with_file("stairs.obj").baked("--tile-size 32");
    shop.run("build --input level.obj --tile-size 48 --output other.bin").succeeds();
    shop.run("convert --input mesh.bin other.bin --output all.bin").refuses(&["other.bin"]);
    shop.run("convert --input mesh.bin lost.bin --output all.bin").refuses(&["lost.bin"]);
}

#[test]
fn a_file_that_is_cut_short_or_no_mesh_fails_the_check() {
    let shop = Workshop::with_file("stairs.obj").baked("");
    shop.write("cut.bin", &shop.read("mesh.bin")[..500]);
    shop.run("info --mesh cut.bin").refuses(&["cut.bin", "cut short"]);
    shop.run("info --mesh level.obj").refuses(&["level.obj", "landmark-cli build"]);
}

#[test]
fn a_missing_shard_and_a_stranger_are_refused_by_name() {
    let shop = Workshop::with(floor(60.0, 60.0)).baked("--tile-size 64");
    let shard = |k, flags| {
        let line = format!("build --input level.obj --tile-size 64 --shard {k}/4 --output {k}.bin");
        shop.run(&format!("{line} {flags}")).succeeds();
    };
    [1, 2, 4].into_iter().for_each(|k| shard(k, ""));
    shop.run("convert --input 1.bin 2.bin 4.bin --output all.bin").refuses(&["shard 3 of 4"]);
    shop.run("convert --input 1.bin --output all.bin").refuses(&["shards 2, 3, 4 of 4"]);
    shop.run("info --mesh 1.bin 2.bin 4.bin").refuses(&["shard 3 of 4"]);
    shop.run("info --mesh 1.bin").succeeds().says(&["1 of 4 shards"]);
    shard(3, "--agent-radius 1");
    shop.run("convert --input 3.bin 1.bin 2.bin 4.bin --output all.bin")
        .refuses(&["3.bin", "settings"]);
    assert!(!shop.path("all.bin").exists());

    shard(3, "--threads 1 --max-cells 99999");
    shop.run("convert --input 1.bin 2.bin 4.bin --partial --output most.json").succeeds();
    shop.run("convert --input most.json 3.bin --output all.bin").succeeds();
    assert!(shop.read("all.bin") == shop.read("mesh.bin"));
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let shop = Workshop::with(floor(9.0, 9.0)).baked("");
    for name in ["000.mmap", "0003232.MMTILE", "a.glb", "a.voxels"] {
        shop.run(&format!("convert --input mesh.bin --output {name}")).refuses(&[name, ".bin"]);
        shop.run(&format!("build --input level.obj --output {name}")).refuses(&[name, ".bin"]);
    }
    assert_eq!(shop.file_count(), 2);
}

#[test]
fn a_tile_cache_serves_as_a_mesh_with_its_obstacles() {
    let (shop, level) = (Workshop::new(), floor(30.0, 6.0).build());
    let builder = waymark_tilecache::TileCacheBuilder::default();
    let mut cache = builder.build(&level.vertices, &level.indices).unwrap();
    cache.add_box_obstacle([20.0, 0.0, 0.0], [21.0, 2.0, 6.0]).unwrap();
    for bytes in [cache.to_json_bytes(), cache.to_postcard_bytes()] {
        shop.write("cache", bytes.unwrap());
        shop.run("find-path --mesh cache --start 3,0,3 --end 17,0,3").succeeds();
        shop.run("find-path --mesh cache --start 3,0,3 --end 27,0,3").exits(3);
    }
}

#[test]
fn the_files_of_every_emulator_have_a_path_over_their_link() {
    let shop = Workshop::new();
    for folder in recast_test_levels::mesh_path("../foreign/emulators").read_dir().unwrap() {
        let files =
            ["000.mmap", "0003232.mmtile"].map(|name| folder.as_ref().unwrap().path().join(name));
        Run::of(shop.command("find-path --start 2,0,5 --end 20,0,5 --mesh").args(files)).succeeds();
    }
}
