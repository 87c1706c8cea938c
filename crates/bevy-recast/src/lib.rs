//! Navigation meshes, paths and crowds for Bevy.
//!
//! ```
//! # use bevy_app::prelude::*;
//! # use bevy_asset::prelude::*;
//! # use bevy_ecs::prelude::*;
//! # use bevy_math::prelude::*;
//! # use bevy_mesh::{Mesh, Mesh3d, MeshPlugin};
//! # use bevy_transform::prelude::*;
//! use bevy_recast::{NavmeshAgent, NavmeshSettings, NavmeshSource, RecastPlugin};
//!
//! fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
//!     let floor = meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(15.0)));
//!     commands.spawn((Mesh3d(floor), NavmeshSource::default()));
//!     commands.spawn(NavmeshSettings::default());
//!     commands.spawn((NavmeshAgent::going_to(Vec3::X * 10.0), Transform::from_xyz(-10.0, 0.0, 0.0)));
//! }
//!
//! # let mut app = App::new();
//! # app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, AssetPlugin::default(), MeshPlugin));
//! app.add_plugins(RecastPlugin).add_systems(Startup, setup);
//! # app.update();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | bake a mesh, and keep it up to date | an entity with [`NavmeshSettings`]; [`NavmeshSource`] on the level |
//! | load one that was baked before | an entity with a [`NavmeshHandle`] |
//! | know when it is there | [`NavmeshReady`], [`NavmeshFailed`] |
//! | bake from colliders | [`NavmeshApp::set_navmesh_backend`] |
//! | find a path | [`NavmeshQuery`], or [`FindPathRequest`] and [`FindPathResult`] |
//! | have something walk | [`NavmeshAgent`], [`AgentStatus`] |
//! | see the mesh and the routes | `NavmeshGizmosPlugin`, with the feature `gizmos` |
//!
//! All points and boxes are Bevy's own types.

#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod agent;
mod asset;
mod backend;
mod baker;
mod crowds;
mod geometry;
#[cfg(feature = "gizmos")]
mod gizmos;
mod mesh3d;
mod navmesh;
mod plugin;
mod query;

pub use agent::{AgentState, AgentStatus, NavmeshAgent};
pub use asset::{NavmeshAsset, NavmeshHandle};
pub use backend::{NavmeshApp, NavmeshBackend};
pub use geometry::{NavmeshGeometry, NavmeshShape};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavmeshGizmos, NavmeshGizmosPlugin};
pub use mesh3d::{Mesh3dBackend, NavmeshSource};
pub use navmesh::{NavmeshError, NavmeshFailed, NavmeshReady, NavmeshSettings};
pub use plugin::{NavmeshSystems, RecastPlugin};
pub use query::{FindPathRequest, FindPathResult, NavmeshPath, NavmeshQuery, NavmeshTrace};
pub use waymark_scene::{PathStatus, Precision};

// The manual is not in the package, and only the doctests read it.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/src/bevy.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../release-tests/0.2.0/bevy-samples.md")]
mod release_0_2_0 {}

/// A point from the libraries, whose `glam` need not be Bevy's. Arrays go the other way.
fn to_bevy(point: waymark_scene::Vec3) -> bevy_math::Vec3 {
    point.to_array().into()
}
