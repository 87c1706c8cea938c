//! What one change to the world costs on one thread, beside C++: `obstacles [FILTER]`.

mod detour;
mod dynamic;
mod frames;
mod tile_cache;

use std::time::Duration;

use landmark::{RecastConfig, Vec3};
use rand_pcg::Pcg32;
use recast_rs_benches::timing::threads;
use recast_test_levels::town;
use waymark::{NavMesh, NavMeshQuery, QueryFilter};

const ROUNDS: usize = 9;

/// How far a move goes.
const STEP: Vec3 = Vec3::new(0.7, 0.0, 0.4);

/// The sides in metres of a town and of one with ten times its area.
const TOWNS: [f32; 2] = [320.0, 1012.0];

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let config = RecastConfig::default().with_tile_size(48);
    println!("| Case | Change | C++, µs | Ours, µs | Times as fast |\n|---|---|--:|--:|--:|");
    let kinds = [("tile cache", tile_cache::run as fn(&str, &_, &_)), ("dynamic", dynamic::run)];
    for (kind, run) in kinds {
        for side in TOWNS {
            let name = format!("{kind}, {side} m");
            if name.contains(&filter) {
                threads(1).install(|| run(&name, &town(side, 1), &config));
            }
        }
    }
    if "frames".contains(&filter) {
        threads(1).install(|| frames::run(&TOWNS.map(|side| town(side, 1))));
    }
}

/// Points spread evenly over the walkable ground.
fn spots(mesh: &NavMesh, count: usize) -> Vec<Vec3> {
    let (mut query, mut random) = (NavMeshQuery::new(mesh), Pcg32::new(1, 1));
    let mut spot = || query.find_random_point(&QueryFilter::default(), &mut random);
    (0..count).map(|_| spot().expect("there is ground").1).collect()
}

/// The times of one side to add, to move and to remove, each in as many parts as it likes.
type Round = [Vec<Duration>; 3];

/// The best time of each part, for C++ and for us. Short parts are the likeliest to run undisturbed.
#[derive(Default)]
struct Times([Round; 2]);

impl Times {
    fn keep_best(&mut self, round: [Round; 2]) {
        for (best, times) in self.0.as_flattened_mut().iter_mut().zip(round.as_flattened()) {
            best.resize(times.len(), Duration::MAX);
            best.iter_mut().zip(times).for_each(|(best, &time)| *best = time.min(*best));
        }
    }

    fn print(&self, name: &str, changes: usize) {
        for (at, change) in ["add", "move", "remove"].into_iter().enumerate() {
            let [cpp, ours] = self
                .0
                .each_ref()
                .map(|side| side[at].iter().sum::<Duration>().as_secs_f64() * 1e6 / changes as f64);
            println!("| {name} | {change} | {cpp:.0} | {ours:.0} | {:.2} |", cpp / ours);
        }
    }
}
