//! `waymark::planar`: hand-written cases here, and random meshes against exact arithmetic beside it.

mod exact;
mod large;
mod random;
mod room_plans;

use waymark::planar::{CellMeshError as Fault, *};
use waymark::{NavMesh, NavMeshQuery, QueryFilter};

use crate::support::{assert_names, assert_near};

fn rectangle(id: u64, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> Cell {
    Cell::new(id, [[x, y], [to_x, y], [to_x, to_y], [x, to_y]])
}

/// Three rooms in a row, each 4 square, with these portals.
fn rooms(portals: impl IntoIterator<Item = CellPortal>) -> CellMesh {
    let room = |i: u64| rectangle(10 + i, [4.0 * i as f32, 0.0], [4.0 * i as f32 + 4.0, 4.0]);
    CellMesh::new((0..3).map(room), portals)
}

fn door(from: usize, to: usize, low: f32, high: f32) -> CellPortal {
    let x = 4.0 * from.max(to) as f32;
    CellPortal::new(from, to, [x, low], [x, high])
}

/// The waypoints of the shortest path; `None` if there is no full one.
fn shortest(mesh: &NavMesh, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let [from, to] = [from, to].map(|point| query.snap(to_world(point), &filter).unwrap());
    let path = query.find_shortest_path(from.0, to.0, from.1, to.1, &filter).unwrap();
    (!path.is_partial()).then(|| path.straight().waypoints().iter().map(to_plane).collect())
}

fn length(path: &[Vec2]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn a_faulty_cell_is_named() {
    let check = |corners: &[[i8; 2]]| {
        CellMesh::new([Cell::new(0, corners.iter().map(|c| c.map(f32::from)))], []).validate()
    };
    assert_eq!(check(&[[0, 0], [0, 4], [4, 4], [4, 2], [4, 0], [4, 0], [0, 0]]), Ok(()));
    for flat in [&[][..], &[[0, 0], [1, 1]], &[[0, 0], [1, 1], [3, 3]], &[[2, 2]; 4]] {
        assert_eq!(check(flat), Err(Fault::DegenerateCell { cell: 0 }));
    }
    let dent = check(&[[0, 0], [4, 0], [1, 1], [0, 4]]);
    assert_eq!(dent, Err(Fault::NonConvexCell { cell: 0, corner: Vec2::ONE }));
    let bow_tie = &[[0, 0], [4, 4], [4, 0], [0, 4]][..];
    let star = &[[0, 10], [6, -8], [-10, 3], [10, 3], [-6, -8]];
    let spike = &[[0, 0], [6, 0], [4, 0], [4, 4]];
    for tangled in [bow_tie, star, spike] {
        assert!(matches!(check(tangled), Err(Fault::NonConvexCell { .. })), "{tangled:?}");
    }
    let twins = CellMesh::new([0.0, 5.0].map(|x| rectangle(7, [x, 0.0], [x + 1.0, 1.0])), []);
    assert_eq!(twins.validate(), Err(Fault::DuplicateCellId { id: 7, cells: [0, 1] }));
}

#[test]
fn a_faulty_portal_is_named() {
    let fault = |portal| rooms([door(0, 1, 0.0, 4.0), portal]).validate().unwrap_err();
    assert_eq!(
        fault(door(2, 3, 1.0, 2.0)),
        Fault::PortalCellOutOfRange { portal: 1, cell: 3, count: 3 }
    );
    assert_eq!(fault(door(1, 1, 1.0, 2.0)), Fault::PortalToSameCell { portal: 1, cell: 1 });
    assert_eq!(fault(door(1, 2, 1.0, 1.0)), Fault::ZeroLengthPortal { portal: 1 });
    let end = Vec2::new(8.0, 1.0);
    assert_eq!(fault(door(2, 0, 1.0, 2.0)), Fault::PortalOffBoundary { portal: 1, cell: 0, end });
    assert!(matches!(fault(door(1, 2, 1.0, f32::NAN)), Fault::PortalOffBoundary { .. }));
}

#[test]
fn neighbours_come_in_portal_order_with_duplicates() {
    let portals =
        [door(2, 1, 0.0, 1.0), door(0, 1, 0.0, 1.0), door(1, 2, 2.0, 3.0), door(1, 9, 0.0, 1.0)];
    let mesh = rooms(portals);
    assert_eq!(mesh.neighbors(1), [2, 0, 2]);
    assert_eq!(mesh.portals_from(2), [&portals[0], &portals[2]]);
    assert!(mesh.neighbors(9).is_empty() && mesh.portals_from(usize::MAX).is_empty());
}

#[test]
fn a_query_starts_from_every_cell_that_holds_the_start() {
    let (mesh, on_wall) = (rooms([door(1, 2, 1.0, 2.0)]), [4.0, 3.0]);
    assert_eq!((mesh.locate_point(on_wall), mesh.locate_cells(on_wall)), (Some(0), vec![0, 1]));
    assert_eq!(
        mesh.query(on_wall, [9.0, 1.0]),
        CellQuery::Connected { start_cell: 1, goal_cell: 2 }
    );
    assert_eq!(
        mesh.query([1.0, 1.0], [8.0, 1.0]),
        CellQuery::NoPath { start_cell: 0, goal_cell: 1 }
    );
    assert_eq!(mesh.query([-1.0, 0.0], [f32::NAN, 0.0]), CellQuery::InvalidStart);
    assert_eq!(mesh.query(on_wall, [12.001, 0.0]), CellQuery::InvalidGoal);
}

#[test]
fn a_path_cannot_turn_through_a_wall() {
    let (mesh, [left, wall, right]) =
        (rooms([door(0, 1, 1.0, 2.0)]), [1.0, 4.0, 7.0].map(|x| [x, 3.0]));
    assert!(mesh.segment_is_walkable(left, wall) && mesh.segment_is_walkable(wall, right));
    assert!(!mesh.path_is_walkable([left, wall, right]));
    assert!(!mesh.path_is_walkable([left, wall, wall, [4.0, 2.5], right]));
    assert!(mesh.path_is_walkable([left, wall, [4.0, 0.5], right]));
    assert!(mesh.path_is_walkable([wall]) && !mesh.path_is_walkable([[-1.0, 0.0]]));
    assert!(!mesh.path_is_walkable(Vec::<Vec2>::new()));
}

#[test]
fn a_snapshot_holds_what_is_open() {
    let mut level = DynamicCellMesh::new(rooms([door(0, 1, 1.0, 2.0), door(1, 2, 1.0, 2.0)]));
    let whole = level.snapshot().unwrap();
    level.set_portal_open(1, false).unwrap();
    assert_eq!(level.snapshot().unwrap(), rooms([door(0, 1, 1.0, 2.0)]));
    level.set_portal_open(1, true).unwrap();
    level.set_cell_open(0, false).unwrap();
    let rest = level.snapshot().unwrap();
    assert!(rest.cells().iter().map(Cell::id).eq([11, 12]) && !rest.is_walkable([1.0, 1.0]));
    assert_eq!(rest.portals(), [CellPortal::new(0, 1, [8.0, 1.0], [8.0, 2.0])]);
    assert_eq!(
        (&whole, level.is_cell_open(0), level.is_portal_open(0)),
        (level.base(), false, true)
    );
    assert_names(level.set_cell_open(3, true), "cell");

    let mut broken = DynamicCellMesh::new(rooms([door(0, 1, 1.0, 2.0), door(1, 2, 1.0, 1.0)]));
    broken.set_cell_open(0, false).unwrap();
    assert_eq!(broken.snapshot(), Err(Fault::ZeroLengthPortal { portal: 1 }));
}

#[test]
fn a_nav_mesh_keeps_walls_and_joins_overlapping_portals() {
    let mesh = rooms([door(0, 1, 0.5, 1.5), door(1, 0, 1.0, 2.0)]).to_nav_mesh().unwrap();
    let (from, to) = (Vec2::new(3.0, 3.5), Vec2::new(5.0, 3.5));
    assert_eq!(shortest(&mesh, from, to).unwrap(), [from, Vec2::new(4.0, 2.0), to]);
    assert_eq!(shortest(&mesh, from, Vec2::new(9.0, 1.0)), None);
}

#[test]
fn a_nav_mesh_keeps_the_wall_between_two_doors() {
    let mesh = rooms([door(0, 1, 0.0, 1.0), door(0, 1, 3.0, 4.0)]).to_nav_mesh().unwrap();
    let (from, to) = (Vec2::new(3.0, 2.25), Vec2::new(5.0, 2.25));
    assert_eq!(shortest(&mesh, from, to).unwrap(), [from, Vec2::new(4.0, 3.0), to]);
}

#[test]
fn a_hall_may_have_hundreds_of_doors() {
    let room = |i: usize| rectangle(i as u64, [i as f32, 0.0], [i as f32 + 1.0, 1.0]);
    let door = |i: usize| CellPortal::new(i, 400, [i as f32 + 0.25, 0.0], [i as f32 + 0.75, 0.0]);
    let hall = rectangle(400, [0.0, -3.0], [400.0, 0.0]);
    let mesh = CellMesh::new((0..400).map(room).chain([hall]), (0..400).map(door));
    let path = shortest(&mesh.to_nav_mesh().unwrap(), Vec2::new(0.75, 0.5), Vec2::new(399.25, 0.5));
    assert_near(length(&path.unwrap()), 399.5, 1e-2);
}

#[test]
fn what_a_nav_mesh_cannot_hold_is_refused() {
    let overlapping = [rectangle(0, [0.0, 0.0], [4.0, 4.0]), rectangle(1, [2.0, 0.0], [4.0, 4.0])];
    for mesh in [
        CellMesh::new([], []),
        rooms([door(0, 1, 1.0, 1.0002)]),
        rooms([door(0, 1, 1.0, 5.0)]),
        CellMesh::new(overlapping, [door(0, 1, 0.0, 4.0)]),
    ] {
        assert_names(mesh.to_nav_mesh(), "mesh");
    }
}
