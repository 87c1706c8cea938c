//! The time of a step over the first seconds after every agent is given a goal, planning included.

use std::time::Duration;

use recast_rs_benches::timing::{threads, time};
use waymark_crowd::AvoidanceMethod;

use crate::scenes::{self, Scene};
use crate::sides::{STEPS_PER_SECOND, Side};

pub struct Run {
    pub name: &'static str,
    town: f32,
    agents: usize,
    threads: usize,
    seconds: usize,
    rounds: usize,
}

pub const RUNS: [Run; 3] = [
    Run { name: "1000", town: 320.0, agents: 1_000, threads: 1, seconds: 5, rounds: 5 },
    Run { name: "10000", town: 1_000.0, agents: 10_000, threads: 2, seconds: 5, rounds: 1 },
    Run { name: "dense", town: 160.0, agents: 3_000, threads: 1, seconds: 5, rounds: 1 },
];

struct Timing {
    mean_ms: f64,
    worst_ms: f64,
    last_second_ms: f64,
    /// The step after which everybody had a full route.
    planned: Option<usize>,
    waiting: usize,
}

pub fn print_header() {
    println!(
        "| Agents | Town | Side | Threads | Mean step, ms | Ratio | Last second | Worst step | Full routes |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
}

impl Run {
    pub fn print(&self) {
        let (scene, pool) = (scenes::town(self.town, self.agents), threads(self.threads));
        let mut rounds: [Vec<Timing>; 4] = Default::default();
        for _ in 0..self.rounds {
            rounds[0].push(self.time(&mut Side::cpp(&scene, true), |side| time(|| side.step())));
            rounds[1].push(self.time_ours(&scene, AvoidanceMethod::Sampling, &pool, false));
            rounds[2].push(self.time_ours(&scene, AvoidanceMethod::Orca, &pool, false));
            rounds[3].push(self.time_ours(&scene, AvoidanceMethod::Sampling, &pool, true));
        }
        let best = |side: usize, of: fn(&Timing) -> f64| {
            rounds[side].iter().map(of).fold(f64::MAX, f64::min)
        };
        for (side, name) in
            ["C++", "sampling", "ORCA", "sampling, changing mesh"].into_iter().enumerate()
        {
            let routes = match rounds[side][0] {
                Timing { planned: Some(step), .. } => {
                    format!("all after {:.2} s", (step + 1) as f32 / STEPS_PER_SECOND as f32)
                }
                Timing { waiting, .. } => format!("{waiting} lack one after {} s", self.seconds),
            };
            let mean = best(side, |timing| timing.mean_ms);
            println!(
                "| {} | {} m | {name} | {} | {mean:.2} | {:.1} | {:.2} | {:.1} | {routes} |",
                self.agents,
                self.town,
                if side == 0 { 1 } else { self.threads },
                best(0, |timing| timing.mean_ms) / mean,
                best(side, |timing| timing.last_second_ms),
                best(side, |timing| timing.worst_ms),
            );
        }
    }

    /// Each step enters the pool from outside, as a game's main thread would. A changing mesh has
    /// one tile replaced before each step, which is not timed; `set_nav_mesh` is.
    fn time_ours(
        &self,
        scene: &Scene,
        method: AvoidanceMethod,
        pool: &rayon::ThreadPool,
        is_changing: bool,
    ) -> Timing {
        let mut mesh = scene.twins.ours.clone();
        let mut tiles = scene.twins.ours.tiles().cycle().step_by(37);
        self.time(&mut Side::ours(scene, method), |side| {
            let Side::Ours(crowd, _) = side else { unreachable!("it was just made") };
            if is_changing {
                let tile = tiles.next().map(|tile| tile.data().clone());
                mesh.replace_tiles([], tile).expect("it fits where it was");
            }
            let step = || {
                crowd.set_nav_mesh(&mesh);
                crowd.update(crate::sides::DT).expect("the step is valid");
            };
            time(|| pool.install(step))
        })
    }

    fn time<'a>(
        &self,
        side: &mut Side<'a>,
        mut step: impl FnMut(&mut Side<'a>) -> Duration,
    ) -> Timing {
        let (mut times, mut planned) = (Vec::new(), None);
        for number in 0..self.seconds * STEPS_PER_SECOND {
            times.push(step(side).as_secs_f64() * 1e3);
            planned = planned
                .or_else(|| (0..self.agents).rev().all(|i| side.has_route(i)).then_some(number));
        }
        let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
        Timing {
            mean_ms: mean(&times),
            worst_ms: times.iter().copied().fold(0.0, f64::max),
            last_second_ms: mean(&times[times.len() - STEPS_PER_SECOND..]),
            planned,
            waiting: (0..self.agents).filter(|&i| !side.has_route(i)).count(),
        }
    }
}
