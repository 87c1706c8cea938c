//! Points, bounds, triangle meshes and their files: what every recast-rs crate shares.
//!
//! ```
//! use landmark_common::{ImportOptions, TriMesh, UpAxis, Vec3};
//!
//! // A floor of 4 by 3 m, drawn in centimetres with z up.
//! let file = b"v 0 0 0\nv 400 0 0\nv 400 300 0\nv 0 300 0\nf 1 2 3 4";
//! let options = ImportOptions::default().with_up(UpAxis::Z).with_scale(0.01);
//! let mesh = TriMesh::from_bytes(file, &options)?;
//! assert_eq!((mesh.tri_count, mesh.surface_area()), (2, 12.0));
//!
//! let hit = mesh.raycast([1.0, 5.0, -1.0], [1.0, -5.0, -1.0]);
//! assert_eq!(hit.map(|hit| hit.position), Some(Vec3::new(1.0, 0.0, -1.0)));
//! # Ok::<(), landmark_common::MeshError>(())
//! ```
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
pub use import::{DemoSettings, ImportOptions, Level, LevelLink, LevelVolume, Sides, UpAxis};
pub use mesh::{TriMesh, validate_triangles};
pub use point::IntoVec3;
pub use text::{decode_text, lines};
