//! A 2D navmesh written by hand or by a tool: convex cells, and the portals between them.
//!
//! Cells that touch are not joined unless a portal says so, which makes walls of no thickness and
//! doors in them easy to write.
//!
//! ```
//! use waymark::planar::{Cell, CellMesh, CellPortal};
//!
//! let hall = Cell::new(1, [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]]);
//! let kitchen = Cell::new(2, [[4.0, 0.0], [8.0, 0.0], [8.0, 4.0], [4.0, 4.0]]);
//! let door = CellPortal::new(0, 1, [4.0, 1.0], [4.0, 2.0]);
//! let mesh = CellMesh::new(vec![hall, kitchen], vec![door]);
//! mesh.validate()?;
//!
//! assert_eq!(mesh.locate_point([6.0, 3.0]), Some(1));
//! assert!(mesh.query([1.0, 3.0], [7.0, 3.0]).is_connected());
//! assert!(!mesh.segment_is_walkable([1.0, 3.0], [7.0, 3.0]));
//! assert!(mesh.path_is_walkable(&[[1.0, 3.0], [4.0, 2.0], [7.0, 3.0]]));
//! # Ok::<(), waymark::planar::CellMeshError>(())
//! ```

mod cell;
mod convert;
mod dynamic;
mod faces;
mod geometry;
mod mesh;
mod point;
mod portal_index;
mod validate;
mod walk;

pub use cell::{Cell, CellPortal};
pub use dynamic::DynamicCellMesh;
pub use landmark_common::Vec2;
pub use mesh::{CellMesh, CellQuery};
pub use point::{IntoVec2, to_plane, to_world};
pub use validate::CellMeshError;
