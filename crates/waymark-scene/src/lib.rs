//! From a level file to a path: scenes, baked artifacts and a navigator.
//!
//! ```
//! # std::env::set_current_dir(recast_test_levels::mesh_path(""))?;
//! use waymark_scene::{Navigator, Request, Scene};
//!
//! let scene = Scene::from_level("village.obj")?;
//! let navigator = Navigator::from_scene(&scene)?;
//! let path = navigator.find_path([10.0, 0.0, 32.0], [80.0, 6.0, 15.0], &Request::default())?;
//! println!("{:?}: {:.1} m through {:?}", path.status, path.length, path.points);
//! # assert_eq!(path.status, waymark_scene::PathStatus::Full);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a world, in code or as TOML | [`Scene`] |
//! | bake it, now or in the background, and again after an edit | [`Navigator::bake`], [`Navigator::bake_async`] |
//! | ask where and which way | [`Navigator::find_path`] and its neighbours, with a [`Request`] |
//! | walk a route frame by frame | [`NavCorridor`] |
//! | bake ahead of time, and ship the result | [`Artifact`], [`Navigator::load`] |
//! | check links, samples and connectivity | [`validate`] |
//! | hand the mesh to a crowd or a renderer | [`Navigator::profile`] |
//!
//! Features: `parallel` (all cores) and `gltf` (glTF and GLB levels), both default. The crate needs
//! `std`, but neither files nor threads: on the web, use [`Scene::from_toml`] and
//! [`Artifact::from_bytes`].

#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod artifact;
mod bake;
mod corridor;
mod error;
mod file;
mod mesh;
mod navigator;
mod scene;
mod validate;

pub use artifact::{Artifact, Fingerprint, Freshness};
pub use corridor::{Corner, NavCorridor};
pub use error::{Result, SceneError};
pub use landmark::{AgentProfile, in_background_pool};
pub use landmark_common::{ImportOptions, IntoVec3, Level, LevelVolume, TriMesh, UpAxis, Vec3};
pub use navigator::{
    BakeOutcome, BakeTask, BakedProfile, Navigator, Path, PathStatus, Profile, Request, Trace,
};
pub use scene::{Area, Bounds, Include, Link, Sample, Scene};
pub use validate::{Component, Failure, Report, validate};
pub use waymark::{Keys, NavMesh, QueryFilter, WallHit};
pub use waymark_dynamic::{Geometry, Obstacle, Rotation, Shape, Transform};
