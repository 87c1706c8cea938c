//! Cylinders are added, moved and removed one at a time, each followed by a whole update.

use std::time::Duration;

use landmark::{RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_rs_benches::timing::time;
use waymark_tilecache::{TileCache, TileCacheBuilder};

use crate::detour::CppCache;
use crate::{ROUNDS, STEP, Times, spots};

const COUNT: usize = 120;
const RADIUS: f32 = 1.0;
const HEIGHT: f32 = 2.0;

pub fn run(name: &str, level: &TriMesh, config: &RecastConfig) {
    let mut ours = TileCacheBuilder::new(config.clone())
        .build(&level.vertices, &level.indices)
        .expect("it bakes");
    let mut cpp = CppCache::new(level, config, COUNT + 8);
    let spots = spots(ours.nav_mesh(), COUNT);
    // C++ does not grow obstacles, so it gets them grown.
    let grown = RADIUS + config.walkable_radius as f32 * config.cs;
    let mut times = Times::default();
    for _ in 0..ROUNDS {
        times.keep_best([cpp_round(&mut cpp, &spots, grown), our_round(&mut ours, &spots)]);
    }
    times.print(name, COUNT);
    let bytes: usize = ours.layers().map(|layer| layer.byte_len()).sum();
    eprintln!("layers: {} kB in C++, {} kB in ours", cpp.bytes / 1000, bytes / 1000);
}

#[inline(never)]
fn our_round(cache: &mut TileCache, spots: &[Vec3]) -> [Duration; 3] {
    let mut handles = Vec::new();
    let update = |cache: &mut TileCache| drop(cache.update().expect("it rebuilds"));
    let add = time(|| {
        for spot in spots {
            handles.push(
                cache.add_obstacle(spot - Vec3::Y * 0.5, RADIUS, HEIGHT).expect("it is valid"),
            );
            update(cache);
        }
    });
    let moves = time(|| {
        for (&handle, spot) in handles.iter().zip(spots) {
            cache.move_obstacle(handle, spot + STEP - Vec3::Y * 0.5).expect("it exists");
            update(cache);
        }
    });
    let remove = time(|| {
        for &handle in &handles {
            cache.remove_obstacle(handle).expect("it exists");
            update(cache);
        }
    });
    [add, moves, remove]
}

#[inline(never)]
fn cpp_round(cache: &mut CppCache, spots: &[Vec3], radius: f32) -> [Duration; 3] {
    let mut handles = Vec::new();
    let add = time(|| {
        for spot in spots {
            handles.push(cache.add(spot - Vec3::Y * 0.5, radius, HEIGHT));
            cache.update();
        }
    });
    let moves = time(|| {
        for (handle, spot) in handles.iter_mut().zip(spots) {
            cache.remove(*handle);
            *handle = cache.add(spot + STEP - Vec3::Y * 0.5, radius, HEIGHT);
            cache.update();
        }
    });
    let remove = time(|| {
        for &handle in &handles {
            cache.remove(handle);
            cache.update();
        }
    });
    [add, moves, remove]
}
