//! How heights become cells: the floor that ground gets, what is a step, and what a slope rises.

use landmark_common::math::ceil;

use super::profile::to_cells;
use crate::RecastConfig;
use crate::quirks::Quirks;

/// Ground up to this share of a cell above a cell's top still has that top for its floor. Levels are
/// built at round heights, and rounding noise must not lift those by a whole cell.
pub(crate) const FLOOR_SLACK: f32 = 1.0 / 64.0;

impl RecastConfig {
    /// The floor that ground at height `y` gets, in cell heights: the next whole one, upwards.
    pub fn floor_at(&self, y: f32) -> i32 {
        ceil(y / self.ch - FLOOR_SLACK) as i32
    }

    /// The most cells between two floors that the agent steps over.
    ///
    /// Both floors are rounded, so a step of 0.9 is 4 or 5 cells of 0.2, depending on where it
    /// starts. So that no step within the climb is refused, [`true_climb`](Self::true_climb) is
    /// rounded up. It counts only while `walkable_climb` agrees with it, and not under `compat`.
    pub fn climb_in_cells(&self) -> i32 {
        match self.agreeing_true_climb() {
            Some(climb) if !Quirks::of(self).rounds_climb_down() => to_cells(climb, self.ch, ceil),
            _ => self.walkable_climb,
        }
    }

    /// The cell heights that the steepest walkable slope rises from one cell to the next.
    pub(crate) fn slope_rise(&self) -> f32 {
        let gradient = libm::tanf(self.walkable_slope_angle.min(89.0).to_radians());
        gradient * self.cs / self.ch
    }
}
