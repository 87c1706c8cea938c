//! The two settings that every collider has.

use landmark::{NULL_AREA, WALKABLE_AREA};

use crate::{DynamicError, Result, check};

/// How a collider's top is walked on. See the [module](super).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surface {
    pub(super) area: u8,
    pub(super) flag_merge_threshold: f32,
}

impl Surface {
    /// With `area` 0 it only blocks.
    pub fn new(area: u8, flag_merge_threshold: f32) -> Self {
        Self { area, flag_merge_threshold }
    }

    pub(super) fn only_blocks(self) -> bool {
        self.area == NULL_AREA
    }

    /// Checks both values.
    pub fn validate(&self) -> Result<()> {
        if self.area > WALKABLE_AREA {
            let problem = format_args!("is {}; area ids run from 0 to 63", self.area);
            return Err(DynamicError::invalid("area", problem));
        }
        check::non_negative("flag_merge_threshold", self.flag_merge_threshold)
    }
}
