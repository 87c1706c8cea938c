//! One tile on its own: how it is made, checked and indexed before any mesh takes it.
//!
//! Producers fill [`TileParts`]. [`validate`] turns those into [`NavMeshCreateParams`], and indexing
//! turns these into [`TileData`], which queries trust.

mod border;
mod box_tree;
mod bv_tree;
mod create;
mod data;
mod edge_set;
pub(crate) mod faces;
mod from_recast;
mod gates;
mod junctions;
mod outline;
mod partition;
mod parts;
mod seam;
mod small_islands;
mod split;
mod subset;
mod surface;
mod thin_walls;
mod tolerances;
mod validate;

pub(crate) use border::BorderEdge;
pub(crate) use box_tree::BoxTree;
pub use bv_tree::BVNode;
pub use create::NavMeshCreateParamsBuilder;
pub use data::TileData;
pub(crate) use data::TileGeometry;
pub(crate) use faces::{MAX_FACE_CORNERS, WELD_DISTANCE};
pub use outline::Corners;
pub(crate) use outline::Outline;
pub(crate) use partition::{SquareGrid, flat_tile};
pub use parts::TileHeader;
pub(crate) use parts::{Across, DetailMesh, MAX_CORNERS, Polygon, Side, TileParts};
pub(crate) use seam::SEAM_TOLERANCE;
pub(crate) use seam::Seam;
pub use small_islands::IslandFilter;
pub(crate) use surface::Surface;
pub(crate) use tolerances::Tolerance;
pub use validate::NavMeshCreateParams;
