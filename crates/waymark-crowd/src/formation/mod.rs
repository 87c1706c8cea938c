//! Formations: groups that keep a shape of slots round a leader.
//!
//! `squads` knows who is in which, and `layout` where their slots are. On the `march` the slots hang
//! from the leader's `trail`. Once the leader halts, `places` gives each follower one fixed place.
//! Those whose slots do not fit `gather` near the leader, and `trade` places as they come up.

mod bottleneck;
mod flood;
mod gather;
mod layout;
mod march;
mod occupancy;
mod places;
mod restore;
mod slots;
mod squads;
mod terrain;
#[cfg(test)]
mod tests;
mod trade;
mod trail;

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub(crate) use squads::{Membership, Roster, Squads, WorkingState};

use crate::Result;
use layout::Layout;

/// Where the members of a [`Formation`] stand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Debug, Clone, Default)]
pub struct Formation {
    identity: Arc<()>,
    /// Shared, so that a crowd can tell at once that it has seen these settings before.
    layout: Arc<Layout>,
}

impl Formation {
    /// A new group: a line, 2 units apart.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the shape.
    #[must_use]
    pub fn with_shape(mut self, shape: FormationShape) -> Self {
        Arc::make_mut(&mut self.layout).shape = shape;
        self
    }

    /// Sets the distance between the centres of neighbours, which grows if their bodies need more.
    /// Custom slots use it only for those whose slots do not fit. Default: 2.
    #[must_use]
    pub fn with_spacing(mut self, spacing: f32) -> Self {
        Arc::make_mut(&mut self.layout).spacing = spacing;
        self
    }

    /// Sets the part of the slowest member's speed at which the group marches, from 0.05 to 1. The
    /// rest is for catching up. Default: 0.8.
    #[must_use]
    pub fn with_pace(mut self, pace: f32) -> Self {
        Arc::make_mut(&mut self.layout).pace = pace;
        self
    }

    /// The shape.
    pub fn shape(&self) -> &FormationShape {
        &self.layout.shape
    }

    /// Checks every setting, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        self.layout.validate()
    }
}
