//! Range checks of a [`RecastConfig`].

use crate::poly_mesh::MAX_CORNERS;
use crate::{ConfigError, RecastConfig};

/// The largest coordinate of a bound or a vertex. Products of two stay far from overflow.
pub(crate) const MAX_COORDINATE: f32 = 1e12;

impl RecastConfig {
    /// Checks every setting, and names the first that is out of range.
    pub fn validate(&self) -> Result<(), ConfigError> {
        let Self { cs, ch, width, height, bmin, bmax, .. } = *self;
        if ![cs, ch].iter().all(|size| (1e-9..=1e9).contains(size)) {
            return Err(ConfigError::InvalidCellDimensions { cs, ch });
        }
        if !(0.0..=90.0).contains(&self.walkable_slope_angle) {
            return Err(ConfigError::InvalidWalkableSlope { angle: self.walkable_slope_angle });
        }
        if self.max_vertices_per_polygon < 3 {
            return Err(ConfigError::TooFewVertsPerPoly { count: self.max_vertices_per_polygon });
        }
        let near =
            |corner: crate::Vec3| corner.to_array().iter().all(|c| c.abs() <= MAX_COORDINATE);
        if !(near(bmin) && near(bmax) && bmin.cmple(bmax).all()) {
            return Err(ConfigError::InvalidBounds { bmin, bmax });
        }
        if width < 0 || height < 0 {
            return Err(ConfigError::InvalidGridSize { width, height });
        }
        self.validate_ranges()
    }

    fn validate_ranges(&self) -> Result<(), ConfigError> {
        const CELLS: (f32, f32, &str) = (0.0, 30_000.0, "from 0 to 30,000 cells");
        const POSITIVE: (f32, f32, &str) = (0.0, f32::MAX, "0 or more");
        const HEADROOM: (f32, f32, &str) = (1.0, 30_000.0, "from 1 to 30,000 cells");
        const CORNERS: (f32, f32, &str) = (3.0, MAX_CORNERS as f32, "from 3 to 12");
        let settings = [
            ("walkable_height", self.walkable_height as f32, HEADROOM),
            ("walkable_climb", self.walkable_climb as f32, CELLS),
            ("walkable_radius", self.walkable_radius as f32, CELLS),
            ("border_size", self.border_size as f32, CELLS),
            ("tile_size", self.tile_size as f32, CELLS),
            ("max_edge_len", self.max_edge_len as f32, POSITIVE),
            ("max_simplification_error", self.max_simplification_error, CELLS),
            ("min_region_area", self.min_region_area as f32, POSITIVE),
            ("merge_region_area", self.merge_region_area as f32, POSITIVE),
            ("max_vertices_per_polygon", self.max_vertices_per_polygon as f32, CORNERS),
            ("detail_sample_dist", self.detail_sample_dist, CELLS),
            ("detail_sample_max_error", self.detail_sample_max_error, POSITIVE),
        ];
        for (name, value, (min, max, range)) in settings {
            if !(min..=max).contains(&value) {
                return Err(ConfigError::OutOfRange { name, value, range });
            }
        }
        Ok(())
    }
}
