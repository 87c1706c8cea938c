//! Files written by other tools. `RECAST_DATA` names the folder that holds them.

use std::path::PathBuf;

use landmark_common::{ImportOptions, TriMesh};

use crate::assert_refused;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RECAST_DATA").expect("set RECAST_DATA")).join(name)
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn each_dialect_of_obj_gives_its_triangles() {
    let files = [
        ("concave_polygon", 64),
        ("box_longline", 944),
        ("box_UTF16BE", 12),
        ("cube_with_vertexcolors", 12),
        ("testmixed", 12),
        ("cornell_box", 36),
        ("cube-vertex-w-component", 12),
        ("leading-decimal-dot-issue-201", 1),
        ("wallhole", 66),
        ("level.nav", 552),
        ("terrain", 1682),
    ];
    for (name, triangles) in files {
        let path = data(&format!("obj-dialects/{name}.obj"));
        let fanned = TriMesh::load(&path, &ImportOptions::default().with_compat(true)).unwrap();
        let clipped = TriMesh::from_obj(&path).unwrap();
        assert_eq!((fanned.tri_count, clipped.tri_count), (triangles, triangles), "{name}");
        let overlap = fanned.surface_area() / clipped.surface_area() - 1.0;
        assert_eq!(overlap > 1e-3, matches!(name, "concave_polygon" | "wallhole"), "{name}");
    }
    assert_refused(TriMesh::from_obj(data("obj-dialects/point_cloud.obj")), &["no faces"]);
}

#[test]
#[cfg(feature = "gltf")]
#[ignore = "needs RECAST_DATA"]
fn each_level_gives_its_triangles() {
    let files = [
        ("nav_test.gset", 1612),
        ("zdm2.obj", 70_754),
        ("cloverleaf.obj", 1564),
        ("town_model.gltf", 30_477),
        ("proto-level.glb", 26_773),
        ("bridges.glb", 7158),
        ("tower-big.glb", 12_826),
    ];
    for (name, triangles) in files {
        let mesh = TriMesh::load(data(&format!("levels/{name}")), &ImportOptions::default());
        assert_eq!(mesh.unwrap().tri_count, triangles, "{name}");
    }
}
