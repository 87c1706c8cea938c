//! Off-mesh connections that come inside tiles.

use waymark::{NavMesh, NavMeshCreateParamsBuilder, OffMeshConnection, PolyFlags, TileData, Vec3};

use crate::support::*;

/// A square in the cell (0, 0), 10 higher for each layer.
pub(crate) fn tile_with(
    links: impl IntoIterator<Item = OffMeshConnection>,
    layer: i32,
) -> TileData {
    let corners = [at(0.0, 0.0), at(0.0, 32.0), at(32.0, 32.0), at(32.0, 0.0)];
    let raised = corners.map(|corner| corner + Vec3::Y * 10.0 * layer as f32);
    let builder = NavMeshCreateParamsBuilder::from_polygons(raised, [[0, 1, 2, 3]]);
    let builder = links.into_iter().fold(builder, |tile, link| tile.with_off_mesh_connection(link));
    builder.with_tile(0, 0, layer).build().unwrap().into()
}

fn hop(id: u32) -> OffMeshConnection {
    OffMeshConnection::new(at(id as f32, 5.0), at(id as f32, 25.0)).with_id(id)
}

fn ids(mesh: &NavMesh) -> Vec<u32> {
    let mut ids: Vec<_> = mesh.off_mesh_connections().map(|(_, link)| link.id).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn a_link_goes_when_its_tile_returns_without_it() {
    let first = NavMesh::from_tile(tile_with([hop(1), hop(2)], 0)).unwrap();
    let second = NavMesh::from_tile(tile_with([hop(2), hop(3)], 0)).unwrap();
    let second = second.tiles().next().unwrap().data();
    for (format, bytes) in crate::formats::files_of(&first) {
        let mut replaced = NavMesh::from_bytes(&bytes).unwrap();
        replaced.add_off_mesh_connection(hop(9)).unwrap();
        let mut streamed = replaced.clone();
        replaced.replace_tiles([], [second.clone()]).unwrap();
        streamed.remove_tile(snap(&streamed, at(5.0, 5.0)).0.tile()).unwrap();
        assert_eq!(ids(&streamed), [1, 2, 9]);
        streamed.add_tile(second.clone()).unwrap();
        assert_eq!([ids(&replaced), ids(&streamed)], [[2, 3, 9]; 2], "{format}");
    }
}

#[test]
fn a_link_keeps_its_handle_and_its_lock_until_its_tile_changes_it() {
    let mut mesh = NavMesh::from_tile(tile_with([hop(1), hop(2)], 0)).unwrap();
    let handles: Vec<_> = mesh.off_mesh_connections().map(|(handle, _)| handle).collect();
    mesh.set_poly_flags(handles[0], PolyFlags::DISABLED).unwrap();
    mesh.remove_off_mesh_connection(handles[1]).unwrap();
    let tile = mesh.remove_tile(snap(&mesh, at(5.0, 5.0)).0.tile()).unwrap();
    mesh.add_tile(tile).unwrap();
    assert_eq!(
        (ids(&mesh), mesh.poly(handles[0]).unwrap().flags()),
        (vec![1], PolyFlags::DISABLED)
    );

    let changed = hop(1).with_flags(PolyFlags::JUMP);
    mesh.replace_tiles([], [tile_with([changed], 0)]).unwrap();
    assert!(mesh.off_mesh_connections().map(|(_, link)| *link).eq([changed]));
}

#[test]
fn links_go_with_a_layer_that_a_cell_loses_and_stay_when_only_ground_is_replaced() {
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles([tile_with([hop(1)], 0), tile_with([hop(2)], 1)]).unwrap();
    mesh.replace_ground([[0, 0]], [tile_with([], 0), tile_with([], 1)]).unwrap();
    assert_eq!(ids(&mesh), [1, 2]);
    mesh.replace_tiles([[0, 0]], [tile_with([hop(1)], 0)]).unwrap();
    assert_eq!(ids(&mesh), [1]);
}
