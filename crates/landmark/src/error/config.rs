//! Faults of the settings.

use landmark_common::Vec3;
use thiserror::Error;

/// A setting, or a grid that follows from the settings, is out of range.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The grid's size is negative, or a patch has no cells.
    #[error("the grid is {width} x {height} cells; give sizes above 0, or 0 to follow the bounds")]
    InvalidGridSize {
        /// Cells on x.
        width: i32,
        /// Cells on z.
        height: i32,
    },
    /// A cell's width or height is out of range.
    #[error(
        "the cell size (cs) is {cs} and the cell height (ch) is {ch}; both must be from 1e-9 to 1e9"
    )]
    InvalidCellDimensions {
        /// The width.
        cs: f32,
        /// The height.
        ch: f32,
    },
    /// The slope limit is out of range.
    #[error("walkable_slope_angle is {angle}; it must be from 0 to 90 degrees")]
    InvalidWalkableSlope {
        /// In degrees.
        angle: f32,
    },
    /// Polygons are allowed fewer than three corners.
    #[error("max_vertices_per_polygon is {count}; it must be at least 3")]
    TooFewVertsPerPoly {
        /// The corners allowed.
        count: i32,
    },
    /// Another setting is out of range.
    #[error("{name} is {value}; it must be {range}")]
    OutOfRange {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f32,
        /// The values that it may have.
        range: &'static str,
    },
    /// The bounds are inverted, too far out or not numbers.
    #[error(
        "the bounds are bmin {:?} to bmax {:?}; they must be numbers within 1e12 of the origin, \
         with bmin below bmax", bmin.to_array(), bmax.to_array()
    )]
    InvalidBounds {
        /// The lowest corner.
        bmin: Vec3,
        /// The highest corner.
        bmax: Vec3,
    },
    /// One heightfield would exceed its [limits](crate::GridLimits).
    #[error(
        "a heightfield of {width} x {height} cells is above the limit of {max_axis_cells} on an axis \
         and {max_cells} in all; bake in tiles (a smaller tile_size), or raise the cell size (cs) \
         or the limits"
    )]
    GridTooLarge {
        /// Its cells on x.
        width: u32,
        /// Its cells on z.
        height: u32,
        /// The limit on one axis.
        max_axis_cells: u32,
        /// The limit in all.
        max_cells: u64,
    },
    /// A tiled level would exceed its [limits](crate::GridLimits).
    #[error(
        "the level is {width} x {height} cells, above the limit of {max_axis_cells} on an axis and \
         {max_cells} in all; check its scale, or raise the cell size (cs) or the limits"
    )]
    LevelTooLarge {
        /// Its cells on x.
        width: u32,
        /// Its cells on z.
        height: u32,
        /// The limit on one axis.
        max_axis_cells: u32,
        /// The limit in all.
        max_cells: u64,
    },
    /// A call that has no triangles to take bounds from was given none.
    #[error("the config has no bounds; set them with `with_bounds`")]
    MissingBounds,
    /// The level has more tiles than can be indexed.
    #[error("the level has {count} tiles, above the limit of {max}; raise tile_size")]
    TooManyTiles {
        /// How many it has.
        count: u64,
        /// The limit.
        max: u64,
    },
    /// The level is taller than a span's 16 bits can count.
    #[error(
        "the height range, y = {min} to {max}, is above the {max_range:.0} that this cell height \
         covers; remove stray geometry, set bounds, or raise the cell height (ch)"
    )]
    HeightRangeTooLarge {
        /// Its lowest y.
        min: f32,
        /// Its highest y.
        max: f32,
        /// The greatest height, in world units.
        max_range: f32,
    },
}
