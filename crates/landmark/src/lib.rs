//! Bakes navigation meshes from triangles, by the method of Mikko Mononen's Recast.
//!
//! ```
//! use landmark::{AgentProfile, RecastBuilder, RecastConfig};
//!
//! let floor = [0.0, 0.0, 0.0, 0.0, 0.0, 10.0, 10.0, 0.0, 10.0, 10.0, 0.0, 0.0];
//! let config = RecastConfig::for_agent(AgentProfile::default().with_radius(0.4));
//! let (polygons, detail) = RecastBuilder::new(config).build_mesh(&floor, &[0, 1, 2, 0, 2, 3])?;
//! assert_eq!((polygons.poly_count(), detail.tri_count()), (1, 2));
//! # Ok::<(), landmark::BuildError>(())
//! ```
//!
//! A [`TiledBake`] gives an [`ExactMesh`] for each tile, which is true to the triangles.
//! [`build_mesh`](RecastBuilder::build_mesh) and [`Precision::Voxel`] run Recast's stages, whose mesh
//! follows whole cells. Each of those can also be called alone:
//!
//! | Stage | Makes or changes |
//! |---|---|
//! | [`mark_walkable_triangles`], [`rasterize_triangles`] | a [`Heightfield`] |
//! | [`filter_low_steep_faces`], [`filter_low_hanging_walkable_obstacles`], [`filter_ledge_spans`], [`filter_walkable_low_height_spans`] | its areas |
//! | [`CompactHeightfield::build`] | the open space above its walkable spans |
//! | [`erode_walkable_area`], [`mark_box_area`], [`mark_cylinder_area`], [`mark_convex_poly_area`], [`median_filter_walkable_area`] | its areas |
//! | [`build_distance_field`] and [`build_regions_watershed`], or [`build_regions_monotone`], or [`build_layer_regions`] | its regions |
//! | [`ContourSet::build`] | their outlines |
//! | [`PolyMesh::build`] | convex polygons |
//! | [`PolyMeshDetail::build`] | a height surface for each |
//!
//! | To | Use |
//! |---|---|
//! | set anything | a field of [`RecastConfig`], or the setter named after it, such as [`with_walkable_climb`](RecastConfig::with_walkable_climb) |
//! | mark water, roads or holes | [`ConvexVolume`], [`RecastBuilder::with_volumes`] |
//! | join the results of several bakes | [`MeshMerger`], with a [`MeshMergeConfig`] |
//! | read times and messages | [`RecastContext`], by [`TimerCategory`] and [`LogLevel`] |
//! | match on what went wrong | [`BuildError`], [`ConfigError`], [`ConvexVolumeError`] |
//!
//! For worlds that change, a tiled bake can stop at [voxels](TiledBake::voxelize_each), and a
//! [`Rebaker`] goes on from there.
//!
//! With [`RecastConfig::compat`] every stage's output equals that of Recast 1.6.0, bit for bit.
//!
//! Features: `std` (timers and messages) and `parallel` (all cores, through `rayon`), both default.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod area;
mod buffer;
mod builder;
mod compact;
mod config;
mod context;
mod contour;
mod debug;
mod demo_settings;
mod detail;
mod diagnose;
mod error;
mod exact;
mod frame;
mod heightfield;
mod input;
mod lanes;
mod lattice;
mod layers;
mod lists;
mod outline;
mod parallel;
mod pipeline;
mod plan;
mod poly_mesh;
mod quirks;
mod rasterize;
mod rebake;
mod region;
mod simd;
mod solid;
mod span_rules;
mod tiling;
mod voxelize;

pub use area::{
    ConvexVolume, erode_walkable_area, mark_box_area, mark_convex_poly_area, mark_cylinder_area,
    median_filter_walkable_area,
};
pub use builder::RecastBuilder;
pub use compact::{CompactHeightfield, CompactSpan};
pub use config::{
    AgentProfile, AgentSize, ConfigWarning, GridLimits, Partition, Precision, RecastConfig,
};
pub use context::{LogLevel, RecastContext, TimerCategory};
pub use contour::{Contour, ContourSet, ContourVertex};
pub use debug::SpanColor;
pub use detail::{PolyMeshDetail, SubMesh};
pub use diagnose::{Diagnosis, diagnose_empty_bake, diagnose_level};
pub use error::{BuildError, ConfigError, ConvexVolumeError};
pub use exact::{ExactMesh, ExactPolygon};
pub use heightfield::{
    Heightfield, Span, filter_ledge_spans, filter_low_hanging_walkable_obstacles,
    filter_low_steep_faces, filter_walkable_low_height_spans,
};
pub use landmark_common::{IntoVec3, Vec3};
pub use lattice::{Direction, Lattice};
pub use layers::{HeightfieldLayer, build_heightfield_layers};
pub use parallel::{in_background_pool, on_this_thread, thread_count};
pub use poly_mesh::{MeshMergeConfig, MeshMerger, Neighbor, PolyMesh, Polygon, copy_poly_mesh};
pub use rasterize::{mark_walkable_triangles, rasterize_triangles};
pub use rebake::{GroundLayer, Rebaker, TileTriangles};
pub use region::{
    build_distance_field, build_layer_regions, build_regions_monotone, build_regions_watershed,
};
pub use solid::{Extremes, FillRule, MeshPieces, Shell, SolidFace, block_inside_solids};
pub use tiling::{BakedTile, Progress, ShardLabel, TileGrid, TileMesh, TiledBake};

/// The area of ground that cannot be walked on.
#[doc(alias = "RC_NULL_AREA")]
pub const NULL_AREA: u8 = 0;

/// The area of plain ground, and the highest area id.
#[doc(alias = "RC_WALKABLE_AREA")]
pub const WALKABLE_AREA: u8 = 63;
