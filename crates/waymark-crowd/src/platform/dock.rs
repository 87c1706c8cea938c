//! Where a platform joins the ground.

use landmark_common::{Color, Transform};
use serde::{Deserialize, Serialize};

use super::Frame;
use crate::{CrowdError, DebugDraw, IntoVec3, Result, Vec3, check};

/// A pose of a platform, and a gangway between its deck and the ground that is open while it has
/// that pose. Like those of a link, the gangway's ends may be an agent's radius and three cells beside
/// their meshes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dock {
    /// Where the platform is while it is docked.
    #[serde(with = "crate::save::pose")]
    pub pose: Transform,
    /// The gangway's end on the deck, in the platform's own coordinates.
    pub on_deck: Vec3,
    /// Its end on the ground, in the world's.
    pub on_ground: Vec3,
    /// How far [`on_deck`](Self::on_deck) may be from where the pose puts it. In world units. Default: 0.25.
    pub tolerance: f32,
    /// How far the platform may be turned from the pose, from 0 to 180 degrees. Default: 5.
    pub max_angle: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Dock {
    /// A dock with the default tolerances.
    pub fn new(pose: Transform, on_deck: impl IntoVec3, on_ground: impl IntoVec3) -> Self {
        let (on_deck, on_ground) = (on_deck.into_vec3(), on_ground.into_vec3());
        Self { pose, on_deck, on_ground, tolerance: 0.25, max_angle: 5.0, _more: () }
    }

    landmark_common::setters! {
        with_tolerance => tolerance: f32,
        with_max_angle => max_angle: f32,
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        self.pose.validate().map_err(|problem| CrowdError::invalid("dock.pose", problem))?;
        check::position("dock.on_deck", self.on_deck)?;
        check::position("dock.on_ground", self.on_ground)?;
        check::positive("dock.tolerance", self.tolerance)?;
        check::within("dock.max_angle", self.max_angle, 0.0..=180.0).map(drop)
    }

    /// Whether its gangway is open while the platform has this pose.
    pub fn is_open_at(&self, pose: &Transform) -> bool {
        self.is_met_by(&Frame::of(pose), &Frame::of(&self.pose))
    }

    /// Draws its gangway: wide if it is open while the platform has this pose, and else faint.
    pub fn debug_draw_at(&self, pose: &Transform, draw: &mut DebugDraw) {
        let (color, width) = match self.is_open_at(pose) {
            true => (Color::LINK, 5.0),
            false => (Color::LINK.with_alpha(110), 2.0),
        };
        draw.wide_line(self.on_ground, self.pose.apply(self.on_deck), color, width);
        draw.wide_line(self.on_ground, self.on_ground, color, 9.0);
    }

    /// `docked` is the frame of its own pose.
    pub(super) fn is_met_by(&self, frame: &Frame, docked: &Frame) -> bool {
        /// The same turn, given in another way, differs by less than this many degrees.
        const ROUNDING: f32 = 1e-3;
        frame.to_world(self.on_deck).distance(docked.to_world(self.on_deck)) <= self.tolerance
            && frame.degrees_from(docked) <= self.max_angle + ROUNDING
    }
}
