//! Settings that are each valid, but fight each other.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use landmark_common::math::ceil;

use crate::RecastConfig;
use crate::quirks::Quirks;

/// A combination of settings that bakes, but probably not as intended.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigWarning {
    /// Under `compat`, the ledge filter drops ground that rises more than the climb over two cells.
    #[error(
        "slopes above {real_limit:.0} degrees count as ledges, although walkable_slope_angle is \
         {angle}; raise walkable_climb to {climb_needed} cells, or lower the cell size"
    )]
    SlopeLimitedByClimb {
        /// The slope that was asked for, in degrees.
        angle: f32,
        /// The steepest slope that is walkable in every direction, in degrees.
        real_limit: f32,
        /// The `walkable_climb` that allows `angle`.
        climb_needed: i32,
    },
    /// One cell can border two floors at once.
    #[error(
        "walkable_climb ({climb} cells) is above walkable_height ({height} cells), so stacked \
         floors can be joined; lower the climb"
    )]
    ClimbAboveHeight {
        /// `walkable_climb`.
        climb: i32,
        /// `walkable_height`.
        height: i32,
    },
    /// In a voxel mesh, simplified walls can cut through the clearance that erosion made.
    #[error(
        "max_simplification_error ({error} cells) is above walkable_radius ({radius} cells), so \
         polygons can reach into walls; lower the error or the cell size"
    )]
    ErrorAboveRadius {
        /// `max_simplification_error`.
        error: f32,
        /// `walkable_radius`.
        radius: i32,
    },
    /// Most of each tile's work goes into its border.
    #[error(
        "tiles of {tile_size} cells are mostly border ({border} cells a side), which is slow; \
         raise tile_size"
    )]
    TileMostlyBorder {
        /// `tile_size`.
        tile_size: i32,
        /// The border on each side of a tile, in cells.
        border: i32,
    },
}

impl ConfigWarning {
    /// The message for someone who gave the agent's sizes in world units, and not in cells.
    pub fn in_world_units(&self, config: &RecastConfig) -> String {
        let Self::SlopeLimitedByClimb { climb_needed, .. } = *self else { return self.to_string() };
        let climb = (f64::from(climb_needed) * f64::from(config.ch)) as f32;
        // Six digits hide the noise of the product, which rounding to cells forgives.
        let climb: f32 = format!("{climb:.5e}").parse().unwrap_or(climb);
        self.to_string().replace(&format!("to {climb_needed} cells"), &format!("to {climb}"))
    }
}

impl RecastConfig {
    /// The ways in which these settings fight each other. The defaults have none.
    pub fn warnings(&self) -> Vec<ConfigWarning> {
        let (climb, height) = (self.walkable_climb, self.walkable_height);
        let (error, radius) = (self.max_simplification_error, self.walkable_radius);
        let (tile_size, border) = (self.tile_size, self.tile_border());
        [
            self.slope_warning(),
            (climb > height).then_some(ConfigWarning::ClimbAboveHeight { climb, height }),
            (!self.is_exact() && radius > 0 && error > radius as f32 + 0.5)
                .then_some(ConfigWarning::ErrorAboveRadius { error, radius }),
            (tile_size > 0 && tile_size / 2 < border)
                .then_some(ConfigWarning::TileMostlyBorder { tile_size, border }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn slope_warning(&self) -> Option<ConfigWarning> {
        if !Quirks::of(self).limits_slopes_by_climb() {
            return None;
        }
        let (angle, run) = (self.walkable_slope_angle, 2.0 * self.cs);
        let real_limit = libm::atan2f(self.walkable_climb as f32 * self.ch, run).to_degrees();
        let climb_needed = ceil(2.0 * self.slope_rise() - 1e-3) as i32;
        (climb_needed > self.walkable_climb).then_some(ConfigWarning::SlopeLimitedByClimb {
            angle,
            real_limit,
            climb_needed,
        })
    }

    /// The cells that a tile reads beyond each of its sides, so that erosion agrees across seams.
    pub fn tile_border(&self) -> i32 {
        self.walkable_radius.saturating_add(3)
    }
}
