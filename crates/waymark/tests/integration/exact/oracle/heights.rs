//! How closely a mesh follows the ground.

use glam::DVec3;

use super::HEIGHT_SLACK;
use super::findings::Findings;
use super::level::Level;

pub(super) fn measure(level: &Level, inner: &[DVec3]) -> Findings {
    let mut findings = Findings::new("height", inner.len());
    for &point in inner {
        let Some(ground) = level.ground(point) else {
            findings.add(point, 0.0, "no ground within the climb".into());
            continue;
        };
        let error = point.y - ground.height;
        if error.abs() > HEIGHT_SLACK + level.rounding {
            let what = format!("{error:+.3} from {}", level.describe(ground.triangle));
            findings.add(point, error.abs(), what);
        }
    }
    findings
}
