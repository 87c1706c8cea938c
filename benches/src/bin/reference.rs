//! Writes the counts and hashes of C++ Recast on our own levels to `test-data/reference/`.

use recast_rs_benches::recast::{Layout, bake_tile};
use recast_rs_benches::reference_cases::{HEADER, cases, row};

fn main() -> std::io::Result<()> {
    let mut file = HEADER.to_owned();
    for case in cases() {
        let mut stages = Vec::new();
        for job in &Layout::new(&case.level, &case.config).jobs {
            let mut tile = Vec::new();
            let baked =
                bake_tile(&case.level.vertices, job, &case.config, case.marks.as_ref(), &mut tile);
            if case.config.tile_size == 0 {
                stages = tile;
            } else if baked.is_some_and(|meshes| meshes.polygons.npolys > 0) {
                stages.extend(tile.drain(tile.len() - 2..));
            }
        }
        file += &(row(&case, &stages).join("\t") + "\n");
    }
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/reference/recast.tsv"), file)
}
