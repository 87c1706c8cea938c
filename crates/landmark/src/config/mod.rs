//! The settings of a bake.

mod heights;
mod limits;
mod profile;
mod validate;
mod warnings;

use landmark_common::geometry::grid_size;
use landmark_common::math::{ceil, floor};
use landmark_common::{IntoVec3, Vec3};

use crate::quirks::Quirks;
pub(crate) use heights::FLOOR_SLACK;
pub use limits::GridLimits;
pub use profile::{AgentProfile, AgentSize};
pub(crate) use validate::MAX_COORDINATE;
pub use warnings::ConfigWarning;

/// How walkable ground is divided into regions before it becomes polygons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// Regions grow from the middle of open spaces. The best polygons, and the slowest.
    #[default]
    Watershed,
    /// Regions are swept row by row. The fastest, with long thin polygons.
    Monotone,
    /// Swept regions are joined into whole floors. Suits small tiles.
    Layers,
}

/// What the outlines and heights of a mesh follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// The level's triangles. Voxels only find the storeys, and what connects.
    #[default]
    Exact,
    /// The voxels, as in Recast. It is quicker, and true to within about a cell.
    Voxel,
}

/// The settings of a bake. Lengths are in cells; [`for_agent`](Self::for_agent) takes world units.
///
/// The defaults suit a person 2 m tall and 0.6 m in radius who climbs 0.9 m, in a level in metres.
///
/// ```
/// # use landmark::RecastConfig;
/// let config = RecastConfig { tile_size: 64, ..Default::default() }.with_walkable_slope_angle(30.0);
/// assert!(config.validate().is_ok());
/// ```
#[doc(alias = "rcConfig")]
#[derive(Clone, Debug, PartialEq)]
pub struct RecastConfig {
    /// The width of a cell on x and z, in world units. Above 0.
    pub cs: f32,
    /// The height of a cell, in world units. Above 0.
    pub ch: f32,
    /// The steepest walkable slope, in degrees. 0 to 90.
    pub walkable_slope_angle: f32,
    /// The headroom that the agent needs, in `ch`. 1 or more.
    pub walkable_height: i32,
    /// The same in world units, if `walkable_height` was rounded up from it. See
    /// [`agent_height`](Self::agent_height).
    pub true_height: Option<f32>,
    /// The highest step that the agent takes, in `ch`. 0 or more.
    pub walkable_climb: i32,
    /// The same in world units, if `walkable_climb` was rounded down from it. See
    /// [`climb_in_cells`](Self::climb_in_cells).
    pub true_climb: Option<f32>,
    /// How far the mesh stays from walls and ledges, in `cs`. 0 or more.
    pub walkable_radius: i32,
    /// The same in world units, if `walkable_radius` was rounded up from it. See
    /// [`agent_radius`](Self::agent_radius).
    pub true_radius: Option<f32>,
    /// The longest polygon edge along a wall, in `cs`. 0 means any length.
    pub max_edge_len: i32,
    /// A rim of the grid that gets no polygons, in `cs`. Tiled bakes set their own.
    pub border_size: i32,
    /// How far a simplified wall may stray from its cells, in `cs`. 0 or more.
    pub max_simplification_error: f32,
    /// Islands with fewer cells than this are dropped.
    pub min_region_area: i32,
    /// Regions with no more cells than this join a neighbour where they can.
    pub merge_region_area: i32,
    /// The most corners of a polygon. 3 to 12; a `NavMesh` takes up to 6, and an exact mesh has no more.
    pub max_vertices_per_polygon: i32,
    /// The narrowest bump that the height surface follows, in `cs`: the ground is sampled at half this
    /// spacing, and under `compat` at this spacing. Below 0.9 means no sampling.
    pub detail_sample_dist: f32,
    /// How far that surface may stray from a sample, in `ch`, besides the half cell by which samples
    /// are rounded. 0 or more.
    pub detail_sample_max_error: f32,
    /// The grid's size on x, in cells. The bounds decide it, unless this is within a cell of theirs.
    pub width: i32,
    /// The grid's size on z, as [`width`](Self::width) is on x.
    pub height: i32,
    /// The lowest corner of what is baked. While both corners are zero they come from the input.
    pub bmin: Vec3,
    /// The highest corner of what is baked.
    pub bmax: Vec3,
    /// What outlines and heights follow. See [`is_exact`](Self::is_exact).
    pub precision: Precision,
    /// How regions are found.
    pub partition: Partition,
    /// The side of a tile in a [tiled](crate::RecastBuilder::tiled) bake, in cells. 0 is one tile.
    pub tile_size: i32,
    /// Give the output of Recast 1.6.0 bit for bit, its faults included.
    pub compat: bool,
    /// The largest grids that a bake accepts.
    pub limits: GridLimits,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for RecastConfig {
    fn default() -> Self {
        Self {
            cs: 0.3,
            ch: 0.2,
            walkable_slope_angle: 45.0,
            walkable_height: 10,
            true_height: Some(2.0),
            walkable_climb: 4,
            true_climb: Some(0.9),
            walkable_radius: 2,
            true_radius: Some(0.6),
            max_edge_len: 40,
            border_size: 0,
            max_simplification_error: 1.3,
            min_region_area: 64,
            merge_region_area: 400,
            max_vertices_per_polygon: 6,
            detail_sample_dist: 6.0,
            detail_sample_max_error: 1.0,
            width: 0,
            height: 0,
            bmin: Vec3::ZERO,
            bmax: Vec3::ZERO,
            precision: Precision::Exact,
            partition: Partition::Watershed,
            tile_size: 0,
            compat: false,
            limits: GridLimits::default(),
            _more: (),
        }
    }
}

impl RecastConfig {
    landmark_common::setters! {
        with_walkable_slope_angle => walkable_slope_angle: f32,
        with_cell_height => ch: f32,
        with_walkable_height => walkable_height: i32,
        with_true_height => true_height: Option<f32>,
        with_walkable_climb => walkable_climb: i32,
        with_true_climb => true_climb: Option<f32>,
        with_walkable_radius => walkable_radius: i32,
        with_true_radius => true_radius: Option<f32>,
        with_max_edge_len => max_edge_len: i32,
        with_border_size => border_size: i32,
        with_max_simplification_error => max_simplification_error: f32,
        with_min_region_area => min_region_area: i32,
        with_merge_region_area => merge_region_area: i32,
        with_max_vertices_per_polygon => max_vertices_per_polygon: i32,
        with_detail_sample_dist => detail_sample_dist: f32,
        with_detail_sample_max_error => detail_sample_max_error: f32,
        with_precision => precision: Precision,
        with_partition => partition: Partition,
        with_tile_size => tile_size: i32,
        with_compat => compat: bool,
        with_limits => limits: GridLimits,
    }

