//! The settings of a bake in world units, and what they are in cells and on a command line.

use anyhow::Result;
use landmark::{AgentProfile, Partition, Precision, RecastConfig};
use landmark_common::{DemoSettings, ImportOptions, UpAxis, Vec3};

/// What the settings panel edits. All lengths are in world units.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The level's up axis, scale and winding.
    pub import: ImportOptions,
    /// Who walks, and the size of a cell.
    pub agent: AgentProfile,
    /// The side of a tile; 0 is one tile.
    pub tile_size: f32,
    /// How ground is divided into regions.
    pub partition: Partition,
    /// Smaller islands are dropped.
    pub min_region_area: f32,
    /// Smaller regions join a neighbour.
    pub merge_region_area: f32,
    /// The longest edge along a wall; 0 is any length.
    pub max_edge_length: f32,
    /// How far a wall may stray from its cells.
    pub max_edge_error: f32,
    /// The most corners of a polygon.
    pub max_corners: i32,
    /// The spacing of height samples.
    pub sample_spacing: f32,
    /// How far the surface may stray from a sample.
    pub max_sample_error: f32,
    /// Whether to bake exactly what Recast 1.6.0 does.
    pub compat: bool,
    /// The part of the level to bake, if a file named one.
    pub bounds: Option<(Vec3, Vec3)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(AgentProfile::default(), &RecastConfig::default().with_tile_size(48))
    }
}

impl Settings {
    fn of(agent: AgentProfile, config: &RecastConfig) -> Self {
        let length = |cells: f32| rounded(cells * config.cs);
        Self {
            import: ImportOptions::default(),
            agent,
            tile_size: length(config.tile_size as f32),
            partition: config.partition,
            min_region_area: length(config.min_region_area as f32 * config.cs),
            merge_region_area: length(config.merge_region_area as f32 * config.cs),
            max_edge_length: length(config.max_edge_len as f32),
            max_edge_error: length(config.max_simplification_error),
            max_corners: config.max_vertices_per_polygon,
            sample_spacing: length(config.detail_sample_dist),
            max_sample_error: rounded(config.detail_sample_max_error * config.ch),
            compat: config.compat,
            bounds: None,
        }
    }

    pub(super) fn of_recast_demo(saved: &DemoSettings) -> Self {
        let agent = AgentProfile::from(saved);
        Self {
            bounds: Some(saved.bounds),
            ..Self::of(agent, &RecastConfig::from_demo(saved, agent))
        }
    }

    /// The settings in cells, or what is wrong with them.
    pub fn config(&self) -> Result<RecastConfig> {
        self.agent.validate()?;
        let cells = |length: f32| rounded(length / self.agent.cell_size);
        let whole = |length: f32| cells(length).round() as i32;
        let config = RecastConfig {
            tile_size: whole(self.tile_size),
            partition: self.partition,
            min_region_area: whole(self.min_region_area / self.agent.cell_size),
            merge_region_area: whole(self.merge_region_area / self.agent.cell_size),
            max_edge_len: whole(self.max_edge_length),
            max_simplification_error: cells(self.max_edge_error),
            max_vertices_per_polygon: self.max_corners,
            detail_sample_dist: cells(self.sample_spacing),
            detail_sample_max_error: rounded(self.max_sample_error / self.agent.cell_height),
            compat: self.compat,
            ..RecastConfig::for_agent(self.agent)
        };
        let config =
            self.bounds.iter().fold(config, |config, (min, max)| config.with_bounds(min, max));
        config.validate()?;
        Ok(config)
    }

    /// The command that bakes a level file with these settings. Defaults are left out.
    pub fn command_line(&self, level: &str) -> Result<String> {
        // A .gset brings settings of its own, so there no flag goes without saying.
        let is_needed =
            |flag: &String, usual: &[String]| self.bounds.is_some() || !usual.contains(flag);
        let (usual, config) = (Self::default().flags()?, self.config()?);
        let mut words =
            vec![format!("landmark-cli build --input {} --output navmesh.bin", quoted(level))];
        words.extend(self.flags()?.into_iter().filter(|flag| is_needed(flag, &usual)));
        words.push(format!("--tile-size {}", config.tile_size));
        words.extend((self.import.up == UpAxis::Z).then(|| "--up z".into()));
        words.extend((self.import.scale != 1.0).then(|| format!("--scale {}", self.import.scale)));
        words.extend(self.import.flip.then(|| "--flip".into()));
        words
            .extend((self.agent.precision == Precision::Voxel).then(|| "--precision voxel".into()));
        words.extend(self.compat.then(|| "--compat".into()));
        Ok(words.join(" "))
    }

    fn flags(&self) -> Result<Vec<String>> {
        let (agent, config) = (&self.agent, self.config()?);
        let partition = match config.partition {
            Partition::Monotone => "monotone",
            Partition::Layers => "layers",
            _ => "watershed",
        };
        Ok(vec![
            format!("--agent-radius {}", agent.radius),
            format!("--agent-height {}", agent.height),
            format!("--agent-climb {}", agent.max_climb),
            format!("--walkable-slope-angle {}", agent.max_slope),
            format!("--cs {}", config.cs),
            format!("--ch {}", config.ch),
            format!("--partition {partition}"),
            format!("--min-region-area {}", config.min_region_area),
            format!("--merge-region-area {}", config.merge_region_area),
            format!("--max-edge-len {}", config.max_edge_len),
            format!("--max-simplification-error {}", config.max_simplification_error),
            format!("--max-vertices-per-polygon {}", config.max_vertices_per_polygon),
            format!("--detail-sample-dist {}", config.detail_sample_dist),
            format!("--detail-sample-max-error {}", config.detail_sample_max_error),
        ])
    }
}

/// To four digits, so that 0.39 / 0.3 is 1.3 again.
fn rounded(number: f32) -> f32 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

/// One word for a POSIX shell.
pub(super) fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
