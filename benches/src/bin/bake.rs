//! Prints how fast a bake is beside C++ Recast and `rerecast`, whole and stage by stage.
//!
//! Each side goes from triangles in memory to a mesh that can be queried. The peers get their
//! triangles sorted into tiles for free. An argument sets the number of rounds.

use std::time::{Duration, Instant};

use landmark::{Precision, RecastBuilder, RecastConfig, TimerCategory};
use landmark_common::TriMesh;
use recast_rs_benches::recast::{Layout, Observer, bake_layout};
use recast_rs_benches::timing::{race, threads, time};
use recast_rs_benches::{levels, rerecast};
use recast_test_levels::town;
use waymark::NavMesh;

/// Our timers, each with the names that the oracle gives its part of the C++.
const STAGES: [(TimerCategory, &[&str]); 10] = [
    (TimerCategory::Rasterize, &["rasterize"]),
    (TimerCategory::Solids, &[]),
    (TimerCategory::Filter, &["low obstacles", "ledges", "low ceilings"]),
    (TimerCategory::Compact, &["compact"]),
    (TimerCategory::Erode, &["erode"]),
    (TimerCategory::DistanceField, &["distance field"]),
    (TimerCategory::Regions, &["regions"]),
    (TimerCategory::Contours, &["contours"]),
    (TimerCategory::PolyMesh, &["polygons"]),
    (TimerCategory::DetailMesh, &["detail"]),
];

type StageTimes = [Duration; STAGES.len()];

struct Stopwatch {
    last: Instant,
    times: StageTimes,
}

impl Observer for Stopwatch {
    fn begin_tile(&mut self) {
        self.last = Instant::now();
    }

    fn stage(&mut self, name: &'static str, _: impl FnOnce() -> Vec<u32>) {
        let stage =
            STAGES.iter().position(|(_, names)| names.contains(&name)).expect("a known stage");
        self.times[stage] += std::mem::replace(&mut self.last, Instant::now()).elapsed();
    }
}

struct Row {
    name: &'static str,
    totals: Totals,
    /// The C++, the voxel mesh and the exact one.
    stages: [StageTimes; 3],
}

/// The time of a whole bake, in milliseconds.
struct Totals {
    cpp: f64,
    rerecast: f64,
    compat: f64,
    voxel: f64,
    exact: f64,
    voxel_on_two: f64,
    exact_on_two: f64,
}

