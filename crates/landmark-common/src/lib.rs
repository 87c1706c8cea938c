//! Points, bounds, triangle meshes and their files: what every recast-rs crate shares.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod math;
mod point;

pub use glam::{Vec2, Vec3};
pub use point::IntoVec3;
