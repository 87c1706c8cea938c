//! Finds the setting that empties a bake by loosening each in turn, on a patch small enough that
//! the trials are quick in a level of any size.

use alloc::vec::Vec;

use landmark_common::Vec3;
use landmark_common::geometry::polygon_area_xz;

use super::{Diagnosis, Survey};
use crate::{Partition, Polygon, RecastBuilder, RecastConfig};

const PATCH_CELLS: f32 = 160.0;

type Loosen = fn(&mut RecastConfig);

pub(super) fn loosen_settings(survey: &Survey) -> Option<Diagnosis> {
    let (config, agent) = (survey.config, survey.config.agent_size());
    let patch = Patch::around_largest_floor(survey)?;
    let trials: [(Diagnosis, Loosen); 5] = [
        (Diagnosis::IslandsTooSmall { min_area: config.min_region_area }, |c| {
            c.min_region_area = 0;
        }),
        (Diagnosis::AgentTooWide { radius: agent.radius }, |c| c.walkable_radius = 0),
        (Diagnosis::AgentTooTall { height: agent.height }, |c| c.walkable_height = 1),
        (Diagnosis::GroundTooRough { climb: agent.climb }, |c| c.walkable_climb = 1000),
        (Diagnosis::CellsTooLarge { cs: config.cs }, shrink_cells),
    ];
    // If the patch bakes as it is, the cause lies outside the settings.
    if patch.area(patch.config.clone()) > 0.0 {
        return None;
    }
    let gains = trials.map(|(_, loosen)| {
        let mut config = patch.config.clone();
        loosen(&mut config);
        patch.area(config)
    });
    // The mildest change that wins more than scraps, or else the last of several that must be made.
    let best = gains.into_iter().fold(0.0, f32::max);
    let mut loosened = patch.config.clone();
    let cause = gains.iter().position(|&gain| gain > best / 4.0).or_else(|| {
        trials.iter().position(|(_, loosen)| {
            loosen(&mut loosened);
            patch.area(loosened.clone()) > 0.0
        })
    });
    cause.map(|i| trials[i].0)
}

fn shrink_cells(config: &mut RecastConfig) {
    config.cs /= 4.0;
    config.walkable_radius *= 4;
    config.calculate_grid_size(config.bmin, config.bmax);
}

struct Patch {
    vertices: Vec<f32>,
    indices: Vec<u32>,
    config: RecastConfig,
}

impl Patch {
    fn around_largest_floor(survey: &Survey) -> Option<Self> {
        let config = survey.config;
        config.validate().ok()?;
        let floor = survey.walkable().max_by(|a, b| a.area.total_cmp(&b.area))?;
        let (low, high) =
            if config.has_bounds() { (config.bmin, config.bmax) } else { (survey.min, survey.max) };
        let centre = (floor.corners.iter().sum::<Vec3>() / 3.0).clamp(low, high);
        let half_width = PATCH_CELLS / 2.0 * config.cs;
        let reach = Vec3::new(half_width, 30_000.0 * config.ch, half_width);
        let (min, max) = ((centre - reach).max(low), (centre + reach).min(high));
        let inside = survey.faces().filter(|face| face.overlaps(min, max));
        let vertices: Vec<_> =
            inside.flat_map(|face| face.corners).flat_map(<[f32; 3]>::from).collect();
        let quick = RecastConfig {
            partition: Partition::Monotone,
            detail_sample_dist: 0.0,
            tile_size: 0,
            limits: Default::default(),
            ..config.clone()
        };
        let indices = (0..vertices.len() as u32 / 3).collect();
        Some(Self { vertices, indices, config: quick.with_bounds(min, max) })
    }

    /// The ground that these settings leave.
    fn area(&self, config: RecastConfig) -> f32 {
        let baked = RecastBuilder::new(config).build_mesh(&self.vertices, &self.indices);
        let Ok((mesh, _)) = baked else { return 0.0 };
        let corners = |polygon: Polygon| -> Vec<_> {
            polygon.vertices().iter().map(|&v| mesh.position(v.into())).collect()
        };
        mesh.polygons().map(|polygon| polygon_area_xz(&corners(polygon)).abs()).sum()
    }
}
