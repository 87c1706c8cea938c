//! How far a mesh keeps from walls.

use glam::DVec3;

use super::findings::Findings;
use super::level::Level;
use super::surface::BorderPoint;

pub(crate) struct Clearance {
    /// Of the border, from any wall within twice the radius.
    pub least: Option<f64>,
    /// Of the border points that have such a wall and no nearer ledge, if there are enough.
    pub median: Option<f64>,
    pub border: Findings,
    /// A pole or a thin wall in the middle of a polygon is near no border.
    pub interior: Findings,
}

pub(super) fn measure(level: &Level, border: &[BorderPoint], inner: &[DVec3]) -> Clearance {
    let check = |findings: &mut Findings, point: DVec3, reach: f64| {
        let foot = level.footing(point).unwrap_or(point);
        let wall = level.nearest_wall(foot, reach)?;
        if wall.distance < level.least_clearance() {
            let what = format!("{:.3} from {}", wall.distance, level.describe(wall.triangle));
            findings.add(point, -wall.distance, what);
        }
        Some((foot, wall.distance))
    };
    let mut clearance = Clearance {
        least: None,
        median: None,
        border: Findings::new("border near a wall", border.len()),
        interior: Findings::new("interior near a wall", inner.len()),
    };
    let mut walled = Vec::new();
    for &BorderPoint { position, outward } in border {
        let wall = check(&mut clearance.border, position, 2.0 * level.radius);
        let Some((foot, distance)) = wall else { continue };
        clearance.least = Some(clearance.least.map_or(distance, |least| least.min(distance)));
        // The floor often ends at a wall, and that is no ledge.
        let mut walks = level.walks(foot, outward, distance - 0.02 - level.rounding);
        if walks.all(|walk| walk.drop.or(walk.steep).is_none()) {
            walled.push(distance);
        }
    }
    for &point in inner {
        check(&mut clearance.interior, point, level.radius);
    }
    walled.sort_by(f64::total_cmp);
    clearance.median = (walled.len() >= 30).then(|| walled[walled.len() / 2]);
    clearance
}
