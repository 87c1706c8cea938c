//! Speeds, capacities and break costs: their ranges, and that each file keeps them or is refused.

use waymark::binary_format::{ExportLoss, RefWidth};
use waymark::{NavMesh, OffMeshConnection};

use super::{gatehouse, links_taken};
use crate::changes::squares;
use crate::support::*;

fn ladder() -> OffMeshConnection {
    OffMeshConnection::new(at(2.0, 2.0), at(9.0, 2.0)).with_id(7).with_capacity(2)
}

/// The gatehouse, in which the band can be broken, with a ladder for two and a slow area.
#[cfg(feature = "serialization")]
fn fortress() -> NavMesh {
    let (mut mesh, _) = gatehouse();
    mesh.add_off_mesh_connection(ladder()).unwrap();
    mesh.set_area_speed(3, 0.25).and(mesh.set_break_cost(1, 12.5)).unwrap();
    mesh
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let mut mesh = squares();
    for speed in [0.0, 0.009, 100.1, -1.0, f32::NAN] {
        assert_names(mesh.set_area_speed(1, speed), "speed");
    }
    for cost in [-1.0, 2e9, f32::NAN, f32::INFINITY] {
        assert_names(mesh.set_break_cost(1, cost), "break_cost");
    }
    assert_names(mesh.set_area_speed(64, 1.0), "area");
    assert_names(mesh.add_off_mesh_connection(ladder().with_capacity(0)), "connection.capacity");
    assert!(mesh.area_speeds() == &[1.0; 64] && !mesh.has_breakables());
    mesh.set_area_speed(0, 0.01).and(mesh.set_area_speed(63, 100.0)).unwrap();
}

#[test]
fn no_key_opens_a_gate_while_it_has_a_break_cost() {
    let (before, _) = gatehouse();
    let mut mesh = before.clone();
    mesh.set_break_cost(1, 5.0).unwrap();
    assert_eq!(links_taken(&mesh, ["red"]), None);
    assert!(!mesh.changes_since(&before).is_empty() && !mesh.has_same_breakables(&before));
    let priced = mesh.clone();
    mesh.set_gate(1, "red", false).unwrap();
    assert!(links_taken(&mesh, []).is_none() && mesh.has_same_breakables(&priced));
    mesh.set_break_cost(1, 6.0).unwrap();
    assert!(!mesh.has_same_breakables(&priced));
    assert_eq!(mesh.remove_break_cost(1), Some(6.0));
    assert!(links_taken(&mesh, []) == Some(0) && mesh.has_same_breakables(&before));
}

/// The samples hold the `fortress`. They must never be written again.
#[test]
#[cfg(feature = "serialization")]
fn json_and_postcard_keep_them_in_version_4() {
    let mesh = fortress();
    let (json, postcard) = (mesh.to_json_bytes().unwrap(), mesh.to_postcard_bytes().unwrap());
    assert_eq!(postcard[4], 4);
    let samples =
        [&include_bytes!("../../samples/v4.json")[..], include_bytes!("../../samples/v4.postcard")];
    for bytes in [&json[..], &postcard].into_iter().chain(samples) {
        let loaded = NavMesh::from_bytes(bytes).unwrap();
        assert_eq!(loaded.area_speeds()[2..5], [1.0, 0.25, 1.0]);
        assert!(loaded.breakables().eq([(1, 12.5)]));
        assert!(loaded.off_mesh_connections().map(|(_, link)| link.capacity).eq([None, Some(2)]));
        assert_eq!(links_taken(&loaded, ["red"]), None);
    }
    let mut only_a_speed = squares();
    only_a_speed.set_area_speed(0, 2.0).unwrap();
    let loaded = NavMesh::from_bytes(&only_a_speed.to_postcard_bytes().unwrap()).unwrap();
    assert_eq!(loaded.area_speeds()[0], 2.0);
}

#[test]
#[cfg(feature = "serialization")]
fn a_merge_keeps_them_unless_the_files_disagree() {
    let mesh = fortress();
    let merged_with = |edit: fn(&mut NavMesh) -> waymark::Result<()>| {
        let mut other = NavMesh::new(*mesh.params()).unwrap();
        edit(&mut other).unwrap();
        NavMesh::from_files(&[&mesh, &other].map(|one| one.to_postcard_bytes().unwrap()))
    };
    let merged = merged_with(|other| other.set_area_speed(4, 3.0)).unwrap();
    assert_eq!(merged.area_speeds()[3..5], [0.25, 3.0]);
    assert!(merged.has_same_breakables(&mesh));
    assert!(merged.off_mesh_connections().any(|(_, link)| *link == ladder()));
    let refusal = |result: waymark::Result<NavMesh>| result.unwrap_err().to_string();
    assert!(refusal(merged_with(|other| other.set_area_speed(3, 3.0))).contains("speed"));
    assert!(refusal(merged_with(|other| other.set_break_cost(1, 3.0))).contains("to break"));
}

#[test]
fn a_set_is_refused_or_lists_what_it_loses() {
    let mut mesh = squares();
    mesh.add_off_mesh_connection(ladder()).unwrap();
    assert!(mesh.to_binary_bytes().unwrap_err().to_string().contains("capacity"));
    mesh.set_area_speed(3, 0.5).and(mesh.set_break_cost(9, 1.0)).unwrap();
    let (bytes, losses) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    let speed = ExportLoss::AreaSpeed { area: 3, speed: 0.5 };
    assert_eq!(losses, [ExportLoss::Capacity(ladder()), speed, ExportLoss::Gates(9)]);
    assert_eq!(NavMesh::from_bytes(&bytes).unwrap().off_mesh_connections().count(), 1);
}
