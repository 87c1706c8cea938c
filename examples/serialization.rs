//! Writes one mesh in the three formats and reads each back.

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use waymark::NavMesh;

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = TriMesh::from_obj(LEVEL)?;
    let mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)?;

    let files = [
        ("the navmesh set of C++ Detour", mesh.to_binary_bytes()?),
        ("postcard", mesh.to_postcard_bytes()?),
        ("JSON", mesh.to_json_bytes()?),
    ];
    for (format, bytes) in &files {
        // One reader recognises them all.
        let loaded = NavMesh::from_bytes(bytes)?;
        assert_eq!(loaded.poly_count(), mesh.poly_count());
        println!("{} polygons in {} bytes of {format}", loaded.poly_count(), bytes.len());
    }

    let (_, bytes) = &files[1];
    let error = NavMesh::from_bytes(&bytes[..bytes.len() / 2]).expect_err("half a file is refused");
    println!("half a file: {error}");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
