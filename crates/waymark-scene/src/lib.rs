//! The front door: a [`World`] with a level, items that come and go, and agents of every size.
//!
//! ```
//! # std::env::set_current_dir(recast_test_levels::mesh_path(""))?;
//! use waymark_scene::{Request, Scene, World};
//!
//! let mut world = World::from_scene(&Scene::from_level("village.obj")?)?;
//! let path = world.navigator().find_path([10.0, 0.0, 32.0], [80.0, 6.0, 15.0], &Request::default())?;
//! println!("{:?}: {:.1} m through {:?}", path.status, path.length, path.points);
//! # assert_eq!(path.status, waymark_scene::PathStatus::Full);
//!
//! let guard = world.add_agent("default", [10.0, 0.0, 32.0])?;
//! world.crowd_mut().move_to(guard, [80.0, 6.0, 15.0])?;
//! world.step(1.0 / 60.0)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | add, move and remove things | [`World::add`], or [`Navigator::add`] without a crowd |
//! | lock a door | [`Area::with_key`], [`Request::with_keys`], [`Crowd::set_keys`] |
//! | carry agents on ships and lifts | [`Platform`], [`World::platform_status`] |
//! | save a game | [`World::to_bytes`], [`World::progress_to_bytes`] |
//! | describe a level, in code or as TOML | [`Scene`] |
//! | bake it, now or in the background, and again after an edit | [`Navigator::bake`], [`Navigator::bake_async`] |
//! | ask where and which way | [`Navigator::find_path`] and its neighbours, with a [`Request`] |
//! | ask what can be reached, and at what cost | [`Navigator::can_reach`], [`Navigator::path_costs`], [`Navigator::walking_range`] |
//! | see, hide and mind the ledges | [`Navigator::line_of_sight`], [`Navigator::find_cover`], [`Navigator::borders_near`] |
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
mod deck;
mod error;
mod file;
mod item;
mod mesh;
mod navigator;
mod scene;
mod solids;
mod stored_link_form;
mod stored_platform;
mod stored_precision;
mod validate;
mod world;

pub use artifact::{Artifact, Fingerprint, Freshness};
pub use corridor::{Corner, NavCorridor};
pub use error::{Result, SceneError};
pub use item::{GateName, Item, ItemId, ItemKind};
pub use landmark::{AgentProfile, BuildError, ConfigError, Precision, in_background_pool};
pub use landmark_common::{
    DebugDraw, ImportOptions, IntoVec3, Level, LevelLink, LevelVolume, MeshError, TransformError,
    TriMesh, UpAxis, Vec3,
};
pub use navigator::{
    BakeOutcome, BakeTask, BakedProfile, Navigator, Path, PathCrossing, PathStatus, Profile,
    Request, Sight, Threat, Trace,
};
pub use scene::{Area, Bounds, Include, Link, Platform, Sample, Scene};
pub use validate::{Component, Failure, Report, validate};
pub use waymark::{
    ArcShape, Border, BorderEdge, DetourError, Keys, LinkArc, LinkKind, NavMesh, Place, PolyRef,
    QueryFilter, RangePiece, WalkingRange, WallHit,
};
pub use waymark_crowd::{
    self as crowd, AgentId, AgentParams, AgentState, Crowd, CrowdAgent, CrowdConfig, CrowdError,
    CrowdEvent, CrowdEventKind, Dock, DockStatus, Formation, FormationShape, MeshId, MoveState,
    PlatformStatus, SavedBehavior, SteeringBehavior,
};
pub use waymark_dynamic::{
    DynamicError, Geometry, Obstacle, Rotation, Shape, Transform, colliders,
};
pub use world::{World, WorldConfig, WorldEvent};
