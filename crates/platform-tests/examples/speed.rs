//! Times four jobs on one thread, natively or in Node. `.ci/measure-wasm` runs it.

use std::hint::black_box;

use landmark::{Precision, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use platform_tests::{crowd, journeys, march, waypoints};
use recast_test_levels::town;
use waymark::NavMesh;
use web_time::Instant;

fn main() {
    let level = town(160.0, 1);
    let mesh = bake(&level, Precision::Voxel);
    let journeys = journeys(&mesh, 2000);
    let times = [
        best_of_five(|| bake(&level, Precision::Exact)),
        best_of_five(|| bake(&level, Precision::Voxel)),
        best_of_five(|| waypoints(&mesh, &journeys)),
        best_of_five(|| march(&mut crowd(&mesh, &journeys[..250]), 120)),
    ];
    let row = times.map(|milliseconds| format!("{milliseconds:.1}")).join(" | ");
    #[cfg(target_family = "wasm")]
    wasm_bindgen_test::console_log!("{row}");
    #[cfg(not(target_family = "wasm"))]
    println!("{row}");
}

fn bake(level: &TriMesh, precision: Precision) -> NavMesh {
    let config = RecastConfig::default().with_tile_size(64).with_precision(precision);
    NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap()
}

/// In milliseconds.
fn best_of_five<T>(job: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(time).fold(f64::INFINITY, f64::min)
}
