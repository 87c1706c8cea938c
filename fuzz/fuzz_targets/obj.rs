//! Any bytes, read as OBJ, are refused or give a sound mesh no larger than the file warrants.

#![no_main]

use landmark_common::{ImportOptions, TriMesh, decode_text, validate_triangles};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mesh) = TriMesh::from_obj_str(&decode_text(bytes)) else { return };
    validate_triangles(&mesh.vertices, &mesh.indices).unwrap();
    assert_eq!(
        (mesh.vert_count * 3, mesh.tri_count * 3),
        (mesh.vertices.len(), mesh.indices.len())
    );
    assert!((1..8 * bytes.len()).contains(&mesh.tri_count));

    // Tabs keep every record off the fast path for plain ones, and must change nothing.
    let tabbed = TriMesh::from_obj_str(&decode_text(bytes).replace(' ', "\t"));
    assert_eq!(tabbed.unwrap(), mesh);

    // Cutting a concave face can add vertices, but only on that face's edges.
    if let Ok(fanned) = TriMesh::from_bytes(bytes, &ImportOptions::default().with_compat(true)) {
        validate_triangles(&fanned.vertices, &fanned.indices).unwrap();
        let ((min, max), (low, high)) = (mesh.calculate_bounds(), fanned.calculate_bounds());
        let slack = low.abs().max(high.abs()) * f32::EPSILON;
        assert!(min.cmpge(low - slack).all() && max.cmple(high + slack).all());
    }
});
