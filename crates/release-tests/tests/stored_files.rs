//! Opens the files of each release, and finds in them all that `examples/write_files.rs` put there.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use waymark::{
    NavMesh, NavMeshQuery, OffMeshConnection, Poly, PolyFlags, QueryFilter, TileData, Vec3,
};
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{DynamicNavMesh, VoxelFile};
use waymark_grid::{Compact2D, Gradient};
use waymark_scene::{Artifact, Navigator, PathStatus, Request, Scene, validate};
use waymark_tilecache::{TileCache, TileCacheLayer};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const WATER: PolyFlags = PolyFlags::WALK.union(PolyFlags::SWIM);

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "0.2.0/files", name].iter().collect()
}

fn read(name: &str) -> Outcome<Vec<u8>> {
    Ok(std::fs::read(path(name))?)
}

/// The polygon at this very place.
fn ground(mesh: &NavMesh, x: f32, z: f32) -> Option<Poly<'_>> {
    let nearest = NavMeshQuery::new(mesh).find_nearest_poly(
        [x, 0.0, z],
        [0.01, 1.0, 0.01],
        &QueryFilter::all(),
    );
    let (poly, _) = nearest.ok().filter(|(_, at)| (at.x - x).hypot(at.z - z) < 1e-3)?;
    mesh.poly(poly).ok()
}

/// Whether there is a way along z = 5.
fn leads(mesh: &NavMesh, from_x: f32, to_x: f32) -> Outcome<bool> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::all());
    let (from, start) = query.snap([from_x, 0.0, 5.0], &filter)?;
    let (to, end) = query.snap([to_x, 0.0, 5.0], &filter)?;
    Ok(!query.find_path(from, to, start, end, &filter)?.is_partial())
}

fn assert_banks(mesh: &NavMesh, cost_of_leap: f32) -> Outcome {
    let leap =
        OffMeshConnection::new([18.0, 0.0, 5.0], [28.0, 0.0, 5.0]).with_id(7).with_radius(1.0);
    let leap = leap.with_area(9).with_bidirectional(false).with_cost(cost_of_leap);
    assert!(mesh.off_mesh_connections().map(|(_, link)| *link).eq([leap]));
    assert!(leads(mesh, 2.0, 38.0)? && !leads(mesh, 38.0, 2.0)?);
    let pond = ground(mesh, 6.0, 15.0).ok_or("no pond")?;
    assert_eq!((pond.area(), pond.flags()), (5, WATER));
    Ok(())
}

#[test]
fn a_mesh_opens_in_every_format_with_each_vertex_and_handle() -> Outcome {
    let text: Value = serde_json::from_slice(&read("mesh.json")?)?;
    let stored = text["mesh"]["tiles"].as_array().ok_or("no tiles")?;
    let from_json = NavMesh::load_from_json(path("mesh.json"))?;
    assert_eq!(from_json.tile_count(), stored.len());
    for (tile, stored) in from_json.tiles().zip(stored) {
        let vertices: Vec<[f32; 3]> = serde_json::from_value(stored["vertices"].clone())?;
        assert!(tile.data().vertices().iter().map(Vec3::to_array).eq(vertices));
        assert_eq!(Some(tile.poly_count()), stored["polygons"].as_array().map(Vec::len));
    }
    for name in ["mesh.json", "mesh.postcard", "set-32.bin", "set-64.bin"] {
        let mesh = NavMesh::load_from_binary(path(name))?;
        assert_banks(&mesh, 1.0)?;
        assert!(mesh.tiles().map(|tile| tile.data()).eq(from_json.tiles().map(|tile| tile.data())));
        let door = ground(&mesh, 3.0, 3.0).ok_or("no door")?;
        let (salt, ..) = waymark::decode_poly_ref(door.reference());
        assert_eq!((door.flags().bits(), salt), (0x8005, 2), "{name}");
    }
    Ok(())
}

#[test]
fn a_tile_takes_its_stored_state() -> Outcome {
    let mut mesh = NavMesh::from_bytes(&read("set-64.bin")?)?;
    let tile = mesh.tile_at(0, 0, 0).ok_or("no tile")?.reference();
    let with_door = mesh.remove_tile(tile)?;
    mesh.add_tile_as(TileData::from_bytes(&read("tile.bin")?)?, tile)?;
    assert_ne!(mesh.tile(tile)?.data(), &with_door);
    mesh.restore_tile_state(tile, &read("tile-state.bin")?)?;
    assert_eq!(mesh.tile(tile)?.data(), &with_door);
    Ok(())
}

