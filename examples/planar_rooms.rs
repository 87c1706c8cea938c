//! Writes three rooms by hand, finds the shortest way through them, and locks a door.

use waymark::planar::{Cell, CellMesh, CellPortal, DynamicCellMesh, Vec2, to_plane, to_world};
use waymark::{DetourError, NavMeshQuery, QueryFilter};

fn main() -> Result<(), DetourError> {
    let cells = [
        Cell::new(1, [[0.0, 0.0], [10.0, 0.0], [10.0, 2.0], [0.0, 2.0]]),
        Cell::new(2, [[0.0, 2.0], [5.0, 2.0], [5.0, 8.0], [0.0, 8.0]]),
        Cell::new(3, [[5.0, 2.0], [10.0, 2.0], [10.0, 6.0], [5.0, 8.0]]),
    ];
    let doors = [
        CellPortal::new(1, 2, [5.0, 6.0], [5.0, 7.0]),
        CellPortal::new(0, 1, [1.0, 2.0], [2.0, 2.0]),
        CellPortal::new(0, 2, [8.0, 2.0], [9.0, 2.0]),
    ];
    let mut house = DynamicCellMesh::new(CellMesh::new(cells, doors));
    let (start, goal) = (Vec2::new(2.0, 5.0), Vec2::new(8.0, 5.0));

    walk(&house.snapshot()?, start, goal)?;
    house.set_portal_open(0, false)?;
    walk(&house.snapshot()?, start, goal)
}

fn walk(rooms: &CellMesh, start: Vec2, goal: Vec2) -> Result<(), DetourError> {
    println!("{:?}", rooms.query(start, goal));
    println!("  in a straight line: {}", rooms.segment_is_walkable(start, goal));

    let mesh = rooms.to_nav_mesh()?;
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    let (from, start) = query.snap(to_world(start), &filter)?;
    let (to, goal) = query.snap(to_world(goal), &filter)?;
    let path = query.find_shortest_path(from, to, start, goal, &filter)?;
    println!("  {:.1} long, by way of:", path.straight().length());
    path.straight().waypoints().iter().for_each(|point| println!("    {}", to_plane(point)));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
