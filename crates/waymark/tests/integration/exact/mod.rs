//! The default mesh is true to the level: its clearance, doors, steps and heights.

mod determinism;
mod floors;
mod levels;
mod obstacles;
mod oracle;
mod oracle_checks;
mod passages;
#[cfg(feature = "std")]
mod real_levels;
mod soups;

use std::ops::Range;

use landmark::{AgentProfile, Precision, RecastConfig};
use landmark_common::TriMesh;
use waymark::{NavMesh, Vec3};

use self::oracle::{Level, Report, Surface, Targets};
use crate::support::bake_mesh;

/// `RECAST_SEEDS` multiplies the number of seeds.
fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("RECAST_SEEDS").map_or(1, |times| times.parse().unwrap())
}

/// Turns a point about the y axis as `Scene::place` does, and then moves it.
fn placed(point: Vec3, radians: f32, offset: Vec3) -> Vec3 {
    let (sin, cos) = libm::sincosf(radians);
    Vec3::new(point.x * cos + point.z * sin, point.y, point.z * cos - point.x * sin) + offset
}

/// A level, and how it is baked and judged.
#[derive(Clone)]
struct Case {
    name: String,
    source: TriMesh,
    /// In metres.
    agent: AgentProfile,
    tile_size: i32,
    units_per_metre: f32,
    targets: Targets,
    samples: usize,
}

impl Case {
    fn new(name: &str, source: TriMesh, targets: Targets) -> Self {
        let (name, agent) = (name.into(), AgentProfile::default());
        Self { name, source, agent, tile_size: 0, units_per_metre: 1.0, targets, samples: 500 }
    }

    fn tiled(self, tile_size: i32) -> Self {
        Self { name: format!("{}, tiles of {tile_size}", self.name), tile_size, ..self }
    }

    fn with_radius(self, radius: f32) -> Self {
        let name = format!("{}, radius {radius}", self.name);
        Self { name, agent: self.agent.with_radius(radius), ..self }
    }

    fn placed(mut self, radians: f32, offset: [f32; 3]) -> Self {
        self.source.transform(|point| placed(point, radians, offset.into()));
        Self { name: format!("{}, turned {radians} and moved {offset:?}", self.name), ..self }
    }

    fn in_centimetres(mut self) -> Self {
        self.source.transform(|point| point * 100.0);
        Self { name: format!("{}, in centimetres", self.name), units_per_metre: 100.0, ..self }
    }

    fn config(&self) -> RecastConfig {
        let (agent, unit) = (self.agent, self.units_per_metre);
        let scaled = AgentProfile {
            radius: agent.radius * unit,
            height: agent.height * unit,
            max_climb: agent.max_climb * unit,
            cell_size: agent.cell_size * unit,
            cell_height: agent.cell_height * unit,
            ..agent
        };
        RecastConfig::for_agent(scaled).with_tile_size(self.tile_size)
    }

    fn bake(&self) -> NavMesh {
        bake_mesh(&self.source, self.config())
    }

    fn bake_voxels(&self) -> NavMesh {
        bake_mesh(&self.source, self.config().with_precision(Precision::Voxel))
    }

    fn judge(&self, mesh: &NavMesh) -> Report {
        let unit = f64::from(self.units_per_metre);
        let [mesh, voxel] = [mesh, &self.bake_voxels()].map(|mesh| Surface::new(mesh, unit));
        Report::new(&Level::new(&self.source, self.agent, unit), &mesh, &voxel, self.samples)
    }

    /// The report on the default mesh, if that misses a target.
    fn failure(&self) -> Option<String> {
        let report = self.judge(&self.bake());
        let misses = report.misses(self.targets);
        (!misses.is_empty()).then(|| format!("{} misses {misses:?}\n  {report}", self.name))
    }
}

#[track_caller]
fn assert_on_target(cases: impl IntoIterator<Item = Case>) {
    assert_none(cases.into_iter().filter_map(|case| case.failure()));
}

/// Runs every case before it fails, since the number of failures says as much as the first.
#[track_caller]
fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    let first = failures[..failures.len().min(8)].join("\n");
    assert!(failures.is_empty(), "{} cases fail, among them:\n{first}", failures.len());
}
