//! The oracle drives the C++ as RecastDemo does: it gives the counts that RecastDemo shows.

use landmark::RecastConfig;
use recast_rs_benches::levels;
use recast_rs_benches::recast::{Layout, bake_tile};

/// Tiles, polygons, vertices, detail vertices and detail triangles.
fn counts(level: &str, tile_size: i32) -> [i32; 5] {
    let (mesh, config) = (levels::demo(level), RecastConfig::default().with_tile_size(tile_size));
    Layout::new(&mesh, &config).jobs.iter().fold([0; 5], |sum, job| {
        let tile = bake_tile(&mesh.vertices, job, &config, None, &mut ()).unwrap();
        let (polygons, detail) = (&tile.polygons, &tile.detail);
        let counts =
            [polygons.npolys.min(1), polygons.npolys, polygons.nverts, detail.nverts, detail.ntris];
        std::array::from_fn(|i| sum[i] + counts[i])
    })
}

#[test]
fn the_oracle_gives_the_counts_of_recast_demo() {
    assert_eq!(counts("nav_test", 0), [1, 155, 349, 812, 561]);
    assert_eq!(counts("dungeon", 0), [1, 118, 223, 513, 291]);
    assert_eq!(counts("undulating", 0), [1, 216, 374, 2805, 3198]);
    assert_eq!(counts("nav_test", 32), [66, 272, 819, 1215, 710]);
    assert_eq!(counts("dungeon", 32), [41, 143, 398, 621, 344]);
    assert_eq!(counts("undulating", 32), [121, 357, 884, 3168, 3080]);
}
