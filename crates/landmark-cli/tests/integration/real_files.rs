//! Files made by others. `RECAST_DATA` names the folder that holds them.

use std::path::PathBuf;

use crate::workshop::{Run, Workshop};

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RECAST_DATA").expect("set RECAST_DATA")).join(name)
}

fn build(shop: &Workshop, level: &str, flags: &str) -> Run {
    let mut command = shop.command(&format!("build --json --output mesh.bin {flags} --input"));
    Run::of(command.arg(data(&format!("levels/{level}")))).succeeds()
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn compat_gives_the_counts_of_recast() {
    let cases = [
        ("nav_test.obj", "", [1, 155, 349, 812, 561]),
        ("nav_test.obj", "--tile-size 32", [66, 272, 819, 1215, 710]),
        ("dungeon.obj", "", [1, 118, 223, 513, 291]),
        ("dungeon.obj", "--tile-size 32", [41, 143, 398, 621, 344]),
        ("undulating.obj", "", [1, 216, 374, 2805, 3198]),
        ("undulating.obj", "--tile-size 32", [121, 357, 884, 3168, 3080]),
        ("zdm2.obj", "--scale 0.125", [1, 274, 629, 1307, 806]),
    ];
    for (level, flags, counts) in cases {
        let json = build(&Workshop::new(), level, &format!("--compat {flags}")).json();
        let keys = ["tiles", "polygons", "vertices", "detail_vertices", "detail_triangles"];
        assert_eq!(keys.map(|key| &json[key]), counts, "{level} {flags}");
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn every_level_bakes_without_a_warning() {
    const SMALL_AGENT: &str = "--agent-radius 0.15 --agent-height 1 --cs 0.05 --ch 0.05";
    let cases = [
        ("nav_test.gset", ""),
        ("dungeon.obj", ""),
        ("undulating.obj", ""),
        ("house.obj", ""),
        ("bridge.obj", ""),
        ("zdm2.obj", "--scale 0.125"),
        ("cloverleaf.obj", "--up z --scale 0.0254"),
        ("town_model.gltf", ""),
        ("proto-level.glb", ""),
        // Its mirrored solids are inside out, and are ground because they are double-sided.
        ("bridges.glb", ""),
        ("tower-big.glb", SMALL_AGENT),
    ];
    for (level, flags) in cases {
        let run = build(&Workshop::new(), level, flags);
        assert!(!run.stderr.contains("warning"), "{level}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn the_test_paths_of_recast_demo_are_all_full() {
    let shop = Workshop::new();
    build(&shop, "nav_test.obj", "");
    let cases = std::fs::read_to_string(data("queries/nav_mesh_test.txt")).unwrap();
    let pair = |line: &str| line.split_whitespace().take(6).collect::<Vec<_>>().join(",") + "\n";
    shop.write(
        "pairs.csv",
        cases.lines().filter_map(|l| l.strip_prefix("pf ")).map(pair).collect::<String>(),
    );
    let totals = shop.run("find-path --mesh mesh.bin --batch pairs.csv --json").json();
    assert_eq!([&totals["queries"], &totals["full"]], [21, 21]);
}
