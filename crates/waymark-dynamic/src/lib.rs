//! A navigation mesh that follows colliders: they block ground, and they add ground to walk on.
//!
//! ```
//! use std::sync::Arc;
//! use waymark::{NavMeshQuery, QueryFilter};
//! use waymark_dynamic::colliders::BoxCollider;
//! use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig};
//!
//! let config = DynamicNavMeshConfig::default().with_bounds([0.0, -5.0, 0.0], [30.0, 5.0, 30.0]);
//! let mut world = DynamicNavMesh::with_tile_grid(config, 2, 2)?;
//! let raft = BoxCollider::new([10.0, 0.0, 10.0], [4.0, 0.2, 4.0], 63, 0.5);
//! let raft = world.add_collider(Arc::new(raft))?;
//! world.move_collider(raft, [20.0, 0.0, 20.0])?;
//! world.update()?;
//!
//! let (query, filter) = (NavMeshQuery::new(world.nav_mesh()), QueryFilter::default());
//! assert!(query.snap([20.0, 0.0, 20.0], &filter).is_ok());
//! assert!(query.snap([10.0, 0.0, 10.0], &filter).is_err());
//! # Ok::<(), waymark_dynamic::DynamicError>(())
//! ```
//!
//! Each tile keeps its static triangles, and is rebuilt by baking them with those of its colliders. With
//! [`Precision::Voxel`], and where a voxel file or a collider has no triangles, it keeps voxels and
//! rasterizes its colliders on top of them. Either gives a base tile for the mesh's
//! [`TileCache`], which cuts [obstacles](DynamicNavMesh::insert_obstacle) from it. Where things only
//! block or mark ground, those are several times as fast.
//!
//! | To | Use |
//! |---|---|
//! | set the world's corners, the cells or the agent | a field of [`DynamicNavMeshConfig`], or the setter named after it, such as [`with_world_min`](DynamicNavMeshConfig::with_world_min) |
//! | rebuild now, or within a budget | [`DynamicNavMesh::update`], [`DynamicNavMesh::update_tiles`] |
//! | rebuild while others query and edit | `SharedNavMesh`, on any executor or on `tokio` |
//! | rebuild in a job system of your own | [`DynamicNavMesh::snapshots`], [`TileSnapshot::rebuild`], [`DynamicNavMesh::apply`] |
//! | keep triangles as the ground, in parts that come and go | [`Zone`], [`DynamicNavMesh::set_zone`] |
//! | make a box, a heightmap or any collider part of a zone | [`Geometry::cuboid`], [`Geometry::heightmap`], [`Geometry::from_collider`] |
//! | queue edits | [`JobProcessor::push`] a [`ColliderAdditionJob`] or a [`ColliderRemovalJob`] |
//! | go back to an earlier state | [`CheckpointManager`], [`Checkpoint`] |
//! | cast rays through the voxels | [`DynamicNavMesh::voxel_query`]; through your own, [`VoxelQuery::from_single_heightfield`] |
//! | save the voxels, or load those of recast4j and DotRecast | [`VoxelFile`], [`VoxelTile`] |
//!
//! Features: `std` (files and async) and `parallel` (all cores) are on by default, and `tokio` adds
//! rebuilds on its blocking pool. Without `std` the crate needs only `alloc`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod check;
pub mod colliders;
mod config;
mod drivers;
mod error;
mod geometry;
mod jobs;
mod mesh;
mod shared_map;
mod solids;
mod voxels;
mod zone;

pub use config::DynamicNavMeshConfig;
#[cfg(feature = "std")]
pub use drivers::SharedNavMesh;
pub use error::{DynamicError, Result};
pub use geometry::{Geometry, GeometryTable};
pub use jobs::{ColliderAdditionJob, ColliderRemovalJob, Job, JobProcessor};
pub use landmark::{AgentProfile, Precision};
pub use landmark_common::{IntoVec3, Rotation, Transform, Vec3};
pub use mesh::{
    Checkpoint, CheckpointManager, ColliderId, DynamicNavMesh, RebuiltTile, TileSnapshot,
};
pub use voxels::{VoxelFile, VoxelHit, VoxelQuery, VoxelTile};
pub use waymark::{MeshHandles, TileChanges};
#[doc(hidden)]
pub use waymark_tilecache::BoxIndex;
pub use waymark_tilecache::{Obstacle, ObstacleRef, Scope, Shape, TileCache, TileCacheError};
pub use zone::{BakedPiece, Block, PieceHash, Zone, ZoneBounds, ZoneGrid, ZoneSources};
