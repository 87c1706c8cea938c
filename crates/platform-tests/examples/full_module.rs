//! A wasm module that reads a level, bakes, carves, moves a crowd and saves, to measure its size.

use std::error::Error;

use landmark::RecastConfig;
use landmark_common::TriMesh;
use waymark::{NavMesh, NavMeshQuery, QueryFilter};
use waymark_tilecache::TileCacheBuilder;

/// Plays on a level given as OBJ, and returns its mesh as a file, or what went wrong.
#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub fn play(obj: &str) -> Result<Vec<u8>, String> {
    play_on(obj).map_err(|error| error.to_string())
}

fn play_on(obj: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let level = TriMesh::from_obj_str(obj)?;
    let mesh = NavMesh::from_bytes(&platform_tests::bake(&level).to_postcard_bytes()?)?;
    let journeys = platform_tests::journeys(&mesh, 10);
    let [(from, start), (to, end)] = journeys[0];
    let path = NavMeshQuery::new(&mesh).find_shortest_path(
        from,
        to,
        start,
        end,
        &QueryFilter::default(),
    )?;

    let mut cache =
        TileCacheBuilder::new(RecastConfig::default()).build(&level.vertices, &level.indices)?;
    cache.add_obstacle(path.straight()[0], 1.0, 2.0)?;
    cache.update()?;

    let mut crowd = platform_tests::crowd(&mesh, &journeys);
    crowd.set_nav_mesh(cache.nav_mesh());
    platform_tests::march(&mut crowd, 60);
    Ok(cache.nav_mesh().to_binary_bytes()?)
}
