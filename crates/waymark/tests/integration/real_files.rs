//! Files that others made. Set `RECAST_DATA` to their folder and pass `--include-ignored`.

use std::path::PathBuf;

use waymark::binary_format::{FileFormat, detect};
use waymark::{NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, QueryFilter};

use crate::formats::{assert_same, files_of};
use crate::support::*;

pub(crate) fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RECAST_DATA").expect("RECAST_DATA names the folder")).join(name)
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn real_sets_load_answer_and_survive_every_format() {
    for (name, format, tiles, polygons, connections) in [
        ("all_tiles_navmesh", FileFormat::Set64, 66, 271, 0),
        ("dungeon_all_tiles_navmesh", FileFormat::Set64, 41, 143, 0),
        ("dungeon_all_tiles_navmesh_32bit", FileFormat::Set32, 41, 143, 0),
        ("offmeshcons", FileFormat::Set32, 4, 120, 1),
        ("mesh2", FileFormat::Set32, 18, 151, 0),
        ("solo_navmesh", FileFormat::Set32, 1, 71, 0),
    ] {
        let bytes = std::fs::read(data(&format!("navmeshes/{name}.bin"))).unwrap();
        let mesh = NavMesh::from_binary_bytes(&bytes).unwrap();
        let s = mesh.summary();
        assert_eq!(
            (
                detect(&bytes).unwrap(),
                s.tiles,
                s.polygons,
                s.off_mesh_connections,
                s.unattached_connections
            ),
            (format, tiles, polygons, connections, 0),
            "{name}"
        );
        exercise(&mesh);
        let (query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::all());
        for poly in mesh.polys().filter(|poly| query.is_valid_poly_ref(poly.reference(), &filter)) {
            assert!(
                flat(query.snap(poly.center(), &filter).unwrap().1 - poly.center()).length() < 1.5,
                "{name}"
            );
        }
        files_of(&mesh)
            .iter()
            .for_each(|(_, bytes)| assert_same(&NavMesh::from_bytes(bytes).unwrap(), &mesh));
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn a_navmesh_exported_from_blender_can_be_walked() {
    let level = landmark_common::TriMesh::from_obj(data("obj-dialects/level.nav.obj")).unwrap();
    let tile = NavMeshCreateParamsBuilder::from_polygons(
        level.vertices.as_chunks::<3>().0,
        level.indices.chunks(3),
    );
    let mesh = NavMesh::from_tile(tile.build().unwrap()).unwrap();
    // Counted from the file's shared edges by a separate script.
    assert_eq!((mesh.poly_count(), mesh.summary().islands), (552, 24));
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    let reach = |poly: waymark::Poly<'_>| {
        query.find_polys_around_circle(poly.reference(), poly.center(), 1e3, &filter).unwrap().len()
    };
    assert_eq!(mesh.polys().map(reach).max(), Some(353));
    exercise(&mesh);
}
