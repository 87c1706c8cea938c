//! The time of a step over the first seconds after every agent is given a goal, planning included.

use std::time::Duration;

use recast_rs_benches::timing::{threads, time};
use waymark::{Cut, MeshTile, TileData};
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

/// Our sides are quick, so they get at least this many rounds.
const OUR_ROUNDS: usize = 3;

struct Timing {
    mean_ms: f64,
    worst_ms: f64,
    last_second_ms: f64,
    /// The step after which everybody had a full route.
    planned: Option<usize>,
    waiting: usize,
}

/// What happens to the mesh before each step. That is not timed; `set_nav_mesh` is.
#[derive(Clone, Copy)]
enum Change {
    None,
    /// One tile is replaced by an equal one.
    Tile,
    /// An obstacle of radius 1 leaves one tile, and lands in another.
    Obstacle,
}

const OUR_SIDES: [(&str, AvoidanceMethod, Change); 4] = [
    ("sampling", AvoidanceMethod::Sampling, Change::None),
    ("ORCA", AvoidanceMethod::Orca, Change::None),
    ("sampling, a tile replaced", AvoidanceMethod::Sampling, Change::Tile),
    ("sampling, an obstacle moved", AvoidanceMethod::Sampling, Change::Obstacle),
];

pub fn print_header() {
    println!(
        "| Agents | Town | Side | Threads | Mean step, ms | Times faster than the first | Last second | Worst step | Full routes |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
}

impl Run {
    pub fn print(&self, with_cpp: bool) {
        let (scene, pool) = (scenes::town(self.town, self.agents), threads(self.threads));
        let (mut cpp, mut ours) = (Vec::new(), OUR_SIDES.map(|_| Vec::new()));
        for round in 0..self.rounds.max(OUR_ROUNDS) {
            if with_cpp && round < self.rounds {
                cpp.push(self.time(&mut Side::cpp(&scene, true), |side| time(|| side.step())));
            }
            for (timings, (_, method, change)) in ours.iter_mut().zip(OUR_SIDES) {
                timings.push(self.time_ours(&scene, method, &pool, change));
            }
        }
        let first = best(if with_cpp { &cpp } else { &ours[0] }, |timing| timing.mean_ms);
        if with_cpp {
            self.print_row("C++", 1, &cpp, first);
        }
        for (timings, (name, ..)) in ours.iter().zip(OUR_SIDES) {
            self.print_row(name, self.threads, timings, first);
        }
    }

    fn print_row(&self, name: &str, threads: usize, rounds: &[Timing], first_ms: f64) {
        let routes = match rounds[0] {
            Timing { planned: Some(step), .. } => {
                format!("all after {:.2} s", (step + 1) as f32 / STEPS_PER_SECOND as f32)
            }
            Timing { waiting, .. } => format!("{waiting} lack one after {} s", self.seconds),
        };
        let mean = best(rounds, |timing| timing.mean_ms);
        println!(
            "| {} | {} m | {name} | {threads} | {mean:.2} | {:.2} | {:.2} | {:.1} | {routes} |",
            self.agents,
            self.town,
            first_ms / mean,
            best(rounds, |timing| timing.last_second_ms),
            best(rounds, |timing| timing.worst_ms),
        );
    }

    /// Each step enters the pool from outside, as a game's main thread would.
    fn time_ours(
        &self,
        scene: &Scene,
        method: AvoidanceMethod,
        pool: &rayon::ThreadPool,
        change: Change,
    ) -> Timing {
        let (mut mesh, mut blocked) = (scene.twins.ours.clone(), None);
        let mut tiles = scene.twins.ours.tiles().cycle().step_by(37);
        self.time(&mut Side::ours(scene, method), |side| {
            let Side::Ours(crowd, _) = side else { unreachable!("it was just made") };
            let tile = tiles.next().expect("they go round");
            let replacements = match change {
                Change::None => [None, None],
                Change::Tile => [Some(tile.data().clone()), None],
                Change::Obstacle => [blocked.replace(tile.data().clone()), with_obstacle(tile)],
            };
            for tile in replacements.into_iter().flatten() {
                mesh.replace_tiles([], [tile]).expect("it fits where it was");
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

fn best(rounds: &[Timing], of: fn(&Timing) -> f64) -> f64 {
    rounds.iter().map(of).fold(f64::MAX, f64::min)
}

pub fn with_obstacle(tile: &MeshTile) -> Option<TileData> {
    let place = tile.polys().nth(tile.poly_count() / 2)?.center();
    let cut = Cut::around([place], 1.0, 0.1).expect("the place is in the mesh");
    tile.data().cut(&[cut]).expect("the tile holds a few more polygons")
}