    /// Sets [`cs`](Self::cs), and the grid's size from it and the bounds.
    #[must_use]
    pub fn with_cell_size(self, cs: f32) -> Self {
        Self { cs, ..self }.with_bounds(self.bmin, self.bmax)
    }

    /// Bakes only what lies between these corners.
    #[must_use]
    pub fn with_bounds(mut self, bmin: impl IntoVec3, bmax: impl IntoVec3) -> Self {
        self.calculate_grid_size(bmin, bmax);
        self
    }

    /// Bakes the whole cells around a box, of the grid that has a corner at the world's origin. A
    /// bake without bounds does this with the box of its triangles, and scenes use the same cells.
    #[must_use]
    pub fn with_bounds_around(self, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        const NOISE: f32 = 1e-3;
        let (min, max, cs) = (min.into_vec3(), max.into_vec3(), self.cs);
        let first = (min / cs + NOISE).map(floor);
        let end = (max / cs - NOISE).map(ceil).max(first + 1.0);
        self.with_bounds((first * cs).with_y(min.y), (end * cs).with_y(max.y))
    }

    /// Sets the bounds, and the grid's size from them and [`cs`](Self::cs).
    #[doc(alias = "rcCalcGridSize")]
    pub fn calculate_grid_size(&mut self, bmin: impl IntoVec3, bmax: impl IntoVec3) {
        (self.bmin, self.bmax) = (bmin.into_vec3(), bmax.into_vec3());
        [self.width, self.height] = grid_size(self.bmin, self.bmax, self.cs);
    }

    /// [`min_region_area`](Self::min_region_area) in world units, for the islands that tiles share.
    /// No tile can measure those, so they are dropped when the tiles are joined. 0 under `compat`.
    pub fn min_island_area(&self) -> f32 {
        let is_off = self.min_region_area <= 0 || Quirks::of(self).keeps_islands_across_tiles();
        // Half a cell less lets an island of just that many cells stay, whatever the rounding.
        if is_off { 0.0 } else { (self.min_region_area as f32 - 0.5) * self.cs * self.cs }
    }

    /// The tile size for a level that [outgrows one tile](crate::BuildError::needs_tiles): large
    /// enough that borders cost little, and small enough to keep every core busy.
    pub fn automatic_tile_size(&self) -> i32 {
        (4 * self.walkable_radius.clamp(0, 256)).max(128)
    }

    /// Whether the mesh follows the level's triangles: the precision is exact, and `compat` is off.
    pub fn is_exact(&self) -> bool {
        self.precision == Precision::Exact && !self.compat
    }

    pub(crate) fn has_bounds(&self) -> bool {
        self.bmin != Vec3::ZERO || self.bmax != Vec3::ZERO
    }
}
