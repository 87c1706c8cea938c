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
    assert!((1..bytes.len()).contains(&mesh.tri_count));

    // Tabs keep every record off the fast path for plain ones, and must change nothing.
    let tabbed = TriMesh::from_obj_str(&decode_text(bytes).replace(' ', "\t"));
    assert_eq!(tabbed.unwrap(), mesh);

    // Ear clipping and the dropping of vertices only ever take away from RecastDemo's reading.
    if let Ok(fanned) = TriMesh::from_bytes(bytes, &ImportOptions::default().with_compat(true)) {
        validate_triangles(&fanned.vertices, &fanned.indices).unwrap();
        assert!(fanned.tri_count >= mesh.tri_count && fanned.vert_count >= mesh.vert_count);
    }
});
