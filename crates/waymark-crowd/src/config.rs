//! The settings that a whole crowd shares.

use serde::{Deserialize, Serialize};

use crate::{AvoidanceQuality, ObstacleAvoidanceParams, Result, check};

/// How agents choose a velocity when the one that they want leads to a collision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AvoidanceMethod {
    /// Scores rings of velocities, then finer rings round the best, as DetourCrowd does.
    #[default]
    Sampling,
    /// Scores a square grid of velocities: slower and coarser, but blind to none.
    GridSampling,
    /// Optimal reciprocal collision avoidance, as in the RVO2 library.
    Orca,
}

/// The settings of a [`Crowd`](crate::Crowd).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CrowdConfig {
    /// How agents dodge. Default: `Sampling`.
    pub avoidance: AvoidanceMethod,
    /// What each [`AvoidanceQuality`] means, from `Low` to `High`.
    pub avoidance_params: [ObstacleAvoidanceParams; 4],
    /// The planning that one step may do, counted in the polygons of the routes that it finds. Work,
    /// unlike time, is the same in every run. At least 1. Default: 1,024.
    pub plan_budget: usize,
    /// What each agent in the crowd adds to [`plan_budget`](Self::plan_budget). A far one adds a tenth of
    /// that. Default: 0.75.
    pub plan_budget_per_agent: f32,
    /// The seconds without headway after which an agent reports that it is stuck. Default: 3.
    pub stuck_time: f32,
    /// A longer update is cut into steps of at most this many seconds, from 0.001 to 1.
    /// Default: 0.05.
    pub max_step: f32,
    /// The seconds between two steps of a [far](crate::AgentParams::far) agent, from 0.001 to 60.
    /// Default: 1.
    pub far_step: f32,
    /// How fast an agent that is [thrown](crate::Crowd::add_impulse) gathers speed downwards.
    /// Default: 9.81.
    pub gravity: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for CrowdConfig {
    fn default() -> Self {
        use AvoidanceQuality::{Good, High, Low, Medium};
        Self {
            avoidance: AvoidanceMethod::default(),
            avoidance_params: [Low, Medium, Good, High].map(ObstacleAvoidanceParams::preset),
            plan_budget: 1024,
            plan_budget_per_agent: 0.75,
            stuck_time: 3.0,
            max_step: 0.05,
            far_step: 1.0,
            gravity: 9.81,
            _more: (),
        }
    }
}

impl CrowdConfig {
    landmark_common::setters! {
        with_avoidance => avoidance: AvoidanceMethod,
        with_plan_budget => plan_budget: usize,
        with_plan_budget_per_agent => plan_budget_per_agent: f32,
        with_stuck_time => stuck_time: f32,
        with_max_step => max_step: f32,
        with_far_step => far_step: f32,
        with_gravity => gravity: f32,
    }

    /// Sets one of the [`avoidance_params`](Self::avoidance_params).
    #[must_use]
    #[doc(alias = "setObstacleAvoidanceParams")]
    pub fn with_avoidance_params(
        mut self,
        quality: AvoidanceQuality,
        params: ObstacleAvoidanceParams,
    ) -> Self {
        self.avoidance_params[quality as usize] = params;
        self
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::within("config.plan_budget", self.plan_budget, 1..=usize::MAX)?;
        check::non_negative("config.plan_budget_per_agent", self.plan_budget_per_agent)?;
        check::positive("config.stuck_time", self.stuck_time)?;
        check::within("config.max_step", self.max_step, 0.001..=1.0)?;
        check::within("config.far_step", self.far_step, 0.001..=60.0)?;
        check::positive("config.gravity", self.gravity)?;
        self.avoidance_params.iter().try_for_each(ObstacleAvoidanceParams::validate)
    }
}
