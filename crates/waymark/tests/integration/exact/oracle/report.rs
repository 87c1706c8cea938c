//! Every measure of one mesh, and the targets that it misses.

use std::fmt;

use super::clearance::{self, Clearance};
use super::findings::Findings;
use super::routes::{self, Routes};
use super::support::{self, Support};
use super::{Level, Surface, heights, soundness};

#[derive(Clone, Copy)]
pub(crate) struct Targets {
    /// The share of points that keep the radius from walls and drops, and have ground.
    pub clear_share: f64,
    /// The share of points within 3 cm of the ground.
    pub height_share: f64,
    /// How much further than the radius the border's median may be from walls, for a radius of 0.6.
    pub median_slack: f64,
    /// The most polygons for each one of the voxel mesh.
    pub polygon_ratio: f64,
}

impl Targets {
    pub(crate) const TERRAIN: Self = Self {
        clear_share: 1.0,
        height_share: 0.98,
        median_slack: 0.05,
        polygon_ratio: f64::INFINITY,
    };
    pub(crate) const STAIRS: Self = Self { height_share: 0.95, ..Self::TERRAIN };
}

pub(crate) struct Report {
    pub clearance: Clearance,
    pub support: Support,
    pub heights: Findings,
    pub routes: Routes,
    pub unsound: Findings,
    polygons: usize,
    voxel_polygons: usize,
    radius: f64,
    rounding: f64,
}

impl Report {
    /// Tries about `samples` points on the border, as many inside, and as many of the voxel mesh.
    pub(crate) fn new(level: &Level, mesh: &Surface, voxel: &Surface, samples: usize) -> Self {
        let border = mesh.border_points(samples);
        let inner: Vec<_> = mesh.inner_points(samples).into_iter().map(|(at, _)| at).collect();
        Self {
            clearance: clearance::measure(level, &border, &inner),
            support: support::measure(level, &border, &inner),
            heights: heights::measure(level, &inner),
            routes: routes::measure(level, mesh, voxel, samples),
            unsound: soundness::measure(level, mesh),
            polygons: mesh.polygons.len(),
            voxel_polygons: voxel.polygons.len(),
            radius: level.radius,
            rounding: level.rounding,
        }
    }

    /// The missed targets that could lead an agent into a wall or off the ground.
    pub(crate) fn safety_misses(&self, targets: Targets) -> Vec<&'static str> {
        let is_clear = |findings: &Findings| findings.share_passed() >= targets.clear_share;
        missed([
            ("clearance", is_clear(&self.clearance.border) && is_clear(&self.clearance.interior)),
            ("drops", is_clear(&self.support.near_drop)),
            ("support", is_clear(&self.support.over_nothing)),
            ("solids", is_clear(&self.support.in_solid)),
            ("soundness", self.unsound.count() == 0),
        ])
    }

    /// Every missed target.
    pub(crate) fn misses(&self, targets: Targets) -> Vec<&'static str> {
        let greatest_median =
            self.radius + targets.median_slack * (self.radius / 0.6).max(1.0) + self.rounding;
        let others = missed([
            ("median", self.clearance.median.is_none_or(|median| median <= greatest_median)),
            ("heights", self.heights.share_passed() >= targets.height_share),
            ("routes", self.routes.lost.count() == 0),
            ("ground", self.routes.missing_ground.count() == 0),
            ("polygons", self.polygon_ratio() <= targets.polygon_ratio),
        ]);
        [self.safety_misses(targets), others].concat()
    }

    fn polygon_ratio(&self) -> f64 {
        self.polygons as f64 / self.voxel_polygons.max(1) as f64
    }
}

fn missed<const N: usize>(checks: [(&'static str, bool); N]) -> Vec<&'static str> {
    checks.into_iter().filter(|(_, is_met)| !is_met).map(|(name, _)| name).collect()
}

/// One line of figures, and under it the worst places of each measure.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { clearance, support, heights, routes, unsound, .. } = self;
        let [least, median] = [clearance.least, clearance.median]
            .map(|length| length.map_or("-".into(), |length| format!("{length:.3}")));
        let [clear, level] = [&clearance.border, heights].map(|of| 100.0 * of.share_passed());
        write!(f, "least {least} clear {clear:.2}% median {median} heights {level:.1}% |")?;
        let counted = [
            ("border", &clearance.border),
            ("interior", &clearance.interior),
            ("drop", &support.near_drop),
            ("void", &support.over_nothing),
            ("solid", &support.in_solid),
            ("lost", &routes.lost),
            ("tight", &routes.tight),
            ("missing", &routes.missing_ground),
            ("unsound", unsound),
        ];
        counted.iter().try_for_each(|(name, of)| write!(f, " {name} {}", of.count()))?;
        let (polygons, ratio) = (self.polygons, self.polygon_ratio());
        writeln!(f, " | polygons {polygons}/{} = {ratio:.2}", self.voxel_polygons)?;
        counted.iter().try_for_each(|(_, findings)| findings.fmt(f))?;
        heights.fmt(f)
    }
}
