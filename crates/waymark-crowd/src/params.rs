//! What sets one agent apart from another.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{AvoidanceQuality, Result, check};

bitflags! {
    /// The parts of steering that an agent uses.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct UpdateFlags: u8 {
        /// Swings wide before a corner, so as not to overshoot it.
        #[doc(alias = "DT_CROWD_ANTICIPATE_TURNS")]
        const ANTICIPATE_TURNS = 1;
        /// Dodges other agents before they touch.
        #[doc(alias = "DT_CROWD_OBSTACLE_AVOIDANCE")]
        const OBSTACLE_AVOIDANCE = 2;
        /// Keeps some room from other agents while it walks.
        #[doc(alias = "DT_CROWD_SEPARATION")]
        const SEPARATION = 4;
        /// Takes shortcuts that it can see.
        #[doc(alias = "DT_CROWD_OPTIMIZE_VIS")]
        const OPTIMIZE_VIS = 8;
        /// Looks for a better way back after it has left its route.
        #[doc(alias = "DT_CROWD_OPTIMIZE_TOPO")]
        const OPTIMIZE_TOPO = 16;
    }
}

impl Default for UpdateFlags {
    fn default() -> Self {
        Self::all()
    }
}

/// One of a crowd's filters. [`Crowd::add_filter`](crate::Crowd::add_filter) makes more.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[doc(alias = "queryFilterType")]
pub struct FilterId(pub(crate) usize);

impl FilterId {
    /// The filter that every crowd starts with: `QueryFilter::default()`.
    pub const DEFAULT: Self = Self(0);
}

/// One of a crowd's meshes. [`Crowd::add_nav_mesh`](crate::Crowd::add_nav_mesh) makes more.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct MeshId(pub(crate) usize);

impl MeshId {
    /// The mesh that the crowd was made with.
    pub const DEFAULT: Self = Self(0);
}

/// An agent's size and manners. Lengths are in world units and times in seconds; none may exceed 1e6.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[doc(alias = "dtCrowdAgentParams")]
pub struct AgentParams {
    /// How near other agents may come. Distance from walls is baked into the mesh. Default: 0.6.
    pub radius: f32,
    /// Agents that are further apart than this in y ignore each other. Default: 2.
    pub height: f32,
    /// How quickly it speeds up, brakes and turns. Default: 8.
    pub max_acceleration: f32,
    /// Its walking speed. Default: 3.5.
    pub max_speed: f32,
    /// How fast its [facing](crate::CrowdAgent::facing) turns, in radians a second. Default: a full turn.
    pub turn_rate: f32,
    /// How far it looks for other agents; it looks at least four radii. Default: 7.2.
    pub collision_query_range: f32,
    /// How far it looks for shortcuts. Default: 18.
    pub path_optimization_range: f32,
    /// How much it wants room from others; 0 is not at all. Default: 2.
    pub separation_weight: f32,
    /// It has arrived, and stops, once its route is no longer than this. Default: 0.1.
    pub arrival_radius: f32,
    /// The parts of steering that it uses. Default: all.
    pub update_flags: UpdateFlags,
    /// How carefully it dodges. Default: `High`.
    pub avoidance_quality: AvoidanceQuality,
    /// The mesh that it walks on, which should be baked for its size. Default: [`MeshId::DEFAULT`].
    pub mesh: MeshId,
    /// Where it may walk, and at what cost. Default: [`FilterId::DEFAULT`].
    pub filter: FilterId,
    /// Walkers make way for a higher priority, and are pushed aside by it. Default: 0.
    pub priority: u8,
    /// The crowd never moves it, and others walk round it: a sentry, or a player whom you move with
    /// [`Crowd::move_agent`](crate::Crowd::move_agent). Its orders wait. Default: false.
    pub pinned: bool,
    /// You carry it over off-mesh links, and then call
    /// [`Crowd::finish_link`](crate::Crowd::finish_link). Default: false.
    pub manual_links: bool,
    /// Your physics or root motion moves it, and the crowd only steers. Each frame, apply its
    /// [`steering_velocity`](crate::CrowdAgent::steering_velocity) and call
    /// [`Crowd::report_position`](crate::Crowd::report_position). Default: false.
    pub manual_movement: bool,
    /// It may plan through obstacles that have a cost of breaking them. It then stops before the first, and
    /// tells that it [must break](crate::CrowdEventKind::MustBreak) it. Default: false.
    pub may_break: bool,
    /// The low level of detail: it follows its route in [long steps](crate::CrowdConfig::far_step), at full
    /// speed and without its behaviours. It avoids nobody, and nobody avoids it. This is put off while it is
    /// moved by the game, by a blow, by a formation or by a platform, or waits for one. Default: false.
    pub far: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for AgentParams {
    fn default() -> Self {
        Self {
            radius: 0.6,
            height: 2.0,
            max_acceleration: 8.0,
            max_speed: 3.5,
            turn_rate: core::f32::consts::TAU,
            collision_query_range: 7.2,
            path_optimization_range: 18.0,
            separation_weight: 2.0,
            arrival_radius: 0.1,
            update_flags: UpdateFlags::default(),
            avoidance_quality: AvoidanceQuality::default(),
            mesh: MeshId::DEFAULT,
            filter: FilterId::DEFAULT,
            priority: 0,
            pinned: false,
            manual_links: false,
            manual_movement: false,
            may_break: false,
            far: false,
            _more: (),
        }
    }
}

impl AgentParams {
    /// A builder, which fits the ranges to the radius and checks the result.
    pub fn builder() -> AgentParamsBuilder {
        AgentParamsBuilder::new()
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        check::positive("params.radius", self.radius)?;
        check::positive("params.height", self.height)?;
        check::positive("params.max_acceleration", self.max_acceleration)?;
        check::non_negative("params.max_speed", self.max_speed)?;
        check::non_negative("params.turn_rate", self.turn_rate)?;
        check::non_negative("params.collision_query_range", self.collision_query_range)?;
        check::non_negative("params.path_optimization_range", self.path_optimization_range)?;
        check::non_negative("params.separation_weight", self.separation_weight)?;
        check::non_negative("params.arrival_radius", self.arrival_radius).map(drop)
    }

