//! Faults of a bake.

use alloc::string::String;

use landmark_common::{MeshError, Vec3};
use thiserror::Error;

use super::ConfigError;

/// A bake, or one of its stages, failed.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The settings are at fault.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The vertices or indices are at fault.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A triangle uses a vertex that is too far out to compute with.
    #[error("vertex {index} is at {:?}, more than 1e12 from the origin; remove it", position.to_array())]
    VertexTooFar {
        /// The vertex, counted from 0.
        index: u32,
        /// Where it is.
        position: Vec3,
    },
    /// There is not one area id for each triangle.
    #[error("there are {areas} areas for {triangles} triangles; give one for each")]
    AreaCountMismatch {
        /// How many ids there are.
        areas: usize,
        /// How many triangles there are.
        triangles: usize,
    },
    /// An area id is above 63.
    #[error("area {area} is above the highest id, 63")]
    InvalidArea {
        /// The id.
        area: u8,
    },
    /// A shape to mark is not finite.
    #[error("the shape to mark reaches from {:?} to {:?}; it must be finite", min.to_array(), max.to_array())]
    InvalidShape {
        /// Its lowest corner.
        min: Vec3,
        /// Its highest corner.
        max: Vec3,
    },
    /// Contours were asked for before regions.
    #[error("the heightfield has no regions; build them before its contours")]
    MissingRegions,
    /// A stage was given polygons and a heightfield of different bakes.
    #[error(
        "the polygons did not come from this heightfield; pass the one that their contours came from"
    )]
    MismatchedStages,
    /// The mesh has more vertices than one tile holds.
    #[error(
        "the mesh needs {count} vertices and one tile holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManyVertices {
        /// How many it needs.
        count: usize,
        /// The limit.
        max: usize,
    },
    /// The mesh has more polygons than one tile holds.
    #[error(
        "the mesh needs {count} polygons and one tile holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManyPolygons {
        /// How many it needs.
        count: usize,
        /// The limit.
        max: usize,
    },
    /// The heightfield has more walkable spans than it can number.
    #[error(
        "the heightfield has {count} walkable spans and holds {max}; bake in tiles (a smaller tile_size)"
    )]
    TooManySpans {
        /// How many it has.
        count: usize,
        /// The limit.
        max: usize,
    },
    /// One tile has more regions than it can number.
    #[error("the ground falls into more than 32,766 regions; bake in tiles (a smaller tile_size)")]
    RegionIdOverflow,
    /// A tile has too many regions or floors for heightfield layers.
    #[error(
        "tile ({x}, {y}) has more regions or stacked floors than Recast's layers hold; lower \
         tile_size, or turn compat off"
    )]
    LayerOverflow {
        /// The tile's x.
        x: i32,
        /// The tile's z.
        y: i32,
    },
    /// A span was added outside the grid.
    #[error("cell ({x}, {y}) lies outside the heightfield")]
    SpanOutOfBounds {
        /// The cell's x.
        x: i32,
        /// The cell's z.
        y: i32,
    },
    /// A span is empty, upside down or too high.
    #[error(
        "a span from {min} to {max} is not possible; its top must be above its bottom and below 65,535"
    )]
    InvalidSpanHeight {
        /// Its bottom, in cells.
        min: u16,
        /// Its top, in cells.
        max: u16,
    },
    /// The spans of a column were not given from the bottom up, with a gap between each two.
    #[error(
        "a span from {min} to {max} is not clear above the one before it; sort them, and join those that touch"
    )]
    SpanOutOfOrder {
        /// Its bottom, in cells.
        min: u16,
        /// Its top, in cells.
        max: u16,
    },
    /// Merging meshes would collapse an edge of a polygon.
    #[error("welding joined two corners of one polygon; merge with a lower weld_height")]
    DegeneratePolygon,
    /// A merge was given nothing.
    #[error("there are no meshes to merge; give at least one")]
    EmptyMeshList,
    /// One input of a merge is faulty, or does not fit the others.
    #[error("mesh {index} does not fit the others: {detail}")]
    IncompatibleMesh {
        /// The input, counted from 0.
        index: usize,
        /// What is wrong with it.
        detail: String,
    },
    /// The grid has no such tile.
    #[error("tile ({x}, {z}) lies outside the level's {tiles_x} x {tiles_z} tiles")]
    TileOutOfBounds {
        /// The tile's x.
        x: i32,
        /// The tile's z.
        z: i32,
        /// The grid's tiles on x.
        tiles_x: i32,
        /// The grid's tiles on z.
        tiles_z: i32,
    },
    /// There is no such shard.
    #[error("there is no shard {shard} of {count}; shards count from 1")]
    InvalidShard {
        /// The one asked for.
        shard: u32,
        /// How many there are.
        count: u32,
    },
    /// The bytes of a [`GroundLayer`](crate::GroundLayer) cannot be read.
    #[error("a stored layer of ground is damaged: {problem}")]
    DamagedLayer {
        /// What is wrong with them.
        problem: &'static str,
    },
    /// The [progress callback](crate::TiledBake::on_progress) stopped the bake.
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
                | Self::TooManySpans { .. }
                | Self::RegionIdOverflow
        )
    }
}
