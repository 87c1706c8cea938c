use landmark_common::{ImportOptions, MeshError, TriMesh, UpAxis, Vec3, validate_triangles};

use crate::assert_refused;

const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];

#[test]
fn arrays_that_are_not_whole_triples_are_refused() {
    let vertices = validate_triangles(&CORNERS[..8], &[0, 1, 2]);
    assert!(matches!(vertices, Err(MeshError::VertexArrayNotTripled { len: 8 })));
    let indices = validate_triangles(&CORNERS, &[0, 1]);
    assert!(matches!(indices, Err(MeshError::IndexArrayNotTripled { len: 2 })));
    assert!(validate_triangles(&[], &[]).is_ok());
}

#[test]
fn an_index_out_of_range_names_its_triangle() {
    assert!(matches!(
        TriMesh::new(CORNERS.into(), vec![0, 1, 2, 2, 1, 3]),
        Err(MeshError::TriangleIndexOutOfBounds { i0: 2, i1: 1, i2: 3, vertex_count: 3 })
    ));
}

#[test]
fn a_vertex_must_be_finite_only_if_it_is_used() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let vertices = [&CORNERS[..], &[5.0, bad, 0.0]].concat();
        assert_refused(validate_triangles(&vertices, &[0, 1, 3]), &["vertex 3", "not finite"]);
        let mesh = TriMesh::new(vertices, vec![0, 1, 2]).unwrap();
        assert_eq!(mesh.calculate_bounds(), (Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0)));
    }
}

#[test]
fn a_z_up_floor_faces_up_after_import_and_down_if_flipped() {
    let text = b"v 0 0 100\nv 200 0 100\nv 0 300 100\nf 1 2 3";
    let options = ImportOptions::default().with_up(UpAxis::Z).with_scale(0.5);
    for (flip, sign) in [(false, 1.0), (true, -1.0)] {
        let mesh = TriMesh::from_bytes(text, &options.clone().with_flip(flip)).unwrap();
        assert_eq!(mesh.vertices, [0.0, 50.0, 0.0, 100.0, 50.0, 0.0, 0.0, 50.0, -150.0]);
        let [a, b, c] = mesh.triangles().next().unwrap();
        assert_eq!((b - a).cross(c - a).normalize(), Vec3::Y * sign);
    }
}

#[test]
fn a_bad_scale_is_refused_and_changes_nothing() {
    let original = TriMesh::new(CORNERS.map(|v| v * 1e10).into(), vec![0, 1, 2]).unwrap();
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e30] {
        let mut mesh = original.clone();
        let options = ImportOptions::default().with_up(UpAxis::Z).with_scale(scale);
        assert_refused(options.apply(&mut mesh), &["scale", "above 0"]);
        assert_eq!(mesh, original);
    }
}

#[test]
#[cfg(feature = "std")]
fn a_missing_file_is_named() {
    let error = TriMesh::from_obj("no/such/level.obj").unwrap_err();
    assert!(error.to_string().contains("no/such/level.obj"));
    assert!(matches!(error, MeshError::Io(e) if e.kind() == std::io::ErrorKind::NotFound));
}

#[test]
fn files_of_other_kinds_are_named() {
    let files: [(&[u8], &str); 6] = [
        (b"Kaydara FBX Binary  \0", "FBX"),
        (b"solid cube\nfacet normal 0 0 1", "STL"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00", "git lfs pull"),
        (b"TESM\x01\0\0\0", "not a level"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b" \r\n", "empty"),
    ];
    for (bytes, kind) in files {
        assert_refused(TriMesh::from_bytes(bytes, &ImportOptions::default()), &[kind]);
    }
}
