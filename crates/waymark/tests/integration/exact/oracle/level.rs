//! The source triangles in metres, indexed, with the agent that walks them.

use glam::DVec3;
use landmark::AgentProfile;
use landmark_common::TriMesh;

use super::grid::Grid;
use super::plan;
use super::solids::Solids;

pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    pub faces_up: bool,
    pub is_walkable: bool,
}

pub(crate) struct Level {
    pub(super) triangles: Vec<Triangle>,
    pub(super) grid: Grid,
    pub(super) solids: Solids,
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) climb: f64,
    pub(super) cell_size: f64,
    /// What storing a point of this level as `f32` can do to a distance.
    pub(super) rounding: f64,
}

impl Level {
    /// The agent is in metres, whatever the unit of the triangles.
    pub(crate) fn new(source: &TriMesh, agent: AgentProfile, units_per_metre: f64) -> Self {
        // Levels are full of slopes of just 45 degrees, which rounding must not make too steep.
        let least_upness = f64::from(agent.max_slope + 0.01).to_radians().cos();
        let triangles: Vec<_> = source
            .triangles()
            .map(|corners| {
                let corners @ [a, b, c] = corners.map(|corner| corner.as_dvec3() / units_per_metre);
                let upness = (b - a).cross(c - a).normalize_or_zero().y;
                Triangle { corners, faces_up: upness > 1e-3, is_walkable: upness > least_upness }
            })
            .collect();
        let farthest = source.vertices.iter().fold(1.0_f32, |most, value| most.max(value.abs()));
        Self {
            grid: Grid::new(triangles.iter().map(|each| plan::bounds(&each.corners)).collect()),
            solids: Solids::new(&triangles),
            triangles,
            radius: agent.radius.into(),
            height: agent.height.into(),
            climb: agent.max_climb.into(),
            cell_size: agent.cell_size.into(),
            rounding: 2.0 * f64::from(farthest.next_up() - farthest) / units_per_metre,
        }
    }

    /// The least distance from a wall or a drop that passes.
    pub(super) fn least_clearance(&self) -> f64 {
        self.radius - super::CLEARANCE_SLACK - self.rounding
    }

    pub(super) fn describe(&self, triangle: usize) -> String {
        let [a, b, c] = self.triangles[triangle].corners;
        format!("triangle {triangle} {a:.3} {b:.3} {c:.3}")
    }
}
