//! Tiled bakes: the same tiles however the work is split.

use std::ops::ControlFlow;
use std::sync::Mutex;

use landmark::*;
use recast_test_levels::{Random, Scene, town};

use crate::geometry::{Ground, bake, seeds, voxel};

fn tiled(tile_size: i32) -> RecastConfig {
    RecastConfig::default().with_tile_size(tile_size)
}

#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_gives_the_same_meshes() {
    let level = town(130.0, 3);
    for config in [
        tiled(0),
        voxel(),
        tiled(0).with_compat(true),
        tiled(48),
        voxel().with_tile_size(48),
        tiled(250),
    ] {
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [one, two, seven] =
            [1, 2, 7].map(|threads| pool(threads).install(|| bake(&level, config.clone())));
        assert!(!one.is_empty() && one == two && one == seven, "{config:?}");
    }
}

#[test]
fn tiles_cover_the_ground_of_one_tile() {
    let level = town(80.0, 1);
    let config = RecastConfig::default().with_min_region_area(0).with_max_simplification_error(0.5);
    let [whole, parts] = [0, 32]
        .map(|tile_size| Ground::baked(&level, config.clone().with_tile_size(tile_size)).area());
    assert!(whole > 4000.0 && (parts / whole - 1.0).abs() < 0.005, "{whole} and {parts}");
}

#[test]
fn tiles_share_the_corners_on_their_seams_exactly() {
    let level = Scene::new().floor([1000.1, -333.3], [1060.1, -300.0], 0.0).build();
    let tiles = bake(&level, voxel().with_tile_size(32));
    let pairs: Vec<_> = tiles.windows(2).filter(|pair| pair[0].z == pair[1].z).collect();
    assert!(pairs.len() >= 18);
    for pair in pairs {
        let [west, east] = [0, 1].map(|at| pair[at].voxel_meshes().unwrap().0);
        assert_eq!(west.bounds().1.x, east.bounds().0.x);
        assert_eq!(west.lattice().origin(), east.lattice().origin());
    }
}

#[test]
fn shards_and_single_tiles_add_up_to_one_bake() {
    let (level, builder) = (town(60.0, 2), RecastBuilder::new(tiled(40)));
    let prepared = || builder.tiled(&level.vertices, &level.indices).unwrap();
    let all = prepared().build_all().unwrap();
    let mut shards: Vec<BakedTile> =
        (1..=3).flat_map(|shard| prepared().shard(shard, 3).build_all().unwrap()).collect();
    shards.sort_by_key(|tile| (tile.z, tile.x));
    assert!(all.len() == 25 && all == shards);
    assert!(prepared().build_tile(3, 1).unwrap().as_ref() == Some(&all[8]));
    assert!(matches!(prepared().build_tile(5, 0), Err(BuildError::TileOutOfBounds { .. })));
    for (shard, count) in [(0, 3), (4, 3), (0, 0)] {
        assert!(matches!(
            prepared().shard(shard, count).build_all(),
            Err(BuildError::InvalidShard { .. })
        ));
    }
}

#[test]
fn rebaking_what_an_edit_touches_equals_a_full_bake() {
    let before = town(60.0, 4);
    for seed in seeds(12) {
        let mut random = Random::new(seed);
        let config =
            tiled(24).with_compat(seed % 2 == 1).with_bounds([0.0, -20.0, 0.0], [60.0, 40.0, 60.0]);
        let min = Vec3::new(random.range(-2.0, 58.0), -10.0, random.range(-2.0, 58.0));
        let max = min + Vec3::new(random.range(0.1, 9.0), 40.0, random.range(0.1, 9.0));
        let mut after = before.clone();
        after.append(&Scene::new().cuboid(min.into(), max.into()).build());

        let builder = RecastBuilder::new(config.clone());
        let edit = builder.tiled(&after.vertices, &after.indices).unwrap().touching(min, max);
        let mut tiles = bake(&before, config.clone());
        tiles.retain(|tile| !edit.tiles().any(|touched| touched == [tile.x, tile.z]));
        tiles.extend(edit.build_all().unwrap());
        tiles.sort_by_key(|tile| (tile.z, tile.x));
        assert!(edit.tiles().count() <= 9 && tiles == bake(&after, config), "seed {seed}");
    }
}

