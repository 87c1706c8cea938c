//! Sends three guards to one alarm on a grid, then shuts a door and repairs the field.

use waymark_grid::{Cell, Compact2D, Gradient, GridError};

/// The digits are mud, which costs that many times as much as floor.
const MAP: &str = "
    ......#.........
    ......#..####...
    ............#...
    ......#..#......
    ..555.#..####...
    ..555...........";

fn main() -> Result<(), GridError> {
    let mut grid = Compact2D::from_text(MAP)?;
    let guards = [grid.xy_to_index(0, 0)?, grid.xy_to_index(0, 5)?, grid.xy_to_index(15, 0)?];

    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(grid.xy_to_index(10, 2)?, 0.0);
    field.spread(&grid);
    show(&grid, &field, &guards)?;

    let door = grid.set_cell(9, 2, Cell::Wall)?;
    field.repair(&grid, [door]);
    show(&grid, &field, &guards)
}

fn show(grid: &Compact2D, field: &Gradient, guards: &[usize]) -> Result<(), GridError> {
    let mut rows: Vec<Vec<char>> =
        grid.to_string().lines().map(|row| row.chars().collect()).collect();
    for &guard in guards {
        println!("from {:?}: {:.1}", grid.index_to_xy(guard)?, field.get_distance(guard));
        for gate in field.follow(grid, guard, false) {
            let (x, y) = grid.index_to_xy(gate.target)?;
            rows[y][x] = '*';
        }
    }
    rows.iter().for_each(|row| println!("  {}", String::from_iter(row)));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
