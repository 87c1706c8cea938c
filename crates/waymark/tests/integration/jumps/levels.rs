//! Whole levels against the oracle. For the real ones, set `RECAST_DATA` and pass `--include-ignored`.

use std::path::PathBuf;

use landmark::Precision;
use landmark_common::ImportOptions;
use recast_test_levels::{Random, Scene, town};

use super::oracle::Oracle;
use super::*;

/// Returns the share of the possible moves that is found.
#[track_caller]
fn judge(name: &str, level: &TriMesh, agent: AgentProfile, tries: usize) -> f32 {
    let plain = bake_without_links(level, agent, 64);
    let mut linked = plain.clone();
    linked.generate_links(&agent, &level.vertices, &level.indices).unwrap();
    let oracle = Oracle::new(level, agent);
    let (faults, coverage) = (oracle.faults(&linked), oracle.coverage(&plain, &linked, tries));
    let share = |count: usize| count as f32 / coverage.possible.max(1) as f32;
    println!(
        "{name}: {} polygons, {} links, {} faults; of {} moves {:.1}% found, {:.1}% connected",
        plain.poly_count(),
        links_of(&linked).len(),
        faults.len(),
        coverage.possible,
        100.0 * share(coverage.found),
        100.0 * share(coverage.connected),
    );
    coverage.missed.iter().take(3).for_each(|[start, end]| println!("  missed {start} to {end}"));
    assert!(faults.is_empty(), "{name}: {:#?}", &faults[..faults.len().min(5)]);
    share(coverage.found)
}

/// Slabs at any height and angle over a floor, with rails and beams between them.
pub(super) fn ruins(seed: u64) -> Scene {
    let (mut random, mut scene) =
        (Random::new(seed), Scene::new().floor([0.0, 0.0], [40.0, 40.0], 0.0));
    for part in 0..40 {
        let (size, bottom, top) = match part % 4 {
            0 => ([random.range(2.0, 8.0), 0.02], random.range(0.0, 5.0), random.range(0.02, 1.5)),
            1 => ([random.range(1.0, 4.0), random.range(1.0, 4.0)], random.range(2.5, 4.5), 0.3),
            _ => ([random.range(1.0, 4.0), random.range(1.0, 4.0)], 0.0, random.range(0.5, 5.0)),
        };
        let block =
            Scene::new().cuboid([-size[0], bottom, -size[1]], [size[0], bottom + top, size[1]]);
        let place = [random.range(4.0, 36.0), 0.0, random.range(4.0, 36.0)];
        scene = scene.place(block, random.range(0.0, 3.2), place);
    }
    scene
}

#[test]
fn in_random_ruins_nothing_collides_and_most_moves_are_found() {
    for seed in 0..4 {
        assert!(judge("ruins", &ruins(seed).build(), athlete(), 400) > 0.85);
    }
}

#[test]
fn nor_does_anything_collide_on_a_voxel_mesh() {
    let agent = athlete().with_precision(Precision::Voxel);
    for seed in 4..6 {
        assert!(judge("ruins", &ruins(seed).build(), agent, 400) > 0.7);
    }
}

/// It prints the shares, with `--nocapture`.
#[test]
#[ignore = "needs RECAST_DATA"]
fn on_real_levels_nothing_collides_and_most_moves_are_found() {
    let data =
        PathBuf::from(std::env::var_os("RECAST_DATA").expect("RECAST_DATA names the folder"));
    let files = [
        "nav_test.obj",
        "dungeon.obj",
        "undulating.obj",
        "zdm2.obj",
        "house.obj",
        "proto-level.glb",
    ];
    let real = files.map(|file| {
        let options =
            ImportOptions::default().with_scale(if file == "zdm2.obj" { 0.125 } else { 1.0 });
        (file, TriMesh::load(data.join("levels").join(file), &options).unwrap())
    });
    let judged = |(name, level): (&str, TriMesh)| {
        std::panic::catch_unwind(|| judge(name, &level, athlete(), 4_000))
    };
    let shares: Vec<_> = real.into_iter().chain([("town", town(320.0, 1))]).map(judged).collect();
    assert!(shares.into_iter().all(|share| share.is_ok_and(|share| share > 0.75)));
}
