//! Cell meshes with very many cells or portals.

use super::*;

#[test]
fn more_cells_than_a_tile_holds_become_several_tiles() {
    // Strips of squares that wind to and fro, so the only way crosses every tile border many times.
    const SIDE: usize = 1025;
    let corner = |x: usize, y: usize| [x as f32 * 0.75, y as f32 * 0.75];
    let (mut cells, mut portals) = (Vec::new(), Vec::new());
    for (index, (x, y)) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))).enumerate() {
        cells.push(rectangle(index as u64, corner(x, y), corner(x + 1, y + 1)));
        if x > 0 {
            portals.push(CellPortal::new(index - 1, index, corner(x, y), corner(x, y + 1)));
        }
        if y > 0 && x == y % 2 * (SIDE - 1) {
            portals.push(CellPortal::new(index - SIDE, index, corner(x, y), corner(x + 1, y)));
        }
    }
    let mesh = CellMesh::new(cells, portals).to_nav_mesh().unwrap();
    assert!(mesh.tile_count() > 1 && mesh.summary().islands == 1);
    // From one strip to the next, at the end where a wall parts them. A tile border runs along that wall.
    let path = shortest(&mesh, Vec2::new(0.375, 191.625), Vec2::new(0.375, 192.375)).unwrap();
    assert!(length(&path) < 1.0);
    let path = shortest(&mesh, Vec2::new(768.375, 191.625), Vec2::new(768.375, 192.375)).unwrap();
    assert!((length(&path) - 2.0 * 767.625).abs() < 0.1, "{}", length(&path));
}

#[test]
fn two_cells_may_have_ten_thousand_portals() {
    let cells =
        vec![rectangle(1, [0.0, 0.0], [4.0, 2000.0]), rectangle(2, [4.0, 0.0], [8.0, 2000.0])];
    let doors = (0..10_000).map(|at| door(0, 1, 0.2 * at as f32, 0.2 * at as f32 + 0.1));
    let mesh = CellMesh::new(cells, doors).to_nav_mesh().unwrap();
    let path = shortest(&mesh, Vec2::new(3.9, 1000.15), Vec2::new(4.1, 1000.15)).unwrap();
    // Round the end of the nearest door.
    assert!((length(&path) - 2.0 * 0.1f32.hypot(0.05)).abs() < 1e-3, "{path:?}");
}

#[test]
fn the_shortest_way_past_a_thousand_portals_is_found() {
    let cells =
        vec![rectangle(1, [0.0, 0.0], [4.0, 2000.0]), rectangle(2, [4.0, 0.0], [8.0, 2000.0])];
    let doors = (0..1_000).map(|at| door(0, 1, 2.0 * at as f32 + 0.5, 2.0 * at as f32 + 1.5));
    let mesh = CellMesh::new(cells, doors).to_nav_mesh().unwrap();
    let path = shortest(&mesh, Vec2::new(1.0, 1.0), Vec2::new(7.0, 1999.0)).unwrap();
    // The straight line meets the wall halfway between two doors.
    assert!(
        (length(&path) - 3f32.hypot(998.5) - 3f32.hypot(999.5)).abs() < 1e-3,
        "{}",
        length(&path)
    );
}
