//! A line with a radius: what capsules and cylinders are made from.

use crate::{Result, Vec3, check};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rod {
    pub(super) start: Vec3,
    pub(super) end: Vec3,
    pub(super) radius: f32,
}

impl Rod {
    pub(super) fn validate(&self) -> Result<()> {
        check::position("start", self.start)?;
        check::position("end", self.end)?;
        check::non_negative("radius", self.radius)
    }

    pub(super) fn bounds(&self, reach: Vec3) -> (Vec3, Vec3) {
        (self.start.min(self.end) - reach, self.start.max(self.end) + reach)
    }
}
