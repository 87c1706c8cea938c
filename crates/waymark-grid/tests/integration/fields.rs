//! Spreading, against brute force and geometry.

use std::f64::consts::SQRT_2;

use recast_test_levels::Random;
use waymark_grid::*;

use crate::reference::{Map, assert_field, assert_near};

/// Checks the field, and that every cell's path is legal and as cheap as the field says.
fn check(mesh: &impl Mesh, map: &Map, random: &mut Random, allowed: impl Fn(usize, usize) -> bool) {
    let count = 1 + random.below(3);
    let mut target =
        || (random.below(mesh.len()), [0.0, random.range(-50.0, 50.0)][random.below(2)]);
    let targets: Vec<_> = (0..count).map(|_| target()).collect();
    let mut field = Gradient::from_mesh(mesh);
    targets.iter().for_each(|&(index, distance)| field.set_distance(index, distance));
    field.spread(mesh);
    let expected = map.distances(&targets, &allowed);
    assert_field(&field, &expected);

    for start in 0..mesh.len() {
        let (mut at, mut paid) = (start, 0.0);
        for gate in field.follow(mesh, start, start % 2 == 0) {
            assert!(allowed(at, gate.target));
            assert_near(gate.distance, map.cost(at, gate.target).unwrap());
            (at, paid) = (gate.target, paid + f64::from(gate.distance));
        }
        assert!(expected[start].is_infinite() || targets.iter().any(|target| target.0 == at));
        assert_near(field.get_distance(start), expected[at] + paid);
    }
}

#[test]
fn fields_and_paths_equal_brute_force_on_all_three_kinds() {
    let random = &mut Random::new(1);
    for _ in 0..150 {
        let map = Map::random(random, 1, false);
        let grid = Compact2D::from_source(&map).unwrap().with_corner_cutting(map.cuts_corners);
        check(&grid, &map, random, |_, _| true);
        let map = Map::random(random, 3, false);
        let grid = Compact25D::from_source(&map).unwrap().with_corner_cutting(map.cuts_corners);
        check(&grid, &map, random, |_, _| true);
        let map = Map::random(random, 4, true);
        let grid = Compact3D::from_source(&map).unwrap().with_corner_cutting(map.cuts_corners);
        check(&grid, &map, random, |_, _| true);
    }
}

#[test]
fn one_way_moves_count_in_the_direction_of_travel() {
    let random = &mut Random::new(2);
    for _ in 0..100 {
        let map = Map::random(random, 2, false);
        let grid = Compact25D::from_source(&map).unwrap().with_corner_cutting(map.cuts_corners);
        let allowed = |from: usize, to: usize| Random::new((from * 999 + to) as u64).chance(0.7);
        check(&grid.only_if(allowed), &map, random, allowed);
    }
}

fn from_corner(mesh: &impl Mesh) -> Gradient {
    let mut field = Gradient::from_mesh(mesh);
    field.set_distance(0, 0.0);
    field.spread(mesh);
    field
}

#[test]
fn open_grids_have_the_distances_of_geometry() -> Result<()> {
    let (flat, layered, volume) =
        (Full2D::new(160, 90)?, Full25D::new(160, 90, 3)?, Full3D::new(160, 90, 3)?);
    assert_near(from_corner(&flat).get_distance(flat.xy_to_index(159, 89)?), 70.0 + 89.0 * SQRT_2);
    let far = layered.xyz_to_index(159, 89, 2)?;
    assert_near(from_corner(&layered).get_distance(far), 72.0 + 89.0 * SQRT_2);
    assert_near(from_corner(&volume).get_distance(far), 70.0 + 87.0 * SQRT_2 + 2.0 * 3f64.sqrt());
    assert_eq!(from_corner(&volume), from_corner(&Compact3D::from(volume.clone())));

    let centre = volume.xyz_to_index(1, 1, 1)?;
    let counts =
        [flat.gates(161).count(), layered.gates(centre).count(), volume.gates(centre).count()];
    assert_eq!(counts, [8, 10, 26]);
    Ok(())
}

