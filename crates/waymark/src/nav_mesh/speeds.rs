//! How fast ground lets its walkers go: a factor for each area id. Crowds read it, and no search does.

use alloc::sync::Arc;
use core::ops::RangeInclusive;

use crate::{DetourError, MAX_AREAS, NavMesh, Result, check};

impl NavMesh {
    /// The factors that an area's speed can have.
    pub const AREA_SPEED_RANGE: RangeInclusive<f32> = 0.01..=100.0;

    /// What multiplies an agent's speed, by area id. Each is 1 until it is set.
    pub fn area_speeds(&self) -> &[f32; MAX_AREAS] {
        &self.0.area_speeds
    }

    /// Sets the factor on the speed of agents in an area, from 0.01 to 100. Handles stay valid, and no
    /// route changes: to keep agents off slow ground, give it a [cost](Self::set_area_cost) too.
    pub fn set_area_speed(&mut self, area: u8, speed: f32) -> Result<()> {
        let mut speeds = *self.area_speeds();
        speeds[usize::from(check::area("area", area)?)] = speed;
        self.set_area_speeds(speeds)
    }

    /// Sets the speeds of all areas, or of none if one is out of range.
    pub fn set_area_speeds(&mut self, speeds: [f32; MAX_AREAS]) -> Result<()> {
        if let Some(area) = speeds.iter().position(|one| !Self::AREA_SPEED_RANGE.contains(one)) {
            let problem =
                format_args!("is {} for area {area}; it must be from 0.01 to 100", speeds[area]);
            return Err(DetourError::invalid("speed", problem));
        }
        if speeds != self.0.area_speeds {
            Arc::make_mut(&mut self.0).area_speeds = speeds;
        }
        Ok(())
    }

    /// The area ids whose speed is not 1, each with its speed.
    pub(crate) fn areas_with_a_speed(&self) -> impl Iterator<Item = (u8, f32)> {
        (0..).zip(self.0.area_speeds).filter(|&(_, speed)| speed != 1.0)
    }
}
