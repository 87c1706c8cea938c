//! 100,000 far agents beside 10,000 near ones, on the same town, our side only.
//!
//! All get their goals at once. The first seconds are timed with their planning. Then all who wait get their
//! routes, and walking is timed: by itself, and while an obstacle moves to another tile before every step.

use std::time::Duration;

use recast_rs_benches::timing::{threads, time};
use waymark::{NavMesh, PolyRef, Vec3};
use waymark_crowd::{AvoidanceMethod, Crowd, CrowdConfig};

use crate::sides::{self, DT, STEPS_PER_SECOND};
use crate::{scenes, speed};

pub const NAME: &str = "far";

const NEAR_AGENTS: usize = 10_000;
const FAR_AGENTS: usize = 100_000;
const SECONDS: usize = 3;
const ROUNDS: usize = 3;

const PHASES: [&str; 3] = ["planning", "walking", "walking, an obstacle moves"];

pub fn print() {
    let mesh = scenes::bake(&recast_test_levels::town(1_000.0, 1), 64);
    let trips = scenes::random_trips(&mesh, FAR_AGENTS, f32::INFINITY);
    let fresh = [crowd(&mesh, &trips[..NEAR_AGENTS], false), crowd(&mesh, &trips, true)];
    let planned = fresh.clone().map(with_all_routes);
    println!(
        "| Threads | While | {NEAR_AGENTS} near: mean step, ms | Worst | {FAR_AGENTS} far | Worst | Far over near |"
    );
    println!("|--:|---|--:|--:|--:|--:|--:|");
    for count in [1, 2] {
        let pool = threads(count);
        for (phase, name) in PHASES.iter().enumerate() {
            let mut best = [[f64::MAX; 2]; 2];
            for side in (0..ROUNDS).flat_map(|_| 0..2) {
                let crowd = if phase == 0 { &fresh[side] } else { &planned[side] }.clone();
                let times = pool.install(|| measure(crowd, &mesh, phase == 2));
                best[side] = [0, 1].map(|at| best[side][at].min(times[at]));
            }
            let [[near, near_worst], [far, far_worst]] = best;
            println!(
                "| {count} | {name} | {near:.2} | {near_worst:.1} | {far:.2} | {far_worst:.1} | {:.2} |",
                far / near
            );
        }
    }
}

fn crowd(mesh: &NavMesh, trips: &[[(PolyRef, Vec3); 2]], is_far: bool) -> Crowd {
    let (mut crowd, ids) = sides::our_crowd(mesh, trips, AvoidanceMethod::Sampling);
    ids.into_iter().for_each(|id| crowd.set_far(id, is_far).expect("it is in the crowd"));
    crowd
}

fn with_all_routes(mut crowd: Crowd) -> Crowd {
    crowd.set_config(CrowdConfig::default().with_plan_budget(usize::MAX)).expect("it is valid");
    crowd.update(1.0).expect("the step is valid");
    crowd.set_config(CrowdConfig::default()).expect("it is valid");
    crowd
}

/// The mean and the worst step in milliseconds. Editing the mesh is not timed; `set_nav_mesh` is.
fn measure(mut crowd: Crowd, base: &NavMesh, has_obstacle: bool) -> [f64; 2] {
    let (mut mesh, mut blocked, mut tiles) = (base.clone(), None, base.tiles().cycle().step_by(37));
    let step = |_| {
        if has_obstacle {
            let tile = tiles.next().expect("they go round");
            for tile in [blocked.replace(tile.data().clone()), speed::with_obstacle(tile)]
                .into_iter()
                .flatten()
            {
                mesh.replace_tiles([], [tile]).expect("it fits where it was");
            }
        }
        time(|| {
            crowd.set_nav_mesh(&mesh);
            crowd.update(DT).expect("the step is valid");
        })
    };
    let times: Vec<Duration> = (0..SECONDS * STEPS_PER_SECOND).map(step).collect();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    [mean, times.into_iter().max().unwrap_or_default()].map(|time| time.as_secs_f64() * 1e3)
}