    /// How far it looks for other agents.
    #[inline]
    pub(crate) fn sight(&self) -> f32 {
        self.collision_query_range.max(4.0 * self.radius)
    }
}

/// Makes [`AgentParams`] for a body of any size: unless you set them, the two ranges and the
/// arrival radius keep their default proportion to the radius.
///
/// ```
/// let giant = waymark_crowd::AgentParams::builder().radius(6.0).max_speed(10.0).build()?;
/// assert_eq!(giant.collision_query_range, 72.0);
/// # Ok::<(), waymark_crowd::CrowdError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[must_use]
pub struct AgentParamsBuilder {
    params: AgentParams,
    collision_query_range: Option<f32>,
    path_optimization_range: Option<f32>,
    arrival_radius: Option<f32>,
}

macro_rules! fields {
    (plain { $($with:ident => $field:ident: $type:ty,)* } scaled { $($with_scaled:ident: $scaled:ident;)* }) => {
        impl AgentParams {
            landmark_common::setters! { $($with => $field: $type,)* $($with_scaled => $scaled: f32,)* }
        }

        impl AgentParamsBuilder {
            $(
                #[doc = concat!("Sets [`AgentParams::", stringify!($field), "`].")]
                pub fn $field(self, $field: $type) -> Self {
                    Self { params: self.params.$with($field), ..self }
                }
            )*
            $(
                #[doc = concat!("Sets [`AgentParams::", stringify!($scaled), "`].")]
                pub fn $scaled(self, $scaled: f32) -> Self {
                    Self { $scaled: Some($scaled), ..self }
                }
            )*
        }
    };
}

fields! {
    plain {
        with_radius => radius: f32,
        with_height => height: f32,
        with_max_acceleration => max_acceleration: f32,
        with_max_speed => max_speed: f32,
        with_turn_rate => turn_rate: f32,
        with_separation_weight => separation_weight: f32,
        with_update_flags => update_flags: UpdateFlags,
        with_avoidance_quality => avoidance_quality: AvoidanceQuality,
        with_mesh => mesh: MeshId,
        with_filter => filter: FilterId,
        with_priority => priority: u8,
        with_pinned => pinned: bool,
        with_manual_links => manual_links: bool,
        with_manual_movement => manual_movement: bool,
        with_may_break => may_break: bool,
        with_far => far: bool,
    }
    scaled {
        with_collision_query_range: collision_query_range;
        with_path_optimization_range: path_optimization_range;
        with_arrival_radius: arrival_radius;
    }
}

impl AgentParamsBuilder {
    /// Starts from the default agent.
    pub fn new() -> Self {
        Self::default()
    }

    /// The parameters, if they are all in range.
    pub fn build(self) -> Result<AgentParams> {
        let mut params = self.params;
        let scale = params.radius / AgentParams::default().radius;
        let fit = |field: &mut f32, chosen: Option<f32>| *field = chosen.unwrap_or(*field * scale);
        fit(&mut params.collision_query_range, self.collision_query_range);
        fit(&mut params.path_optimization_range, self.path_optimization_range);
        fit(&mut params.arrival_radius, self.arrival_radius);
        params.validate().map(|()| params)
    }
}
