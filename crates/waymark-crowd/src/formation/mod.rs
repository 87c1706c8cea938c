//! Formations: shapes of slots round a leader. A `squad` keeps its members in them, by the
//! leader's `trail`.

mod squad;
mod trail;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f32::consts::TAU;

use landmark_common::Vec2;

pub(crate) use squad::{Membership, Squads};

use crate::flat::direction;
use crate::{CrowdError, Result, check};

/// Where the members of a [`Formation`] stand.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum FormationShape {
    /// Abreast, with the leader in the middle.
    #[default]
    Line,
    /// One behind the other.
    Column,
    /// A V, with the leader at its tip.
    Wedge,
    /// A ring round the leader.
    Circle,
    /// For each member after the leader, how far to the leader's right and how far ahead of it, in
    /// world units. Right is `forward.cross(Vec3::Y)`.
    Custom(Vec<[f32; 2]>),
}

/// A group that walks in a shape, narrows where walls leave no room for it, and forms again.
///
/// Each [`new`](Self::new) makes another group. Clones, and what the `with_*` methods return, name
/// the same one.
#[derive(Debug, Clone)]
pub struct Formation {
    identity: Arc<()>,
    shape: FormationShape,
    spacing: f32,
    pace: f32,
}

impl Default for Formation {
    fn default() -> Self {
        Self { identity: Arc::new(()), shape: FormationShape::default(), spacing: 2.0, pace: 0.8 }
    }
}

impl Formation {
    /// A new group: a line, 2 units apart.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the shape.
    #[must_use]
    pub fn with_shape(self, shape: FormationShape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the distance between the centres of neighbours. Custom slots ignore it. Default: 2.
    #[must_use]
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets the part of the slowest member's speed at which the group marches, from 0.05 to 1. The
    /// rest is for catching up. Default: 0.8.
    #[must_use]
    pub fn with_pace(self, pace: f32) -> Self {
        Self { pace, ..self }
    }

    /// The shape.
    pub fn shape(&self) -> &FormationShape {
        &self.shape
    }

    /// Checks every setting, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::positive("formation.spacing", self.spacing)?;
        check::within("formation.pace", self.pace, 0.05..=1.0)?;
        if let FormationShape::Custom(slots) = &self.shape {
            for &offset in slots.as_flattened() {
                check::within("formation.shape", offset, -check::LARGEST..=check::LARGEST)?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_room(&self, members: usize) -> Result<()> {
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

    /// How far right of the leader and how far ahead a follower stands, counting from 0.
    fn offset(&self, follower: usize, followers: usize) -> Vec2 {
        let rank = (follower / 2 + 1) as f32 * self.spacing;
        let side = if follower.is_multiple_of(2) { rank } else { -rank };
        match &self.shape {
            FormationShape::Line => Vec2::new(side, 0.0),
            FormationShape::Column => Vec2::new(0.0, -((follower + 1) as f32) * self.spacing),
            FormationShape::Wedge => Vec2::new(side, -rank) * core::f32::consts::FRAC_1_SQRT_2,
            FormationShape::Circle => {
                let radius = self.spacing * (followers as f32 / TAU).max(1.0);
                direction(TAU * follower as f32 / followers as f32) * radius
            }
            FormationShape::Custom(slots) => {
                slots.get(follower).map_or(Vec2::ZERO, |&slot| slot.into())
            }
        }
    }
}
