//! Any bytes, read as a level of any format (glTF, GLB, .gset), are refused or give a sound mesh.

#![no_main]

use landmark_common::{ImportOptions, Level, validate_triangles};

/// What every file that the level refers to holds.
const OTHER_FILE: &[u8] = b"v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let level = Level::from_bytes(bytes, &ImportOptions::default(), |_| Some(OTHER_FILE.into()));
    if let Ok(level) = level {
        validate_triangles(&level.mesh.vertices, &level.mesh.indices).unwrap();
        assert!(level.sides.is_empty() || level.sides.len() == level.mesh.tri_count);
    }
});
