//! The same tests run natively, in Node and under QEMU. Each checks that its result is sensible,
//! and then that its hash is the one that x86_64 Linux gives.

use std::sync::Arc;

use landmark::RecastConfig;
use landmark_common::TriMesh;
use platform_tests::{bake, crowd, hash, hash_points, journeys, march, waypoints};
use recast_test_levels::{Scene, town};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;
use waymark::{IntoVec3, NavMesh, NavMeshQuery, QueryFilter};
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig, VoxelFile};
use waymark_grid::{Compact2D, Gradient};
use waymark_scene::{Artifact, Navigator, PathStatus, Request};
use waymark_tilecache::{TileCache, TileCacheBuilder};

#[track_caller]
fn assert_pinned<const N: usize>(hashes: [u64; N], pinned: [u64; N]) {
    assert!(hashes == pinned, "this platform gives {hashes:016x?}");
}

fn hash_of(mesh: &NavMesh) -> u64 {
    hash(&mesh.to_binary_bytes().unwrap())
}

fn floor() -> TriMesh {
    Scene::new().floor([0.0, 0.0], [30.0, 30.0], 0.0).build()
}

/// The length of the way through the middle of [`floor`], which is 24 while nothing blocks it.
fn crossing(mesh: &NavMesh) -> f32 {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let [(from, start), (to, end)] =
        [3.0, 27.0].map(|x| query.snap([x, 0.0, 15.0], &filter).unwrap());
    let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
    assert!(!path.is_partial());
    path.straight().length()
}

#[test]
fn a_town_bakes_and_survives_every_format() {
    let mesh = bake(&town(60.0, 1));
    let files = [mesh.to_binary_bytes(), mesh.to_postcard_bytes(), mesh.to_json_bytes()];
    let files = files.map(Result::unwrap);
    for file in &files {
        assert_eq!(hash_of(&NavMesh::from_bytes(file).unwrap()), hash_of(&mesh));
    }
    assert!(mesh.summary().area > 60.0 * 60.0 / 2.0);
    assert_pinned(
        files.map(|file| hash(&file)),
        [0x0b96dbdad4a6d6dc, 0x3a35eabb00e43fb0, 0x8e94af5107115f17],
    );
}

#[test]
fn paths_are_found() {
    let mesh = bake(&town(60.0, 1));
    let (journeys, mut query) = (journeys(&mesh, 100), NavMeshQuery::new(&mesh));
    let shortest = journeys.iter().flat_map(|&[(from, start), (to, end)]| {
        let path = query.find_shortest_path(from, to, start, end, &QueryFilter::default()).unwrap();
        assert!(path.is_partial() || path.straight().last().unwrap().distance(end) < 1e-3);
        path.straight().to_vec()
    });
    let paths = [shortest.collect(), waypoints(&mesh, &journeys)];
    assert_pinned(
        paths.map(|points| hash_points(&points)),
        [0xb38466e15a5d052f, 0xe6918d6ed656a46d],
    );
}

#[test]
fn a_crowd_walks_with_either_avoidance() {
    let mesh = bake(&town(60.0, 1));
    let journeys = journeys(&mesh, 40);
    let (sampling, mut orca) = (crowd(&mesh, &journeys), crowd(&mesh, &journeys));
    orca.enable_rvo();
    let hashes = [sampling, orca].map(|mut crowd| {
        let hash = march(&mut crowd, 180);
        let agents = crowd.agents().zip(&journeys);
        let moved = agents.filter(|(agent, [start, _])| agent.get_pos().distance(start.1) > 3.0);
        assert!(moved.count() > 30);
        hash
    });
    assert_pinned(hashes, [0x9175850e243855d5, 0x86ceea77c53620e4]);
}

/// There are enough of them to be stepped on several threads, where there are threads.
#[test]
fn characters_follow_every_kind_of_order() {
    let mesh = bake(&town(120.0, 1));
    let journeys = journeys(&mesh, 520);
    let mut crowd = crowd(&mesh, &journeys);
    let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
    for (index, (&id, &[(_, start), (_, end)])) in ids.iter().zip(&journeys).enumerate().skip(1) {
        crowd.set_far(id, index % 3 == 0).unwrap();
        match index % 20 {
            0 => crowd.patrol(id, [end, start]),
            1 => crowd.chase(id, ids[index - 1]),
            2 => crowd.flee(id, start + [1.0, 0.0, 0.5].into_vec3(), 8.0),
            3 => crowd.surround(id, ids[0], 3.0),
            4 => crowd.add_impulse(id, [7.0, 3.0, -4.0]),
            _ => Ok(()),
        }
        .unwrap();
    }
    let hash = march(&mut crowd, 120);
    let agents = crowd.agents().zip(&journeys);
    assert!(
        agents.filter(|(agent, [start, _])| agent.get_pos().distance(start.1) > 2.0).count() > 400
    );
    assert_pinned([hash], [0x7f04d348c9572a03]);
}

