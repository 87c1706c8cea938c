//! What can go wrong in a bake. Each message names the cause and the remedy.

use alloc::string::String;

use landmark_common::{MeshError, Vec3};
use thiserror::Error;

/// A setting, or a grid that follows from the settings, is out of range.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum ConfigError {
    #[error("the grid is {width} x {height} cells; give sizes above 0, or 0 to follow the bounds")]
    InvalidGridSize { width: i32, height: i32 },
    #[error(
        "the cell size (cs) is {cs} and the cell height (ch) is {ch}; both must be from 1e-9 to 1e9"
    )]
    InvalidCellDimensions { cs: f32, ch: f32 },
    #[error("walkable_slope_angle is {angle}; it must be from 0 to 90 degrees")]
    InvalidWalkableSlope { angle: f32 },
    #[error("max_vertices_per_polygon is {count}; it must be at least 3")]
    TooFewVertsPerPoly { count: i32 },
    #[error("{name} is {value}; it must be {range}")]
    OutOfRange { name: &'static str, value: f32, range: &'static str },
    #[error(
        "the bounds are bmin {:?} to bmax {:?}; they must be numbers within 1e12 of the origin, \
         with bmin below bmax", bmin.to_array(), bmax.to_array()
    )]
    InvalidBounds { bmin: Vec3, bmax: Vec3 },
    #[error(
        "a heightfield of {width} x {height} cells is above the limit of {max_axis_cells} on an axis \
         and {max_cells} in all; bake in tiles (a smaller tile_size), or raise the cell size (cs) \
         or the limits"
    )]
    GridTooLarge { width: u32, height: u32, max_axis_cells: u32, max_cells: u64 },
    #[error(
        "the level is {width} x {height} cells, above the limit of {max_axis_cells} on an axis and \
         {max_cells} in all; check its scale, or raise the cell size (cs) or the limits"
    )]
    LevelTooLarge { width: u32, height: u32, max_axis_cells: u32, max_cells: u64 },
    #[error("the config has no bounds; set them with `with_bounds`")]
    MissingBounds,
    #[error("the level has {count} tiles, above the limit of {max}; raise tile_size")]
    TooManyTiles { count: u64, max: u64 },
    #[error(
        "the height range, y = {min} to {max}, is above the {max_range:.0} that this cell height \
         covers; remove stray geometry, set bounds, or raise the cell height (ch)"
    )]
    HeightRangeTooLarge { min: f32, max: f32, max_range: f32 },
}

/// A bake, or one of its stages, failed.
#[derive(Debug, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum BuildError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Mesh(#[from] MeshError),
    #[error("vertex {index} is at {:?}, more than 1e12 from the origin; remove it", position.to_array())]
    VertexTooFar { index: u32, position: Vec3 },
    #[error("there are {areas} areas for {triangles} triangles; give one for each")]
    AreaCountMismatch { areas: usize, triangles: usize },
    #[error("area {area} is above the highest id, 63")]
    InvalidArea { area: u8 },
    #[error("the shape to mark reaches from {:?} to {:?}; it must be finite", min.to_array(), max.to_array())]
    InvalidShape { min: Vec3, max: Vec3 },
    #[error("the heightfield has no regions; build them before its contours")]
    MissingRegions,
    #[error(
        "the polygons did not come from this heightfield; pass the one that their contours came from"
    )]
    MismatchedStages,
    #[error(
        "the mesh needs {count} vertices and one tile holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManyVertices { count: usize, max: usize },
    #[error(
        "the mesh needs {count} polygons and one tile holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManyPolygons { count: usize, max: usize },
    #[error("the mesh has more edges than one tile holds; bake in tiles (a smaller tile_size)")]
    TooManyEdges,
    #[error(
        "the heightfield has {count} walkable spans and holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManySpans { count: usize, max: usize },
    #[error("the ground falls into more than 32,766 regions; bake in tiles (a smaller tile_size)")]
    RegionIdOverflow,
    #[error(
        "tile ({x}, {y}) has more regions or stacked floors than Recast's layers hold; lower \
         tile_size, or turn compat off"
    )]
    LayerOverflow { x: i32, y: i32 },
    #[error("cell ({x}, {y}) lies outside the heightfield")]
    SpanOutOfBounds { x: i32, y: i32 },
    #[error(
        "a span from {min} to {max} is not possible; its top must be above its bottom and below 65,535"
    )]
    InvalidSpanHeight { min: u16, max: u16 },
    #[error("welding joined two corners of one polygon; merge with a lower weld_height")]
    DegeneratePolygon,
    #[error("there are no meshes to merge; give at least one")]
    EmptyMeshList,
    #[error("mesh {index} does not fit the others: {detail}")]
    IncompatibleMesh { index: usize, detail: String },
    #[error("tile ({x}, {z}) lies outside the level's {tiles_x} x {tiles_z} tiles")]
    TileOutOfBounds { x: i32, z: i32, tiles_x: i32, tiles_z: i32 },
    #[error("there is no shard {shard} of {count}; shards count from 1")]
    InvalidShard { shard: u32, count: u32 },
    #[error("layers of ground need a border round their tile; give tile_size a value above 0")]
    MissingBorder,
    #[error("a stored layer of ground is damaged: {problem}")]
    DamagedLayer { problem: &'static str },
    #[error("the bake was cancelled")]
    Cancelled,
}

impl BuildError {
    /// Whether the level outgrew one tile, so that a bake in smaller tiles would succeed.
    pub fn needs_tiles(&self) -> bool {
        matches!(
            self,
            Self::Config(ConfigError::GridTooLarge { .. })
                | Self::TooManyVertices { .. }
                | Self::TooManyPolygons { .. }
                | Self::TooManyEdges
                | Self::TooManySpans { .. }
                | Self::RegionIdOverflow
        )
    }
}

/// An outline is no [`ConvexVolume`](crate::ConvexVolume).
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum ConvexVolumeError {
    #[error("the volume has {count} corners; it needs at least {min}")]
    TooFewVertices { count: usize, min: usize },
    #[error("the volume has {count} corners and may have {max}; split it")]
    TooManyVertices { count: usize, max: usize },
    #[error("the volume's height runs from {min} to {max}; give two numbers, the lower one first")]
    InvalidHeight { min: f32, max: f32 },
    #[error("the volume's outline is not convex, or has no area; take its convex hull or split it")]
    NotConvex,
    #[error("corner {index} of the volume is not finite")]
    NonFiniteVertex { index: usize },
    #[error("area {area} is above the highest id, 63")]
    InvalidArea { area: u8 },
}
