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
//! | To | Use |
//! |---|---|
//! | read OBJ or glTF | [`TriMesh::load`] with [`ImportOptions`] for the up axis, scale and winding, or [`TriMesh::from_obj`] |
//! | read a RecastDemo `.gset` with its settings and markup | [`Level`] |
//! | give a mesh to a bake | its [`vertices`](TriMesh::vertices) and [`indices`](TriMesh::indices), which hold [`vert_count`](TriMesh::vert_count) points and [`tri_count`](TriMesh::tri_count) triangles |
//! | thin out a mesh | [`TriMesh::simplify`] |
//! | pass a point as an array, a reference or a [`Vec3`] | any parameter of type [`IntoVec3`] |
//! | measure | [`geometry::bounds`], [`geometry::triangle_area`], [`geometry::grid_size`], [`geometry::convex_hull_xz`], [`geometry::intersect_ray_triangle`] |
//! | hand shapes to your renderer | [`DebugDraw::of`] any [`DebugVisualize`], then its [`lines`](DebugDraw::lines), [`triangles`](DebugDraw::triangles) and [`texts`](DebugDraw::texts) |
//! | add shapes of your own | [`DebugDraw::line`], [`arrow`](DebugDraw::arrow), [`sphere`](DebugDraw::sphere), [`bounds`](DebugDraw::bounds), [`text`](DebugDraw::text) |
//! | colour them as ours are | [`Color::WHITE`], [`Color::AGENT_WALKING`], [`Color::for_poly_flags`], [`Color::for_formation`] |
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

// What the crates of this workspace share to cast rays. Not part of the stable API.
#[doc(hidden)]
pub mod casting;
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
mod transform;

pub use debug::{Color, DebugDraw, DebugLine, DebugText, DebugTriangle, DebugVisualize};
pub use error::MeshError;
pub use glam::{Vec2, Vec3};
pub use import::{DemoSettings, ImportOptions, Level, LevelLink, LevelVolume, Sides, UpAxis};
pub use mesh::{TriMesh, validate_triangles};
pub use point::IntoVec3;
pub use text::{decode_text, lines};
pub use transform::{Placement, Rotation, Transform, TransformError};