#[test]
fn skipping_steps_on_open_ground_changes_no_distance() -> Result<()> {
    // A view with a condition tries every step.
    fn compare(grid: &impl Mesh, random: &mut Random) {
        let mut field = Gradient::from_mesh(grid);
        (0..3).for_each(|_| field.set_distance(random.below(grid.len()), random.range(1.0, 9.0)));
        let mut thorough = field.clone();
        field.spread(grid);
        thorough.spread(&grid.only_if(|_, _| true));
        assert!(field == thorough);
    }
    let random = &mut Random::new(8);
    for round in 0..200 {
        let (odds, cuts) = (random.range(0.0, 0.06), round % 3 == 0);
        let odd = [Cell::Wall, Cell::Weighted(0.5), Cell::Weighted(3.0)];
        let ground = |x| if round % 2 == 0 && x > 8 { Cell::Weighted(1.7) } else { Cell::Floor };
        let mut other = Random::new(round);
        let mut cell = |x| {
            if other.chance(odds) {
                odd[other.below(1 + round as usize % 4 % 3)]
            } else {
                ground(x)
            }
        };
        compare(&Compact2D::from_fn(40, 30, |x, _| cell(x))?.with_corner_cutting(cuts), random);
        compare(
            &Compact25D::from_fn(17, 13, 5, |x, _, _| cell(x))?.with_corner_cutting(cuts),
            random,
        );
        compare(
            &Compact3D::from_fn(15, 11, 8, |x, _, _| cell(x))?.with_corner_cutting(cuts),
            random,
        );
    }
    Ok(())
}

#[test]
fn spreading_again_follows_the_grid_and_the_targets() -> Result<()> {
    let mut grid: Compact2D = "....".parse()?;
    let mut field = from_corner(&grid);
    grid.set_cell(2, 0, Cell::Wall)?;
    field.set_distance(0, 5.0);
    field.spread(&grid);
    assert_eq!(Vec::from_iter(field.distances()), [5.0, 6.0, DISTANCE_MAX, DISTANCE_MAX]);
    field.reset();
    field.spread(&grid);
    assert_eq!(field, Gradient::from_mesh(&grid));
    Ok(())
}

#[test]
fn indices_out_of_range_and_odd_distances_do_no_harm() -> Result<()> {
    let grid = Full2D::new(3, 1)?;
    let mut field = from_corner(&Full2D::new(9, 9)?);
    for (index, distance) in [(80, 0.0), (usize::MAX, 0.0), (1, f32::NAN), (2, f32::NEG_INFINITY)] {
        field.set_distance(index, distance);
    }
    field.spread(&grid);
    assert_eq!(Vec::from_iter(field.distances()), [0.0, 1.0, 2.0]);
    field.repair(&grid, [usize::MAX]);
    assert_eq!(field.get_distance(usize::MAX), DISTANCE_MAX);
    assert_eq!((field.best(&grid, 3, false), field.worst(&grid, 3, false)), (None, None));
    assert_eq!((field.find(&grid, 3, 0, false), field.find(&grid, 0, 3, false)), (None, None));
    Ok(())
}

#[test]
fn light_steps_count_behind_heavy_ones() -> Result<()> {
    let cell = |x, _| Cell::Weighted(if x < 40 { 1e6 } else { 1e-3 });
    let grid = Compact2D::from_fn(80, 1, cell)?;
    assert_eq!(Gradient::from_mesh(&grid).find(&grid, 79, 0, false).map(|p| p.len()), Some(79));
    Ok(())
}

#[test]
fn a_mesh_of_the_users_own_works_without_a_least_cost() {
    struct Own(Map);
    impl Mesh for Own {
        fn len(&self) -> usize {
            self.0.cells.len()
        }
        fn is_open(&self, index: usize) -> bool {
            self.0.cells[index] != Cell::Wall
        }
        fn gates(&self, from: usize) -> impl Iterator<Item = Gate> {
            let broken = [Gate::new(usize::MAX, 1.0), Gate::new(0, -1.0), Gate::new(0, f32::NAN)];
            let gate = move |to| Some(Gate::new(to, self.0.cost(from, to)? as f32));
            (0..self.len()).filter_map(gate).chain(broken)
        }
    }
    let random = &mut Random::new(3);
    for _ in 0..20 {
        let own = Own(Map::random(random, 1, false));
        check(&own, &own.0, random, |_, _| true);
    }
}

#[test]
fn spreading_again_and_stepping_do_not_allocate() -> Result<()> {
    let grid = Full2D::new(60, 40)?;
    let (mut field, mut list) = (from_corner(&grid), Vec::with_capacity(60));
    let counted = allocation_counter::measure(|| {
        field.reset();
        field.set_distance(0, 0.0);
        field.spread(&grid);
        field.moves_into(&grid, 100, true, &mut list);
        field.follow_into(&grid, grid.len() - 1, false, &mut list);
    });
    assert_eq!((counted.count_total, list.len()), (0, 59));
    Ok(())
}
