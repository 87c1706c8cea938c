//! The settings of obstacle avoidance, and the four presets.

use serde::{Deserialize, Serialize};

use crate::{Result, check};

/// How many velocities an agent tries when it has to dodge.
/// [`CrowdConfig::avoidance_params`](crate::CrowdConfig::avoidance_params) defines each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(alias = "obstacleAvoidanceType")]
pub enum AvoidanceQuality {
    /// 5 directions on 2 rings, once.
    Low,
    /// 5 directions on 2 rings, twice.
    Medium,
    /// 7 directions on 2 rings, three times.
    Good,
    /// 7 directions on 3 rings, three times.
    #[default]
    High,
}

/// How velocities are tried and scored. ORCA reads only the horizons.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[doc(alias = "dtObstacleAvoidanceParams")]
pub struct ObstacleAvoidanceParams {
    /// Samples are centred on this part of the desired velocity, from 0 to 1. Default: 0.4.
    pub velocity_bias: f32,
    /// The penalty for leaving the desired velocity. Default: 2.
    pub weight_desired_velocity: f32,
    /// The penalty for leaving the current velocity. Default: 0.75.
    pub weight_current_velocity: f32,
    /// The penalty for passing another on the side that it does not expect. Default: 0.75.
    pub weight_side: f32,
    /// The penalty for an early impact. Default: 2.5.
    pub weight_time_of_impact: f32,
    /// Impacts with agents that are more seconds away than this are ignored. Default: 2.5.
    pub horizon: f32,
    /// The same for walls. Default: 0.4.
    pub wall_horizon: f32,
    /// The samples along each side of a grid, from 2 to 255. Default: 33.
    pub grid_size: u8,
    /// The samples on each ring, from 1 to 32. Default: 7.
    pub adaptive_divisions: u8,
    /// The rings, from 1 to 4. Default: 3.
    pub adaptive_rings: u8,
    /// The rounds, each at half the scale of the last, from 1 to 16. Default: 3.
    pub adaptive_depth: u8,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for ObstacleAvoidanceParams {
    fn default() -> Self {
        Self::preset(AvoidanceQuality::default())
    }
}

impl ObstacleAvoidanceParams {
    /// What a quality means unless you change it.
    pub fn preset(quality: AvoidanceQuality) -> Self {
        let (adaptive_divisions, adaptive_rings, adaptive_depth) = match quality {
            AvoidanceQuality::Low => (5, 2, 1),
            AvoidanceQuality::Medium => (5, 2, 2),
            AvoidanceQuality::Good => (7, 2, 3),
            AvoidanceQuality::High => (7, 3, 3),
        };
        Self {
            velocity_bias: 0.4,
            weight_desired_velocity: 2.0,
            weight_current_velocity: 0.75,
            weight_side: 0.75,
            weight_time_of_impact: 2.5,
            horizon: 2.5,
            wall_horizon: 0.4,
            grid_size: 33,
            adaptive_divisions,
            adaptive_rings,
            adaptive_depth,
            _more: (),
        }
    }

    landmark_common::setters! {
        with_velocity_bias => velocity_bias: f32,
        with_weight_desired_velocity => weight_desired_velocity: f32,
        with_weight_current_velocity => weight_current_velocity: f32,
        with_weight_side => weight_side: f32,
        with_weight_time_of_impact => weight_time_of_impact: f32,
        with_horizon => horizon: f32,
        with_wall_horizon => wall_horizon: f32,
        with_grid_size => grid_size: u8,
        with_adaptive_divisions => adaptive_divisions: u8,
        with_adaptive_rings => adaptive_rings: u8,
        with_adaptive_depth => adaptive_depth: u8,
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::within("avoidance.velocity_bias", self.velocity_bias, 0.0..=1.0)?;
        check::non_negative("avoidance.weight_desired_velocity", self.weight_desired_velocity)?;
        check::non_negative("avoidance.weight_current_velocity", self.weight_current_velocity)?;
        check::non_negative("avoidance.weight_side", self.weight_side)?;
        check::non_negative("avoidance.weight_time_of_impact", self.weight_time_of_impact)?;
        check::within("avoidance.horizon", self.horizon, 0.01..=100.0)?;
        check::within("avoidance.wall_horizon", self.wall_horizon, 0.01..=100.0)?;
        check::within("avoidance.grid_size", self.grid_size, 2..=255)?;
        check::within("avoidance.adaptive_divisions", self.adaptive_divisions, 1..=32)?;
        check::within("avoidance.adaptive_rings", self.adaptive_rings, 1..=4)?;
        check::within("avoidance.adaptive_depth", self.adaptive_depth, 1..=16).map(drop)
    }
}