#[test]
fn an_obstacle_is_cut_and_saved() {
    let floor = floor();
    let builder = TileCacheBuilder::new(RecastConfig::default());
    let mut cache = builder.build(&floor.vertices, &floor.indices).unwrap();
    assert!((crossing(cache.nav_mesh()) - 24.0).abs() < 1e-3);
    cache.add_oriented_box_obstacle([15.0, 1.0, 15.0], [1.0, 2.0, 8.0], 0.3).unwrap();
    cache.update().unwrap();
    let file = cache.to_postcard_bytes().unwrap();
    assert!(crossing(TileCache::from_postcard_bytes(&file).unwrap().nav_mesh()) > 28.0);
    assert_pinned([hash_of(cache.nav_mesh())], [0x380b718ca7012e77]);
}

#[cfg_attr(target_family = "wasm", test)]
async fn a_dynamic_rebuild_is_awaited() {
    let config = DynamicNavMeshConfig::default().with_bounds([0.0, -5.0, 0.0], [30.0, 5.0, 30.0]);
    let mut world = DynamicNavMesh::with_tile_grid(config, 2, 2).unwrap();
    let ground = BoxCollider::new([15.0, -0.5, 15.0], [15.0, 0.5, 15.0], 63, 0.5);
    world.add_collider(Arc::new(ground)).unwrap();
    world.update_async().await.unwrap();
    assert!((crossing(world.nav_mesh()) - 24.0).abs() < 1e-3);
    let wall = BoxCollider::new([15.0, 1.0, 15.0], [1.0, 2.0, 8.0], 0, 0.5);
    world.add_collider(Arc::new(wall)).unwrap();
    world.update_async().await.unwrap();
    assert!(crossing(world.nav_mesh()) > 28.0);
    assert_pinned([hash_of(world.nav_mesh())], [0xbae8e9af7e6c78ef]);
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_dynamic_rebuild_is_blocked_on() {
    futures_lite::future::block_on(a_dynamic_rebuild_is_awaited());
}

/// From 64 kB on, LZ4 packs differently where pointers have 32 bits.
#[test]
fn a_large_voxel_tile_unpacks_to_the_same_content() {
    let floor = floor();
    let config = DynamicNavMeshConfig::default().with_bounds_around(&floor.vertices, 5.0);
    let mut world = DynamicNavMesh::with_tile_grid(config, 1, 1).unwrap();
    world.set_static_geometry(&floor.vertices, &floor.indices).unwrap();
    let file = world.to_voxel_file();
    let unpacked = VoxelFile::from_bytes(&file.to_bytes().unwrap()).unwrap();
    let [content, again] = [file, unpacked].map(|file| file.to_uncompressed_bytes().unwrap());
    assert!(content.len() > 2 << 16 && content == again);
    assert_pinned([hash(&content)], [0xe3a50a8ee856dd57]);
}

#[test]
fn a_scene_becomes_an_artifact_that_a_navigator_loads() {
    let text = r#"
        geometry = [{ file = "floor.obj" }]
        obstacles = [{ min = [14, 0, 5], max = [16, 3, 25] }]
        bounds = [{ name = "all", min = [0, -5, 0], max = [30, 5, 30], output = "all.nav" }]"#;
    let obj = recast_test_levels::to_obj(&floor());
    let scene = waymark_scene::Scene::from_toml("scene.toml", text, |_| Some(obj.clone().into()));
    let artifact = Navigator::from_scene(&scene.unwrap()).unwrap().artifact("all").unwrap();
    let (file, navigator) = (artifact.to_bytes().unwrap(), Navigator::new());
    navigator.load(&Artifact::from_bytes(&file).unwrap()).unwrap();
    let path = navigator.find_path([3.0, 0.0, 15.0], [27.0, 0.0, 15.0], &Request::default());
    assert!(path.is_ok_and(|path| path.status == PathStatus::Full && path.length > 31.0));
    assert_pinned([hash(&file)], [0xd6de98307ab12f4d]);
}

#[test]
fn a_field_spreads_round_a_wall() {
    let grid = Compact2D::from_text("..#..\n..#..\n.....").unwrap();
    let mut field = Gradient::from_mesh(&grid);
    field.set_distance(grid.xy_to_index(4, 0).unwrap(), 0.0);
    field.spread(&grid);
    assert!((field.get_distance(0) - (4.0 + 2.0 * 2f32.sqrt())).abs() < 1e-5);
}
