//! Navigation meshes, their files and path queries: all of Detour, in safe Rust.
//!
//! ```
//! use waymark::{NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, QueryFilter};
//!
//! // An L-shaped room. Meshes usually come from `NavMesh::bake` or `NavMesh::load_from_binary`.
//! let outline = [[0, 0], [10, 0], [10, 2], [2, 2], [2, 10], [0, 10]];
//! let corners = outline.map(|[x, z]| [x as f32, 0.0, z as f32]);
//! let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3, 4, 5]]).build()?;
//! let mesh = NavMesh::from_tile(tile)?;
//!
//! let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
//! let (start_ref, start) = query.snap([9.0, 0.0, 1.0], &filter)?;
//! let (end_ref, end) = query.snap([1.0, 0.0, 9.0], &filter)?;
//! let corridor = query.find_path(start_ref, end_ref, start, end, &filter)?;
//! let path = query.find_straight_path(start, end, &corridor)?;
//! assert_eq!(path.waypoints(), [start, [2.0, 0.0, 2.0].into(), end]);
//! # Ok::<(), waymark::DetourError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | make, load, save or edit a mesh | [`NavMesh`] |
//! | describe one tile | [`NavMeshCreateParamsBuilder`], which gives [`NavMeshCreateParams`] and so [`TileData`] |
//! | block or mark outlines in a tile | [`TileData::cut`], with a [`Cut`] and its [`Effect`] for each; [`Poly::blocked_by`] |
//! | look inside a mesh | [`MeshTile::polys`], [`Poly::links`], [`Poly::off_mesh_connection`], [`TileData::bv_nodes`] |
//! | take a handle apart, or check it | [`decode_poly_ref`], [`encode_poly_ref`], [`NavMeshQuery::is_valid_poly_ref`] |
//! | ask where, how far and which way | [`NavMeshQuery`], with a [`QueryFilter`] or a [`PolyFilter`] |
//! | snap points from further away | [`NavMeshQuery::set_query_extent`] |
//! | know whether a snapped goal counts as reached | [`Snap::reaches`] |
//! | make ground dear or cheap for everybody | [`NavMesh::set_area_cost`] |
//! | admit only those who hold a key | [`NavMesh::set_gate`], [`Cut::with_gate`], [`WithKeys`] |
//! | find the truly shortest path | [`NavMeshQuery::find_shortest_path`] |
//! | find long paths quickly | [`HierarchicalPathfinder`]; to draw its graph, [`Cluster`], [`Portal`], [`ClusterConnection`] |
//! | know what can be reached | [`Islands`], [`NavMesh::prune_unreachable`] |
//! | ask about many places from one start | [`NavMeshQuery::find_path_costs`], [`NavMeshQuery::find_walking_range`], [`NavMeshQuery::find_nearest_place`] |
//! | tell a wall from a drop | [`NavMesh::border_at`], [`NavMeshQuery::find_borders`], with the level's [`Solids`] |
//! | send many walkers to one goal | [`FlowField`] |
//! | use all cores | [`NavMesh::query_batch`] |
//! | spread a search over frames | [`SlicedPathfindingQuery`]: `init_sliced_find_path`, `update_sliced_find_path` until it [`is_complete`](Status::is_complete), `finalize_sliced_find_path` |
//! | walk a route | [`PathCorridor`] |
//! | follow edits with routes or walkers of your own | [`NavMesh::changes_since`], [`NavMesh::way_out`] |
//! | write a 2D mesh by hand | [`planar`] |
//!
//! Features: `std` (files) and `parallel` (all cores) are on by default, and `serialization` adds
//! JSON and postcard. Without `std` the crate needs only `alloc`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod batch;
pub mod binary_format;
mod border;
mod bounds;
mod breach;
mod changes;
mod check;
mod corridor;
mod crossing;
mod cut;
mod debug;
mod error;
#[cfg(feature = "std")]
pub mod files;
mod filter;
mod flags;
mod flow;
mod hierarchy;
mod jumps;
mod keys;
mod lanes;
mod link_arc;
mod nav_mesh;
mod off_mesh;
mod one_to_many;
mod persist;
mod plan;
pub mod planar;
mod poly_ref;
mod prefetch;
mod query;
mod ranked;
mod search;
mod shortest;
mod snap;
mod solids;
mod sparse_set;
mod tile;
mod tile_changes;
mod union_find;
mod wavefront;

/// What the crates of this workspace share to lay out their formats. Not part of the stable API.
#[doc(hidden)]
pub mod file_kit {
    pub use crate::binary_format::bytes::{Reader, wrong_magic};
    pub use crate::binary_format::detect::is_json;
    #[cfg(feature = "serialization")]
    pub use crate::persist::envelope::Envelope;
}

pub use border::Border;
pub use breach::Breach;
pub use changes::{MeshChanges, Opening, Replacement};
pub use check::{MAX_AREAS, MAX_COORDINATE, MAX_COST};
pub use corridor::PathCorridor;
pub use crossing::{LinkCrossing, OffMeshCrossing};
pub use cut::{Cut, Effect, Label, Marking};
pub use debug::ColorBy;
pub use error::{DetourError, Result};
pub use filter::{PolyFilter, PolyInfo, QueryFilter, Step};
pub use flags::{NavMeshFlags, PolyFlags, StraightPathFlags};
pub use flow::FlowField;
pub use hierarchy::{
    Cluster, ClusterConnection, HierarchicalConfig, HierarchicalPathfinder, Islands, Portal,
};
pub use jumps::LinkGenerator;
pub use keys::{Keys, WithKeys};
pub use landmark::{ShardLabel, thread_count};
pub use landmark_common::{IntoVec3, Vec3};
pub use link_arc::{ArcShape, LinkArc, LinkKind};
pub use nav_mesh::{Gate, Link, MeshHandles, MeshSummary, MeshTile, NavMesh, NavMeshParams, Poly};
pub use off_mesh::OffMeshConnection;
pub use one_to_many::{Place, RangePiece, WalkingRange};
pub use poly_ref::{PolyRef, TileRef, decode_poly_ref, encode_poly_ref};
pub use query::{
    BorderEdge, Crossings, MoveAlongSurfaceResult, NavMeshQuery, RaycastHit, ReachedPoly,
    ReachedPolys, StraightPath, WallHit, WallSegment,
};
pub use rand_core;
pub use search::{PathOutcome, PolyPath, SlicedPathfindingQuery, Status};
pub use shortest::ShortestPath;
pub use snap::Snap;
pub use solids::Solids;
pub use tile::{
    BVNode, Corners, IslandFilter, NavMeshCreateParams, NavMeshCreateParamsBuilder, TileData,
    TileHeader,
};
pub use tile_changes::TileChanges;