#[test]
fn progress_counts_every_tile_and_can_cancel() {
    let (level, builder) =
        (Scene::new().floor([0.0; 2], [96.0; 2], 0.0).build(), RecastBuilder::new(tiled(16)));
    let run = |stop_at: usize| {
        let seen = Mutex::new(Vec::new());
        let report = |progress: Progress| {
            assert_eq!(progress.total, 400);
            seen.lock().unwrap().push(progress.done);
            if progress.done >= stop_at {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let result =
            builder.tiled(&level.vertices, &level.indices).unwrap().on_progress(report).build_all();
        (result, seen.into_inner().unwrap())
    };
    let (result, mut seen) = run(usize::MAX);
    seen.sort_unstable();
    assert!(result.is_ok() && seen.into_iter().eq(1..=400));
    let (result, seen) = run(3);
    assert!(matches!(result, Err(BuildError::Cancelled)) && seen.len() < 400);
}

#[test]
fn a_strip_25_km_long_needs_tiles_and_is_whole_in_them() {
    let level = Scene::new().floor([0.0; 2], [25_000.0, 6.0], 0.0).build();
    let error = RecastBuilder::default().build_mesh(&level.vertices, &level.indices).unwrap_err();
    assert!(error.needs_tiles() && error.to_string().contains("tiles"), "{error}");
    let ground = Ground::baked(&level, tiled(64));
    assert!(
        (1..250).all(|step| ground.covers(step as f32 * 100.0, 3.0))
            && ground.covers(24_998.0, 3.0)
    );
}

#[test]
fn merged_tiles_are_one_connected_mesh() {
    let tiles =
        bake(&Scene::new().floor([0.0; 2], [19.2, 9.6], 0.0).build(), voxel().with_tile_size(32));
    let meshes = tiles.iter().map(|tile| tile.voxel_meshes().unwrap());
    let (mesh, detail) = MeshMerger::default().merge(&RecastContext::new(), meshes).unwrap();
    assert_eq!((mesh.poly_count(), mesh.vert_count(), detail.mesh_count()), (2, 6, 2));
    assert!(mesh.polygon(0).unwrap().neighbors().any(|neighbor| neighbor == Neighbor::Polygon(1)));
    assert!((Ground::of([&mesh]).area() - 17.4 * 7.8).abs() < 0.01);
    assert_eq!(copy_poly_mesh(&mesh), mesh);
}

#[test]
fn merging_keeps_heights_and_refuses_other_cells() {
    let floor = |y: f32, cs: f32| {
        bake(&Scene::new().floor([y; 2], [y + 9.0; 2], y).build(), voxel().with_cell_size(cs))
            .remove(0)
    };
    let merge = |tiles: &[BakedTile]| {
        MeshMerger::default()
            .merge(&RecastContext::new(), tiles.iter().map(|tile| tile.voxel_meshes().unwrap()))
    };
    let (mesh, _) = merge(&[floor(0.0, 0.3), floor(12.0, 0.3)]).unwrap();
    assert!(Ground::of([&mesh]).at(16.0, 16.5).any(|(y, _)| (y - 12.0).abs() < 0.01));
    assert!(matches!(
        merge(&[floor(0.0, 0.3), floor(12.0, 0.2)]),
        Err(BuildError::IncompatibleMesh { index: 1, .. })
    ));
    assert!(matches!(merge(&[]), Err(BuildError::EmptyMeshList)));
}

#[test]
#[cfg(feature = "parallel")]
fn background_work_leaves_every_thread_of_the_global_pool_free() {
    let name = || std::thread::current().name().map(String::from);
    let background = landmark::in_background_pool(|| rayon::broadcast(|_| name()));
    assert_eq!(background.len(), landmark::thread_count());
    assert!(rayon::broadcast(|_| name()).iter().all(|name| !background.contains(name)));
}
