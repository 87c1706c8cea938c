//! Agents in world units, and the one place where they become cells.

use landmark_common::math::{ceil, floor, round};

use crate::{ConfigError, Precision, RecastConfig};

/// Who walks the mesh, in world units. [`RecastConfig::for_agent`] turns it into cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AgentProfile {
    /// How far the agent's centre stays from walls. 0 or more.
    pub radius: f32,
    /// The headroom that the agent needs. Above 0.
    pub height: f32,
    /// The highest step that the agent takes. 0 or more.
    pub max_climb: f32,
    /// The steepest walkable slope, in degrees. 0 to 90.
    pub max_slope: f32,
    /// The width of a cell. A half or a third of the radius works well.
    pub cell_size: f32,
    /// The height of a cell. A quarter of the climb or less works well.
    pub cell_height: f32,
    /// What the outlines and heights of its mesh follow.
    pub precision: Precision,
    /// The widest gap that the agent jumps, between the edges of the real ground. 0 or more; 0 is off.
    pub jump_distance: f32,
    /// The highest ledge that the agent drops from, one way. 0 or more; 0 is off.
    pub drop_height: f32,
    /// The highest ledge that the agent climbs, up and down. 0 or more; 0 is off.
    pub climb_height: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for AgentProfile {
    fn default() -> Self {
        Self {
            radius: 0.6,
            height: 2.0,
            max_climb: 0.9,
            max_slope: 45.0,
            cell_size: 0.3,
            cell_height: 0.2,
            precision: Precision::Exact,
            jump_distance: 0.0,
            drop_height: 0.0,
            climb_height: 0.0,
            _more: (),
        }
    }
}

impl AgentProfile {
    /// An agent of this size, with a climb and cells in the proportions of the default one: it steps up
    /// 0.45 of its height, and a cell is half its radius wide and a tenth of its height tall.
    ///
    /// A cell is never narrower than a twentieth of the height, which keeps a thin agent quick to bake,
    /// nor wider than the climb, which keeps slopes whole for a wide one.
    pub fn sized(radius: f32, height: f32) -> Self {
        let (max_climb, cell_height) = (0.45 * height, height / 10.0);
        let cell_size = (radius / 2.0).max(height / 20.0).min(max_climb);
        Self { radius, height, max_climb, cell_size, cell_height, ..Self::default() }
    }

    landmark_common::setters! {
        with_radius => radius: f32,
        with_height => height: f32,
        with_max_climb => max_climb: f32,
        with_max_slope => max_slope: f32,
        with_cell_size => cell_size: f32,
        with_cell_height => cell_height: f32,
        with_precision => precision: Precision,
        with_jump_distance => jump_distance: f32,
        with_drop_height => drop_height: f32,
        with_climb_height => climb_height: f32,
    }

    /// Whether it jumps, drops or climbs, so that its mesh gets generated links.
    pub fn generates_links(&self) -> bool {
        self.jump_distance > 0.0 || self.drop_height > 0.0 || self.climb_height > 0.0
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<(), ConfigError> {
        let leap = |name, value: f32, limit: f32, range| {
            (name, value, (0.0..=limit * self.height).contains(&value), range)
        };
        let sizes = [
            ("the agent's radius", self.radius, self.radius >= 0.0, "0 or more"),
            ("the agent's height", self.height, self.height > 0.0, "above 0"),
            ("the agent's climb", self.max_climb, self.max_climb >= 0.0, "0 or more"),
            // The ground that is searched around each ledge grows with these.
            leap("the agent's jump distance", self.jump_distance, 50.0, "0 to 50 times its height"),
            leap("the agent's drop height", self.drop_height, 1000.0, "0 to 1000 times its height"),
            leap(
                "the agent's climb height",
                self.climb_height,
                1000.0,
                "0 to 1000 times its height",
            ),
        ];
        match sizes.into_iter().find(|&(_, value, in_range, _)| !(in_range && value.is_finite())) {
            Some((name, value, _, range)) => Err(ConfigError::OutOfRange { name, value, range }),
            None => RecastConfig::for_agent(*self).validate(),
        }
    }
}

/// The agent that a mesh was baked for, in world units, after rounding to cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentSize {
    /// The headroom above every polygon.
    pub height: f32,
    /// The distance that polygons keep from walls.
    pub radius: f32,
    /// The highest step between neighbouring cells.
    pub climb: f32,
}

impl RecastConfig {
    /// The default settings for this agent. Height and radius round up to whole cells, and for the
    /// climb see [`climb_in_cells`](Self::climb_in_cells). For an agent that jumps, drops or climbs, no island
    /// is too small.
    ///
    /// A size that is negative or not a number gives a config that fails [`validate`](Self::validate).
    pub fn for_agent(agent: AgentProfile) -> Self {
        let usual = Self::default();
        Self {
            cs: agent.cell_size,
            ch: agent.cell_height,
            walkable_slope_angle: agent.max_slope,
            walkable_height: to_cells(agent.height, agent.cell_height, ceil),
            true_height: Some(agent.height),
            walkable_climb: to_cells(agent.max_climb, agent.cell_height, floor),
            true_climb: Some(agent.max_climb),
            walkable_radius: to_cells(agent.radius, agent.cell_size, ceil),
            true_radius: Some(agent.radius),
            precision: agent.precision,
            min_region_area: if agent.generates_links() { 0 } else { usual.min_region_area },
            ..usual
        }
    }

    /// The agent's radius in world units, which obstacles keep clear: the
    /// [`true_radius`](Self::true_radius) while `walkable_radius` agrees with it, and else those cells.
    pub fn agent_radius(&self) -> f32 {
        let agrees = |&radius: &f32| to_cells(radius, self.cs, ceil) == self.walkable_radius;
        self.true_radius.filter(agrees).unwrap_or(self.agent_size().radius)
    }

    /// The agent's height in world units: the [`true_height`](Self::true_height) while
    /// `walkable_height` agrees with it, and else those cells.
    pub fn agent_height(&self) -> f32 {
        let agrees = |&height: &f32| to_cells(height, self.ch, ceil) == self.walkable_height;
        self.true_height.filter(agrees).unwrap_or(self.agent_size().height)
    }

    /// The agent's climb in world units: the [`true_climb`](Self::true_climb) while
    /// `walkable_climb` agrees with it, and else those cells.
    pub fn agent_climb(&self) -> f32 {
        self.agreeing_true_climb().unwrap_or(self.walkable_climb as f32 * self.ch)
    }

    pub(super) fn agreeing_true_climb(&self) -> Option<f32> {
        self.true_climb.filter(|&climb| to_cells(climb, self.ch, floor) == self.walkable_climb)
    }

    pub(crate) fn agent_size(&self) -> AgentSize {
        AgentSize {
            height: self.walkable_height as f32 * self.ch,
            radius: self.walkable_radius as f32 * self.cs,
            climb: self.climb_in_cells() as f32 * self.ch,
        }
    }
}

/// A quotient within float noise of a whole number is that number: 0.6 / 0.3 is 2 cells.
pub(super) fn to_cells(length: f32, cell: f32, rounding: fn(f32) -> f32) -> i32 {
    let cells = length / cell;
    if cells.is_nan() || cells < 0.0 {
        return -1;
    }
    let whole = round(cells);
    (if (cells - whole).abs() <= whole * 1e-5 { whole } else { rounding(cells) }) as i32
}
