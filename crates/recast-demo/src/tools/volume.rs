//! The volume tool: click corners, and the ground inside their hull becomes another kind.

use anyhow::{Result, ensure};
use landmark_common::Vec3;
use landmark_common::geometry::bounds;

use super::Click;
use crate::model::{Markup, Prism, Volume};

/// A click this near to the first corner, as a part of the outline's size, closes the outline.
const CLOSING_REACH: f32 = 0.08;

/// The next volume.
#[derive(Debug, Clone)]
pub struct VolumeTool {
    /// The corners so far.
    pub corners: Vec<Vec3>,
    /// The kind of ground that it makes.
    pub area: u8,
    /// How far it reaches above its highest corner.
    pub above: f32,
    /// How far it reaches below its lowest corner.
    pub below: f32,
}

impl Default for VolumeTool {
    fn default() -> Self {
        Self { corners: Vec::new(), area: 1, above: 2.0, below: 1.0 }
    }
}

impl VolumeTool {
    pub(super) fn click(&mut self, click: Click, markup: &mut Markup) -> Result<()> {
        match click {
            Click::Primary(point) if self.closes(point) => return self.finish(markup),
            Click::Primary(point) => self.corners.push(point),
            Click::Secondary(point) => {
                if self.corners.pop().is_none() {
                    let hit = markup.volumes.iter().rposition(|volume| volume.prism.holds(point));
                    markup.volumes.drain(hit.map_or(0..0, |index| index..index + 1));
                }
            }
        }
        Ok(())
    }

    /// The prism of the corners so far.
    pub fn prism(&self) -> Prism {
        let (min, max) = bounds(&self.corners).unwrap_or_default();
        Prism::around(&self.corners, min.y - self.below, max.y + self.above)
    }

    /// Makes a volume of the corners so far.
    pub fn finish(&mut self, markup: &mut Markup) -> Result<()> {
        let prism = self.prism();
        ensure!(prism.outline.len() >= 3, "A volume needs three corners that are not on one line");
        markup.volumes.push(Volume { prism, area: self.area });
        self.corners.clear();
        Ok(())
    }

    fn closes(&self, point: Vec3) -> bool {
        let (min, max) = bounds(&self.corners).unwrap_or_default();
        self.corners.len() >= 3
            && self.corners[0].distance(point) < CLOSING_REACH * min.distance(max)
    }
}
