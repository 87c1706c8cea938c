use recast_test_levels::Random;
use waymark::{
    NavMesh, NavMeshCreateParamsBuilder, NavMeshParams, OffMeshConnection, PolyFlags,
    StraightPathFlags, TileData, Vec3,
};

use crate::support::*;

pub(crate) fn two_islands() -> NavMesh {
    bake(floor(10.0, 10.0).floor([50.0, 0.0], [60.0, 10.0], 0.0), 32)
}

pub(crate) fn zip_line() -> OffMeshConnection {
    OffMeshConnection::new(at(5.0, 5.0), at(55.0, 5.0)).with_id(77)
}

#[test]
fn a_long_connection_works_in_any_order_of_loading() {
    let (source, mut random) = (two_islands(), Random::new(1));
    for _ in 0..20 {
        let mut steps: Vec<_> =
            source.tiles().map(|tile| Some(tile.data().clone())).chain([None]).collect();
        let mut mesh = NavMesh::new(*source.params()).unwrap();
        while !steps.is_empty() {
            match steps.swap_remove(random.below(steps.len())) {
                Some(tile) => mesh.add_tile(tile).map(drop).unwrap(),
                None => mesh.add_off_mesh_connection(zip_line()).map(drop).unwrap(),
            }
        }
        let (path, straight) = route(&mesh, at(3.0, 5.0), at(57.0, 5.0));
        assert!(!path.is_partial() && straight.links() == [77]);
        assert_near(straight.length(), 54.0, 1e-3);
        assert_eq!(straight.flags()[1], StraightPathFlags::OFF_MESH_CONNECTION);
    }
}

#[test]
fn direction_flags_and_removal_decide_whether_it_is_taken() {
    let mut mesh = two_islands();
    let open = |mesh: &NavMesh| {
        [(3.0, 57.0), (57.0, 3.0)]
            .map(|(from, to)| !route(mesh, at(from, 5.0), at(to, 5.0)).0.is_partial())
    };
    let line = mesh.add_off_mesh_connection(zip_line().with_bidirectional(false)).unwrap();
    assert_eq!((open(&mesh), mesh.summary().islands), ([true, false], 1));
    mesh.set_poly_flags(line, PolyFlags::DISABLED).unwrap();
    assert_eq!(open(&mesh), [false, false]);
    mesh.set_poly_flags(line, PolyFlags::WALK).unwrap();

    // Nothing leads back from the far end, yet the connection must learn of its flags.
    let (from, landing) = (snap(&mesh, at(3.0, 5.0)), snap(&mesh, at(55.0, 5.0)));
    let mut closed = mesh.clone();
    closed.set_poly_flags(landing.0, PolyFlags::DISABLED).unwrap();
    let path = waymark::NavMeshQuery::new(&closed)
        .find_path(from.0, landing.0, from.1, landing.1, &waymark::QueryFilter::default())
        .unwrap();
    assert!(path.is_partial() && !path.contains(&line));

    assert_eq!(mesh.remove_off_mesh_connection(line).unwrap().id, 77);
    assert_eq!((open(&mesh), mesh.summary().islands), ([false, false], 2));
    mesh.add_off_mesh_connection(zip_line()).unwrap();
    assert_eq!(open(&mesh), [true, true]);
    assert_names(mesh.remove_off_mesh_connection(line), "connection");
}

#[test]
fn a_connection_waits_for_its_ground_to_return() {
    let mut mesh = two_islands();
    mesh.add_off_mesh_connection(zip_line()).unwrap();
    let tile = mesh.remove_tile(snap(&mesh, at(55.0, 5.0)).0.tile()).unwrap();
    assert_eq!(mesh.summary().unattached_connections, 1);
    mesh.add_tile(tile).unwrap();
    assert_eq!(route(&mesh, at(3.0, 5.0), at(57.0, 5.0)).1.links(), [77]);
}

#[test]
fn its_cost_is_weighed_against_walking() {
    let open = bake(floor(80.0, 40.0), 32);
    let taken = |start: Vec3, end: Vec3, cost| {
        let mut mesh = open.clone();
        mesh.add_off_mesh_connection(OffMeshConnection::new(start, end).with_cost(cost)).unwrap();
        !route(&mesh, at(20.0, 5.0), at(70.0, 5.0)).1.links().is_empty()
    };
    assert!(taken(at(22.0, 5.0), at(68.0, 5.0), 0.5) && !taken(at(22.0, 5.0), at(68.0, 5.0), 2.0));
    // A teleporter is worth walking away from the goal for.
    assert!(taken(at(3.0, 12.0), at(75.0, 12.0), 0.0));
}

#[test]
fn a_path_that_starts_on_its_entrance_still_reports_it() {
    let mut mesh = bake(floor_with_deck(), 0);
    mesh.add_off_mesh_connection(
        OffMeshConnection::new([5.0, 0.0, 5.0], [5.0, 5.0, 5.0]).with_id(3),
    )
    .unwrap();
    let (_, straight) = route(&mesh, at(5.0, 5.0), Vec3::new(9.0, 5.0, 5.0));
    assert_eq!(
        straight.flags()[0],
        StraightPathFlags::START | StraightPathFlags::OFF_MESH_CONNECTION
    );
    assert!(straight.links() == [3] && straight.len() == 3);
    assert_near(straight.length(), 9.0, 0.25);
}

#[test]
fn a_tile_that_streams_in_twice_brings_its_connection_once() {
    let corners = [at(0.0, 0.0), at(0.0, 32.0), at(32.0, 32.0), at(32.0, 0.0)];
    let builder = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]])
        .with_off_mesh_connection(zip_line());
    let (tile, mut mesh) =
        (TileData::from(builder.build().unwrap()), NavMesh::new(NavMeshParams::default()).unwrap());
    let first = mesh.add_tile(tile.clone()).unwrap();
    mesh.remove_tile(first).unwrap();
    mesh.add_tile(tile).unwrap();
    assert_eq!(mesh.off_mesh_connections().count(), 1);
}

#[test]
fn a_bad_connection_is_named_and_spoils_its_whole_batch() {
    let mut mesh = two_islands();
    for (bad, name) in [
        (zip_line().with_cost(-1.0), "connection.cost"),
        (zip_line().with_radius(f32::NAN), "connection.radius"),
        (zip_line().with_area(64), "connection.area"),
        (OffMeshConnection { end: Vec3::INFINITY, ..zip_line() }, "connection.end"),
    ] {
        assert_names(mesh.add_off_mesh_connections([zip_line(), bad]), name);
    }
    assert_eq!(mesh.off_mesh_connections().count(), 0);
}
