//! Our own formats keep gates, and Detour's never show a locked one as open.

use waymark::binary_format::{ExportLoss, RefWidth};
use waymark::{NavMesh, PolyFlags};

use super::{gatehouse, links_taken};

/// The samples hold the `gatehouse`. They must never be written again.
#[test]
#[cfg(feature = "serialization")]
fn json_and_postcard_keep_gates_in_version_3() {
    let (mesh, _) = gatehouse();
    let (json, postcard) = (mesh.to_json_bytes().unwrap(), mesh.to_postcard_bytes().unwrap());
    assert_eq!(postcard[4], 3);
    let samples =
        [&include_bytes!("../../samples/v3.json")[..], include_bytes!("../../samples/v3.postcard")];
    for bytes in [&json[..], &postcard].into_iter().chain(samples) {
        let mut loaded = NavMesh::from_bytes(bytes).unwrap();
        assert!(loaded.gates().eq(mesh.gates()));
        assert_eq!(
            ["red", "blue", "green"].map(|key| links_taken(&loaded, [key])),
            [Some(0), Some(1), None]
        );
        loaded.set_gate(1, "red", false).unwrap();
        assert_eq!(links_taken(&loaded, []), Some(0));
    }
    assert!(NavMesh::from_bytes(&postcard).unwrap().changes_since(&mesh).is_empty());
    let stray = String::from_utf8(json).unwrap().replace("[[0,1]]", "[[99,1]]");
    assert!(NavMesh::from_bytes(stray.as_bytes()).unwrap_err().to_string().contains("polygon 99"));
}

#[test]
fn a_set_is_refused_or_has_locked_ground_without_flags() {
    let (mut mesh, _) = gatehouse();
    assert!(mesh.to_binary_bytes().unwrap_err().to_string().contains("gates"));
    assert!(mesh.tile_at(0, 0, 0).unwrap().data().to_bytes(RefWidth::Auto).is_err());
    let (bytes, losses) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    assert_eq!(losses, [ExportLoss::Gates(1)]);
    assert_eq!(links_taken(&NavMesh::from_bytes(&bytes).unwrap(), ["red", "blue"]), None);
    mesh.set_gate(2, "blue", false).unwrap();
    let (bytes, _) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    assert_eq!(links_taken(&NavMesh::from_bytes(&bytes).unwrap(), []), Some(1));
}

#[test]
fn a_tile_state_hides_the_flags_of_locked_ground_from_detour_only() {
    let (mut mesh, _) = gatehouse();
    let tile = mesh.tile_at(0, 0, 0).unwrap();
    let (index, poly) = tile.polys().enumerate().find(|(_, poly)| poly.gates() == [1]).unwrap();
    let (tile, poly) = (tile.reference(), poly.reference());
    mesh.set_poly_flags(poly, PolyFlags::DOOR).unwrap();
    let state = mesh.store_tile_state(tile).unwrap();
    assert_eq!(state[16 + 4 * index..][..2], [0, 0]);
    mesh.set_poly_flags(poly, PolyFlags::SWIM).and(mesh.set_gate(1, "red", false)).unwrap();
    mesh.restore_tile_state(tile, &state).unwrap();
    let info = mesh.poly(poly).unwrap().info();
    assert_eq!((info.flags, info.is_locked), (PolyFlags::DOOR, false));
}
