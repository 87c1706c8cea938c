//! A formation's settings, and the offset from the leader that they give each follower's slot.

use core::f32::consts::{FRAC_1_SQRT_2, TAU};

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};

use super::FormationShape;
use crate::flat::direction;
use crate::{CrowdAgent, CrowdError, Result, check};

/// What the user has set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout {
    pub shape: FormationShape,
    pub spacing: f32,
    pub pace: f32,
}

impl Default for Layout {
    fn default() -> Self {
        Self { shape: FormationShape::default(), spacing: 2.0, pace: 0.8 }
    }
}

impl Layout {
    pub(super) fn validate(&self) -> Result<()> {
        check::positive("formation.spacing", self.spacing)?;
        check::within("formation.pace", self.pace, 0.05..=1.0)?;
        if let FormationShape::Custom(slots) = &self.shape {
            for &offset in slots.as_flattened() {
                check::within("formation.shape", offset, -check::LARGEST..=check::LARGEST)?;
            }
        }
        Ok(())
    }

    pub(super) fn check_room(&self, members: usize) -> Result<()> {
        match &self.shape {
            FormationShape::Custom(slots) if members > slots.len() + 1 => {
                let problem = format_args!(
                    "has {} slots besides the leader's, too few for {members} members; add more",
                    slots.len()
                );
                Err(CrowdError::invalid("formation", problem))
            }
            _ => Ok(()),
        }
    }

    /// Fits the layout to the number and the sizes of its members.
    pub(super) fn fit<'a>(&self, members: impl Iterator<Item = &'a CrowdAgent>) -> Pattern<'_> {
        let (mut count, mut widest, mut second_widest) = (0_usize, 0.0_f32, 0.0_f32);
        for member in members {
            second_widest = second_widest.max(member.params.radius.min(widest));
            widest = widest.max(member.params.radius);
            count += 1;
        }
        let contact_distance = widest + second_widest;
        Pattern {
            shape: &self.shape,
            followers: count.saturating_sub(1),
            spacing: self.spacing.max(1.1 * contact_distance),
            file_gap: 1.25 * contact_distance,
            widest,
        }
    }
}

/// A layout as it applies to the present members.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pattern<'a> {
    pub shape: &'a FormationShape,
    pub followers: usize,
    /// Wide enough for any two members to stand side by side.
    pub spacing: f32,
    /// The distance between two who walk in single file.
    pub file_gap: f32,
    /// The largest radius.
    pub widest: f32,
}

impl Pattern<'_> {
    /// For each follower, how far to the right of the leader its slot is (x), and how far ahead (y).
    pub(super) fn offsets(&self) -> impl Iterator<Item = Vec2> {
        (0..self.followers).map(|follower| self.offset(follower))
    }

    fn offset(&self, follower: usize) -> Vec2 {
        let rank = (follower / 2 + 1) as f32 * self.spacing;
        let side = if follower.is_multiple_of(2) { rank } else { -rank };
        match self.shape {
            FormationShape::Line => Vec2::new(side, 0.0),
            FormationShape::Column => Vec2::new(0.0, -((follower + 1) as f32) * self.spacing),
            FormationShape::Wedge => Vec2::new(side, -rank) * FRAC_1_SQRT_2,
            FormationShape::Circle => {
                let radius = self.spacing * (self.followers as f32 / TAU).max(1.0);
                direction(TAU * follower as f32 / self.followers as f32) * radius
            }
            FormationShape::Custom(slots) => {
                slots.get(follower).map_or(Vec2::ZERO, |&slot| slot.into())
            }
        }
    }
}
