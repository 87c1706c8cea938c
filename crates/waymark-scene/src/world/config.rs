//! How a world spends its steps on rebuilds.

use crate::{Result, SceneError};

/// The settings of a [`World`](crate::World). Those of its crowd are a [`CrowdConfig`](crate::CrowdConfig).
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct WorldConfig {
    /// The work that one step spends on rebuilds, over all profiles. Cutting obstacles from a tile
    /// counts 1, and baking a tile [`BAKE_WORK`](Self::BAKE_WORK). At least 1. Default: 8.
    pub rebuild_budget: usize,
    /// Bakes on threads of their own, outside the budget. A change then appears in whichever step
    /// finds it done, so a replay no longer gives the same frames. Default: false.
    pub bakes_in_background: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self { rebuild_budget: 8, bakes_in_background: false, _more: () }
    }
}

impl WorldConfig {
    /// What baking one tile counts in the budget.
    pub const BAKE_WORK: usize = 8;

    landmark_common::setters! {
        with_rebuild_budget => rebuild_budget: usize,
        with_bakes_in_background => bakes_in_background: bool,
    }

    /// Checks every field.
    ///
    /// # Errors
    /// [`SceneError::Invalid`], for the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        match self.rebuild_budget {
            0 => Err(SceneError::invalid("rebuild_budget", "it is 0; give 1 or more")),
            _ => Ok(()),
        }
    }
}
