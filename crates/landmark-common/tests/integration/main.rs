//! landmark-common, as a user sees it.

mod debug;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_poses;
#[cfg(feature = "gltf")]
mod gltf_sides;
mod gset;
mod mesh;
mod obj;
#[cfg(feature = "std")]
mod real_files;
#[cfg(feature = "gltf")]
mod references;
mod simplify;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    result: Result<T, landmark_common::MeshError>,
    parts: &[&str],
) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
