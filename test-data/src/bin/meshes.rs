//! Writes the files in `meshes/` anew: `cargo run -p recast-test-levels --bin meshes`.

use recast_test_levels::{mesh_path, small_levels, to_obj};

fn main() -> std::io::Result<()> {
    for (name, about, scene) in small_levels() {
        std::fs::write(mesh_path(name), format!("# {about}\n{}", to_obj(&scene.build())))?;
    }
    Ok(())
}
