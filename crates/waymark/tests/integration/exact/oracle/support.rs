//! Whether a mesh lies on ground, outside solids, and clear of drops.

use glam::DVec3;

use super::findings::Findings;
use super::level::Level;
use super::surface::BorderPoint;
use super::{CLEARANCE_SLACK, HEIGHT_SLACK, plan};

pub(crate) struct Support {
    pub over_nothing: Findings,
    pub in_solid: Findings,
    pub near_drop: Findings,
}

pub(super) fn measure(level: &Level, border: &[BorderPoint], inner: &[DVec3]) -> Support {
    let tried = border.len() + inner.len();
    let mut support = Support {
        over_nothing: Findings::new("over nothing", tried),
        in_solid: Findings::new("inside a solid", tried),
        near_drop: Findings::new("near a drop", border.len()),
    };
    let border = border.iter().map(|point| (point.position, Some(point.outward)));
    for (point, outward) in border.chain(inner.iter().map(|&point| (point, None))) {
        let Some(foot) = level.footing(point) else {
            support.over_nothing.add(point, 0.0, "no ground within the climb".into());
            continue;
        };
        // With no radius, the border lies on the very face of a solid.
        let body = foot + DVec3::Y * (level.climb + HEIGHT_SLACK);
        let mut around = plan::directions(DVec3::X, 4)
            .map(|way| body + way * (CLEARANCE_SLACK + level.rounding));
        if let Some(triangle) = level.solid_at(body)
            && around.all(|beside| level.solid_at(beside).is_some())
        {
            support.in_solid.add(point, 0.0, format!("that of {}", level.describe(triangle)));
        }
        if let Some(outward) = outward
            && let Some(distance) = level.nearest_drop(foot, outward, level.least_clearance())
        {
            support.near_drop.add(point, -distance, format!("{distance:.3} from it"));
        }
    }
    support
}
