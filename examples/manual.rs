//! Runs the code samples of the README and the manual as doctests, and gives them their setting.

pub use landmark::{AgentProfile, Precision, RecastBuilder, RecastConfig};
pub use landmark_common::{ImportOptions, TriMesh, UpAxis};
pub use waymark::*;

/// A point on a mesh, and its polygon.
pub type Spot = (PolyRef, Vec3);

/// Makes the repository's root the current folder, from which the samples name their files.
pub fn enter_repository() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).expect("it exists");
}

/// The level that the manual shows.
pub fn village() -> TriMesh {
    TriMesh::from_obj(concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/village.obj"))
        .expect("it is in the repository")
}

/// The village's mesh, a spot in a cottage and one on the fort.
pub fn journey() -> (NavMesh, Spot, Spot) {
    let level = village();
    let mesh = NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices)
        .expect("it bakes");
    let [start, end] = [[10.0, 0.0, 32.0], [80.0, 6.0, 15.0]].map(|point| {
        NavMeshQuery::new(&mesh).snap(point, &QueryFilter::default()).expect("ground")
    });
    (mesh, start, end)
}

macro_rules! pages {
    ($($module:ident: $file:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../docs/src/", $file))]
        mod $module {}
    )*};
}

pages! {
    baking: "baking.md",
    characters: "characters.md",
    links: "links.md",
    crowds: "crowds.md",
    dynamic_mesh: "dynamic-mesh.md",
    getting_started: "getting-started.md",
    grids: "grids.md",
    input_files: "input-files.md",
    living_mesh: "living-mesh.md",
    moving_platforms: "moving-platforms.md",
    paths: "paths.md",
    planar: "planar.md",
    queries: "queries.md",
    scenes: "scenes.md",
    tile_cache: "tile-cache.md",
    world: "world.md",
    readme: "../../README.md",
}
