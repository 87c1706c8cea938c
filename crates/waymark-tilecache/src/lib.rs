//! Obstacles that come, move and go at run time, cut from a navigation mesh: DetourTileCache in
//! safe Rust.
//!
//! ```
//! use landmark::RecastConfig;
//! use waymark::{NavMeshQuery, QueryFilter};
//! use waymark_tilecache::{TileCache, TileCacheBuilder};
//!
//! let floor = [0.0, 0.0, 0.0, 0.0, 0.0, 30.0, 30.0, 0.0, 30.0, 30.0, 0.0, 0.0];
//! let mut cache = TileCacheBuilder::new(RecastConfig::default()).build(&floor, &[0, 1, 2, 0, 2, 3])?;
//! let is_open = |cache: &TileCache| {
//!     let (query, filter) = (NavMeshQuery::new(cache.nav_mesh()), QueryFilter::default());
//!     let nearest = query.snap([15.0, 0.0, 15.0], &filter);
//!     nearest.is_ok_and(|(_, at)| (at.x, at.z) == (15.0, 15.0))
//! };
//!
//! let barrel = cache.add_obstacle([15.0, 0.0, 15.0], 1.0, 2.0)?;
//! cache.update()?;
//! assert!(!is_open(&cache));
//!
//! cache.remove_obstacle(barrel)?;
//! cache.update()?;
//! assert!(is_open(&cache));
//! # Ok::<(), waymark_tilecache::TileCacheError>(())
//! ```
//!
//! The cache keeps each tile's polygons as a compressed [base](TileCacheLayer), and cuts that again
//! when an [`Obstacle`] on it changes. Obstacles only take ground away or mark it. For things to walk
//! on, see `waymark-dynamic`.
//!
//! | To | Use |
//! |---|---|
//! | fill a cache piece by piece | [`TileCache::new`] with [`TileCacheParams`], then `init`, `build_layers` and `add_tiles` |
//! | see where a layer lies | [`TileCacheLayer::header`], a [`TileCacheLayerHeader`] |
//! | cut obstacles from a mesh that you have | [`TileCache::from_nav_mesh`] |
//! | build into one | [`TileCache::attach_to_nav_mesh`], on the grid of [`TileCacheParams::nav_mesh_params`] |
//! | bake base tiles yourself | [`TileCache::expect_base`], [`TileCache::replace_base`], [`TileCache::rebuild_tiles`] |
//!
//! Features: `std` (files and time budgets) and `parallel` (all cores) are on by default, and
//! `serialization` adds JSON and postcard. Without `std` the crate needs only `alloc`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod builder;
mod cache;
mod error;
mod layer;
mod obstacle;
mod params;
mod persist;
mod tset;

pub use builder::TileCacheBuilder;
pub use cache::TileCache;
/// For the crates of this workspace. Not part of the stable API.
#[doc(hidden)]
pub use cache::box_index::BoxIndex;
pub use error::{Result, TileCacheError};
pub use landmark_common::{IntoVec3, Rotation, Transform, Vec3};
pub use layer::{BaseTile, TileCacheLayer, TileCacheLayerHeader};
pub use obstacle::{Obstacle, ObstacleRef, Scope, Shape};
pub use params::TileCacheParams;
pub use waymark::TileChanges;
