//! Cylinders are added, moved and removed one at a time, each followed by a whole update.

use landmark::{RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_rs_benches::timing::time;
use waymark_tilecache::{ObstacleRef, TileCache, TileCacheBuilder};

use crate::detour::CppCache;
use crate::{ROUNDS, Round, STEP, Times, spots};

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

/// Times `change` at each spot, which it gets with its number and as the base of a cylinder.
fn at_each(spots: &[Vec3], mut change: impl FnMut(usize, Vec3)) -> Vec<std::time::Duration> {
    spots.iter().enumerate().map(|(at, spot)| time(|| change(at, spot - Vec3::Y * 0.5))).collect()
}

fn our_round(cache: &mut TileCache, spots: &[Vec3]) -> Round {
    let mut handles = Vec::<ObstacleRef>::new();
    [0, 1, 2].map(|change| {
        at_each(spots, |at, base| {
            let edit = match change {
                0 => cache.add_obstacle(base, RADIUS, HEIGHT).map(|handle| handles.push(handle)),
                1 => cache.move_obstacle(handles[at], base + STEP),
                _ => cache.remove_obstacle(handles[at]),
            };
            edit.and(cache.update()).expect("it rebuilds");
        })
    })
}

fn cpp_round(cache: &mut CppCache, spots: &[Vec3], radius: f32) -> Round {
    let mut handles = Vec::new();
    [0, 1, 2].map(|change| {
        at_each(spots, |at, base| {
            match change {
                0 => handles.push(cache.add(base, radius, HEIGHT)),
                1 => {
                    cache.remove(handles[at]);
                    handles[at] = cache.add(base + STEP, radius, HEIGHT);
                }
                _ => cache.remove(handles[at]),
            }
            cache.update();
        })
    })
}
