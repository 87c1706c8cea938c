//! Levels that others made. Set `RECAST_DATA` to their folder and pass `--include-ignored`.

use std::path::PathBuf;

use landmark::AgentProfile;
use landmark_common::{ImportOptions, TriMesh};
use recast_test_levels::town;

use super::levels::own_levels;
use super::oracle::Targets;
use super::{Case, assert_none, assert_on_target};

const BENCHMARK: &str = "nav_test,dungeon,undulating,zdm2,town,town@64";
const OTHERS: &str = "house,bridge.obj,proto-level,bridges,tower-big";

fn load(file: &str, scale: f32) -> TriMesh {
    let data =
        PathBuf::from(std::env::var_os("RECAST_DATA").expect("RECAST_DATA names the folder"));
    let options = ImportOptions::default().with_scale(scale);
    TriMesh::load(data.join("levels").join(file), &options).unwrap()
}

/// A level by its name, or by `name@size` in tiles. `bridge` is ours, and `bridge.obj` is not.
fn level(name: &str) -> Case {
    if let Some((name, tile_size)) = name.split_once('@') {
        return level(name).tiled(tile_size.parse().unwrap());
    }
    let outdoors = |targets| Targets { polygon_ratio: 1.25, median_slack: 0.03, ..targets };
    let indoors = Targets { polygon_ratio: 2.0, ..outdoors(Targets::STAIRS) };
    let (source, targets) = match name {
        "nav_test" => (load("nav_test.obj", 1.0), outdoors(Targets::STAIRS)),
        "dungeon" => (load("dungeon.obj", 1.0), indoors),
        "undulating" => (load("undulating.obj", 1.0), outdoors(Targets::TERRAIN)),
        "zdm2" => (load("zdm2.obj", 0.125), Targets { clear_share: 0.999, ..indoors }),
        "town" => (town(320.0, 1), outdoors(Targets::TERRAIN)),
        "house" => (load("house.obj", 1.0), Targets::STAIRS),
        "bridge.obj" => (load(name, 1.0), Targets::STAIRS),
        // Their parts leave cracks that open onto drops, and the mesh bridges those to their ends.
        "bridges" | "proto-level" => {
            (load(&format!("{name}.glb"), 1.0), Targets { clear_share: 0.995, ..Targets::STAIRS })
        }
        "tower-big" => (load("tower-big.glb", 1.0), Targets::STAIRS),
        _ => {
            let own = own_levels().into_iter().find(|case| case.name == name);
            let case = own.unwrap_or_else(|| panic!("there is no level called {name}"));
            (case.source, case.targets)
        }
    };
    // The tower is a model, too small for a person.
    let small = AgentProfile::sized(0.15, 1.0).with_cell_size(0.05).with_cell_height(0.05);
    let agent = match name {
        "tower-big" => small,
        // Its arches are the default climb high to the millimetre, which is too fine for the oracle.
        "bridges" => AgentProfile::default().with_max_climb(0.6),
        _ => AgentProfile::default(),
    };
    Case { agent, samples: 20_000, ..Case::new(name, source, targets) }
}

fn every_level() -> impl Iterator<Item = Case> {
    BENCHMARK.split(',').chain(OTHERS.split(',')).filter(|name| !name.contains('@')).map(level)
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn as_they_are() {
    assert_on_target(every_level());
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn turned_moved_and_in_tiles() {
    assert_on_target(every_level().map(|case| case.placed(0.61, [-13.37, 2.71, 5.19]).tiled(64)));
}

/// Prints every figure, with `--nocapture`. `RECAST_LEVELS` names the levels, with commas between
/// them, and `RECAST_RADIUS` sets the radius.
#[test]
#[ignore = "needs RECAST_DATA"]
fn report() {
    let names = std::env::var("RECAST_LEVELS").unwrap_or(BENCHMARK.into());
    let radius = std::env::var("RECAST_RADIUS").ok().map(|radius| radius.parse().unwrap());
    assert_none(names.split(',').filter_map(|name| {
        let case = radius.into_iter().fold(level(name.trim()), Case::with_radius);
        let report = case.judge(&case.bake());
        print!("{}: {report}", case.name);
        let misses = report.misses(case.targets);
        (!misses.is_empty()).then(|| format!("{} misses {misses:?}", case.name))
    }));
}
