//! Ends the ground at the level's bounds, which the last tiles reach beyond.

use crate::{CompactHeightfield, NULL_AREA};

impl CompactHeightfield {
    /// It comes after erosion, so the mesh goes right up to the bounds, as it does at their start.
    pub(crate) fn block_beyond_level(&mut self) {
        let Some([end_x, end_z]) = self.frame.voxel_rules.level_end else { return };
        let ([x, z], width) = (self.frame.lattice.offset, self.width());
        let columns_inside = ((end_x - x).max(0) as usize).min(width);
        for row in 0..self.height() {
            let first = if z + (row as i32) < end_z { columns_inside } else { 0 };
            let beyond = self.run(first..width, row);
            self.spans.areas[beyond].fill(NULL_AREA);
        }
    }
}
