//! The levels that comparisons run on, read as RecastDemo reads them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use landmark_common::{ImportOptions, TriMesh};

/// The levels that ship with the C++.
pub const DEMO_LEVELS: [&str; 3] = ["nav_test", "dungeon", "undulating"];

/// One of [`DEMO_LEVELS`].
pub fn demo(name: &str) -> TriMesh {
    read(&cpp_root().join(format!("RecastDemo/Bin/Meshes/{name}.obj")), 1.0)
}

/// One of our own levels in `test-data/meshes`.
pub fn own(name: &str) -> TriMesh {
    read(&recast_test_levels::mesh_path(&format!("{name}.obj")), 1.0)
}

/// A third-party level under `$RECAST_DATA/levels`, in metres.
pub fn external(name: &str) -> TriMesh {
    let data = data_dir().expect("set RECAST_DATA to the folder of third-party files");
    read(&data.join(format!("levels/{name}.obj")), if name == "zdm2" { 0.125 } else { 1.0 })
}

/// The folder of third-party files, if `RECAST_DATA` names one.
pub fn data_dir() -> Option<PathBuf> {
    std::env::var_os("RECAST_DATA").map(PathBuf::from)
}

/// The C++ source tree inside the `recastnavigation-sys` package.
pub fn cpp_root() -> &'static Path {
    static ROOT: OnceLock<PathBuf> = OnceLock::new();
    ROOT.get_or_init(|| {
        let output = Command::new(env!("CARGO"))
            .args(["metadata", "--format-version=1", "--filter-platform=host-tuple"])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output()
            .expect("cargo runs");
        let metadata: serde_json::Value =
            serde_json::from_slice(&output.stdout).expect("cargo metadata prints JSON");
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let package = packages.find(|package| package["name"] == "recastnavigation-sys");
        let manifest = package.and_then(|package| package["manifest_path"].as_str());
        Path::new(manifest.expect("the C++ is a dependency")).with_file_name("recastnavigation")
    })
}

fn read(path: &Path, scale: f32) -> TriMesh {
    let options = ImportOptions::default().with_compat(true).with_scale(scale);
    TriMesh::load(path, &options).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
