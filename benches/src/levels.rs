//! The levels that comparisons run on, read as RecastDemo reads them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use landmark_common::{ImportOptions, TriMesh, Vec3};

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

/// The town and race track of Godot's demo "Truck Town", from `$RECAST_DATA/levels`.
///
/// Its storeys are 2.2 units high, so it is enlarged to suit a person. It stands on a flat apron
/// 2 km wide, which would be nearly all of the bake, so that is drawn in to the bounds of the rest.
pub fn truck_town() -> TriMesh {
    const SCALE: f32 = 1.5;
    const APRON_STARTS: f32 = 500.0 * SCALE;
    let data = data_dir().expect("set RECAST_DATA to the folder of third-party files");
    let mut level = read(&data.join("levels/town_model.gltf"), SCALE);
    let vertices = level.vertices.as_chunks_mut::<3>().0;
    let town = vertices.iter().map(|&vertex| Vec3::from(vertex));
    let town = town.filter(|vertex| vertex.abs().max_element() < APRON_STARTS);
    let (min, max) = (town.clone().fold(Vec3::MAX, Vec3::min), town.fold(Vec3::MIN, Vec3::max));
    for vertex in vertices {
        *vertex = Vec3::from(*vertex).clamp(min, max).to_array();
    }
    level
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
