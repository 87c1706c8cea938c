//! A repaired field is the field of a fresh search, bit for bit.

use std::cell::Cell as Counter;
use std::collections::BTreeSet;

use recast_test_levels::Random;
use waymark_grid::*;

use crate::reference::{Map, assert_field, random_cell};

fn assert_fresh(field: &Gradient, mesh: &impl Mesh) {
    let mut fresh = field.clone();
    fresh.spread(mesh);
    assert!(field.distances().eq(fresh.distances()));
}

#[test]
fn repairs_follow_walls_weights_and_targets() -> Result<()> {
    let random = &mut Random::new(5);
    for round in 0..120 {
        let mut map = Map::random(random, 1 + round % 3, true);
        let mut grid = Compact3D::from_source(&map)?.with_corner_cutting(map.cuts_corners);
        let (mut field, mut targets) = (Gradient::from_mesh(&grid), vec![(0, 0.0)]);
        for edit in 0..25 {
            if edit % 6 == 0 {
                field.set_distance(targets[0].0, DISTANCE_MAX);
                targets[0] = (random.below(grid.len()), random.range(0.0, 9.0));
                field.set_distance(targets[0].0, targets[0].1);
            }
            let changed = Vec::from_iter((0..random.below(4)).map(|_| random.below(grid.len())));
            for &index in &changed {
                let [x, y, z] = map.position(index);
                map.cells[index] = random_cell(random, round % 2 == 0);
                assert_eq!(grid.set_cell(x, y, z, map.cells[index])?, index);
            }
            field.repair(&grid, changed);
            assert_fresh(&field, &grid);
        }
        assert_eq!(grid, Compact3D::from_source(&map)?.with_corner_cutting(map.cuts_corners));
        assert_field(&field, &map.distances(&targets, |_, _| true));
    }
    Ok(())
}

#[test]
fn repairs_follow_doors_when_either_end_is_named() -> Result<()> {
    let random = &mut Random::new(6);
    let (grid, mut shut) = (Full25D::new(4, 2, 3)?, BTreeSet::new());
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(0, 0.0);
    field.set_distance(17, 2.0);
    for _ in 0..3000 {
        let from = random.below(grid.len());
        let to = grid.gates(from).nth(random.below(grid.gates(from).count())).unwrap().target;
        if random.chance(0.7) {
            shut.insert((from, to));
        } else {
            shut.remove(&(from, to));
        }
        let view = grid.only_if(|from, to| !shut.contains(&(from, to)));
        field.repair(&view, [[from, to][random.below(2)]]);
        assert_fresh(&field, &view);
    }
    Ok(())
}

#[test]
fn a_small_change_looks_at_few_moves() -> Result<()> {
    let mut grid = Compact2D::from(Full2D::new(300, 300)?);
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(0, 0.0);
    field.spread(&grid);
    let (wall, looks) = (grid.set_cell(200, 90, Cell::Wall)?, Counter::new(0));
    let counting = grid.only_if(|_, _| {
        looks.set(looks.get() + 1);
        true
    });
    field.repair(&counting, [wall]);
    assert!(looks.get() < grid.len() / 10, "{looks:?}");
    assert_fresh(&field, &grid);
    Ok(())
}