#[test]
fn shards_merge() -> Outcome {
    let merged = NavMesh::from_files(&[read("shard-2.bin")?, read("shard-1.bin")?])?.summary();
    let whole = NavMesh::from_bytes(&read("set-32.bin")?)?.summary();
    assert_eq!((merged.tiles, merged.polygons, merged.area), (6, whole.polygons, whole.area));
    Ok(())
}

#[test]
fn a_tile_cache_opens_with_its_obstacles_and_takes_a_stored_layer() -> Outcome {
    for name in ["cache.json", "cache.postcard"] {
        let mut cache = TileCache::load(path(name))?;
        assert_banks(cache.nav_mesh(), 2.0)?;
        let covered = |cache: &TileCache| {
            [(12.0, 10.0), (34.0, 14.0), (3.0, 3.0)]
                .map(|(x, z)| ground(cache.nav_mesh(), x, z).is_none())
        };
        let obstacles: Vec<_> = cache.obstacles().map(|(handle, _)| handle).collect();
        assert_eq!((obstacles.len(), covered(&cache)), (3, [true, true, false]));
        cache.remove_obstacle(obstacles[1])?;
        cache.remove_tile(0, 0)?;
        cache.update()?;
        assert_eq!(covered(&cache), [true, false, true]);
        cache.add_tiles([TileCacheLayer::from_bytes(&read("cache-layer.bin")?)?])?;
        cache.update()?;
        assert_eq!(covered(&cache), [true, false, false]);
    }
    Ok(())
}

#[test]
fn voxels_open_with_their_agent_and_take_a_bridge() -> Outcome {
    for name in ["lz4.voxels", "plain.voxels"] {
        let mut world = DynamicNavMesh::from_voxel_file(&VoxelFile::load(path(name))?)?;
        let config = world.config();
        assert_eq!(
            [config.cell_size, config.walkable_radius, config.walkable_height],
            [1.0, 1.0, 1.6]
        );
        assert!(leads(world.nav_mesh(), 4.0, 16.0)? && !leads(world.nav_mesh(), 4.0, 36.0)?);
        world.add_collider(Arc::new(BoxCollider::new(
            [23.0, -0.2, 10.0],
            [5.0, 0.2, 6.0],
            63,
            0.5,
        )))?;
        world.update()?;
        assert!(leads(world.nav_mesh(), 4.0, 36.0)?);
    }
    Ok(())
}

#[test]
fn the_manuals_scene_opens_as_typed_as_written_and_as_baked() -> Outcome {
    let typed = Scene::load(path("manual-scene.toml"))?;
    let written = Scene::load(path("scene.toml"))?;
    assert_eq!(written.fingerprint("human")?, typed.fingerprint("human")?);
    for artifact in [Artifact::load(path("artifact.nav"))?, typed.bake("human")?] {
        assert_eq!(artifact.bounds().samples, typed.bounds[0].samples);
        assert!(artifact.links().eq(typed.links.iter().cloned()));
        let (navigator, request) = (Navigator::new(), Request::default());
        navigator.load(&artifact)?;
        let there = navigator.find_path([3.0, 0.0, 5.0], [57.0, 0.0, 5.0], &request)?;
        assert_eq!(there.status, PathStatus::Full);
        assert!(validate(&[artifact])?.failures.is_empty());

        let profile = navigator.profile("human")?;
        let mesh = profile.nav_mesh();
        assert!(ground(mesh, 4.5, 1.5).is_none() && ground(mesh, 30.0, 5.0).is_none());
        let mud = ground(mesh, 53.0, 2.0).ok_or("no mud")?;
        assert_eq!(mesh.area_costs()[usize::from(mud.area())], 5.0);
    }
    Ok(())
}

#[test]
fn a_grid_and_its_gradient_open() -> Outcome {
    let grid: Compact2D = serde_json::from_slice(&read("grid.json")?)?;
    assert_eq!(grid, Compact2D::from_text(".3#\n...")?.with_corner_cutting(true));
    let mut field: Gradient = serde_json::from_slice(&read("gradient.json")?)?;
    // The bottom row: a step down, a diagonal, and a step on from that.
    let expected = [1.5, 0.5 + 2f32.sqrt(), 1.5 + 2f32.sqrt()];
    for _ in ["as stored", "spread again from its target"] {
        assert!(field.distances().skip(3).zip(expected).all(|(got, due)| (got - due).abs() < 1e-6));
        field.spread(&grid);
    }
    Ok(())
}
