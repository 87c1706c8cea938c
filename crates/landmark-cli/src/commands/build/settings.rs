//! The flags of a bake, laid over a `.gset`'s settings or else the defaults.

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use landmark::{AgentProfile, ConfigError, ConfigWarning, GridLimits, Partition, RecastConfig};
use landmark_common::DemoSettings;

use super::advice::with_flags;

#[derive(clap::Args)]
pub(super) struct Settings {
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    leaps: Leaps,
    #[command(flatten)]
    cells: Cells,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The agent and the grid, in world units")]
struct Agent {
    /// The headroom that the agent needs [default: 2.0]
    #[arg(long, value_name = "F", conflicts_with = "walkable_height")]
    agent_height: Option<f32>,
    /// How far its centre stays from walls [default: 0.6]
    #[arg(long, value_name = "F", conflicts_with = "walkable_radius")]
    agent_radius: Option<f32>,
    /// The highest step that it takes [default: 0.9]
    #[arg(long, value_name = "F", conflicts_with = "walkable_climb")]
    agent_climb: Option<f32>,
    /// The steepest slope that it walks [default: 45]
    #[arg(long, value_name = "DEGREES")]
    walkable_slope_angle: Option<f32>,
    /// The width of a cell; a half or a third of the radius works well [default: 0.3]
    #[arg(long, value_name = "F")]
    cs: Option<f32>,
    /// The height of a cell [default: 0.2]
    #[arg(long, value_name = "F")]
    ch: Option<f32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generated links, in world units; 0 is off")]
struct Leaps {
    /// The widest gap that the agent jumps, between the edges of the real ground
    #[arg(long, value_name = "F", default_value_t = 0.0)]
    jump_distance: f32,
    /// The highest ledge that it drops from, one way
    #[arg(long, value_name = "F", default_value_t = 0.0)]
    drop_height: f32,
    /// The highest ledge that it climbs, up and down
    #[arg(long, value_name = "F", default_value_t = 0.0)]
    climb_height: f32,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Recast's settings, in cells")]
struct Cells {
    /// Instead of --agent-height
    #[arg(long, value_name = "CELLS")]
    walkable_height: Option<i32>,
    /// Instead of --agent-climb
    #[arg(long, value_name = "CELLS")]
    walkable_climb: Option<i32>,
    /// Instead of --agent-radius
    #[arg(long, value_name = "CELLS")]
    walkable_radius: Option<i32>,
    /// The longest edge along a wall; 0 is any length [default: 40]
    #[arg(long, value_name = "CELLS")]
    max_edge_len: Option<i32>,
    /// Voxel only: how far a wall may stray from its cells [default: 1.3]
    #[arg(long, value_name = "CELLS")]
    max_simplification_error: Option<f32>,
    /// Drop islands of fewer cells [default: 64]
    #[arg(long, value_name = "CELLS")]
    min_region_area: Option<i32>,
    /// Voxel only: join regions of fewer cells to a neighbour [default: 400]
    #[arg(long, value_name = "CELLS")]
    merge_region_area: Option<i32>,
    /// The most corners of a polygon, 3 to 6 [default: 6]
    #[arg(long, value_name = "N")]
    max_vertices_per_polygon: Option<i32>,
    /// Voxel only: the spacing of height samples; below 0.9 is none [default: 6]
    #[arg(long, value_name = "CELLS")]
    detail_sample_dist: Option<f32>,
    /// Voxel only: how far the surface may stray from a sample [default: 1]
    #[arg(long, value_name = "CELLS")]
    detail_sample_max_error: Option<f32>,
    /// Voxel only: how ground is divided into regions [default: watershed]
    #[arg(long, value_enum)]
    partition: Option<Partitioning>,
    /// The side of a tile; 0 is one tile [default: one tile if the level fits, else tiles]
    #[arg(long, value_name = "CELLS")]
    tile_size: Option<i32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Partitioning {
    Watershed,
    Monotone,
    Layers,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, checked before memory is taken")]
struct Limits {
    /// Cells along one side of a tile
    #[arg(long, value_name = "CELLS", default_value_t = GridLimits::default().max_axis_cells)]
    max_axis_cells: u32,
    /// Cells in one tile
    #[arg(long, value_name = "CELLS", default_value_t = GridLimits::default().max_cells)]
    max_cells: u64,
    /// Cells in a tiled level
    #[arg(long, value_name = "CELLS", default_value_t = GridLimits::default().max_level_cells)]
    max_level_cells: u64,
}

/// Overwrites each field of the target with the flag beside it, if that was given.
macro_rules! overlay {
    ($target:ident, $flags:expr; $($field:ident $(= $flag:ident)?),*) => {$(
        if let Some(value) = overlay!(@flag $flags, $field $(, $flag)?) {
            $target.$field = value;
        }
    )*};
    (@flag $flags:expr, $field:ident) => { $flags.$field };
    (@flag $flags:expr, $field:ident, $flag:ident) => { $flags.$flag };
}

impl Settings {
    pub(super) fn gives_tile_size(&self) -> bool {
        self.cells.tile_size.is_some()
    }

    pub(super) fn generates_links(&self) -> bool {
        let Leaps { jump_distance, drop_height, climb_height } = self.leaps;
        [jump_distance, drop_height, climb_height] != [0.0; 3]
    }

    /// The agent that a bake with `config` is for, if it gets generated links.
    pub(super) fn leaping_agent(&self, config: &RecastConfig) -> Result<Option<AgentProfile>> {
        let Leaps { jump_distance, drop_height, climb_height } = self.leaps;
        let agent = AgentProfile {
            radius: config.agent_radius(),
            height: config.agent_height(),
            max_climb: config.agent_climb(),
            max_slope: config.walkable_slope_angle,
            cell_size: config.cs,
            cell_height: config.ch,
            precision: config.precision,
            jump_distance,
            drop_height,
            climb_height,
            _more: (),
        };
        let checked =
            || agent.validate().map(|()| agent).map_err(|error| anyhow!(with_flags(error)));
        self.generates_links().then(checked).transpose()
    }

    /// The flags that were given and that only a voxel mesh uses.
    pub(super) fn voxel_flags(&self) -> Vec<&'static str> {
        let flags = [
            ("--partition", self.cells.partition.is_some()),
            ("--merge-region-area", self.cells.merge_region_area.is_some()),
            ("--max-simplification-error", self.cells.max_simplification_error.is_some()),
            ("--detail-sample-dist", self.cells.detail_sample_dist.is_some()),
            ("--detail-sample-max-error", self.cells.detail_sample_max_error.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect()
    }

    pub(super) fn config(&self, saved: Option<&DemoSettings>) -> Result<RecastConfig> {
        let mut config = self.agent.config(saved).map_err(|error| anyhow!(with_flags(error)))?;
        if self.generates_links() {
            config.min_region_area = 0;
        }
        overlay!(config, self.cells;
            walkable_height, walkable_climb, walkable_radius, max_edge_len,
            max_simplification_error, min_region_area, merge_region_area, max_vertices_per_polygon,
            detail_sample_dist, detail_sample_max_error, tile_size);
        config.true_climb.take_if(|_| self.cells.walkable_climb.is_some());
        config.true_height.take_if(|_| self.cells.walkable_height.is_some());
        config.partition = match self.cells.partition {
            None => config.partition,
            Some(Partitioning::Watershed) => Partition::Watershed,
            Some(Partitioning::Monotone) => Partition::Monotone,
            Some(Partitioning::Layers) => Partition::Layers,
        };
        config.limits = GridLimits::default()
            .with_max_axis_cells(self.limits.max_axis_cells)
            .with_max_cells(self.limits.max_cells)
            .with_max_level_cells(self.limits.max_level_cells);
        if let corners @ 7.. = config.max_vertices_per_polygon {
            bail!("--max-vertices-per-polygon is {corners}; it must be from 3 to 6");
        }
        config.validate().map_err(|error| anyhow!(self.blame(&error, &config)))?;
        Ok(config)
    }

    /// A warning in the flags that were given.
    pub(super) fn advice(&self, warning: &ConfigWarning, config: &RecastConfig) -> String {
        self.without_conflicts(with_flags(match self.agent.agent_climb {
            Some(_) => warning.in_world_units(config),
            None => warning.to_string(),
        }))
    }

    /// Each size has one flag in world units and one in cells, and the two exclude each other. So
    /// advice must name the one that was given.
    pub(super) fn without_conflicts(&self, advice: String) -> String {
        let (agent, cells) = (&self.agent, &self.cells);
        let sizes = [
            ("height", agent.agent_height.is_some(), cells.walkable_height.is_some()),
            ("radius", agent.agent_radius.is_some(), cells.walkable_radius.is_some()),
            ("climb", agent.agent_climb.is_some(), cells.walkable_climb.is_some()),
        ];
        sizes.into_iter().fold(advice, |advice, (size, is_in_world_units, is_in_cells)| {
            let (world_flag, cell_flag) = (format!("--agent-{size}"), format!("--walkable-{size}"));
            match (is_in_world_units, is_in_cells) {
                (true, _) => advice.replace(&cell_flag, &world_flag),
                (_, true) => advice.replace(&world_flag, &cell_flag),
                _ => advice,
            }
        })
    }

    /// A size in cells that the user never gave is out of range because of the cell's own size.
    fn blame(&self, error: &ConfigError, config: &RecastConfig) -> String {
        let sizes = [
            ("walkable_radius", self.cells.walkable_radius, "--agent-radius", "--cs", config.cs),
            ("walkable_height", self.cells.walkable_height, "--agent-height", "--ch", config.ch),
            ("walkable_climb", self.cells.walkable_climb, "--agent-climb", "--ch", config.ch),
        ];
        if let ConfigError::OutOfRange { name, value, range } = error
            && let Some((_, None, size, flag, cell)) = sizes.iter().find(|size| size.0 == *name)
        {
            return format!(
                "{size} is {value} cells at {flag} {cell}; it must be {range}, so raise {flag}"
            );
        }
        with_flags(error)
    }
}

impl Agent {
    fn config(&self, saved: Option<&DemoSettings>) -> Result<RecastConfig, ConfigError> {
        let mut agent = saved.map(AgentProfile::from).unwrap_or_default();
        overlay!(agent, self;
            height = agent_height, radius = agent_radius, max_climb = agent_climb,
            max_slope = walkable_slope_angle, cell_size = cs, cell_height = ch);
        // Sizes in cells are checked later, when the flags in cells have replaced them.
        agent.with_cell_size(1e9).with_cell_height(1e9).validate()?;
        Ok(saved
            .map_or(RecastConfig::for_agent(agent), |saved| RecastConfig::from_demo(saved, agent)))
    }
}
