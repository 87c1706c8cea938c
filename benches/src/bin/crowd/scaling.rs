//! Ten times the agents on ten times the ground, our side only: the time of a step, and the memory.
//!
//! Memory is the heap bytes that dropping a thing frees, room to spare included. For the crowd that
//! is its agents, routes, hierarchy and working memory, without the mesh. Those who still wait after
//! the timed seconds get their routes first.

use recast_rs_benches::timing::{threads, time};
use waymark::{NavMesh, PolyRef, Vec3};
use waymark_crowd::{AvoidanceMethod, CrowdConfig, MoveState};

use crate::scenes;
use crate::sides::{self, DT, STEPS_PER_SECOND};

pub const NAME: &str = "100000";

const SECONDS: usize = 5;

/// Each number of agents, with the side of its town.
const SIZES: [(usize, f32); 2] = [(10_000, 1_000.0), (100_000, 3_162.0)];

/// Trips anywhere get longer with the town, and routes with them. These do not.
const SHORT_TRIP: f32 = 500.0;

#[derive(Clone, Copy)]
struct Figures {
    mean_ms: f64,
    last_second_ms: f64,
    crowd_mb: f64,
    /// The polygons of all routes, which are part of the crowd.
    routes_mb: f64,
    waiting: usize,
}

pub fn print() {
    let measured = SIZES.map(|(agents, side)| {
        let mesh = scenes::bake(&recast_test_levels::town(side, 1), 64);
        let figures = [f32::INFINITY, SHORT_TRIP]
            .map(|longest| measure(&mesh, &scenes::random_trips(&mesh, agents, longest)));
        (figures, megabytes_of(mesh))
    });
    println!(
        "| Trips | Agents | Mean step, ms | Last second | Crowd, MB | Of which routes | With the mesh | Waiting |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (kind, trips) in ["anywhere".into(), format!("up to {SHORT_TRIP} m")].iter().enumerate() {
        let rows = measured.map(|(figures, mesh_mb)| {
            let Figures { mean_ms, last_second_ms, crowd_mb, routes_mb, .. } = figures[kind];
            [mean_ms, last_second_ms, crowd_mb, routes_mb, crowd_mb + mesh_mb]
        });
        let cells = |row: [f64; 5]| row.map(|number| format!("{number:.2}")).join(" | ");
        for ((agents, _), (row, (figures, _))) in SIZES.iter().zip(rows.into_iter().zip(measured)) {
            println!("| {trips} | {agents} | {} | {} |", cells(row), figures[kind].waiting);
        }
        println!("| | ratio | {} | |", cells(std::array::from_fn(|at| rows[1][at] / rows[0][at])));
    }
}

fn measure(mesh: &NavMesh, trips: &[[(PolyRef, Vec3); 2]]) -> Figures {
    let (mut crowd, pool) =
        (sides::our_crowd(mesh, trips, AvoidanceMethod::Sampling).0, threads(2));
    let mut step = || pool.install(|| crowd.update(DT).expect("the step is valid"));
    let seconds = [(); SECONDS].map(|()| time(|| (0..STEPS_PER_SECOND).for_each(|_| step())));
    let step_ms = seconds.map(|second| second.as_secs_f64() * 1e3 / STEPS_PER_SECOND as f64);
    let waiting =
        crowd.agents().filter(|agent| agent.move_state() == MoveState::WaitingForPath).count();
    crowd.set_config(CrowdConfig::default().with_plan_budget(usize::MAX)).expect("it is valid");
    pool.install(|| crowd.update(0.0).expect("the step is valid"));
    let polygons: usize = crowd.agents().map(|agent| agent.corridor().path().len()).sum();
    Figures {
        mean_ms: step_ms.iter().sum::<f64>() / SECONDS as f64,
        last_second_ms: step_ms[SECONDS - 1],
        routes_mb: (polygons * size_of::<PolyRef>()) as f64 / 1e6,
        waiting,
        crowd_mb: megabytes_of(crowd),
    }
}

fn megabytes_of<T>(value: T) -> f64 {
    -allocation_counter::measure(|| drop(value)).bytes_current as f64 / 1e6
}
