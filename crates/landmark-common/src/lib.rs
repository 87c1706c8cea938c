//! Points, bounds, triangle meshes and their files: what every recast-rs crate shares.
//!
//! - [`TriMesh`] is the input of a bake. It reads OBJ and glTF, with [`ImportOptions`] for the up
//!   axis, scale and winding. [`Level`] also takes the settings and markup of a RecastDemo `.gset`.
//! - [`geometry`] has bounds, areas, grid sizing, the convex hull and ray casts.
//! - [`DebugDraw`] collects the shapes that any [`DebugVisualize`] draws, for your renderer.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `std` | yes | reading from paths |
//! | `gltf` | no | glTF and GLB |

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod debug;
mod error;
pub mod geometry;
mod import;
pub mod math;
mod mesh;
mod point;
mod setters;
mod simplify;
mod text;

pub use debug::{Color, DebugDraw, DebugLine, DebugText, DebugTriangle, DebugVisualize};
pub use error::MeshError;
pub use glam::{Vec2, Vec3};
pub use import::{DemoSettings, ImportOptions, Level, LevelLink, LevelVolume, UpAxis};
pub use mesh::{TriMesh, validate_triangles};
pub use point::IntoVec3;
pub use text::decode_text;
