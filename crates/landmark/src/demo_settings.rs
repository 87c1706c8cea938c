//! RecastDemo's saved settings, from the units of its panel into cells.

use landmark_common::DemoSettings;

use crate::{AgentProfile, Partition, RecastConfig};

impl From<&DemoSettings> for AgentProfile {
    fn from(saved: &DemoSettings) -> Self {
        Self::default()
            .with_radius(saved.agent_radius)
            .with_height(saved.agent_height)
            .with_max_climb(saved.agent_max_climb)
            .with_max_slope(saved.agent_max_slope)
            .with_cell_size(saved.cell_size)
            .with_cell_height(saved.cell_height)
    }
}

impl RecastConfig {
    /// The settings and bounds of a RecastDemo `.gset`, for any agent. `AgentProfile::from(saved)`
    /// is the agent that they were saved with.
    pub fn from_demo(saved: &DemoSettings, agent: AgentProfile) -> Self {
        let squared = |side: f32| (side * side) as i32;
        let config = Self {
            max_edge_len: (saved.max_edge_len / agent.cell_size) as i32,
            max_simplification_error: saved.max_edge_error,
            min_region_area: squared(saved.region_min_size),
            merge_region_area: squared(saved.region_merge_size),
            max_vertices_per_polygon: saved.vertices_per_polygon,
            detail_sample_dist: saved.detail_sample_dist,
            detail_sample_max_error: saved.detail_sample_max_error,
            partition: match saved.partition {
                1 => Partition::Monotone,
                2 => Partition::Layers,
                _ => Partition::Watershed,
            },
            tile_size: saved.tile_size,
            ..Self::for_agent(agent)
        };
        config.with_bounds(saved.bounds.0, saved.bounds.1)
    }
}
