//! Many links, and wide ones. What an edit allocates stands for the work that it does.

use recast_test_levels::Random;
use waymark::{NavMesh, OffMeshConnection};

use crate::allocation::bytes_allocated_by;
use crate::support::*;

fn hops(count: usize, side: f32) -> Vec<OffMeshConnection> {
    let mut random = Random::new(1);
    let hop = |id| {
        let start = at(random.range(1.0, side - 3.0), random.range(1.0, side - 1.0));
        OffMeshConnection::new(start, start + at(2.0, 0.0)).with_id(id as u32)
    };
    (0..count).map(hop).collect()
}

#[test]
fn adding_loading_and_removing_links_on_one_tile_is_linear() {
    let bytes_per_link = |count: usize| {
        let (mut mesh, links) = (quad(32.0, 32.0), hops(count, 32.0));
        let (adding, handles) =
            bytes_allocated_by(|| mesh.add_off_mesh_connections(links).unwrap());
        let file = mesh.to_binary_bytes().unwrap();
        let (loading, mut loaded) = bytes_allocated_by(|| NavMesh::from_bytes(&file).unwrap());
        let tile = loaded.tiles().next().unwrap().data().clone();
        let (streaming, _) = bytes_allocated_by(|| loaded.replace_tiles([], [tile]).unwrap());
        assert_eq!(loaded.off_mesh_connections().count(), count);
        let (removing, ()) =
            bytes_allocated_by(|| mesh.remove_off_mesh_connections(handles).unwrap());
        [adding, loading, streaming, removing].map(|bytes| bytes / count as u64)
    };
    // Lists grow by doubling, so counts that are a power of two apart waste the same share.
    let (few, many) = (bytes_per_link(2_000), bytes_per_link(32_000));
    assert!(few.iter().zip(many).all(|(few, many)| many < few * 5 / 4), "{few:?} {many:?}");
}

#[test]
fn a_wide_link_slows_no_edit_while_it_is_there_or_after_it_has_gone() {
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles((0..100).map(|i| square_tile(i % 10, i / 10, 0, 0.0))).unwrap();
    mesh.add_off_mesh_connections(hops(5_000, 320.0)).unwrap();
    let edit = |mesh: &mut NavMesh| {
        bytes_allocated_by(|| mesh.replace_tiles([], [square_tile(5, 5, 0, 0.0)]).unwrap()).0
    };
    let before = [(); 2].map(|()| edit(&mut mesh))[1];
    let wide = OffMeshConnection::new(at(9.0, 9.0), at(300.0, 9.0)).with_radius(500.0);
    let handle = mesh.add_off_mesh_connection(wide).unwrap();
    assert!(edit(&mut mesh) < before * 11 / 10);
    mesh.remove_off_mesh_connection(handle).unwrap();
    assert_eq!(edit(&mut mesh), before);
}

#[test]
fn a_link_of_any_radius_finds_ground_that_arrives_later() {
    for (radius, cell) in [(40.0, 1), (500.0, -15), (3e4, 900), (f32::MAX, -100_000)] {
        let mut mesh = NavMesh::new(Default::default()).unwrap();
        let link = OffMeshConnection::new(at(1.0, 1.0), at(2.0, 2.0)).with_radius(radius);
        mesh.add_off_mesh_connection(link).unwrap();
        let tile = mesh.add_tile(square_tile(cell, 0, 0, 0.0)).unwrap();
        assert_eq!(mesh.summary().unattached_connections, 0, "{radius}");
        mesh.remove_tile(tile).unwrap();
        assert_eq!(mesh.summary().unattached_connections, 1);
    }
}
