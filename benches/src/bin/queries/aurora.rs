//! Shortest paths beside the `polyanya` crate, on the map that its paper uses.

use recast_rs_benches::detour::aurora::Scenario;
use recast_rs_benches::timing::{race, time};
use waymark::NavMeshQuery;

use crate::print_row;

pub fn print() {
    let (scenario, mut path, mut total) = (Scenario::load("aurora"), Default::default(), 0.0);
    let index_ms = time(|| scenario.ours.prepare_shortest_paths()).as_secs_f64() * 1e3;
    let times = race(
        2,
        [
            &mut || {
                time(|| scenario.pairs.iter().map(|&pair| scenario.peer_length(pair)).sum::<f32>())
            },
            &mut || {
                let mut query = NavMeshQuery::new(&scenario.ours);
                time(|| {
                    total = scenario
                        .pairs
                        .iter()
                        .map(|&pair| f64::from(Scenario::our_length(&mut query, pair, &mut path)))
                        .sum::<f64>()
                })
            },
        ],
    );
    print_row(
        "aurora",
        "path, `shortest`",
        times,
        scenario.pairs.len(),
        &format!("peer: `polyanya`; lengths sum to {total:.1}; prepared in {index_ms:.0} ms"),
    );
}
