//! The commands that a release's manual showed.

use std::fs;
use std::path::Path;

use recast_test_levels::mesh_path;

use crate::workshop::Workshop;

#[test]
fn the_commands_of_each_release_succeed_and_do_so_again() {
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("../release-tests/0.2.0");
    let shop = Workshop::new();
    let copy = |from: &Path, to: &str| {
        fs::create_dir_all(shop.path(to).parent().unwrap()).unwrap();
        fs::copy(from, shop.path(to)).unwrap();
    };
    copy(&mesh_path("village.obj"), "test-data/meshes/village.obj");
    copy(&mesh_path("village.obj"), "world.obj");
    for name in ["manual-scene.toml", "gatehouse.toml", "level.obj"] {
        copy(&release.join("files").join(name), &format!("levels/{name}"));
    }
    shop.write("pairs.csv", "10,0,32,80,6,15\n");
    let commands = fs::read_to_string(release.join("commands.txt")).unwrap();
    for line in commands.repeat(2).lines().filter(|line| !line.starts_with('#')) {
        shop.run(line).succeeds();
    }
}
