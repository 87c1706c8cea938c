//! Points, bounds, triangle meshes and their files: what every recast-rs crate shares.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod import;
pub mod math;
mod mesh;
mod point;
mod text;

pub use error::MeshError;
pub use glam::{Vec2, Vec3};
pub use import::{ImportOptions, UpAxis};
pub use mesh::{TriMesh, validate_triangles};
pub use point::IntoVec3;
pub use text::decode_text;
