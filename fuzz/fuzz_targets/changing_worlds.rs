//! Every reader of the tile cache and of the dynamic mesh, chosen by the input's magic. What loads
//! is then changed and rebuilt.
//!
//! Seed the corpus with the files in both crates' `tests/samples`.

#![no_main]

use std::sync::Arc;

use waymark::{NavMesh, NavMeshQuery, QueryFilter, Vec3};
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{DynamicNavMesh, VoxelFile};
use waymark_tilecache::{TileCache, TileCacheLayer, TileCacheParams};

static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);

/// The bytes of a layer before its LZ4 block. The last four are the block's expanded length.
const LAYER_HEAD: usize = 64;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes.first_chunk() {
        Some(b"VOXL" | b"LXOV") => voxels(bytes),
        Some(b"GRD1") => layer(bytes),
        // A layer whose body is not compressed yet, so that mutations reach the checks behind LZ4.
        Some(b"GRD0") if bytes.len() > LAYER_HEAD => {
            let (head, body) = (&bytes[4..LAYER_HEAD - 4], &bytes[LAYER_HEAD..]);
            let len = (body.len() as u32).to_le_bytes();
            layer(&[b"GRD1", head, &len, &lz4_flex::block::compress(body)].concat());
        }
        // Each input gets a good checksum, or none would get past it.
        Some(b"WAYC") => {
            let body = &bytes[..bytes.len().saturating_sub(8)];
            TileCache::from_bytes(&[body, &CRC.checksum(body).to_le_bytes()].concat())
                .map(carve)
                .ok();
        }
        _ => drop(TileCache::from_bytes(bytes).map(carve)),
    }
});

fn layer(bytes: &[u8]) {
    let Ok(layer) = TileCacheLayer::from_bytes(bytes) else { return };
    let mut cache = TileCache::new(TileCacheParams::default()).unwrap();
    if cache.add_tiles([layer]).and_then(|()| cache.update()).is_ok() {
        carve(cache);
    }
}

fn carve(mut cache: TileCache) {
    let Some(spot) = spot(cache.nav_mesh()) else { return };
    let (polygons, size) = (cache.nav_mesh().poly_count(), cache.params().cs);
    let obstacle = cache.add_obstacle(spot, size, size).unwrap();
    drop(cache.update());
    cache.remove_obstacle(obstacle).unwrap();
    cache.update().unwrap();
    assert_eq!(cache.nav_mesh().poly_count(), polygons);
}

fn voxels(bytes: &[u8]) {
    let Ok(mut world) =
        VoxelFile::from_bytes(bytes).and_then(|file| DynamicNavMesh::from_voxel_file(&file))
    else {
        return;
    };
    let (min, max) = (world.config().world_min, world.config().world_max);
    assert!(world.voxel_query().raycast(max, min).is_none_or(|hit| hit.position.is_finite()));
    VoxelFile::from_bytes(&world.to_voxel_file().to_bytes().unwrap()).unwrap();
    if let Some(spot) = spot(world.nav_mesh()) {
        let collider = BoxCollider::new(spot, Vec3::splat(world.config().cell_size), 63, 0.5);
        drop(world.add_collider(Arc::new(collider)).and(world.update()));
    }
}

/// A point on the mesh, after a search across it.
fn spot(mesh: &NavMesh) -> Option<Vec3> {
    let ends = [mesh.polys().next()?, mesh.polys().last()?];
    let [start, end] = ends.map(|poly| poly.center().clamp(Vec3::splat(-1e9), Vec3::splat(1e9)));
    let [from, to] = ends.map(|poly| poly.reference());
    NavMeshQuery::new(mesh).find_path(from, to, start, end, &QueryFilter::all()).unwrap();
    Some(start)
}
