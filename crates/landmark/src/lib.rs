//! Bakes navigation meshes from triangles.

#![no_std]
#![allow(dead_code, unused_imports)]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[macro_use]
mod setters;

mod config;
mod detail;
mod error;
mod frame;
mod lattice;
mod poly_mesh;

pub use config::{AgentProfile, AgentSize, ConfigWarning, GridLimits, Partition, RecastConfig};
pub use detail::{PolyMeshDetail, SubMesh};
pub use error::{BuildError, ConfigError, ConvexVolumeError};
pub use landmark_common::{IntoVec3, Vec3};
pub use lattice::{Direction, Lattice};
pub use poly_mesh::{Neighbor, PolyMesh, Polygon, copy_poly_mesh};

/// The area of ground that cannot be walked on.
#[doc(alias = "RC_NULL_AREA")]
pub const NULL_AREA: u8 = 0;

/// The area of plain ground, and the highest area id.
#[doc(alias = "RC_WALKABLE_AREA")]
pub const WALKABLE_AREA: u8 = 63;
