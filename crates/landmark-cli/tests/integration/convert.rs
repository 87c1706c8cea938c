use crate::workshop::{Workshop, assert_near, floor};

#[test]
fn info_gives_the_counts_and_sizes_of_a_mesh() {
    let shop = Workshop::with(floor(9.0, 9.0).floor([0.0; 2], [9.0; 2], 10.0)).baked("");
    let info = shop.run("info --mesh mesh.bin --json").says_nothing().json();
    assert_eq!(
        ["tiles", "polygons", "vertices", "links", "islands"].map(|k| &info[k]),
        [1, 2, 8, 0, 2]
    );
    // Each side loses the agent's radius and one cell of ledge.
    assert_near(&info["area"], 2.0 * 7.2 * 7.2, 0.01);
    assert_near(&info["bounds"][0][0], 0.9, 0.01);
    assert_near(&info["bounds"][1][1], 10.2, 0.01);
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
        "c.bin --output c.bin --refs 32",
    ] {
        let info = shop.run(&format!("convert --json --input {step}")).says_nothing().json();
        assert!(!formats.contains(&info["format"]));
        formats.push(info["format"].clone());
    }
    assert!(shop.read("c.bin") == shop.read("mesh.bin"));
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
