//! Levels for tests and benchmarks, the same on every platform.
//!
//! [`Scene`] builds small ones by hand, [`town`] makes one of any size, and [`mesh_path`] finds the
//! OBJ files in `meshes/`.

mod house;
mod levels;
mod random;
mod scene;
mod town;
mod village;

use std::fmt::Write;
use std::path::PathBuf;

pub use landmark_common::TriMesh;
pub use levels::small_levels;
pub use random::Random;
pub use scene::Scene;
pub use town::town;

/// The path of a level in `meshes/`, such as `"stairs.obj"`.
pub fn mesh_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "meshes", name].iter().collect()
}

/// A mesh as OBJ text that reads back to the same bits.
pub fn to_obj(mesh: &TriMesh) -> String {
    let mut text = String::new();
    // Writing to a `String` cannot fail.
    for [x, y, z] in mesh.vertices.as_chunks().0 {
        let _ = writeln!(text, "v {x} {y} {z}");
    }
    for [a, b, c] in mesh.indices.as_chunks().0 {
        let _ = writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1);
    }
    text
}
