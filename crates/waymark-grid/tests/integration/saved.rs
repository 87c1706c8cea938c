//! Grids and gradients through serde.

use recast_test_levels::Random;
use serde_json::{from_str, to_string};
use waymark_grid::*;

use crate::reference::{Map, random_cell};

const GRID: &str = include_str!("../samples/grid-v1.json");
const GRADIENT: &str = include_str!("../samples/gradient-v1.json");

#[test]
fn version_1_loads_and_round_trips() -> Result<(), Box<dyn std::error::Error>> {
    let grid = Compact2D::from_text(".3#")?.with_corner_cutting(true);
    let mut field = Gradient::from_mesh(&grid);
    field.find(&grid, 1, 0, false);
    assert_eq!((&from_str(GRID)?, &from_str(GRADIENT)?), (&grid, &field));
    assert_eq!((from_str(&to_string(&grid)?)?, from_str(&to_string(&field)?)?), (grid, field));
    let full = Full25D::new(4, 3, 2)?;
    assert_eq!(from_str::<Full25D>(&to_string(&full)?)?, full);
    Ok(())
}

#[test]
fn data_that_contradicts_itself_or_the_type_is_refused() {
    for (from, to, expected) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("[3,1,1]", "[16000,16000,1]", "`walls`"),
        ("[3,1,1]", "[1,1,3]", "depth 3"),
        ("2D", "3D", "not a 2D grid"),
        ("..#", ".x#", "`walls`"),
        ("3.0,", "", "`weights`"),
        ("3.0", "-3.0", "weight -3"),
    ] {
        let error = from_str::<Compact2D>(&GRID.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(from_str::<Full2D>(GRID).is_err());
    assert!(from_str::<Gradient>(&GRADIENT.replace("[[0,", "[[3,")).is_err());
    assert!(from_str::<Gradient>(&GRADIENT.replace(":1,", ":2,")).is_err());
}

/// Changes a cell or a target, and mends the field unless that is left for later.
fn edit(grid: &mut Compact3D, field: &mut Gradient, map: &Map, random: &mut Random) {
    let index = random.below(grid.len());
    let [x, y, z] = map.position(index);
    match random.below(4) {
        0 => field.set_distance(index, random.range(0.0, 9.0)),
        1 => field.set_distance(random.below(3) % grid.len(), DISTANCE_MAX),
        _ => {
            grid.set_cell(x, y, z, random_cell(random, true)).unwrap();
            field.repair(grid, [index]);
        }
    }
}

#[test]
fn a_save_changes_nothing_that_later_edits_give() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let map = Map::random(random, 1 + seed as usize % 3, true);
        let mut grid = Compact3D::from_source(&map).unwrap().with_corner_cutting(map.cuts_corners);
        let mut field = Gradient::from_mesh(&grid);
        field.set_distance(0, 0.0);
        (0..seed % 12).for_each(|_| edit(&mut grid, &mut field, &map, random));
        let loaded = from_str(&to_string(&(&grid, &field)).unwrap()).unwrap();
        let [loaded, unsaved] = [loaded, (grid, field)].map(|(mut grid, mut field)| {
            let random = &mut Random::new(1000 + seed);
            (0..8).for_each(|_| edit(&mut grid, &mut field, &map, random));
            field.repair(&grid, []);
            (grid, field)
        });
        assert!(loaded == unsaved, "seed {seed}");
    }
}
