//! The largest grids that a bake accepts, checked before anything is allocated.

use crate::ConfigError;

/// Polygon vertices hold cell coordinates in 16 bits.
const ADDRESSABLE_CELLS: u32 = 65_534;

/// Guards against a level in the wrong unit, or a tiny cell size, exhausting memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridLimits {
    /// Cells along x or z in one heightfield. 8,192 by default; above 65,534 counts as 65,534.
    pub max_axis_cells: u32,
    /// Cells in one heightfield. 4,194,304 by default.
    pub max_cells: u64,
    /// Cells in a tiled level. 2³² by default.
    pub max_level_cells: u64,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for GridLimits {
    fn default() -> Self {
        Self { max_axis_cells: 8192, max_cells: 1 << 22, max_level_cells: 1 << 32, _more: () }
    }
}

impl GridLimits {
    landmark_common::setters! {
        with_max_axis_cells => max_axis_cells: u32,
        with_max_cells => max_cells: u64,
        with_max_level_cells => max_level_cells: u64,
    }

    pub(crate) fn check_heightfield(&self, width: u32, height: u32) -> Result<(), ConfigError> {
        let max_axis_cells = self.max_axis_cells.min(ADDRESSABLE_CELLS);
        let max_cells = self.max_cells.min(1 << 30);
        if width.max(height) > max_axis_cells || u64::from(width) * u64::from(height) > max_cells {
            return Err(ConfigError::GridTooLarge { width, height, max_axis_cells, max_cells });
        }
        Ok(())
    }

    pub(crate) fn check_level(&self, width: u32, height: u32) -> Result<(), ConfigError> {
        // Beyond this, an `f32` no longer tells a cell's sides from its middle.
        const MAX_AXIS_CELLS: u32 = 1 << 22;
        let max_cells = self.max_level_cells;
        if width.max(height) > MAX_AXIS_CELLS || u64::from(width) * u64::from(height) > max_cells {
            let max_axis_cells = MAX_AXIS_CELLS;
            return Err(ConfigError::LevelTooLarge { width, height, max_axis_cells, max_cells });
        }
        Ok(())
    }
}