/// A column's title, and its ratio.
type Column = (&'static str, fn(&Totals) -> f64);

const COLUMNS: [Column; 6] = [
    ("Ours", |ms| ms.cpp / ms.exact),
    ("Ours, voxel", |ms| ms.cpp / ms.voxel),
    ("Ours, `compat`", |ms| ms.cpp / ms.compat),
    ("`rerecast`", |ms| ms.cpp / ms.rerecast),
    ("Two threads over one", |ms| ms.exact / ms.exact_on_two),
    ("The same, voxel", |ms| ms.voxel / ms.voxel_on_two),
];

fn keep_best(best: &mut StageTimes, times: StageTimes) {
    best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
}

fn measure(name: &'static str, mesh: &TriMesh, tile_size: i32, rounds: usize) -> Row {
    let config = RecastConfig::default().with_tile_size(tile_size);
    let (layout, one, two) = (Layout::new(mesh, &config), threads(1), threads(2));
    let [mut their_stages, mut voxel_stages, mut exact_stages] = [[Duration::MAX; STAGES.len()]; 3];
    let voxels = config.clone().with_precision(Precision::Voxel);
    let recasts = config.clone().with_compat(true);
    let ours = |config: &RecastConfig| {
        let builder = RecastBuilder::new(config.clone());
        let total = time(|| NavMesh::bake(&builder, &mesh.vertices, &mesh.indices).unwrap());
        (total, STAGES.map(|(stage, _)| builder.context().elapsed(stage)))
    };
    let mut cpp = || {
        let mut watch = Stopwatch { last: Instant::now(), times: StageTimes::default() };
        let total = time(|| bake_layout(mesh, &config, &layout, &mut watch).nav_mesh());
        keep_best(&mut their_stages, watch.times);
        total
    };
    let mut peer = || {
        let inputs = rerecast::inputs(mesh, &layout);
        time(|| rerecast::bake(inputs, &layout, &config))
    };
    let on_one_thread = |config: &RecastConfig, best: &mut StageTimes| {
        let (total, stages) = one.install(|| ours(config));
        keep_best(best, stages);
        total
    };
    let mut voxel = || on_one_thread(&voxels, &mut voxel_stages);
    let mut exact = || on_one_thread(&config, &mut exact_stages);
    let mut compat = || one.install(|| ours(&recasts).0);
    let mut voxel_on_two = || two.install(|| ours(&voxels).0);
    let mut exact_on_two = || two.install(|| ours(&config).0);
    let [cpp, rerecast, compat, voxel, exact, voxel_on_two, exact_on_two] = race(
        rounds,
        [
            &mut cpp,
            &mut peer,
            &mut compat,
            &mut voxel,
            &mut exact,
            &mut voxel_on_two,
            &mut exact_on_two,
        ],
    );
    let totals = Totals { cpp, rerecast, compat, voxel, exact, voxel_on_two, exact_on_two };
    let failures = rerecast::bake(rerecast::inputs(mesh, &layout), &layout, &config)
        .iter()
        .filter(|tile| tile.is_none())
        .count();
    if failures > 0 {
        eprintln!(
            "{name}: rerecast stops early, with an error, in {failures} of {} tiles",
            layout.jobs.len()
        );
    }
    Row { name, totals, stages: [their_stages, voxel_stages, exact_stages] }
}

/// The mean and the worst are those of `rows`, without `extra`.
fn print_totals(rows: &[Row], extra: Option<&Row>) {
    println!("| Level | C++, ms | Ours, ms | {} |", COLUMNS.map(|(title, _)| title).join(" | "));
    println!("|---|--:|--:|{}", "--:|".repeat(COLUMNS.len()));
    let print_row = |Row { name, totals, .. }: &Row| {
        let ratios = COLUMNS.map(|(_, ratio)| format!("{:.2}", ratio(totals))).join(" | ");
        println!("| {name} | {:.1} | {:.1} | {ratios} |", totals.cpp, totals.exact);
    };
    let print_summary = |name: &str, summarize: fn(Vec<f64>) -> f64| {
        let cells = COLUMNS.map(|(_, ratio)| {
            format!("{:.2}", summarize(rows.iter().map(|row| ratio(&row.totals)).collect()))
        });
        println!("| {name} | | | {} |", cells.join(" | "));
    };
    rows.iter().for_each(print_row);
    print_summary("Geometric mean", |ratios| {
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64)
    });
    print_summary("Worst level", |ratios| ratios.into_iter().fold(f64::INFINITY, f64::min));
    extra.into_iter().for_each(print_row);
}

fn print_stages(rows: &[Row]) {
    println!(
        "\n| Stage: C++ / voxel / exact, ms | {} |",
        rows.iter().map(|row| row.name).collect::<Vec<_>>().join(" | ")
    );
    println!("|---|{}", "--:|".repeat(rows.len()));
    for (index, (stage, _)) in STAGES.iter().enumerate() {
        let cell = |row: &Row| {
            row.stages.map(|times| format!("{:.1}", times[index].as_secs_f64() * 1e3)).join(" / ")
        };
        println!(
            "| {} | {} |",
            stage.name(),
            rows.iter().map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}

fn main() {
    let rounds =
        std::env::args().nth(1).map_or(7, |rounds| rounds.parse().expect("a number of rounds"));
    let mut rows: Vec<Row> = levels::DEMO_LEVELS
        .iter()
        .map(|name| measure(name, &levels::demo(name), 0, 4 * rounds))
        .collect();
    match levels::data_dir() {
        Some(_) => rows.push(measure("zdm2", &levels::external("zdm2"), 0, 4 * rounds)),
        None => eprintln!("zdm2 and Truck Town are left out: RECAST_DATA is not set"),
    }
    let town = town(320.0, 1);
    rows.extend([measure("town", &town, 0, rounds), measure("town, tiled", &town, 64, rounds)]);
    let extra = levels::data_dir().map(|_| measure("Truck Town", &levels::truck_town(), 0, rounds));
    print_totals(&rows, extra.as_ref());
    rows.extend(extra);
    print_stages(&rows);
}
