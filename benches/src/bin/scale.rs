//! Prints how a bake scales: the whole tool beside C++, ten times the area, and peak memory.
//!
//! Memory is read from Linux's `/proc`, in a fresh process for each figure.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use landmark::{Precision, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_rs_benches::recast;
use recast_rs_benches::timing::{race, threads, time};
use recast_test_levels::{to_obj, town};
use waymark::NavMesh;

const ROUNDS: usize = 3;

fn config(tile_size: i32) -> RecastConfig {
    RecastConfig::default().with_tile_size(tile_size)
}

fn bake(mesh: &TriMesh, tile_size: i32, precision: Precision) -> NavMesh {
    let builder = RecastBuilder::new(config(tile_size).with_precision(precision));
    NavMesh::bake(&builder, &mesh.vertices, &mesh.indices).unwrap()
}

fn this_program() -> Command {
    Command::new(std::env::current_exe().unwrap())
}

fn run(command: &mut Command) -> Duration {
    time(|| {
        assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success())
    })
}

fn build_tool() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let build = ["build", "--release", "-p", "landmark-cli", "--target-dir", "target"];
    run(Command::new(env!("CARGO")).args(build).current_dir(&root));
    root.join("target/release/landmark-cli")
}

/// The C++ side gets our OBJ reader, which is much faster than RecastDemo's.
fn whole_process() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target");
    let (tool, level, output) = (build_tool(), folder.join("town.obj"), folder.join("town.bin"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&level, to_obj(&town(1000.0, 1))).unwrap();
    let flags = ["build", "--tile-size", "64", "--threads", "2", "--input"];
    let mut theirs = || run(this_program().arg("cpp-tool").args([&level, &output]));
    let ours = |precision: &str| {
        let mut command = Command::new(&tool);
        command.args(flags).arg(&level).arg("--output").arg(&output);
        run(command.args(["--precision", precision]))
    };
    let [theirs, exact, voxel] =
        race(ROUNDS, [&mut theirs, &mut || ours("exact"), &mut || ours("voxel")]);
    println!("1 km² from file to file: C++ {theirs:.0} ms");
    for (precision, ours) in [("exact", exact), ("voxel", voxel)] {
        println!(
            "  landmark-cli, {precision}, on two threads {ours:.0} ms: {:.2} times",
            theirs / ours
        );
    }
}

fn ten_times_the_area() {
    let ([small, large], pool) =
        ([1000.0, 1000.0 * 10f32.sqrt()].map(|side| town(side, 1)), threads(2));
    let timed = |mesh| pool.install(|| time(|| bake(mesh, 64, Precision::Exact)));
    let [small, large] = race(ROUNDS, [&mut || timed(&small), &mut || timed(&large)]);
    println!("1 km² {small:.0} ms, 10 km² {large:.0} ms: {:.2} times", large / small);
}

fn status_megabytes(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux's /proc");
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

fn peak_memory(side: &str, metres: f32, tile_size: i32) {
    let mesh = town(metres, 1);
    let input = status_megabytes("VmRSS:");
    let (peak, file) = if side == "C++" {
        let baked = recast::bake(&mesh, &config(tile_size));
        (status_megabytes("VmHWM:"), baked.tiles.iter().map(Vec::len).sum())
    } else {
        let precision = if side == "voxel" { Precision::Voxel } else { Precision::Exact };
        let baked = threads(2).install(|| bake(&mesh, tile_size, precision));
        (status_megabytes("VmHWM:"), baked.to_binary_bytes().unwrap().len())
    };
    let file = file as f64 / f64::from(1 << 20);
    println!(
        "{side}, {metres} m, tile size {tile_size}: peak {peak:.1} MB, of which input {input:.1} MB; the file is {file:.1} MB"
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["cpp-tool", level, output] => {
            let baked = recast::bake(&TriMesh::from_obj(level).unwrap(), &config(64));
            std::fs::write(output, baked.tiles.concat()).unwrap();
        }
        ["memory", side, metres, tile_size] => {
            peak_memory(side, metres.parse().unwrap(), tile_size.parse().unwrap())
        }
        _ => {
            for (metres, tile_size) in [("100", "0"), ("320", "0"), ("1000", "64")] {
                for side in ["C++", "exact", "voxel"] {
                    assert!(
                        this_program()
                            .args(["memory", side, metres, tile_size])
                            .status()
                            .unwrap()
                            .success()
                    );
                }
            }
            whole_process();
            ten_times_the_area();
        }
    }
}
