//! Query speed beside C++ and `polyanya`, on one thread: `queries [dungeon|320|1000|hard|aurora]..`.

mod aurora;
mod hard_paths;
mod level;

use level::Level;
use recast_rs_benches::levels;
use recast_test_levels::town;

/// Prints the rows of the named levels, or of all if none is named.
fn main() {
    let names: Vec<String> = std::env::args().skip(1).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    println!(
        "| Level | Query | Peer, µs | waymark, µs | Ratio | Notes |\n|---|---|---|---|---|---|"
    );
    if wanted("dungeon") {
        Level::new("dungeon", &levels::demo("dungeon"), 0, 20_000).print();
    }
    if wanted("320") {
        Level::new("town, 320 m", &town(320.0, 1), 64, 1_500).print();
    }
    if wanted("1000") {
        Level::new("town, 1 km²", &town(1000.0, 1), 64, 500).print();
    }
    if wanted("hard") {
        hard_paths::print();
    }
    if wanted("aurora") && levels::data_dir().is_some() {
        aurora::print();
    }
}

fn print_row(level: &str, query: &str, [peer, ours]: [f64; 2], count: usize, notes: &str) {
    let each = |milliseconds: f64| milliseconds * 1e3 / count as f64;
    println!(
        "| {level} | {query} | {:.3} | {:.3} | {:.2} | {notes} |",
        each(peer),
        each(ours),
        peer / ours
    );
}
