//! Choosing moves, and the rules that say which exist.

use recast_test_levels::Random;
use waymark_grid::*;

use crate::reference::Map;

fn path(grid: &Compact2D, start: usize, target: usize, backward: bool) -> Option<Vec<usize>> {
    let gates = Gradient::from_mesh(grid).find(grid, start, target, backward)?;
    Some(gates.iter().map(|gate| gate.target).collect())
}

#[test]
fn ties_break_by_backward_which_alternates_along_a_path() -> Result<()> {
    // From one corner to the other, four straight and four diagonal steps in any order are best.
    let grid = Compact2D::from(Full2D::new(9, 5)?);
    assert_eq!(path(&grid, 0, 44, false), Some(vec![1, 11, 12, 22, 23, 33, 34, 44]));
    assert_eq!(path(&grid, 0, 44, true), Some(vec![10, 11, 21, 22, 32, 33, 43, 44]));
    Ok(())
}

#[test]
fn moves_are_sorted_from_best_to_worst() -> Result<()> {
    let random = &mut Random::new(4);
    for round in 0..60 {
        let (grid, backward) =
            (Compact3D::from_source(&Map::random(random, 3, true))?, round % 2 == 0);
        let (mut field, target) = (Gradient::from_mesh(&grid), random.below(grid.len()));
        field.set_distance(target, 0.0);
        field.spread(&grid);
        for index in 0..grid.len() {
            let moves = field.moves(&grid, index, backward);
            let total = |gate: &Gate| gate.distance + field.get_distance(gate.target);
            assert!(moves.is_sorted_by(|a, b| total(a) <= total(b) * 1.000_001));
            assert!(
                moves.len() == grid.gates(index).count()
                    && grid.gates(index).all(|g| moves.contains(&g))
            );
            let far = |gate: &Gate| field.get_distance(gate.target);
            let farthest = moves.iter().map(far).reduce(f32::max);
            let worst = field.worst(&grid, index, backward);
            assert_eq!(
                worst.as_ref().map(far),
                farthest.filter(|&d| d > field.get_distance(index))
            );
            let under_way = index != target && field.get_distance(index) < DISTANCE_MAX;
            assert_eq!(field.best(&grid, index, backward), under_way.then(|| moves[0]));
        }
    }
    Ok(())
}

#[test]
fn one_who_flees_never_steps_towards_the_target() -> Result<()> {
    let grid: Compact2D = ".....\n.###.\n.#...\n...#.\n.....".parse()?;
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(grid.xy_to_index(4, 4)?, 0.0);
    field.spread(&grid);
    // (0, 0) is 6 + √2 away by the left side. That makes (1, 0), at 7 by the top, a little nearer.
    for backward in [false, true] {
        let flee = |index| field.worst(&grid, index, backward).map(|gate| gate.target);
        assert_eq!([0, 1, 5].map(flee), [None, Some(0), Some(0)]);
    }
    Ok(())
}

#[test]
fn of_equally_far_neighbours_backward_takes_the_other() -> Result<()> {
    let grid: Compact2D = "...".parse()?;
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(1, 0.0);
    field.spread(&grid);
    let gates: Vec<_> = grid.gates(1).map(Some).collect();
    assert_eq!([true, false].map(|backward| field.worst(&grid, 1, backward)), gates[..]);
    Ok(())
}

#[test]
fn a_diagonal_needs_both_sides_open_unless_corners_are_cut() -> Result<()> {
    let (corner, gap): (Compact2D, Compact2D) = (".#\n..".parse()?, ".#\n#.".parse()?);
    assert_eq!((path(&corner, 0, 3, false), path(&gap, 0, 3, false)), (Some(vec![2, 3]), None));
    assert_eq!(path(&gap.with_corner_cutting(true), 0, 3, false), Some(vec![3]));
    assert_eq!(path(&corner, 3, 3, false), Some(vec![]));
    assert_eq!(path(&corner, 1, 1, false), None);
    Ok(())
}

#[test]
fn unique_keeps_one_zone() -> Result<()> {
    let grid: Compact2D = "#.#3.\n#.#..".parse()?;
    assert_eq!(grid.clone().unique(), "#.###\n#.###".parse()?);
    assert_eq!(grid.clone().unique_from(4)?, "###3.\n###..".parse()?);
    assert!(matches!(grid.clone().unique_from(0), Err(GridError::Wall { .. })));
    assert!(matches!(grid.unique_from(10), Err(GridError::InvalidIndex { .. })));
    assert_eq!(Compact2D::from_text("##")?.unique().open_cells().count(), 0);
    Ok(())
}

#[test]
fn positions_and_indices_convert_and_name_what_is_wrong() -> Result<()> {
    let mut grid: Compact25D = "..#\n...\n---\n...\n...".parse()?;
    assert_eq!((grid.xyz_to_index(2, 1, 1)?, grid.index_to_xyz(7)?), (11, (1, 0, 1)));
    assert!(matches!(grid.xyz_to_index(2, 0, 0), Err(GridError::Wall { position: [2, 0, 0] })));
    assert!(matches!(grid.xyz_to_index(3, 0, 0), Err(GridError::OutOfBounds { .. })));
    assert!(matches!(grid.index_to_xyz(12), Err(GridError::InvalidIndex { .. })));
    let before = grid.clone();
    for weight in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let refused = grid.set_cell(2, 0, 0, Cell::Weighted(weight));
        assert!(matches!(refused, Err(GridError::InvalidWeight { .. })));
    }
    assert_eq!(grid, before);
    Ok(())
}

#[test]
fn sizes_are_checked_before_anything_is_allocated() {
    assert!(matches!(Full3D::new(usize::MAX, usize::MAX, 0), Err(GridError::Empty)));
    let huge = Compact2D::from_fn(usize::MAX, 2, |_, _| Cell::Floor);
    assert!(matches!(huge, Err(GridError::TooLarge { .. })));
    for width in [1, 3, 641, 16_385, MAX_CELLS - 1] {
        let grid = Full2D::new(width, MAX_CELLS / width).unwrap();
        assert_eq!(grid.index_to_xy(grid.len() - 1).unwrap(), (width - 1, grid.height() - 1));
    }
    assert_eq!(Full2D::new(MAX_CELLS, 1).unwrap().gates(MAX_CELLS - 1).count(), 1);
}
